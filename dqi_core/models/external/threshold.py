"""Choosing an outside model's threshold, on model-written pairs that come with the workbench.

Models differ greatly in scale: MiniLM's cosine for two unrelated questions is near 0, and E5's is
above 0.7. The pairs are hard, so a model's accuracy on them is nearly flat, and the most accurate
threshold is a matter of chance. The threshold with equal error rates is steady.
"""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from dqi_core.base.paths import assets
from dqi_core.models.interfaces import Pairs, Probabilities, Scorer

_MOST_ERRORS = 0.8  # as a share of the duplicates, or of the other pairs


class TrialScores(NamedTuple):
    """A model's scores for the duplicates among the pairs, and for the others."""

    duplicates: Probabilities
    others: Probabilities

    @classmethod
    def of(cls, model: Scorer) -> Self:
        """Score the pairs. Each row has a question, a rewording, and a look-alike of both."""
        rows = pd.read_csv(assets() / "threshold-pairs.csv")
        pairs = [
            *zip(rows["question"], rows["duplicate"], strict=True),
            *zip(rows["question"], rows["non_duplicate"], strict=True),
            *zip(rows["duplicate"], rows["non_duplicate"], strict=True),
        ]
        scores = model.predict_proba(Pairs(pairs))
        return cls(scores[: len(rows)], scores[len(rows) :])

    @property
    def pairs(self) -> int:
        """How many pairs were scored."""
        return len(self.duplicates) + len(self.others)

    def error_rates(self, threshold: float) -> tuple[float, float]:
        """The share of the duplicates that it misses, and of the others that it accepts."""
        return float((self.duplicates <= threshold).mean()), float((self.others > threshold).mean())

    def is_usable(self, threshold: float) -> bool:
        """False for a threshold that gives nearly every pair the same verdict."""
        return max(self.error_rates(threshold)) <= _MOST_ERRORS

    def balanced_threshold(self) -> float:
        """The threshold at which the two error rates are closest, in as few digits as will do."""
        scores = np.unique(np.concatenate([self.duplicates, self.others]))
        best = float(min(scores, key=lambda score: abs(np.subtract(*self.error_rates(score)))))
        rates = self.error_rates(best)
        for digits in range(3, 8):
            if np.allclose(self.error_rates(round(best, digits)), rates, atol=0.02):
                return round(best, digits)
        return best
