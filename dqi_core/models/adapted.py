"""`adapted`: the kind of model that `dqi adapt` makes."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel
from scipy.special import expit, logit

from dqi_core.frames.parse import Parse
from dqi_core.matching.words import word_overlap
from dqi_core.models.card import ModelCard
from dqi_core.models.interfaces import Explanation, Pairs, Probabilities, Scorer

_REGRESSION, _PAIRS = "regression.json", "fitted-pairs.json"

_SUREST = 1e-6  # a probability of 0 or 1 has no log-odds
_SAME_TOPIC = 0.8  # a higher cosine often comes from shared wording, and may deserve another weight
_WEAKEST_SHARE = 0.15  # of a question's word pieces
_OF_TEXTS = (
    "Cosine of the two questions",
    f"Cosine beyond {_SAME_TOPIC}",
    "Word overlap rate",
    "Words' best matches, in the worse question",
    "Words' best matches, in the better question",
    "Least-matched words, in the worse question",
    "Least-matched words, in the better question",
    "Length of the shorter question",
    "Length of the longer question",
)


class Term(BaseModel, frozen=True):
    """One signal's part in the log-odds: `weight` times its distance from `mean`."""

    weight: float
    mean: float
    spread: float  # the standard deviation among the pairs that it was fitted on
    # A weight says nothing of values that it never saw, so those count as the nearest that it did.
    lowest: float
    highest: float


class Regression(BaseModel, frozen=True):
    """The log-odds of a duplicate are `intercept` plus a term for each signal."""

    intercept: float
    terms: dict[str, Term]

    @classmethod
    def fit(cls, signals: pd.DataFrame, labels: ArrayLike) -> Self:
        """Fit the regression to a table of signals. The labels must be of both kinds."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler().fit(values := signals.to_numpy())
        fitted = LogisticRegression(max_iter=500).fit(scaler.transform(values), labels)
        columns = zip(signals.items(), fitted.coef_[0], scaler.mean_, scaler.scale_, strict=True)
        terms = {
            str(name): Term(
                weight=w / spread, mean=mean, spread=spread, lowest=seen.min(), highest=seen.max()
            )
            for (name, seen), w, mean, spread in columns
        }
        return cls(intercept=fitted.intercept_[0], terms=terms)

    def contributions(self, signals: pd.DataFrame) -> pd.DataFrame:
        """Each signal's term for each pair. These are a linear model's exact SHAP values."""
        return pd.DataFrame(
            {
                name: term.weight * (signals[name].clip(term.lowest, term.highest) - term.mean)
                for name, term in self.terms.items()
            }
        )

    def probabilities(self, signals: pd.DataFrame) -> Probabilities:
        """Return each pair's probability, or NaN for a pair that lacks a signal."""
        return np.asarray(expit(self.intercept + self.contributions(signals).to_numpy().sum(1)))


class Adapted:
    """A logistic regression, fitted to your labels, over models' scores and text similarities.

    Make one with `dqi adapt --data mine --name mine`. Its folder holds only the regression, and
    its card names the base models, which it runs for each new pair.
    """

    def __init__(self, card: ModelCard, regression: Regression, fitted_on: Collection[str]) -> None:
        self.card = card
        self.fitted_on = frozenset(fitted_on)
        self._regression = regression

    def find_bases_with(self, load: Callable[[Mapping[str, str]], list[Scorer]]) -> None:
        self._load_bases = load

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return self._regression.probabilities(self._signals(pairs))

    def explain(self, first: Parse, second: Parse) -> Explanation:
        pair = Pairs([(first.text, second.text)], {first.text: first, second.text: second})
        terms = self._regression.contributions(self._signals(pair)).iloc[0]
        values = {f"signal:{name}": float(value) for name, value in terms.items()}
        return Explanation(self._regression.intercept, values)

    def importance(self) -> dict[str, float]:
        sizes = {name: abs(t.weight * t.spread) for name, t in self._regression.terms.items()}
        return {f"signal:{name}": size / (sum(sizes.values()) or 1) for name, size in sizes.items()}

    def save(self, folder: Path) -> None:
        (folder / _REGRESSION).write_text(self._regression.model_dump_json(indent=2), "utf-8")
        (folder / _PAIRS).write_text(json.dumps(sorted(self.fitted_on)), "utf-8")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        regression = Regression.model_validate_json((folder / _REGRESSION).read_bytes())
        return cls(card, regression, json.loads((folder / _PAIRS).read_bytes()))

    def _signals(self, pairs: Pairs) -> pd.DataFrame:
        bases = self._load_bases(self.card.bases)
        return signals(pairs.texts, [base.predict_proba(pairs) for base in bases])


def signals(texts: Sequence[tuple[str, str]], scores: Sequence[ArrayLike]) -> pd.DataFrame:
    """A row for each pair. `scores` has the probabilities of one base model, or of two."""
    from dqi_core.nn.sentences import load_sentence_encoder

    names = ["The frame model", "The neural model"] if len(scores) == 2 else ["The base model"]
    log_odds = {
        name: logit(np.clip(np.asarray(p, np.float64), _SUREST, 1 - _SUREST))
        for name, p in zip(names, scores, strict=True)
    }
    questions = sorted({text for pair in texts for text in pair})
    pieces = dict(zip(questions, load_sentence_encoder().piece_vectors(questions), strict=True))
    rows = [_of_texts(pieces[a], pieces[b], word_overlap(a, b)) for a, b in texts]
    return pd.DataFrame(log_odds).join(pd.DataFrame(rows, columns=list(_OF_TEXTS), dtype=float))


def _of_texts(
    first: NDArray[np.float32], second: NDArray[np.float32], overlap: float
) -> list[float]:
    """Each word piece is matched with the closest in the other question, as in BERTScore."""
    cosine = float(_unit(first.mean(axis=0)) @ _unit(second.mean(axis=0)))
    words = [pieces[1:-1] if len(pieces) > 2 else pieces for pieces in (first, second)]
    similarity = _unit(words[0]) @ _unit(words[1]).T
    best = similarity.max(axis=1), similarity.max(axis=0)
    return [
        cosine,
        max(0.0, cosine - _SAME_TOPIC),
        overlap,
        *sorted(float(side.mean()) for side in best),
        *sorted(float(np.quantile(side, _WEAKEST_SHARE)) for side in best),
        *sorted(float(np.log(len(side))) for side in words),
    ]


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
