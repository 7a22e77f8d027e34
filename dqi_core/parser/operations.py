"""What numpy and torch spell differently, of all that the heads do. This is numpy's spelling."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any  # numpy's when the heads parse, and torch's when they train

NEVER = -1e4  # the score of what is impossible


class Operations:
    """The heads' operations, for parsing. Those that need an axis work along the last."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights = weights

    def array(self, numbers: NDArray[Any]) -> Array:
        """The numbers in float32."""
        return numbers.astype(np.float32, copy=False)

    def rows(self, table: Array, numbers: NDArray[np.int64]) -> Array:
        """The table's row for each number."""
        return table[numbers]

    def joined(self, arrays: Sequence[Array]) -> Array:
        return np.concatenate(arrays, axis=-1)

    def only_where(self, possible: NDArray[np.bool_], scores: Array) -> Array:
        """The scores, with `NEVER` in the other places."""
        return np.where(possible, scores, NEVER)

    def linear(self, inputs: Array, weight: Array, bias: Array | None) -> Array:
        # As one matrix, since numpy would multiply a stack of them one by one.
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ weight.T
        if bias is not None:
            outputs += bias
        return outputs.reshape(*inputs.shape[:-1], -1)

    def exp(self, values: Array) -> Array:
        return np.exp(values)

    def gelu(self, values: Array) -> Array:
        """In the usual approximation, which is within 0.001, since numpy has no quick erf."""
        return 0.5 * values * (1 + np.tanh(values * (0.7978846 + 0.0356774 * values * values)))

    def log_softmax(self, logits: Array) -> Array:
        shifted = logits - logits.max(-1, keepdims=True)
        return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True))

    def normalised(self, values: Array) -> Array:
        """Layer normalisation, without weights."""
        centred = values - values.mean(-1, keepdims=True)
        return centred / np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-5)

    def lstm(self, name: str, words: Array) -> Array:
        """The states of the LSTM of that name, over (targets, words, size)."""
        weights = self._weights
        bias = weights[f"{name}.bias_ih_l0"] + weights[f"{name}.bias_hh_l0"]
        inputs = self.linear(words, weights[f"{name}.weight_ih_l0"], bias)
        recurrent = weights[f"{name}.weight_hh_l0"].T
        state = cell = np.zeros((len(words), len(recurrent)), np.float32)
        states = []
        for word in range(words.shape[1]):
            enter, forget, new, leave = np.split(inputs[:, word] + state @ recurrent, 4, axis=1)
            cell = sigmoid(forget) * cell + sigmoid(enter) * np.tanh(new)
            state = sigmoid(leave) * np.tanh(cell)
            states.append(state)
        return np.stack(states, axis=1)

    def constant(self, values: Array) -> Array:
        """The values, through which training passes no gradient."""
        return values

    def dropout(self, values: Array) -> Array:
        """The values, of which training drops some."""
        return values


def sigmoid(logits: Array) -> Array:
    """By way of tanh, which cannot overflow, and which numpy computes several at a time."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
