"""A list of questions from a text file, or from one column of any table."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import pandas as pd

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.language import language_note
from dqi_core.duplicates.questions import QuestionList, check_length
from dqi_core.pairs.columns import (
    QUESTIONS,
    ColumnChoice,
    chosen_column,
    is_prose,
    listed,
    name_key,
    names_both_questions,
)
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, Row
from dqi_core.pairs.reading import grid_in, names_in, naming, pairs_in, read_lines
from dqi_core.pairs.table import Findings, fit_rows, text_columns

_OUTPUT_COLUMNS = ("question", "group", "size", "central", "match", "p", "problem")

# Compared by `name_key`. Where a table has several, the earlier one here wins.
_QUESTION_NAMES = (
    "question questions questiontext query title subject text sentence utterance message prompt"
).split()
_PLAIN_TEXT, _DELIMITED = ("", ".txt", ".text"), (".csv", ".tsv")
_PUNCTUATION = re.compile(r"(?<=[^\W\d])[,;] |(?<=\d),(?=\d{3}\b)")  # "tea, or", "1,000"


def read_list(path: Path, column: str | None = None, sheet_name: str | None = None) -> QuestionList:
    """A row for each of the file's, in order. docs/find.md has the rules."""
    sheet = read_sheet(path, column, sheet_name)
    with naming(path):
        return list_with_notes(sheet, column)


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
        """The column with a usual name for questions, or else the only one that holds prose."""
        keys, sample = list(map(name_key, self.header)), self.grid.rows[:SAMPLE_ROWS]
        cells = [[row[i] for row in sample if row[i:] and row[i].strip()] for i in range(len(keys))]
        prose = [i for i, texts in enumerate(cells) if 2 * sum(map(is_prose, texts)) > len(texts)]
        named = [keys.index(name) for name in _QUESTION_NAMES if name in keys]
        if named:
            return next((index for index in named if index in prose), named[0])
        return 0 if len(keys) == 1 else prose[0] if len(prose) == 1 else None


def list_with_notes(sheet: Sheet, column: str | None = None) -> QuestionList:
    """`list_in`, with a warning first if the questions are not in English."""
    questions = list_in(sheet, column)
    foreign = language_note(questions.texts)
    return replace(questions, notes=[foreign, *questions.notes]) if foreign else questions


def list_in(sheet: Sheet, column: str | None = None) -> QuestionList:
    """The questions in a column, which is given by its name or by its number from 1."""
    check_length(len(sheet.grid.rows))
    grid = Grid(list(sheet.grid.rows), sheet.grid.numbers, sheet.grid.unit, sheet.header)
    notes, names = list(sheet.grid.notes), sheet.names
    if column is None and names_both_questions(names):
        texts = pairs_in(grid, ColumnChoice()).table[list(QUESTIONS)].to_numpy().ravel()
        distinct = list_of(list(dict.fromkeys(texts))).table
        note = "The file holds pairs, so the list is the distinct questions of both columns."
        return QuestionList(distinct, [*notes, note])
    index = sheet.likely_column() if column is None else chosen_column("column", column, names)
    if index is None:
        raise DqiError(
            f"It is not clear which column holds the questions, among {listed(names)}.",
            advice(
                command=f"Head it question, or choose it with {option('column')} or "
                f"{option('against_column')}.",
                page="Choose it above.",
            ),
        )
    if column is None and len(names) > 1 and name_key(names[index]) != "question":
        notes.append(f"The questions are read from {names[index]!r}.")

    findings = Findings()
    fit_rows(grid, sheet.header, findings)
    cells = text_columns(grid, len(names))
    table = pd.DataFrame({"question": cells[index], "problem": _problems(cells[index], findings)})
    for other, name in enumerate(names):
        if other != index and (sheet.header[other].strip() or cells[other].str.strip().any()):
            table[unused_name(name, table)] = cells[other]
    return QuestionList(table, notes + findings.sentences(grid))


def list_of(texts: Sequence[str]) -> QuestionList:
    """A list that has nothing but these questions."""
    check_length(len(texts))
    rows: list[Row] = [(text,) for text in texts]
    return list_in(Sheet(Grid(rows, list(range(len(rows))), "Item"), ("question",)))


def unused_name(name: str, table: pd.DataFrame) -> str:
    """The name under which one of the user's columns is kept beside ours."""
    while name.casefold() in (*_OUTPUT_COLUMNS, *(str(taken).casefold() for taken in table)):
        name += "_original"
    return name


def _problems(questions: "pd.Series[str]", findings: Findings) -> "pd.Series[str]":
    limit = limits.MAX_QUESTION_CHARACTERS
    for index in questions.index[questions.str.strip() == ""]:
        findings.problems[index].append("the question is empty")
    for index in questions.index[questions.str.len() > limit]:
        findings.problems[index].append(
            f"the question is longer than the limit of {limit:,} characters"
        )
    problems = {index: "; ".join(found) for index, found in findings.problems.items()}
    return pd.Series(problems, dtype="str").reindex(questions.index, fill_value="")


def read_sheet(path: Path, column: str | None = None, sheet: str | None = None) -> Sheet:
    """The file's rows and its header. `column` helps to find a header with unusual names."""
    suffix, grid = Path(path.name.lower().removesuffix(".gz")).suffix, None
    if suffix in _PLAIN_TEXT + _DELIMITED:
        notes: list[str] = []
        lines = read_lines(path, notes.append)
        if _is_one_column(lines, suffix):
            check_length(len(lines) - SAMPLE_ROWS)  # titles and a header do not count
            grid = _grid_of_lines(lines, quoted=suffix in _DELIMITED)
            grid.notes += notes
    with naming(path):
        grid = grid or grid_in(path, sheet)
        if suffix == ".json" and grid.names is None and len(grid.rows) == 1:  # a list of strings
            rows: list[Row] = [(text,) for text in grid.rows[0]]
            grid = Grid(rows, list(range(1, len(rows) + 1)), "Item", ("question",))
        may_guess = suffix not in _PLAIN_TEXT
        header = _take_header(grid, column, may_guess=may_guess) if grid.rows else ()
        if not grid.rows:
            raise DqiError("The file has no questions in it. Put one on each line.")
    return Sheet(grid, header)


def _is_one_column(lines: list[str], suffix: str) -> bool:
    """A question's own commas must not be taken for a table's."""
    sample = [line[:2_000] for line in islice(filter(str.strip, lines), SAMPLE_ROWS)]
    if any(name_key(line) in _QUESTION_NAMES and line[-1].isalpha() for line in sample[:1]):
        return True
    for separator in "\t;|,":
        if any(len(row) > 1 and _is_known_header(row) for row in _cut(sample[:10], separator)):
            return False
        rows = _cut([_PUNCTUATION.sub(" ", line) for line in sample], separator)
        wide = Counter(len(row) for row in rows if len(row) > 1)
        is_regular = max(wide.values(), default=0) > 0.7 * len(rows)
        if is_regular and (suffix in _DELIMITED or separator == "\t"):
            return False
    return True


def _cut(lines: list[str], separator: str) -> list[Row]:
    return [tuple(row) for row in csv.reader((f"{x}\n" for x in lines), delimiter=separator)]


def _grid_of_lines(lines: list[str], *, quoted: bool) -> Grid:
    """A blank line between questions is a row too, so that the output lines up with the file."""
    numbered = list(enumerate(lines, 1))
    if quoted:
        csv.field_size_limit(limits.MAX_FILE_BYTES)
        reader = csv.reader((f"{line}\n" for line in lines), delimiter="\0", strict=True)
        try:
            numbered = [(reader.line_num, "".join(row)) for row in reader]
        except csv.Error:  # so its quotation marks are the questions' own
            numbered = list(enumerate(lines, 1))
    while numbered and not numbered[-1][1].strip():
        numbered.pop()
    return Grid([(text,) for _, text in numbered], [number for number, _ in numbered])


def _take_header(grid: Grid, column: str | None, *, may_guess: bool) -> Row:
    """Remove any titles and the header from `grid`, and return a name, or "", for each column."""
    if grid.names is not None:
        return grid.names
    sample = grid.rows[:SAMPLE_ROWS]
    width = Counter(map(len, reversed(sample))).most_common(1)[0][0]
    start = None
    for index, row in enumerate(sample[:10]):
        if _is_known_header(row, column):
            start = index
        if start is not None or any(cell.rstrip().endswith("?") for cell in row):
            break
    if start is None:
        start = next((i for i, row in enumerate(sample) if all(row[-2:]) and len(row) == width), 0)
        if not ((may_guess or width > 1) and start < 10 and _is_short_above_prose(sample[start:])):
            return ("",) * width
        grid.notes.append(f"{grid.place(start)} is read as the header.")
    for index in range(start):
        if title := " ".join(" ".join(sample[index]).split()):
            grid.notes.append(f"{grid.place(index)} is skipped as a title: {title[:60]!r}.")
    del grid.rows[: start + 1], grid.numbers[: start + 1]
    return sample[start]


def _is_known_header(row: Row, column: str | None = None) -> bool:
    chosen = [name_key(column)] if column and not column.isdecimal() else []
    keys = set(map(name_key, row))
    if names_both_questions(row) or not keys.isdisjoint(chosen):
        return True
    return not keys.isdisjoint(_QUESTION_NAMES) and _only_names(row)


def _is_short_above_prose(sample: list[Row]) -> bool:
    return _only_names(sample[0]) and 2 * sum(map(_only_names, sample[1:])) < len(sample) - 1


def _only_names(row: Row) -> bool:
    return not any("?" in cell or len(cell.split()) > 3 for cell in row)
