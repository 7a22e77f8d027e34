"""Sentence vectors from a stock encoder, whose cosine says how alike two texts are in topic."""

import math
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from dqi_core.base.downloads import SENTENCE_ENCODER, sentence_encoder
from dqi_core.base.threads import one_at_a_time
from dqi_core.nn.runtime import Encoder, States

if TYPE_CHECKING:
    from transformers import PreTrainedModel

_SIZE = 384
_WINDOW = 254  # with [CLS] and [SEP], as many word pieces as in the encoder's own training
_CACHE_BYTES = 64_000_000  # about 2,500 short questions, which is twice a chunk of pairs
_TEXTS_AT_ONCE = 512


class EncodedText(NamedTuple):
    """A text's word pieces. The first and last are [CLS] and [SEP], whose offsets are (0, 0)."""

    vectors: States  # (pieces, 384)
    offsets: NDArray[np.int32]  # (pieces, 2): each piece's start and end in the text


class SentenceEncoder:
    """all-MiniLM-L6-v2, as published: a text's vector is the mean of its pieces'.

    A long text is read whole, in windows. Recent texts are remembered, so models that ask for the
    same text share one pass. The arrays of pieces are therefore read-only.
    """

    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(str(sentence_encoder() / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._encoder = Encoder(" ".join(SENTENCE_ENCODER), _stock_model)
        self._recent: LRUCache[str, EncodedText] = LRUCache(
            _CACHE_BYTES, getsizeof=lambda encoded: encoded.vectors.nbytes
        )
        self._lock = threading.Lock()

    def pieces(self, texts: Sequence[str]) -> list[EncodedText]:
        """Each text's piece vectors, with the characters that each piece stands for."""
        with self._lock:
            found = {text: self._recent[text] for text in texts if text in self._recent}
        missing = [text for text in dict.fromkeys(texts) if text not in found]
        new = dict(zip(missing, self._encode(missing), strict=True))
        with self._lock:
            for text, encoded in new.items():
                if encoded.vectors.nbytes <= _CACHE_BYTES:
                    self._recent[text] = encoded
        found |= new
        return [found[text] for text in texts]

    def piece_vectors(self, texts: Sequence[str]) -> list[States]:
        """For each text, (pieces, 384). The first and last rows are [CLS] and [SEP]."""
        return [encoded.vectors for encoded in self.pieces(texts)]

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """(texts, 384), each row of length 1"""
        sums = np.zeros((len(texts), _SIZE), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = slice(start, start + _TEXTS_AT_ONCE)
            sums[some] = [vectors.sum(axis=0) for vectors in self.piece_vectors(texts[some])]
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums

    def cosines(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """The cosine of each pair. A text is encoded once, however many pairs it is in."""
        rows = {text: row for row, text in enumerate(sorted({t for pair in pairs for t in pair}))}
        vectors = self.vectors(list(rows)).astype(np.float64)
        first, second = (vectors[[rows[pair[side]] for pair in pairs]] for side in (0, 1))
        return np.asarray((first * second).sum(axis=1))

    def _encode(self, texts: Sequence[str]) -> list[EncodedText]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        windows = [_windows(encoding) for encoding in encodings]
        states = iter(self._encoder([window for own in windows for window in own]))
        results = []
        for encoding, own in zip(encodings, windows, strict=True):
            parts = [next(states) for _ in own]
            vectors = np.concatenate([parts[0][:1], *(p[1:-1] for p in parts), parts[-1][-1:]])
            offsets = np.array(encoding.offsets, np.int32)
            vectors.flags.writeable = offsets.flags.writeable = False
            results.append(EncodedText(vectors, offsets))
        return results


def _windows(encoding: Encoding) -> list[list[int]]:
    """The text's pieces in as few windows as hold them, each between [CLS] and [SEP].

    The windows are of one length, so that the last has as much context as the others.
    """
    start, *pieces, end = encoding.ids
    if len(pieces) <= _WINDOW:
        return [encoding.ids]
    length = math.ceil(len(pieces) / math.ceil(len(pieces) / _WINDOW))
    return [[start, *pieces[at : at + length], end] for at in range(0, len(pieces), length)]


def _stock_model() -> "PreTrainedModel":
    from dqi_core.nn.pretrained import load_model

    return load_model(sentence_encoder())


@one_at_a_time
@cache
def load_sentence_encoder() -> SentenceEncoder:
    """The one encoder of this process. The first call on a machine fetches it."""
    return SentenceEncoder()
