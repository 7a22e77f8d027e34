"""Annotated sentences in the network's terms: positions of words, not characters."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Element, Frame, Reading, Span
from dqi_core.frames.tokens import words_in

NO_FRAME = "-"  # stands for the frame of a sense that FrameNet lacks

# The full text has all its targets annotated, an exemplar has one, and an everyday question has
# its verbs and the nouns that mislead.
Source = Literal["full text", "exemplar", "everyday"]


@dataclass(frozen=True, slots=True)
class Annotation:
    """One frame in a sentence, with positions that count words."""

    target: tuple[int, ...]
    frame: str
    lexical_unit: str
    elements: tuple[Element, ...]  # offsets count words

    @property
    def is_verb(self) -> bool:
        return self.lexical_unit.endswith(".v")

    def extent(self) -> Span:
        """The words from the first to the last that the target or an element covers."""
        spans = [Span(self.target[0], self.target[-1] + 1), *self.elements]
        return Span(min(span.start for span in spans), max(span.end for span in spans))


@dataclass(frozen=True, slots=True)
class Example:
    """A training sentence with its annotated frames."""

    reading: Reading
    annotations: tuple[Annotation, ...]
    source: Source
    # For an everyday question: how likely each candidate was as a target before the parser
    # learnt from such questions. Training holds the words that nobody annotated to it.
    earlier: tuple[tuple[tuple[int, ...], float], ...] = ()

    def part(self, start: int, end: int) -> "Example":
        """The words from `start` to `end`, and the annotations that lie wholly within them."""
        annotations = tuple(
            replace(
                annotation,
                target=tuple(word - start for word in annotation.target),
                elements=tuple(
                    Element(e.start - start, e.end - start, e.name) for e in annotation.elements
                ),
            )
            for annotation in self.annotations
            if start <= annotation.extent().start and annotation.extent().end <= end
        )
        return Example(self.reading.part(start, end), annotations, self.source)

    def cropped(self, rng: random.Random) -> "Example":
        """The annotated words and a few around them, which takes a third off the training time."""
        extents = [annotation.extent() for annotation in self.annotations]
        start = min(extent.start for extent in extents) - rng.randint(1, 4)
        end = max(extent.end for extent in extents) + rng.randint(1, 5)
        return self.part(max(0, start), min(len(self.reading), end))


def annotations_of(
    frames: Sequence[Frame], tokens: Sequence[Span], lexicon: Lexicon
) -> tuple[Annotation, ...]:
    """The frames with positions in words.

    It leaves out what cannot be learnt: overlapping elements, and names that the lexicon lacks,
    unless the lexical unit is the workbench's own.
    """
    annotations = []
    for frame in frames:
        entry, target = lexicon.frames.get(frame.frame), words_in(frame.target, tokens)
        listed = entry is not None and frame.lexical_unit in entry.lexical_units
        if not (target and frame.lexical_unit and (listed or frame.origin == "workbench")):
            continue
        elements: list[Element] = []
        for element in frame.elements:
            if entry and element.name in entry.elements and (words := words_in([element], tokens)):
                found = Element(words[0], words[-1] + 1, element.name)
                if not any(map(found.overlaps, elements)):
                    elements.append(found)
        annotations.append(Annotation(target, frame.frame, frame.lexical_unit, tuple(elements)))
    return tuple(annotations)
