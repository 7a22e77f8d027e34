"""A selection's results as far as they are ready, held in memory for all who look at them."""

import threading
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from dqi_core.corpus.frame_study import FrameStudy
from dqi_core.evaluation.ensemble import alpha_sweep
from dqi_core.evaluation.error_study import ErrorStudy
from dqi_core.evaluation.evaluate import Evaluator
from dqi_core.evaluation.thresholds import curve
from dqi_core.leakage import with_held_out_scores
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection
from dqi_core.pipeline.stored_facts import facts_state
from dqi_core.workspace.catalogue import is_live, model_digest
from dqi_core.workspace.corrections import corrections_state, has_corrections
from dqi_core.workspace.datasets import dataset_info

# Pairs done unasked, so that a page has something to show within seconds.
_FIRST_BATCH, _FIRST_LOOKUPS = 400, 20_000
_SEARCHED_AT_ONCE = 2_000  # labelled pairs


class _Study(NamedTuple):
    """A study of frames, with the state of the corrections and the facts that it was made from."""

    frames: FrameStudy
    corrections: object
    facts: int


def version_of(pipeline: Pipeline, selection: Selection) -> tuple[object, ...]:
    """Changes with all that would make the results stale, which α and the threshold do not."""
    return (
        selection,
        dataset_info(selection.data).digest,
        selection.labels_digest,
        pipeline.scores_key,
        pipeline.source.digest,
        *map(model_digest, pipeline.names),
        pipeline.corrections and corrections_state(),
    )


class ResultsCache:
    """A pipeline's scores for one selection, and what the pages work out from them.

    Work that finishes elsewhere shows only after someone's `catch_up`, so that a running job does
    not make every click read 400,000 scores.
    """

    def __init__(self, pipeline: Pipeline, selection: Selection) -> None:
        self._pipeline, self._selection, self._lock = pipeline, selection, threading.RLock()
        self._read()

    def _read(self) -> None:
        self._scores_state = self._pipeline.scores_state()
        scored = scored_pairs(self._pipeline, self._selection, most=0)
        self._scored = replace(scored, table=with_held_out_scores(self._pipeline, scored.table))
        self._study: _Study | None = None
        self._errors: ErrorStudy | None = None
        self._evaluator: Evaluator | None = None
        self._sweeps: dict[float | None, pd.Series[float]] = {}
        self._curves: dict[float, pd.DataFrame] = {}

    @property
    def unfinished(self) -> bool:
        """Whether some pairs still lack scores, or have scores and are not parsed."""
        return bool(self._scored.waiting) or self._partly_parsed(self._study)

    def _partly_parsed(self, study: _Study | None) -> bool:
        return study is not None and len(study.frames.pairs) < len(self._scored.ready)

    def catch_up(self) -> None:
        """Read what is new, and score a first batch if little is ready."""
        pipeline = self._pipeline
        batch = _FIRST_BATCH if any(map(is_live, pipeline.names)) else _FIRST_LOOKUPS
        with self._lock:
            if self._scored.waiting and self._scores_state != pipeline.scores_state():
                self._read()
            if self._scored.waiting and min(len(self._scored.ready), self._scored.waiting) < batch:
                scored_pairs(pipeline, self._selection, most=batch)
                self._read()
            study = self._study
            if study and self._partly_parsed(study) and study.facts != facts_state(pipeline.source):
                self._study = None

    def scored(self, pipeline: Pipeline) -> ScoredPairs:
        """The cached scores, at the pipeline's α and threshold."""
        return self._scored.at(pipeline.alpha, pipeline.chosen_threshold)

    def evaluator(self) -> Evaluator:
        """What measures the scores, and has the cautions about them."""
        with self._lock:
            if self._evaluator is None:
                self._evaluator = Evaluator(self._pipeline, self._selection, self._scored)
            return self._evaluator

    def frames(self) -> FrameStudy:
        """The frames of the scored pairs, with people's corrections as they are now."""
        corrections = has_corrections(self._selection.data) and corrections_state()
        with self._lock:
            if self._study is None or self._study.corrections != corrections:
                pairs, source = self._scored.ready, self._pipeline.corrected_source
                frames = FrameStudy.within_seconds(pairs, source, at_least=_FIRST_BATCH)
                self._study = _Study(frames, corrections, facts_state(source))
            return self._study.frames

    def errors(self, pipeline: Pipeline, *, search: bool) -> ErrorStudy:
        """The slices at the pipeline's α and threshold.

        A search of many pairs takes seconds. So unless `search` is set, the last slices found are
        counted again in its place, and the study's `earlier` says so.
        """
        traits, last = self.frames().traits, self._errors
        last = last if last and last.traits is traits else None
        if last and last.pipeline == pipeline:
            return last
        study = ErrorStudy.of(pipeline, self.scored(pipeline), traits, self.evaluator().notes)
        if last and not search and len(study.scored.labelled) > _SEARCHED_AT_ONCE:
            return replace(study, earlier=tuple(last.slices))
        study.slices  # noqa: B018, so that no one is handed a study that has yet to search
        self._errors = study
        return study

    def sweep(self, threshold: float | None) -> "pd.Series[float]":
        """The accuracy at each α, computed once for each threshold."""
        with self._lock:
            if threshold not in self._sweeps:
                self._sweeps[threshold] = alpha_sweep(self._scored.at(0, threshold))
            return self._sweeps[threshold]

    def curve(self, alpha: float) -> pd.DataFrame:
        """Every way to cut the scores at that α. The last is kept, for when the threshold moves."""
        with self._lock:
            if alpha not in self._curves:
                labelled = self._scored.at(alpha, None).labelled
                self._curves = {alpha: curve(labelled["label"], labelled["p"])}
            return self._curves[alpha]
