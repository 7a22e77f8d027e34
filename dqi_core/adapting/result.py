"""What adapting gives: the figures before and after, and the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.behaviour.checking import Check, check_scores, scores_if_live
from dqi_core.behaviour.generating import suite_for
from dqi_core.behaviour.suites import Suite
from dqi_core.evaluation.figures import TITLES, Estimate, Figures, in_words
from dqi_core.models.adapted import Head, evidence_on
from dqi_core.models.card import (
    ADAPTED,
    BEFORE,
    CROSS_VALIDATED,
    KEEPS_VERDICTS,
    ModelCard,
    TrainingData,
)
from dqi_core.models.interfaces import Probabilities
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import OwnColumn, StoredModel
from dqi_core.pipeline.selection import PairInput
from dqi_core.pipeline.workers import chunks_of
from dqi_core.workspace import models
from dqi_core.workspace.datasets import texts_in

FAILURE_RATE = "behavioural_failure_rate"  # among the scores on a card


@dataclass(frozen=True, eq=False)
class Behaviour:
    """The behavioural tests that `dqi check` would run on some pairs, with the base's results."""

    suite: Suite
    before: Check
    _evidence: dict[str, pd.DataFrame]  # as the pairs are, and with the order test's exchanged

    @classmethod
    def of(cls, base: Pipeline, pairs: PairInput, progress: Progress) -> "Behaviour | None":
        """None if the base cannot score new pairs, or none of the questions suits a test."""
        if (suite := suite_for(pairs, [base], progress)) is None:
            return None
        suite = suite.without_struck()
        if (scores := scores_if_live(base, suite, progress)) is None:
            return None
        turned = suite.table.rename(columns={"question1": "question2", "question2": "question1"})
        exchanged = scores.filter(like="exchanged_").set_axis(["p_gbdt", "p_neural"], axis=1)
        tables = {
            "": suite.table.join(scores),
            "exchanged_": turned.join(exchanged)[suite.by_exchange],
        }
        evidence = {key: evidence_of(base, table, progress) for key, table in tables.items()}
        return cls(suite, check_scores(base, suite, scores), evidence)

    def failure_rates(self, head: Head) -> tuple[float, float]:
        """The base's failure rate, and that of a head on top of it. No model runs again."""
        scores = pd.DataFrame(index=self.suite.table.index)
        for prefix, evidence in self._evidence.items():
            p = pd.Series(head.probabilities(evidence), evidence.index)
            scores[f"{prefix}p_gbdt"] = scores[f"{prefix}p_neural"] = p
        adapted = Pipeline(model=OwnColumn("adapted"), threshold=head.threshold)
        return self.before.failure_rate, check_scores(adapted, self.suite, scores).failure_rate


@dataclass(frozen=True, eq=False)
class Adaptation:
    """An adapted model, and how it does by cross-validation. It can be passed as `model=`."""

    _before: Figures = field(repr=False)
    _after: Figures = field(repr=False)
    _base: Pipeline = field(repr=False)
    _head: Head = field(repr=False)
    _pairs: pd.DataFrame = field(repr=False)  # scored, each with its `fold` and its `adapted` score
    _evidence: pd.DataFrame = field(repr=False)  # on those pairs
    _behaviour: Behaviour | None = field(repr=False)
    _failure_rates: tuple[float | None, float | None] = field(repr=False)  # before and after
    notes: list[str]
    name: str | None = None  # None for a model that was not stored
    remembered: bool = False  # by its data set
    outcome: str = ""  # whether its data set now uses it, and why
    fine_tuning: str | None = None  # how a fine-tuned model compared, if one was tried

    @property
    def fitted_on(self) -> frozenset[str]:
        """The ids of the pairs that it was fitted on."""
        return frozenset(self.held_out)

    @cached_property
    def held_out(self) -> Mapping[str, float]:
        """Each of those pairs' probability in cross-validation, by its id."""
        return dict(zip(self._pairs["pair_id"], self._pairs["adapted"], strict=True))

    @property
    def threshold(self) -> float:
        """A pair above it is a duplicate. It was chosen by cross-validation."""
        return self._head.threshold

    @property
    def summary(self) -> str:
        """Whether it is better than the models that it was adapted from, and how it behaves."""
        before, after = (f["balanced_accuracy"].value for f in (self._before, self._after))
        opening = (
            f"By cross-validation on {self._after.n:,} pairs, the balanced accuracy goes from "
            f"{before:.1%} to {after:.1%}."
        )
        gain = self._gain
        if gain.value <= 0:
            finding = "The adapted model is no better."
        elif gain.low <= 0:
            finding = f"A gain of {in_points(gain)} could be chance, so it may be no better."
        else:
            finding = f"That is a gain of {in_points(gain)}."
        if not self._behaviour:
            return f"{opening} {finding}"
        was, now = (f"{rate:.1%}" for rate in self._failure_rates)
        rates = f"stays at {now}" if was == now else f"goes from {was} to {now}"
        tests = f"{len(self._behaviour.before.pairs):,} behavioural tests"
        return f"{opening} {finding} On {tests}, the failure rate {rates}."

    def to_dict(self) -> dict[str, Any]:
        """What `dqi adapt --json` prints."""
        gain, (before, after) = self._gain, self._failure_rates
        tests = len(self._behaviour.before.pairs) if self._behaviour else 0
        return {
            "name": self.name,
            "n": self._after.n,
            "before": {**self._before.values(), "threshold": self._before.threshold},
            "after": {**self._after.values(), "threshold": self.threshold},
            "gain": {"balanced_accuracy": gain.value, "interval": [gain.low, gain.high]},
            "behaviour": {"n": tests, "before": before, "after": after},
            "better": gain.low > 0,
            "remembered": self.remembered,
            "summary": self.summary,
            "outcome": self.outcome,
            "fine_tuning": self.fine_tuning,
            "notes": self.notes,
        }

    def cells(self) -> pd.DataFrame:
        """The figures as text, with a row for before and one for after."""
        rows = dict(zip(("before", "after"), self._scores(), strict=True))
        return figure_cells(rows).drop(columns="pairs")

    def card(self, data: TrainingData) -> ModelCard:
        """The card that it is stored with. Its bases must be stored models."""
        bases = [model for model in self._base.models() if isinstance(model, StoredModel)]
        licences = (line for model in bases for line in models.card(model.name).licences)
        return ModelCard(
            kind=ADAPTED,
            settings={
                "bases": {model.name: model.digest for model in bases},
                "alpha": self._base.alpha,
                "threshold": self.threshold,  # it scales the kept verdicts, so the digest needs it
                KEEPS_VERDICTS: self._head.kept is not None,
            },
            data=data,
            threshold=self.threshold,
            parser_digest=self._base.source.digest if any(m.reads_frames for m in bases) else None,
            scores=dict(zip((BEFORE, CROSS_VALIDATED), self._scores(), strict=True)),
            licences=list(dict.fromkeys(licences)),
        )

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Probabilities:
        """The probability that each (question1, question2) is a duplicate."""
        scores = _base_scores(self._base, self._base.score_few(pairs))
        return self._head.probabilities(evidence_on(pairs, scores, self._base.alpha))

    @property
    def _gain(self) -> Estimate:
        return self._after["balanced_accuracy"].minus(self._before["balanced_accuracy"])

    def _scores(self) -> list[dict[str, float]]:
        sides = zip((self._before, self._after), self._failure_rates, strict=True)
        return [card_scores(figures, rate) for figures, rate in sides]


def evidence_of(base: Pipeline, scored: pd.DataFrame, progress: Progress = silent) -> pd.DataFrame:
    """The evidence on pairs that the pipeline has scored, under their own index."""
    parts = []
    for rows in chunks_of(len(scored)) or [range(0)]:
        progress("Comparing words", rows.start, len(scored))
        chunk = scored.iloc[rows.start : rows.stop]
        parts.append(evidence_on(texts_in(chunk), _base_scores(base, chunk), base.alpha))
    progress("Comparing words", len(scored), len(scored))
    return pd.concat(parts).set_axis(scored.index)


def card_scores(figures: Figures, failure_rate: float | None) -> dict[str, float]:
    """A model's figures and its behavioural failure rate, as a card holds them."""
    found = {"n": figures.n, **figures.values(), FAILURE_RATE: failure_rate}
    known = {key: value for key, value in found.items() if value is not None}
    return known | {"threshold": figures.threshold}


def figure_cells(scores: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """A row of text for each of some `card_scores`, by its title."""
    table = pd.DataFrame([dict(row) for row in scores.values()])
    cells = {"model": list(scores), "pairs": table["n"].map("{:,.0f}".format)}
    for key, title in (TITLES | {FAILURE_RATE: "behavioural failures"}).items():
        if key in table:
            cells[title] = [in_words(key, value) for value in table[key]]
    return pd.DataFrame(cells)


def in_points(gain: Estimate) -> str:
    """A difference between two shares, with its interval."""
    points, low, high = (f"{100 * share:z.1f}" for share in (gain.value, gain.low, gain.high))
    return f"{points} points (95% interval {low} to {high})"


def _base_scores(base: Pipeline, scored: pd.DataFrame) -> list["pd.Series[float]"]:
    """The columns of scores that an adapted model reads: one, if its base is one model alone."""
    return [scored[column] for column in ("p_gbdt", "p_neural")[: 1 if base.alone else 2]]
