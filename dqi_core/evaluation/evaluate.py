"""Measuring two models and their blend on labelled pairs."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.progress import Progress, silent
from dqi_core.evaluation.cautions import about_the_split, cautions
from dqi_core.evaluation.diagnosis import Diagnoser, Diagnosis
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.metrics import measures
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import SLOTS, ScoredPairs
from dqi_core.pipeline.selection import ORIGINAL, PairInput, Selection


@dataclass(frozen=True)
class Evaluation:
    """How well two models and their blend fit the labels of `n` pairs, and what is wrong."""

    n: int
    alpha: float
    threshold: float
    notes: list[str]
    details: Diagnosis = field(repr=False)  # the intervals, and the cure for each finding
    _scored: ScoredPairs = field(repr=False)
    data: str | None = None  # None for pairs that are not in the workspace
    split: str = ALL
    labels: str = ORIGINAL

    @property
    def diagnosis(self) -> list[str]:
        """A few sentences on what is wrong, and what to do about it."""
        return [finding.text for finding in self.details.findings]

    @cached_property
    def measures(self) -> dict[str, dict[str, float | None]]:
        """The figures of gbdt, neural and ensemble, by name."""
        labelled = self._scored.labelled
        return {
            slot: self.details.models[slot].values()
            | measures(labelled["label"], labelled[column], self._scored.threshold_of(column))
            for slot, column in SLOTS.items()
        }

    def to_dict(self) -> dict[str, Any]:
        """What `dqi evaluate --json` prints."""
        keys = ("data", "split", "n", "alpha", "threshold", "labels")
        settings = {key: getattr(self, key) for key in keys}
        return {**settings, **self.measures, **self.details.to_dict(), "notes": self.notes}

    def cells(self) -> pd.DataFrame:
        """The figures as text, with a row for the blend, each model and each baseline."""
        rows = [self.measures.get(key, {}) for key in self.details.rows()]
        more = {
            title: [f"{row[key]:.3f}" if row else "–" for row in rows]
            for key, title in {"f1": "F1", "log_loss": "log loss"}.items()
        }
        table = self.details.cells(intervals=False).assign(**more)
        return table.rename(columns={"calibration error": "ECE"})  # to fit a terminal


def evaluate(pipeline: Pipeline, pairs: PairInput, progress: Progress = silent) -> Evaluation:
    """Score the labelled pairs, and measure the pipeline's models on them beside the baselines."""
    scored = labelled_scores(pipeline, pairs, progress)
    return Evaluator(pipeline, pairs, scored).evaluation(scored, progress)


class Evaluator:
    """The part of `evaluate` that follows scoring.

    It keeps all that α and the threshold do not change, so that a page can move them.
    """

    def __init__(self, pipeline: Pipeline, pairs: PairInput, scored: ScoredPairs) -> None:
        self._pairs = pairs
        self.diagnoser = Diagnoser(scored, pipeline.names, alone=pipeline.alone)
        self.notes = cautions(pipeline, pairs, scored)

    def evaluation(self, scored: ScoredPairs, progress: Progress = silent) -> Evaluation:
        """Measure `scored`, which is the same pairs at any α and threshold."""
        details = self.diagnoser.diagnosis(scored, about_the_split(self._pairs), progress)
        where = vars(self._pairs) if isinstance(self._pairs, Selection) else {}
        count = len(scored.labelled)
        return Evaluation(
            count, scored.alpha, scored.threshold, self.notes, details, scored, **where
        )


def labelled_scores(pipeline: Pipeline, pairs: PairInput, progress: Progress) -> ScoredPairs:
    """The scores of the labelled pairs, or an error if there would be nothing to measure."""
    table = pairs.table
    if table["label"].isna().all():
        raise _no_labels(pairs)
    stored = isinstance(pairs, Selection)
    scored = pipeline.score_table(table[table["label"].notna()], facts=stored, progress=progress)
    if scored.labelled.empty:
        fault = f"No labelled pair has a score. For the first, {scored.table['problem'].iloc[0]}."
        cure = f"Check {option('data')}, or add {option('split', ALL)}." if stored else ""
        raise DqiError(fault, cure)
    return scored


def _no_labels(pairs: PairInput) -> DqiError:
    if not isinstance(pairs, Selection):
        return DqiError(
            "The pairs have no labels to measure against. Add a column named label, with 1 for a "
            f"duplicate and 0 for any other pair, or name another column with {option('label')}."
        )
    if Selection(pairs.data, ALL, pairs.labels).table["label"].notna().any():
        return DqiError(
            f"The {pairs.split} split of {pairs.data!r} has no labelled pairs.",
            advice(command=f"To measure all its pairs, add {option('split', ALL)}."),
        )
    return DqiError(
        f"Data set {pairs.data!r} has no labels to measure against ({pairs.labels}).",
        f"Import it again with {option('label')}, or use `dqi score` for the predictions alone."
        if pairs.labels == ORIGINAL
        else "Label some pairs on the Label page, or use `dqi labels import`.",
    )
