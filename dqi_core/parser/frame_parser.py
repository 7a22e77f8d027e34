"""Text in, `Parse` out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from dqi_core.base.threads import one_at_a_time
from dqi_core.frames.lexical_units import LexicalUnit, origin_of, words_of
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.frames.parse import Frame, Parse, Reading, Span
from dqi_core.frames.tokens import tokenize
from dqi_core.nn.runtime import States
from dqi_core.parser.examples import NO_FRAME
from dqi_core.parser.inventory import Candidate
from dqi_core.parser.labeller import Labeller, PredictedFrame, Request
from dqi_core.parser.location import parser_digest
from dqi_core.parser.reading import SPACY_LOCK, analysed, read_doc
from dqi_core.parser.windows import label_whole, windows

_BATCH = 7_000  # characters


class TargetStates(NamedTuple):
    """The network's view of one target."""

    words: States  # (the text's words, hidden), with zeros outside the window that has the target
    fits: States  # each frame's log-probability, whether or not the words are a unit of it


class FrameParser:
    """FrameNet frames from the network, and spaCy's entities as frames of their own.

    >>> [frame.frame for frame in load_parser(folder).parse(["Who bought Alaska?"])[0].frames]
    ['Commerce_buy', 'GPE']
    """

    def __init__(self, labeller: Labeller, name: str) -> None:
        self._labeller, self._name = labeller, name

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """One parse for each text, in order. A blank text has no frames."""
        docs, readings = [], []
        for batch in _short_batches(texts):
            with SPACY_LOCK:
                for doc in analysed(batch):
                    docs.append(doc)
                    readings.append(read_doc(doc))
        found = label_whole(self._labeller, self._labeller.requests(readings))
        parses = []
        for text, doc, reading, predicted in zip(texts, docs, readings, found, strict=True):
            tokens = tokenize(text)
            frames = _in_order(text, tokens, [*map(_frame, predicted), *_entities(doc)])
            parses.append(
                Parse(text, frames, tokens, self._name, _with_verbs_lemmas(reading, predicted))
            )
        return parses

    def frames_at(
        self, parses: Sequence[Parse], targets: Sequence[Mapping[tuple[int, ...], LexicalUnit]]
    ) -> list[list[Frame]]:
        """For each parse, a frame with its roles at each target, whose unit says which frame.

        A target is the numbers of its words, and each parse must have its reading.
        """
        inventory, requests = self._labeller.inventory, []
        for parse, units in zip(parses, targets, strict=True):
            assert parse.reading is not None
            candidates = [
                Candidate(words, (inventory.any_unit[unit.frame],))
                for words, unit in units.items()
                if unit.frame in inventory.any_unit
            ]
            requests.append(Request(parse.reading, candidates, given=True))
        found = label_whole(self._labeller, requests)
        return list(map(_given_frames, parses, targets, found))

    def target_states(
        self, targets: Sequence[tuple[Reading, tuple[int, ...]]]
    ) -> Iterator[TargetStates]:
        """What the network makes of each target, which is a reading and some words' numbers."""
        seen = [next(w for w, own in windows(r) if words[0] < own.end) for r, words in targets]
        parts = [r.part(w.start, w.end) for (r, _), w in zip(targets, seen, strict=True)]
        found = self._labeller.word_vectors(parts)
        for (reading, words), window, own in zip(targets, seen, found, strict=True):
            vectors = np.zeros((len(reading), own.shape[1]), np.float32)
            vectors[window.start : window.end] = own
            yield TargetStates(vectors, self._labeller.frame_fits(vectors[list(words)]))

    def frame_number(self, frame: str) -> int:
        """The frame's place in `TargetStates.fits`."""
        return self._labeller.inventory.frames[frame]

    def frames_evoked_by(self, text: str, words: Collection[int]) -> list[str]:
        """The frames that have those words' lemma as a lexical unit, or else part of it."""
        inventory = self._labeller.inventory
        with SPACY_LOCK:
            found = inventory.candidates(read_doc(next(analysed([text]))))
        within = sorted(
            (c for c in found if set(c.words) <= set(words)), key=lambda c: -len(c.words)
        )
        frames = dict.fromkeys(inventory.units[unit][0] for c in within for unit in c.units)
        return [frame for frame in frames if frame != NO_FRAME]


@one_at_a_time
@cache
def load_parser(folder: Path) -> FrameParser:
    """The parser that is stored in that folder, loaded once in each process."""
    return FrameParser(Labeller.load(folder), f"dqi {parser_digest(folder)}")


def _short_batches(texts: Sequence[str]) -> Iterator[list[str]]:
    """Runs of texts that spaCy reads in a fraction of a second, so that visitors take turns."""
    ends = accumulate(map(len, texts))
    for _, run in groupby(zip(ends, texts, strict=True), lambda item: item[0] // _BATCH):
        yield [text for _, text in run]


def _with_verbs_lemmas(reading: Reading, frames: Sequence[PredictedFrame]) -> Reading:
    """A verb's lexical unit gives its lemma where spaCy's is wrong, as it is for "lent"."""
    lemmas = list(reading.lemmas)
    for frame in frames:
        words = words_of(frame.lexical_unit)
        if frame.is_verb and len(words) == len(frame.target):
            lemmas[frame.target[0]] = words[0]
    return replace(reading, lemmas=lemmas)


def _frame(found: PredictedFrame) -> Frame:
    return Frame(
        found.frame,
        tuple(Span(word, word + 1) for word in found.target),
        found.elements,
        lexical_unit=found.lexical_unit,
        confidence=found.confidence,
        runners_up=found.runners_up,
        origin=found.origin,
    )


def _given_frames(
    parse: Parse, units: Mapping[tuple[int, ...], LexicalUnit], found: Sequence[PredictedFrame]
) -> list[Frame]:
    """A frame that has no lexical units was never in the training text, and gets no roles."""
    elements = {frame.target: frame.elements for frame in found}
    frames = [
        Frame(
            unit.frame,
            tuple(Span(word, word + 1) for word in words),
            elements.get(words, ()),
            lexical_unit=unit.name,
            origin=origin_of(unit.name, unit.frame, bundled_lexicon()),
        )
        for words, unit in units.items()
    ]
    return list(_in_order(parse.text, parse.tokens, frames))


def _entities(doc: Doc) -> Iterator[Frame]:
    for entity in doc.ents:
        yield Frame(entity.label_, (Span(entity.start, entity.end),), kind="entity")


def _in_order(text: str, tokens: Sequence[Span], frames: Sequence[Frame]) -> tuple[Frame, ...]:
    """From offsets in words to offsets in characters, sorted by target."""

    def characters(words: Span) -> Span:
        return Span(tokens[words.start].start, tokens[words.end - 1].end)

    return tuple(sorted((f.moved(characters, text) for f in frames), key=lambda f: f.target[0]))
