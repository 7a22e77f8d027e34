"""The diagnosis: a model's figures beside the baselines that it must beat, and what is wrong."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.base.downloads import SENTENCE_ENCODER
from dqi_core.base.ids import digest
from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import count
from dqi_core.drawing.palette import SLOT_COLOURS
from dqi_core.evaluation.figures import (
    TITLES,
    Estimate,
    Figures,
    Resampler,
    Scores,
    figures_of,
    in_words,
    interval_in_words,
)
from dqi_core.pipeline.metrics import mcnemar
from dqi_core.pipeline.parsing import runtime_key
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.workers import chunks_of
from dqi_core.workspace.caches import Cache
from dqi_core.workspace.datasets import texts_in

# The cuts are fixed, so that a baseline has seen no more of the labels than the model has.
_OVERLAP_CUT, _COSINE_CUT = 0.5, 0.7
_MOST_COSINES = 2_000  # pairs: the encoder should not make a table of predictions slow to measure
_SCHEMA = pa.schema({"value": pa.float64()})

Cure = Literal["adapt", "threshold", "label", "score", "split", "errors", "slices"]

_FEW_PAIRS, _FEW_OF_A_LABEL, _FEW_QUESTIONS = 100, 20, 30
_RANKS_WELL, _NEAR_THE_CEILING = 0.75, 0.97  # AUC
_WORTH_A_NEW_CUT = 0.03  # balanced accuracy


class Finding(NamedTuple):
    """Something that is wrong, in a sentence or two, and where the cure is."""

    text: str
    cure: Cure


_ADAPT = Finding("adapt it", "adapt")


@dataclass(frozen=True)
class Diagnosis:
    """The models' figures and the baselines', and what is wrong with the blend."""

    models: dict[str, Figures]  # for gbdt, neural and ensemble
    baselines: dict[str, Figures]
    findings: list[Finding]
    alone: bool  # one model fills all three places
    adapted: str | None = None  # the model that has been adapted to these labels already

    def to_dict(self) -> dict[str, Any]:
        """Return the diagnosis's part of what `dqi evaluate --json` prints."""
        baselines = {
            key: {**figures.values(), "n": figures.n, "threshold": figures.threshold}
            for key, figures in self.baselines.items()
        }
        intervals = {key: f.intervals() for key, f in (self.models | self.baselines).items()}
        sentences = [finding.text for finding in self.findings]
        return {"baselines": baselines, "intervals": intervals, "diagnosis": sentences}

    def rows(self) -> dict[str, Figures]:
        """What a table shows: the blend, each model unless it is alone, and the baselines."""
        slots = ["ensemble"] if self.alone else ["ensemble", "gbdt", "neural"]
        return {slot: self.models[slot] for slot in slots} | self.baselines

    def headlines(self) -> list[tuple[str, str, str, str]]:
        """The blend's figures, each as a title, a value, its interval and a colour."""
        return [
            (
                TITLES[key][0].upper() + TITLES[key][1:],
                in_words(key, estimate.value),
                interval_in_words(key, estimate),
                SLOT_COLOURS["ensemble"],
            )
            for key, estimate in self.models["ensemble"].estimates.items()
        ]

    def cells(self, *, intervals: bool) -> pd.DataFrame:
        """The figures as text, each with its interval if those are wanted."""
        whole = self.models["ensemble"].n
        rows = []
        for figures in self.rows().values():
            sample = f", on {figures.n:,} of the pairs" if figures.n < whole else ""
            cells = (_cell(figures, key, with_interval=intervals) for key in TITLES)
            rows.append([figures.name + sample, *cells])
        return pd.DataFrame(rows, columns=["model", *TITLES.values()])


def _cell(figures: Figures, key: str, *, with_interval: bool) -> str:
    if figures.values().get(key) is None:
        return "–"
    found = figures[key]
    if with_interval and found.low < found.high:
        return f"{in_words(key, found.value)} ({interval_in_words(key, found)})"
    return in_words(key, found.value)


@dataclass(frozen=True)
class _Baseline:
    """A baseline's figures, and which of the labelled pairs they were measured on."""

    figures: Figures
    rows: NDArray[np.intp] | slice
    resampler: Resampler

    def lead_of(self, model: Figures, scores: Scores, labels: NDArray[np.bool_]) -> Estimate:
        """How far the model's AUC is above this baseline's, on the same pairs."""
        if self.figures.n < model.n:
            model = figures_of("", scores[self.rows], 0, labels[self.rows], self.resampler)
        return model["auc"].minus(self.figures["auc"])


class Diagnoser:
    """Diagnoses one set of scored pairs. It keeps all that α and the threshold do not change."""

    def __init__(self, scored: ScoredPairs, names: tuple[str, str], *, alone: bool) -> None:
        self._pairs, self._alone = scored.labelled, alone
        self._names = dict(zip(("p_gbdt", "p_neural"), names, strict=True))
        self._labels = self._pairs["label"].to_numpy(bool)
        self._baselines: dict[str, _Baseline] = {}
        self._one_model = lru_cache(maxsize=8)(self._measure_one_model)

    @cached_property
    def resampler(self) -> Resampler:
        """The bootstrap resamples of these pairs, which can measure any other figure too."""
        return Resampler(self._pairs)

    def diagnosis(
        self,
        scored: ScoredPairs,
        about_the_data: Sequence[Finding],
        progress: Progress = silent,
        *,
        unscored: int = 0,
        adapted: str | None = None,
    ) -> Diagnosis:
        """Diagnose `scored`, which is the same pairs at any α and threshold.

        about_the_data: Findings that do not depend on the model. They come last.
        unscored: How many more pairs have a label, but no score.
        adapted: A model that was adapted to these labels, so that adapting again is no cure.
        """
        self._baselines = self._baselines or _baselines_for(self._pairs, self.resampler, progress)
        p = scored.labelled["p"].to_numpy()
        name = self._names["p_gbdt"] if self._alone else f"ensemble, α = {scored.alpha:g}"
        blend = figures_of(name, p, scored.threshold, self._labels, self.resampler)
        models = {
            slot: blend if self._alone else self._one_model(column, scored.threshold_of(column))
            for slot, column in {"gbdt": "p_gbdt", "neural": "p_neural"}.items()
        }
        baselines = {key: baseline.figures for key, baseline in self._baselines.items()}

        duplicates = int(self._labels.sum())
        found: list[Finding] = []
        if 0 < duplicates < len(p):
            leads = {key: b.lead_of(blend, p, self._labels) for key, b in self._baselines.items()}
            found += _about_the_verdicts(duplicates, blend, may_adapt=not adapted)
            found += _about_the_baselines(blend, baselines, leads, may_adapt=not adapted)
        found += _about_the_labels(duplicates, blend, self.resampler.groups, unscored)
        found = [*(found or [_nothing_wrong(blend)]), *about_the_data]
        return Diagnosis(models | {"ensemble": blend}, baselines, found, self._alone, adapted)

    def _measure_one_model(self, column: str, threshold: float) -> Figures:
        scores = self._pairs[column].to_numpy()
        return figures_of(self._names[column], scores, threshold, self._labels, self.resampler)


def _baselines_for(
    pairs: pd.DataFrame, resampler: Resampler, progress: Progress
) -> dict[str, _Baseline]:
    """The three baselines on labelled pairs, by their keys in `dqi evaluate --json`."""
    labels = pairs["label"].to_numpy(bool)

    def measured(
        name: str, scores: Scores, cut: float, rows: NDArray[np.intp] | slice, by: Resampler
    ) -> _Baseline:
        return _Baseline(
            figures_of(name, scores, cut, labels[rows], by, probabilities=False), rows, by
        )

    every, share = slice(None), np.full(len(labels), labels.mean())
    found = {
        "majority": measured("majority class", share, 0.5, every, resampler),
        "word_overlap": measured(
            "word overlap", pairs["wor"].to_numpy(), _OVERLAP_CUT, every, resampler
        ),
    }
    # The lowest ids are a fair sample, and mostly the same one as more pairs are scored.
    rows = np.sort(np.asarray(pairs["pair_id"].argsort(), np.intp)[:_MOST_COSINES])
    sample = pairs.iloc[rows]
    by = resampler if len(sample) == len(pairs) else Resampler(sample)
    return found | {
        "cosine": measured("plain cosine", cosines(sample, progress), _COSINE_CUT, rows, by)
    }


def cosines(pairs: pd.DataFrame, progress: Progress) -> Scores:
    """The stock sentence encoder's cosine for each pair. It is computed once, and then cached."""
    cache = Cache("scores", digest("cosine", *SENTENCE_ENCODER, runtime_key()), _SCHEMA)
    lacking = pairs[~cache.has(pairs["pair_id"])].drop_duplicates("pair_id")
    for rows in chunks_of(len(lacking)):
        from dqi_core.nn.sentences import load_sentence_encoder

        progress("Measuring cosines", rows.start, len(lacking))
        chunk = lacking.iloc[rows.start : rows.stop]
        values = load_sentence_encoder().cosines(texts_in(chunk))
        cache.add(chunk["pair_id"], [{"value": value} for value in values])
        progress("Measuring cosines", rows.stop, len(lacking))
    return np.asarray(cache.read(pairs["pair_id"], "value"))


def _about_the_labels(
    duplicates: int, model: Figures, questions: int, unscored: int
) -> Iterator[Finding]:
    """Whether there are enough labels, of both kinds and on enough questions, to judge by."""
    n, balanced = model.n, model["balanced_accuracy"]
    rarer = min(duplicates, n - duplicates)
    kind = "duplicate" if rarer == duplicates else "non-duplicate"
    scored = f"Only {n:,} of the {n + unscored:,} labelled pairs have a score"
    if not rarer and unscored:
        yield Finding(f"{scored}, and none of those is a {kind}. Score the others.", "score")
        return
    if not rarer:
        yield Finding(
            f"No pair is labelled a {kind}, so a model could be right without reading them. "
            "Label some of both kinds.",
            "label",
        )
        return
    if n < _FEW_PAIRS:
        few = f"There are only {n:,} labelled pairs"
    elif rarer < _FEW_OF_A_LABEL:
        few = f"The labels have only {count(rarer, kind)}"
    elif questions < _FEW_QUESTIONS:
        few = f"All the pairs are built on only {count(questions, 'question')}"
    else:
        return
    unsure = (
        "which is too few to be sure: the balanced accuracy could be anywhere from "
        f"{balanced.low:.0%} to {balanced.high:.0%}."
    )
    if unscored:
        yield Finding(f"{scored}, {unsure} Score the others.", "score")
    else:
        yield Finding(f"{few}, {unsure} Label more pairs.", "label")


def _about_the_verdicts(duplicates: int, model: Figures, *, may_adapt: bool) -> Iterator[Finding]:
    """Whether the model calls too many or too few pairs duplicates, or is badly calibrated."""
    n, auc = model.n, model["auc"]
    called, labelled = (duplicates - model.missed + model.false_alarms) / n, duplicates / n
    far_apart = abs(called - labelled) >= min(0.08, labelled / 2)
    move = "raise" if called > labelled else "lower"
    shares = (
        f"The model calls {_percent(called)} of these pairs duplicates, "
        f"and your labels say {_percent(labelled)}."
    )
    if auc.high < 0.5:
        yield Finding(
            f"The model ranks non-duplicates above duplicates (AUC {auc.value:.2f}). Check "
            "whether the labels or the scores are the wrong way round.",
            "errors",
        )
    elif far_apart and mcnemar(model.missed, model.false_alarms) < 0.01:
        if auc.value < _RANKS_WELL:
            why = f"Its ranking is weak too (AUC {auc.value:.2f}), so a new threshold will not"
            cure = _ADAPT if may_adapt else Finding("read its errors", "errors")
            yield Finding(f"{shares} {why} be enough: {cure.text}.", cure.cure)
        elif model.best_balanced_accuracy - model["balanced_accuracy"].value >= _WORTH_A_NEW_CUT:
            why = f"It ranks them well (AUC {auc.value:.2f}), so its threshold is wrong for"
            cure = _ADAPT if may_adapt else Finding(f"{move} it", "threshold")
            yield Finding(f"{shares} {why} these pairs: {cure.text}.", cure.cure)
        else:
            advice = "That is near the best for balanced accuracy. If plain accuracy matters more,"
            yield Finding(f"{shares} {advice} {move} the threshold.", "threshold")
    # Even perfect probabilities show an error of about 1/√n.
    elif (error := model["calibration_error"].value) > 0.05 + 1 / sqrt(n):
        off = (
            f"The model's probabilities are off by {100 * error:.0f} points on average, so do not "
            "read them as chances."
        )
        if may_adapt:
            yield Finding(f"{off} Adapting it also calibrates it.", "adapt")
        else:
            yield Finding(f"{off} Choose a threshold by its precision and recall.", "threshold")


def _about_the_baselines(
    model: Figures,
    baselines: Mapping[str, Figures],
    leads: Mapping[str, Estimate],
    *,
    may_adapt: bool,
) -> Iterator[Finding]:
    """Whether a baseline does as well. `leads` has the model's lead in AUC over each one."""
    auc, accuracy, majority = model["auc"], model["accuracy"], baselines["majority"]["accuracy"]
    if auc.low <= 0.5 <= auc.high:
        yield Finding(
            "The model is no better than chance at telling these pairs apart (AUC "
            f"{auc.value:.2f}). Read some of its errors: your labels may mean something else by a "
            "duplicate.",
            "errors",
        )
    elif accuracy.value <= majority.value:
        yield Finding(
            f"The model's accuracy of {accuracy.value:.0%} is no better than the majority class "
            f"baseline, which gets {majority.value:.0%} by always giving the same answer.",
            "threshold",
        )
    # Near the ceiling a tie is no fault, since there is nothing left to gain.
    as_good = [
        key
        for key, lead in leads.items()
        if baselines[key]["auc"].low > 0.5
        and (lead.high < 0 if auc.value >= _NEAR_THE_CEILING else lead.low <= 0)
    ]
    if as_good:
        key = min(as_good, key=lambda rival: leads[rival].value)
        theirs, lead = baselines[key]["auc"].value, leads[key]
        how = "worse than" if lead.high < 0 else "no better than"
        chance = ", a lead that could be chance" if lead.value >= 0.005 else ""
        ranks = (
            f"The model ranks the pairs {how} {baselines[key].name}, a baseline: AUC "
            f"{theirs + lead.value:.2f} against {theirs:.2f}{chance}."
        )
        if may_adapt:
            yield Finding(f"{ranks} An adapted model would draw on both.", "adapt")
        else:
            yield Finding(f"{ranks} Read its errors to see what it misses.", "errors")


def _nothing_wrong(model: Figures) -> Finding:
    """The diagnosis of a model about which there is nothing else to say."""
    errors = model.missed + model.false_alarms
    if not errors:
        return Finding("The model gets all these pairs right. Label some harder ones.", "label")
    return Finding(
        "Nothing is plainly wrong: no baseline does better, and the model calls about the right "
        f"share of pairs duplicates. Slices looks for a pattern in its {errors:,} errors.",
        "slices",
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 else f"{share:.0%}"
