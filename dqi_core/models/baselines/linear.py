"""A linear classifier, kept as plain numbers."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel
from scipy.special import expit

from dqi_core.models.interfaces import Probabilities

_FILE = "linear.json"


class Linear(BaseModel, frozen=True):
    """The weights of a fitted linear classifier."""

    weights: list[float]
    intercept: float

    @classmethod
    def of(cls, fitted: Any) -> Self:
        """Take the weights of a fitted scikit-learn classifier."""
        return cls(weights=fitted.coef_[0].tolist(), intercept=float(fitted.intercept_[0]))

    @classmethod
    def logistic(cls, features: Any, labels: NDArray[np.int64], *, c: float = 100.0) -> Self:
        """Fit a logistic regression, with scikit-learn's C."""
        from sklearn.linear_model import LogisticRegression

        return cls.of(LogisticRegression(C=c, max_iter=1_000).fit(features, labels))

    def logits(self, features: Any) -> NDArray[np.float64]:
        return np.asarray(features @ np.array(self.weights) + self.intercept)

    def probabilities(self, features: Any) -> Probabilities:
        return np.asarray(expit(self.logits(features)))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / _FILE).read_bytes())
