"""The alignment of two questions. A field of two things has the first's, then the second's."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from dqi_core.frames.parse import Span
from dqi_core.matching.reading import Conflict

T = TypeVar("T")


class State(StrEnum):
    """How the same part of the two questions compares."""

    SAME = "same"
    SIMILAR = "similar"
    DIFFERENT = "different"
    OPPOSITE = "opposite"  # only of two frames' words, such as "rise" and "fall"
    CROSSED = "crossed"  # only of roles: the other question has this filler in another role
    ONE_SIDE = "one side"


class Link(StrEnum):
    """Why two predicates were paired."""

    SAME_FRAME = "same frame"
    PERSPECTIVE = "perspective"  # one event or comparison, told from its two sides
    RELATED_FRAME = "related frame"
    SAME_WORD = "same word"  # no frame joins them, but their words are the same or synonyms
    UNRELATED = "unrelated"  # each is its question's main predicate, and that is all
    ONE_SIDE = "one side"


@dataclass(frozen=True, slots=True)
class Target:
    """The words of a predicate. One that evokes no frame has None for `frame` and `index`."""

    text: str  # as it was written
    lemma: str
    spans: tuple[Span, ...]
    frame: str | None
    index: int | None  # in `Parse.frames`
    part_of_speech: str  # verb, noun, adjective, adverb, modal, preposition or other
    passive: bool
    main: bool
    sure: bool = False  # it has a frame that is no guess, and the parser is confident of it


@dataclass(frozen=True, slots=True)
class Filler:
    """What fills a role in one question."""

    role: str  # FrameNet's name, or from the syntax: subject, object, "from", "than" and so on
    text: str  # as it was written, without the preposition that marks the role
    spans: tuple[Span, ...]
    function: str | None = None  # subject, object or a preposition, once any passive is undone

    @property
    def subject(self) -> bool:
        return self.function == "subject"


@dataclass(frozen=True, slots=True)
class RolePair:
    """A role, and its filler in each question that has one."""

    fillers: tuple[Filler | None, Filler | None]
    state: State
    core: bool  # a participant, and not a circumstance such as Time or Place

    @property
    def name(self) -> str:
        """Such as "Seller", or "Lender / Donor" if the two frames name the role differently."""
        return " / ".join(dict.fromkeys(filler.role for filler in self.fillers if filler))


@dataclass(frozen=True, slots=True)
class FramePair:
    """Two predicates that correspond, or one that has no counterpart."""

    targets: tuple[Target | None, Target | None]
    link: Link
    words: State  # how the two targets' words compare
    roles: tuple[RolePair, ...]
    relation: str = ""  # FrameNet's relation between different frames, such as Perspective_on
    through: str = ""  # the frame in which that relation meets

    @property
    def minor(self) -> bool:
        """Whether it belongs to a modal or a preposition, whose roles repeat those of others."""
        return all(t.part_of_speech in ("modal", "preposition") for t in self.targets if t)

    @property
    def crossed(self) -> list[RolePair]:
        return [role for role in self.roles if role.state is State.CROSSED]

    @property
    def reversed(self) -> bool:
        """Whether a participant has one role in the first question and another in the second."""
        return len(self.crossed) >= 2 and not self.minor

    @property
    def changes_subject(self) -> bool:
        """Whether a filler that both questions have is the subject in only one of them."""
        agreeing = (r.fillers for r in self.roles if r.state in (State.SAME, State.SIMILAR))
        return any(a.subject != b.subject for a, b in agreeing if a and b)

    def swapped(self) -> "FramePair":
        """The same pair of frames, with the two questions exchanged."""
        roles = tuple(RolePair(role.fillers[::-1], role.state, role.core) for role in self.roles)
        return FramePair(
            self.targets[::-1], self.link, self.words, roles, self.relation, self.through
        )


@dataclass(frozen=True, slots=True)
class Contrast(Generic[T]):
    """Something that each question has, and how the two compare."""

    values: tuple[T, T]
    state: State

    def swapped(self) -> "Contrast[T]":
        """The same contrast, with the two questions exchanged."""
        return Contrast(self.values[::-1], self.state)


class WordMatch(NamedTuple):
    """A content word, and the word most like it in the other question. Words index `tokens`."""

    word: int
    other: int | None
    likeness: float  # 1 for the same word, and 0 if none is like it


Words = tuple[str, ...]
_CONTRASTS = ("asks_for", "negation", "tense", "numbers", "names", "opposites", "unmatched")


@dataclass(frozen=True, slots=True)
class Alignment:
    """How two questions correspond. Words keep the spelling and capitals that they were given."""

    frames: tuple[FramePair, ...]  # the main predicate's pair first
    asks_for: Contrast[str]  # a person, a time, a reason, yes or no, …; empty for a statement
    negation: Contrast[Words]  # the words that negate
    tense: Contrast[str]  # past, present or future
    numbers: Contrast[Words]  # those that the other question lacks
    names: Contrast[Words]  # likewise
    opposites: Contrast[Words]  # words that stand against their antonyms, in matching order
    unmatched: Contrast[Words]  # content words with no like word in the other question
    matched: tuple[float, float]  # the share of each question's content words that have one
    identical: tuple[float, float]  # the share that have the very same word
    changed_words: int  # how many words of any kind, such as "the", only one question has
    words: tuple[tuple[WordMatch, ...], tuple[WordMatch, ...]]  # all but the pronouns
    tokens: tuple[tuple[Span, ...], tuple[Span, ...]]  # where each word that was read is stored
    deciding: tuple[tuple[Span, ...], tuple[Span, ...]]  # the rest of each text was set aside
    conflicts: tuple[Conflict, ...]  # unequal quantities, symbols and initialisms

    @property
    def main(self) -> FramePair | None:
        """The pair that has the main predicate, unless neither question has one."""
        return next((pair for pair in self.frames[:1] if not pair.minor), None)

    def swapped(self) -> "Alignment":
        """The same alignment, with the second question first."""
        return Alignment(
            frames=tuple(pair.swapped() for pair in self.frames),
            matched=self.matched[::-1],
            identical=self.identical[::-1],
            changed_words=self.changed_words,
            words=self.words[::-1],
            tokens=self.tokens[::-1],
            deciding=self.deciding[::-1],
            conflicts=tuple(conflict.swapped() for conflict in self.conflicts),
            **{name: getattr(self, name).swapped() for name in _CONTRASTS},
        )

    def to_dict(self) -> dict[str, Any]:
        """The form in `dqi compare --json`."""
        contrasts: dict[str, Contrast[Any]] = {name: getattr(self, name) for name in _CONTRASTS}
        return {
            "frames": [_frame_dict(pair) for pair in self.frames],
            **{
                name: {"values": [_plain(value) for value in c.values], "state": str(c.state)}
                for name, c in contrasts.items()
            },
            "conflicts": [{"kind": c.kind, "values": list(c.texts)} for c in self.conflicts],
            "deciding": [[[span.start, span.end] for span in side] for side in self.deciding],
        }


def _frame_dict(pair: FramePair) -> dict[str, Any]:
    return {
        "frames": [target and target.frame for target in pair.targets],
        "targets": [target and target.text for target in pair.targets],
        "link": str(pair.link),
        "relation": pair.relation or None,
        "through": pair.through or None,
        "words": str(pair.words),
        "roles": [
            {
                "roles": [filler and filler.role for filler in role.fillers],
                "fillers": [filler and filler.text for filler in role.fillers],
                "state": str(role.state),
                "core": role.core,
            }
            for role in pair.roles
        ],
    }


def _plain(value: str | Words) -> str | list[str]:
    return value if isinstance(value, str) else list(value)
