"""Generating a suite of behavioural tests from the user's own questions."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.behaviour.suites import BY_EXCHANGE, BY_LABEL, JUDGED_BY, Suite
from dqi_core.minimal_pairs import clauses, kinds, order, surface, words
from dqi_core.minimal_pairs.question import Change, Question, Replacements
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import OwnColumn, StoredModel
from dqi_core.pipeline.selection import PairInput, Selection
from dqi_core.workspace.catalogue import is_live
from dqi_core.workspace.datasets import pairs_of, questions_in, with_ids

PER_TEST = 40  # pairs
_WORDS = range(3, 25)  # a longer question has several clauses, and a change to one may not matter
# Two roles with one filler cannot cross.
_REFLEXIVE = re.compile(r"sel(f|ves)\b|each other")
_MOST_SEARCHED = 40_000  # questions
_PARSED_FOR_A_PAIR, _SOUGHT_FOR_A_PAIR = 8, 2  # questions: any, and those that a test seeks

_Row = tuple[str, str, str, int | None]

_TRANSFER = r"\b(sell|buy|purchase|lend|borrow|teach|learn|send|receive|export|import|give)\b"
_TIME = r"\b(before|after|morning|night|today|summer|winter|daily)\b|^(when |how )?(did|will)\b"
# This test changes no question. It fails when exchanging the two changes the verdict.
ORDER = "question order"


class _NoTest(DqiError):
    """None of the questions suits any test."""


class Kind(NamedTuple):
    """A test whose pairs are a question and a changed copy of it."""

    duplicate: bool  # whether the two should be called duplicates
    changes: tuple[Change, ...]  # of their edits, only those that agree with `duplicate` are used
    seek: str = ""  # a pattern for questions that the change may apply to, if those are rare


KINDS = {
    "passive": Kind(True, (clauses.voice,), r"ed by\b|^(\w+ )?(does|did|can|will) (?!I |you |it )"),
    "converse": Kind(True, (clauses.converse, clauses.named_transfer, order.comparison), _TRANSFER),
    "moved phrase": Kind(True, (order.crossed_roles,), r"\bfrom (\w+ ){1,3}to\b|\bin \w+\?$"),
    "synonym": Kind(True, (words.antonyms_and_synonyms,)),
    "contraction": Kind(True, (surface.contraction,)),
    "typo": Kind(True, (surface.typo,)),
    "letter case": Kind(True, (surface.letter_case,)),
    "crossed roles": Kind(
        False, (order.crossed_roles, order.comparison, clauses.voice, clauses.converse), r"\bthan\b"
    ),
    "negation": Kind(False, (words.negation, surface.negated_verb), r"^why\b|^wh\w+ .*\bshould\b"),
    "antonym": Kind(False, (words.antonyms_and_synonyms,)),
    "another name": Kind(False, (words.names,), r"(?-i:[a-z] [A-Z][a-z])"),
    "another number": Kind(False, (words.numbers,), r"\b\d+\b"),
    "another time": Kind(False, (words.times,), _TIME),
}
TESTS = [
    *(name for name, kind in KINDS.items() if kind.duplicate),
    ORDER,
    *(name for name, kind in KINDS.items() if not kind.duplicate),
]
# The tests that share an edit with the generated training pairs.
TRAINED_ON = {name for name, kind in KINDS.items() if set(kind.changes) & set(kinds.KINDS.values())}


def suite_from_data(
    data: str, source: ParseSource, progress: Progress, *, per_test: int = PER_TEST
) -> Suite:
    """Generate a suite from a data set's questions, with up to `per_test` pairs for each test."""
    return _suite_from_pairs(pairs_of(data), source, progress, per_test)


def suite_for(pairs: PairInput, pipelines: Sequence[Pipeline], progress: Progress) -> Suite | None:
    """The usual suite for some pairs, if one can be made and the pipelines can take it."""
    if not all(map(scores_new_pairs, pipelines)):
        return None
    table = pairs_of(pairs.data) if isinstance(pairs, Selection) else pairs.table
    try:
        return _suite_from_pairs(table, pipelines[0].source, progress, PER_TEST)
    except _NoTest:
        return None


def scores_new_pairs(pipeline: Pipeline) -> bool:
    """False if either of its models is a table or a column of predictions, or is built on one."""
    return all(
        is_live(model.name) if isinstance(model, StoredModel) else not isinstance(model, OwnColumn)
        for model in pipeline.models()
    )


def _suite_from_pairs(
    pairs: pd.DataFrame, source: ParseSource, progress: Progress, per_test: int
) -> Suite:
    pairs = pairs.query("problem == ''").sort_values("pair_id")[: _MOST_SEARCHED // 2]
    return suite_from_questions(
        questions_in(pairs), source, progress, per_test=per_test, pairs=pairs
    )


def suite_from_questions(
    texts: Iterable[str],
    source: ParseSource,
    progress: Progress,
    *,
    per_test: int = PER_TEST,
    pairs: pd.DataFrame | None = None,
) -> Suite:
    """Up to `per_test` pairs for each test. The same questions always give the same suite.

    The test of order takes the user's own `pairs` if there are any, and generated ones if not.
    """
    if per_test < 1:
        raise DqiError(f"A test needs at least one pair, not {per_test}.")
    chosen = _worth_parsing(texts, per_test)
    questions = [Question(parse) for parse in source.parses(chosen, progress).values()]
    rows = [
        row
        for name, kind in KINDS.items()
        for row in islice(_rows(name, kind, questions), per_test)
    ]
    if not rows:
        raise _NoTest(
            f"No test could be made: the tests need questions of {_WORDS[0]} to {_WORDS[-1]} words."
        )
    columns = ["test", "question1", "question2", "label"]
    table = pd.DataFrame(rows, columns=columns).astype({"label": "Int8"})
    to_exchange = table.sample(frac=1, random_state=0) if pairs is None else pairs
    exchanged = to_exchange[:per_test].assign(test=ORDER)[columns]
    table = pd.concat(
        [table.assign(**{JUDGED_BY: BY_LABEL}), exchanged.assign(**{JUDGED_BY: BY_EXCHANGE})]
    )
    table = table.sort_values(
        "test", key=lambda t: t.map(TESTS.index), kind="stable", ignore_index=True
    )
    empty = [name for name in TESTS if name not in set(table["test"])]
    notes = [f"None of these questions suits the test of {', '.join(empty)}."] if empty else []
    return Suite(with_ids(table.assign(problem="")), notes)


def _worth_parsing(texts: Iterable[str], per_test: int) -> list[str]:
    """A fixed random sample, and for each rare construction some questions that may have it."""
    usable = {text for text in texts if len(text.split()) in _WORDS and not _REFLEXIVE.search(text)}
    shuffled = sorted(usable, key=lambda text: (zlib.crc32(text.encode()), text))[:_MOST_SEARCHED]
    chosen = shuffled[: _PARSED_FOR_A_PAIR * per_test]
    for pattern in (re.compile(kind.seek, re.IGNORECASE) for kind in KINDS.values() if kind.seek):
        chosen += islice(filter(pattern.search, shuffled), _SOUGHT_FOR_A_PAIR * per_test)
    return list(dict.fromkeys(chosen))


def _rows(name: str, kind: Kind, questions: Sequence[Question]) -> Iterator[_Row]:
    """At most one pair from each question, so that a test's pairs are independent."""
    replacements, seen = Replacements.of(questions, seed=0), set()
    for question in questions:
        pairs = [
            (edit.original or question.text, edit.text)
            for change in kind.changes
            for edit in change(question, replacements)
            if edit.duplicate == kind.duplicate
        ]
        if new := [pair for pair in pairs if pair[0] != pair[1] and frozenset(pair) not in seen]:
            first, second = replacements.rng.choice(new)
            seen.add(frozenset((first, second)))
            yield name, first, second, int(kind.duplicate)
