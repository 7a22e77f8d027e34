"""Networks' inputs as tensors, and their weights and checkpoints as safetensors."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from dqi_core.base.paths import atomic
from dqi_core.nn.stored import SCALE, read_arrays

if TYPE_CHECKING:
    from transformers import PreTrainedModel

_WARM_UP = 0.03


def anneal(optimizer: torch.optim.Optimizer, done: float) -> None:
    """Each group's rate rises to its `peak` early in the run, and falls to nothing by the end."""
    for group in optimizer.param_groups:
        group["lr"] = group["peak"] * min(done / _WARM_UP, 1.01 - done)


def to_int8(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """The matrix rounded to int8, and the scale by which to multiply each of its rows."""
    scale = matrix.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
    return (matrix / scale).round().to(torch.int8), scale


def save_weights(network: nn.Module, path: Path) -> None:
    """Store each matrix as int8 with a scale for each row: a quarter of the size."""
    stored = {}
    for name, tensor in network.state_dict().items():
        if tensor.dim() == 2 and min(tensor.shape) >= 32:
            tensor, stored[name + SCALE] = to_int8(tensor)
        stored[name] = tensor.contiguous()
    save_file(stored, path)


def read_weights(path: Path) -> dict[str, Tensor]:
    """The weights that `save_weights` wrote, in float32."""
    return {name: torch.from_numpy(array) for name, array in read_arrays(path).items()}


def load_weights(network: nn.Module, path: Path) -> None:
    """Fill the network from a file that `save_weights` wrote, ready to score."""
    network.load_state_dict(read_weights(path))
    network.eval()


class Checkpoint:
    """Networks, their optimizers and the loop's own notes, in one file."""

    def __init__(
        self,
        path: Path,
        networks: Mapping[str, nn.Module],
        optimizers: Sequence[torch.optim.Optimizer],
    ) -> None:
        self._path = path
        self._networks = nn.ModuleDict(networks)
        self._optimizers = optimizers

    def save(self, notes: Mapping[str, Any]) -> None:
        """Replace the file with the present state."""
        tensors = {**self._networks.state_dict(), "random": torch.get_rng_state()}
        # SparseAdam counts its steps in a Python int. Given a tensor instead, it would work out
        # its step size in float32, and a resumed run would drift away from a whole one.
        numbers: dict[str, Any] = {}
        for number, optimizer in enumerate(self._optimizers):
            for parameter, state in optimizer.state_dict()["state"].items():
                for key, value in state.items():
                    kept = tensors if isinstance(value, Tensor) else numbers
                    kept[f"optimizer{number}/{parameter}/{key}"] = value
        metadata = {"notes": json.dumps(notes), "numbers": json.dumps(numbers)}
        with atomic(self._path) as draft:
            save_file(tensors, draft, metadata=metadata)

    def restore(self) -> dict[str, Any]:
        """Put everything back as it was saved, and return the notes: none on a first run."""
        if not self._path.exists():
            return {}
        with safe_open(self._path, "pt") as file:
            notes: dict[str, Any] = json.loads(file.metadata()["notes"])
            numbers = json.loads(file.metadata().get("numbers", "{}"))
        tensors = {name: tensor.clone() for name, tensor in load_file(self._path).items()}
        self._networks.load_state_dict({key: tensors[key] for key in self._networks.state_dict()})
        torch.set_rng_state(tensors["random"])
        for number, optimizer in enumerate(self._optimizers):
            state: dict[int, dict[str, Any]] = defaultdict(dict)
            for name, value in (tensors | numbers).items():
                if name.startswith(f"optimizer{number}/"):
                    _, parameter, key = name.split("/")
                    state[int(parameter)][key] = value
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        return notes


def padded_inputs(
    model: "PreTrainedModel", pieces: Sequence[list[int]], types: Sequence[list[int]]
) -> dict[str, Tensor]:
    """The keywords with which a model of `transformers` takes a batch."""

    def padded(rows: Sequence[list[int]], padding: int = 0) -> Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=padding).to(model.device)

    return {
        "input_ids": padded(pieces, model.config.pad_token_id or 0),
        "attention_mask": padded([[1] * len(ids) for ids in pieces]),
        "token_type_ids": padded(types),
    }
