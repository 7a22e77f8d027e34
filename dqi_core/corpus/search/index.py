"""Some pairs' words, targets and roles as columns, and where a query holds in them."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.base.errors import DqiError
from dqi_core.corpus.search.query import (
    Against,
    Evokes,
    Joined,
    Lemma,
    Not,
    Property,
    Query,
    Term,
    Within,
    Words,
)
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import NULLS
from dqi_core.frames.tokens import WholeWords, fold
from dqi_core.matching.facts import PAIR_PROPERTIES, SUFFIXES

Mask = NDArray[np.bool_]
_PARTS_OF_SPEECH = {suffix: name for name, suffix in SUFFIXES.items()}

Evidence = Words | Lemma | Mask  # words to mark in the concordance, or rows of the index's targets


class SearchIndex:
    """The words, targets and roles of some pairs, as columns that a query can test.

    Questions are numbered through the first column of `pairs`, and then through the second. `facts`
    reads one column of the pairs' stored facts, when a query first needs it. Without `facts`, only
    words and phrases can be found.
    """

    def __init__(self, pairs: pd.DataFrame, facts: Callable[[str], pa.Array] | None = None) -> None:
        self.pairs, self._facts = pairs, facts
        columns = pa.table(pairs[["question1", "question2"]].astype(str)).columns[:2]
        chunks = [chunk.cast(pa.large_string()) for column in columns for chunk in column.chunks]
        self.texts = pa.chunked_array(chunks, pa.large_string()).combine_chunks()

    @property
    def has_parses(self) -> bool:
        return self._facts is not None

    @cached_property
    def words(self) -> pd.DataFrame:
        """A row for each word, with the number of its `question`."""
        return self._by_question(self._column("words"))

    @cached_property
    def targets(self) -> pd.DataFrame:
        """A row for each target, with the number of its `question`."""
        return self._by_question(self._column("targets"))

    @cached_property
    def roles(self) -> pd.DataFrame:
        """A row for each role, filled or not expressed, whose `target` is a row of `targets`."""
        facts, count = self._column("roles"), len(self.pairs)
        table: pd.DataFrame = pa.Table.from_struct_array(facts.flatten()).to_pandas()
        firsts = np.searchsorted(self.targets["question"].to_numpy() % count, np.arange(count))
        return table.assign(target=table["target"] + firsts[facts.value_parent_indices()])

    def questions_with(self, term: Term) -> Mask:
        """For each question, whether the term holds there."""
        if isinstance(term, Words):
            return WholeWords([term.text]).in_each(self.texts)
        if isinstance(term, Lemma):
            return self.questions_of(self.words, self.words_with(term))
        if isinstance(term, Property) and term.field in PAIR_PROPERTIES:
            facts, pairs = self._column("properties"), np.zeros(len(self.pairs), bool)
            having = facts.flatten().to_pandas() == f"{term.field}:{term.value}"
            pairs[facts.value_parent_indices().to_numpy()[having]] = True
            return np.tile(pairs, 2)
        return self.questions_of(self.targets, self.targets_with(term))

    def questions_of(self, table: pd.DataFrame, rows: Mask) -> Mask:
        """For each question, whether any of those rows of `words` or `targets` is in it."""
        found = np.zeros(len(self.texts), bool)
        found[table["question"].to_numpy()[rows]] = True
        return found

    def words_with(self, term: Lemma) -> Mask:
        """For each row of `words`, whether it is a form of the lemma."""
        found = _among(self.words["lemma"], [term.lemma])
        return found & _among(self.words["suffix"], [term.suffix]) if term.suffix else found

    def targets_with(self, term: Term) -> Mask:
        """For each row of `targets`, whether the term holds of it."""
        targets = self.targets
        match term:
            case Words(text):
                return _among(targets["target"], [fold(text)])
            case Lemma(lemma, ""):
                return _among(targets["lemma"], [lemma])
            case Lemma(lemma, suffix):
                part_of_speech = Property("pos", _PARTS_OF_SPEECH[suffix])
                return self.targets_with(Lemma(lemma)) & self.targets_with(part_of_speech)
            case Property(field, _) if field in PAIR_PROPERTIES:
                return self.questions_with(term)[targets["question"].to_numpy()]
            case Property(field, value):
                known = targets["properties"].cat.categories
                having = [each for each in known if f"{field}:{value}" in each.split()]
                return _among(targets["properties"], having)
            case Evokes(role="", null=""):
                return _among(targets["frame"], _frames(term))
        return self._targets_with_role(term)

    def _targets_with_role(self, term: Evokes) -> Mask:
        owners, wanted = self.roles["target"].to_numpy(), np.zeros(len(self.roles), bool)
        names = {frame: roles.get(term.role) for frame, roles in _frames(term).items()}
        for name in set(filter(None, names.values())):
            frames = [frame for frame in names if names[frame] == name]
            in_frames = _among(self.targets["frame"], frames)[owners]
            wanted |= in_frames & _among(self.roles["role"], [name])
        if not term.frame:
            wanted = _among(self.roles["role"], [term.role]) if term.role else ~wanted
        rows = self.roles[
            wanted & _among(self.roles["null"], NULLS if term.null == "any" else [term.null])
        ]
        if term.filler:
            words = WholeWords([term.filler])
            written, lemmas = (pa.array(rows[c], pa.large_string()) for c in ("filler", "lemmas"))
            rows = rows[words.in_each(written) | words.in_each(lemmas)]
        found = np.zeros(len(self.targets), bool)
        found[rows["target"].to_numpy()] = True
        return found

    def _column(self, name: str) -> pa.Array:
        if self._facts is None:
            raise DqiError("This query needs the questions' parses, and they are not at hand.")
        return self._facts(name)

    def _by_question(self, facts: pa.Array) -> pd.DataFrame:
        table: pd.DataFrame = pa.Table.from_struct_array(facts.flatten()).to_pandas()
        pair = facts.value_parent_indices().to_numpy()
        # In the facts, side 0 is the question that sorts first.
        swapped = (self.pairs["question1"] > self.pairs["question2"]).to_numpy()
        second = table.pop("side").to_numpy().astype(bool) ^ swapped[pair]
        return table.assign(question=(pair + second * len(self.pairs)).astype(np.int32))


def _frames(term: Evokes) -> dict[str, dict[str, str]]:
    """Each frame that the term names, with its own names for the roles of the term's frame."""
    if term.descendants:
        return bundled_lexicon().descendants(term.frame)
    return {term.frame: {term.role: term.role}}


def _among(column: "pd.Series[str]", values: Collection[str]) -> Mask:
    """`isin` for a column of categories, which it would compare row by row."""
    wanted = np.append(column.cat.categories.isin(list(values)), False)  # a missing value is -1
    return wanted[column.cat.codes.to_numpy()]


@dataclass(frozen=True)
class Finding:
    """Where a query holds, and the evidence to mark. A mask has the shape (2 sides, pairs)."""

    holds: Mask
    evidence: tuple[tuple[Evidence, Mask], ...] = ()

    def only_where(self, holds: Mask) -> "Finding":
        return Finding(holds, tuple((what, where & holds) for what, where in self.evidence))

    def of_pair(self) -> "Finding":
        """True of both questions if it is true of either."""
        return Finding(self.holds | self.holds[::-1], self.evidence)


def evaluate(query: Query, index: SearchIndex, *, by_question: bool = False) -> Finding:
    """Find where a query holds. A term holds of a pair if either question has it.

    by_question: Test each question by itself instead.
    """
    match query:
        case Not(part):
            return Finding(~evaluate(part, index, by_question=by_question).holds)
        case Joined(by, parts):
            found = [evaluate(part, index, by_question=by_question) for part in parts]
            holds = _joined(by, [each.holds for each in found])
            return Finding(holds, sum((each.evidence for each in found), ())).only_where(holds)
        case Against(left, right):
            a, b = (evaluate(part, index, by_question=True) for part in (left, right))
            a, b = a.only_where(a.holds & b.holds[::-1]), b.only_where(b.holds & a.holds[::-1])
            return Finding(a.holds, a.evidence + b.evidence).of_pair()
        case Within("both", part):
            each = evaluate(part, index, by_question=True)
            return each.only_where(each.holds & each.holds[::-1])
        case Within("first" | "second" as side, part):
            each = evaluate(part, index, by_question=True)
            is_that_side = np.array([[side == "first"], [side == "second"]])
            found_there = each.only_where(each.holds & is_that_side)
            return found_there if by_question else found_there.of_pair()
        case Within("either", part):
            return evaluate(part, index, by_question=True).of_pair()
    in_questions = _leaf(query, index)
    return in_questions if by_question else in_questions.of_pair()


def _leaf(query: Query, index: SearchIndex) -> Finding:
    """A term, or conditions on one target."""
    if isinstance(query, Property) and query.field in PAIR_PROPERTIES:
        return Finding(index.questions_with(query).reshape(2, -1))
    if isinstance(query, Words | Lemma):
        holds = index.questions_with(query).reshape(2, -1)
        return Finding(holds, ((query, holds),))
    targets = _targets(query, index)
    holds = index.questions_of(index.targets, targets).reshape(2, -1)
    return Finding(holds, ((targets, holds),))


def _targets(query: Query, index: SearchIndex) -> Mask:
    match query:
        case Not(part):
            return ~_targets(part, index)
        case Joined(by, parts):
            return _joined(by, [_targets(part, index) for part in parts])
        case Within("target", part):
            return _targets(part, index)
        case Within() | Against():
            raise DqiError(
                "Square brackets hold conditions on one target, so vs, both, either, first and "
                "second cannot be inside them. Write those outside, as in "
                "both(Commerce_buy[voice:passive])."
            )
    return index.targets_with(query)


def _joined(by: str, masks: list[Mask]) -> Mask:
    joined: Mask = reduce(np.logical_and if by == "and" else np.logical_or, masks)
    return joined
