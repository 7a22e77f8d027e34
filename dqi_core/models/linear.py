"""Linear classifiers: `frame-logistic` and `frame-svm`, which the paper tried before the trees."""

from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PositiveFloat
from scipy.sparse import csr_matrix
from scipy.special import expit

from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Pairs, Probabilities, Training
from dqi_core.models.trees.frame_features import Columns, MatchingSettings, papers_rows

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


class FrameLinearSettings(MatchingSettings, frozen=True):
    """The settings of the linear classifiers over the matching vectors."""

    c: PositiveFloat = 0.3  # scikit-learn's C: less is smoother


class FrameLogistic:
    """Logistic regression on [M^R; M^L]. Train one with `dqi train frame-logistic --data quora`."""

    Settings: ClassVar[type[BaseModel]] = FrameLinearSettings

    def __init__(self, card: ModelCard, columns: Columns, classifier: Linear) -> None:
        self.card = card
        self._columns, self._classifier = columns, classifier

    @staticmethod
    def reads_frames(settings: FrameLinearSettings) -> bool:
        return True

    @classmethod
    def fit(cls, card: ModelCard, training: Training) -> Self:
        settings = FrameLinearSettings(**card.settings)
        rows = papers_rows(training.train, bias=settings.bias)
        columns = Columns.of(rows, least=settings.least_pairs)
        return cls(card, columns, cls._fitted(columns.matrix(rows), training, settings.c))

    @staticmethod
    def _fitted(matrix: csr_matrix, training: Training, c: float) -> Linear:
        return Linear.logistic(matrix, training.train_labels, c=c)

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        rows = papers_rows(pairs, bias=self.card.settings["bias"])
        return self._classifier.probabilities(self._columns.matrix(rows))

    def save(self, folder: Path) -> None:
        self._columns.save(folder)
        self._classifier.save(folder)

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        return cls(card, Columns.load(folder), Linear.load(folder))


class FrameSvm(FrameLogistic):
    """A linear SVM on [M^R; M^L], with Platt's curve for its probabilities."""

    @staticmethod
    def _fitted(matrix: csr_matrix, training: Training, c: float) -> Linear:
        from sklearn.svm import LinearSVC

        # The hinge is steeper than the logistic loss, so the same smoothness takes a smaller C.
        svm = Linear.of(LinearSVC(C=c / 10, random_state=0).fit(matrix, training.train_labels))
        curve = Linear.logistic(svm.logits(matrix)[:, None], training.train_labels, c=1.0)
        [slope] = curve.weights
        weights = [weight * slope for weight in svm.weights]
        return Linear(weights=weights, intercept=svm.intercept * slope + curve.intercept)
