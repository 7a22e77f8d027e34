"""A trained network's files, read without torch."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from safetensors import safe_open

SCALE = ":scale"  # ends the name of the numbers by which to multiply an int8 matrix's rows

Weights = dict[str, NDArray[np.float32]]


class EncoderShape(BaseModel, frozen=True):
    """The keys of a BERT model's config.json."""

    vocab_size: int
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    intermediate_size: int
    max_position_embeddings: int = 512


def read_arrays(path: Path, *, without: tuple[str, ...] = ()) -> Weights:
    """The weights that `save_weights` wrote, except those whose names begin with `without`."""
    with safe_open(path, "numpy") as file:
        names = [name for name in file.keys() if not name.startswith(without)]  # noqa: SIM118
        stored = {name: file.get_tensor(name) for name in names}
    return {
        name: array * stored[name + SCALE] if name + SCALE in stored else array
        for name, array in stored.items()
        if not name.endswith(SCALE)
    }
