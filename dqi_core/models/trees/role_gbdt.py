"""`role-gbdt`: the paper's trees, which also see the words in no frame, the roles, and counts."""

from collections import Counter, defaultdict
from functools import partial
from itertools import pairwise

from pydantic import Field, NonNegativeInt, PositiveInt
from spacy.lang.en.stop_words import STOP_WORDS

from dqi_core.frames.lexicon import ENTITY_TYPES
from dqi_core.frames.parse import Parse
from dqi_core.matching.vectors import NO_FRAME, role_words
from dqi_core.matching.words import matching_words
from dqi_core.models.interfaces import Pairs
from dqi_core.models.trees.frame_features import (
    Row,
    Sets,
    both_sides,
    matching_row,
    named,
    papers_sets,
)
from dqi_core.models.trees.frame_gbdt import FrameGbdt, FrameGbdtSettings

_UNFRAMED = frozenset([NO_FRAME])

_STEM = 5  # letters
_EDGE = 2  # words


class RoleGbdtSettings(FrameGbdtSettings, frozen=True):
    """The settings of `role-gbdt`. Each of its additions can be turned off."""

    frames: bool = True  # without them, every word is in the N/A frame: a model of words alone
    na_frame: bool = True  # holds the words that no other frame has
    roles: bool = True  # M^E
    counts: bool = True
    num_leaves: int = Field(255, ge=2, le=131_072)
    min_data_in_leaf: NonNegativeInt = 2
    feature_fraction: float = Field(0.12, gt=0, le=1)
    least_pairs: PositiveInt = 10


class RoleGbdt(FrameGbdt):
    """Trees on M^R, M^L and M^E, the words in no frame, and counts of what does and does not match.

    Each part can be left out: `dqi train role-gbdt --data quora --set roles=false`.
    """

    Settings = RoleGbdtSettings

    @staticmethod
    def rows(pairs: Pairs, settings: RoleGbdtSettings) -> list[Row]:
        sets = both_sides(pairs, partial(_sets, settings=settings))
        if not settings.counts:
            return [matching_row(*sides, bias=settings.bias) for sides in sets]
        items = both_sides(pairs, _counted_items)
        return [
            matching_row(*sides, bias=settings.bias) | _vector_counts(*sides) | _item_counts(*words)
            for sides, words in zip(sets, items, strict=True)
        ]


def _sets(parse: Parse, settings: RoleGbdtSettings) -> Sets:
    sets = papers_sets(parse) if settings.frames else {}
    if settings.frames and settings.roles:
        sets |= named("role", role_words(parse))
    if settings.na_frame or not settings.frames:
        outside = [word.text for word in matching_words(parse) if f"word:{word.text}" not in sets]
        sets |= {f"word:{word}": _UNFRAMED for word in outside}
        sets |= {f"frame:{NO_FRAME}": frozenset(outside)} if outside else {}
    return sets


def _vector_counts(first: Sets, second: Sets) -> Row:
    """For frames, entities, roles and words: how many match, match in part, or are on one side."""
    tallies = defaultdict[str, Counter[str]](Counter)
    for name in first | second:
        kind, _, item = name.partition(":")
        tally = tallies["entity" if kind == "frame" and item in ENTITY_TYPES else kind]
        if name in first and name in second:
            overlap = "partial" if first[name] & second[name] else "disjoint"
            tally["matched" if first[name] == second[name] else overlap] += 1
        else:
            tally["first" if name in first else "second"] += 1
    row: Row = {}
    for kind, tally in tallies.items():
        both = {outcome: tally[outcome] for outcome in ("matched", "partial", "disjoint")}
        row |= _counts(kind, both, tally["first"], tally["second"])
    return row


def _counted_items(parse: Parse) -> Sets:
    """Things that need no frame, and that get a count but no column each."""
    words = [word.text for word in matching_words(parse)]
    spelt = [word.span.of(parse.text) for word in matching_words(parse)]
    stems = [_stem(word) for word in words if word not in STOP_WORDS]
    letters = f" {' '.join(word for word in words if word not in STOP_WORDS)} "
    return {
        "stem": frozenset(stems),
        "name": frozenset(_stem(w.lower()) for w in spelt[1:] if w[0].isupper() and w != "I"),
        "number": frozenset(word for word in words if any(map(str.isdigit, word))),
        "bigram": frozenset(map(" ".join, pairwise(words))),
        "trigram": frozenset(letters[start : start + 3] for start in range(len(letters) - 2)),
        "opening": frozenset(words[:_EDGE]),
        "ending": frozenset(stems[-_EDGE:]),
    }


def _item_counts(first: Sets, second: Sets) -> Row:
    row: Row = {}
    for kind in first:
        a, b = first[kind], second[kind]
        # A name or a last word is unmatched only if the other question lacks it altogether.
        all_a, all_b = (
            side["stem"] if kind in ("name", "ending") else () for side in (first, second)
        )
        only_a, only_b = len(a.difference(b, all_b)), len(b.difference(a, all_a))
        row |= _counts(kind, {"matched": len(a | b) - only_a - only_b}, only_a, only_b)
    return row


def _counts(kind: str, in_both: dict[str, int], only_first: int, only_second: int) -> Row:
    shared = sum(in_both.values())
    fewer, more = sorted((only_first, only_second))  # so that the questions' order is no matter
    counts = {
        **in_both,
        "fewer": fewer,
        "more": more,
        "shared": round(shared / (shared + fewer + more or 1), 2),
        "covered": round(shared / (shared + fewer or 1), 2),
    }
    return {f"count:{kind}.{outcome}": value for outcome, value in counts.items() if value}


def _stem(word: str) -> str:
    return word.removesuffix("s")[:_STEM]
