"""What can fill a pipeline's slot: a stored model, a user's function, or their column of scores."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dqi_core.base.errors import DqiError
from dqi_core.base.threads import one_at_a_time
from dqi_core.models.external.threshold import TrialScores
from dqi_core.models.interfaces import Pairs, Probabilities, Scorer
from dqi_core.pipeline.metrics import THRESHOLD
from dqi_core.workspace import models

ModelFunction = Callable[[list[tuple[str, str]]], ArrayLike]

_ROUNDING = 1e-6  # float32 can overshoot 1 by this much
_FIRST_COSINE_THRESHOLD = 0.7  # which workbench 0.1 gave every bi-encoder


@dataclass(frozen=True)
class StoredModel:
    """A bundled model or one in the workspace, as it was when a piece of work began."""

    name: str
    digest: str
    threshold: float
    reads_frames: bool

    @classmethod
    def named(cls, name: str) -> Self:
        """The model that has this name now. Its weights are not loaded until they are needed."""
        digest, card = models.digest(name), models.card(name)
        threshold = card.threshold
        unchecked = card.kind == "bi-encoder" and not card.threshold_checked
        if unchecked and threshold == _FIRST_COSINE_THRESHOLD:
            threshold = _check_first_threshold(name, digest)
        return cls(name, digest, threshold, bool(card.parser_digest))

    def load(self) -> Scorer:
        """Load the model, or raise an error if it has been replaced since `named` found it.

        A replacement's results would otherwise be cached under the old model's digest.
        """
        model = models.load(self.name)
        if models.digest(self.name) != self.digest:
            raise DqiError(
                f"Model {self.name!r} was replaced while it was in use. Run this again, "
                "to use the new one."
            )
        return model

    def predict(self, pairs: Pairs) -> Probabilities:
        """Return each pair's probability, or NaN where a table of predictions has none."""
        return self.load().predict_proba(pairs)


@one_at_a_time
@cache
def _check_first_threshold(name: str, digest: str) -> float:
    """Try the threshold that workbench 0.1 gave a bi-encoder, and note the result on its card.

    Its owner may have chosen it, or reported figures with it, so it stays unless it is unusable.
    """
    threshold = _FIRST_COSINE_THRESHOLD
    trial = TrialScores.of(models.load(name))
    if not trial.is_usable(threshold):
        threshold = trial.balanced_threshold()
        logging.getLogger(__name__).warning(
            "At %s, model %r gave nearly every pair the same verdict, so its threshold is now %s.",
            _FIRST_COSINE_THRESHOLD,
            name,
            threshold,
        )
    if models.digest(name) == digest:
        with suppress(DqiError, OSError):  # a read-only workspace checks it again next time
            checked = {"threshold": threshold, "threshold_checked": True}
            models.card(name).model_copy(update=checked).write(models.folder_for(name))
    return threshold


@dataclass(frozen=True)
class OwnFunction:
    """A user's function from pairs to probabilities. Its scores are checked, and never cached."""

    function: ModelFunction
    reads_frames: ClassVar[bool] = False

    @property
    def threshold(self) -> float:
        """The function's own attribute of that name, as the result of `adapt` has one."""
        return float(getattr(self.function, "threshold", THRESHOLD))

    @property
    def name(self) -> str:
        return str(getattr(self.function, "__name__", type(self.function).__name__))

    def predict(self, pairs: Pairs) -> Probabilities:
        who = f"The function {self.name}"
        return checked_probabilities(self.function(list(pairs.texts)), pairs.texts, who)


@dataclass(frozen=True, eq=False)
class OwnColumn:
    """A user's scores for one table, whose index must hold positions in `values`."""

    name: str
    values: Probabilities = field(default_factory=lambda: np.zeros(0))
    threshold: ClassVar[float] = THRESHOLD
    reads_frames: ClassVar[bool] = False

    def predict(self, pairs: Pairs) -> Probabilities:
        """Return NaN for each pair, since a column has no score for a pair from elsewhere."""
        return np.full(len(pairs.texts), np.nan)


AnyModel = StoredModel | OwnFunction | OwnColumn
Model = str | ModelFunction | pd.Series | np.ndarray | Sequence[float] | AnyModel  # as it is given
COLUMN_TYPES = (pd.Series, np.ndarray, list, tuple)


def model_choice(model: Model) -> str | AnyModel:
    """What a pipeline keeps for one slot. A name stays a name, since its model may be replaced.

    A column of scores covers no pair until it is matched with its table.
    """
    if isinstance(model, str | AnyModel):
        return model
    if isinstance(model, COLUMN_TYPES):
        return OwnColumn(column_name(model))
    if callable(model):
        return OwnFunction(model)
    raise DqiError(
        f"A {type(model).__name__} is not a model. Give a model's name, or a function from "
        "a list of (question1, question2) to their probabilities."
    )


def column_name(scores: object) -> str:
    """What to call a user's column of scores."""
    return str(getattr(scores, "name", None) or "your scores")


def checked_probabilities(
    scores: object, pairs: Sequence[tuple[str, str]], who: str, *, may_lack: bool = False
) -> Probabilities:
    """One probability for each pair, or an error that begins with `who` and names the fault."""
    try:
        # A tensor's own tolist works on any device, and whether or not it has a gradient.
        values = np.array(scores.tolist() if hasattr(scores, "tolist") else scores, np.float64)
    except (TypeError, ValueError) as error:
        raise DqiError(f"{who} must give numbers, one for each pair ({error}).") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        gave = f"an array of shape {values.shape}" if values.ndim else repr(scores)
        raise DqiError(
            f"{who} gave {gave} for {len(pairs):,} pairs. It must give a list with one score for "
            "each pair. If it has a column for each class, keep only the duplicates' column."
        )
    if len(values) != len(pairs):
        raise DqiError(
            f"{who} gave {len(values):,} scores for {len(pairs):,} pairs. "
            "It must give exactly one score for each pair, in the same order."
        )
    fine = (values >= -_ROUNDING) & (values <= 1 + _ROUNDING) | (np.isnan(values) & may_lack)
    if not fine.all():
        row = int(fine.argmin())
        first, second = (text[:60] for text in pairs[row])
        raise DqiError(
            f"{who} gave {values[row]:g} for “{first}” and “{second}”, but a score must be a "
            "probability between 0 and 1. If these are logits, apply a sigmoid first."
        )
    return values.clip(0, 1)
