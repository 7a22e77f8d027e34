"""A collection's pairs as exercises, and their solutions: the label and the models' verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import pair_id
from dqi_core.base.progress import Progress, silent
from dqi_core.comparison import pictures
from dqi_core.comparison.compare import Comparison, compare
from dqi_core.drawing import html
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import MERGED, Selection
from dqi_core.workspace.collections import collection
from dqi_core.workspace.datasets import collection_as_data

MOST_PAIRS = 100


@dataclass(frozen=True)
class Exercise:
    """One pair to put to a class. `label` is in words, and empty if the pair has none."""

    number: int
    questions: tuple[str, str]
    label: str

    @property
    def id(self) -> str:
        return pair_id(*self.questions)


def exercises(name: str) -> list[Exercise]:
    """The collection's pairs in order. A label given since a pair was collected comes first."""
    if (size := len(collection(name))) > MOST_PAIRS:
        raise DqiError(
            f"A quiz or a hand-out takes up to {MOST_PAIRS} pairs, and {name!r} has {size:,}. "
            "Put some of them in a collection of their own."
        )
    table = Selection(collection_as_data(name), labels=MERGED).table
    rows = table[["question1", "question2", "label"]].itertuples(index=False)
    return [
        Exercise(number, (first, second), "" if pd.isna(label) else LABEL_NAMES[label])
        for number, (first, second, label) in enumerate(rows, start=1)
    ]


def solutions(
    pipeline: Pipeline, listed: Sequence[Exercise], progress: Progress = silent
) -> list[Comparison]:
    """Compare the two questions of each exercise, as Compare would."""
    found = []
    for exercise in listed:
        try:
            found.append(compare(pipeline, *exercise.questions))
        except DqiError as error:
            raise DqiError(f"Pair {exercise.number} cannot be scored. {error}") from error
        progress("Scoring the pairs", exercise.number, len(listed))
    return found


def solution_html(comparison: Comparison) -> str:
    """The verdict, its reason, any cautions and both questions' frames."""
    return html.render(
        "solution",
        comparison=comparison,
        verdict=pictures.verdict(comparison),
        frames=html.frame_tables(*comparison.parses, brief=True),
    )
