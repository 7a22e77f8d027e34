"""A semi-Markov CRF over a target's elements, which are spans that do not overlap."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

_SHORTLIST = 12


class SpanGuess(NamedTuple):
    """A possible element: its probability, its first and last words, and its role's number."""

    probability: float
    first: int
    last: int
    role: int


class SpanScores(NamedTuple):
    """Role r from word i to word j scores starts[i, r] + ends[j, r] + spans[i, j]."""

    starts: Tensor  # (targets, words, roles)
    ends: Tensor  # (targets, words, roles)
    spans: Tensor  # (targets, words, words)

    def loss(self, gold: Tensor) -> Tensor:
        """The negative log-likelihood of `gold`, whose rows are (target, first, last, role)."""
        target, first, last, role = gold.T
        score = self.starts[target, first, role] + self.ends[target, last, role]
        _, paths = self._paths()
        return (
            paths[:, 0, -1].log().sum() - (score + self.spans[target, first, last]).sum()
        ).float()

    def guesses(self) -> list[list[SpanGuess]]:
        """Each target's likeliest elements, best first, with their marginal probabilities."""
        weights, paths = self._paths()
        marginals = paths[:, 0, :-1, None] * weights * paths[:, None, 1:, -1] / paths[:, :1, -1:]
        words = weights.shape[1]
        span_probability, flat = marginals.flatten(1).topk(min(_SHORTLIST, words * words))
        first, last = flat // words, flat % words
        roles = self.starts.take_along_dim(first[:, :, None], 1)
        roles = roles + self.ends.take_along_dim(last[:, :, None], 1)
        role_probability, role = roles.softmax(-1).max(-1)
        columns = (span_probability * role_probability, first, last, role)
        return [
            sorted(map(SpanGuess, *target), reverse=True)
            for target in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def _paths(self) -> tuple[Tensor, Tensor]:
        """Each span's weight, and the total weight of all ways from one word boundary to another.

        A step covers a span or skips a word. With the steps in a triangular matrix W, the ways
        sum to I + W + W² + … = (I − W)⁻¹: the forward-backward algorithm as a single solve.
        """
        starts, ends, spans = (scores.double().exp() for scores in self)
        weights = spans * (starts @ ends.mT)
        skips = torch.eye(weights.shape[1], dtype=torch.float64)
        steps = functional.pad(weights + skips, (1, 0, 0, 1))
        identity = torch.eye(steps.shape[1], dtype=torch.float64)
        paths = torch.linalg.solve_triangular(identity - steps, identity, upper=True)
        return weights, paths
