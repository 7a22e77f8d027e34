"""A query as a tree. Each node can say in words what it asks for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

_SIDES = {"first": "in question 1", "second": "in question 2"}
_SCOPES = _SIDES | {
    "either": "in one question",
    "both": "in both questions",
    "target": "on the same target",
}
_PROPERTIES = {
    "voice": "a verb in the {} voice",
    "pos": "a target whose part of speech is “{}”",
    "roles": "aligned frames with a role that is “{}”",
    "link": "a target whose link to the other question is “{}”",
    "alternation": "an alternation of the kind “{}”",
    "origin": "a frame whose origin is “{}”",
    "differs": "a difference in {}",
}


@dataclass(frozen=True)
class Words:
    """A word or a phrase, as it is written in the question."""

    text: str

    def __str__(self) -> str:
        return f"the {'phrase' if ' ' in self.text else 'word'} “{self.text}”"


@dataclass(frozen=True)
class Lemma:
    """Any form of a word."""

    lemma: str
    suffix: str = ""  # its part of speech, as in "buy.v"

    def __str__(self) -> str:
        written = f"{self.lemma}.{self.suffix}" if self.suffix else self.lemma
        return f"any form of “{written}”"


@dataclass(frozen=True)
class Evokes:
    """A target of a frame, perhaps with one role filled or not expressed."""

    frame: str  # empty for any frame
    descendants: bool = False
    role: str = ""
    filler: str = ""
    null: str = ""  # the role, or any role, is not expressed: a kind such as INI, or "any"

    def __str__(self) -> str:
        frame = f"the frame {self.frame}" if self.frame else "any frame"
        if self.descendants:
            frame += " or a descendant"
        if self.null:
            role = f"the role {self.role}" if self.role else "a role"
            return f"{frame} with {role} not expressed" + (
                "" if self.null == "any" else f" ({self.null})"
            )
        filler = f"“{self.filler}” in " if self.filler else ""
        return f"{frame} with {filler}the role {self.role}" if self.role else frame


@dataclass(frozen=True)
class Property:
    """Something true of a target or of the pair, such as voice:passive."""

    field: str
    value: str

    def __str__(self) -> str:
        return _PROPERTIES[self.field].format(self.value.replace("-", " "))


@dataclass(frozen=True)
class Not:
    """The opposite of its part."""

    part: "Query"

    def __str__(self) -> str:
        return f"not {_grouped(self.part)}"


@dataclass(frozen=True)
class Joined:
    """Two or more parts, of which all or any must hold."""

    by: Literal["and", "or"]
    parts: tuple["Query", ...]

    def __str__(self) -> str:
        return f" {self.by} ".join(map(_grouped, self.parts))


@dataclass(frozen=True)
class Within:
    """A part that must hold, as a whole, of one question, of each question, or of one target."""

    scope: Literal["either", "both", "first", "second", "target"]
    part: "Query"

    def __str__(self) -> str:
        return f"{_grouped(self.part)} {_SCOPES[self.scope]}"


@dataclass(frozen=True)
class Against:
    """One part in one question and the other part in the other, in either order."""

    left: "Query"
    right: "Query"

    def __str__(self) -> str:
        return f"{_grouped(self.left)} in one question and {_grouped(self.right)} in the other"


Term = Words | Lemma | Evokes | Property
Query = Term | Not | Joined | Within | Against


def terms_of(query: Query) -> Iterator[Term]:
    """The leaves of the tree."""
    match query:
        case Not(part) | Within(_, part):
            yield from terms_of(part)
        case Joined(_, parts):
            for part in parts:
                yield from terms_of(part)
        case Against(left, right):
            yield from (*terms_of(left), *terms_of(right))
        case _:
            yield query


def needs_parses(query: Query) -> bool:
    """Whether it asks for more than words and phrases, which the questions' text can answer."""
    match query:
        case Not(part) | Within("either" | "both" | "first" | "second", part):
            return needs_parses(part)
        case Joined(_, parts):
            return any(map(needs_parses, parts))
        case Against(left, right):
            return needs_parses(left) or needs_parses(right)
    return not isinstance(query, Words)


def _grouped(query: Query) -> str:
    return f"({query})" if isinstance(query, Joined | Against) else str(query)
