"""Which two parts of a question can change places, with or without changing its meaning.

Only the frames are read, and not the syntax, since the cross-encoder asks of a whole corpus.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from dqi_core.frames.parse import Frame, Parse, Span
from dqi_core.frames.tokens import fold

Swap = tuple[Span, Span]

_LONGEST_FILLER = 4  # words
_JOINER = r"and|or|vs\.?|versus|&|/|,"
_JOINS_TWO = re.compile(r"(?i)\s*(and|or|vs\.?|versus|&)\s+((an?|the)\s+)?")
_HAS_JOINER = re.compile(rf"(?i)(?<![a-z])({_JOINER})(?![a-z])|[,/]")
_SYMMETRIC = re.compile(
    r"(?i)\b(differ|compar|similar|same\b|distance|far\b|between|relat|equal|connect|marr)"
)
_OPENERS = set(
    "a an the my your our his her their its some any to from in on at for with of by into "
    "than about over under after before as without through against".split()
)
_NOT_A_THING = set(
    "i me you we us he him she her it they them this that these those one what which who "
    "whom whose how why when where there is are was were be do does did can should will "
    "would have has not n't if get ever so most more best and or , ?".split()
)


def role_swaps(parse: Parse) -> list[Swap]:
    """Fillers of two roles whose exchange changes the meaning, the most natural first."""
    if _SYMMETRIC.search(parse.text):  # "How far is A from B?" asks the same either way
        return []
    same_frame = (pair for f in parse.frames for pair in combinations(_fillers(f, parse), 2))
    alike = ((a, b) for a, b in _alike(parse) if _roles(a, parse) != _roles(b, parse))
    candidates = dict.fromkeys((min(pair), max(pair)) for pair in (*same_frame, *alike))
    swaps = [
        (a, b)
        for a, b in candidates
        if _distinct(a, b, parse.text) and not _HAS_JOINER.search(parse.text[a.end : b.start])
    ]
    entities = {frame.target[0] for frame in parse.frames if frame.kind == "entity"}
    return sorted(swaps, key=lambda swap: -len(entities.intersection(swap)))


def harmless_swaps(parse: Parse) -> list[Swap]:
    """Two things of one kind around "and" or "or", whose order does not matter."""
    return [
        (a, b)
        for a, b in _alike(parse)
        if _distinct(a, b, parse.text) and _JOINS_TWO.fullmatch(parse.text[a.end : b.start])
    ]


def swapped(text: str, swap: Swap) -> str:
    """The text with the two spans exchanged."""
    a, b = swap
    return text[: a.start] + b.of(text) + text[a.end : b.start] + a.of(text) + text[b.end :]


def _fillers(frame: Frame, parse: Parse) -> Iterator[Span]:
    """Each role's short noun phrase, without the words that mark the role ("from the")."""
    for element in {element.name: element for element in frame.elements}.values():
        tokens = [token for token in parse.tokens if token.overlaps(element)]
        while tokens and fold(tokens[0].of(parse.text)) in _OPENERS:
            tokens.pop(0)
        words = {fold(token.of(parse.text)) for token in tokens}
        is_target = any(map(element.overlaps, frame.target))
        if 0 < len(tokens) <= _LONGEST_FILLER and not is_target and not words & _NOT_A_THING:
            yield Span(tokens[0].start, tokens[-1].end)


def _alike(parse: Parse) -> Iterator[Swap]:
    """Two entities of one type, two nouns or two adjectives, in the order of the text."""
    kinds = {
        frame.target[0]: frame.frame if frame.kind == "entity" else (frame.lexical_unit or "")[-2:]
        for frame in parse.frames
        if frame.kind == "entity" or (frame.lexical_unit or "").endswith((".n", ".a"))
    }
    things = sorted(span for span in kinds if fold(span.of(parse.text)) not in _NOT_A_THING)
    return ((a, b) for a, b in combinations(things, 2) if kinds[a] == kinds[b])


def _roles(span: Span, parse: Parse) -> set[tuple[int, str]]:
    return {
        (number, element.name)
        for number, frame in enumerate(parse.frames)
        for element in frame.elements
        if element.overlaps(span)
    }


def _distinct(a: Span, b: Span, text: str) -> bool:
    """Apart from each other, and not the same words."""
    return bool(text[a.end : b.start].strip()) and fold(a.of(text)) != fold(b.of(text))
