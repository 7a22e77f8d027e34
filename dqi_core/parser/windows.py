"""Text of any length: a sentence at a time, and a very long one in overlapping windows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from dqi_core.frames.parse import Element, Reading, Span
from dqi_core.parser.features import WINDOW
from dqi_core.parser.inventory import Candidate
from dqi_core.parser.labeller import Labeller, PredictedFrame, Request

_MARGIN = WINDOW // 4  # words that a window shows on either side of those that it answers for


def label_whole(labeller: Labeller, requests: Sequence[Request]) -> list[list[PredictedFrame]]:
    """The frames found for each request, however long its text is."""
    parts, origins = [], []
    for number, request in enumerate(requests):
        for window, own in windows(request.reading):
            candidates = [
                Candidate(tuple(word - window.start for word in candidate.words), candidate.units)
                for candidate in request.candidates
                if own.start <= candidate.words[0] < own.end and candidate.words[-1] < window.end
            ]
            reading = request.reading.part(window.start, window.end)
            parts.append(Request(reading, candidates, request.given))
            origins.append((number, window.start))

    found: list[list[PredictedFrame]] = [[] for _ in requests]
    for (number, offset), annotations in zip(origins, labeller.label(parts), strict=True):
        found[number] += [_shifted(annotation, offset) for annotation in annotations]
    return found


def windows(reading: Reading) -> Iterator[tuple[Span, Span]]:
    """(The words that the network sees, the words whose targets it finds there.)"""
    for start, end in pairwise([0, *_sentence_starts(reading), len(reading)]):
        step = WINDOW if end - start <= WINDOW else WINDOW - 2 * _MARGIN
        for first in range(start, end, step):
            last = min(first + step, end)
            yield Span(max(start, first - _MARGIN), min(end, last + _MARGIN)), Span(first, last)


def _sentence_starts(reading: Reading) -> Iterator[int]:
    """After a stop that no dependency crosses. spaCy alone also splits questions in mid-clause."""
    reach = 0
    for word in range(len(reading) - 1):
        reach = max(reach, reading.heads[word])
        ends = reading.words[word] in (".", "?", "!") and reading.words[word + 1][0].isalnum()
        if ends and reach <= word < min(reading.heads[word + 1 :]):
            yield word + 1


def _shifted(found: PredictedFrame, offset: int) -> PredictedFrame:
    if not offset:
        return found
    return replace(
        found,
        target=tuple(word + offset for word in found.target),
        elements=tuple(Element(e.start + offset, e.end + offset, e.name) for e in found.elements),
    )
