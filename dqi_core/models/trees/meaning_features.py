"""How alike the aligned parts of two questions are in meaning, as numbers for the trees.

The alignment compares words by their spelling and WordNet, so it misses most free rewordings.
These features compare the same targets, fillers and words by the sentence encoder's vectors.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from dqi_core.frames.parse import Span
from dqi_core.matching.alignment.result import Alignment, FramePair, RolePair, State
from dqi_core.matching.phrase_vectors import PhraseVectors, Vector, cosine, unit

_NO_EVIDENCE = 0.5  # the likeness of parts that a pair does not have


class Meanings:
    """An alignment, with the vectors of its two questions."""

    def __init__(self, alignment: Alignment, vectors: Sequence[PhraseVectors]) -> None:
        self._alignment, self._vectors = alignment, vectors
        self._frames = [pair for pair in alignment.frames if not pair.minor]
        self._paired = [pair for pair in self._frames if all(pair.targets)]
        self._words = [
            [own[match.word] for match in matches]
            for own, matches in zip(alignment.tokens, alignment.words, strict=True)
        ]

    def main_targets(self) -> float:
        for pair in self._paired[:1]:
            if pair.words is State.SAME:
                return 1.0
            return self._between(*(target.spans for target in pair.targets if target))
        return _NO_EVIDENCE

    def main_frames(self) -> float:
        for pair in self._paired[:1]:
            return self._between(list(_spans(pair, 0)), list(_spans(pair, 1)))
        return _NO_EVIDENCE

    @cached_property
    def fillers(self) -> list[float]:
        """The likeness of the two fillers of each role that both questions fill."""
        roles = [role for pair in self._paired for role in pair.roles if all(role.fillers)]
        return [1.0 if r.state is State.SAME else self._across(r, r) for r in roles] or [
            _NO_EVIDENCE
        ]

    def exchange(self) -> float:
        """By how much two fillers of one frame would fit better in each other's role."""
        gains = [0.0]
        for pair in self._paired:
            roles = [r for r in pair.roles if all(r.fillers) and r.state is not State.SAME]
            for a, b in combinations(roles, 2):
                crossed = min(self._across(a, b), self._across(b, a))
                gains.append(crossed - max(self._across(a, a), self._across(b, b)))
        return max(gains)

    @cached_property
    def participants(self) -> list[list[float]]:
        """For each question, how like each of its fillers is to the nearest in the other."""
        sides = [
            {f.spans for pair in self._frames for r in pair.roles if (f := r.fillers[side])}
            for side in (0, 1)
        ]
        if not all(sides):
            return [[_NO_EVIDENCE], [_NO_EVIDENCE]]
        first, second = (
            unit(np.array([vectors.of(spans) for spans in sorted(side)]))
            for vectors, side in zip(self._vectors, sides, strict=True)
        )
        likeness = first @ second.T
        return [likeness.max(axis=1).tolist(), likeness.max(axis=0).tolist()]

    @cached_property
    def coverage(self) -> list[float]:
        """The share of each question's content words that are in a paired target or role."""
        shares = []
        for side, words in enumerate(self._words):
            spans = [s for pair in self._paired for s in _spans(pair, side, paired_only=True)]
            inside = [any(s.start <= word.start < s.end for s in spans) for word in words]
            shares.append(float(np.mean(inside)) if inside else 0.0)
        return shares

    @cached_property
    def _word_vectors(self) -> list[Vector]:
        return [
            np.array([vectors.of([word]) for word in words])
            for vectors, words in zip(self._vectors, self._words, strict=True)
        ]

    @cached_property
    def words(self) -> list[list[float]]:
        """For each question, how like each content word is to the nearest in the other."""
        if not all(self._words):
            return [[_NO_EVIDENCE], [_NO_EVIDENCE]]
        first, second = map(unit, self._word_vectors)
        likeness = first @ second.T
        return [
            [
                1.0 if match.likeness == 1 else float(best)
                for match, best in zip(own, found, strict=True)
            ]
            for own, found in zip(
                self._alignment.words, (likeness.max(axis=1), likeness.max(axis=0)), strict=True
            )
        ]

    def content(self) -> float:
        """The likeness of all the content words of one question to those of the other."""
        return self._between(*self._words) if all(self._words) else _NO_EVIDENCE

    def replacements(self) -> float:
        """The likeness of the words that only one question has to those that only the other has."""
        own = [
            [word for word, match in zip(words, matches, strict=True) if match.likeness < 1]
            for words, matches in zip(self._words, self._alignment.words, strict=True)
        ]
        if all(own):
            return self._between(*own)
        return _NO_EVIDENCE if any(own) else 1.0

    def _across(self, first: RolePair, second: RolePair) -> float:
        """The likeness of one role's filler in question 1 to another's in question 2."""
        fillers = first.fillers[0], second.fillers[1]
        return self._between(*(filler.spans for filler in fillers if filler))

    def _between(self, *spans: Sequence[Span]) -> float:
        return cosine(self._vectors[0].of(spans[0]), self._vectors[1].of(spans[1]))


def _spans(pair: FramePair, side: int, *, paired_only: bool = False) -> Iterator[Span]:
    """Where a frame's target and fillers are in one question."""
    roles = [role for role in pair.roles if all(role.fillers) or not paired_only]
    for part in (pair.targets[side], *(role.fillers[side] for role in roles)):
        yield from part.spans if part else ()


def _means(sides: list[list[float]]) -> list[float]:
    return [float(np.mean(side)) for side in sides]


def _least(sides: list[list[float]]) -> list[float]:
    return [min(side) for side in sides]


Measure = Callable[[Meanings], float]

# More of any of these can only raise the score, except for `EXCHANGE`.
EXCHANGE = "Two fillers fit each other's role better"
OF_FRAMES: dict[str, Measure] = {
    "The main predicates are alike in meaning": Meanings.main_targets,
    "The main frames are alike in meaning, with their fillers": Meanings.main_frames,
    "Fillers of one role are alike in meaning": lambda m: float(np.mean(m.fillers)),
    "The least alike fillers of one role": lambda m: min(m.fillers),
    EXCHANGE: Meanings.exchange,
    "Fillers have a counterpart, in the better question": lambda m: max(_means(m.participants)),
    "Fillers have a counterpart, in the worse question": lambda m: min(_means(m.participants)),
    "The filler with the poorest counterpart": lambda m: min(_least(m.participants)),
    "Share of words aligned, in the better question": lambda m: max(m.coverage),
    "Share of words aligned, in the worse question": lambda m: min(m.coverage),
}
OF_WORDS: dict[str, Measure] = {
    "The content words are alike in meaning": Meanings.content,
    "The words that differ are alike in meaning": Meanings.replacements,
    "Words have a counterpart, in the better question": lambda m: max(_means(m.words)),
    "Words have a counterpart, in the worse question": lambda m: min(_means(m.words)),
    "The poorest counterpart of a word, in the better question": lambda m: max(_least(m.words)),
    "The poorest counterpart of a word, in the worse question": lambda m: min(_least(m.words)),
}
