"""Someone else's sentence-transformers model, read from its files without that library."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from safetensors.torch import load_file
from torch import Tensor, nn

from dqi_core.base.errors import DqiError
from dqi_core.models.card import ModelCard
from dqi_core.models.external.pretrained import Pretrained
from dqi_core.models.interfaces import Pairs, Probabilities
from dqi_core.nn.runtime import Runner
from dqi_core.pairs.numbers import as_probabilities

_MODULES, _SETTINGS = "modules.json", "sentence_bert_config.json"
_PROMPTS = "config_sentence_transformers.json"
_ACTIVATIONS = {"Tanh": nn.Tanh, "Identity": nn.Identity, "ReLU": nn.ReLU, "GELU": nn.GELU}
# Each takes states (texts, pieces, hidden) and present (texts, pieces, 1) to (texts, hidden).
_POOLINGS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "cls": lambda states, present: _at(states, present.argmax(1)),
    "max": lambda states, present: states.masked_fill(present == 0, -torch.inf).amax(1),
    "mean": lambda states, present: (states * present).sum(1) / present.sum(1),
    "lasttoken": lambda states, present: _at(states, present.cumsum(1).argmax(1)),
}


def is_bi_encoder(folder: Path) -> bool:
    """sentence-transformers lists the modules of its cross-encoders too, but those do not pool."""
    return (folder / _MODULES).is_file() and any(
        kind in ("Pooling", "StaticEmbedding") for kind, _ in _modules_in(folder)
    )


class BiEncoder:
    """A sentence-transformers model from outside the workbench, scored by the cosine of the two
    questions' vectors.

    Add one with `dqi register sentence-transformers/all-mpnet-base-v2 --name mpnet`.
    """

    def __init__(self, card: ModelCard, folder: Path) -> None:
        self.card, self._folder, self._modules = card, folder, _modules_in(folder)
        kinds = [kind for kind, _ in self._modules]
        if kinds[:2] != ["Transformer", "Pooling"] or not set(kinds[2:]) <= {"Dense", "Normalize"}:
            raise _unsupported(f"the modules {', '.join(kinds)}")
        encoder, pooling, *rest = (folder / path for _, path in self._modules)
        self._settings, prompts = _json_in(encoder / _SETTINGS), _json_in(folder / _PROMPTS)
        self._prompt = (prompts.get("prompts") or {}).get(prompts.get("default_prompt_name"), "")
        self._model = Pretrained(
            encoder, _auto_class(encoder), self._settings.get("max_seq_length")
        )
        if untrained := [key for key in self._model.untrained if "pooler" not in key]:
            raise DqiError(f"The model's weights are incomplete: it lacks {untrained[0]}.")
        self._poolings = _poolings(_json_in(pooling / "config.json"), self._prompt)
        layers = [_layer(kind, path) for kind, path in zip(kinds[2:], rest, strict=True)]
        self._run = Runner(_Vectors(self._model, self._poolings, layers), float32=True)

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        found = self._run([self._model.encoded(self._prepared(text)) for text in pairs.questions])
        vectors = dict(zip(pairs.questions, (row.double().numpy() for row in found), strict=True))
        cosines = np.array([vectors[first] @ vectors[second] for first, second in pairs.texts])
        return as_probabilities(cosines, "similarity")

    def reads_all_of(self, text: str) -> bool:
        return self._model.length_of(self._prepared(text)) <= self._model.longest

    @property
    def description(self) -> str:
        """How it is scored, in a sentence."""
        return (
            f"Its score is the cosine of the questions' vectors ({' and '.join(self._poolings)} "
            f"pooling), and it reads up to {self._model.longest} word pieces of a question."
        )

    def save(self, folder: Path) -> None:
        self._model.save(folder)
        modules = [{"type": "Transformer", "path": ""}]
        for number, (kind, path) in enumerate(self._modules[1:], 1):
            modules.append({"type": kind, "path": f"{number}_{kind}"})
            (folder / modules[-1]["path"]).mkdir()
            for name in ("config.json", "model.safetensors") if kind != "Normalize" else ():
                if (file := self._folder / path / name).is_file():
                    shutil.copyfile(file, folder / modules[-1]["path"] / name)
        prompts = {"prompts": {"default": self._prompt}, "default_prompt_name": "default"}
        for name, content in (
            (_MODULES, modules),
            (_SETTINGS, self._settings),
            (_PROMPTS, prompts),
        ):
            (folder / name).write_text(json.dumps(content), encoding="utf-8")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        return cls(card, folder)

    def _prepared(self, text: str) -> str:
        text = f"{self._prompt}{text}".strip()
        return text.lower() if self._settings.get("do_lower_case") else text


class _Vectors(nn.Module):
    """A pretrained encoder with its pooling and later layers, which gives each text a vector."""

    def __init__(self, model: Pretrained, poolings: list[str], layers: list[nn.Module]) -> None:
        super().__init__()
        self._model, self._poolings = model, poolings
        self._layers = nn.Sequential(*layers, _Normalize())

    def forward(self, batch: Tensor) -> Tensor:
        """(texts, pieces, 3) → (texts, hidden), each of length 1"""
        output, present = self._model(batch)
        pooled = [_POOLINGS[name](output[0], present[..., None]) for name in self._poolings]
        vectors: Tensor = self._layers(torch.cat(pooled, dim=1))
        return vectors


class _Normalize(nn.Module):
    """A layer that scales each vector to length 1."""

    def forward(self, vectors: Tensor) -> Tensor:
        return nn.functional.normalize(vectors, dim=1)


def _modules_in(folder: Path) -> list[tuple[str, str]]:
    """Each module's kind, and its folder within the model's."""
    modules = json.loads((folder / _MODULES).read_bytes())
    return [(module["type"].rpartition(".")[2], Path(module["path"]).name) for module in modules]


def _auto_class(folder: Path) -> Any:
    """Of a T5, sentence-transformers keeps only the encoder."""
    is_t5 = _json_in(folder / "config.json").get("model_type") in ("t5", "mt5")
    return transformers.AutoModelForTextEncoding if is_t5 else transformers.AutoModel


def _poolings(config: dict[str, Any], prompt: str) -> list[str]:
    """Older files have a flag for each, such as pooling_mode_mean_tokens."""
    flags = [key.removeprefix("pooling_mode_") for key, on in config.items() if on is True]
    flagged = [
        f.removesuffix("_tokens").removesuffix("_token") for f in flags if f != "include_prompt"
    ]
    named = config.get("pooling_mode") or sorted(flagged)  # the order in which they are joined
    modes = [named] if isinstance(named, str) else named
    if not modes or not set(modes) <= set(_POOLINGS):
        raise _unsupported(f"the pooling {', '.join(modes) or 'none'}")
    if prompt and config.get("include_prompt") is False:
        raise _unsupported("a prompt that its pooling leaves out")
    return list(modes)


def _layer(kind: str, folder: Path) -> nn.Module:
    if kind == "Normalize":
        return _Normalize()
    config = _json_in(folder / "config.json")
    activation = config["activation_function"].rpartition(".")[2]
    if activation not in _ACTIVATIONS or not (folder / "model.safetensors").is_file():
        raise _unsupported(f"a dense layer with {activation} or without safetensors weights")
    linear = nn.Linear(config["in_features"], config["out_features"], config.get("bias", True))
    weights = load_file(folder / "model.safetensors")
    linear.load_state_dict({key.removeprefix("linear."): value for key, value in weights.items()})
    return nn.Sequential(linear, _ACTIVATIONS[activation]())


def _at(states: Tensor, positions: Tensor) -> Tensor:
    return states[torch.arange(len(states), device=states.device), positions[:, 0]]


def _json_in(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _unsupported(what: str) -> DqiError:
    return DqiError(
        f"The model has {what}, which the workbench cannot run. Score the pairs with "
        "sentence-transformers, and add the cosines with `dqi predictions add`."
    )
