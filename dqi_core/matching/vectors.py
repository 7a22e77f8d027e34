"""The matching vectors of Zhang, Sun and Wang, M^R and M^L, and ours over elements, M^E."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import StrEnum

from dqi_core.frames.parse import Parse, Span
from dqi_core.matching.words import matching_words

Members = Mapping[str, Iterable[str]]

NO_FRAME = "N/A"  # the paper's frame for the words that are in no other


class Match(StrEnum):
    """How far the two questions agree on one entry of a matching vector."""

    FULL = "matched"
    PARTIAL = "partly matched"
    ONE_SIDED = "one side only"


def match_degree(first: Set[str], second: Set[str], *, bias: float) -> float:
    """Equation 12: Jaccard plus `bias` if both sides have members, -1 if one has, else 0."""
    if first and second:
        return len(first & second) / len(first | second) + bias
    return -1.0 if first or second else 0.0


@dataclass(frozen=True, slots=True)
class Entry:
    """One dimension of a vector: a row of the paper's Table 2 or 3."""

    name: str
    first: tuple[str, ...]  # distinct members, in the order of the text
    second: tuple[str, ...]

    def value(self, bias: float) -> float:
        """The degree to which the two sides match, which is the vector's value at this entry."""
        return match_degree(set(self.first), set(self.second), bias=bias)

    @property
    def match(self) -> Match:
        """Whether the entry is on one side only, or else matches fully or in part."""
        if not (self.first and self.second):
            return Match.ONE_SIDED
        return Match.FULL if set(self.first) == set(self.second) else Match.PARTIAL


def frame_words(parse: Parse) -> Members:
    """R, equations 10 and 11: each frame's words, those of its target and of its elements."""
    spans = defaultdict[str, list[Span]](list)
    for frame in parse.frames:
        spans[frame.frame] += [*frame.target, *frame.elements]
    return _words_by_name(spans, parse)


def word_frames(parse: Parse) -> Members:
    """L, equations 13 and 14: each word's frames, over all its occurrences."""
    words, frames = matching_words(parse), defaultdict[str, list[str]](list)
    for word, names in zip(words, frames_at([word.span for word in words], parse), strict=True):
        if names:
            frames[word.text] += names
    return frames


def frames_at(spans: Sequence[Span], parse: Parse) -> list[list[str]]:
    """The paper's qᵢ: the frames that each word belongs to. `spans` are in the text's order."""
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    names: list[list[str]] = [[] for _ in spans]
    for frame in parse.frames:
        for position in _positions((*frame.target, *frame.elements), starts, ends):
            names[position].append(frame.frame)
    return names


def role_words(parse: Parse) -> Members:
    """The words of each frame element, named like Motion.Source."""
    spans = defaultdict[str, list[Span]](list)
    for frame in parse.frames:
        for element in frame.elements:
            spans[f"{frame.frame}.{element.name}"].append(element)
    return _words_by_name(spans, parse)


def entries(members_of: Callable[[Parse], Members], first: Parse, second: Parse) -> list[Entry]:
    """M^R from `frame_words`, M^L from `word_frames` or M^E from `role_words`, without the
    dimensions that neither question has."""
    sides = members_of(first), members_of(second)
    return [
        Entry(name, *(tuple(dict.fromkeys(side.get(name, ()))) for side in sides))
        for name in {**sides[0], **sides[1]}
    ]


def vector(rows: Iterable[Entry], *, bias: float) -> dict[str, float]:
    """A matching vector as name → value, without its zeros."""
    return {row.name: value for row in rows if (value := row.value(bias))}


def _words_by_name(spans: Mapping[str, list[Span]], parse: Parse) -> Members:
    words = matching_words(parse)
    starts, ends = [word.span.start for word in words], [word.span.end for word in words]
    found = {name: sorted(_positions(spans[name], starts, ends)) for name in spans}
    return {name: [words[p].text for p in found[name]] for name in found if found[name]}


def _positions(spans: Iterable[Span], starts: Sequence[int], ends: Sequence[int]) -> set[int]:
    """Which of the words with those edges overlap any of `spans`."""
    return {
        position
        for span in spans
        for position in range(bisect_right(ends, span.start), bisect_left(starts, span.end))
    }
