"""Measuring two models and their blend on labelled pairs."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from dqi_core.base.ids import digest
from dqi_core.base.progress import Progress, silent
from dqi_core.evaluation.cautions import about_the_split, cautions
from dqi_core.evaluation.diagnosis import Diagnoser, Diagnosis
from dqi_core.evaluation.figures import Resampler, figures_of
from dqi_core.evaluation.labelled_scores import labelled_scores
from dqi_core.evaluation.versus import Versus, versus
from dqi_core.leakage import as_fitted, seen_rows, stored_names
from dqi_core.models.adapted import MOST_PAIRS
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.metrics import measures
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import SLOTS, ScoredPairs
from dqi_core.pipeline.scorers import AnyModel, StoredModel
from dqi_core.pipeline.selection import ORIGINAL, PairInput, Selection, labelled
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_info

_MOST_OF_THE_LABELS = 0.8  # with fewer of them fitted, adapting again is worth a try


@dataclass(frozen=True)
class Evaluation:
    """How well two models and their blend fit the labels of `n` pairs, and what is wrong."""

    n: int
    alpha: float
    threshold: float
    notes: list[str]
    details: Diagnosis = field(repr=False)  # the intervals, and the cure for each finding
    _scored: ScoredPairs = field(repr=False)
    _pipeline: Pipeline = field(repr=False)
    data: str | None = None  # None for pairs that are not in the workspace
    split: str = ALL
    labels: str = ORIGINAL
    versus: Versus | None = field(default=None, repr=False)  # if a rival was given

    @property
    def diagnosis(self) -> list[str]:
        """A few sentences on what is wrong, and what to do about it."""
        return [finding.text for finding in self.details.findings]

    @cached_property
    def measures(self) -> dict[str, dict[str, float | None]]:
        """The figures of gbdt, neural and ensemble, by name."""
        pairs = self._scored.labelled
        return {
            slot: self.details.models[slot].values()
            | measures(pairs["label"], pairs[column], self._scored.threshold_of(column))
            for slot, column in SLOTS.items()
        }

    @cached_property
    def unseen(self) -> dict[str, float | None] | None:
        """If the models trained on some of the pairs, `n` and the blend's figures on the others."""
        seen = seen_rows(self._pipeline, self._scored.labelled)
        if not seen.any():
            return None
        if (rest := self._scored.labelled[~seen]).empty:
            return {"n": 0}
        p, labels = rest["p"].to_numpy(), rest["label"].to_numpy(bool)
        figures = figures_of("", p, self.threshold, labels, Resampler(rest))
        return {"n": len(rest), **figures.values()}

    def to_dict(self) -> dict[str, Any]:
        """What `dqi evaluate --json` prints."""
        keys = ("data", "split", "n", "alpha", "threshold", "labels")
        settings = {key: getattr(self, key) for key in keys}
        pairs = self._scored.labelled
        return {
            **settings,
            "pairs": digest(*sorted(pairs["pair_id"] + pairs["label"].astype(str))),
            **self.measures,
            "unseen": self.unseen,
            **self.details.to_dict(),
            **({"versus": self.versus.to_dict()} if self.versus else {}),
            "notes": self.notes,
        }

    def cells(self) -> pd.DataFrame:
        """The figures as text, with a row for the blend, each model and each baseline."""
        rows = [self.measures.get(key, {}) for key in self.details.rows()]
        more = {
            title: [f"{row[key]:.3f}" if row else "–" for row in rows]
            for key, title in {"f1": "F1", "log_loss": "log loss"}.items()
        }
        table = self.details.cells(intervals=False).assign(**more)
        return table.rename(columns={"calibration error": "ECE"})  # to fit a terminal


def evaluate(
    pipeline: Pipeline,
    pairs: PairInput,
    progress: Progress = silent,
    *,
    rival: Pipeline | None = None,
) -> Evaluation:
    """Score the labelled pairs, and measure the pipeline's models on them beside the baselines.

    With a `rival`, the result's `versus` compares the two.
    """
    scored = labelled_scores(pipeline, pairs, progress)
    evaluator = Evaluator(pipeline, pairs, scored)
    details, notes, compared = evaluator.diagnosis(scored, progress), evaluator.notes, None
    if rival:
        compared = versus(pipeline, scored, rival, pairs, progress)
        notes = list(dict.fromkeys([*notes, *compared.notes]))
    where = vars(pairs) if isinstance(pairs, Selection) else {}
    settings = len(scored.labelled), scored.alpha, scored.threshold
    return Evaluation(*settings, notes, details, scored, pipeline, versus=compared, **where)


class Evaluator:
    """The part of `evaluate` that follows scoring.

    It keeps all that α and the threshold do not change, so that a page can move them.
    """

    def __init__(self, pipeline: Pipeline, pairs: PairInput, scored: ScoredPairs) -> None:
        self._pipeline, self._pairs, self._scored = pipeline, pairs, scored
        self.diagnoser = Diagnoser(scored, pipeline.names, alone=pipeline.alone)

    @cached_property
    def notes(self) -> list[str]:
        """The reasons to distrust the figures."""
        return cautions(self._pipeline, self._pairs, self._scored)

    def diagnosis(self, scored: ScoredPairs, progress: Progress = silent) -> Diagnosis:
        """Diagnose `scored`, which is the same pairs at any α and threshold."""
        return self.diagnoser.diagnosis(
            scored,
            about_the_split(self._pairs),
            progress,
            unscored=self._unscored,
            adapted=self._already_adapted(),
        )

    @cached_property
    def _unscored(self) -> int:
        return len(labelled(self._pairs.table)) - len(self._scored.labelled)

    @cached_property
    def _to_adapt_on(self) -> "pd.Series[str]":
        """The ids of the labelled pairs that adapting could use."""
        if not isinstance(self._pairs, Selection):
            return labelled(self._pairs.table)["pair_id"].drop_duplicates()
        pairs = labelled(replace(self._pairs, split=ALL).table)
        return pairs.loc[pairs["split"] != "test", "pair_id"].drop_duplicates()

    def _already_adapted(self) -> str | None:
        """The name of a model, in use or not, that adapting to these labels has made already."""
        for model in (*self._pipeline.models(), *self._adapted_to_the_data()):
            if adapted := as_fitted(model):
                fitted = self._to_adapt_on.isin(adapted.fitted_on).sum()
                if fitted >= _MOST_OF_THE_LABELS * min(max(len(self._to_adapt_on), 1), MOST_PAIRS):
                    return model.name
        return None

    def _adapted_to_the_data(self) -> list[AnyModel]:
        if not isinstance(self._pairs, Selection):
            return []
        data, bases = dataset_info(self._pairs.data).digest, stored_names(self._pipeline)
        return [
            StoredModel.named(name)
            for name, card in models.readable_cards().items()
            if card.data and card.data.digest == data and card.bases and list(card.bases) == bases
            if not models.is_outdated(name)
        ]
