"""How alike two phrases are in meaning, by the sentence encoder's vectors for their words."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dqi_core.frames.parse import Span
from dqi_core.matching.reading import read_pair
from dqi_core.matching.reading.plain import Plain
from dqi_core.nn.sentences import EncodedText, load_sentence_encoder

Vector = NDArray[np.float32]


class PhraseVectors:
    """A vector for any phrase of one question, in the context of the text that decides."""

    def __init__(self, encoded: EncodedText, text: Plain) -> None:
        self._vectors = encoded.vectors[1:-1]
        # The encoder was given the text as it is read, but a phrase is a span of the stored text.
        stored = [text.stored(start, end) for start, end in encoded.offsets[1:-1].tolist()]
        self._starts = np.array([span.start for span in stored])
        self._ends = np.array([span.end for span in stored])

    def of(self, spans: Iterable[Span]) -> Vector:
        """The mean of the vectors of the word pieces in those spans, or zeros if there are none."""
        inside = np.zeros(len(self._vectors), bool)
        for span in spans:
            inside |= (self._ends > span.start) & (self._starts < span.end)
        total: Vector = self._vectors[inside].sum(axis=0)
        return np.asarray(total / max(1, int(inside.sum())), np.float32)


def phrase_vectors(pairs: Sequence[tuple[str, str]]) -> list[tuple[PhraseVectors, PhraseVectors]]:
    """The vectors of both questions of each pair."""
    texts = [text for pair in pairs for text in read_pair(*pair).texts]
    encoded = load_sentence_encoder().pieces([text.text for text in texts])
    found = [PhraseVectors(*entry) for entry in zip(encoded, texts, strict=True)]
    return list(zip(found[::2], found[1::2], strict=True))


def unit(vectors: Vector) -> Vector:
    """The vector, or each row, scaled to length 1. Zeros stay zeros."""
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def cosine(first: Vector, second: Vector) -> float:
    """From -1 to 1, and 0 if either phrase is empty."""
    return float(unit(first) @ unit(second))
