"""Whether two predicates can be paired, and if so which of their roles correspond."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import NamedTuple

from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.matching.alignment import meaning
from dqi_core.matching.alignment.everyday_words import CONVERSES
from dqi_core.matching.alignment.predicates import Predicate, Role
from dqi_core.matching.alignment.result import Link, State
from dqi_core.matching.alignment.syntax import FROM, SUBJECT, THAN, TO

_WORD_STRENGTHS = {State.SAME: 1.0, State.SIMILAR: 0.7, State.OPPOSITE: 0.6}

PERSPECTIVE_ON = "Perspective_on"
_MOST_STEPS = 3  # up from both frames together
_MOST_CHILDREN = 15  # two frames under a parent with more, such as Event, have little in common
# FrameNet numbers the two roles of a mutual relation (Partner_1, Partner_2), but also of these:
_ORDERED = {"Asymmetric_reciprocality", "Exchange", "Exchange_currency", "Partiality", "Sequence"}
_ORDERED |= {"Mathematical_relationship", "Participation", "Waver_between_options"}
_DISTANCES = {"Gradable_proximity", "Range", "Adjacency"}


@dataclass(frozen=True, slots=True)
class Correspondence:
    """A way to pair two predicates."""

    link: Link
    words: State
    strength: float  # the stronger of two rival pairings is made
    by_syntax: bool = False  # compare subject with subject, for want of a shared frame
    roles: Mapping[str, str] = field(default_factory=dict)  # the first's role → the second's
    relation: str = ""
    through: str = ""


def correspondence(first: Predicate, second: Predicate) -> Correspondence | None:
    """None if neither FrameNet nor the words give a reason to pair them."""
    if first.minor != second.minor:
        return None
    words = _word_state(first, second)
    if first.compares and second.compares:
        return _comparisons(first, second, words)
    if _is_chance_meeting(first, second, words):
        return None
    if words in (State.SAME, State.SIMILAR) and (roles := _told_from_both_ends(first, second)):
        return Correspondence(Link.PERSPECTIVE, State.SIMILAR, 2.0, True, roles)
    by_frames = None if first.compares or second.compares else _by_frames(first, second, words)
    way = by_frames or _by_words(first, second, words)
    if way is None or way.words is not State.OPPOSITE or way.relation == PERSPECTIVE_ON:
        return way
    if roles := _exchanged_roles(first, second, way):
        return replace(way, link=Link.PERSPECTIVE, words=State.SIMILAR, roles=roles)
    return way


def unrelated(first: Predicate, second: Predicate) -> Correspondence:
    """Two main predicates with nothing in common still have subjects and objects to compare."""
    roles = _giving_and_taking(first, second)
    return Correspondence(Link.UNRELATED, State.DIFFERENT, 0.0, True, roles)


def _is_chance_meeting(first: Predicate, second: Predicate, words: State) -> bool:
    """A verb pairs with its own noun ("pay", "payment"), but "send" does not pair with "mail"."""
    parts = {first.target.part_of_speech, second.target.part_of_speech}
    if parts != {"verb", "noun"} or words is State.SAME:
        return False
    noun = first if first.target.part_of_speech == "noun" else second
    return not noun.target.main and not meaning.are_derived(first.target.lemma, second.target.lemma)


def _word_state(first: Predicate, second: Predicate) -> State:
    """How the two targets' words compare."""
    if first.target.lemma == second.target.lemma:
        return State.SAME
    if len(first.words) == len(second.words) == 1:  # the usual case, and a much quicker one
        alike = meaning.best_likeness(first.words[0], second.words)
        if alike < 1 and meaning.are_opposite(first.target.lemma, second.target.lemma):
            return State.OPPOSITE
        return State.SAME if alike == 1 else State.SIMILAR if alike else State.DIFFERENT
    if len(meaning.opposed_words(first.words, second.words)) % 2:  # "less cheap" is "more costly"
        return State.OPPOSITE
    whole = meaning.likeness(first.target.lemma, second.target.lemma)
    alike = max(whole, meaning.phrase_likeness(first.words, second.words))
    return State.SIMILAR if alike >= meaning.AKIN else State.DIFFERENT


def _by_frames(first: Predicate, second: Predicate, words: State) -> Correspondence | None:
    a, b = first.target.frame, second.target.frame
    if a is None or b is None:
        return None
    bonus = _WORD_STRENGTHS.get(words, 0.0)
    if not (first.target.sure and second.target.sure):
        return _by_unsure_frames(first, second, words) if a == b else None
    if a == b:
        return Correspondence(Link.SAME_FRAME, words, 1 + bonus)
    relation = frame_relation(a, b)
    both_have_roles = bool(first.roles and second.roles)
    if relation is None:
        # FrameNet leaves some frames apart that have the same cast, such as cost and pay.
        cast = _shared_roles(a, b) & first.roles.keys() & second.roles.keys()
        same_cast = any(_is_particular(role) for role in cast) and words is State.DIFFERENT
        return Correspondence(Link.RELATED_FRAME, words, 0.3) if same_cast else None
    if relation.steps > 1 and not both_have_roles and words is State.DIFFERENT:
        return None
    link = Link.RELATED_FRAME
    if both_have_roles and _changes_side(first, second, relation.roles, relation.kind):
        link, words = Link.PERSPECTIVE, State.SIMILAR
    elif words is State.SAME and first.arguments and second.arguments:
        return None  # the parser read one word in two senses, so its syntax is the better guide
    strength = 1 - 0.2 * relation.steps + _WORD_STRENGTHS.get(words, 0.0)
    return Correspondence(
        link, words, strength, False, relation.roles, relation.kind, relation.through
    )


def _by_unsure_frames(first: Predicate, second: Predicate, words: State) -> Correspondence:
    """The one frame that they evoke may be wrong, so their roles are compared by the syntax."""
    way = _by_words(first, second, words)
    if way and way.link is Link.PERSPECTIVE:
        return way
    return Correspondence(Link.SAME_FRAME, words, 0.5 + _WORD_STRENGTHS.get(words, 0.0), True)


def _changes_side(
    first: Predicate, second: Predicate, roles: Mapping[str, str], relation: str
) -> bool:
    """Whether the frames tell one event, but make different participants the subject."""
    subjects = [
        next((name for name, role in p.roles.items() if role.function == SUBJECT), None)
        for p in (first, second)
    ]
    if subjects[0] is None or subjects[1] is None:
        return relation == PERSPECTIVE_ON
    mapped = subjects[0] in roles and subjects[1] in roles.values()
    other_subject = roles.get(subjects[0], subjects[0]) != subjects[1]
    return other_subject and (relation == PERSPECTIVE_ON or mapped)


def _is_particular(role: str) -> bool:
    """Whether few frames have a core role of that name, as with Goods but not Entity."""
    return _frames_with_role(role) <= 20


def _by_words(first: Predicate, second: Predicate, words: State) -> Correspondence | None:
    shared = frames_of(first.target.lemma) & frames_of(second.target.lemma)
    verbs = first.target.part_of_speech == second.target.part_of_speech == "verb"
    akin = words in (State.SIMILAR, State.OPPOSITE) or (words is State.DIFFERENT and shared)
    akin = (
        akin and " " not in first.target.lemma + second.target.lemma
    )  # "log in to", "log out from"
    converse = second.target.lemma in CONVERSES.get(first.target.lemma, ())
    if verbs and (akin or converse) and (roles := _giving_and_taking(first, second)):
        return Correspondence(Link.PERSPECTIVE, State.SIMILAR, 1.0, True, roles)
    if words is not State.DIFFERENT:
        return Correspondence(Link.SAME_WORD, words, 0.4 + _WORD_STRENGTHS[words], True)
    if verbs and shared:  # the parser chose other senses, but one frame has both words
        return Correspondence(Link.RELATED_FRAME, words, 0.4, True, through=min(shared))
    return None


def _exchanged_roles(first: Predicate, second: Predicate, way: Correspondence) -> dict[str, str]:
    """ "A is north of B" is "B is south of A": opposite words, with the two fillers exchanged."""
    sides = [p.arguments if way.by_syntax else p.roles for p in (first, second)]
    places = {
        name: other_name
        for name, role in sides[0].items()
        for other_name, other in sides[1].items()
        if name != other_name and _is_one_filler(role, other)
    }
    return places if any(places.get(other) == name for name, other in places.items()) else {}


def _giving_and_taking(first: Predicate, second: Predicate) -> dict[str, str]:
    """In "A teaches it to B" and "B learns it from A", the subject is at opposite ends."""
    ends = [{FROM, TO} & predicate.arguments.keys() for predicate in (first, second)]
    if ends == [{TO}, {FROM}]:
        return {SUBJECT: FROM, TO: SUBJECT}
    return {SUBJECT: TO, FROM: SUBJECT} if ends == [{FROM}, {TO}] else {}


def _told_from_both_ends(first: Predicate, second: Predicate) -> dict[str, str]:
    """Some verbs serve both sides: "A rents it to B" is "B rents it from A"."""
    roles = _giving_and_taking(first, second)
    ends = ((first.arguments.get(a), second.arguments.get(b)) for a, b in roles.items())
    return roles if all(a and b and _is_one_filler(a, b) for a, b in ends) else {}


def _is_one_filler(first: Role, second: Role) -> bool:
    """One may have a word more, such as the "against" of "against the Lions"."""
    return meaning.phrase_likeness(first.words, second.words) >= 0.75


def _comparisons(first: Predicate, second: Predicate, words: State) -> Correspondence:
    """ "X is bigger than Y" is "Y is smaller than X"."""
    lessened = [p.words[0].lemma in ("less", "few", "little") for p in (first, second)]
    qualities = first.words[-1].lemma, second.words[-1].lemma
    opposite = meaning.are_nearly_opposite(*qualities)
    if len(first.words) + len(second.words) > 2:
        alike = opposite or meaning.likeness(*qualities) >= meaning.AKIN
        opposite = alike and opposite != (lessened[0] != lessened[1])
        words = State.SIMILAR if alike and words is not State.SAME else words
    if opposite:
        roles = {SUBJECT: THAN, THAN: SUBJECT}
        return Correspondence(Link.PERSPECTIVE, State.SIMILAR, 2.0, True, roles)
    if first.target.frame and first.target.frame == second.target.frame:
        return Correspondence(Link.SAME_FRAME, words, 2.0, True)
    link = Link.UNRELATED if words is State.DIFFERENT else Link.SAME_WORD
    return Correspondence(link, words, 2.0, True)


class FrameRelation(NamedTuple):
    """How two different frames are related."""

    kind: str  # FrameNet's name, such as Inheritance
    through: str  # the frame where they meet: one of the two, or one above both
    steps: int
    roles: Mapping[str, str]  # a role of the first frame → its counterpart in the second


class _Path(NamedTuple):
    """The kinds of relation that lead from a frame up to another, and how roles carry over."""

    kinds: tuple[str, ...]
    roles: Mapping[str, str]  # a role of the frame at the bottom → its counterpart at the top


@lru_cache(maxsize=50_000)
def frame_relation(first: str, second: str) -> FrameRelation | None:
    """The shortest way between two frames, if they are close."""
    above_first, above_second = _above(first), _above(second)
    ways = []
    for top in above_first.keys() & above_second.keys():
        a, b = above_first[top], above_second[top]
        kinds = a.kinds + b.kinds
        general = _child_counts()[top] > _MOST_CHILDREN and len(kinds) > 1
        if len(kinds) <= _MOST_STEPS and not general and kinds.count("Using") <= (len(kinds) == 1):
            down = {above: role for role, above in b.roles.items()}
            roles = {role: down[above] for role, above in a.roles.items() if above in down}
            both_sides = PERSPECTIVE_ON in a.kinds and PERSPECTIVE_ON in b.kinds
            kind = PERSPECTIVE_ON if both_sides else min(kinds)
            ways.append(FrameRelation(kind, top, len(kinds), roles))
    return min(ways, key=lambda w: (w.steps, w.kind != PERSPECTIVE_ON, w.through), default=None)


@lru_cache(maxsize=50_000)
def _shared_roles(first: str, second: str) -> frozenset[str]:
    """The names of the core roles that two frames both have."""
    frames = bundled_lexicon().frames
    if first not in frames or second not in frames:
        return frozenset()
    return frozenset(frames[first].core) & frozenset(frames[second].core)


@cache
def _frames_with_role(role: str) -> int:
    """How many frames have a core role of that name."""
    return sum(role in entry.core for entry in bundled_lexicon().frames.values())


def frames_of(lemma: str) -> frozenset[str]:
    """Every frame that the lemma can evoke."""
    return _frames_by_lemma().get(lemma, frozenset())


@cache
def is_mutual(frame: str) -> bool:
    """Whether two of the frame's roles can be exchanged freely, as with marrying or distance."""
    entry = bundled_lexicon().frames.get(frame)
    numbered = entry is not None and any(role.endswith("_1") for role in entry.core)
    ordered = frame in _ORDERED or "non-commutative" in frame.lower()
    return frame in _DISTANCES or frame == "Identicality" or (numbered and not ordered)


@cache
def _above(frame: str) -> dict[str, _Path]:
    """The frame itself, and each frame one or two relations above it."""
    entry = bundled_lexicon().frames.get(frame)
    paths = {frame: _Path((), {role: role for role in entry.elements} if entry else {})}
    for _ in range(2):
        for child, path in list(paths.items()):
            for up in bundled_lexicon().parents(child):
                if up.kind not in ("Precedes", "Metaphor") and up.parent not in paths:
                    roles = {
                        r: up.elements[at] for r, at in path.roles.items() if at in up.elements
                    }
                    paths[up.parent] = _Path((*path.kinds, up.kind), roles)
    return paths


@cache
def _child_counts() -> Mapping[str, int]:
    counts: dict[str, int] = defaultdict(int)
    for relation in bundled_lexicon().relations:
        counts[relation.parent] += 1
    return counts


@cache
def _frames_by_lemma() -> dict[str, frozenset[str]]:
    frames = defaultdict(set)
    for name, entry in bundled_lexicon().frames.items():
        for unit in entry.lexical_units:
            frames[unit.rpartition(".")[0].lower()].add(name)
    return {lemma: frozenset(names) for lemma, names in frames.items()}
