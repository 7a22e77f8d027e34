"""Giving a word the sense that people gave it in the most similar questions.

No weight changes. A use of a learnt word is compared with each sense's examples. Unless it is
enough like one sense's, the parser's frame stays.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from dqi_core.frames.learnt_words import NO_TARGET, LearntWord, Sense, Use, uses_of
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.frames.parse import Element, Frame, Parse, Reading
from dqi_core.frames.tokens import tokenize, words_in
from dqi_core.nn.sentences import EncodedText, load_sentence_encoder
from dqi_core.parser.frame_parser import load_parser
from dqi_core.parser.location import parser_folder
from dqi_core.parser.reading import SPACY_LOCK, analysed, read_doc
from dqi_core.parser.role_rules import with_rules

ADAPTED = ", adapted to the data set"  # ends the `made_by` of a changed parse

# The weights and the bar round a logistic regression on the guiding words of recipes/taught_senses.
_CONTEXT, _FIT = 0.8, 0.027  # the weights of a context's cosine and a log-probability, as against 1
_BAR = 0.29
_WITHOUT_FIT = -0.07  # that words evoke no frame has less evidence, and so needs more likeness
_MOST_ALIKE = 0.8  # examples whose targets are more alike than this make a sense no narrower
_NEAREST = 5  # the examples whose likeness is averaged
_AT_ONCE = 128

Vector = NDArray[np.float32]


class _Evidence(NamedTuple):
    """What tells one use's sense. Its vectors join the parser's encoder and the stock one."""

    target: Vector
    context: Vector  # of the words that are linked to the target, and then of all content words
    fits: Vector  # the parser's log-probability for each frame


_remembered: LRUCache[tuple[object, Use], _Evidence] = LRUCache(4_000)  # 60 MB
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
    evidence = _evidence([(parses[number].text, target) for number, target, _ in found])
    in_use = {word.key: word for _, _, word in found}
    examples = {key: list(map(_Examples, word.senses)) for key, word in in_use.items()}
    for (number, target, word), use in zip(found, evidence, strict=True):
        is_free = all(set(target).isdisjoint(c.target) for c in _evoking(choices[number]))
        sense = _sense_of(use, frame_at(parses[number], target), examples[word.key])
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


class _Examples:
    """The uses to which people gave one sense."""

    def __init__(self, sense: Sense) -> None:
        self.sense = sense
        self._targets, self._contexts, fits = map(
            np.array, zip(*_evidence(sense.uses), strict=True)
        )
        self._frame = load_parser(parser_folder()).frame_number(sense.frame)
        self._usual_fit = fits[:, self._frame].mean()
        others = np.sort(self._targets @ self._targets.T)[:, :-1][:, -_NEAREST:]
        self._usual_likeness = min(others.mean(), _MOST_ALIKE) if others.size else _MOST_ALIKE

    def likeness(self, use: _Evidence) -> float:
        """How much a use is like these: in its target, its context, and how well the frame fits.

        All uses of a word have much in common, so the target and the fit count only by how they
        differ from the examples' own.
        """
        each = self._targets @ use.target + _CONTEXT * (self._contexts @ use.context)
        fit = _FIT * (use.fits[self._frame] - self._usual_fit)
        if self.sense.frame == NO_TARGET:
            fit = _WITHOUT_FIT
        return float(np.sort(each)[-_NEAREST:].mean() - self._usual_likeness + fit)


def _sense_of(use: _Evidence, parsed_as: str, senses: Sequence[_Examples]) -> Sense | None:
    """The sense that people would give to a use, or None to leave it to the parser."""
    best = max(senses, key=lambda examples: examples.likeness(use))
    if best.sense.was_corrected and best.likeness(use) > _BAR:
        return best.sense
    # The frame stays, but its roles follow people's.
    return next((own.sense for own in senses if own.sense.frame == parsed_as), None)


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


def _evidence(uses: Sequence[Use]) -> list[_Evidence]:
    folder = parser_folder()
    with _lock:
        found = {use: _remembered[folder, use] for use in uses if (folder, use) in _remembered}
    missing = [use for use in dict.fromkeys(uses) if use not in found]
    for start in range(0, len(missing), _AT_ONCE):
        some = missing[start : start + _AT_ONCE]
        found |= zip(some, _encoded(some), strict=True)
    with _lock:
        _remembered.update({(folder, use): found[use] for use in missing})
    return [found[use] for use in uses]


def _encoded(uses: Sequence[Use]) -> Iterator[_Evidence]:
    texts = list(dict.fromkeys(text for text, _ in uses))
    with SPACY_LOCK:
        readings = dict(zip(texts, map(read_doc, analysed(texts, entities=False)), strict=True))
    stock = dict(zip(texts, load_sentence_encoder().pieces(texts), strict=True))
    ours = load_parser(parser_folder()).target_states([(readings[t], words) for t, words in uses])
    for (text, target), states in zip(uses, ours, strict=True):
        encoders = states.words, _word_vectors(text, stock[text])
        context = [_pooled(words, encoders) for words in _context(readings[text], target)]
        yield _Evidence(_pooled(target, encoders), np.concatenate(context), states.fits)


def _context(reading: Reading, target: tuple[int, ...]) -> tuple[list[int], list[int]]:
    """The target's head and dependants, and the content words of the whole text."""
    others, head = [word for word in range(len(reading)) if word not in target], target[0]
    linked = [
        word
        for word in others
        if head == reading.heads[word] or word == reading.heads[head]
        if reading.relations[word] not in ("aux", "punct")
    ]
    content = [
        w for w in others if reading.tags[w].startswith(("N", "J")) or reading.is_full_verb(w)
    ]
    return linked, content


def _word_vectors(text: str, encoded: EncodedText) -> Vector:
    """(words, size), each the sum of its pieces."""
    starts, ends = encoded.offsets.T
    within = np.array([(starts < token.end) & (ends > token.start) for token in tokenize(text)])
    return within.astype(np.float32) @ encoded.vectors


def _pooled(words: Sequence[int], encoders: Sequence[Vector]) -> Vector:
    """One vector for those words, in which each word and each encoder weighs the same."""
    sums = [_unit(_unit(vectors[list(words)]).sum(axis=0)) for vectors in encoders]
    return _unit(np.concatenate(sums))


def _unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)
    return scaled
