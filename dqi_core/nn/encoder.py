"""Reading the checkpoint from which `nli-cosine` starts."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from dqi_core.base.downloads import encoder_files
from dqi_core.base.errors import DqiError

Shape = TypeVar("Shape", bound=BaseModel)

_SPECIAL_PIECES = ("[CLS]", "[SEP]", "[UNK]")


def checkpoint(
    name: str, shape_class: type[Shape], architecture: str
) -> tuple[Shape, Tokenizer, dict[str, Tensor]]:
    """The configuration, tokenizer and weights of a model in a folder or on the Hub."""
    cure = "Check the folder's or the model's name, the network and any proxy."
    folder = Path(name) if Path(name).is_dir() else encoder_files(name, cure)
    try:
        shape = shape_class.model_validate_json((folder / "config.json").read_bytes())
        tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
        weights = load_file(folder / "model.safetensors")
    except Exception as error:  # tokenizers and safetensors each have their own
        raise DqiError(
            f"Could not read the encoder {name} ({str(error).splitlines()[0]}). It must be a "
            f"{architecture} model, with config.json, tokenizer.json and model.safetensors."
        ) from error
    if missing := [piece for piece in _SPECIAL_PIECES if tokenizer.token_to_id(piece) is None]:
        raise DqiError(
            f"The encoder {name} has no {missing[0]} in its vocabulary, so it is not a "
            f"{architecture} model that the workbench can train. Choose another encoder."
        )
    return shape, tokenizer, weights
