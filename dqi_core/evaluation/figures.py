"""Accuracy, balanced accuracy, AUC and calibration error, with bootstrap intervals."""

from dataclasses import dataclass, field
from math import isnan

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dqi_core.evaluation.thresholds import CALIBRATION_BINS, calibration_bins
from dqi_core.pipeline.metrics import wilson

Scores = NDArray[np.float64]
Labels = NDArray[np.bool_]
Numbers = NDArray[np.intp]
Samples = NDArray[np.float64]  # a figure on the pairs as they are, then on each resample

TITLES = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "auc": "AUC",
    "calibration_error": "calibration error",
}


_RESAMPLES = 1_000
_MOST_BLOCKS = 500


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. All three are NaN where the figure is not defined."""

    value: float
    low: float
    high: float
    samples: Samples = field(repr=False, compare=False)

    @classmethod
    def of(cls, samples: Samples) -> "Estimate":
        """The percentile interval, widened if need be to hold the figure itself."""
        value = float(samples[0])
        if np.isnan(value):
            return cls(value, value, value, samples)
        low, high = np.nanquantile(samples[1:], [0.025, 0.975]).tolist()
        return cls(value, min(low, value), max(high, value), samples)

    def minus(self, other: "Estimate") -> "Estimate":
        """The paired difference from a figure that came from the same `Resampler`."""
        return Estimate.of(self.samples - other.samples)


@dataclass(frozen=True)
class Figures:
    """How well one model's or baseline's scores fit the labels of `n` pairs."""

    name: str
    n: int
    threshold: float
    estimates: dict[str, Estimate]  # by the keys of TITLES
    missed: int  # duplicates that it calls non-duplicates
    false_alarms: int
    best_balanced_accuracy: float  # at whichever threshold suits these pairs best

    def __getitem__(self, key: str) -> Estimate:
        return self.estimates[key]

    def values(self) -> dict[str, float | None]:
        """Return each figure by its key. One that needs both labels is None without them."""
        return {key: None if isnan(e.value) else e.value for key, e in self.estimates.items()}

    def intervals(self) -> dict[str, list[float] | None]:
        """The ends of each figure's 95% interval."""
        return {
            key: None if isnan(e.value) else [e.low, e.high] for key, e in self.estimates.items()
        }


class Resampler:
    """A fixed set of resamples of some pairs.

    Questions are dealt at random into at most 500 blocks, and the blocks are resampled. That gives
    the same spread as resampling the questions, and an interval then costs one pass over the pairs.
    """

    def __init__(self, pairs: pd.DataFrame) -> None:
        groups, rng = by_commoner_question(pairs), np.random.default_rng(0)
        self.groups = int(groups.max()) + 1
        self._blocks = min(self.groups, _MOST_BLOCKS)
        self._block_of = rng.permutation(self.groups)[groups] % self._blocks
        draws = rng.multinomial(self._blocks, np.full(self._blocks, 1 / self._blocks), _RESAMPLES)
        self._draws = np.vstack([np.ones(self._blocks), draws])
        self._pairs = self.sums(np.ones(len(groups)))

    def sums(self, values: ArrayLike) -> Samples:
        """The sum of `values`, which has a number for each pair."""
        by_block = np.bincount(self._block_of, np.asarray(values, np.float64), self._blocks)
        # `@` would wake BLAS's threads, which then spin on the cores that the browser needs.
        return np.asarray(np.einsum("db,b->d", self._draws, by_block))

    def sums_by(self, bins: NDArray[np.intp], count: int, values: ArrayLike) -> Samples:
        """`sums`, with a column for each of `count` bins."""
        cells = self._block_of * count + bins
        by_cell = np.bincount(cells, np.asarray(values, np.float64), self._blocks * count)
        return np.asarray(self._draws @ by_cell.reshape(self._blocks, count))

    def share(self, hits: ArrayLike, among: ArrayLike | None = None) -> Estimate:
        """The share of the pairs, or of those `among` them, for which `hits` is true."""
        trials = self._pairs if among is None else self.sums(among)
        found = self.sums(hits if among is None else np.logical_and(hits, among))
        return self.rate(_ratio(found, trials), int(trials[0]))

    def rate(self, samples: Samples, trials: int) -> Estimate:
        """Return the estimate of a figure that runs from 0 to 1, given its samples.

        Resampling cannot move a figure that is exactly 0 or 1. That gets Wilson's interval instead,
        with each question as one trial.
        """
        found = Estimate.of(samples.clip(0, 1))
        if found.low != found.high or found.value not in (0, 1):
            return found
        trials = min(trials, self.groups)
        low, high = wilson(found.value * trials, trials)
        return Estimate(found.value, float(low), float(high), found.samples)


def figures_of(
    name: str,
    scores: Scores,
    threshold: float,
    labels: Labels,
    resampler: Resampler,
    *,
    probabilities: bool = True,
) -> Figures:
    """Measure one model's or baseline's scores against the labels, with intervals.

    resampler: Made from the same pairs, in the same order.
    probabilities: Whether the scores are probabilities. Only those have a calibration error.
    """
    n, called = len(labels), scores > threshold
    duplicates, others = resampler.sums(labels), resampler.sums(~labels)
    found, cleared = resampler.sums(called & labels), resampler.sums(~called & ~labels)
    auc, best = _ranking(scores, labels, resampler, duplicates, others)
    samples = {
        "accuracy": (found + cleared) / (duplicates + others),
        "balanced_accuracy": (_ratio(found, duplicates) + _ratio(cleared, others)) / 2,
        "auc": auc,
    }
    if probabilities:
        gaps = resampler.sums_by(calibration_bins(scores), CALIBRATION_BINS, scores - labels)
        samples["calibration_error"] = np.abs(gaps).sum(axis=1) / (duplicates + others)
    estimates = {key: resampler.rate(values, n) for key, values in samples.items()}
    missed, false_alarms = int(duplicates[0] - found[0]), int(others[0] - cleared[0])
    return Figures(name, n, threshold, estimates, missed, false_alarms, best)


def in_words(key: str, value: float) -> str:
    """Format the value of the figure that has that key, as a percentage if it is a share."""
    if isnan(value):
        return "–"
    return f"{value:.3f}" if key in ("auc", "f1", "log_loss") else f"{value:.1%}"


def interval_in_words(key: str, estimate: Estimate) -> str:
    """Format a figure's 95% interval, as in "81.2% to 88.0%"."""
    if isnan(estimate.value):
        return "needs both labels"
    return f"{in_words(key, estimate.low)} to {in_words(key, estimate.high)}"


def _ranking(
    scores: Scores, labels: Labels, resampler: Resampler, duplicates: Samples, others: Samples
) -> tuple[Samples, float]:
    """The AUC, and the best balanced accuracy that any threshold gives.

    Each pair is compared once with all those of the other label, as in DeLong's method, and a
    resample averages those comparisons. So the scores are sorted once, not for each resample.
    """
    if not (duplicates[0] and others[0]):
        return np.full_like(duplicates, np.nan), np.nan
    distinct, ranks = np.unique(scores, return_inverse=True)
    of_duplicates = np.bincount(ranks, labels, len(distinct)) / duplicates[0]
    of_others = np.bincount(ranks, ~labels, len(distinct)) / others[0]
    duplicates_up_to, others_up_to = of_duplicates.cumsum(), of_others.cumsum()
    others_below = (others_up_to - of_others / 2)[ranks]  # a tie counts as half
    duplicates_above = (1 - duplicates_up_to + of_duplicates / 2)[ranks]
    by_duplicates = _ratio(resampler.sums(others_below * labels), duplicates)
    by_others = _ratio(resampler.sums(duplicates_above * ~labels), others)
    auc = (by_duplicates + by_others - by_others[0]).round(12)
    return auc, float(1 + (others_up_to - duplicates_up_to).max()) / 2


def _ratio(above: Samples, below: Samples) -> Samples:
    """NaN where there is nothing to divide by."""
    return np.asarray(above / np.where(below > 0, below, np.nan))


def question_numbers(pairs: pd.DataFrame) -> Numbers:
    """Return an array of shape (2, pairs) that numbers each pair's two questions.

    Questions that differ only in letter case or outer spaces share a number.
    """
    texts = pd.concat([pairs["question1"], pairs["question2"]]).str.lower().str.strip()
    return np.asarray(texts.factorize()[0], np.intp).reshape(2, -1)


def by_commoner_question(pairs: pd.DataFrame) -> Numbers:
    """Each pair's group, numbered from 0. A pair goes with its question that is in more pairs."""
    first, second = numbers = question_numbers(pairs)
    uses = np.bincount(numbers.ravel())
    first_leads = (uses[first] > uses[second]) | ((uses[first] == uses[second]) & (first < second))
    return np.asarray(pd.factorize(np.where(first_leads, first, second))[0], np.intp)


def by_linked_questions(pairs: pd.DataFrame) -> Numbers:
    """Each pair's group, numbered from 0, such that no question is in two groups."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first, second = numbers = question_numbers(pairs)
    size = numbers.max() + 1
    links = coo_array((np.ones(len(pairs), bool), (first, second)), shape=(size, size))
    return np.asarray(connected_components(links, directed=False)[1][first], np.intp)
