"""Where each frame of two questions is drawn, and in which colour. It follows their alignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, groupby, pairwise
from typing import NamedTuple

from dqi_core.drawing.palette import FRAME_COLOURS, NEUTRAL
from dqi_core.frames.parse import Element, Frame, Parse, Span
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Filler, FramePair, Link, State

NO_FRAME = "no frame"  # heads a verb that FrameNet lacks, whose roles come from the syntax
_UNEXPRESSED = "(not expressed)"
_MOST_ROWS, _MOST_COLUMNS = 15, 7  # of a table that fits a laptop's window beside another
_TELLING = (State.CROSSED, State.DIFFERENT)


class Cell(NamedTuple):
    """A run of words that is a frame's target, one of its roles, or neither."""

    rows: int
    role: str
    target: str
    differs: bool


@dataclass(frozen=True)
class Column:
    """One frame of one question."""

    frame: Frame
    state: State
    colour: str
    differing: frozenset[str]  # its roles that the other question fills otherwise
    cells: dict[int, Cell]  # by the row in which each starts


class Piece(NamedTuple):
    """Some running text, and the frame whose target ends with it."""

    text: str
    target_of: Column | None
    ends_target: bool


@dataclass(frozen=True)
class Side:
    """One question with its frames. Paired frames have the same position in both questions."""

    parse: Parse
    columns: list[Column]

    @property
    def words(self) -> list[str]:
        """The heading of each row. A last one is added if any role is marked as not expressed."""
        words = [token.of(self.parse.text) for token in self.parse.tokens]
        return [*words, _UNEXPRESSED] if _has_unexpressed(self.parse) else words

    @property
    def fits_a_table(self) -> bool:
        return len(self.parse.tokens) <= _MOST_ROWS and len(self.columns) <= _MOST_COLUMNS

    @property
    def featured(self) -> Column | None:
        """The frame whose roles running text shows: one with reversed roles, or the main one."""
        crossed = (column for column in self.columns if column.state is State.CROSSED)
        return next(crossed, next(iter(self.columns), None))

    def running_text(self) -> list[tuple[str, list[Piece]]]:
        """The whole text in runs, each with its role in the featured frame, if it has one."""
        text, featured = self.parse.text, self.featured
        marked: list[Column] = []  # A name and a frame in it share words, and the first is drawn.
        for column in self.columns:
            if not any(is_target(c.frame, span) for c in marked for span in column.frame.target):
                marked.append(column)
        spans = [span for column in marked for span in column.frame.target]
        pieces = cut_at([*spans, *(featured.frame.elements if featured else ())], text)

        def piece(span: Span) -> Piece:
            column = next((c for c in marked if is_target(c.frame, span)), None)
            ends = column is not None and span.end == column.frame.target[-1].end
            return Piece(span.of(text), column, ends)

        runs = groupby(pieces, lambda span: role_at(featured.frame, span) if featured else "")
        return [(role, [piece(span) for span in run]) for role, run in runs]


class _Pairing(NamedTuple):
    """A frame and its counterpart in the other question, if any, with how they are drawn."""

    frames: tuple[Frame | None, Frame | None]
    state: State
    colour: str
    pair: FramePair | None = None


def sides(first: Parse, second: Parse, *, brief: bool = False) -> list[Side]:
    """Both questions with exactly their parses' frames, as in the paper's Table 1.

    brief: Leave out the frames that prepositions evoke, and add a main verb that evokes none.
    """
    pairings = sorted(_pairings(first, second, brief), key=lambda found: not all(found.frames))
    return [
        Side(parse, [_column(found, side, parse) for found in pairings if found.frames[side]])
        for side, parse in enumerate((first, second))
    ]


def is_abridged(first: Parse, second: Parse) -> bool:
    """Whether the brief picture leaves out a frame, or gives up the tables for running text."""
    too_large = not all(side.fits_a_table for side in sides(first, second, brief=True))
    return too_large or any(map(is_folded, align(first, second).frames))


def coloured_pairs(first: Parse, second: Parse) -> list[tuple[FramePair, State, str]]:
    """Each pair of the alignment, with the state and the colour that its columns have."""
    colours = cycle(FRAME_COLOURS)
    states = ((pair, _state(pair)) for pair in align(first, second).frames)
    return [
        (p, state, NEUTRAL if state is State.ONE_SIDE else next(colours)) for p, state in states
    ]


def is_folded(pair: FramePair) -> bool:
    """Whether only prepositions evoke it. "Before" against "after" is too telling to fold away."""
    kinds = {target.part_of_speech for target in pair.targets if target}
    return kinds == {"preposition"} and pair.words is not State.OPPOSITE


def cut_at(spans: Sequence[Span], text: str) -> list[Span]:
    """The whole text, divided at each edge of the spans."""
    cuts = sorted({0, len(text), *(edge for span in spans for edge in (span.start, span.end))})
    return [Span(start, end) for start, end in pairwise(cuts)]


def role_at(frame: Frame, span: Span) -> str:
    return " / ".join(element.name for element in frame.elements if element.overlaps(span))


def is_target(frame: Frame, span: Span) -> bool:
    return any(map(span.overlaps, frame.target))


def _state(pair: FramePair) -> State:
    """The worst of how its targets and its roles compare."""
    # A role that only the syntax gives, such as "from", has no cell under a FrameNet frame. But
    # the syntax gives all the roles of an unsure frame.
    by_frame = pair.link is Link.SAME_FRAME and all(t and t.sure for t in pair.targets)
    drawn = [role for role in pair.roles if not (by_frame and role.name.islower())]
    roles = {role.state for role in drawn if role.core or all(role.fillers)}
    if pair.crossed:
        return State.CROSSED
    if pair.link in (Link.ONE_SIDE, Link.UNRELATED):
        return State.ONE_SIDE
    if pair.words is State.OPPOSITE:
        return State.OPPOSITE
    if State.DIFFERENT in roles or (pair.words is State.DIFFERENT and State.SAME not in roles):
        return State.DIFFERENT
    same_words = pair.words is State.SAME or pair.link is Link.PERSPECTIVE
    return State.SAME if same_words and roles <= {State.SAME} else State.SIMILAR


def _pairings(first: Parse, second: Parse, brief: bool) -> Iterator[_Pairing]:
    left = [dict(enumerate(parse.frames)) for parse in (first, second)]
    pairs = coloured_pairs(first, second)
    for pair, state, colour in pairs:
        a, b = (
            left[side].pop(target.index) if target and target.index is not None else None
            for side, target in enumerate(pair.targets)
        )
        if brief and (a or b or pair.crossed or any(t and t.main for t in pair.targets)):
            a, b = a or _from_the_syntax(pair, 0), b or _from_the_syntax(pair, 1)
        if not (brief and is_folded(pair)):
            yield _Pairing((a, b), state, colour, pair)
    used = sum(colour != NEUTRAL for *_, colour in pairs) % len(FRAME_COLOURS)
    colours = cycle(FRAME_COLOURS[used:] + FRAME_COLOURS[:used])
    for frames, state in _entities([*left[0].values()], [*left[1].values()], first, second):
        yield _Pairing(frames, state, NEUTRAL if state is State.ONE_SIDE else next(colours))


def _entities(
    ones: list[Frame], others: list[Frame], first: Parse, second: Parse
) -> Iterator[tuple[tuple[Frame | None, Frame | None], State]]:
    """Names, which the alignment has as words only: equal ones pair up, then those of one kind."""
    unmatched = [" ".join(words) for words in align(first, second).unmatched.values]
    for exact in (True, False):
        for one in list(ones):
            name = one.target_text(first.text)
            for other in others:
                other_name = other.target_text(second.text)
                if name.casefold() == other_name.casefold() if exact else one.frame == other.frame:
                    lacking = not {*name.split()}.isdisjoint(unmatched[0].split())
                    state = State.DIFFERENT if lacking else State.SIMILAR
                    yield (one, other), State.SAME if exact else state
                    ones.remove(one)
                    others.remove(other)
                    break
    yield from (((one, None), State.ONE_SIDE) for one in ones)
    yield from (((None, other), State.ONE_SIDE) for other in others)


def _from_the_syntax(pair: FramePair, side: int) -> Frame | None:
    if not (target := pair.targets[side]):
        return None
    fillers = (filler for role in pair.roles if (filler := role.fillers[side]))
    elements = (Element(s.start, s.end, filler.role) for filler in fillers for s in filler.spans)
    return Frame(NO_FRAME, target.spans, tuple(sorted(elements)))


def _column(found: _Pairing, side: int, parse: Parse) -> Column:
    frame = found.frames[side]
    assert frame
    pair = found.pair
    roles = pair.roles if pair and not pair.minor and found.state is not State.ONE_SIDE else ()
    fillers = [f for role in roles if role.state in _TELLING and (f := role.fillers[side])]
    differing = frozenset(name for filler in fillers for name in _element_names(frame, filler))
    cells, row = {}, 0
    for (role, on_target), run in groupby(parse.tokens, partial(_content, frame)):
        tokens = list(run)
        words = Span(tokens[0].start, tokens[-1].end).of(parse.text)
        cells[row] = Cell(len(tokens), role, words if on_target else "", role in differing)
        row += len(tokens)
    if _has_unexpressed(parse):
        cells[row] = Cell(1, ", ".join(f"{r.name}: {r.null}" for r in frame.unexpressed), "", False)
    return Column(frame, found.state, found.colour, differing, cells)


def _has_unexpressed(parse: Parse) -> bool:
    return any(frame.unexpressed for frame in parse.frames)


def _element_names(frame: Frame, filler: Filler) -> list[str]:
    """The filler's role or, if it was compared by the syntax, the frame's roles for its words."""
    if any(element.name == filler.role for element in frame.elements):
        return [filler.role]
    return [element.name for element in frame.elements if element.overlaps(filler.spans[0])]


def _content(frame: Frame, token: Span) -> tuple[str, bool]:
    return role_at(frame, token), is_target(frame, token)
