"""What people's parses of one question say, in a form that can be compared.

Spans are compared as words, so it does not matter whether "pick up" is one span or two. Names and
dates come from spaCy and not from the annotator, so they are left out, as are confidences.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dqi_core.frames.parse import Frame, Parse
from dqi_core.frames.tokens import words_in

Words = tuple[int, ...]


class Role(NamedTuple):
    """A role with the words that fill it, or else with the kind of its null instantiation."""

    name: str
    words: Words
    null: str = ""


class Annotated(NamedTuple):
    """One frame of a parse."""

    target: Words
    frame: str
    roles: frozenset[Role]


def annotation_of(parse: Parse) -> frozenset[Annotated]:
    """Equal for two parses of a text exactly when they agree."""
    return frozenset(annotated(frame, parse) for frame in parse.frames if frame.kind != "entity")


def annotated(frame: Frame, parse: Parse) -> Annotated:
    """One of the parse's frames. A role in several pieces is one role."""
    roles = {Role(role.name, (), role.null) for role in frame.unexpressed}
    for name in {element.name for element in frame.elements}:
        pieces = [element for element in frame.elements if element.name == name]
        roles.add(Role(name, words_in(pieces, parse.tokens)))
    return Annotated(words_in(frame.target, parse.tokens), frame.frame, frozenset(roles))


class Statement(NamedTuple):
    """A frame's name or a role, as one parse has it."""

    text: str
    differs: bool  # another parse does not say the same


def side_by_side(parses: Sequence[Parse]) -> list[tuple[str, list[list[Statement]]]]:
    """For each target that any parse has: its words, and what each parse says of it."""
    annotations, first = list(map(annotation_of, parses)), parses[0]
    rows = []
    for target in sorted({found.target for annotation in annotations for found in annotation}):
        said = [_statements(annotation, target, first) for annotation in annotations]
        shared = set.intersection(*map(set, said))
        cells = [[Statement(text, key not in shared) for key, text in own.items()] for own in said]
        rows.append((quoted(target, first), cells))
    return rows


def quoted(words: Words, parse: Parse) -> str:
    """Those words as they are written, with “…” where others come between them."""
    text = ""
    for before, word in zip((None, *words), words, strict=False):
        token = parse.tokens[word]
        if before is not None:
            adjoins = before == word - 1
            text += parse.text[parse.tokens[before].end : token.start] if adjoins else " … "
        text += token.of(parse.text)
    return text


def _statements(annotation: frozenset[Annotated], target: Words, parse: Parse) -> dict[object, str]:
    said: dict[object, str] = {}
    for found in sorted(each for each in annotation if each.target == target):
        said[found.frame] = found.frame
        for role in sorted(found.roles, key=lambda role: (not role.words, role.words, role.name)):
            said[role] = f"{role.name}: {role.null or quoted(role.words, parse)}"
    return said or {None: "No frame"}
