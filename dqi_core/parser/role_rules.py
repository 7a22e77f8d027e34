"""Learning from people's parses which phrase around a target fills which role.

A phrase is known by its slot, the path of dependencies from the target, such as "dobj" or
"prep:to". A rule turns a slot and the parser's role for it into the role that people gave it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dqi_core.frames.parse import Element, Reading

_ANY, _NONE = "*", ""  # in place of a slot or a role
_LONGEST_PATH = 3
_AS_ACTIVE = {"nsubjpass": "dobj", "agent": "nsubj"}
_BY_WORD = ("prep", "advmod", "dative")  # whose word matters as much as their relation


class Lesson(NamedTuple):
    """One target's elements as a person and the parser marked them. Offsets count words."""

    reading: Reading
    target: tuple[int, ...]
    wanted: Sequence[Element]
    parsed: Sequence[Element]


def learn_rules(lessons: Iterable[Lesson]) -> dict[str, str]:
    """The role for each "SLOT ROLE". A * stands for any, and no role is the empty string."""
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    mistaken = set()
    for reading, target, *sides in lessons:
        wanted, parsed = (_by_head(elements, reading) for elements in sides)
        for word, slot in _slots(reading, target).items():
            theirs, ours = (side[word].name if word in side else _NONE for side in (wanted, parsed))
            for key in ((slot, ours), (slot, _ANY), (_ANY, ours)):
                votes[key][theirs] += 1
            if theirs != ours:
                mistaken.add(slot)
    rules = {}
    for (slot, role), counts in votes.items():
        [(best, times)] = counts.most_common(1)
        if _ANY not in (slot, role):
            holds = 2 * times > counts.total()
        elif slot == _ANY:  # a role that people always renamed
            holds = len(counts) == 1 and _NONE not in (role, best)
        else:  # "on Friday" and "on the bus" share a slot, so such a one needs a mistake to mend
            holds = len(counts) == 1 and best != _NONE and (":" not in slot or slot in mistaken)
        if holds:
            rules[f"{slot} {role}"] = best
    return rules


def with_rules(
    rules: Mapping[str, str], reading: Reading, target: tuple[int, ...], parsed: Sequence[Element]
) -> list[Element]:
    """The parser's elements, renamed, removed and added as the rules say."""
    found, ruled = _by_head(parsed, reading), list[Element]()
    for word, slot in _slots(reading, target).items():
        ours = found[word].name if word in found else _NONE
        keys = (f"{slot} {ours}", f"{_ANY} {ours}", f"{slot} {_ANY}")
        role = next((rules[key] for key in keys if key in rules), ours)
        if role == ours:
            continue
        span = found.pop(word, None) or _phrase(reading, word, target)
        if role and not any(map(span.overlaps, ruled)):
            ruled.append(Element(span.start, span.end, role))
    # A role that the parser found elsewhere, and that a rule confirms there, is not added again.
    confirmed = _confirmed(rules, found, _slots(reading, target))
    ruled = [e for e in ruled if not any(e.overlaps(c) or e.name == c.name for c in confirmed)]
    rest = (e for e in found.values() if not any(e.overlaps(r) or e.name == r.name for r in ruled))
    return sorted([*ruled, *rest])


def _confirmed(
    rules: Mapping[str, str], found: Mapping[int, Element], slots: Mapping[int, str]
) -> list[Element]:
    return [e for word, e in found.items() if rules.get(f"{slots.get(word)} {e.name}") == e.name]


def _by_head(elements: Sequence[Element], reading: Reading) -> dict[int, Element]:
    return {_head(range(element.start, element.end), reading): element for element in elements}


def _head(words: Iterable[int], reading: Reading) -> int:
    return min(words, key=lambda word: len(reading.ancestry(word)))


def _slots(reading: Reading, target: tuple[int, ...]) -> dict[int, str]:
    """The slot of each word near the target. A step up the tree is written with ^."""
    climb, slots = reading.ancestry(_head(target, reading)), {}
    for word in (word for word in range(len(reading)) if word not in target):
        chain = reading.ancestry(word)
        if (turn := next((step for step in chain if step in climb), None)) is None:
            continue
        ups = [f"^{reading.relations[step]}" for step in climb[: climb.index(turn)]]
        downs = [_step(reading, step) for step in reversed(chain[: chain.index(turn)])]
        if len(ups) + len(downs) <= _LONGEST_PATH:
            slots[word] = "/".join(ups + downs)
    return slots


def _step(reading: Reading, word: int) -> str:
    relation = reading.relations[word]
    if relation in _BY_WORD and reading.tags[word][:2] not in ("NN", "PR"):
        return f"{relation}:{reading.words[word]}"
    return _AS_ACTIVE.get(relation, relation)


def _phrase(reading: Reading, head: int, target: tuple[int, ...]) -> Element:
    """The word with its adjoining dependants, except for the branch that holds the target."""
    branch = set(reading.ancestry(target[0])) - set(reading.ancestry(head))
    words = {
        word
        for word in reading.subtree(head)
        if word not in target and reading.relations[word] != "punct"
        if branch.isdisjoint(reading.ancestry(word))
    }
    start, end = head, head + 1
    while start - 1 in words:
        start -= 1
    while end in words:
        end += 1
    return Element(start, end, _NONE)
