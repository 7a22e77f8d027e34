"""What a caller passes in, as the tables and texts that the engine reads."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.progress import Progress
from dqi_core.behaviour.checking import Check, SavedCheck
from dqi_core.behaviour.generating import suite_from_data, suite_from_questions
from dqi_core.behaviour.suites import Suite, suite_of
from dqi_core.duplicates.questions import QuestionList, check_length
from dqi_core.duplicates.reading import Sheet, list_in, unused_name
from dqi_core.evaluation.versus import rival_of
from dqi_core.pairs.columns import OUTPUT_COLUMNS, QUESTIONS, ColumnChoice, listed
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, cell_text
from dqi_core.pairs.reading import PairFile, pairs_in
from dqi_core.pipeline.parsing import too_long
from dqi_core.pipeline.pipeline import SLOT_KEYWORDS, Pipeline
from dqi_core.pipeline.scorers import (
    COLUMN_TYPES,
    Model,
    OwnColumn,
    checked_probabilities,
    column_name,
)
from dqi_core.pipeline.selection import PairTable
from dqi_core.workspace.catalogue import model_names
from dqi_core.workspace.datasets import EXAMPLES, questions_in, texts_in, with_ids

PairsLike = pd.DataFrame | Iterable[Any]
QuestionsLike = pd.DataFrame | Iterable[Any]

_EXPECTED_LIST = "Give a list of strings, a Series, or a DataFrame with a column of questions."
_EXPECTED_PAIRS = (
    "Give a DataFrame, or a list of (question1, question2) or (question1, question2, label)."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class GivenPairs(PairTable):
    """A caller's DataFrame beside the engine's reading of it. Their rows are in the same order."""

    frame: pd.DataFrame
    columns: Mapping[str, str]  # the caller's names for question1, question2 and label

    def with_own_columns(self, scored: pd.DataFrame) -> pd.DataFrame:
        """The columns of `dqi score`, with the caller's index and other columns as they were."""
        result = scored.filter([*OUTPUT_COLUMNS, "label_original"]).set_axis(self.frame.index)
        for position, name in enumerate(self.frame.columns):
            if str(name).strip() not in self.columns.values():
                while name in result:
                    name = f"{name}_original"
                result[name] = self.frame.iloc[:, position].array
        return result


def read_pairs(pairs: PairsLike, pipeline: Pipeline) -> tuple[Pipeline, GivenPairs]:
    """Read pairs by the rules for a pair file.

    Also returns the pipeline for them, in which a model that is a column has that column's scores.
    """
    [pipeline], given = _read_for(_pair_frame(pairs), [pipeline])
    return pipeline, given


def read_pairs_for_two(
    pairs: PairsLike, pipeline: Pipeline, rival: Model | Pipeline | None
) -> tuple[Pipeline, Pipeline | None, GivenPairs]:
    """`read_pairs`, with the pipeline of a rival too if there is one."""
    if rival is None:
        pipeline, given = read_pairs(pairs, pipeline)
        return pipeline, None, given
    frame = _pair_frame(pairs)
    is_column = isinstance(rival, str) and rival in frame
    other = Pipeline(model=str(rival)) if is_column else rival_of(pipeline, rival)
    (pipeline, other), given = _read_for(frame, [pipeline, other])
    return pipeline, other, given


def _read_for(frame: pd.DataFrame, pipelines: list[Pipeline]) -> tuple[list[Pipeline], GivenPairs]:
    scores = [_own_scores(pipeline, frame) for pipeline in pipelines]
    # The scores must not be mistaken for the label, or be offered as a reason for their own errors.
    every = (column for by_slot in scores for column in by_slot.values())
    own = [s.name for s in every if s.name in frame and s.equals(frame[s.name])]
    names = (None if name is None else str(name) for name in pipelines[0].columns.values())
    given = _read_frame(frame, ColumnChoice(*names), leaving_out=own)
    filled = []
    for pipeline, by_slot in zip(pipelines, scores, strict=True):
        columns = {slot: _column(column, given) for slot, column in by_slot.items()}
        filled.append(pipeline.replace(**{"model": pipeline.chosen["model"], **columns}))
    return filled, given


def _own_scores(pipeline: Pipeline, frame: pd.DataFrame) -> dict[str, "pd.Series[Any]"]:
    """The caller's column of scores for each slot that has one."""
    found = {slot: _scores(pipeline.chosen[slot], frame) for slot in SLOT_KEYWORDS}
    return {slot: column for slot, column in found.items() if column is not None}


def _pair_frame(pairs: PairsLike) -> pd.DataFrame:
    """From a DataFrame, a table that can become one, or a list of tuples or of dictionaries."""
    if isinstance(pairs, pd.DataFrame):
        return pairs
    if convert := getattr(pairs, "to_pandas", None):  # Polars, Arrow and Hugging Face tables
        return pd.DataFrame(convert())
    if isinstance(pairs, str | bytes | PathLike | Mapping) or not isinstance(pairs, Iterable):
        raise DqiError(f"A {type(pairs).__name__} is not a table of pairs. {_EXPECTED_PAIRS}")
    rows: list[Any] = list(pairs)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(rows)
    for position, row in enumerate(rows):
        is_row = isinstance(row, Collection) and not isinstance(row, str | Mapping)
        if not is_row or len(row) not in (2, 3):
            raise DqiError(f"Item {position}, {row!r:.60}, is not a pair. {_EXPECTED_PAIRS}")
    names = [*QUESTIONS, "label"][: max(map(len, rows), default=2)]
    index = pairs.index if isinstance(pairs, pd.Series) else None
    return pd.DataFrame(map(tuple, rows), index, names)


def _read_frame(
    frame: pd.DataFrame, choice: ColumnChoice, leaving_out: Collection[Hashable]
) -> GivenPairs:
    read = frame.loc[:, [name not in leaving_out for name in frame.columns]]
    if len(read.columns) < 2:
        raise DqiError(
            f"A pair needs two columns, and the DataFrame has only {list(read.columns)}. "
            "Name them question1 and question2."
        )
    file = _pairs_in(read, choice) if len(read) else _no_pairs()
    return GivenPairs(with_ids(file.table), file.notes, frame=frame, columns=file.columns)


def _pairs_in(frame: pd.DataFrame, choice: ColumnChoice) -> PairFile:
    cells = frame.astype(object).where(frame.notna(), None)
    rows = [tuple(map(cell_text, row)) for row in cells.itertuples(index=False, name=None)]
    grid = Grid(rows, list(frame.index), "Row", tuple(map(str, frame.columns)))
    return pairs_in(grid, choice)


def _no_pairs() -> PairFile:
    types = {"question1": "str", "question2": "str", "label": "Int8", "problem": "str"}
    table = pd.DataFrame(columns=list(types)).astype(types)
    return PairFile(table, {name: name for name in types}, [])


def _scores(model: object, frame: pd.DataFrame) -> "pd.Series[Any] | None":
    """The caller's own scores, if that is what `model` is or names."""
    if isinstance(model, str) and model in frame:
        if model in model_names():
            raise DqiError(
                f"{model!r} names both a model and a column. For the column, pass "
                f"df[{model!r}]. For the model, drop or rename the column."
            )
        return frame.iloc[:, list(frame.columns).index(model)]
    if isinstance(model, pd.Series):
        if model.index.equals(frame.index):
            return model
        if not (model.index.is_unique and frame.index.isin(model.index).all()):
            raise DqiError(
                f"The index of {column_name(model)!r} does not match the pairs' index. "
                "If the scores are in the pairs' order, pass their .to_numpy()."
            )
        return model.reindex(frame.index)
    return pd.Series(list(model)) if isinstance(model, COLUMN_TYPES) else None


def _column(scores: "pd.Series[Any]", read: GivenPairs) -> OwnColumn:
    """A row whose score is missing is left out, as with a table of predictions."""
    name, values = column_name(scores), scores.astype(object).where(scores.notna(), np.nan)
    who = f"The column {name!r}"
    return OwnColumn(name, checked_probabilities(values, texts_in(read.table), who, may_lack=True))


def read_texts(texts: Iterable[str]) -> list[str]:
    """The texts as a list, or an error that names the first that cannot be parsed."""
    if isinstance(texts, str | pd.DataFrame) or not isinstance(texts, Iterable):
        raise DqiError('Give a list of texts, such as ["Who sold Alaska?"] or df["question1"].')
    found = list(texts)
    for position, text in enumerate(found):
        if not isinstance(text, str):
            raise DqiError(f"Text {position} is {text!r:.60}, but it must be a string.")
        if fault := too_long(text, f"Text {position}"):
            raise DqiError(f"{fault} Shorten it.")
        if re.search("[\ud800-\udfff]", text):
            raise DqiError(f"Text {position} is not valid Unicode. Read it as UTF-8.")
    return found


def question_frame(given: QuestionsLike) -> pd.DataFrame:
    """A list of strings or of dictionaries, a Series or a table, as a DataFrame."""
    if convert := getattr(given, "to_pandas", None):  # Polars, Arrow and Hugging Face tables
        given = convert()
    if isinstance(given, str | bytes | PathLike | Mapping) or not isinstance(given, Iterable):
        raise DqiError(f"A {type(given).__name__} is not a list of questions. {_EXPECTED_LIST}")
    if isinstance(given, pd.Series):
        given = given.to_frame("question")
    elif not isinstance(given, pd.DataFrame):
        rows = list(given)
        if rows and all(isinstance(row, Mapping) for row in rows):
            given = pd.DataFrame(rows, dtype=object)  # or a gap would make floats of its ids
        else:
            given = pd.Series(rows, dtype=object).to_frame("question")
    check_length(len(given))
    return given


def read_questions(frame: pd.DataFrame, column: str | None) -> QuestionList:
    """The list in a DataFrame. Its other columns keep their types."""
    place = _place_of_questions(frame, column)
    cells = frame.iloc[:, place].astype(object)
    texts = cells.where(cells.notna(), "").tolist()
    for label, text in zip(frame.index, texts, strict=True):
        if not isinstance(text, str):
            raise DqiError(
                f"Item {label} is {text!r:.60}, which is not a question. {_EXPECTED_LIST}"
            )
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


def read_suite(
    suite: PairsLike | None,
    questions: Iterable[str] | pd.DataFrame | None,
    pipeline: Pipeline,
    progress: Progress,
) -> tuple[Pipeline, Suite]:
    """The caller's behavioural suite, or else one made from their questions or the examples."""
    if suite is not None and questions is not None:
        raise DqiError("Give either a suite or questions= to make one from, not both.")
    if suite is not None:
        if isinstance(suite, list | pd.Series) and all(isinstance(item, str) for item in suite):
            raise DqiError("A suite is labelled pairs. To make one from questions, use questions=.")
        pipeline, given = read_pairs(suite, pipeline)
        return pipeline, suite_of(given.table, "suite", list(given.notes))
    if isinstance(questions, pd.DataFrame):
        pipeline, given = read_pairs(questions, pipeline)
        pairs = given.table[given.table["problem"] == ""]
        texts = questions_in(pairs)
        return pipeline, suite_from_questions(texts, pipeline.source, progress, pairs=pairs)
    if questions is not None:
        return pipeline, suite_from_questions(read_texts(questions), pipeline.source, progress)
    return pipeline, suite_from_data(pipeline.data or EXAMPLES, pipeline.source, progress)


def read_saved_check(against: Check | Mapping[str, Any] | None) -> SavedCheck | None:
    """An earlier result of `check`, or its `to_dict()`, as a limit reads it."""
    if against is None:
        return None
    try:
        return SavedCheck.model_validate(
            against.to_dict() if isinstance(against, Check) else against
        )
    except ValidationError as error:
        raise DqiError(
            f"against= is not a saved run ({first_fault(error)}). Give an earlier result of "
            "check, or its to_dict()."
        ) from None
