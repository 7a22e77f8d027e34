"""Bootstrap intervals that resample questions, each with all its pairs."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dqi_core.evaluation.question_groups import by_commoner_question
from dqi_core.pipeline.metrics import wilson

Samples = NDArray[np.float64]  # a figure on the pairs as they are, then on each resample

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
        return self.rate(ratio(found, trials), int(trials[0]))

    def rate(self, samples: Samples, trials: int) -> Estimate:
        """A figure from 0 to 1. Resampling cannot move one that is exactly 0 or 1, so that gets
        Wilson's interval, with each question as one trial."""
        found = Estimate.of(samples.clip(0, 1))
        if found.low != found.high or found.value not in (0, 1):
            return found
        trials = min(trials, self.groups)
        low, high = wilson(found.value * trials, trials)
        return Estimate(found.value, float(low), float(high), found.samples)


def ratio(above: Samples, below: Samples) -> Samples:
    """NaN where there is nothing to divide by."""
    return np.asarray(above / np.where(below > 0, below, np.nan))
