"""Traits: the yes-or-no properties of a pair that need neither its label nor a score.

A trait is named KIND:VALUE, such as `tag:number differs`, `frame:Motion` or `word:best`. A tag is
one kind of trait, and a slice is the pairs that have a few traits in common.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix, hstack

from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import tokenize
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, State
from dqi_core.matching.vectors import frame_words, role_words
from dqi_core.matching.words import NEGATIONS, matching_words

TAGS = (
    "entity differs",
    "number differs",
    "negation on one side",
    "roles swapped",
    "question word differs",
    "one side has an extra constituent",
    "no frames",
    "very unequal lengths",
)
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


def traits_of(first: Parse, second: Parse) -> list[str]:
    """A parsed pair's traits: all but those that a table's columns give."""
    return _traits(first, second, tags(first, second))


def traits_of_texts(first: str, second: str) -> list[str]:
    """The traits of a pair that has not been parsed. Only the tokenizer runs."""
    a, b = (Parse(text, (), tokenize(text)) for text in (first, second))
    return _traits(a, b, _tags_of_texts(a, b))


def _traits(first: Parse, second: Parse, found_tags: list[str]) -> list[str]:
    words = [word.text for parse in (first, second) for word in matching_words(parse)]
    length = next((name for top, name in _LENGTHS.items() if len(words) / 2 < top), "25 or more")
    return [
        *(f"tag:{tag}" for tag in found_tags),
        *(f"word:{word}" for word in set(words)),
        *(f"frame:{frame}" for frame in frame_words(first).keys() | frame_words(second).keys()),
        *(f"role:{role}" for role in role_words(first).keys() | role_words(second).keys()),
        f"length:{length}",
    ]


def tags(first: Parse, second: Parse) -> list[str]:
    """The kinds of difference that the two questions' alignment shows, in the order of `TAGS`."""
    alignment = align(first, second)
    holds = {
        "entity differs": alignment.names.state is not State.SAME,
        "number differs": alignment.numbers.state is not State.SAME,
        "negation on one side": alignment.negation.state is not State.SAME,
        "roles swapped": any(pair.reversed for pair in alignment.frames),
        "question word differs": alignment.asks_for.state is State.DIFFERENT,
        "one side has an extra constituent": any(_adds_a_role(alignment, side) for side in (0, 1)),
        "no frames": not (frame_words(first) and frame_words(second)),
        "very unequal lengths": _very_unequal(first, second),
    }
    return [tag for tag in TAGS if holds[tag]]


def _adds_a_role(alignment: Alignment, side: int) -> bool:
    """Whether one question has most of the other's words, and fills a further role with its own."""
    own, others = alignment.matched[side], alignment.matched[1 - side]
    lone_fillers = (
        filler.text
        for pair in alignment.frames
        for role in pair.roles
        if role.state is State.ONE_SIDE and (filler := role.fillers[side])
    )
    unmatched = alignment.unmatched.values[side]
    is_longer = own < others and others >= 0.75
    return is_longer and any(words in text for text in lone_fillers for words in unmatched)


def _tags_of_texts(first: Parse, second: Parse) -> list[str]:
    """Without an alignment, these tags can still be told from the words alone."""
    a, b = ({word.text for word in matching_words(parse)} for parse in (first, second))
    holds = {
        "number differs": _numbers(first.text, a) != _numbers(second.text, b),
        "negation on one side": NEGATIONS.isdisjoint(a) != NEGATIONS.isdisjoint(b),
        "question word differs": _question_words(a) != _question_words(b),
        "very unequal lengths": _very_unequal(first, second),
    }
    return [tag for tag in holds if holds[tag]]


def _numbers(text: str, words: set[str]) -> set[str]:
    digits = {number.replace(",", "") for number in _NUMBER.findall(text)}
    return digits | {_NUMBER_WORDS[word] for word in words if word in _NUMBER_WORDS}


def _question_words(words: set[str]) -> set[str]:
    return {_QUESTION_WORDS[word] for word in words if word in _QUESTION_WORDS}


def _very_unequal(first: Parse, second: Parse) -> bool:
    shorter, longer = sorted(len(matching_words(parse)) for parse in (first, second))
    return longer >= 2 * shorter > 0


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
