"""A question's frames. Offsets count Unicode code points, and `end` is exclusive."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

# Who says that a word evokes a frame: FrameNet, the workbench's own units, or the parser's guess.
Origin = Literal["framenet", "workbench", "guess"]
# Why a role is not expressed: it is known from the context, left vague, omitted by the grammar,
# or part of the target's own meaning.
Null = Literal["DNI", "INI", "CNI", "INC"]
NULLS: dict[Null, str] = {
    "DNI": "definite: known from the context",
    "INI": "indefinite: left vague",
    "CNI": "constructional: omitted by the grammar, as in a passive",
    "INC": "incorporated in the target's meaning",
}
# How the `made_by` of a person's parse begins. Their name follows.
BY_PEOPLE = CORRECTED, CHECKED, ADJUDICATED = "corrected by ", "checked by ", "adjudicated by "


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A stretch of a text, from `start` up to but not including `end`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        """Whether the two spans share a character."""
        return self.start < other.end and other.start < self.end

    def of(self, text: str) -> str:
        """The part of `text` that the span covers."""
        return text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Element(Span):
    """The words that fill one of a frame's roles. A role split in two has two of these."""

    name: str


@dataclass(frozen=True, slots=True, order=True)
class Unexpressed:
    """A role that no words fill, which FrameNet calls a null instantiation."""

    name: str
    null: Null


@dataclass(frozen=True, slots=True)
class RunnerUp:
    """Another frame that the parser considered for a target."""

    frame: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Frame:
    """One use of a frame. A split target ("pick it up") has more than one span."""

    frame: str
    target: tuple[Span, ...]
    elements: tuple[Element, ...] = ()
    kind: Literal["framenet", "entity"] = "framenet"
    lexical_unit: str | None = None
    confidence: float | None = None
    runners_up: tuple[RunnerUp, ...] = ()
    origin: Origin = "framenet"
    unexpressed: tuple[Unexpressed, ...] = ()  # in JSON, they are among the elements

    def target_text(self, text: str) -> str:
        """The words that evoke the frame, with “…” between separate pieces."""
        return " … ".join(span.of(text) for span in self.target)

    def with_elements(self, elements: Iterable[Element]) -> "Frame":
        """The frame with these elements. A role that one of them fills is no longer unexpressed."""
        elements = tuple(sorted(elements))
        filled = {element.name for element in elements}
        unexpressed = tuple(role for role in self.unexpressed if role.name not in filled)
        return replace(self, elements=elements, unexpressed=unexpressed)

    def moved(self, move: Callable[[Span], Span], text: str) -> "Frame":
        """The frame with each span moved into `text`, where a target's adjoining words merge."""
        target: list[Span] = []
        for span in sorted(map(move, self.target)):
            adjoins = target and not text[target[-1].end : span.start].strip()
            target.append(Span(target.pop().start, span.end) if adjoins else span)
        spans = ((move(element), element.name) for element in self.elements)
        elements = sorted(Element(span.start, span.end, name) for span, name in spans)
        return replace(self, target=tuple(target), elements=tuple(elements))


@dataclass(frozen=True, slots=True)
class Reading:
    """One entry a word in each list. A word with no head in the reading is its own head."""

    words: list[str]
    lemmas: list[str]
    tags: list[str]
    relations: list[str]
    heads: list[int]

    def __len__(self) -> int:
        return len(self.words)

    def part(self, start: int, end: int) -> "Reading":
        """The words from `start` up to `end`. A word whose head is outside becomes a root."""
        heads = [
            (head if start <= head < end else word) - start
            for word, head in enumerate(self.heads[start:end], start=start)
        ]
        keep = slice(start, end)
        return Reading(
            self.words[keep], self.lemmas[keep], self.tags[keep], self.relations[keep], heads
        )

    def is_full_verb(self, word: int) -> bool:
        """Whether the word is a verb other than be, do or have."""
        return self.tags[word].startswith("V") and self.lemmas[word] not in ("be", "do", "have")

    def ancestry(self, word: int) -> list[int]:
        """The word, its head, and so on up to the root."""
        chain = [word]
        while self.heads[chain[-1]] != chain[-1]:
            chain.append(self.heads[chain[-1]])
        return chain

    def children(self, word: int, *relations: str) -> list[int]:
        """The words that depend directly on `word` by one of these relations."""
        return [
            child
            for child, head in enumerate(self.heads)
            if head == word != child and self.relations[child] in relations
        ]

    def subtree(self, word: int) -> list[int]:
        """The word and all that depend on it, directly or not, in order."""
        return [other for other in range(len(self)) if word in self.ancestry(other)]


@dataclass(frozen=True, slots=True)
class Parse:
    """A text, its tokens (white space left out), its frames, and who made them."""

    text: str
    frames: tuple[Frame, ...]
    tokens: tuple[Span, ...] = ()
    made_by: str = "unknown"
    # Our parser leaves the syntax here, so that the alignment need not run spaCy again.
    reading: Reading | None = field(default=None, compare=False, repr=False)

    @property
    def author(self) -> str:
        """The person who corrected, checked or adjudicated it. It is empty for a parser's."""
        return self.made_by.partition(" by ")[2] if self.made_by.startswith(BY_PEOPLE) else ""
