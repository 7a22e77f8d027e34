"""A semi-Markov CRF over a target's elements, which are spans that do not overlap."""

from types import ModuleType
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from dqi_core.parser.operations import Array

_SHORTLIST = 12


class SpanGuess(NamedTuple):
    """A possible element: its probability, its first and last words, and its role's number."""

    probability: float
    first: int
    last: int
    role: int


class SpanScores(NamedTuple):
    """Role r from word i to word j scores starts[i, r] + ends[j, r] + spans[i, j]."""

    starts: Array  # (targets, words, roles)
    ends: Array  # (targets, words, roles)
    spans: Array  # (targets, words, words)

    def guesses(self, least: float) -> list[list[SpanGuess]]:
        """Each target's elements with a marginal probability of at least `least`, best first."""
        weights, paths = SpanScores(*(scores.astype(np.float64) for scores in self)).paths(np)
        marginals = paths[:, 0, :-1, None] * weights * paths[:, None, 1:, -1] / paths[:, :1, -1:]
        target, first, last = np.nonzero(marginals >= least)
        roles = softmax(self.starts[target, first] + self.ends[target, last], axis=1)
        probability = marginals[target, first, last] * roles.max(axis=1)
        columns = (target, probability, first, last, roles.argmax(axis=1))
        found: list[list[SpanGuess]] = [[] for _ in marginals]
        for number, *guess in zip(
            *(c[probability >= least].tolist() for c in columns), strict=True
        ):
            found[number].append(SpanGuess(*guess))
        return [sorted(guesses, reverse=True)[:_SHORTLIST] for guesses in found]

    def paths(self, library: ModuleType) -> tuple[Array, Array]:
        """Each span's weight, and the total weight of all ways from one word boundary to another.

        A step covers a span or skips a word. With the steps in a triangular matrix W, the ways
        sum to I + W + W² + … = (I − W)⁻¹: the forward-backward algorithm as a single inverse.
        The scores must be in float64, and `library` is numpy or torch, whichever holds them.
        """
        starts, ends, spans = map(library.exp, self)
        weights = spans * (starts @ ends.mT)
        targets, words, _ = weights.shape
        steps = library.zeros((targets, words + 1, words + 1), dtype=weights.dtype)
        steps[:, :-1, 1:] = weights + library.eye(words)
        return weights, library.linalg.inv(library.eye(words + 1) - steps)
