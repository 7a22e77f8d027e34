"""A person's edits to a parse. Words are numbered as `Parse.tokens` are."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import groupby

from dqi_core.base.errors import DqiError, unknown
from dqi_core.frames.lexical_units import origin_of
from dqi_core.frames.lexicon import ENTITY_TYPES, Lexicon
from dqi_core.frames.parse import NULLS, Element, Frame, Parse, Span, Unexpressed


def add_frame(parse: Parse, words: Collection[int], name: str, lexicon: Lexicon) -> Parse:
    """The parse with a new frame, whose target is those words."""
    frame = _named(Frame(name, tuple(_spans(parse, words))), name, lexicon)
    if any((other.frame, other.target) == (name, frame.target) for other in parse.frames):
        raise DqiError(f"Those words already evoke {name}.")
    return _with_frames(parse, [*parse.frames, frame])


def change_frame(
    parse: Parse, number: int, name: str, lexicon: Lexicon, counterparts: Mapping[str, str]
) -> Parse:
    """Give a frame another name, and keep its elements. An entity can have none.

    `counterparts` has the new frame's names for the old one's roles. An element with no
    counterpart keeps its name, and is one of `roles_to_rename` if the new frame lacks that.
    """
    frame = parse.frames[number]
    elements = (replace(e, name=counterparts.get(e.name, e.name)) for e in frame.elements)
    nulls = (replace(r, name=counterparts.get(r.name, r.name)) for r in frame.unexpressed)
    kept = tuple(role for role in nulls if role.name in roles_of(name, lexicon))
    renamed = _named(replace(frame, unexpressed=kept).with_elements(elements), name, lexicon)
    return _with_frame(parse, number, renamed)


def roles_to_rename(frame: Frame, lexicon: Lexicon) -> list[str]:
    """The names of the frame's elements that are not among its roles in FrameNet."""
    if frame.frame not in lexicon.frames:  # another parser's frame, whose roles we do not know
        return []
    names = dict.fromkeys(element.name for element in frame.elements)
    return [name for name in names if name not in roles_of(frame.frame, lexicon)]


def delete_frame(parse: Parse, number: int) -> Parse:
    """The parse without the frame at that position."""
    return _with_frames(parse, (frame for n, frame in enumerate(parse.frames) if n != number))


def add_element(
    parse: Parse, number: int, words: Collection[int], role: str, lexicon: Lexicon
) -> Parse:
    """A word has one role in a frame, so other elements give these words up."""
    frame = parse.frames[number]
    _check_role(frame, role, lexicon)
    elements = [Element(span.start, span.end, role) for span in _spans(parse, words)]
    for old in frame.elements:
        kept = [n for n, token in enumerate(parse.tokens) if token.overlaps(old) and n not in words]
        elements += [
            Element(s.start, s.end, old.name) for s in (_spans(parse, kept) if kept else ())
        ]
    return _with_frame(parse, number, frame.with_elements(elements))


def change_role(parse: Parse, number: int, element: int, role: str, lexicon: Lexicon) -> Parse:
    """The parse with another role for one element of one frame, each given by position."""
    frame = parse.frames[number]
    _check_role(frame, role, lexicon)
    elements = (replace(e, name=role) if n == element else e for n, e in enumerate(frame.elements))
    return _with_frame(parse, number, frame.with_elements(elements))


def delete_element(parse: Parse, number: int, element: int) -> Parse:
    """The parse without one element of one frame, each given by position."""
    frame = parse.frames[number]
    elements = tuple(e for n, e in enumerate(frame.elements) if n != element)
    return _with_frame(parse, number, replace(frame, elements=elements))


def clear_role(parse: Parse, number: int, role: str) -> Parse:
    """The parse in which one frame says nothing of that role."""
    frame = parse.frames[number]
    elements = tuple(element for element in frame.elements if element.name != role)
    unexpressed = tuple(other for other in frame.unexpressed if other.name != role)
    return _with_frame(parse, number, replace(frame, elements=elements, unexpressed=unexpressed))


def mark_unexpressed(parse: Parse, number: int, role: str, kind: str, lexicon: Lexicon) -> Parse:
    """The parse in which no words fill one frame's role, for the reason that `kind` gives."""
    _check_role(parse.frames[number], role, lexicon)
    if (null := next((null for null in NULLS if null == kind), None)) is None:
        raise unknown("kind of null instantiation", kind, NULLS)
    frame = clear_role(parse, number, role).frames[number]
    unexpressed = tuple(sorted([*frame.unexpressed, Unexpressed(role, null)]))
    return _with_frame(parse, number, replace(frame, unexpressed=unexpressed))


def open_roles(frame: Frame, lexicon: Lexicon) -> list[str]:
    """The frame's core roles that are neither filled nor marked as not expressed."""
    core = lexicon.frames[frame.frame].core if frame.frame in lexicon.frames else ()
    marked = {role.name for role in frame.elements} | {role.name for role in frame.unexpressed}
    return [role for role in core if role not in marked]


def without_frames(parse: Parse) -> Parse:
    """The parse with only its names and dates, for someone who starts from nothing."""
    return _with_frames(parse, (frame for frame in parse.frames if frame.kind == "entity"))


def roles_of(frame: str, lexicon: Lexicon) -> tuple[str, ...]:
    """Core first. An entity has none."""
    return lexicon.frames[frame].elements if frame in lexicon.frames else ()


def _named(frame: Frame, name: str, lexicon: Lexicon) -> Frame:
    if name not in lexicon.frames and name not in ENTITY_TYPES:
        raise DqiError(f"{name!r} is neither a frame of FrameNet 1.7 nor a type of entity.")
    if name in ENTITY_TYPES:
        return Frame(name, frame.target, kind="entity")
    unit = frame.lexical_unit
    origin = origin_of(unit, name, lexicon) if unit else "framenet"
    return replace(
        frame, frame=name, kind="framenet", confidence=None, runners_up=(), origin=origin
    )


def _check_role(frame: Frame, role: str, lexicon: Lexicon) -> None:
    if role not in roles_of(frame.frame, lexicon):
        raise unknown(f"element of {frame.frame}", role, roles_of(frame.frame, lexicon))


def _spans(parse: Parse, words: Collection[int]) -> list[Span]:
    """One for each run of adjoining words."""
    if not words or not all(0 <= word < len(parse.tokens) for word in words):
        raise DqiError("Select one or more of the question's words first.")
    numbered = enumerate(sorted(set(words)))
    runs = ([word for _, word in run] for _, run in groupby(numbered, lambda n: n[1] - n[0]))
    return [Span(parse.tokens[run[0]].start, parse.tokens[run[-1]].end) for run in runs]


def _with_frame(parse: Parse, number: int, frame: Frame) -> Parse:
    return _with_frames(
        parse, (frame if n == number else old for n, old in enumerate(parse.frames))
    )


def _with_frames(parse: Parse, frames: Iterable[Frame]) -> Parse:
    return replace(parse, frames=tuple(sorted(frames, key=lambda frame: frame.target[0])))
