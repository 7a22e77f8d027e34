"""What adapting gives: the figures before and after, and the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from dqi_core.evaluation.figures import TITLES, Estimate, Figures, in_words
from dqi_core.models.adapted import Regression, signals
from dqi_core.models.interfaces import Probabilities
from dqi_core.pipeline.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class Adaptation:
    """An adapted model, and how it does by cross-validation. It can be passed as `model=`."""

    _before: Figures = field(repr=False)
    _after: Figures = field(repr=False)
    _base: Pipeline = field(repr=False)
    _regression: Regression = field(repr=False)
    _pairs: pd.DataFrame = field(repr=False)  # scored, each with its `fold` and its `adapted` score
    notes: list[str]
    name: str | None = None  # None for a model that was not stored
    remembered: bool = False  # by its data set
    fine_tuning: str | None = None  # how a fine-tuned model compared, if one was tried

    @property
    def fitted_on(self) -> frozenset[str]:
        """The ids of the pairs that it was fitted on."""
        return frozenset(self._pairs["pair_id"])

    @property
    def threshold(self) -> float:
        """A pair above it is a duplicate. It is the cut that is best for balanced accuracy."""
        return self._after.threshold

    @property
    def scored_higher(self) -> bool:
        """Whether its balanced accuracy is above its base's, by however little."""
        return gain_of(self).value > 0

    @property
    def summary(self) -> str:
        """Whether it is better than the models that it was adapted from."""
        before, after = (f["balanced_accuracy"].value for f in (self._before, self._after))
        opening = (
            f"By cross-validation on {self._after.n:,} pairs, the balanced accuracy goes from "
            f"{before:.1%} to {after:.1%}."
        )
        gain = gain_of(self)
        if gain.value <= 0:
            return f"{opening} The adapted model is no better, so keep the one that you had."
        points, low, high = (f"{100 * share:.1f}" for share in (gain.value, gain.low, gain.high))
        size = f"{points} points (95% interval {low} to {high})"
        if gain.low <= 0:
            return f"{opening} A gain of {size} could be chance, so it may be no better."
        return f"{opening} That is a gain of {size}."

    def to_dict(self) -> dict[str, Any]:
        """What `dqi adapt --json` prints."""
        gain = gain_of(self)
        return {
            "name": self.name,
            "n": self._after.n,
            "before": {**self._before.values(), "threshold": self._before.threshold},
            "after": {**self._after.values(), "threshold": self.threshold},
            "gain": {"balanced_accuracy": gain.value, "interval": [gain.low, gain.high]},
            "better": gain.low > 0,
            "remembered": self.remembered,
            "summary": self.summary,
            "fine_tuning": self.fine_tuning,
            "notes": self.notes,
        }

    def cells(self) -> pd.DataFrame:
        """The figures as text, with a row for before and one for after."""
        rows = [
            [figures.name, *(in_words(key, figures[key].value) for key in TITLES)]
            for figures in (self._before, self._after)
        ]
        return pd.DataFrame(rows, columns=["model", *TITLES.values()])

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Probabilities:
        """The probability that each (question1, question2) is a duplicate."""
        scores = base_scores(self._base, self._base.score_few(pairs))
        return self._regression.probabilities(signals(pairs, scores))


def gain_of(adaptation: Adaptation) -> Estimate:
    """The rise in balanced accuracy, with its paired interval."""
    return adaptation._after["balanced_accuracy"].minus(adaptation._before["balanced_accuracy"])


def base_scores(base: Pipeline, scored: pd.DataFrame) -> list["pd.Series[float]"]:
    """The columns of scores that an adapted model reads: one, if its base is one model alone."""
    return [scored[column] for column in ("p_gbdt", "p_neural")[: 1 if base.alone else 2]]
