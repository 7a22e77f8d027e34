"""Giving a word the sense that people gave it in the most similar questions.

No weight changes. Each use of a learnt word is compared with the corrected uses, and with uses of
its other senses from the everyday questions. Unless it is nearest to the corrected ones, and about
as near as they are to each other, the parser's frame stays.
"""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from dqi_core.frames.learnt_words import NO_TARGET, LearntWord, Sense, Use, uses_of
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.frames.parse import Element, Frame, Parse, Reading
from dqi_core.frames.tokens import tokenize, words_in
from dqi_core.nn.sentences import load_sentence_encoder
from dqi_core.parser.frame_parser import load_parser
from dqi_core.parser.location import parser_folder
from dqi_core.parser.reading import SPACY_LOCK, analysed, read_doc
from dqi_core.parser.role_rules import with_rules

ADAPTED = ", adapted to the data set"  # ends the `made_by` of a changed parse

# A use's likeness to another is a weighted mean of four cosines: of the target in the parser's
# encoder, and of the target, its arguments and the whole question in the stock sentence encoder.
_WEIGHTS = np.array([1.0, 0.5, 0.3, 0.5]) / 2.3
_NEAREST, _NEAREST_REPLAYED = 5, 3  # the uses whose likeness is averaged
_LIKENESS = 0.5, 0.7  # within a sense. Examples outside this range make it no wider or narrower
_REACH = 0.1  # how much further from a sense's examples a use may be than they are from each other
_SAME_SENSE = 0.05  # a replayed use this near to them is of their sense, whatever its frame
_PEOPLE_FIRST = 0.1  # the lead that people's examples get over replayed ones
_OTHER_MISTAKE = 0.05  # held against a use whose frame the parser gave to none of the examples
_AT_ONCE = 128

Vectors = NDArray[np.float32]
_vectors_of: LRUCache[tuple[object, Use], Vectors] = LRUCache(10_000)
_lock = threading.Lock()


class _Choice(NamedTuple):
    """The sense of one use in a parse."""

    target: tuple[int, ...]
    word: LearntWord
    sense: Sense


def with_senses(parses: Sequence[Parse], words: Sequence[Sequence[LearntWord]]) -> list[Parse]:
    """Each of our parser's parses, with what was learnt about the words that are given for it."""
    found = [
        (number, target, word)
        for number, (parse, own) in enumerate(zip(parses, words, strict=True))
        for word in sorted(own, key=lambda word: -len(word.forms))
        for target in uses_of(word.forms, reading_of(parse))
    ]
    choices: list[list[_Choice]] = [[] for _ in parses]
    vectors = _vectors([(parses[number].text, target) for number, target, _ in found])
    in_use = {word.key: word for _, _, word in found}
    memory = {key: _Memory(word) for key, word in in_use.items()}
    for (number, target, word), vector in zip(found, vectors, strict=True):
        is_free = all(set(target).isdisjoint(c.target) for c in _evoking(choices[number]))
        sense = memory[word.key].sense_of(vector, frame_at(parses[number], target))
        if is_free and sense:
            choices[number].append(_Choice(target, word, sense))
    units = [{c.target: unit_of(c.word, c.sense) for c in _evoking(own)} for own in choices]
    proposed = load_parser(parser_folder()).frames_at(parses, units)
    return list(map(_changed, parses, choices, proposed))


def frame_at(parse: Parse, target: tuple[int, ...]) -> str:
    """The frame whose target is exactly those words, or NO_TARGET."""
    frames = (frame for frame in parse.frames if frame.kind != "entity")
    return next((f.frame for f in frames if words_in(f.target, parse.tokens) == target), NO_TARGET)


def unit_of(word: LearntWord, sense: Sense) -> LexicalUnit:
    """The lexical unit that the sense amounts to."""
    return LexicalUnit(name=sense.unit, frame=sense.frame, forms=word.forms)


def in_words(frame: Frame, parse: Parse) -> list[Element]:
    """The frame's elements, with offsets that count words."""
    spans = ((words_in([element], parse.tokens), element.name) for element in frame.elements)
    return [Element(words[0], words[-1] + 1, name) for words, name in spans if words]


def reading_of(parse: Parse) -> Reading:
    """The syntax that our parser leaves in each of its parses."""
    assert parse.reading is not None
    return parse.reading


class _Memory:
    """The vectors of one word's senses, and how near a new use must come to each."""

    def __init__(self, word: LearntWord) -> None:
        self._word = word
        self._examples = [_vectors(sense.uses) for sense in word.senses]
        self._likeness = list(map(_likeness_within, self._examples))
        replayed = _vectors([use for use, _ in word.replayed]).reshape(
            -1, self._examples[0].shape[1]
        )
        frames = np.array([frame for _, frame in word.replayed], object)
        self._rivals = []
        for sense, own, likeness in zip(word.senses, self._examples, self._likeness, strict=True):
            # People may call wrong what the everyday questions call right. Those are no rivals.
            overruled = np.isin(frames, sense.parsed_as)
            overruled &= _nearness(replayed, own) >= likeness - _SAME_SENSE
            self._rivals.append(replayed[(frames != sense.frame) & ~overruled])

    def sense_of(self, vector: Vectors, parsed_as: str) -> Sense | None:
        """The sense that people would give to a use, or None to leave it to the parser."""
        senses, use = self._word.senses, vector[None]
        scores = [
            _nearness(use, own)[0]
            - (0 if parsed_as in (NO_TARGET, *sense.parsed_as) else _OTHER_MISTAKE)
            for sense, own in zip(senses, self._examples, strict=True)
        ]
        best = int(np.argmax(scores))
        sense, score, rivals = senses[best], scores[best], self._rivals[best]
        rival = _nearness(use, rivals, _NEAREST_REPLAYED)[0] if len(rivals) else 0.0
        is_near = score > self._likeness[best] - _REACH and score + _PEOPLE_FIRST > rival
        if is_near and (sense.frame == parsed_as or sense.parsed_as != (sense.frame,)):
            return sense
        # The frame stays, but its roles follow people's.
        return next((own for own in senses if own.frame == parsed_as), None)


def _nearness(uses: Vectors, examples: Vectors, nearest: int = _NEAREST) -> Vectors:
    """For each use, its mean likeness to the nearest examples."""
    found: Vectors = np.sort(uses @ examples.T, axis=1)[:, -nearest:].mean(axis=1)
    return found


def _likeness_within(examples: Vectors) -> float:
    """How near a sense's examples are to its other examples."""
    others = np.sort(examples @ examples.T, axis=1)[:, :-1][:, -_NEAREST:]
    return float(np.clip(others.mean(), *_LIKENESS)) if others.size else _LIKENESS[1]


def _evoking(choices: Sequence[_Choice]) -> list[_Choice]:
    return [choice for choice in choices if choice.sense.frame != NO_TARGET]


def _changed(parse: Parse, choices: Sequence[_Choice], proposed: Sequence[Frame]) -> Parse:
    """`proposed` has the parser's roles for each chosen frame."""
    tokens, frames = parse.tokens, list(parse.frames)
    by_target = {words_in(frame.target, tokens): frame for frame in proposed}
    for target, _, sense in choices:
        own = {f: words_in(f.target, tokens) for f in frames if f.kind != "entity"}
        if sense.frame == NO_TARGET:
            frames = [frame for frame in frames if own.get(frame) != target]
            continue
        same = (frame for frame in own if (own[frame], frame.frame) == (target, sense.frame))
        new = next(same, by_target[target])
        elements = with_rules(sense.roles, reading_of(parse), target, in_words(new, parse))
        spans = (Element(tokens[e.start].start, tokens[e.end - 1].end, e.name) for e in elements)
        frames = [frame for frame in frames if set(own.get(frame, ())).isdisjoint(target)]
        frames.append(new.with_elements(spans))
    if set(frames) == set(parse.frames):
        return parse
    in_order = tuple(sorted(frames, key=lambda frame: frame.target[0]))
    return replace(parse, frames=in_order, made_by=parse.made_by + ADAPTED)


def _vectors(uses: Sequence[Use]) -> Vectors:
    """(uses, size). The product of two rows is their likeness."""
    folder = parser_folder()
    with _lock:
        found = {use: _vectors_of[folder, use] for use in uses if (folder, use) in _vectors_of}
    missing = [use for use in dict.fromkeys(uses) if use not in found]
    for start in range(0, len(missing), _AT_ONCE):
        some = missing[start : start + _AT_ONCE]
        found |= zip(some, _encoded(some), strict=True)
    with _lock:
        _vectors_of.update({(folder, use): found[use] for use in missing})
    return np.array([found[use] for use in uses], np.float32)


def _encoded(uses: Sequence[Use]) -> list[Vectors]:
    texts = list(dict.fromkeys(text for text, _ in uses))
    with SPACY_LOCK:
        readings = dict(zip(texts, map(read_doc, analysed(texts, entities=False)), strict=True))
    stock = dict(zip(texts, load_sentence_encoder().pieces(texts), strict=True))
    ours = load_parser(parser_folder()).target_vectors([(readings[t], words) for t, words in uses])
    vectors = []
    for (text, target), own in zip(uses, ours, strict=True):
        (pieces, offsets), tokens = stock[text], tokenize(text)
        parts = [own]
        for words in (target, _arguments(readings[text], target), range(len(tokens))):
            part = np.zeros(pieces.shape[1], np.float32)
            for token in (tokens[word] for word in words):
                within = (offsets[:, 0] < token.end) & (offsets[:, 1] > token.start)
                part += pieces[within].sum(axis=0) / max(1, within.sum())
            parts.append(part)
        scales = np.sqrt(_WEIGHTS) / [np.linalg.norm(part) or 1 for part in parts]
        vectors.append(np.concatenate([p * s for p, s in zip(parts, scales, strict=True)]))
    return [vector.astype(np.float32) for vector in vectors]


def _arguments(reading: Reading, target: tuple[int, ...]) -> list[int]:
    """The words that say most about the sense: the object, or else the nearest content words."""
    head = target[0]
    content = [
        word
        for word, (tag, lemma) in enumerate(zip(reading.tags, reading.lemmas, strict=True))
        if word not in target
        and tag.startswith(("N", "J", "V"))
        and lemma not in ("be", "do", "have")
    ]
    objects = [word for word in content if word in reading.children(head, "dobj", "nsubjpass")]
    linked = [
        word for word in content if head == reading.heads[word] or word == reading.heads[head]
    ]
    return objects or linked or content
