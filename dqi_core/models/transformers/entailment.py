"""A trained entailment model: a stock NLI transformer, with the adapter that training fitted."""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save
from scipy.special import logsumexp, ndtr
from tokenizers import Tokenizer

from dqi_core.base.downloads import ENCODER_REVISIONS, encoder_files
from dqi_core.base.errors import DqiError
from dqi_core.nn.runtime import Encoder, fingerprint

if TYPE_CHECKING:
    from transformers import PreTrainedModel

Weights = dict[str, NDArray[np.float32]]

_WINDOW = 120  # word pieces of each question in one input
_ADAPTER, _HEAD, _TOKENIZER = "adapter.safetensors", "head.safetensors", "tokenizer.json"
_BASE_FILES = ("config.json", "model.safetensors")
_VERSION_1_WEIGHTS = "weights.safetensors"


class Input(NamedTuple):
    """Two questions as the transformer reads them."""

    pieces: list[int]
    types: list[int]


def inputs(tokenizer: Tokenizer, pair: tuple[str, str]) -> list[Input]:
    """The pair as one input or, if it is long, as several that hold all of it between them.

    The model is asked whether the shorter question entails the longer, which fails if that one
    adds anything. In that fixed order, one pass gives the same score whichever comes first.
    """
    encodings = sorted(
        ((tokenizer.encode(text, add_special_tokens=False), text) for text in pair),
        key=lambda entry: (len(entry[0].ids), entry[0].ids),
    )
    count = max(1, math.ceil(len(encodings[1][0].ids) / _WINDOW))
    sides = []
    for encoding, text in encodings:
        if len(encoding.ids) <= _WINDOW:
            sides.append([text] * count)
            continue
        cuts = [encoding.offsets[len(encoding.ids) * n // count][0] for n in range(1, count)]
        sides.append([text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)])
    joined = (tokenizer.encode(*windows) for windows in zip(*sides, strict=True))
    return [Input(encoding.ids, encoding.type_ids) for encoding in joined]


def read_tokenizer(folder: Path) -> Tokenizer:
    """The folder's tokenizer, set to keep all of a text and to treat all of it as text."""
    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # or a typed "</s>" would end the question
    return tokenizer


def stock_folder(name: str) -> Path:
    """The files of an NLI model that is in a folder or on the Hugging Face Hub."""
    if Path(name).is_dir():
        return Path(name)
    return encoder_files(name, "Check the model's name, the network and any proxy.")


class Entailment:
    """Gives the log-odds that two questions ask the same."""

    def __init__(self, tokenizer: Tokenizer, encoder: Encoder, head: Weights) -> None:
        self._tokenizer, self._encoder, self._head = tokenizer, encoder, head

    @classmethod
    def load(cls, stock: str, folder: Path) -> Self:
        """Load what `store` wrote. The adapter is merged into the stock model at first use."""
        if (folder / _VERSION_1_WEIGHTS).exists():
            return cls._load_whole_deberta(folder)
        own_base = [folder / name for name in _BASE_FILES if (folder / name).exists()]

        def merged() -> "PreTrainedModel":
            from dqi_core.models.transformers.entailment_network import merged_encoder

            base = folder if own_base else stock_folder(stock)
            return merged_encoder(base, _read(folder / _ADAPTER))

        identity = f"{ENCODER_REVISIONS.get(stock)} {fingerprint(folder / _ADAPTER, *own_base)}"
        return cls(read_tokenizer(folder), Encoder(identity, merged), _read(folder / _HEAD))

    @classmethod
    def _load_whole_deberta(cls, folder: Path) -> Self:
        """Format version 1 stored all the weights of a DeBERTa, and no adapter."""
        from dqi_core.models.transformers.entailment_network import head_weights
        from dqi_core.nn.pretrained import stored_deberta

        model = stored_deberta(folder)
        encoder = Encoder(None, lambda: model.base_model)
        return cls(read_tokenizer(folder), encoder, head_weights(model))

    def log_odds(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float64]:
        """One number for each pair. A long pair has the mean of its inputs'."""
        if not pairs:
            return np.zeros(0)
        of_pairs = [inputs(self._tokenizer, pair) for pair in pairs]
        pieces, types = zip(*(entry for own in of_pairs for entry in own), strict=True)
        states = np.array(self._encoder(pieces, types, first=True), np.float64)
        hidden = states @ self._head["dense.weight"].T + self._head["dense.bias"]
        hidden = hidden * ndtr(hidden) if "gelu" in self._head else np.tanh(hidden)
        logits = hidden @ self._head["labels.weight"].T + self._head["labels.bias"]
        found = logits[:, 0] - logsumexp(logits[:, 1:], axis=1)
        ends = np.cumsum([len(own) for own in of_pairs])
        return np.array([part.mean() for part in np.split(found, ends[:-1])])


def store(folder: Path, stock: str, adapter: Weights, head: Weights) -> None:
    """Write a trained model. It keeps a copy of any stock model that has no pinned revision."""
    for name, weights in ((_ADAPTER, adapter), (_HEAD, head)):
        (folder / name).write_bytes(save({key: w.astype(np.float16) for key, w in weights.items()}))
    for name in (_TOKENIZER,) if stock in ENCODER_REVISIONS else (_TOKENIZER, *_BASE_FILES):
        shutil.copyfile(stock_folder(stock) / name, folder / name)


def stored_weights(folder: Path) -> tuple[Weights, Weights]:
    """The adapter and the head that `store` wrote."""
    if not (folder / _ADAPTER).exists():
        raise DqiError(f"{folder} has no {_ADAPTER}. Give the folder of an nli-cosine model.")
    return _read(folder / _ADAPTER), _read(folder / _HEAD)


def _read(path: Path) -> Weights:
    return {name: weights.astype(np.float32) for name, weights in load_file(path).items()}
