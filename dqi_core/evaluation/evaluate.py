"""Measuring two models and their blend on a split."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.evaluation.cautions import about_the_split, fitted_note, notes_on
from dqi_core.evaluation.diagnose import Diagnoser, Diagnosis
from dqi_core.evaluation.findings import Finding, shared_questions
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.labelled import selected_pairs, usable_pairs
from dqi_core.pipeline.metrics import measures
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import SLOTS, ScoredPairs
from dqi_core.pipeline.scorers import AnyModel, StoredModel
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import ORIGINAL, Selection
from dqi_core.workspace.catalogue import model_card


@dataclass(frozen=True)
class Evaluation:
    """How well two models and their blend fit the labels of `n` pairs, and what is wrong."""

    n: int
    alpha: float
    threshold: float
    measures: dict[str, dict[str, float | None]]  # for gbdt, neural and ensemble
    notes: list[str]
    _diagnosis: Diagnosis = field(repr=False)
    data: str | None = None  # None for pairs that are not in the workspace
    split: str = ALL
    labels: str = ORIGINAL

    @property
    def diagnosis(self) -> list[str]:
        """A few sentences on what is wrong, and what to do about it."""
        return [finding.text for finding in self._diagnosis.findings]

    def to_dict(self) -> dict[str, Any]:
        """What `dqi evaluate --json` prints."""
        keys = ("data", "split", "n", "alpha", "threshold", "labels")
        settings = {key: getattr(self, key) for key in keys}
        return {**settings, **self.measures, **self._diagnosis.to_dict(), "notes": self.notes}

    def cells(self) -> pd.DataFrame:
        """The figures as text, with a row for the blend, each model and each baseline."""
        rows = [self.measures.get(key, {}) for key in self._diagnosis.rows()]
        more = {
            title: [f"{row[key]:.3f}" if row else "–" for row in rows]
            for key, title in {"f1": "F1", "log_loss": "log loss"}.items()
        }
        table = self._diagnosis.cells(intervals=False).assign(**more)
        return table.rename(columns={"calibration error": "ECE"})  # to fit a terminal


def evaluate(selection: Selection, progress: Progress) -> Evaluation:
    """Score whatever of the selection is not yet scored, and measure it."""
    return evaluate_selection(selection, checked_scores(selection, progress), progress)


def evaluate_selection(selection: Selection, scored: ScoredPairs, progress: Progress) -> Evaluation:
    """Measure those of the selection's pairs that `scored` has."""
    notes, about_the_data = notes_on(selection, scored), about_the_split(selection)
    found = _evaluation(scored, selection.pipeline, notes, about_the_data, progress)
    return replace(found, data=selection.data, split=selection.split, labels=selection.labels)


def evaluate_table(
    table: pd.DataFrame, scored: ScoredPairs, pipeline: Pipeline, progress: Progress
) -> Evaluation:
    """Measure those pairs of any table that `scored` has."""
    left_out = len(table) - len(scored.judged)
    notes = [f"Left out {left_out:,} rows that have no label or no score."] if left_out else []
    for model in {model.name: model for model in pipeline.models()}.values():
        notes += fitted_note(model.name, _as_loaded(model), scored.judged["pair_id"])
    shared = shared_questions(table, "test") if "split" in table else None
    return _evaluation(scored, pipeline, notes, [shared] if shared else [], progress)


def _as_loaded(model: AnyModel) -> object:
    """The stored adapted model or the function itself. Any other is not worth loading here."""
    if isinstance(model, StoredModel):
        return model.load() if model_card(model.name).bases else None
    return getattr(model, "function", None)


def _evaluation(
    scored: ScoredPairs,
    pipeline: Pipeline,
    notes: list[str],
    about_the_data: Sequence[Finding],
    progress: Progress,
) -> Evaluation:
    judged, diagnoser = scored.judged, Diagnoser(scored, pipeline.names, alone=pipeline.alone)
    diagnosis = diagnoser.diagnosis(scored, about_the_data, progress)
    by_slot = {
        slot: diagnosis.models[slot].values()
        | measures(judged["label"], judged[column], scored.threshold_of(column))
        for slot, column in SLOTS.items()
    }
    return Evaluation(len(judged), scored.alpha, scored.threshold, by_slot, notes, diagnosis)


def diagnosis_of(evaluation: Evaluation) -> Diagnosis:
    """Its intervals, and the cure that goes with each sentence."""
    return evaluation._diagnosis


def checked_scores(selection: Selection, progress: Progress) -> ScoredPairs:
    """All the selection's scores, or an error if there would be nothing to measure."""
    if selected_pairs(replace(selection, split=ALL))["label"].isna().all():
        cure = "Import it again with --label, or use `dqi score` for the predictions alone."
        if selection.labels != ORIGINAL:
            cure = "Label some pairs on the Annotate page, or use `dqi labels import`."
        raise DqiError(
            f"Data set {selection.data!r} has no labels to measure against "
            f"({selection.labels}). {cure}"
        )
    if usable_pairs(selection, selection.split).empty:
        raise DqiError(
            f"The {selection.split} split of {selection.data!r} has no labelled pairs. "
            "A small file is best judged whole: add --split all."
        )
    scored = scored_pairs(selection, progress=progress)
    if scored.judged.empty:
        raise DqiError(
            f"The predictions cover no labelled pair in the {selection.split} split of "
            f"{selection.data!r}. Check --data, or add --split all."
        )
    return scored
