"""An alignment as a few dozen numbers, each with a plain name and a direction."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dqi_core.matching.alignment.result import Alignment, Contrast, FramePair, Link, State, Words
from dqi_core.matching.phrase_vectors import PhraseVectors
from dqi_core.models.trees.meaning_features import EXCHANGE, OF_FRAMES, OF_WORDS, Meanings

FOR, AGAINST = 1, -1  # more of a feature can only raise, or only lower, the probability
_AGREEING = (State.SAME, State.SIMILAR)
_CLASHING = (State.DIFFERENT, State.CROSSED)  # so that uncrossing a role never makes a count worse


class Feature(NamedTuple):
    """The direction in which a feature may move the score, and what it is made from."""

    direction: int
    from_frames: bool  # it would be unknown without the frames and their roles


def _paired(alignment: Alignment) -> list[FramePair]:
    return [pair for pair in alignment.frames if all(pair.targets) and not pair.minor]


def _main(alignment: Alignment) -> list[FramePair]:
    return _paired(alignment)[:1]


def _others(alignment: Alignment) -> list[FramePair]:
    return _paired(alignment)[1:]


def _roles(
    pairs: Callable[[Alignment], list[FramePair]], *states: State, core: bool | None = None
) -> Callable[[Alignment], float]:
    """Counts the roles in those states."""
    return lambda alignment: sum(
        role.state in states and core in (None, role.core)
        for pair in pairs(alignment)
        for role in pair.roles
    )


def _swaps(pairs: Iterable[FramePair]) -> int:
    """Counts the pairs in which two fillers have taken each other's role."""
    return sum(sum(all(role.fillers) for role in pair.crossed) >= 2 for pair in pairs)


def _agreeing_share(alignment: Alignment) -> float:
    states = [role.state for pair in _paired(alignment) for role in pair.roles]
    return sum(state in _AGREEING for state in states) / len(states) if states else 0.5


def _main_is(test: Callable[[FramePair], bool]) -> Callable[[Alignment], float]:
    return lambda alignment: any(map(test, _main(alignment)))


def _alone(alignment: Alignment) -> list[int]:
    """How many predicates each question has that the other lacks."""
    lone = [pair for pair in alignment.frames if pair.link is Link.ONE_SIDE and not pair.minor]
    return [sum(pair.targets[side] is not None for pair in lone) for side in (0, 1)]


def _lengths(contrast: Contrast[Words]) -> list[int]:
    return [sum(len(phrase.split()) for phrase in side) for side in contrast.values]


def _polarity_differs(alignment: Alignment) -> bool:
    """A negation and an opposite cancel: "not safe" is "dangerous"."""
    return (alignment.negation.state is not State.SAME) != bool(alignment.opposites.values[0])


def _only_polarity_differs(alignment: Alignment) -> bool:
    """Monotone trees cannot infer this, since to them another changed word never helps a pair.

    Yet it does: "not allowed" is far from "allowed", and may well mean "forbidden".
    """
    if not _polarity_differs(alignment):
        return False
    unmatched, opposed = (
        {word for side in contrast.values for phrase in side for word in phrase.split()}
        for contrast in (alignment.unmatched, alignment.opposites)
    )
    return unmatched <= opposed


def _main_left_out(alignment: Alignment) -> int:
    lone = (pair for pair in alignment.frames if pair.link is Link.ONE_SIDE)
    return sum(target.main for pair in lone for target in pair.targets if target)


_FRAME_FEATURES: dict[str, tuple[int, Callable[[Alignment], float]]] = {
    "The main predicates are related": (FOR, _main_is(lambda p: p.link is not Link.UNRELATED)),
    "The main predicates mean the same": (FOR, _main_is(lambda p: p.words in _AGREEING)),
    "The main predicates are the same word": (FOR, _main_is(lambda p: p.words is State.SAME)),
    "One event is told from two sides": (FOR, _main_is(lambda p: p.link is Link.PERSPECTIVE)),
    "Another predicate has another subject": (
        FOR,
        _main_is(lambda p: p.words is not State.SAME and p.changes_subject),
    ),
    "Another predicate has the same subject": (
        AGAINST,
        _main_is(lambda p: p.words not in _AGREEING and not p.changes_subject),
    ),
    "Main predicates with no counterpart": (AGAINST, _main_left_out),
    "Main participants that are the same": (FOR, _roles(_main, State.SAME, core=True)),
    "Main participants that agree": (FOR, _roles(_main, *_AGREEING, core=True)),
    "Main participants that disagree": (AGAINST, _roles(_main, *_CLASHING, core=True)),
    "Main participants in one question only": (AGAINST, _roles(_main, State.ONE_SIDE, core=True)),
    "Main roles that are crossed": (AGAINST, _roles(_main, State.CROSSED)),
    "Two main roles are reversed": (AGAINST, lambda a: _swaps(_main(a))),
    "Circumstances that agree": (FOR, _roles(_paired, *_AGREEING, core=False)),
    "Circumstances that disagree": (AGAINST, _roles(_paired, *_CLASHING, core=False)),
    "Circumstances in one question only": (AGAINST, _roles(_paired, State.ONE_SIDE, core=False)),
    "Other participants that agree": (FOR, _roles(_others, *_AGREEING, core=True)),
    "Other participants that disagree": (AGAINST, _roles(_others, *_CLASHING, core=True)),
    "Other roles that are crossed": (AGAINST, _roles(_others, State.CROSSED)),
    "Other frames with two roles reversed": (AGAINST, lambda a: _swaps(_others(a))),
    "Share of all roles that agree": (FOR, _agreeing_share),
    "Paired frames whose words agree": (
        FOR,
        lambda a: sum(p.words in _AGREEING for p in _paired(a)),
    ),
    "Frames that each question has alone": (AGAINST, lambda a: min(_alone(a))),
    "Frames that one question has alone": (AGAINST, lambda a: max(_alone(a))),
}
_WORD_FEATURES: dict[str, tuple[int, Callable[[Alignment], float]]] = {
    "Both ask for the same kind of answer": (FOR, lambda a: a.asks_for.state is State.SAME),
    "They ask for different kinds of answer": (
        AGAINST,
        lambda a: a.asks_for.state is State.DIFFERENT,
    ),
    "Only one is negated": (AGAINST, lambda a: a.negation.state is not State.SAME),
    "One says the opposite of the other": (AGAINST, _polarity_differs),
    "A negation or an opposite is the only difference": (AGAINST, _only_polarity_differs),
    "A negation cancels an opposite": (
        FOR,
        lambda a: bool(a.opposites.values[0]) and not _polarity_differs(a),
    ),
    "The tenses differ": (AGAINST, lambda a: a.tense.state is not State.SAME),
    "Numbers that are replaced": (AGAINST, lambda a: min(_lengths(a.numbers))),
    "Numbers in one question only": (AGAINST, lambda a: max(_lengths(a.numbers))),
    "Quantities, symbols or initials that conflict": (AGAINST, lambda a: len(a.conflicts)),
    "Names that are replaced": (AGAINST, lambda a: min(_lengths(a.names))),
    "Names in one question only": (AGAINST, lambda a: max(_lengths(a.names))),
    "Words that are replaced": (AGAINST, lambda a: min(_lengths(a.unmatched))),
    "Words in one question only": (AGAINST, lambda a: max(_lengths(a.unmatched))),
    "Share of words matched, in the better question": (FOR, lambda a: max(a.matched)),
    "Share of words matched, in the worse question": (FOR, lambda a: min(a.matched)),
    "Share of words repeated, in the better question": (FOR, lambda a: max(a.identical)),
    "Share of words repeated, in the worse question": (FOR, lambda a: min(a.identical)),
}
_COUNTED = _FRAME_FEATURES | _WORD_FEATURES
_MEASURED = OF_FRAMES | OF_WORDS

# Any free rewording has differences of these kinds, so they are evidence only where the rest of
# the wording is close. New trees learn from that form. Stored ones may read the plain counts.
_IF_CLOSE = {
    name: f"{name}, in a close wording"
    for name in (
        "Another predicate has the same subject",
        "Main predicates with no counterpart",
        "Main participants that disagree",
        "Main participants in one question only",
        "Circumstances that disagree",
        "Circumstances in one question only",
        "Other participants that disagree",
        "Frames that each question has alone",
        "Frames that one question has alone",
        "They ask for different kinds of answer",
        "One says the opposite of the other",
        "The tenses differ",
        "Numbers that are replaced",
        "Numbers in one question only",
        "Names that are replaced",
        "Names in one question only",
        "Words that are replaced",
        "Words in one question only",
    )
}
_CHANGED_WORDS = 2, 10  # a wording is fully close up to the first, and not at all from the second

FEATURES = {
    _IF_CLOSE.get(name, name): Feature(direction, name in _FRAME_FEATURES)
    for name, (direction, _) in _COUNTED.items()
} | {name: Feature(AGAINST if name == EXCHANGE else FOR, name in OF_FRAMES) for name in _MEASURED}
KNOWN_NAMES = FEATURES.keys() | _COUNTED.keys()


def features(alignment: Alignment, vectors: Sequence[PhraseVectors]) -> dict[str, float]:
    """The value for each of the `KNOWN_NAMES`, given the vectors of the two questions."""
    found = {name: float(value(alignment)) for name, (_, value) in _COUNTED.items()}
    changed = np.log(max(alignment.changed_words, 1))
    closeness = float(np.interp(changed, np.log(_CHANGED_WORDS), [1, 0]))
    found |= {new: closeness if found[name] else 0.0 for name, new in _IF_CLOSE.items()}
    meanings = Meanings(alignment, vectors)
    return found | {name: value(meanings) for name, value in _MEASURED.items()}
