"""All that the workbench asks of a model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
LabelledPair = tuple[tuple[str, str], int]
Curve = list[dict[str, float]]  # of dev scores, by epoch or by round

ABSENT = "absent"  # in an explanation: all the features that are zero for this pair, together


@dataclass(frozen=True)
class Pairs:
    """Pairs of texts, with each text's parse if the model reads frames."""

    texts: Sequence[tuple[str, str]]
    parses: Mapping[str, Parse] = field(default_factory=dict)

    @property
    def questions(self) -> list[str]:
        """The distinct questions, in the order in which they first occur."""
        return list(dict.fromkeys(text for pair in self.texts for text in pair))


@dataclass(frozen=True)
class Training:
    """What one training run is given. It resumes from whatever its `checkpoints` folder holds."""

    train: Pairs
    train_labels: NDArray[np.int64]
    dev: Pairs
    dev_labels: NDArray[np.int64]
    checkpoints: Path
    parse: Callable[[Iterable[str]], Mapping[str, Parse]]
    progress: Progress = silent
    watch: Callable[[Curve], None] = lambda curve: None

    @property
    def labelled(self) -> list[LabelledPair]:
        return list(zip(self.train.texts, self.train_labels.tolist(), strict=True))


class Scorer(Protocol):
    """A model that gives pairs their probabilities."""

    card: ModelCard

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        """The probability that each pair is a duplicate, whichever question comes first.
        Not a number where the model has no score."""


class Stored(Scorer, Protocol):
    """A model that can be saved to a folder and loaded from it."""

    def save(self, folder: Path) -> None:
        """Write everything but the card."""

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        """Load the model that `save` wrote to `folder`."""


class Trainable(Stored, Protocol):
    """A kind of model that `dqi train` can train."""

    Settings: ClassVar[type[BaseModel]]

    @staticmethod
    def reads_frames(settings: Any) -> bool:
        """Whether its `Pairs` must come with parses."""

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        """Train with the settings on `card`."""


@runtime_checkable
class BuiltOnOthers(Protocol):
    """A model that runs those which its card's `bases` name."""

    def find_bases_with(self, load: Callable[[Mapping[str, str]], list[Scorer]]) -> None:
        """Take the function that loads its bases, since a model knows nothing of the workspace."""


@runtime_checkable
class Fitted(Protocol):
    """A model that knows exactly which pairs it was fitted on."""

    @property
    def fitted_on(self) -> frozenset[str]:
        """The ids of the pairs that it was fitted on."""

    @property
    def held_out(self) -> Mapping[str, float]:
        """Those pairs' probabilities in cross-validation, by id. Empty if they are not known."""


@dataclass(frozen=True)
class Explanation:
    """SHAP values in log-odds, which sum with `base` to the logit of the probability."""

    base: float
    values: dict[str, float]
    features: dict[str, float] = field(default_factory=dict)  # what the model was given


@runtime_checkable
class Explainer(Protocol):
    """A frame model that can say which features moved its score."""

    def explain(self, first: Parse, second: Parse) -> Explanation:
        """How much each feature adds to this pair's log-odds."""

    def importance(self) -> dict[str, float]:
        """Each feature's share of the model's total gain."""


@dataclass(frozen=True)
class Attention:
    """Where a network looked, for one pair."""

    words: tuple[Sequence[str], Sequence[str]]  # of each question, as the model divides it
    grid: NDArray[np.float32]  # how strongly each of the first's goes with each of the second's
    weights: tuple[NDArray[np.float32], NDArray[np.float32]]  # each word's share of its question's

    def swapped(self) -> "Attention":
        """The same attention, with the two questions exchanged."""
        return Attention(self.words[::-1], self.grid.T, self.weights[::-1])


@runtime_checkable
class Attentive(Protocol):
    """A model that can show its attention."""

    def attention(self, pair: Pairs) -> Attention:
        """How the words of one pair's two questions attend to each other."""


@runtime_checkable
class Embedding(Protocol):
    """A model that has a vector for each word."""

    def word_vectors(self) -> tuple[dict[str, int], NDArray[np.float32]]:
        """The row of each word that the model knows, and the matrix."""


@runtime_checkable
class Truncating(Protocol):
    """A model that reads only so much of a question."""

    def reads_all_of(self, text: str) -> bool:
        """False if the question is so long that the model reads only its beginning."""


def with_curve(card: ModelCard, curve: Curve) -> ModelCard:
    """The card with its training run's scores on dev."""
    return card.model_copy(update={"dev_curve": curve})
