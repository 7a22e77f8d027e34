"""All that the workbench asks of a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from dqi_core.base.progress import Progress, silent
from dqi_core.frames.parse import Parse
from dqi_core.models.card import ModelCard

Probabilities = NDArray[np.float64]

ABSENT = "absent"  # in an explanation: all the features that are zero for this pair, together


@dataclass(frozen=True)
class Pairs:
    """Pairs of texts, with each text's parse if the model reads frames."""

    texts: Sequence[tuple[str, str]]
    parses: Mapping[str, Parse] = field(default_factory=dict)


@dataclass(frozen=True)
class Training:
    """One run. `checkpoints` is its own folder: what it finds there, it resumes from."""

    train: Pairs
    train_labels: NDArray[np.int64]
    dev: Pairs
    dev_labels: NDArray[np.int64]
    checkpoints: Path
    progress: Progress = silent


class Scorer(Protocol):
    card: ModelCard

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        """The probability that each pair is a duplicate, whichever question comes first."""


class Trainable(Scorer, Protocol):
    Settings: ClassVar[type[BaseModel]]
    reads_frames: ClassVar[bool]

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        """Train with the settings on `card`."""

    def save(self, folder: Path) -> None:
        """Write everything but the card."""

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self: ...


@dataclass(frozen=True)
class Explanation:
    """SHAP values in log-odds, which sum with `base` to the logit of the probability."""

    base: float
    values: dict[str, float]


@runtime_checkable
class Explainer(Protocol):
    def explain(self, first: Parse, second: Parse) -> Explanation: ...

    def importance(self) -> dict[str, float]:
        """Each feature's share of the model's total gain."""


def with_curve(card: ModelCard, curve: list[dict[str, Any]]) -> ModelCard:
    return card.model_copy(update={"dev_curve": curve})
