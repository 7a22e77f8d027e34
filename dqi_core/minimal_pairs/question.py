"""What every edit takes and gives: a `Question` and `Replacements`, and `Edit`s."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dqi_core.frames.parse import Parse, Span
from dqi_core.parser.reading import read_text

NAMED = ("PERSON", "GPE", "NORP", "LANGUAGE")  # the types of entity that spaCy seldom mistakes
MUTUAL_VERBS = {"marry", "meet", "date", "resemble", "fight", "match", "divorce"}
_PERSON_FRAMES = {"People_by_vocation", "Kinship", "Medical_professionals"}


class Edit(NamedTuple):
    """A question's new wording, and whether it still asks what `original` asks."""

    text: str
    duplicate: bool | None  # None if no rule can tell, so that it cannot be a labelled pair
    original: str | None = None  # None is the real question


class Question:
    """A parse with its syntax. Words are counted from 0, and a phrase is a `range` of them."""

    def __init__(self, parse: Parse) -> None:
        self.parse, self.text = parse, parse.text
        self.reading = parse.reading or read_text(parse.text)
        self.words, self.lemmas = self.reading.words, self.reading.lemmas
        self.tags, self.relations = self.reading.tags, self.reading.relations

    def find(self, *words: str) -> list[int]:
        return [place for place, word in enumerate(self.words) if word in words]

    def span(self, phrase: range) -> Span:
        return Span(self.parse.tokens[phrase[0]].start, self.parse.tokens[phrase[-1]].end)

    def written(self, phrase: range) -> str:
        return self.span(phrase).of(self.text) if phrase else ""

    def within(self, span: Span) -> range:
        """The words that the span touches."""
        words = [word for word, token in enumerate(self.parse.tokens) if token.overlaps(span)]
        return range(words[0], words[-1] + 1) if words else range(0)

    def replaced(self, changes: Mapping[int | range, str]) -> str:
        """The text with new wordings for some words or phrases, which must not overlap."""
        phrases = {range(k, k + 1) if isinstance(k, int) else k: v for k, v in changes.items()}
        text = self.text
        for phrase in sorted(phrases, key=lambda phrase: -phrase.start):
            span = self.span(phrase)
            text = text[: span.start] + phrases[phrase] + text[span.end :]
        text = " ".join(text.split()).replace(" ?", "?")
        return text[:1].upper() + text[1:] if self.text[:1].isupper() else text

    def noun_phrase(self, head: int) -> range | None:
        """The word with all that depends on it, if that is a short and simple noun phrase."""
        words = self.reading.subtree(head)
        simple = all(self.tags[word][0] in "NJDCP" or self.words[word] == "of" for word in words)
        is_noun = self.tags[head].startswith("NN") or self.tags[head] == "PRP"
        if is_noun and simple and len(words) == words[-1] - words[0] + 1 <= 5:
            return range(words[0], words[-1] + 1)
        return None

    def dependent(self, word: int, *relations: str) -> int | None:
        return next(iter(self.reading.children(word, *relations)), None)

    def entities(self) -> Iterator[tuple[str, range]]:
        """Each named entity's type and words."""
        for frame in self.parse.frames:
            if frame.kind == "entity" and (words := self.within(frame.target[0])):
                yield frame.frame, words


@dataclass
class Replacements:
    """The names and people that an edit may put in, and the generator that chooses one."""

    rng: random.Random
    names: dict[str, list[str]] = field(default_factory=dict)  # by type of entity
    people: Sequence[str] = ()  # such as "the teacher"

    @classmethod
    def of(cls, questions: Iterable[Question], seed: int) -> "Replacements":
        """Those that occur in the questions."""
        names: dict[str, set[str]] = {}
        people = {"a friend", "the company"}
        for question in questions:
            for kind, phrase in question.entities():
                if len(phrase) <= 2 and question.written(phrase).istitle():
                    names.setdefault(kind, set()).add(question.written(phrase))
            for frame in question.parse.frames:
                noun = frame.target_text(question.text)
                if frame.frame in _PERSON_FRAMES and frame.lexical_unit == f"{noun}.n":
                    people.add(f"{'my' if frame.frame == 'Kinship' else 'the'} {noun}")
        return cls(random.Random(seed), {k: sorted(v) for k, v in names.items()}, sorted(people))


Change = Callable[[Question, Replacements], Iterator[Edit]]


def without(text: str, span: Span) -> str:
    """The text with those words taken out, and the space around them mended."""
    before, after = text[: span.start], text[span.end :]
    return (before + after if after[:1].isalnum() else before.rstrip() + after).strip()
