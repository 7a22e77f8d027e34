"""Everything that the network numbers, and the look-up of a text's possible targets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from pydantic import BaseModel

from dqi_core.frames.lexical_units import WIDEST_SPLIT, inflections, words_of
from dqi_core.frames.lexicon import Lexicon
from dqi_core.frames.parse import Reading
from dqi_core.parser.examples import NO_FRAME, Example

_PARTICLES = {"up", "down", "in", "out", "on", "off", "over", "away", "back", "around", "apart"}
_PARTICLES |= {"together", "aside", "along", "through", "about", "forward"}
_PARTICLES |= {"know"}  # "let us know" splits in the same way


class Labels(BaseModel, frozen=True):
    """What is learnt from the training text by counting."""

    tags: list[str]
    relations: list[str]
    spellings: list[tuple[str, str]]  # (words, lexical unit) that lemmas alone do not connect
    # (frame, lexical unit) that FrameNet does not list. The frame may be NO_FRAME.
    own_units: list[tuple[str, str]] = []


@dataclass(frozen=True, slots=True)
class Candidate:
    """Words that may be a target, and the numbers of the lexical units that they could be.

    A verb that is no lexical unit has no numbers, and can only get a guess.
    """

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
        # Whatever is ours comes last, so that a trained network's tables can grow to hold it.
        self.frame_names = [*lexicon.frames, NO_FRAME] if labels.own_units else [*lexicon.frames]
        self.frames = _numbered(self.frame_names)
        framenets = [
            (f, unit) for f, entry in lexicon.frames.items() for unit in entry.lexical_units
        ]
        self.units, self._first_own = framenets + labels.own_units, len(framenets)
        self.unit_numbers = {unit: number for number, unit in enumerate(self.units)}
        # The roles follow the frame, so any of its units can stand for a frame that is given.
        self.any_unit = {frame: number for number, (frame, _) in enumerate(self.units)}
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
            self._by_words[words_of(unit)].update(numbers)
        for words, unit in labels.spellings:
            self._by_words[tuple(words.split(" "))].update(by_name[unit])
        self._prefixes = {words[:n] for words in self._by_words for n in range(1, len(words) + 1)}

    def units_named(self, name: str) -> tuple[int, ...]:
        """The numbers of the lexical units with a name such as charge.v, one for each sense."""
        return tuple(self._by_name.get(name, ()))

    def is_own(self, unit: int) -> bool:
        """Whether the unit with that number is the workbench's, and not FrameNet's."""
        return unit >= self._first_own

    def is_verb(self, unit: int) -> bool:
        """Whether the unit with that number is a verb."""
        return self.units[unit][1].endswith(".v")

    def candidates(self, reading: Reading) -> list[Candidate]:
        """The words and phrases that are lexical units, and the verbs that are none."""
        found: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for start in range(len(reading)):
            for positions, words in self._phrases(reading, start):
                if words in self._by_words:
                    found[positions] |= self._by_words[words]
            if reading.is_full_verb(start) and reading.words[start].isalpha():
                particles = [word for word in reading.children(start, "prt") if word > start]
                found.setdefault((start, *particles[:1]), set())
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
        for end in range(start + 2, min(len(reading), start + WIDEST_SPLIT + 1)):
            particle = reading.words[end]
            # spaCy often attaches a split particle to the wrong word, so any will do that has no
            # object of its own.
            if particle in _PARTICLES and not reading.children(end, "pobj", "pcomp"):
                yield (start, end), (reading.lemmas[start], particle)
                yield (start, end), (reading.words[start], particle)

    def ancestor(self, frame: str, role: str) -> tuple[str, str]:
        """The most general element from which a role descends, so that relatives learn together."""
        for relation in self.lexicon.parents(frame):
            if relation.kind in ("Inheritance", "Perspective_on") and role in relation.elements:
                return self.ancestor(relation.parent, relation.elements[role])
        return frame, role


def count_labels(examples: Sequence[Example], lexicon: Lexicon) -> Labels:
    """The tags, relations and spellings of FrameNet's training text."""
    tags = {tag for example in examples for tag in example.reading.tags}
    relations = {relation for example in examples for relation in example.reading.relations}
    labels = Labels(tags=sorted(tags), relations=sorted(relations), spellings=[])
    missed = _missed_spellings(examples, Inventory(lexicon, labels))
    # A wrong offset in FrameNet seldom repeats.
    return labels.model_copy(update={"spellings": sorted(s for s in missed if missed[s] > 1)})


def with_units_of(examples: Sequence[Example], inventory: Inventory) -> Inventory:
    """The inventory with the units and spellings that it lacks for these examples.

    All that it had keeps its number.
    """
    used = {(a.frame, a.lexical_unit) for example in examples for a in example.annotations}
    own_units = inventory.labels.own_units + sorted(used - inventory.unit_numbers.keys())

    # spaCy gets the lemma of some irregular pasts wrong, and of any verb that it takes for a noun.
    spellings, common = set(inventory.labels.spellings), {name for _, name in used}
    for name in {name for _, name in inventory.units + own_units if name.endswith(".v")}:
        verb, *rest = words_of(name)
        for form in inflections(verb, "v")[1:]:
            if name in common or not form.endswith(("s", "ed", "ing")):
                spellings.add((" ".join([form, *rest]), name))

    def extended() -> Inventory:
        changes = {"own_units": own_units, "spellings": sorted(spellings)}
        return Inventory(inventory.lexicon, inventory.labels.model_copy(update=changes))

    spellings.update(_missed_spellings(examples, extended()))
    return extended()


def _missed_spellings(
    examples: Iterable[Example], inventory: Inventory
) -> Counter[tuple[str, str]]:
    """How often each (words, lexical unit) is annotated where the look-up does not find it."""
    missed = Counter[tuple[str, str]]()
    for example in examples:
        for annotation in example.annotations:
            name = annotation.lexical_unit
            unit = inventory.unit_numbers[annotation.frame, name]
            target = example.reading.part(annotation.target[0], annotation.target[-1] + 1)
            found = any(unit in candidate.units for candidate in inventory.candidates(target))
            split = len(target) > len(annotation.target)
            # A wrong offset in FrameNet seldom keeps the first letter.
            trusted = example.source == "everyday" or target.words[0][0] == name[0].lower()
            if trusted and not found and not split:
                missed[" ".join(target.words), name] += 1
    return missed


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}
