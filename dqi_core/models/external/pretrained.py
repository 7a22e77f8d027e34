"""Loading and running someone else's model with sentence-transformers.

Only safetensors weights are read, no code that comes with the model is run, and nothing is fetched.
"""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from dqi_core.base.downloads import hub_files
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.nn.hardware import CPU, give_up_on_the_gpu, scoring_device

_LONGEST = 512  # pieces, where the model names no lower limit of its own
_LONGEST_PIECE = 20  # characters, as a generous mean
_NEEDED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
_MODULES = "modules.json"
_USE_PREDICTIONS = "Score the pairs with it yourself, and add them with `dqi predictions add`."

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
        raise _only_pickled(source)
    return folder, commit


def is_bi_encoder(folder: Path) -> bool:
    """Whether the folder's model gives each text a vector. If not, it reads a pair together."""
    if not (folder / _MODULES).is_file():
        return False
    model_type = _settings(folder).get("model_type", "SentenceTransformer")
    if model_type not in ("SentenceTransformer", "CrossEncoder"):
        # The library would drop its layers, and run what is left as another kind of model.
        raise DqiError(f"The workbench cannot run a {model_type} model. {_USE_PREDICTIONS}")
    return bool(model_type == "SentenceTransformer")


@contextmanager
def _quietly() -> Iterator[None]:
    """Silence both libraries for a while, and then give the host program its settings back."""
    loggers = [logging.getLogger(name) for name in ("transformers", "sentence_transformers")]
    levels = [logger.level for logger in loggers]
    had_bars = transformers.logging.is_progress_bar_enabled()
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    transformers.logging.disable_progress_bar()
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
        if had_bars:
            transformers.logging.enable_progress_bar()


class Pretrained:
    """A `SentenceTransformer` or `CrossEncoder` from a folder, which threads may share.

    `model` is the library's object, and `longest` is how many word pieces it reads. It always runs
    in float32, because its owner wants to study the model's own scores.
    """

    @_quietly()
    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, Lock()  # a tokenizer is not thread-safe
        self.model = _load(folder)
        self._is_static = isinstance(self.model[0], modules.StaticEmbedding)
        self.longest = _LONGEST
        if self._is_static:
            self.model.tokenizer.enable_truncation(_LONGEST)
            return
        if not isinstance(self.model[0], modules.Transformer):
            kind = type(self.model[0]).__name__
            raise DqiError(f"The workbench cannot run a {kind} module. {_USE_PREDICTIONS}")
        # Such a model would open a question that is a picture's address or path.
        if not set(self.model.modalities) <= {"text", "message"}:
            raise DqiError(f"The model reads pictures or sound too. {_USE_PREDICTIONS}")
        network, tokenizer = self.model.transformers_model, self.model.tokenizer
        _check_vocabulary(tokenizer)
        _agree_on_padding(network.config, tokenizer)
        limits = (self.model.max_seq_length, _positions(network), _LONGEST)
        self.longest = self.model.max_seq_length = min(limit for limit in limits if limit > 0)

    def run(self, score: Callable[..., Any], inputs: list[Any], **options: Any) -> NDArray[Any]:
        """Call the model's `encode` or `predict`, on a GPU if there is one that works."""
        options |= {"show_progress_bar": False}
        with self._lock:
            if (device := scoring_device()) != CPU:
                try:
                    return np.asarray(score(inputs, device=str(device), **options), np.float64)
                except RuntimeError as error:  # its memory is full, or it lacks an operation
                    give_up_on_the_gpu(error)
            return np.asarray(score(inputs, device="cpu", **options), np.float64)

    def start_of(self, text: str) -> str:
        """As much of a text as the model could read.

        A tokenizer's work on what it cuts off a pair grows with the product of the two lengths.
        """
        return text[: _LONGEST_PIECE * self.longest]

    def length_of(self, text: str) -> int:
        """How many word pieces the text has."""
        with self._lock:
            if self._is_static:
                kept = self.model.tokenizer.encode(text, add_special_tokens=False)
                return len(kept) + sum(map(len, kept.overflowing))
            return len(self.model.tokenizer(text, verbose=False).input_ids)

    @_quietly()
    def untrained_weights(self) -> list[str]:
        """The names of the weights that the folder lacks, which were drawn at random.

        The library does not say, so the network is loaded again to hear it from transformers.
        """
        if self._is_static:
            return []
        network, listed = self.model.transformers_model, _listed_modules(self._folder)
        _, found = type(network).from_pretrained(
            self._folder / (listed[0]["path"] if listed else ""),
            config=network.config,
            output_loading_info=True,
            **_safe_options()["model_kwargs"],
        )
        return sorted(found["missing_keys"])

    @_quietly()
    def save(self, folder: Path) -> None:
        """Write the model in the library's own layout."""
        self.model.save(str(folder), create_model_card=False, safe_serialization=True)


def _load(folder: Path) -> Any:
    options, listed = _safe_options(), _listed_modules(folder)
    for module in listed:
        _check_module(folder / module["path"], module["type"])
    # A cross-encoder's folder may name any function of torch as its activation, and the library
    # would call it. We want the raw outputs anyway.
    raw = torch.nn.Identity()
    if not listed:
        return CrossEncoder(modules=[_classifier(folder)], activation_fn=raw, device="cpu")
    if not is_bi_encoder(folder):
        return CrossEncoder(str(folder), activation_fn=raw, device="cpu", **options)
    if "name" in listed[0]:
        return SentenceTransformer(str(folder), device="cpu", **options)
    return _stored_by_first_release(folder, listed)


def _stored_by_first_release(folder: Path, listed: list[dict[str, str]]) -> Any:
    """Workbench 0.1 listed a bi-encoder's modules without their names or their packages."""
    loaded = [
        getattr(modules, module["type"].rpartition(".")[2]).load(
            str(folder), subfolder=module["path"], **_safe_options()
        )
        for module in listed
    ]
    if getattr(loaded[-1], "module_output_name", None) == "scores":
        raise DqiError("It is a cross-encoder that was stored as a bi-encoder. Register it again.")
    prompts = {key: _settings(folder).get(key) for key in ("prompts", "default_prompt_name")}
    return SentenceTransformer(modules=loaded, device="cpu", **prompts)


def _safe_options() -> dict[str, Any]:
    """The library's arguments. They override what a model's own files ask of transformers."""
    return {
        "trust_remote_code": False,
        "local_files_only": True,
        "model_kwargs": {
            "dtype": torch.float32,
            "use_safetensors": True,
            "weights_only": True,
            "gguf_file": None,
            # Each of these can name a kernel on the Hub, which is code.
            "attn_implementation": None,
            "use_kernels": False,
            "kernel_config": None,
        },
        "config_kwargs": {"transformers_weights": None},  # it can name a pickle
    }


def _check_module(folder: Path, kind: str) -> None:
    """Refuse what the library would unpickle, or would replace without saying so."""
    package, _, name = kind.rpartition(".")
    if package and package.partition(".")[0] != "sentence_transformers":
        raise DqiError(f"The model has code of its own ({kind}), which is never run.")
    if name in ("Router", "Asym"):  # it loads further modules, which would go unchecked
        raise DqiError(f"The workbench cannot run a {name} module. {_USE_PREDICTIONS}")
    if (folder / "pytorch_model.bin").exists() and not (folder / "model.safetensors").is_file():
        raise _only_pickled(f"Its {name} module")
    if name == "Dense":
        activation = json.loads((folder / "config.json").read_bytes()).get("activation_function")
        if activation and not activation.startswith("torch.nn."):
            raise DqiError(f"The model has code of its own ({activation}), which is never run.")


def _classifier(folder: Path) -> Any:
    """A plain transformers folder, as a classifier of pairs of texts.

    Left to choose, the library would ask any language model for "yes" or "no", and would put a
    classifier's pairs through a chat template that it was not trained with.
    """
    options = _safe_options()
    source = {key: options[key] for key in ("trust_remote_code", "local_files_only")}
    return modules.Transformer(
        str(folder),
        transformer_task="sequence-classification",
        modality_config={"text": {"method": "forward", "method_output_name": "logits"}},
        module_output_name="scores",
        model_kwargs=options["model_kwargs"] | source,
        config_kwargs=options["config_kwargs"] | source,
        processor_kwargs=dict(source),
    )


def _check_vocabulary(tokenizer: Any) -> None:
    """Without its files, transformers makes a tokenizer that knows no word, and does not say."""
    if len(tokenizer.get_vocab().keys() - tokenizer.all_special_tokens) <= 1:
        raise DqiError(
            "The model has no tokenizer files, so every word would be unknown to it. Call its "
            "tokenizer's save_pretrained on the same folder, and register it again."
        )


def _agree_on_padding(config: Any, tokenizer: Any) -> None:
    """A decoder finds the end of a text by the pad token that its configuration names."""
    if getattr(config, "pad_token_id", None) is None:
        config.pad_token_id = tokenizer.pad_token_id
    if config.pad_token_id is None:
        raise DqiError(
            "The model has no pad token, so it cannot score pairs in batches. Set pad_token_id "
            "in its config.json to the one that it was trained with (often its eos_token_id)."
        )
    if tokenizer.pad_token_id is None or config.pad_token_id == tokenizer.eos_token_id:
        tokenizer.pad_token_id = config.pad_token_id


def _positions(network: Any) -> int:
    """How many pieces the model has positions for, or 0 if it sets no limit."""
    table = getattr(getattr(network.base_model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa's positions start after this
    unused = 0 if padding is None else padding + 1
    return int(getattr(network.config, "max_position_embeddings", 0) or 0) - unused


def _listed_modules(folder: Path) -> list[dict[str, str]]:
    """A plain transformers folder lists none."""
    path = folder / _MODULES
    return list(json.loads(path.read_bytes())) if path.is_file() else []


def _settings(folder: Path) -> dict[str, Any]:
    path = folder / "config_sentence_transformers.json"
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _only_pickled(what: str) -> DqiError:
    return DqiError(
        f"{what} has no safetensors weights, and .bin weights are pickles, which can run code. "
        "If you trust it, load it in its own library and call save_pretrained on a folder."
    )
