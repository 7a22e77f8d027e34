"""The lesson on Learn: its examples, what it computes for a pair, and its sentences about it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.threads import one_at_a_time
from dqi_core.comparison.compare import Comparison, compare
from dqi_core.comparison.explanation.wording import listed, quoted
from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK
from dqi_core.frames.parse import Parse
from dqi_core.frames.tokens import fold, tokenize
from dqi_core.matching.vectors import Entry, Match, entries, frame_words, word_frames
from dqi_core.matching.words import matching_words, word_overlap
from dqi_core.models.interfaces import Embedding
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.presets import preset_named
from dqi_core.workspace import models

Pair = tuple[str, str]

# tests/teaching/test_lesson.py checks that each shows the point of the steps that use it.
OTHER_WORDS = ("Why do stars twinkle?", "What makes starlight seem to flicker in the night sky?")
ONE_PART_CHANGED = AIRPORT_AND_PARK
TWO_NAMES = ("Which is the largest city in America?", "Which is the largest city in Canada?")
LIKE_WORDS = ("What should I eat before a marathon?", "What should I eat after a marathon?")
ROLES_REVERSED = ("How do I travel from Paris to Rome?", "How do I travel from Rome to Paris?")
SOLD_AND_BOUGHT = (
    "Did the dealer sell the car to the farmer?",
    "Did the dealer buy the car from the farmer?",
)
TO_START_THE_CHALLENGE = ("Why did Sweden attack Denmark?", "Why was Sweden attacked by Denmark?")

_MOST_WORDS = 6


@one_at_a_time
@lru_cache(maxsize=500)
def by_the_paper(first: str, second: str, parses: tuple[Parse, ...] = ()) -> Comparison:
    """The comparison by the paper's two models. Nobody's correction changes the lesson."""
    return compare(Pipeline("paper", corrections=False), first, second, parses=parses)


@one_at_a_time
@lru_cache(maxsize=500)
def by_default(first: str, second: str) -> Comparison:
    """The comparison by the default preset's models."""
    return compare(Pipeline(corrections=False), first, second)


def without_entities(comparison: Comparison) -> Comparison:
    """The paper's comparison of the same pair, with FrameNet's frames only."""
    first, second = (
        replace(parse, frames=tuple(frame for frame in parse.frames if frame.kind != "entity"))
        for parse in comparison.parses
    )
    return by_the_paper(first.text, second.text, (first, second))


@lru_cache(maxsize=2_000)
def nearest_words(word: str, most: int = 6) -> list[tuple[str, float]]:
    """Return a word's nearest neighbours in the paper's network, with their cosines.

    The list is empty for a word that has no embedding.
    """
    rows, cosines = _cosines(word)
    if not len(cosines):
        return []
    nearest = pd.Series(cosines[list(rows.values())], list(rows)).nlargest(most + 1)[1:]
    return list(zip(nearest.index, nearest.tolist(), strict=True))


def closeness(first: str, second: str) -> tuple[float, float] | None:
    """Return two words' cosine, and the share of all words that are further from the first."""
    rows, cosines = _cosines(first)
    if not len(cosines) or second not in rows:
        return None
    cosine = cosines[rows[second]]
    return float(cosine), float((cosines[list(rows.values())] < cosine).mean())


def unshared_words(parses: Sequence[Parse]) -> tuple[list[str], list[str]]:
    """The words of each question that the other lacks."""
    first, second = (dict.fromkeys(word.text for word in matching_words(p)) for p in parses)
    return [w for w in first if w not in second], [w for w in second if w not in first]


def who_is_right(comparison: Comparison, *, duplicate: bool) -> str:
    """Say which of the two models agree with the true answer, `duplicate`."""
    right = [
        (p > comparison.threshold) == duplicate for p in (comparison.p_gbdt, comparison.p_neural)
    ]
    return {
        (True, True): "Both models get it right.",
        (True, False): "Only the frame model gets it right.",
        (False, True): "Only the neural model gets it right.",
        (False, False): "Both models get it wrong.",
    }[right[0], right[1]]


def fooled(comparison: Comparison, *, duplicate: bool) -> int:
    """How many of the two models are wrong."""
    scores = comparison.p_gbdt, comparison.p_neural
    return sum((p > comparison.threshold) != duplicate for p in scores)


def shared_words(first: str, second: str) -> str:
    """Say which words two questions share, and what word overlap rate that gives."""
    ones, others = ([fold(t.of(text)) for t in tokenize(text)] for text in (first, second))
    shared = [w for w in dict.fromkeys(ones) if w in others and any(map(str.isalnum, w))]
    have = f"They share {listed([*map(quoted, shared)])}" if shared else "They share no word"
    return f"{have}, so their WOR is {word_overlap(first, second):.2f}."


def outside_every_frame(parses: Sequence[Parse], *, in_the_vectors: bool = False) -> str:
    """Why some words are in no frame, or what follows from that for M^L."""
    framed = {word for parse in parses for word in word_frames(parse)}
    words = dict.fromkeys(word.text for parse in parses for word in matching_words(parse))
    outside = [quoted(word) for word in words if word not in framed][:_MOST_WORDS]
    here = f"Here that is so for {listed(outside)}." if outside else "This pair has no such word."
    if in_the_vectors:
        return f"A word that is in no frame in either question gets 0, and goes unseen. {here}"
    return (
        "A word can lie outside every frame, when FrameNet does not list it and it plays no role "
        f"in another word's frame. {here}"
    )


def what_entities_add(bare: Comparison, whole: Comparison) -> str:
    """Say which frames the named entities add. `bare` is the comparison without them."""
    added = [name for name in whole.frame_match if name not in bare.frame_match]
    return f"The names add {listed(added)}." if added else "The parser finds no name here."


def how_near(first: str, second: str) -> str:
    """Say how alike two words' embeddings are."""
    if not (found := closeness(first, second)):
        return "One of these words was too rare in training to get an embedding of its own."
    nearer = f"“{second}” is nearer to “{first}” than {min(found[1], 0.999):.1%} of all words are"
    return f"To the neural model, {nearer}."


def worked(entry: Entry, members: str, bias: float) -> list[str]:
    """Equation 12 for one frame or word, line by line."""
    first, second = set(entry.first), set(entry.second)
    sides = [
        f"Its {members} in question {n}: {_set(s)}"
        for n, s in ((1, entry.first), (2, entry.second))
    ]
    if entry.match is Match.ONE_SIDED:
        return [*sides, "Only one side has any, so the value is −1, whatever b is."]
    shared = [member for member in entry.first if member in second]
    return [
        *sides,
        f"In both: {_set(shared)}, which is {len(shared)} of the {len(first | second)} in either.",
        f"The value is {len(shared)} / {len(first | second)} + {bias:g} = {entry.value(bias):.2f}.",
    ]


def where_alpha_decides(comparison: Comparison) -> str:
    """Say at which α the verdict changes, if it does."""
    low, high = sorted((comparison.p_gbdt, comparison.p_neural))
    if not low <= comparison.threshold < high:
        return "Here the two models agree, so no α changes the verdict."
    turn = (comparison.threshold - comparison.p_gbdt) / (comparison.p_neural - comparison.p_gbdt)
    return f"Here they disagree, and the verdict turns at α = {turn:.2f}."


def what_the_vectors_see(comparison: Comparison) -> str:
    """What M^R makes of reversed roles, or else an invitation to reverse some."""
    matches = {entry.name: entry for entry in entries(frame_words, *comparison.parses)}
    reversals = [pair for pair in comparison.alignment.frames if pair.crossed]
    for pair in reversals:
        frames = {target.frame if target else None for target in pair.targets}
        if len(frames) == 1 and (entry := matches.get(frames.pop() or "")):
            changed = (
                f"In {entry.name}, {listed([r.name for r in pair.crossed])} have changed places"
            )
            if entry.match is Match.FULL:
                return f"{changed}, yet Mᴿ gives it a perfect match."
            return f"{changed}. Mᴿ does not see that, and counts only the words that differ."
    if reversals:
        return "Words have changed places here, but in no frame that both have, so Mᴿ misses it."
    first, second = ([word.text for word in matching_words(p)] for p in comparison.parses)
    if first != second and sorted(first) == sorted(second):
        return "These are the same words in another order, and Mᴿ takes no account of order."
    return "To see this, write two questions in which the same words change places."


def _cosines(word: str) -> tuple[dict[str, int], NDArray[np.float32]]:
    rows, vectors = _unit_vectors()
    return rows, vectors @ vectors[rows[word]] if word in rows else vectors[:0, 0]


@one_at_a_time
@cache
def _unit_vectors() -> tuple[dict[str, int], NDArray[np.float32]]:
    network = models.load(preset_named("paper").neural)
    assert isinstance(network, Embedding)
    rows, vectors = network.word_vectors()
    return rows, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _set(members: Iterable[str]) -> str:
    return "{" + ", ".join(members) + "}"
