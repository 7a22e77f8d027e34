"""The regression that joins `nli-cosine`'s two signals into a probability.

The entailment model judges a small change well, but rejects any long rewording, since that always
adds some detail. The cosine is the reverse. So their weights shift as the wordings diverge.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.special import expit

from dqi_core.models.interfaces import Probabilities

Values = NDArray[np.float64]

# Counts of the words that the two questions do not share.
_SMALL_CHANGE = (2, 7)  # from the first to the second, a small change becomes a rewording
_LONG_REWORDING = (25, 100)  # and here the entailment model's weight falls to nothing
_NOISY_COPIES = 5


@dataclass(frozen=True)
class Signals:
    """What is known of each pair."""

    entailment: Values  # the entailment model's log-odds of a duplicate
    cosine: Values
    conflict: Values  # 1 if a quantity, a symbol or an initialism is certainly different
    words: Values  # in both questions together
    unshared: Values  # those of them that the other question lacks


class Calibration(BaseModel, frozen=True):
    """The log-odds of a duplicate are `intercept` plus each term times its weight."""

    weights: dict[str, float] = {"entailment": 1.0}
    intercept: float = 0.0

    @classmethod
    def fit(cls, signals: Signals, labels: NDArray[np.int64], noise: float = 0.0) -> Self:
        """Fit the weights, with `noise` as the standard deviation of errors added to the log-odds.

        The entailment model is less often right on a new subject than on its own dev pairs, and
        the noise allows for that. With only one label to learn from, that model stands alone.
        """
        from sklearn.linear_model import LogisticRegression

        if len(set(labels)) < 2:
            return cls()
        errors = np.random.default_rng(0).normal(0, noise, (_NOISY_COPIES, len(labels)))
        copies = [_terms(signals, signals.entailment + error) for error in errors]
        table = np.vstack([np.column_stack(list(terms.values())) for terms in copies])
        regression = LogisticRegression(C=2, max_iter=2_000)
        regression.fit(table, np.tile(labels, _NOISY_COPIES))
        weights = dict(zip(copies[0], regression.coef_[0].tolist(), strict=True))
        return cls(weights=weights, intercept=float(regression.intercept_[0]))

    def probabilities(self, signals: Signals) -> Probabilities:
        """The probability that each pair is a duplicate."""
        terms = _terms(signals, signals.entailment) | _version_1_terms(signals)
        log_odds = self.intercept + sum(w * terms[name] for name, w in self.weights.items())
        return np.asarray(expit(log_odds))


def needs_entailment(unshared: Values) -> NDArray[np.bool_]:
    """Whether the entailment model has any weight for a pair with so many unshared words."""
    return unshared < _LONG_REWORDING[1]


def _terms(signals: Signals, entailment: Values) -> dict[str, Values]:
    small = 1 - _rise(signals.unshared, *_SMALL_CHANGE)
    cosine = 10 * signals.cosine  # as wide a range as the log-odds have, for an equal penalty
    return {
        "entailment, unless long": entailment * (1 - _rise(signals.unshared, *_LONG_REWORDING)),
        "10 × cosine": cosine,
        "small change": small,
        "small change × entailment": small * entailment,
        "small change × 10 × cosine": small * cosine,
        "small change × conflict": small * signals.conflict,
    }


def _version_1_terms(signals: Signals) -> dict[str, Values]:
    """The terms that a model stored in format version 1 has weights for."""
    divergence = np.log(signals.unshared.clip(12, 60) / 12)
    return {
        "entailment": signals.entailment,
        "cosine": signals.cosine,
        "overlap": 1 - signals.unshared / signals.words.clip(1),
        "divergence": divergence,
        "entailment × divergence": signals.entailment * divergence,
        "cosine × divergence": signals.cosine * divergence,
    }


def _rise(counts: Values, low: int, high: int) -> Values:
    """0 up to `low` and 1 from `high`, rising with the logarithm in between."""
    return np.asarray(np.log(counts.clip(low, high) / low) / np.log(high / low))
