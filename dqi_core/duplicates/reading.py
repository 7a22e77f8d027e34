"""A list of questions from a text file, or from one column of any table."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.duplicates.questions import QuestionList, check_length
from dqi_core.pairs.columns import (
    NO_COLUMN,
    QUESTIONS,
    ColumnChoice,
    chosen_column,
    listed,
    name_key,
    names_both_questions,
    question_column,
)
from dqi_core.pairs.grid import Grid, Row
from dqi_core.pairs.reading import names_in, naming, pairs_in, table_in
from dqi_core.pairs.table import Findings, fit_rows, text_columns

_OUTPUT_COLUMNS = ("question", "group", "size", "central", "match", "p", "problem")


def read_list(
    path: Path, column: str | None = None, sheet_name: str | None = None, header: bool | None = None
) -> QuestionList:
    """A row for each of the file's, in order. docs/files.md has the rules."""
    sheet = read_sheet(path, column, sheet_name, header)
    with naming(path):
        return list_in(sheet, column)


@dataclass(frozen=True)
class Sheet:
    """A file's rows below its header, before the column of questions is chosen."""

    grid: Grid
    header: Row  # "" for a column that has no name

    @property
    def names(self) -> list[str]:
        """The names of the columns."""
        return names_in(self.header)

    def likely_column(self) -> int | None:
        """The index of the column of questions, or None if it is not clear which that is."""
        return question_column(self.grid, self.header)


def read_sheet(
    path: Path, column: str | None = None, sheet: str | None = None, header: bool | None = None
) -> Sheet:
    """The file's rows and its header.

    `column` helps to find a header with unusual names, and `header` says whether there is one.
    """
    grid = table_in(path, ColumnChoice(sheet=sheet, header=header), [column], as_list=True)
    if not grid.rows:
        with naming(path):
            raise DqiError("The file has no questions in it. Put one on each line.")
    return Sheet(grid, tuple(grid.columns))


def list_in(sheet: Sheet, column: str | None = None) -> QuestionList:
    """The questions in a column, which is given by its name or by its number from 1."""
    check_length(len(sheet.grid.rows))
    grid = replace(sheet.grid.copy(), names=sheet.header)
    notes, names = list(sheet.grid.notes), sheet.names
    if column is None and (names_both_questions(names) or "question1" in grid.roles):
        pairs = pairs_in(grid, ColumnChoice(label=NO_COLUMN))
        texts = pairs.table[list(QUESTIONS)].to_numpy().ravel()
        distinct = list_of(list(dict.fromkeys(texts))).table
        note = "The file holds pairs, so the list is the distinct questions of both columns."
        return QuestionList(distinct, [*notes, note])
    index = sheet.likely_column() if column is None else chosen_column("column", column, names)
    if index is None:
        raise DqiError(
            f"It is not clear which column holds the questions, among {listed(names)}.",
            advice(
                command=f"Head it question, or choose it with {option('column')}.",
                page="Choose it above.",
            ),
        )
    if column is None and len(names) > 1 and name_key(names[index]) != "question":
        notes.append(f"The questions are read from {names[index]!r}.")

    findings = Findings()
    fit_rows(grid, sheet.header, findings)
    cells = text_columns(grid, len(names))
    findings.check_questions("the question", cells[index])
    table = pd.DataFrame({"question": cells[index], "problem": findings.column(len(grid.rows))})
    for other, name in enumerate(names):
        if other != index and (sheet.header[other].strip() or cells[other].str.strip().any()):
            table[unused_name(name, table)] = cells[other]
    return QuestionList(table, notes + findings.sentences(grid))


def list_of(texts: Sequence[str]) -> QuestionList:
    """A list that has nothing but these questions."""
    check_length(len(texts))
    rows: list[Row] = [(text,) for text in texts]
    return list_in(Sheet(Grid(rows, list(range(len(rows))), "Item"), ("question",)))


def unused_name(name: str, columns: Iterable[Hashable]) -> str:
    """The name under which one of the user's columns is kept beside ours and those `columns`."""
    taken = {*_OUTPUT_COLUMNS, *(str(column).casefold() for column in columns)}
    while name.casefold() in taken:
        name += "_original"
    return name


def original_names(columns: Sequence[str], taken: Collection[str]) -> dict[str, str]:
    """The user's own name for each of a list's columns, where none of the `taken` ones has it."""
    names: dict[str, str] = {}
    for column in columns:
        name = column.removesuffix("_original")
        if name.casefold() not in _OUTPUT_COLUMNS:
            name = column
        while name.casefold() in taken or name in names.values():
            name += "_original"
        names[column] = name
    return names
