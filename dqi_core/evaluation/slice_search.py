"""The kinds of pair that a model gets wrong more often than their mix of labels explains.

Every trait, and every two that occur together, is a candidate. docs/developers.md gives the
tests that a candidate must pass, and why.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import log

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags, triu
from scipy.special import rel_entr
from scipy.stats import binom, hypergeom

from dqi_core.evaluation.figures import question_numbers
from dqi_core.matching.traits import Traits, in_words, preference
from dqi_core.pipeline.metrics import wilson

Mask = NDArray[np.bool_]
Counts = NDArray[np.float64]

FAMILY_ERROR = 0.01  # the chance of reporting any slice when the errors are random
SMALLEST, MOST_SEARCHED = 5, 50_000  # pairs
_ADDS_SOMETHING = 0.001  # the p below which a second trait is worth naming
_NOT_A_SHADOW = 0.05  # the chance of reporting a slice that only echoes those above it
_SAME = 0.8  # the Jaccard similarity at which two slices are one
_MOST_TESTED, _MOST_REPORTED = 400, 20
SLICE_KEYS = ("name", "n", "error_rate", "errors", "interval", "traits", "also", "p")


@dataclass(frozen=True)
class Slice:
    """The pairs that have all of one or two traits, and the model's errors among them."""

    traits: tuple[str, ...]
    n: int
    errors: int
    log_p: float  # corrected for the number of candidates; the p itself can underflow
    also: list[str] = field(default_factory=list)  # other names for nearly the same pairs

    @property
    def name(self) -> str:
        """The slice's traits, in plain words."""
        return in_words(self.traits)

    @property
    def error_rate(self) -> float:
        return self.errors / self.n

    @property
    def p(self) -> float:
        return float(np.exp(self.log_p))

    @property
    def interval(self) -> tuple[float, float]:
        low, high = wilson(self.errors, self.n)
        return float(low), float(high)

    def to_dict(self) -> dict[str, object]:
        """One item of what `dqi slices --json` prints."""
        return {key: getattr(self, key) for key in SLICE_KEYS}


def find_slices(pairs: pd.DataFrame, wrong: Mask, traits: Traits) -> list[Slice]:
    """Return the slices with unusually many errors, the strongest first.

    pairs: Labelled pairs, all of which `traits` knows.
    wrong: Whether the model is wrong on each of them.

    Of very many pairs a sample is searched, and each slice is then counted in them all.
    """
    if len(pairs) <= MOST_SEARCHED:
        return _searched(pairs, wrong, traits)
    sample = np.random.default_rng(0).choice(len(pairs), MOST_SEARCHED, replace=False)
    return recounted(_searched(pairs.take(sample), wrong[sample], traits), pairs, wrong, traits)


def recounted(
    slices: Sequence[Slice], pairs: pd.DataFrame, wrong: Mask, traits: Traits
) -> list[Slice]:
    """Slices that were found among other pairs or other errors, with their counts among these."""
    rows = traits.index.get_indexer(pairs.index)
    masks = (traits.having(found.traits)[rows] for found in slices)
    return [
        replace(found, n=int(inside.sum()), errors=int(wrong[inside].sum()))
        for found, inside in zip(slices, masks, strict=True)
    ]


def _searched(pairs: pd.DataFrame, wrong: Mask, traits: Traits) -> list[Slice]:
    if wrong.all() or not wrong.any():
        return []
    search = _Search(pairs, wrong, traits)
    passed = [found for candidate in search.candidates() if (found := search.tested(*candidate))]
    passed.sort(key=lambda s: (round(s.log_p, 6), len(s.traits), *map(preference, s.traits)))

    reported: list[tuple[Slice, Mask]] = []
    groups = pairs["label"].to_numpy(int)  # pairs with one label and the same reported slices
    for found in passed:
        inside = search.mask(found.traits)
        twins = (
            s for s, mask in reported if (mask & inside).sum() >= _SAME * (mask | inside).sum()
        )
        if twin := next(twins, None):
            twin.also.append(found.name)
            continue
        # Twos face a higher bar: among so many, some beat both their parents by chance.
        bar = _NOT_A_SHADOW / len(passed) if len(found.traits) == 1 else search.strictest
        if len(reported) < _MOST_REPORTED and (not reported or search.excess(inside, groups) < bar):
            reported.append((found, inside))
            groups = np.unique(2 * groups + inside, return_inverse=True)[1]
    return [found for found, _ in reported]


class _Search:
    """A search of some labelled pairs for the traits that go with errors."""

    def __init__(self, pairs: pd.DataFrame, wrong: Mask, traits: Traits) -> None:
        self._wrong, self._traits = wrong, traits
        self._rows = traits.index.get_indexer(pairs.index)
        self._questions = question_numbers(pairs)
        self._by_label = [(pairs["label"] == label).to_numpy(bool) for label in (0, 1)]
        self.strictest = FAMILY_ERROR / max(1, len(traits.names))
        weights = self._weights(np.ones_like(wrong))
        self._overall_weights = weights / weights.mean()

    def mask(self, traits: tuple[str, ...]) -> Mask:
        return self._traits.having(traits)[self._rows]

    def candidates(self) -> Iterator[tuple[tuple[str, ...], float]]:
        """The most promising, each with the log of Bonferroni's factor for its family."""
        matrix = self._traits.matrix[self._rows].astype(np.int32).tocsr()
        smallest = max(SMALLEST, len(self._rows) // 2_000)
        columns = np.flatnonzero(matrix.getnnz(axis=0) >= smallest)
        matrix, names = matrix[:, columns], [self._traits.names[column] for column in columns]
        both = triu(matrix.T @ matrix, k=1).tocoo()
        a, b = (ends[both.data >= smallest] for ends in (both.row, both.col))
        wrong, weights = self._wrong, self._overall_weights
        weighted = (diags(weights) @ matrix).tocsr()

        def sums(masks: list[Mask]) -> tuple[Counts, Counts]:
            """For each mask a row: the weight of its pairs with each trait, and with each two."""
            products = [csr_matrix(matrix[mask].T @ weighted[mask]) for mask in masks]
            twos = [np.asarray(m[a, b]).ravel() if len(a) else np.zeros(0) for m in products]
            return np.array([m.diagonal() for m in products]), np.array(twos)

        n, n_both = sums(self._by_label)
        e, e_both = sums([label & wrong for label in self._by_label])
        totals = np.array([[weights[m & wrong].sum(), weights[m].sum()] for m in self._by_label])
        rates = _rate(totals[:, :1], totals[:, 1:])
        for one in _strongest(_surprise(e, n, rates)):
            yield (names[one],), log(2 * len(names))
        parents = (_rate(e[:, one], n[:, one]) for one in (a, b))
        refines = np.minimum(*(_surprise(e_both, n_both, parent) for parent in parents))
        for two in _strongest(_surprise(e_both, n_both, rates) * (refines > 1)):
            yield (names[a[two]], names[b[two]]), log(2 * len(a))

    def tested(self, traits: tuple[str, ...], log_tests: float) -> Slice | None:
        inside = self.mask(traits)
        log_p = self._log_p(inside, np.ones_like(inside)) + log_tests
        parents = [self.mask((trait,)) for trait in traits] if len(traits) > 1 else []
        if log_p > log(FAMILY_ERROR) or any(
            self._log_p(inside, parent) > log(_ADDS_SOMETHING) for parent in parents
        ):
            return None
        return Slice(traits, int(inside.sum()), int(self._wrong[inside].sum()), log_p)

    def excess(self, inside: Mask, groups: NDArray[np.int_]) -> float:
        """The p of its errors, at the rates that the slices already reported would predict."""
        weights = self._overall_weights
        rates = np.bincount(groups, self._wrong * weights) / np.bincount(groups, weights)
        expected = float(np.average(rates[groups[inside]], weights=self._weights(inside)))
        errors, n = self._counts(inside)
        return float(binom.sf(errors - 1, n, expected))

    def _log_p(self, inside: Mask, among: Mask) -> float:
        """Fisher's exact test within each label, one-sided, against the rest of `among`.

        This is the exact Cochran–Mantel–Haenszel test: the chance of so many errors in all.
        """
        log_masses, observed = [], 0
        for label in self._by_label:
            errors, n = self._counts(inside & label)
            other_errors, others = self._counts(among & ~inside & label)
            all_errors, observed = errors + other_errors, observed + errors
            counts = np.arange(min(n, all_errors) + 1)
            log_masses.append(hypergeom.logpmf(counts, n + others, all_errors, n) if n else [0.0])
        first, second = map(np.asarray, log_masses)
        at_least = np.append(np.logaddexp.accumulate(second[::-1])[::-1], -np.inf)
        needed = (observed - np.arange(len(first))).clip(0, len(second))
        return float(np.logaddexp.reduce(first + at_least[needed]))

    def _counts(self, inside: Mask) -> tuple[int, int]:
        """The errors and the pairs, by weight."""
        weights = self._weights(inside)
        return round(float(weights[self._wrong[inside]].sum())), round(float(weights.sum()))

    def _weights(self, inside: Mask) -> NDArray[np.float64]:
        """The pairs of one question count as one pair, so that it cannot pass as a slice."""
        questions = self._questions[:, inside]
        distinct = np.append(questions[0], questions[1][questions[0] != questions[1]])
        return np.asarray(1 / np.bincount(distinct)[questions].max(axis=0))


def _rate(errors: Counts, n: Counts) -> Counts:
    return np.minimum(errors / np.maximum(n, 1e-9), 1)  # sums of weights are inexact


def _surprise(errors: Counts, n: Counts, rates: Counts) -> Counts:
    """Chernoff's bound on −log p, summed over the two labels, which are the rows.

    It is quick enough for a million candidates.
    """
    share = _rate(errors, n)
    bound = rel_entr(share, rates) + rel_entr(1 - share, 1 - np.minimum(rates, 1 - 1e-12))
    return np.asarray(np.where(share > rates, n * bound, 0).sum(axis=0))


def _strongest(surprises: NDArray[np.float64]) -> list[int]:
    order = np.argsort(-surprises, kind="stable")[:_MOST_TESTED]
    return [int(candidate) for candidate in order if surprises[candidate] > 1]
