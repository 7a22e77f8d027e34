"""The search for a list's duplicates: retrieve neighbours, then score and group them in rounds."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import SCORES, Candidates, score_texts, worth_scoring
from dqi_core.duplicates.groups import group
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.neighbours import cosines, nearest
from dqi_core.duplicates.questions import Numbers
from dqi_core.duplicates.vectors import Vectors
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel

SoFar = Callable[[Candidates], None]

RETRIEVED_PER_CANDIDATE = 3  # the later rounds look past the neighbours that are in the group
_LOWEST_COSINE = 0.55  # of two questions that are scored
_LOWEST_BETWEEN_GROUPS = 0.65
_WIDE_ROUNDS = 3  # later rounds only check the small groups
_MOST_ROUNDS = 10
_SMALL_GROUP = 5  # up to this size, every pair in a group is scored
_BATCHES, _SMALLEST_BATCH = 4, 10_000  # few and large, since each starts its worker processes anew
_PAIR = ["first", "second"]


def search(
    index: QuestionIndex, progress: Progress = silent, so_far: SoFar | None = None
) -> Candidates:
    """Score the pairs that decide a list's groups. `groups.group` then makes the groups.

    Scores are cached, so a search that was stopped, or one of a list that has grown, runs the
    models only on what is new. `so_far` is given the result before each batch.
    """
    settings, vectors = index.settings, index.vectors.matrix
    retrieved = RETRIEVED_PER_CANDIDATE * settings.candidates + 1  # one is the question itself
    neighbours = nearest(vectors, vectors, retrieved, progress)

    found = Candidates(index.questions, vectors, _unscored(neighbours[:0], vectors))
    wanted = [_to_nearest_groups(neighbours, np.arange(len(vectors)), _LOWEST_COSINE, settings)]
    for number in count(1):
        pairs = pd.concat([found.pairs, _unscored(pd.concat(wanted), vectors)])
        pairs = pairs.drop_duplicates(_PAIR, ignore_index=True)
        if len(pairs) == len(found.pairs) or number > _MOST_ROUNDS:
            break
        task = "Scoring pairs" if number == 1 else f"Checking the groups, round {number - 1}"
        found = _with_scores(replace(found, pairs=pairs), settings, task, progress, so_far)
        members = group(found, settings.pipeline.alpha, settings.grouping_cut).members
        wanted = [_within_small_groups(members)]
        if number < _WIDE_ROUNDS:
            group_of = members["group"].to_numpy()
            wanted += [
                pd.DataFrame({"first": members.index, "second": members["central"]}),
                _to_nearest_groups(neighbours, group_of, _LOWEST_BETWEEN_GROUPS, settings),
            ]
    return replace(found, finished=True)


def with_every_score(found: Candidates, pipeline: Pipeline, progress: Progress) -> Candidates:
    """Score the pairs that were ruled out as well, so that any α and strictness can be tried."""
    lacking = found.pairs.index[found.pairs["p_gbdt"].isna()]
    report = _as_part("Preparing for other strictnesses", 0, len(lacking), len(lacking), progress)
    return _scored(found, lacking, pipeline, SCORES, report)


def _to_nearest_groups(
    neighbours: pd.DataFrame, group_of: Numbers, lowest: float, settings: Settings
) -> pd.DataFrame:
    """For each group, the closest pair that links it with each of its few nearest groups."""
    pairs = neighbours.assign(own=group_of[neighbours["first"]], to=group_of[neighbours["second"]])
    pairs = pairs[pairs["own"] != pairs["to"]].drop_duplicates(["own", "to"])
    pairs = pairs.groupby("own").head(settings.candidates)
    by_group = pairs.groupby("own")["cosine"]
    rank, closest = by_group.cumcount(), by_group.transform("max")
    return pairs.loc[
        worth_scoring(pairs["cosine"], rank, closest, lowest, settings.pipeline), _PAIR
    ]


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
    found: Candidates, settings: Settings, task: str, progress: Progress, so_far: SoFar | None
) -> Candidates:
    """Score the new pairs. The neural model goes first, and what it rules out is not parsed."""
    pipeline, neural = settings.pipeline, _neural_alone(settings.pipeline)
    new = found.pairs.index[found.pairs["p_neural"].isna()]
    size = max(_SMALLEST_BATCH, -(-len(new) // _BATCHES)) if so_far else len(new)
    for start in range(0, len(new), size):
        if so_far:
            so_far(found)
        batch = new[start : start + size]
        middle, end = start, start + len(batch)
        if neural:
            middle = (start + end) // 2
            report = _as_part(task, start, middle, len(new), progress)
            found = _scored(found, batch, neural, ["p_neural"], report)
            batch = batch[found.waiting(pipeline.alpha, settings.grouping_cut)[batch]]
        report = _as_part(task, middle, end, len(new), progress)
        found = _scored(found, batch, pipeline, SCORES, report)
    return found


def _neural_alone(pipeline: Pipeline) -> Pipeline | None:
    """The neural model as a pipeline, if running it first can save any parsing."""
    gbdt, neural = pipeline.models()
    if gbdt.reads_frames and not neural.reads_frames and isinstance(neural, StoredModel):
        return pipeline.replace(model=neural)
    return None


def _scored(
    found: Candidates,
    rows: "pd.Index[int]",
    pipeline: Pipeline,
    columns: list[str],
    progress: Progress,
) -> Candidates:
    if rows.empty:
        return found
    pairs, texts = found.pairs.copy(), found.questions.texts
    numbers = pairs.loc[rows, _PAIR].to_numpy().tolist()
    scores = score_texts(pipeline, [(texts[a], texts[b]) for a, b in numbers], progress)
    pairs.loc[rows, columns] = scores[columns].to_numpy()
    return replace(found, pairs=pairs)


def _as_part(name: str, start: int, end: int, whole: int, progress: Progress) -> Progress:
    """Report some work as the stretch from `start` to `end` of a whole."""

    def report(task: str, done: int, total: int, note: str = "") -> None:
        progress(name, start + (end - start) * done // max(total, 1), whole, note)

    return report
