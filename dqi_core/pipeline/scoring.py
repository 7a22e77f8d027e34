"""Scoring the pairs of a data set, a file or a DataFrame."""

from dataclasses import replace
from itertools import chain

import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.pairs.reading import language_notes
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import PairInput, Selection
from dqi_core.workspace.corrections import dispute_notes


def score(
    pipeline: Pipeline, pairs: PairInput, progress: Progress = silent, *, cache: bool = True
) -> ScoredPairs:
    """Score every pair. The result's notes say how the pairs were read, and what to distrust."""
    if cache:
        scored = scored_pairs(pipeline, pairs, progress=progress)
    else:
        scored = pipeline.score_table(pairs.table, cache=False, progress=progress)
    notes = [*language_notes(scored.table), *disputes_in_scores(pipeline, scored.table)]
    return replace(scored, notes=[*notes, *pairs.notes])


def disputes_in_scores(pipeline: Pipeline, pairs: pd.DataFrame) -> list[str]:
    """A caution, if these pairs' scores would use people's parses but for their differing."""
    if not (pipeline.corrections and any(model.reads_frames for model in pipeline.models())):
        return []
    return dispute_notes(chain(pairs["question1"], pairs["question2"]))


def scored_pairs(
    pipeline: Pipeline, pairs: PairInput, *, most: int | None = None, progress: Progress = silent
) -> ScoredPairs:
    """The pairs with their scores, after scoring at most `most` of those that still lack them.

    A stored data set's facts are kept meanwhile, since its pages will read them.
    """
    stored = isinstance(pairs, Selection)
    return pipeline.score_table(pairs.table, most=most, facts=stored, progress=progress)
