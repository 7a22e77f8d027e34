"""Aligning two parses: pairing their predicates, and then the roles of each pair."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import permutations

from dqi_core.frames.parse import Parse
from dqi_core.matching.alignment import asking, meaning
from dqi_core.matching.alignment.exchange import exchanged_phrases
from dqi_core.matching.alignment.leftovers import Leftovers, negation
from dqi_core.matching.alignment.links import (
    Correspondence,
    correspondence,
    frames_of,
    is_mutual,
    unrelated,
)
from dqi_core.matching.alignment.predicates import Predicate, Role, predicates
from dqi_core.matching.alignment.result import Alignment, Contrast, FramePair, Link, RolePair, State
from dqi_core.matching.alignment.sentence import Sentence, sentences_of
from dqi_core.matching.alignment.syntax import FROM, OBJECT, SUBJECT, THAN, TO
from dqi_core.matching.reading import read_pair
from dqi_core.matching.words import word_counts

_SIMILAR = 0.55  # the least likeness of two similar fillers
_MARGIN = 0.2  # by which a filler must fit another role better than its own to have crossed
_MAIN_BONUS = 0.5  # so that only a much stronger link keeps the two main predicates apart

_OPPOSITE_ENDS = ({SUBJECT, OBJECT}, {FROM, TO}, {SUBJECT, TO}, {SUBJECT, FROM}, {SUBJECT, THAN})
_PRONOUNS = ("he", "she", "it", "they")

_Row = list[Role | None]  # one role in the first question and in the second


@lru_cache(maxsize=1_300)  # the frame model and then the stored facts ask for one chunk of pairs
def align(first: Parse, second: Parse) -> Alignment:
    """How two parses correspond. With the parses exchanged, it gives the mirror image."""
    if first.text > second.text:
        return align(second, first).swapped()
    reading, sentences = read_pair(first.text, second.text), sentences_of(first, second)
    frames = tuple(_frame_pairs(_predicates(sentences[0]), _predicates(sentences[1])))
    if exchange := exchanged_phrases(sentences, frames):
        frames = (exchange, *frames)
    leftovers = Leftovers(sentences, [_explained(frames, s, i) for i, s in enumerate(sentences)])
    tenses = asking.tense(sentences[0]), asking.tense(sentences[1])
    return Alignment(
        frames=frames,
        asks_for=asking.asking_contrast(*map(asking.asks_for, sentences)),
        negation=negation(sentences),
        tense=Contrast(tenses, State.SAME if tenses[0] == tenses[1] else State.DIFFERENT),
        numbers=leftovers.numbers(),
        names=leftovers.names(),
        opposites=leftovers.opposites(),
        unmatched=leftovers.unmatched(),
        matched=leftovers.shares(meaning.AKIN),
        identical=leftovers.shares(1.0),
        changed_words=word_counts(*(text.text for text in reading.texts))[1],
        words=leftovers.matches,
        tokens=(sentences[0].tokens, sentences[1].tokens),
        deciding=reading.spans,
        conflicts=reading.conflicts,
    )


@lru_cache(maxsize=512)
def _predicates(sentence: Sentence) -> list[Predicate]:
    return predicates(sentence)


def _frame_pairs(first: list[Predicate], second: list[Predicate]) -> Iterator[FramePair]:
    """Pairs in the order of their predicates' importance, then the predicates left alone."""
    chosen = _chosen(first, second)
    alone = [
        [rank for rank in range(len(side)) if all(pair[number] != rank for pair in chosen)]
        for number, side in enumerate((first, second))
    ]
    mains = [side[0] for side in (first, second) if side and side[0].target.main]
    if len(mains) == 2 and alone[0][:1] == alone[1][:1] == [0]:
        chosen[alone[0].pop(0), alone[1].pop(0)] = unrelated(first[0], second[0])
    for i, j in sorted(chosen, key=lambda pair: (first[pair[0]].minor, min(pair), sum(pair), pair)):
        way, targets = chosen[i, j], (first[i].target, second[j].target)
        roles = _paired_roles(first[i], second[j], way)
        pair = FramePair(targets, way.link, way.words, roles, way.relation, way.through)
        yield (
            replace(pair, link=Link.PERSPECTIVE, words=State.SIMILAR)
            if _is_converse(pair)
            else pair
        )
    yield from (_alone(first[rank]) for rank in alone[0])
    yield from (_alone(second[rank]).swapped() for rank in alone[1])


def _is_converse(pair: FramePair) -> bool:
    """As "teach" and "learn" are: one frame or related ones, the same roles, another subject."""
    agreeing = sum(role.core and role.state in (State.SAME, State.SIMILAR) for role in pair.roles)
    return (
        pair.link in (Link.SAME_FRAME, Link.RELATED_FRAME)
        and pair.words in (State.DIFFERENT, State.OPPOSITE)
        and pair.changes_subject
        and agreeing >= 2
        and not pair.crossed
    )


def _chosen(
    first: list[Predicate], second: list[Predicate]
) -> dict[tuple[int, int], Correspondence]:
    """The strongest pairings first. Shared fillers decide between two uses of one frame."""
    candidates = []
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            if way := correspondence(a, b):
                shared = _filler_lemmas(a) & _filler_lemmas(b)
                if shared or way.link is Link.SAME_FRAME or way.words is not State.DIFFERENT:
                    both_main = a.target.main and b.target.main
                    strength = way.strength + 0.1 * min(len(shared), 4) + _MAIN_BONUS * both_main
                    candidates.append((-strength, i + j, i, j, way))
    chosen: dict[tuple[int, int], Correspondence] = {}
    for *_, i, j, way in sorted(candidates, key=lambda candidate: candidate[:4]):
        if all(i != taken[0] and j != taken[1] for taken in chosen):
            chosen[i, j] = way
    return chosen


def _filler_lemmas(predicate: Predicate) -> set[str]:
    return {word.lemma for role in predicate.roles.values() for word in role.words}


def _alone(predicate: Predicate) -> FramePair:
    return FramePair(
        (predicate.target, None), Link.ONE_SIDE, State.ONE_SIDE, _lone_roles(predicate)
    )


def _explained(frames: tuple[FramePair, ...], sentence: Sentence, side: int) -> list[int]:
    """The words of a question's targets that tell the other's event from another side."""
    targets = (pair.targets[side] for pair in frames if pair.link is Link.PERSPECTIVE)
    return sentence.within(span for target in targets if target for span in target.spans)


def _paired_roles(first: Predicate, second: Predicate, way: Correspondence) -> tuple[RolePair, ...]:
    """The participants first, then the circumstances."""
    sides = [p.arguments if way.by_syntax else p.roles for p in (first, second)]
    rows = _rows(sides[0], sides[1], way.roles)
    if way.words is State.SAME:
        rows = _joined_by_function(rows)
    crossed: set[int] = set()
    for (i, row), (j, other) in permutations(enumerate(rows), 2):
        if not _has_moved(row, other):
            continue
        if _may_move(row, other, first, second, way):
            row[1], other[1] = other[1], row[1]
        else:
            crossed |= {i, j}
    pairs = [_pair(row, crossed=i in crossed) for i, row in enumerate(rows) if any(row)]
    return tuple(sorted(pairs, key=lambda pair: not pair.core))


def _lone_roles(predicate: Predicate) -> tuple[RolePair, ...]:
    """The roles of a predicate with no counterpart, as if it were the first question's."""
    return tuple(_pair([role, None], crossed=False) for role in predicate.roles.values())


def _rows(
    first: Mapping[str, Role], second: Mapping[str, Role], mapping: Mapping[str, str]
) -> list[_Row]:
    """Roles correspond by the mapping or, where that leaves them out, by name."""
    left, rows = dict(second), []
    for name, role in first.items():
        counterpart = mapping.get(name, "" if name in mapping.values() else name)
        rows.append([role, left.pop(counterpart, None)])
    return rows + [[None, role] for role in left.values()]


def _joined_by_function(rows: list[_Row]) -> list[_Row]:
    """The parser may give one word's object two names in the two questions. It is one role."""
    for row, other in permutations(rows, 2):
        first, second = row[0], other[1]
        alone = not row[1] and not other[0]
        if first and second and alone and first.function and first.function == second.function:
            row[1], other[1] = second, None
    return [row for row in rows if any(row)]


def _has_moved(row: _Row, other: _Row) -> bool:
    """Whether the first question's filler of one role fills another role in the second."""
    across = _likeness(row[0], other[1])
    return across >= meaning.SYNONYM and across - _MARGIN > max(_fit(row), _fit(other))


def _may_move(
    row: _Row, other: _Row, first: Predicate, second: Predicate, way: Correspondence
) -> bool:
    """Whether the move changes nothing, so that the filler should be set beside itself."""
    moved = [role for role in (row[0], other[1]) if role]
    if _is_mutual(first) or _is_mutual(second) or _may_be_converses(first, second, way):
        return True
    if not first.compares and THAN in first.arguments and THAN in second.arguments:
        return True  # in "earn more than", the comparison says who is on which side
    if way.words is State.SAME and moved[0].function and moved[0].function == moved[1].function:
        return True  # the syntax is the same, so the parser has named one role in two ways
    if {role.function for role in moved} == {SUBJECT, "with"} and _is_intransitive(first):
        return True  # if A dances with B, then B dances with A
    participants = all(role.core for role in moved)
    if _has_moved(other, row):  # two fillers have changed places
        both = [role for role in (*row, *other) if role]
        return not participants and all(role.function != SUBJECT for role in both)
    if not participants:
        return True
    if way.link is Link.PERSPECTIVE:
        # A role that the two frames do not share cannot have been left for another.
        mapped = moved[0].filler.role in way.roles or moved[1].filler.role in way.roles.values()
        return not mapped
    if first.target.passive != second.target.passive and not (row[1] or other[0]):
        return True  # "the card was declined" and "the card declined"
    # One filler alone has moved. That counts only if the syntax says so too, for the same word.
    named_alike = len({role.filler.role == role.function for role in moved}) == 1
    one_sense = way.link is not Link.RELATED_FRAME and way.words is not State.DIFFERENT
    return not (named_alike and one_sense and {role.function for role in moved} in _OPPOSITE_ENDS)


def _may_be_converses(first: Predicate, second: Predicate, way: Correspondence) -> bool:
    """FrameNet does not say that "father" and "son", or "hotter" and "cooler", are converses."""
    if way.link is Link.UNRELATED:
        return True
    kin = first.target.frame == second.target.frame == "Kinship"
    return (kin or first.compares) and way.words in (State.DIFFERENT, State.OPPOSITE)


def _is_intransitive(predicate: Predicate) -> bool:
    return predicate.target.part_of_speech == "verb" and OBJECT not in predicate.arguments


def _is_mutual(predicate: Predicate) -> bool:
    target = predicate.target
    if predicate.compares:
        return False
    if target.frame:
        return is_mutual(target.frame)
    return any(map(is_mutual, frames_of(target.lemma)))


def _pair(row: _Row, *, crossed: bool) -> RolePair:
    first, second = row
    fillers = first.filler if first else None, second.filler if second else None
    core = any(role.core for role in row if role)
    if crossed or not (first and second):
        return RolePair(fillers, State.CROSSED if crossed else State.ONE_SIDE, core)
    fit = _fit(row)
    if _is_pronoun(first) != _is_pronoun(second):  # it may well stand for the other filler
        fit = max(fit, _SIMILAR)
    state = State.SAME if fit == 1 else State.SIMILAR if fit >= _SIMILAR else State.DIFFERENT
    if state is State.SIMILAR and _has_replacement(first, second):
        state = State.DIFFERENT
    return RolePair(fillers, state, core)


def _has_replacement(first: Role, second: Role) -> bool:
    """Each filler has a word that the other lacks, as "a red car" and "a blue car" do."""
    sides = (first.words, second.words), (second.words, first.words)
    return all(
        any(word.lemma not in _PRONOUNS and not meaning.best_likeness(word, b) for word in a)
        for a, b in sides
    )


def _is_pronoun(role: Role) -> bool:
    return all(word.lemma in _PRONOUNS for word in role.words)


def _fit(row: _Row) -> float:
    return _likeness(row[0], row[1])


def _likeness(first: Role | None, second: Role | None) -> float:
    return meaning.phrase_likeness(first.words, second.words) if first and second else 0.0
