"""The one way to run a trained encoder: CTranslate2 in int8 on a CPU, and torch on a GPU."""

import copy
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import ctranslate2
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from dqi_core.base import paths
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest, digest_files
from dqi_core.base.read_only import is_read_only
from dqi_core.base.threads import one_at_a_time
from dqi_core.nn.choices import chosen_device, chosen_precision

if TYPE_CHECKING:
    import torch
    from transformers import PreTrainedModel

Ids = Sequence[int]
States = NDArray[np.float32]
# Takes a batch's pieces and token types, and gives (inputs, the longest's pieces, hidden).
_Forward = Callable[[list[list[int]], list[list[int]]], States]

# Word pieces in a batch, and how many of them may be padding. On a CPU, reading the weights for
# one more batch takes as long as 64 pieces do, and a larger batch outgrows the processor's cache.
_CPU_BATCH, _GPU_BATCH = (512, 64), (16_384, 4_096)


class Encoder:
    """Runs a transformer whose training is over. An input gets the same result in any list.

    `build` returns the bare model of `transformers`, such as a `BertModel`. A BERT or RoBERTa is
    converted once and kept under `identity`, which must change whenever the weights do. From then
    on `build` is not called, so neither torch nor transformers is imported. The model runs in
    torch instead on a GPU, if it has another architecture, or if `identity` is None.

    >>> encoder = Encoder(fingerprint(folder / "model.safetensors"), build)
    >>> first, second = encoder([[101, 2054, 102], [101, 102]])
    """

    def __init__(self, identity: str | None, build: Callable[[], "PreTrainedModel"]) -> None:
        self._identity, self._build = identity, build
        self._on_cpu = one_at_a_time(cache(self._load_on_cpu))
        self._in_torch = one_at_a_time(cache(self._load_in_torch))

    def __call__(
        self, pieces: Sequence[Ids], types: Sequence[Ids] | None = None, *, first: bool = False
    ) -> list[States]:
        """Each input's last hidden states, (pieces, hidden), or with `first` only (hidden,).

        `types` gives each piece's token type, which is otherwise 0.
        """
        if not pieces:
            return []
        if types is None:
            types = [[0] * len(ids) for ids in pieces]
        if gpu := _gpu():
            from dqi_core.nn.hardware import give_up_on_the_gpu

            try:
                return _run(self._in_torch(gpu), pieces, types, first, _GPU_BATCH)
            except RuntimeError as error:  # its memory is full, or it lacks an operation
                give_up_on_the_gpu(error)
        precision = "float32" if chosen_precision() == "float32" else "int8"
        return _run(self._on_cpu(precision), pieces, types, first, _CPU_BATCH)

    def _load_on_cpu(self, precision: str) -> _Forward:
        if self._identity is None:
            return self._in_torch("cpu")
        folder = _conversion_folder(self._identity, precision)
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.parent / "converting.lock"):
                if not folder.is_dir():  # another process may have converted it meanwhile
                    from dqi_core.nn import conversion

                    if not conversion.is_possible(model := self._build()):
                        return _torch_forward(model)
                    conversion.convert(model, folder, precision)
        converted = _load_conversion(folder)

        def forward(pieces: list[list[int]], types: list[list[int]]) -> States:
            output = converted.forward_batch(pieces, token_type_ids=types)
            return np.array(output.last_hidden_state)

        return forward

    def _load_in_torch(self, device: "str | torch.device") -> _Forward:
        model = self._build()  # its owner may go on using it on the CPU
        return _torch_forward(model if device == "cpu" else copy.deepcopy(model).to(device))


def fingerprint(*files: Path) -> str:
    """An identity for an `Encoder` that is built from these files."""
    return digest_files(files)


def _gpu() -> "torch.device | None":
    """The GPU to score on. CTranslate2 is asked first, since importing torch takes seconds."""
    if chosen_device() == "cpu" or not ctranslate2.get_cuda_device_count():
        return None
    from dqi_core.nn.hardware import CPU, scoring_device

    return device if (device := scoring_device()) != CPU else None


def _conversion_folder(identity: str, precision: str) -> Path:
    """A folder in the downloads or, if it is not there and cannot be put there, in the cache."""
    # A version of CTranslate2 reads what earlier ones wrote, but not always what later ones did.
    key = digest(identity, ctranslate2.__version__)
    name = Path("converted", f"{key}-{precision}")
    folder = paths.downloads() / name
    if folder.is_dir() or (paths.can_write(folder) and not is_read_only()):
        return folder
    return paths.cache() / name


def _load_conversion(folder: Path) -> ctranslate2.Encoder:
    with suppress(OSError):  # the folder may be another user's
        os.utime(folder)  # so that it is not taken for one that is no longer used
    try:
        return ctranslate2.Encoder(str(folder))
    except (RuntimeError, ValueError) as error:
        raise DqiError(
            f"A converted model cannot be read ({error}). Delete {folder}, and it is made again."
        ) from error


def _torch_forward(model: "PreTrainedModel") -> _Forward:
    import torch

    from dqi_core.nn.tensors import padded_inputs

    @torch.inference_mode()
    def forward(pieces: list[list[int]], types: list[list[int]]) -> States:
        output = model.eval()(**padded_inputs(model, pieces, types))
        return np.asarray(output.last_hidden_state.float().cpu())

    return forward


def _run(
    forward: _Forward,
    pieces: Sequence[Ids],
    types: Sequence[Ids],
    first: bool,
    batch_limits: tuple[int, int],
) -> list[States]:
    results = {}
    for rows in _batches([len(ids) for ids in pieces], *batch_limits):
        batch = forward([list(pieces[row]) for row in rows], [list(types[row]) for row in rows])
        for row, states in zip(rows, batch, strict=True):
            # A copy, so that a result which is kept does not keep its whole batch.
            results[row] = (states[0] if first else states[: len(pieces[row])]).copy()
    return [results[row] for row in range(len(pieces))]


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
