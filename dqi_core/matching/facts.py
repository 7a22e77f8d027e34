"""A pair's facts: the summary of its two parses that slices, searches and Frames read.

They are its traits, frame matches, alternations, targets and words, each as a list. A large data
set's parses do not fit in memory, but its facts do. None depends on the order of the questions.

A side is 0 for the first parse and 1 for the second. Offsets count characters.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.frames.lexical_units import suffix_of
from dqi_core.frames.parse import Frame, Parse, Reading, Span
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment, FramePair, Link, State, Target
from dqi_core.matching.alternation import Alternation, Kind, alternations
from dqi_core.matching.changes import counterparts
from dqi_core.matching.traits import traits_of
from dqi_core.matching.vectors import entries, frame_words
from dqi_core.matching.words import matching_words
from dqi_core.parser.reading import read_text

VERSION = 5  # raise it with any change to a tag, a trait, the alignment or the alternations

_NAME, _TEXT = pa.dictionary(pa.int32(), pa.string()), pa.string()
_SIDE, _SPAN = pa.int8(), {"start": pa.int32(), "end": pa.int32()}

# The ending of a lexical unit's name, for each part of speech that a target can have.
SUFFIXES = {"verb": "v", "noun": "n", "adjective": "a", "adverb": "adv", "preposition": "prep"}
_CONTRASTS = {"question-word": "asks_for", "negation": "negation", "tense": "tense"}
_CONTRASTS |= {"numbers": "numbers", "names": "names"}
PAIR_PROPERTIES = {"differs": tuple(_CONTRASTS)}

_Kinds = dict[frozenset[Target], Kind]  # of the alternation between two targets


def _rows(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


# A side is 0 for the question that sorts first.
SCHEMA = pa.schema(
    {
        "traits": pa.list_(_NAME),
        "matches": _rows(frame=_NAME, match=_NAME),
        "alternations": _rows(
            kind=_TEXT, a=_TEXT, b=_TEXT, words=_TEXT, roles=pa.list_(_TEXT), relation=_TEXT
        ),
        "words": _rows(
            side=_SIDE, word=_NAME, lemma=_NAME, suffix=_NAME, evokes=pa.bool_(), **_SPAN
        ),
        "targets": _rows(
            side=_SIDE, frame=_NAME, target=_NAME, lemma=_NAME, properties=_NAME, **_SPAN
        ),
        "roles": _rows(target=pa.int32(), role=_NAME, filler=_TEXT, lemmas=_TEXT, null=_NAME),
        "counterparts": _rows(first=_NAME, second=_NAME),
        "properties": pa.list_(_NAME),
    }
)


def facts_of(first: Parse, second: Parse) -> dict[str, Any]:
    """One pair's row of `SCHEMA`."""
    sides = sorted((first, second), key=lambda parse: parse.text)
    alignment, alternating = align(*sides), alternations(*sides)
    words, targets, roles = searchable(sides, alignment, alternating)
    return {
        "traits": traits_of(first, second),
        "matches": [(e.name, e.match.value) for e in entries(frame_words, first, second)],
        "alternations": list(map(_alternation_row, alternating)),
        "words": words,
        "targets": targets,
        "roles": roles,
        "counterparts": list(counterparts(sides[0], sides[1], alignment)),
        "properties": _pair_properties(alignment),
    }


class FactTables:
    """Spreads out a column of facts, which has a list for each of `pairs`."""

    def __init__(self, pairs: pd.DataFrame) -> None:
        numbers, self.questions = pd.concat([pairs["question1"], pairs["question2"]]).factorize(
            sort=True
        )
        self._sides = np.sort(numbers.astype(np.int32).reshape(2, -1).T, axis=1)
        self._labels = pairs["label"]

    def by_pair(self, facts: pa.Array) -> pd.DataFrame:
        """A row for each fact, under its pair's index, with the label and questions' numbers."""
        table, pair = _spread(facts)
        labels, (first, second) = self._labels.iloc[pair], self._sides[pair].T
        return table.set_axis(labels.index).assign(
            question1=first, question2=second, label=labels.array
        )

    def by_question(self, facts: pa.Array) -> pd.DataFrame:
        """A row for each fact of each `question`, however many pairs that is in."""
        table, pair = _spread(facts)
        place, numbers = 2 * pair + table.pop("side").to_numpy(), self._sides.ravel()
        is_first = ~pd.Index(numbers).duplicated()
        rows: pd.DataFrame = table.assign(question=numbers[place])[is_first[place]]
        return rows


def _spread(facts: pa.Array) -> tuple[pd.DataFrame, NDArray[np.int64]]:
    table: pd.DataFrame = pa.Table.from_struct_array(facts.flatten()).to_pandas()
    for name, column in table.select_dtypes("category").items():  # or ties would go by the shards
        table[name] = column.cat.reorder_categories(sorted(column.cat.categories))
    return table, facts.value_parent_indices().to_numpy()


def _alternation_row(found: Alternation) -> tuple[object, ...]:
    words = " / ".join(target.lemma for target in found.targets)
    roles = [a if a == b else f"{a} → {b}" for a, b in found.roles]
    return str(found.kind), *found.names, words, roles, found.relation


def _hyphenated(name: str) -> str:
    return name.replace(" ", "-")


# What can be said of one target, each as FIELD:VALUE.
TARGET_PROPERTIES = {
    "voice": ("passive", "active"),
    "pos": (*SUFFIXES, "modal", "other"),
    "roles": tuple(_hyphenated(state) for state in State if state is not State.OPPOSITE),
    "link": tuple(map(_hyphenated, Link)),
    "alternation": tuple(map(str, Kind)),
    "origin": ("framenet", "workbench", "guess"),
}


class WordRow(NamedTuple):
    """A word that is no article or punctuation mark."""

    side: int
    word: str
    lemma: str
    suffix: str  # its part of speech, as in a lexical unit's name
    evokes: bool  # it is in a target
    start: int
    end: int


class TargetRow(NamedTuple):
    """A frame's target, an entity, or a predicate that evokes no frame."""

    side: int
    frame: str | None
    target: str
    lemma: str
    properties: str  # those of TARGET_PROPERTIES that it has, with spaces between them
    start: int
    end: int


class RoleRow(NamedTuple):
    """A role of a frame, with its filler."""

    target: int  # its number among the pair's targets
    role: str
    filler: str
    lemmas: str
    null: str = ""  # if it is not expressed, the kind, which is then the filler too


def searchable(
    parses: Sequence[Parse], alignment: Alignment, alternations: Sequence[Alternation]
) -> tuple[list[WordRow], list[TargetRow], list[RoleRow]]:
    """The words, targets and roles of two aligned parses."""
    all_words: list[WordRow] = []
    targets: list[TargetRow] = []
    roles: list[RoleRow] = []
    kinds = {frozenset(found.targets): found.kind for found in alternations}
    for side, parse in enumerate(parses):
        reading = parse.reading or read_text(parse.text)
        all_words += (words := _words(side, parse, reading))
        for frame, spans, properties in _targets(side, parse, alignment, kinds):
            roles += _roles(len(targets), frame, parse.text, words) if frame else []
            written = " … ".join(span.of(parse.text) for span in spans).lower()
            name, ends = frame.frame if frame else None, (spans[0].start, spans[-1].end)
            targets.append(TargetRow(side, name, written, _lemmas(spans, words), properties, *ends))
    return all_words, targets, roles


def _pair_properties(alignment: Alignment) -> list[str]:
    """Those of PAIR_PROPERTIES that the pair has."""
    states = {value: getattr(alignment, name).state for value, name in _CONTRASTS.items()}
    alike = State.SAME, State.SIMILAR
    return [f"differs:{value}" for value, state in states.items() if state not in alike]


def _words(side: int, parse: Parse, reading: Reading) -> list[WordRow]:
    numbers = {token.start: number for number, token in enumerate(parse.tokens)}
    targets = [span for frame in parse.frames for span in frame.target]
    rows = []
    for word, span in matching_words(parse):
        number, evokes = numbers[span.start], any(map(span.overlaps, targets))
        lemma, suffix = reading.lemmas[number], suffix_of(reading.tags[number])
        rows.append(WordRow(side, word, lemma, suffix, evokes, span.start, span.end))
    return rows


def _targets(
    side: int, parse: Parse, alignment: Alignment, kinds: _Kinds
) -> Iterator[tuple[Frame | None, Sequence[Span], str]]:
    """Each target's frame, spans and properties."""
    aligned = [
        (target, _properties(target, pair, kinds))
        for pair in alignment.frames
        if (target := pair.targets[side])
    ]
    by_index = {target.index: properties for target, properties in aligned}
    for index, frame in enumerate(parse.frames):
        origin = "" if frame.kind == "entity" else f"origin:{frame.origin}"
        yield frame, frame.target, f"{by_index.get(index, '')} {origin}".strip()
    yield from ((None, t.spans, properties) for t, properties in aligned if t.index is None)


def _properties(target: Target, pair: FramePair, kinds: _Kinds) -> str:
    found = {f"pos:{target.part_of_speech}", f"link:{_hyphenated(pair.link)}"}
    if target.part_of_speech == "verb":
        found.add("voice:passive" if target.passive else "voice:active")
    if all(pair.targets) and not pair.minor:
        found |= {f"roles:{_hyphenated(role.state)}" for role in pair.roles}
    if kinds and (kind := kinds.get(frozenset(filter(None, pair.targets)))):
        found.add(f"alternation:{kind}")
    return " ".join(sorted(found))


def _roles(target: int, frame: Frame, text: str, words: Sequence[WordRow]) -> Iterator[RoleRow]:
    for name in dict.fromkeys(element.name for element in frame.elements):
        spans = [element for element in frame.elements if element.name == name]
        yield RoleRow(target, name, " … ".join(s.of(text) for s in spans), _lemmas(spans, words))
    yield from (RoleRow(target, role.name, role.null, "", role.null) for role in frame.unexpressed)


def _lemmas(spans: Sequence[Span], words: Sequence[WordRow]) -> str:
    return " ".join(w.lemma for s in spans for w in words if w.start < s.end and s.start < w.end)
