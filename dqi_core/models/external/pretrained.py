"""Loading someone else's transformer: safetensors only, and no code of its own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from dqi_core.base.downloads import hub_files
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option

_LONGEST = 512  # pieces, where the model names no lower limit of its own
_LONGEST_PIECE = 20  # characters, as a generous mean
_NEEDED = ["*.json", "*.safetensors", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]

# For a repository without safetensors, transformers would have a service open a pull request on it.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")


def model_folder(source: str, revision: str | None) -> tuple[Path, str | None]:
    """The folder with a model's files, and the commit that they are from if it is on the Hub."""
    if Path(source).is_dir():
        if revision:
            raise DqiError(
                f"{source} is a folder, so it has no revisions. Leave out {option('revision')}."
            )
        folder, commit = Path(source), None
    else:
        cure = "Check the folder's or the model's name, and the network."
        folder = hub_files(
            source, _NEEDED, cure, revision=revision, ignore_patterns=_OTHER_RUNTIMES
        )
        commit = folder.name
    if not any(folder.rglob("*.safetensors")):
        raise DqiError(
            f"{source} has no safetensors weights, and .bin weights are pickles, which can run "
            "code. If you trust it, load it in transformers and call save_pretrained on a folder."
        )
    return folder, commit


@contextmanager
def quietly() -> Iterator[None]:
    """Silence transformers for a while, and then give the host program its settings back."""
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


class Pretrained(nn.Module):
    """A transformers model with its tokenizer. It takes the batches of a `Runner`."""

    @quietly()
    def __init__(self, folder: Path, auto_class: Any, longest: int | None = None) -> None:
        super().__init__()
        self.tokenizer = _Shared(folder)
        self.network, found = auto_class.from_pretrained(
            folder,
            trust_remote_code=False,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
        )
        self.untrained: list[str] = sorted(found["missing_keys"])
        self.config, tokenizer = self.network.config, self.tokenizer.tokenizer
        if getattr(self.config, "pad_token_id", None) is None:
            self.config.pad_token_id = tokenizer.pad_token_id
        if self.config.pad_token_id is None:
            raise DqiError(
                "The model has no pad token, so it cannot score pairs in batches. Set pad_token_id "
                "in its config.json to the one that it was trained with (often its eos_token_id)."
            )
        limits = (longest or tokenizer.model_max_length, _positions(self.network), _LONGEST)
        self.longest = min(limit for limit in limits if limit > 0)
        self._pads_on_the_left = tokenizer.padding_side == "left"
        self._reads_segments = "token_type_ids" in tokenizer.model_input_names

    def encoded(self, *texts: str) -> list[tuple[int, ...]]:
        """For each piece: 1 to tell it from padding, its number, and which text it is in."""
        # The tokenizer's work on what it cuts off grows with the product of the two lengths.
        starts = ([text[: _LONGEST_PIECE * self.longest]] for text in texts)
        found = self.tokenizer(*starts, truncation=True, max_length=self.longest)
        [pieces] = found["input_ids"]
        [segments] = found.get("token_type_ids", [[0] * len(pieces)])
        return [(1, *piece) for piece in zip(pieces, segments, strict=True)]

    def length_of(self, text: str) -> int:
        """In word pieces."""
        return len(self.tokenizer(text, verbose=False).input_ids)

    def forward(self, batch: Tensor) -> tuple[Any, Tensor]:
        """→ the model's output, and (inputs, pieces) with 1 where a piece is no padding"""
        if self._pads_on_the_left:
            batch = torch.stack([row.roll(-int(row[:, 0].sum()), dims=0) for row in batch])
        present, pieces, segments = batch.unbind(2)
        pieces = pieces.where(present == 1, self.config.pad_token_id)
        inputs = {"input_ids": pieces, "attention_mask": present}
        inputs |= {"token_type_ids": segments} if self._reads_segments else {}
        return self.network(**inputs), present

    @quietly()
    def save(self, folder: Path) -> None:
        self.tokenizer.tokenizer.save_pretrained(folder)
        self.network.save_pretrained(folder)


class _Shared:
    """A tokenizer is not thread-safe, and visitors share the model and any copy on a GPU."""

    def __init__(self, folder: Path) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._lock = Lock()

    def __call__(self, *texts: object, **options: object) -> Any:
        with self._lock:
            return self.tokenizer(*texts, **options)

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


def _positions(network: Any) -> int:
    """How many pieces the model has positions for, or 0 if it sets no limit."""
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa's positions start after this
    unused = 0 if padding is None else padding + 1
    return int(getattr(network.config, "max_position_embeddings", 0) or 0) - unused
