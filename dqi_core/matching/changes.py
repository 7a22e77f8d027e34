"""What becomes of each frame and role when one question is reworded as another."""

from collections.abc import Iterator
from typing import NamedTuple

from dqi_core.frames.parse import Frame, Parse, Span
from dqi_core.matching.alignment.result import Alignment, Filler, RolePair, State


class Counterparts(NamedTuple):
    """A frame or a role in each of two questions. It is empty in a question that has none.

    A role is written with its frame, as in Commerce_buy.Goods.
    """

    first: str
    second: str


def counterparts(first: Parse, second: Parse, alignment: Alignment) -> Iterator[Counterparts]:
    """Each use of a frame and each filled role, once. Names and dates are left out."""
    for one, other, roles in _frame_pairs(first, second, alignment):
        yield Counterparts(one.frame if one else "", other.frame if other else "")
        ones, others = _fillers(one, first), _fillers(other, second)
        for a, b in _role_pairs(one, other, roles, ones, others) if one and other else ():
            if one and other and a in ones and b in others:
                yield Counterparts(f"{one.frame}.{a}", f"{other.frame}.{b}")
                del ones[a], others[b]
        yield from (Counterparts(f"{one.frame}.{role}", "") for role in ones if one)
        yield from (Counterparts("", f"{other.frame}.{role}") for role in others if other)


def _frame_pairs(
    first: Parse, second: Parse, alignment: Alignment
) -> Iterator[tuple[Frame | None, Frame | None, tuple[RolePair, ...]]]:
    """Uses of one frame pair up before any that the alignment links to another frame."""
    ones, others = (
        {number: frame for number, frame in enumerate(parse.frames) if frame.kind != "entity"}
        for parse in (first, second)
    )
    aligned = {
        (a.index, b.index): pair.roles
        for pair in alignment.frames
        for a, b in [pair.targets]
        if a and b and a.index in ones and b.index in others
    }
    same = [(a, b) for a in ones for b in others if ones[a].frame == others[b].frame]
    for a, b in [*sorted(same, key=lambda two: two not in aligned), *aligned]:
        if a in ones and b in others:
            yield ones.pop(a), others.pop(b), aligned.get((a, b), ())
    yield from ((frame, None, ()) for frame in ones.values())
    yield from ((None, frame, ()) for frame in others.values())


def _fillers(frame: Frame | None, parse: Parse) -> dict[str, str]:
    """The last word of each filled role."""
    words = ((e.name, e.of(parse.text).casefold().split()) for e in frame.elements) if frame else ()
    return {name: "".join(filler[-1:]) for name, filler in words}


def _role_pairs(
    one: Frame,
    other: Frame,
    aligned: tuple[RolePair, ...],
    ones: dict[str, str],
    others: dict[str, str],
) -> list[tuple[str, str]]:
    """The roles that may correspond, the surest first: by name, by filler, and by the alignment."""
    by_name = [(role, role) for role in ones if role in others]
    by_filler = [(a, b) for a in ones for b in others if ones[a] == others[b]]
    by_alignment = [
        (_role_of(a, one), _role_of(b, other))
        for role in aligned
        for a, b in [role.fillers]
        if a and b and (one.frame != other.frame or role.state is not State.DIFFERENT)
    ]
    return by_name + by_filler + by_alignment


def _role_of(filler: Filler, frame: Frame) -> str:
    """The frame's role for those words, which the alignment may have named by their syntax."""
    words = Span(filler.spans[0].start, filler.spans[-1].end)
    return next((element.name for element in frame.elements if element.overlaps(words)), "")
