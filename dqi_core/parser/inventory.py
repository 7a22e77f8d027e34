"""Everything that the network numbers, and the look-up of a text's possible targets."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from pydantic import BaseModel

from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Reading
from dqi_core.frames.tokens import fold, tokenize
from dqi_core.parser.examples import Example

_PARTICLES = {"up", "down", "in", "out", "on", "off", "over", "away", "back", "around", "apart"}
_PARTICLES |= {"together", "aside", "along", "through", "about", "forward"}
_WIDEST_SPLIT = 6  # words from a verb to its particle


class Labels(BaseModel, frozen=True):
    """What is learnt from the training text by counting."""

    tags: list[str]
    relations: list[str]
    spellings: list[tuple[str, str]]  # (words, lexical unit) that lemmas alone do not connect


@dataclass(frozen=True, slots=True)
class Candidate:
    """Words that may be a target, and the numbers of the lexical units that they could be."""

    words: tuple[int, ...]
    units: tuple[int, ...]

    @property
    def shape(self) -> int:
        """One word, several in a row, or split."""
        return (len(self.words) > 1) + (self.words[-1] - self.words[0] >= len(self.words))


class Inventory:
    """Numbers the frames, lexical units, roles and tags, and finds a text's possible targets."""

    def __init__(self, lexicon: Lexicon, labels: Labels) -> None:
        self.lexicon, self.labels = lexicon, labels
        self.frames = _numbered(lexicon.frames)
        self.units = [
            (f, unit) for f, entry in lexicon.frames.items() for unit in entry.lexical_units
        ]
        self.unit_numbers = {unit: number for number, unit in enumerate(self.units)}
        self.roles = {
            role: number
            for number, role in enumerate(
                (frame, name) for frame, entry in lexicon.frames.items() for name in entry.elements
            )
        }
        self.tags, self.relations = (
            _numbered(["", *labels.tags]),
            _numbered(["", *labels.relations]),
        )

        by_name = self._by_name = defaultdict[str, list[int]](list)
        for number, (_, unit) in enumerate(self.units):
            by_name[unit].append(number)
        self._by_words: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for unit, numbers in by_name.items():
            self._by_words[_words_of(unit)].update(numbers)
        for words, unit in labels.spellings:
            self._by_words[tuple(words.split(" "))].update(by_name[unit])
        self._prefixes = {words[:n] for words in self._by_words for n in range(1, len(words) + 1)}

    def units_named(self, name: str) -> tuple[int, ...]:
        return tuple(self._by_name.get(name, ()))

    def candidates(self, reading: Reading) -> list[Candidate]:
        found: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for start in range(len(reading)):
            for positions, words in self._phrases(reading, start):
                if words in self._by_words:
                    found[positions] |= self._by_words[words]
        return [Candidate(positions, tuple(sorted(units))) for positions, units in found.items()]

    def _phrases(
        self, reading: Reading, start: int
    ) -> Iterator[tuple[tuple[int, ...], tuple[str, ...]]]:
        """The phrases from `start` that may begin a unit, each word as written or as its lemma."""
        phrases: set[tuple[str, ...]] = {()}
        for end in range(start, len(reading)):
            forms = {reading.words[end], reading.lemmas[end]}
            phrases = {(*phrase, form) for phrase, form in product(phrases, forms)} & self._prefixes
            if not phrases:
                break
            yield from ((tuple(range(start, end + 1)), phrase) for phrase in phrases)
        for end in range(start + 2, min(len(reading), start + _WIDEST_SPLIT + 1)):
            particle, heads = reading.words[end], reading.heads
            if particle in _PARTICLES and heads[end] == start and end not in heads[end + 1 :]:
                yield (start, end), (reading.lemmas[start], particle)

    def ancestor(self, frame: str, role: str) -> tuple[str, str]:
        """The most general element from which a role descends, so that relatives learn together."""
        for relation in self.lexicon.parents(frame):
            if relation.kind in ("Inheritance", "Perspective_on") and role in relation.elements:
                return self.ancestor(relation.parent, relation.elements[role])
        return frame, role


def count_labels(examples: Iterable[Example], lexicon: Lexicon) -> Labels:
    plain = Inventory(lexicon, Labels(tags=[], relations=[], spellings=[]))
    tags, relations = set[str](), set[str]()
    missed = Counter[tuple[str, str]]()
    for example in examples:
        reading = example.reading
        tags.update(reading.tags)
        relations.update(reading.relations)
        for annotation in example.annotations:
            first, last = annotation.target[0], annotation.target[-1]
            unit = plain.unit_numbers[annotation.frame, annotation.lexical_unit]
            target = reading.part(first, last + 1)
            if len(target) == len(annotation.target) and not any(
                unit in candidate.units for candidate in plain.candidates(target)
            ):
                missed[" ".join(target.words), annotation.lexical_unit] += 1
    # A wrong offset in FrameNet seldom repeats, and seldom keeps the first letter.
    spellings = [key for key, n in missed.items() if n > 1 and key[0][0] == key[1][0].lower()]
    return Labels(tags=sorted(tags), relations=sorted(relations), spellings=sorted(spellings))


def _words_of(unit: str) -> tuple[str, ...]:
    """ "give up.v" is (give, up). Notes in brackets are no part of the target."""
    lemma = re.sub(r"\(.*?\)|\[.*?\]", "", unit.rpartition(".")[0]).replace("_", " ").strip()
    return (
        (lemma.lower(),) if lemma.isalpha() else tuple(fold(t.of(lemma)) for t in tokenize(lemma))
    )


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
