"""Running a suite: each test's failure rate, and the limits that make it a pass or a failure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.progress import Progress
from dqi_core.base.wording import count
from dqi_core.behaviour.generating import TRAINED_ON, scores_new_pairs
from dqi_core.behaviour.suites import JUDGED_BY, Suite
from dqi_core.leakage import leakage_notes, seen_rows, stored_names, with_held_out_scores
from dqi_core.pairs.columns import RESERVED_COLUMNS, name_key
from dqi_core.pipeline.chunks import chunks_of_pairs
from dqi_core.pipeline.metrics import wilson
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import blend
from dqi_core.pipeline.scorers import OwnColumn, OwnFunction, checked_probabilities
from dqi_core.workspace.datasets import texts_in

ROUNDING = 1e-9  # so that 0.3 is not over 0.1 + 0.2

# The bundled models whose training pairs came partly from the generators that make the tests.
_TRAINED_ON_GENERATED = {"alignment-gbdt", "nli-cosine", "cross-encoder"}
_HOW_A_TABLE_TAKES_IT = (
    "To test a table of predictions, write the suite with `dqi check --export FILE`, score it "
    "with your model, and give that file as --suite, with its column of scores as --scores."
)


@dataclass(frozen=True, eq=False)
class Check:
    """How a model did on a suite of behavioural tests."""

    model: str
    pairs: pd.DataFrame = field(repr=False)
    """A row for each pair that was scored: test, question1, question2, label, p and failed."""
    notes: list[str]
    suite: str = field(repr=False)  # its digest
    unscored: int = 0  # pairs that a table of predictions does not cover
    failures: list[str] = field(default_factory=list)
    """A sentence for each limit that a test broke, if any limits were set."""
    trained_on: list[str] = field(default_factory=list)
    """The tests that come from generators whose pairs the model was trained on."""
    leakage: list[str] = field(default_factory=list, repr=False)
    """Those of the notes which say that the model has learnt from some of these very pairs."""
    _seen: frozenset[str] = field(default=frozenset(), repr=False)  # ids of its training pairs

    @property
    def passed(self) -> bool:
        """Whether every test is within the limits."""
        return not self.failures

    @property
    def failure_rate(self) -> float:
        """The share of all the pairs that failed."""
        return float(self.pairs["failed"].mean())

    @property
    def tests(self) -> pd.DataFrame:
        """A row for each test: name, n, failed, failure_rate and its 95% interval, low to high."""
        counts = self.pairs.groupby("test", sort=False)["failed"].agg(n="size", failed="sum")
        low, high = wilson(counts["failed"], counts["n"])
        rates: pd.DataFrame = counts.assign(
            failure_rate=counts["failed"] / counts["n"], low=low, high=high
        )
        return rates.rename_axis("name").reset_index()

    def to_dict(self) -> dict[str, Any]:
        """What `dqi check --json` prints, and what --against reads."""
        keys = ("passed", "failures", "notes", "suite", "trained_on")
        failed = self.pairs[self.pairs["failed"]]
        tests = [
            test | {"failed_pairs": failed["pair_id"][failed["test"] == test["name"]].tolist()}
            for test in self.tests.to_dict("records")
        ]
        return {"model": self.model, "tests": tests, **{key: getattr(self, key) for key in keys}}

    def cells(self) -> pd.DataFrame:
        """The tests as text."""
        rows = [
            (
                t.name,
                f"{t.n:,}",
                f"{t.failed:,}",
                f"{t.failure_rate:.1%}",
                f"{t.low:.0%} to {t.high:.0%}",
            )
            for t in self.tests.itertuples()
        ]
        cells = pd.DataFrame(rows, columns=["test", "pairs", "failed", "rate", "95% interval"])
        if self.trained_on:
            cells["trained on its kind"] = np.where(
                cells["test"].isin(self.trained_on), "yes", "no"
            )
        return cells


class _SavedTest(BaseModel):
    """One test's failures, as read from saved results."""

    name: str
    failure_rate: float = Field(ge=0, le=1)
    failed_pairs: list[str] | None = None  # their ids, which the first release did not save

    def rate_among(self, pair_ids: "pd.Series[str]") -> float:
        """The failure rate on those of its pairs or, if that is not known, on them all."""
        if self.failed_pairs is None:
            return self.failure_rate
        return float(pd.Index(self.failed_pairs).isin(pair_ids).sum() / len(pair_ids))


class SavedCheck(BaseModel):
    """The part of an earlier `dqi check --json` that `Limits` compares with."""

    tests: list[_SavedTest] = Field(min_length=1)
    suite: str = ""


@dataclass(frozen=True)
class Limits:
    """The highest failure rate that a test may have, outright and against a saved run."""

    max_failure_rate: float | None = None
    saved: SavedCheck | None = None
    tolerance: float = 0.0

    def __post_init__(self) -> None:
        check_share("The highest failure rate", self.max_failure_rate)
        check_share("The tolerance", self.tolerance)

    @property
    def any(self) -> bool:
        """Whether there is a limit at all."""
        return self.max_failure_rate is not None or self.saved is not None

    def check_same_pairs(self, suite: Suite) -> None:
        """Refuse a saved run of other pairs, whose rates could hide a model that got worse.

        The suite may have gained whole tests since.
        """
        if self.saved is None or self.saved.suite in ("", suite.digest):
            return
        is_saved = suite.table["test"].isin([test.name for test in self.saved.tests])
        if replace(suite, table=suite.table[is_saved]).digest != self.saved.suite:
            raise DqiError(
                "The suite's tests, pairs or labels are not those of the saved run, or are in "
                "another order, so the two cannot be compared. Use the same suite, or save a new "
                "run with the model that you trust."
            )

    def applied_to(self, check: Check) -> Check:
        """The check, with a sentence in `failures` for each limit that a test breaks.

        The model's own training pairs do not count, in this run or in the saved one.
        """
        if not self.any:
            return check
        if check.unscored:
            raise DqiError(
                f"{check.model} has no score for {check.unscored:,} of the suite's pairs, so it "
                "can neither pass nor fail. Score every pair of the suite."
            )
        earlier = {test.name: test for test in self.saved.tests} if self.saved else {}
        sizes = check.tests.set_index("name")["n"]
        if missing := [name for name in earlier if name not in sizes]:
            raise DqiError(
                f"The saved run has tests that this one lacks: {', '.join(missing)}. "
                "Use the same suite, or save a new run."
            )
        unseen, failures = _without_training_pairs(check), []
        highest, notes = self.max_failure_rate, list(unseen.notes)
        for test in unseen.tests.to_dict("records"):
            if highest is not None and test["failure_rate"] > highest + ROUNDING:
                failures.append(f"{_fails(test)}, over the limit of {highest:.1%}.")
            if saved := earlier.get(test["name"]):
                rate = saved.failure_rate
                if test["n"] < sizes[saved.name]:
                    pairs = unseen.pairs[unseen.pairs["test"] == saved.name]
                    rate = saved.rate_among(pairs["pair_id"])
                if test["failure_rate"] > rate + self.tolerance + ROUNDING:
                    failures.append(f"{_fails(test)}, up from {rate:.1%} in the saved run.")
        if check._seen and any(test.failed_pairs is None for test in earlier.values()):
            notes.append(
                "The saved run does not say which pairs failed, so its rates are those of whole "
                "tests. Save a new run."
            )
        if earlier and (new := [name for name in sizes.index if name not in earlier]):
            notes.append(f"The saved run lacks these tests, and sets no limit: {', '.join(new)}.")
        return replace(check, failures=failures, notes=notes)


def check_share(name: str, value: float | None) -> None:
    """Refuse a limit that is not from 0 to 1, such as a percentage."""
    if value is not None and not 0 <= value <= 1:
        raise DqiError(f"{name} is {value:g}, but it is a share: give 0 to 1, such as 0.2 for 20%.")


def _without_training_pairs(check: Check) -> Check:
    """The part of a check that a limit applies to, with a note if that is not all of it."""
    if not check._seen:
        return check
    unseen = check.pairs[~check.pairs["pair_id"].isin(check._seen)]
    if unseen.empty:
        raise DqiError(
            f"All the pairs of this suite are among those that {check.model} learnt from, so no "
            "limit can be checked on them. Use other pairs."
        )
    note = (
        f"The limits apply to the {count(len(unseen), 'pair')} of {len(check.pairs):,} that "
        f"{check.model} did not learn from."
    )
    if emptied := [name for name in check.tests["name"] if name not in set(unseen["test"])]:
        note += f" These tests have no such pair, and are not checked: {', '.join(emptied)}."
    return replace(check, pairs=unseen, notes=[*check.notes, note])


def _fails(test: Mapping[Any, Any]) -> str:
    failed = f"{test['failed']:,} of {test['n']:,} pairs ({test['failure_rate']:.1%})"
    return f"The test “{test['name']}” fails on {failed}"


def check(
    pipeline: Pipeline,
    suite: Suite,
    progress: Progress,
    *,
    limits: Limits | None = None,
) -> Check:
    """Score the suite, less any pairs that were struck out, and give each test's failure rate.

    With `limits`, the result also says whether it passed.
    """
    suite = suite.without_struck()
    if limits:
        limits.check_same_pairs(suite)
    found = check_scores(pipeline, suite, suite_scores(pipeline, suite, progress))
    if found.pairs.empty:
        raise DqiError(
            f"{found.model} has no score for any of these pairs. {_HOW_A_TABLE_TAKES_IT}"
        )
    return limits.applied_to(found) if limits else found


def check_if_live(pipeline: Pipeline, suite: Suite, progress: Progress) -> Check | None:
    """`check` for a caller who can do without it: None if the pipeline cannot score the suite."""
    scores = scores_if_live(pipeline, suite, progress)
    return None if scores is None else check_scores(pipeline, suite.without_struck(), scores)


def scores_if_live(pipeline: Pipeline, suite: Suite, progress: Progress) -> pd.DataFrame | None:
    """`suite_scores`, or None if a user's function fails on these pairs, which are new to it.

    Such a function may only look its scores up, and nobody asked for it to be tested.
    """
    try:
        return suite_scores(pipeline, suite, progress)
    except Exception:
        if any(isinstance(model, OwnFunction) for model in pipeline.models()):
            return None
        raise


def suite_scores(pipeline: Pipeline, suite: Suite, progress: Progress) -> pd.DataFrame:
    """Return both models' scores for each pair, and for the exchanged pairs of the order test.

    α and the threshold change none of these, so a page can keep them.
    """
    columns = ["p_gbdt", "p_neural"]
    scored = pipeline.score_table(suite.table, progress=progress).table
    # The order test compares two scores, which must both come from the model as it is stored.
    held_out = with_held_out_scores(pipeline, scored)[columns]
    scores = held_out.mask(suite.by_exchange, scored[columns], axis=0)
    # Not through the cache, which has one score for a pair in either order.
    turned = suite.table[suite.by_exchange & scores_new_pairs(pipeline)]
    texts, parts = [pair[::-1] for pair in texts_in(turned)], []
    for rows in chunks_of_pairs(turned) or [range(0)]:  # a page can stop at each report
        parts.append(pipeline.score_few(texts[rows.start : rows.stop])[columns])
        if rows:
            progress("Scoring the pairs in the other order", rows.stop, len(texts))
    exchanged = pd.concat(parts)
    return scores.join(exchanged.set_axis(turned.index).add_prefix("exchanged_"))


def check_scores(pipeline: Pipeline, suite: Suite, scores: pd.DataFrame) -> Check:
    """Turn `suite_scores` into a `Check`, at the pipeline's α and threshold.

    `scores` may have more pairs than `suite`.
    """
    table, by_exchange = suite.table, suite.by_exchange
    scores, threshold = scores.loc[table.index], pipeline.threshold
    p, exchanged = (_blended(scores, prefix, pipeline.alpha) for prefix in ("", "exchanged_"))
    expected = (exchanged > threshold).where(by_exchange, table["label"].eq(1).fillna(False))
    pairs = table[["test", "question1", "question2", "label", "pair_id"]]
    pairs = pairs.assign(p=p, failed=(p > threshold) != expected.astype(bool))
    (gbdt, neural), judged = pipeline.names, pairs[~by_exchange]
    leakage = leakage_notes(pipeline, judged)
    notes = [*suite.notes, leakage_note([pipeline], suite), *leakage]
    found = Check(
        gbdt if pipeline.alone else f"{gbdt} and {neural}",
        pairs[p.notna() & (exchanged.notna() | ~by_exchange)],
        list(filter(None, notes)),
        suite.digest,
        int((p.isna() & ~by_exchange).sum()),
        trained_on=_trained_on(suite) if _trained_on_generated([pipeline]) else [],
        leakage=leakage,
        _seen=frozenset(judged["pair_id"][seen_rows(pipeline, judged)]),
    )
    if not found.unscored:
        return found
    note = f"{found.model} has no score for {found.unscored:,} of the {len(table):,} pairs."
    return replace(found, notes=[*found.notes, note])


def column_as_model(suite: Suite, column: str, threshold: float | None) -> Pipeline:
    """The pipeline whose scores are one of the suite's own columns."""
    own = [
        name for name in suite.table.columns if name not in (*RESERVED_COLUMNS, "test", JUDGED_BY)
    ]
    # A file's column that has one of our own names, such as p, is read under a longer one.
    found = [name for name in own if name_key(name.removesuffix("_original")) == name_key(column)]
    if not found:
        raise unknown("column of scores", column, own or ["(the suite has no other column)"])
    cells = suite.table[found[0]].str.strip().replace("", "nan")
    who, texts = f"The column {column!r}", texts_in(suite.table)
    values = checked_probabilities(cells, texts, who, may_lack=True)
    by_row = pd.Series(values, suite.table.index).reindex(range(suite.table.index.max() + 1))
    return Pipeline(model=OwnColumn(column, np.asarray(by_row, np.float64)), threshold=threshold)


def leakage_note(pipelines: Iterable[Pipeline], suite: Suite) -> str:
    """Name the tests whose generators any of the models was trained on, or else return ""."""
    names, tests = _trained_on_generated(pipelines), _trained_on(suite)
    if not (names and tests):
        return ""
    fair = [test for test in suite.table["test"].unique() if test not in tests]
    return (
        f"{' and '.join(names)} {'were' if len(names) > 1 else 'was'} trained on pairs from the "
        f"generators of these tests, so their rates are flattering: {', '.join(tests)}. "
        + (f"That is not so of {', '.join(fair)}. " if fair else "")
        + "A suite of your own is a fairer test."
    )


def _trained_on_generated(pipelines: Iterable[Pipeline]) -> list[str]:
    names = dict.fromkeys(name for pipeline in pipelines for name in stored_names(pipeline))
    return [name for name in names if name in _TRAINED_ON_GENERATED]


def _trained_on(suite: Suite) -> list[str]:
    tests = suite.table["test"].unique() if suite.generated else ()
    return [test for test in tests if test in TRAINED_ON]


def _blended(scores: pd.DataFrame, prefix: str, alpha: float) -> "pd.Series[float]":
    gbdt, neural = (
        scores[prefix + column].to_numpy(np.float64) for column in ("p_gbdt", "p_neural")
    )
    return pd.Series(blend(gbdt, neural, alpha), scores.index)
