"""The search for a list's duplicates: retrieve neighbours, then score and group them in rounds."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import (
    SCORES,
    Candidates,
    check_scores_new_pairs,
    score_candidates,
    strictness_for,
    worth_scoring,
)
from dqi_core.duplicates.groups import group
from dqi_core.duplicates.neighbours import DIMENSIONS, Vectors, cosines, nearest, vectors_of
from dqi_core.duplicates.questions import Numbers, QuestionList
from dqi_core.pipeline.pipeline import Pipeline

RETRIEVED_NEIGHBOURS = 15
_WIDE_ROUNDS = 3  # later rounds only check the small groups
_MOST_ROUNDS = 10
_SMALL_GROUP = 5  # up to this size, every pair in a group is scored
_BATCHES, _SMALLEST_BATCH = 4, 5_000  # few and large, since each starts its worker processes anew
_PAIR = ["first", "second"]


def search(
    questions: QuestionList,
    pipeline: Pipeline,
    *,
    strictness: float | None = None,
    progress: Progress = silent,
    so_far: Callable[[Candidates], None] = lambda candidates: None,
) -> Candidates:
    """Score the pairs that decide a list's groups. `groups.group` then makes the groups.

    Vectors and scores are cached, so a search that was stopped, or one of a list that has grown,
    runs the models only on what is new. `so_far` is given the result before each batch.
    """
    check_scores_new_pairs(pipeline)
    strictness = strictness_for(pipeline, strictness)
    vectors = vectors_for(questions, progress)
    neighbours = nearest(vectors, vectors, RETRIEVED_NEIGHBOURS + 1, progress)  # one is itself

    found = Candidates(questions, vectors, _unscored(neighbours[:0], vectors))
    wanted = [_to_nearest_groups(neighbours, np.arange(len(vectors)), pipeline)]
    for number in count(1):
        pairs = pd.concat([found.pairs, _unscored(pd.concat(wanted), vectors)])
        pairs = pairs.drop_duplicates(_PAIR, ignore_index=True)
        if len(pairs) == len(found.pairs) or number > _MOST_ROUNDS:
            break
        task = "Scoring pairs" if number == 1 else f"Checking the groups, round {number - 1}"
        found = _with_scores(replace(found, pairs=pairs), pipeline, task, progress, so_far)
        members = group(found, pipeline.alpha, strictness).members
        wanted = [_within_small_groups(members)]
        if number < _WIDE_ROUNDS:
            wanted.append(pd.DataFrame({"first": members.index, "second": members["central"]}))
            wanted.append(_to_nearest_groups(neighbours, members["group"].to_numpy(), pipeline))
    return replace(found, finished=True)


def vectors_for(questions: QuestionList, progress: Progress = silent) -> Vectors:
    """Return the vector of each distinct question. A list with only one needs no encoder."""
    if len(questions.texts) < 2:
        return np.zeros((len(questions.texts), DIMENSIONS), np.float32)
    return vectors_of(questions.texts, progress)


def _to_nearest_groups(
    neighbours: pd.DataFrame, group_of: Numbers, pipeline: Pipeline
) -> pd.DataFrame:
    """For each group, the closest pair that links it with each of its few nearest groups."""
    pairs = neighbours.assign(own=group_of[neighbours["first"]], to=group_of[neighbours["second"]])
    pairs = pairs[pairs["own"] != pairs["to"]].drop_duplicates(["own", "to"])
    return worth_scoring(pairs, "own", pipeline)[_PAIR]


def _within_small_groups(members: pd.DataFrame) -> pd.DataFrame:
    small = members.groupby("group")["group"].transform("size").between(3, _SMALL_GROUP)
    first, second = (members.loc[small, "group"].rename_axis(end).reset_index() for end in _PAIR)
    return first.merge(second, on="group")[_PAIR]


def _unscored(pairs: pd.DataFrame, vectors: Vectors) -> pd.DataFrame:
    """As `Candidates` holds them, with the closest first, since those matter most."""
    first, second = np.sort(pairs[_PAIR].to_numpy(np.intp), axis=1).T
    table = pd.DataFrame({"first": first, "second": second})
    table["cosine"] = cosines(vectors, first, vectors, second)
    table[SCORES] = np.nan
    distinct: pd.DataFrame = table[first != second]
    return distinct.sort_values("cosine", ascending=False, kind="stable")


def _with_scores(
    found: Candidates,
    pipeline: Pipeline,
    task: str,
    progress: Progress,
    so_far: Callable[[Candidates], None],
) -> Candidates:
    waiting, texts = found.pairs[found.pairs["p_gbdt"].isna()], found.questions.texts
    size = max(_SMALLEST_BATCH, -(-len(waiting) // _BATCHES))
    for start in range(0, len(waiting), size):
        so_far(found)
        batch, pairs = waiting[start : start + size], found.pairs.copy()
        part = _ending_at(start + len(batch), len(waiting), task, progress)
        scores = score_candidates(pipeline, batch, (texts, texts), part)
        pairs.loc[batch.index, SCORES] = scores[SCORES]
        found = replace(found, pairs=pairs)
    return found


def _ending_at(end: int, whole: int, name: str, progress: Progress) -> Progress:
    """Report one batch's progress as part of the whole. Its cached pairs count as done."""

    def report(task: str, done: int, total: int, note: str = "") -> None:
        progress(name, max(0, end - (total - done)), whole, note)

    return report
