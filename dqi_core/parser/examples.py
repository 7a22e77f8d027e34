"""Annotated sentences in the network's terms: positions of words, not characters."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Element, Frame, Reading, Span


@dataclass(frozen=True, slots=True)
class Annotation:
    """One frame in a sentence, with positions that count words."""

    target: tuple[int, ...]
    frame: str
    lexical_unit: str
    elements: tuple[Element, ...]  # offsets count words

    def extent(self) -> Span:
        spans = [Span(self.target[0], self.target[-1] + 1), *self.elements]
        return Span(min(span.start for span in spans), max(span.end for span in spans))


@dataclass(frozen=True, slots=True)
class Example:
    """A training sentence with its annotated frames."""

    reading: Reading
    annotations: tuple[Annotation, ...]
    complete: bool  # all its targets are annotated, as in the full text; an exemplar has one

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
        return Example(self.reading.part(start, end), annotations, self.complete)

    def cropped(self, rng: random.Random) -> "Example":
        """The annotated words and a few around them, which takes a third off the training time."""
        extents = [annotation.extent() for annotation in self.annotations]
        start = min(extent.start for extent in extents) - rng.randint(1, 4)
        end = max(extent.end for extent in extents) + rng.randint(1, 5)
        return self.part(max(0, start), min(len(self.reading), end))


def words_in(spans: Sequence[Span], tokens: Sequence[Span]) -> tuple[int, ...]:
    return tuple(word for word, token in enumerate(tokens) if any(map(token.overlaps, spans)))


def annotations_of(
    frames: Sequence[Frame], tokens: Sequence[Span], lexicon: Lexicon
) -> tuple[Annotation, ...]:
    """Leaves out what cannot be learnt: names that the lexicon lacks, and overlapping elements."""
    annotations = []
    for frame in frames:
        entry, target = lexicon.frames.get(frame.frame), words_in(frame.target, tokens)
        if not (
            entry and target and frame.lexical_unit and frame.lexical_unit in entry.lexical_units
        ):
            continue
        elements: list[Element] = []
        for element in frame.elements:
            if element.name in entry.elements and (words := words_in([element], tokens)):
                found = Element(words[0], words[-1] + 1, element.name)
                if not any(map(found.overlaps, elements)):
                    elements.append(found)
        annotations.append(Annotation(target, frame.frame, frame.lexical_unit, tuple(elements)))
    return tuple(annotations)
