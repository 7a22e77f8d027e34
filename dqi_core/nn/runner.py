"""The one way to run a trained encoder: on the best device, in the fastest precision."""

import copy
from collections.abc import Iterator, Sequence
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from dqi_core.base.threads import one_at_a_time
from dqi_core.nn.bfloat16 import Bfloat16Linear
from dqi_core.nn.hardware import CPU, give_up_on_the_gpu, scoring_device, uses_bfloat16

# Word pieces in a batch, and how many of them may be padding. On a CPU, reading the weights for
# one more batch takes as long as 64 pieces do, and a larger batch outgrows the processor's cache.
_CPU_BATCH, _GPU_BATCH = (1_024, 64), (16_384, 4_096)
_NARROWEST = 128  # a narrower layer, such as a classifier, has little time to save

# One entry for each word piece: its number in the vocabulary, or several numbers about it.
Pieces = Sequence[int] | Sequence[Sequence[int]]


class Runner:
    """Runs a network whose training is over, and leaves the network itself as it is.

    The network takes a batch of inputs as one tensor of integers, padded with 0. It returns a
    vector for each input, or for each of its pieces. An input gets the same result alone as it
    does in any list. With `float32`, the precision is never lowered.

    >>> logits = torch.stack(Runner(classifier)([[101, 2054, 102], [101, 102]]))
    """

    def __init__(self, network: nn.Module, *, float32: bool = False) -> None:
        self._network, self._float32 = network, float32
        self._prepared = one_at_a_time(cache(self._prepare))

    @torch.inference_mode()
    def __call__(self, inputs: Sequence[Pieces]) -> list[Tensor]:
        """The network's result for each input, in order and on the CPU."""
        if (device := scoring_device()) != CPU:
            try:
                return self._run(inputs, device)
            except RuntimeError as error:  # its memory is full, or it lacks an operation
                give_up_on_the_gpu(error)
        return self._run(inputs, CPU)

    def _run(self, inputs: Sequence[Pieces], device: torch.device) -> list[Tensor]:
        on_cpu = device == CPU
        bfloat16 = on_cpu and not self._float32 and uses_bfloat16(device)
        network = self._prepared(device, bfloat16)
        most_pieces, most_padding = _CPU_BATCH if on_cpu else _GPU_BATCH
        if bfloat16:  # padding changes attention's last digit, and rounding would magnify that
            most_padding = 0
        results = {}
        for rows in _batches(list(map(len, inputs)), most_pieces, most_padding):
            batch = pad_sequence([torch.tensor(inputs[row]) for row in rows], batch_first=True)
            for row, result in zip(rows, network(batch.to(device)).cpu(), strict=True):
                results[row] = result[: len(inputs[row])] if result.dim() > 1 else result
        return [results[row] for row in range(len(inputs))]

    def _prepare(self, device: torch.device, bfloat16: bool) -> nn.Module:
        if device != CPU:
            return copy.deepcopy(self._network).to(device).eval()
        # deepcopy takes whatever its memo has for an object, instead of copying that object.
        memo: dict[int, object] = {id(weight): weight for weight in self._network.parameters()}
        for layer in self._network.modules():
            if bfloat16 and type(layer) is nn.Linear and min(layer.weight.shape) >= _NARROWEST:
                memo[id(layer)] = Bfloat16Linear(layer)
        return copy.deepcopy(self._network, memo).eval()


def _batches(lengths: Sequence[int], most_pieces: int, most_padding: int) -> Iterator[list[int]]:
    """The rows of each batch, from the shortest inputs to the longest."""
    rows: list[int] = []
    pieces = 0
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = lengths[row] * len(rows)
        if rows and (padded + lengths[row] > most_pieces or padded - pieces > most_padding):
            yield rows
            rows, pieces = [], 0
        rows.append(row)
        pieces += lengths[row]
    if rows:
        yield rows
