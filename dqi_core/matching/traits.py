"""Traits: the yes-or-no properties of a pair that need neither its label nor a score.

A trait is named KIND:VALUE, such as `tag:number differs`, `frame:Motion` or `word:best`. A tag is
one kind of trait, and a slice is the pairs that have a few traits in common.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix, hstack

from dqi_core.frames.parse import Parse
from dqi_core.matching.vectors import Members, frame_words, role_words
from dqi_core.matching.words import NEGATIONS, matching_words

_OVERLAPS = {0.2: "under 0.2", 0.4: "0.2 to 0.4", 0.6: "0.4 to 0.6", 0.8: "0.6 to 0.8"}
_OVERLAPS |= {np.inf: "0.8 or more"}
_LENGTHS = {7: "under 7", 10: "7 to 10", 15: "10 to 15", 25: "15 to 25"}
_OUTCOME_NAMES = re.compile(
    r"label|settled|^(cause|note|saw|time|check):|"
    r"(^|[\W_])(p|y|gold|preds?|predict\w+|proba?|probability|logits?|correct|wrong)($|[\W_])"
)
# In the order in which one is preferred to name a slice that several describe.
_PHRASES = {
    "tag": "{}",
    "column": "{}",
    "word": "has the word “{}”",
    "wor": "WOR {}",
    "length": "{} words long",
    "frame": "has the frame {}",
    "role": "has the role {}",
}

_QUESTION_WORDS = {"which": "what", "whom": "who"} | {
    word: word for word in ("what", "who", "whose", "when", "where", "why", "how")
}
# "One" is left out: it is mostly a pronoun.
_NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate("two three four five six seven eight nine ten".split(), start=2)
}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NUMERIC_ENTITIES = {"CARDINAL", "ORDINAL", "DATE", "TIME", "MONEY", "PERCENT", "QUANTITY"}


def traits_of(first: Parse, second: Parse) -> list[str]:
    """All but those that a table's columns give."""
    a, b = QuestionTraits.of(first), QuestionTraits.of(second)
    length = (a.length + b.length) / 2
    return [
        *(f"tag:{tag}" for tag in tags(a, b)),
        *(f"word:{word}" for word in a.words | b.words),
        *(f"frame:{frame}" for frame in a.frames | b.frames),
        *(f"role:{role}" for role in a.roles | b.roles),
        "length:" + next((name for top, name in _LENGTHS.items() if length < top), "25 or more"),
    ]


class Traits:
    """`matrix` has a row for each pair of `index` and a column for each of `names`."""

    def __init__(self, pairs: pd.DataFrame, of_parses: pa.Array, columns: Sequence[str]) -> None:
        """`of_parses` has each pair's `traits_of`."""
        flat = of_parses.flatten()
        names: list[str] = flat.dictionary.to_pylist()
        parts = [_ones(flat.indices.to_numpy(), of_parses.offsets.to_numpy(), len(names))]
        bands = pd.cut(pairs["wor"], [0, *_OVERLAPS], right=False, labels=list(_OVERLAPS.values()))
        for prefix, values in {
            "wor:": bands,
            **{f"column:{c} = ": pairs[c] for c in columns},
        }.items():
            codes, found = values.mask(values == "").factorize()
            starts = np.append(0, np.cumsum(codes >= 0))
            parts.append(_ones(codes[codes >= 0], starts, len(found)))
            names += [prefix + value for value in found]
        matrix = hstack(parts, format="csc")
        used = sorted(np.flatnonzero(matrix.getnnz(axis=0)), key=names.__getitem__)
        self.index, self.names, self.matrix = pairs.index, [names[n] for n in used], matrix[:, used]
        self._numbers = {name: number for number, name in enumerate(self.names)}

    def having(self, traits: Iterable[str]) -> NDArray[np.bool_]:
        """Which pairs have all of them."""
        wanted, counts = set(traits), np.zeros(len(self.index), np.int16)
        for column in (self._numbers[trait] for trait in wanted if trait in self._numbers):
            start, end = self.matrix.indptr[column : column + 2]
            counts[self.matrix.indices[start:end]] += 1
        return np.asarray(counts == len(wanted))


def leaks_label(column: str, pairs: pd.DataFrame) -> bool:
    """Whether a file's column is, by its name or its values, a label or a model's output."""
    labelled = pairs[pairs["label"].notna()]
    labels = labelled["label"].groupby(labelled[column]).nunique()
    is_the_label = 1 < len(labels) <= 5 and labels.max() == 1 and labelled["label"].nunique() == 2
    return bool(_OUTCOME_NAMES.search(column.casefold()) or is_the_label)


def in_words(traits: Iterable[str]) -> str:
    """A phrase for the pairs that have all these traits."""
    parts = (trait.partition(":") for trait in sorted(traits, key=preference))
    return " and ".join(_PHRASES[kind].format(value) for kind, _, value in parts)


def preference(trait: str) -> tuple[int, str]:
    """A sort key that puts first the traits that best describe a slice."""
    return list(_PHRASES).index(trait.partition(":")[0]), trait


def _ones(columns: NDArray[np.integer], starts: NDArray[np.integer], width: int) -> csc_matrix:
    cells = np.ones(len(columns), np.int8), columns, starts
    return csr_matrix(cells, shape=(len(starts) - 1, width)).tocsc()


@dataclass(frozen=True)
class QuestionTraits:
    """The properties of one question, from which a pair's tags and other traits are found."""

    words: frozenset[str]
    length: int
    frames: frozenset[str]
    roles: dict[str, frozenset[str]]
    entities: frozenset[str]  # their words
    numbers: frozenset[str]
    negated: bool
    asks: frozenset[str]

    @classmethod
    def of(cls, parse: Parse) -> "QuestionTraits":
        words, frames = [word.text for word in matching_words(parse)], frame_words(parse)
        named = {f.frame for f in parse.frames if f.kind == "entity"} - _NUMERIC_ENTITIES
        digits = {number.replace(",", "") for number in _NUMBER.findall(parse.text)}
        return cls(
            frozenset(words),
            len(words),
            frozenset(frames),
            _as_sets(role_words(parse)),
            frozenset(word for name in named for word in frames.get(name, ())),
            frozenset(digits | {_NUMBER_WORDS[word] for word in words if word in _NUMBER_WORDS}),
            not NEGATIONS.isdisjoint(words),
            frozenset(_QUESTION_WORDS[word] for word in words if word in _QUESTION_WORDS),
        )


def _entity_differs(a: QuestionTraits, b: QuestionTraits) -> bool:
    """Judged on the words, since the recogniser often finds a name on one side only."""
    return bool(a.entities - b.words or b.entities - a.words)


def _roles_swapped(a: QuestionTraits, b: QuestionTraits) -> bool:
    shared = sorted(a.roles.keys() & b.roles.keys())
    lost = {role: a.roles[role] - b.roles[role] for role in shared}
    won = {role: b.roles[role] - a.roles[role] for role in shared}
    return any(
        x.partition(".")[0] == y.partition(".")[0] and lost[x] & won[y] and lost[y] & won[x]
        for x, y in combinations(shared, 2)
    )


def _has_extra_constituent(a: QuestionTraits, b: QuestionTraits) -> bool:
    """`a` has most of `b`'s words, and also fills a role with words that `b` lacks."""
    extra = (words for role, words in a.roles.items() if role not in b.roles)
    contains = len(b.words - a.words) <= len(b.words) / 4
    return contains and a.length > b.length and any(w.isdisjoint(b.words) for w in extra)


TAGS: dict[str, Callable[[QuestionTraits, QuestionTraits], bool]] = {
    "entity differs": _entity_differs,
    "number differs": lambda a, b: a.numbers != b.numbers,
    "negation on one side": lambda a, b: a.negated != b.negated,
    "roles swapped": _roles_swapped,
    "question word differs": lambda a, b: a.asks != b.asks,
    "one side has an extra constituent": lambda a, b: (
        _has_extra_constituent(a, b) or _has_extra_constituent(b, a)
    ),
    "no frames": lambda a, b: not (a.frames and b.frames),
    "very unequal lengths": lambda a, b: max(a.length, b.length) >= 2 * min(a.length, b.length) > 0,
}


def tags(first: QuestionTraits, second: QuestionTraits) -> list[str]:
    """The names of the kinds of difference that hold between two questions."""
    return [name for name, holds in TAGS.items() if holds(first, second)]


def _as_sets(members: Members) -> dict[str, frozenset[str]]:
    return {name: frozenset(words) for name, words in members.items()}
