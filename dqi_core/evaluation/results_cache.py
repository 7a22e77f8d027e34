"""A selection's results as far as they are ready, held in memory for all who look at them."""

import threading
from dataclasses import replace

import pandas as pd

from dqi_core.corpus.frame_study import FrameStudy
from dqi_core.evaluation.diagnose import Diagnoser
from dqi_core.evaluation.ensemble import alpha_sweep
from dqi_core.evaluation.slices.error_study import ErrorStudy
from dqi_core.evaluation.thresholds import curve
from dqi_core.pipeline.labelled import labels_digest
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


def version_of(selection: Selection) -> tuple[object, ...]:
    """Changes with all that would make its results stale, which α and the threshold do not."""
    return (
        replace(selection, alpha=0.0, threshold=None),
        dataset_info(selection.data).digest,
        selection.parse_source.digest,
        model_digest(selection.gbdt),
        model_digest(selection.neural),
        labels_digest(selection),
        selection.corrections and corrections_state(),
    )


class ResultsCache:
    """One selection's scores, and what the pages work out from them.

    Work that finishes elsewhere shows only after someone's `catch_up`, so that a running job does
    not make every click read 400,000 scores.
    """

    def __init__(self, selection: Selection) -> None:
        self._selection, self._lock = selection, threading.RLock()
        self._studies: dict[object, tuple[FrameStudy, int]] = {}  # with the state of the facts
        self._sweeps: dict[float | None, pd.Series[float]] = {}
        self._curves: dict[float, pd.DataFrame] = {}
        self._errors: ErrorStudy | None = None
        self._diagnoser: Diagnoser | None = None
        self._read()

    @property
    def unfinished(self) -> bool:
        studied = (len(study.pairs) for study, _ in list(self._studies.values()))
        return bool(self._scored.waiting) or any(n < len(self._scored.ready) for n in studied)

    def catch_up(self) -> None:
        """Read what is new, and score a first batch if little is ready."""
        selection = self._selection
        live = is_live(selection.gbdt) or is_live(selection.neural)
        batch = _FIRST_BATCH if live else _FIRST_LOOKUPS
        with self._lock:
            if self._scored.waiting and self._state != selection.pipeline.scores_state():
                self._read()
            if self._scored.waiting and min(len(self._scored.ready), self._scored.waiting) < batch:
                scored_pairs(selection, most=batch)
                self._read()
            self._studies = {
                key: (study, state)
                for key, (study, state) in self._studies.items()
                if len(study.pairs) == len(self._scored.ready)
                or state == facts_state(selection.parse_source)
            }

    def scored(self, selection: Selection) -> ScoredPairs:
        """The cached scores, at the selection's α and threshold."""
        return self._scored.at(selection.alpha, selection.threshold)

    def frames(self, *, corrections: bool = False) -> FrameStudy:
        """`corrections` uses people's parses even where the scores do not."""
        key = corrections and has_corrections(self._selection.data) and corrections_state()
        selection = replace(self._selection, corrections=self._selection.corrections or bool(key))
        with self._lock:
            if key not in self._studies:
                pairs = self._scored.ready
                study = FrameStudy.within_seconds(pairs, selection, at_least=_FIRST_BATCH)
                self._studies = {k: kept for k, kept in self._studies.items() if not (k and key)}
                self._studies[key] = study, facts_state(selection.parse_source)
            return self._studies[key][0]

    def errors(self, selection: Selection, *, search: bool) -> ErrorStudy:
        """The slices at the selection's α and threshold.

        A search of many pairs takes seconds. So unless `search` is set, the last slices found are
        counted again in its place, and the study's `earlier` says so.
        """
        traits, last = self.frames().traits, self._errors
        last = last if last and last.traits is traits else None
        if last and last.selection == selection:
            return last
        study = ErrorStudy.of(selection, self.scored(selection), traits)
        if last and not search and len(study.scored.judged) > _SEARCHED_AT_ONCE:
            return replace(study, earlier=tuple(last.slices))
        study.slices  # noqa: B018, so that no one is handed a study that has yet to search
        self._errors = study
        return study

    def diagnoser(self) -> Diagnoser:
        """It keeps the baselines and the resamples, which α and the threshold do not change."""
        with self._lock:
            if self._diagnoser is None:
                names = self._selection.gbdt, self._selection.neural
                self._diagnoser = Diagnoser(self._scored, names, alone=self._selection.alone)
            return self._diagnoser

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
                judged = self._scored.at(alpha, None).judged
                self._curves = {alpha: curve(judged["label"], judged["p"])}
            return self._curves[alpha]

    def _read(self) -> None:
        self._state = self._selection.pipeline.scores_state()
        self._scored = scored_pairs(self._selection, most=0)
        self._studies, self._sweeps, self._curves = {}, {}, {}
        self._errors, self._diagnoser = None, None
