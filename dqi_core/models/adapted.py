"""`adapted`: the kind of model that `dqi adapt` makes."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel
from scipy.special import expit, logit

from dqi_core.frames.parse import Parse
from dqi_core.matching.phrase_vectors import unit
from dqi_core.matching.reading import as_read
from dqi_core.matching.small_changes import KINDS, small_change
from dqi_core.matching.words import word_overlap
from dqi_core.models.card import FITTED_PAIRS_FILE, KEEPS_VERDICTS, ModelCard
from dqi_core.models.interfaces import Explanation, Pairs, Probabilities, Scorer

MOST_PAIRS = 5_000  # to fit on; more add nothing to so small a model
_REGRESSION, _KEPT, _HELD_OUT = "regression.json", "kept-verdicts.json", "held-out-scores.json"

# Beside its signals, the evidence on a pair has its kind of small change and the base's P.
CHANGE, BASE = "change", "base"
NETWORK = "The fine-tuned network"
_KEPT_TERM = "A small change, which the base model decides"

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
    def fit(cls, evidence: pd.DataFrame, labels: ArrayLike) -> Self:
        """Fit the regression to the signals in `evidence`. The labels must be of both kinds."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        signals = evidence.drop(columns=[CHANGE, BASE], errors="ignore")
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


class KeptVerdicts(BaseModel, frozen=True):
    """The base's verdicts on small changes, which stand unless the labels have overruled them.

    A few hundred labels have hardly a reversed role or a changed dose among them. The regression
    learns that alike wording means a duplicate, and so gets nearly all such pairs wrong.
    """

    base_threshold: float
    overruled: list[tuple[str, bool]] = []  # a kind of change, and the base's verdict on it

    def stand_for(self, evidence: pd.DataFrame) -> NDArray[np.bool_]:
        """Which pairs keep the base's verdict."""
        cases = zip(evidence[CHANGE], evidence[BASE] > self.base_threshold, strict=True)
        return np.array([bool(case[0]) and case not in self.overruled for case in cases], bool)

    def applied_to(
        self, p: Probabilities, evidence: pd.DataFrame, threshold: float
    ) -> Probabilities:
        """Give those pairs the base's probability, scaled so that its threshold is `threshold`."""
        base_threshold = np.clip(self.base_threshold, 1e-12, 1 - 1e-12)
        scaled = np.interp(evidence[BASE], [0, base_threshold, 1], [0, threshold, 1])
        return np.where(self.stand_for(evidence), scaled, p)


@dataclass(frozen=True)
class Head:
    """What turns the evidence on a pair into its probability."""

    regression: Regression
    kept: KeptVerdicts | None  # None if the regression decides every pair
    threshold: float

    def probabilities(self, evidence: pd.DataFrame) -> Probabilities:
        """Return each pair's probability, or NaN for a pair that a base has no score for."""
        p = self.regression.probabilities(evidence)
        return self.kept.applied_to(p, evidence, self.threshold) if self.kept else p


class Adapted:
    """A logistic regression, fitted to your labels, over models' scores and text similarities.

    Make one with `dqi adapt --data mine --name mine`. Its folder holds only the regression, and
    its card names the base models, which it runs for each new pair.
    """

    def __init__(
        self,
        card: ModelCard,
        head: Head,
        fitted_on: Collection[str],
        held_out: Mapping[str, float],
    ) -> None:
        self.card, self.head = card, head
        self.fitted_on, self.held_out = frozenset(fitted_on), held_out

    def find_bases_with(self, load: Callable[[Mapping[str, str]], list[Scorer]]) -> None:
        self._load_bases = load

    def predict_proba(self, pairs: Pairs) -> Probabilities:
        return self.head.probabilities(self._evidence(pairs))

    def explain(self, first: Parse, second: Parse) -> Explanation:
        pair = Pairs([(first.text, second.text)], {first.text: first, second.text: second})
        evidence, head = self._evidence(pair), self.head
        if head.kept and head.kept.stand_for(evidence)[0]:
            log_odds = float(_log_odds(head.probabilities(evidence))[0])
            terms = {_KEPT_TERM: log_odds - head.regression.intercept}
        else:
            contributions = head.regression.contributions(evidence).iloc[0]
            terms = {str(name): float(value) for name, value in contributions.items()}
        values = {f"signal:{name}": value for name, value in terms.items() if value}
        return Explanation(head.regression.intercept, values)

    def importance(self) -> dict[str, float]:
        sizes = {name: abs(t.weight * t.spread) for name, t in self.head.regression.terms.items()}
        return {f"signal:{name}": size / (sum(sizes.values()) or 1) for name, size in sizes.items()}

    def save(self, folder: Path) -> None:
        for name, part in ((_REGRESSION, self.head.regression), (_KEPT, self.head.kept)):
            if part:
                (folder / name).write_text(part.model_dump_json(indent=2), "utf-8")
        (folder / FITTED_PAIRS_FILE).write_text(json.dumps(sorted(self.fitted_on)), "utf-8")
        (folder / _HELD_OUT).write_text(json.dumps(self.held_out, sort_keys=True), "utf-8")

    @classmethod
    def load(cls, card: ModelCard, folder: Path) -> Self:
        regression = Regression.model_validate_json((folder / _REGRESSION).read_bytes())
        kept, held_out = None, {}  # as in the first release
        if card.settings.get(KEEPS_VERDICTS):
            kept = KeptVerdicts.model_validate_json((folder / _KEPT).read_bytes())
        if KEEPS_VERDICTS in card.settings:
            held_out = json.loads((folder / _HELD_OUT).read_bytes())
        fitted_on = json.loads((folder / FITTED_PAIRS_FILE).read_bytes())
        return cls(card, Head(regression, kept, card.threshold), fitted_on, held_out)

    def _evidence(self, pairs: Pairs) -> pd.DataFrame:
        scores = [base.predict_proba(pairs) for base in self._load_bases(self.card.bases)]
        network = scores.pop() if self.card.settings.get("fine_tuned") else None
        found = evidence_on(pairs.texts, scores, self.card.settings.get("alpha", 0.5))
        return found if network is None else with_network(found, network)


def evidence_on(
    texts: Sequence[tuple[str, str]], scores: Sequence[ArrayLike], alpha: float
) -> pd.DataFrame:
    """A row for each pair: its signals, `CHANGE` and `BASE`.

    `scores` has the probabilities of one base model, or of the two that `alpha` blends.
    """
    from dqi_core.nn.sentences import load_sentence_encoder

    names = ["The frame model", "The neural model"] if len(scores) == 2 else ["The base model"]
    of_bases = pd.DataFrame({name: _log_odds(p) for name, p in zip(names, scores, strict=True)})
    texts = [as_read(*pair) for pair in texts]  # or a shared opening would make any two look alike
    questions = sorted({text for pair in texts for text in pair})
    pieces = dict(zip(questions, load_sentence_encoder().piece_vectors(questions), strict=True))
    rows = [_of_texts(pieces[a], pieces[b], word_overlap(a, b)) for a, b in texts]
    changes = np.array([small_change(*pair) for pair in texts], str)
    gbdt, neural = (np.asarray(scores[place], np.float64) for place in (0, -1))
    return of_bases.join(pd.DataFrame(rows, columns=list(_OF_TEXTS), dtype=float)).assign(
        **{f"They differ in {kind}": (changes == kind).astype(float) for kind in KINDS},
        **{CHANGE: changes, BASE: gbdt + alpha * (neural - gbdt)},
    )


def with_network(evidence: pd.DataFrame, p: ArrayLike) -> pd.DataFrame:
    """The evidence with one more signal: a fine-tuned network's probabilities."""
    return evidence.assign(**{NETWORK: _log_odds(p)})


def _log_odds(p: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(logit(np.clip(np.asarray(p, np.float64), _SUREST, 1 - _SUREST)))


def _of_texts(
    first: NDArray[np.float32], second: NDArray[np.float32], overlap: float
) -> list[float]:
    """Each word piece is matched with the closest in the other question, as in BERTScore."""
    cosine = float(unit(first.mean(axis=0)) @ unit(second.mean(axis=0)))
    words = [pieces[1:-1] if len(pieces) > 2 else pieces for pieces in (first, second)]
    similarity = unit(words[0]) @ unit(words[1]).T
    best = similarity.max(axis=1), similarity.max(axis=0)
    return [
        cosine,
        max(0.0, cosine - _SAME_TOPIC),
        overlap,
        *sorted(float(side.mean()) for side in best),
        *sorted(float(np.quantile(side, _WEAKEST_SHARE)) for side in best),
        *sorted(float(np.log(len(side))) for side in words),
    ]
