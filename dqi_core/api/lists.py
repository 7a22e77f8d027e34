"""`find` for a caller's list, Series or DataFrame of questions."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from dqi_core.api.options import Options, engine_for, merged
from dqi_core.api.progress_bar import ProgressBar
from dqi_core.base.errors import DqiError
from dqi_core.duplicates.candidates import strictness_for
from dqi_core.duplicates.groups import group, known_column
from dqi_core.duplicates.matches import match_against
from dqi_core.duplicates.questions import QuestionList, check_length
from dqi_core.duplicates.reading import Sheet, list_in, unused_name
from dqi_core.duplicates.search import search
from dqi_core.pairs.columns import listed
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, cell_text

QuestionsLike = pd.DataFrame | Iterable[Any]

_EXPECTED = "Give a list of strings, a Series, or a DataFrame with a column of questions."


class FindOptions(Options, total=False):
    """`Pipeline.find` describes each of these."""

    against: QuestionsLike | None
    column: str | None
    strictness: float | None
    known_groups: str | None


def find_in(
    given: QuestionsLike,
    usual: Options,
    *,
    against: QuestionsLike | None = None,
    column: str | None = None,
    strictness: float | None = None,
    known_groups: str | None = None,
    **changes: Unpack[Options],
) -> pd.DataFrame:
    """What `Pipeline.find` returns, for a pipeline whose own options are `usual`."""
    pipeline = engine_for(merged(usual, changes))
    strictness, frame = strictness_for(pipeline, strictness), _as_frame(given)
    questions = _as_list(frame, column)
    with ProgressBar() as progress:
        if against is not None:
            other = _as_frame(against)
            others = _as_list(other, column if column in other else None)
            return match_against(
                questions, others, pipeline, strictness=strictness, progress=progress
            ).set_axis(frame.index)
        known = known_column(questions.other_columns, known_groups)
        found = search(questions, pipeline, strictness=strictness, progress=progress)
    groups = group(found, pipeline.alpha, strictness)
    table = groups.table().set_axis(frame.index)
    if known:
        table.attrs["pairwise"] = asdict(groups.scores_against(known))
    return table


def _as_frame(given: QuestionsLike) -> pd.DataFrame:
    if convert := getattr(given, "to_pandas", None):  # Polars, Arrow and Hugging Face tables
        given = convert()
    if isinstance(given, str | bytes | PathLike | Mapping) or not isinstance(given, Iterable):
        raise DqiError(f"A {type(given).__name__} is not a list of questions. {_EXPECTED}")
    if isinstance(given, pd.Series):
        given = given.to_frame("question")
    elif not isinstance(given, pd.DataFrame):
        given = pd.Series(list(given), dtype=object).to_frame("question")
    check_length(len(given))
    return given


def _as_list(frame: pd.DataFrame, column: str | None) -> QuestionList:
    """The other columns keep their types, since only the questions are read as text."""
    place = _place_of_questions(frame, column)
    cells = frame.iloc[:, place].astype(object)
    texts = cells.where(cells.notna(), "").tolist()
    for label, text in zip(frame.index, texts, strict=True):
        if not isinstance(text, str):
            raise DqiError(f"Item {label} is {text!r:.60}, which is not a question. {_EXPECTED}")
    grid = Grid([(text,) for text in texts], list(frame.index), "Item")
    table = list_in(Sheet(grid, ("question",))).table
    for other, name in enumerate(frame.columns):
        if other != place:
            table[unused_name(str(name), table)] = frame.iloc[:, other].array
    return QuestionList(table)


def _place_of_questions(frame: pd.DataFrame, column: str | None) -> int:
    names = tuple(map(str, frame.columns))
    if column is not None and str(column) in names:
        return names.index(str(column))
    sample = frame.head(SAMPLE_ROWS).astype(str).itertuples(index=False, name=None)
    sheet = Sheet(Grid([tuple(map(cell_text, row)) for row in sample]), names)
    if column is not None:
        raise DqiError(f"There is no column {column!r}. Choose from: {listed(names)}.")
    if (place := sheet.likely_column()) is None:
        raise DqiError(
            f"It is not clear which column holds the questions, among {listed(names)}. "
            "Name it with column=."
        )
    return place
