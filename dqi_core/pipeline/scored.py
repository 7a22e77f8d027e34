"""A table of pairs with two models' scores, their blend, and the threshold for a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.pairs.columns import OUTPUT_COLUMNS
from dqi_core.pipeline.metrics import THRESHOLD

P = TypeVar("P", float, NDArray[np.float64])

SLOTS = {"gbdt": "p_gbdt", "neural": "p_neural", "ensemble": "p"}


def blend(p_gbdt: P, p_neural: P, alpha: float) -> P:
    """Equation 15, written so that two equal scores blend to exactly that score."""
    return p_neural if alpha == 1 else p_gbdt + alpha * (p_neural - p_gbdt)


@dataclass(frozen=True)
class Thresholds:
    """Every threshold that may apply to a blend. A pair above the one that does is a duplicate."""

    gbdt: float = THRESHOLD
    neural: float = THRESHOLD
    chosen: float | None = None  # by the user

    def at(self, alpha: float) -> float:
        """The user's threshold, or else the blend of the models' own."""
        if self.chosen is not None:
            return self.chosen
        return blend(self.gbdt, self.neural, alpha)


@dataclass(frozen=True)
class ScoredPairs:
    """Pairs with both models' scores, and the α and thresholds that turn those into verdicts.

    `table` has question1, question2, label, problem, split, pair_id, wor, p_gbdt and p_neural, and
    then the file's own columns. A missing label is NA, and a missing score is NaN.
    """

    table: pd.DataFrame
    alpha: float = 0.5
    thresholds: Thresholds = field(default_factory=Thresholds)
    notes: Sequence[str] = ()

    @property
    def threshold(self) -> float:
        return self.threshold_of("p")

    def threshold_of(self, column: str) -> float:
        """The threshold for p_gbdt, p_neural or p."""
        return self.thresholds.at({"p_gbdt": 0, "p_neural": 1, "p": self.alpha}[column])

    def at(self, alpha: float, threshold: float | None) -> "ScoredPairs":
        """The same pairs, sharing with these all that α and the threshold do not change."""
        moved = replace(self, alpha=alpha, thresholds=replace(self.thresholds, chosen=threshold))
        vars(moved).update(_ready=self._ready, _labelled=self._labelled, waiting=self.waiting)
        return moved

    @cached_property
    def blended(self) -> pd.DataFrame:
        """Every row, with `p` and `prediction` added."""
        return self._with_blend(self.table)

    @cached_property
    def ready(self) -> pd.DataFrame:
        """The pairs that have both scores."""
        return self._with_blend(self._ready)

    @cached_property
    def labelled(self) -> pd.DataFrame:
        """The pairs that have both scores and a label, which is then a plain integer."""
        return self._with_blend(self._labelled)

    @cached_property
    def waiting(self) -> int:
        """The number of pairs that can be scored and are not yet."""
        return int((self.table["problem"] == "").sum()) - len(self._ready)

    def for_output(self) -> pd.DataFrame:
        """Every row, with the columns that `dqi score` writes."""
        others = [column for column in self.table if column not in (*OUTPUT_COLUMNS, "pair_id")]
        return self.blended[[*OUTPUT_COLUMNS, *others]]

    def right(self, column: str) -> "pd.Series[bool]":
        """Whether that column's probability gets each labelled pair right."""
        return (self.labelled[column] > self.threshold_of(column)) == (self.labelled["label"] == 1)

    @cached_property
    def _ready(self) -> pd.DataFrame:
        return self.table[self.table.filter(["wor", "p_gbdt", "p_neural"]).notna().all(axis=1)]

    @cached_property
    def _labelled(self) -> pd.DataFrame:
        return self._ready[self._ready["label"].notna()].astype({"label": int})

    def _with_blend(self, table: pd.DataFrame) -> pd.DataFrame:
        p = blend(table["p_gbdt"].to_numpy(), table["p_neural"].to_numpy(), self.alpha)
        prediction = pd.arrays.IntegerArray((p > self.threshold).astype("int8"), pd.isna(p))
        return table.assign(p=p, prediction=prediction)
