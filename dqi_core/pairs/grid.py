"""What every format is read into: rows of text that remember their place in the file."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dqi_core.base import limits
from dqi_core.base.errors import DqiError

Row = tuple[str, ...]
Record = dict[str, str]  # a row's cells, by their columns' names

SAMPLE_ROWS = 200  # how many rows the guesses at a separator and a header look at
_SAMPLE_CELLS = 1_000


@dataclass
class Grid:
    """A table as text, with what is known so far about how to read it."""

    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    unit: str = "Line"
    """What `numbers` count: "Line", "Row" or "Record"."""
    names: Row | None = None
    """The column names, once they are known. Until then a header may be among `rows`."""
    notes: list[str] = field(default_factory=list)
    source: str = ""
    """The file's name."""
    sheet: str | None = None
    """The sheet of a workbook, or the file in an archive, that was read."""
    has_header: bool | None = None
    """Whether a row was taken as the header. None where the format itself names the columns."""
    is_plain_text: bool = False
    """Whether each row is one line of a text file."""
    tool: str = ""
    """The program that wrote the file, if its layout is a known one."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """The columns that this layout settles, such as that of the label."""
    answers: tuple[str, ...] = ()
    """The columns that may hold people's choices, in any words, if the layout narrows them down."""
    bookkeeping: frozenset[str] = frozenset()
    """The program's own ids and the like, which are never taken for ids, labels or scores."""

    @property
    def columns(self) -> list[str]:
        """The column names, or none while they are not known."""
        return list(self.names or ())

    def place(self, index: int) -> str:
        """Say where a row is in the user's file, for a message."""
        return f"{self.unit} {self.numbers[index]}"

    def copy(self) -> "Grid":
        """A grid whose rows and notes can be changed without changing this one's."""
        return replace(self, rows=[*self.rows], numbers=[*self.numbers], notes=[*self.notes])

    def sample(self, column: int) -> list[str]:
        """A column's filled cells, from rows all through the table, since a file may be sorted."""

        def filled(rows: list[Row]) -> list[str]:
            return [row[column] for row in rows if column < len(row) and row[column].strip()]

        spread = filled(self.rows[:: len(self.rows) // _SAMPLE_CELLS | 1])
        # Someone may have labelled only a few rows of a large table.
        return spread if len(spread) >= SAMPLE_ROWS else filled(self.rows)[:_SAMPLE_CELLS]

    def sample_of(self, name: str) -> list[str]:
        """`sample` for the column of that name. It is empty if there is no such column."""
        return self.sample(self.columns.index(name)) if name in self.columns else []

    def records(self) -> Iterator[Record]:
        """Each row's cells, by their columns' names."""
        names = self.columns
        for row in self.rows:
            yield dict.fromkeys(names, "") | dict(zip(names, row, strict=False))

    def rewritten(
        self, change: Callable[[Record], Iterable[Mapping[str, object]]], note: str = ""
    ) -> "Grid":
        """A grid with each row replaced by the records that `change` makes of it."""
        records = ((i, new) for i, old in enumerate(self.records()) for new in change(old))
        new, width = grid_of_records(records, self.unit), len(self.columns)
        # Cells past the header's end stay there, so that the row is still reported as too wide.
        rows = [row + self.rows[i][width:] for i, row in zip(new.numbers, new.rows, strict=True)]
        numbers = [self.numbers[i] for i in new.numbers]
        notes = [*self.notes, note] if note else [*self.notes]
        return replace(self, rows=rows, numbers=numbers, names=new.names, notes=notes)


def grid_of(numbered_rows: Iterable[tuple[int, Row]], unit: str) -> Grid:
    """Gather the rows that are not wholly empty, as long as they are within the limits."""
    grid, width, characters, longest = Grid(unit=unit), 0, 0, limits.MAX_CELL_CHARACTERS
    for number, row in numbered_rows:
        if not (text := "".join(row)).strip():
            continue
        if len(text) > longest and max(map(len, row)) > longest:
            raise too_long(f"A cell of {unit.lower()} {number}")
        if len(row) > width:
            check_columns(width := len(row))
        characters += len(text)
        grid.rows.append(row)
        grid.numbers.append(number)
        if len(grid.rows) % SAMPLE_ROWS == 0:
            check_rows(len(grid.rows) - SAMPLE_ROWS)  # titles and a header do not count
            check_cells(len(grid.rows) * width)
            check_size(characters)
    return grid


def grid_of_records(records: Iterable[tuple[int, Mapping[str, object]]], unit: str) -> Grid:
    """A column for every key of any record."""
    names: dict[str, str] = {}

    def rows() -> Iterator[tuple[int, Row]]:
        for number, record in records:
            cells = names | _flatten(record)
            if len(cells) > len(names):
                check_columns(len(cells))
                names.update(dict.fromkeys(cells, ""))
            yield number, tuple(cells.values())

    grid = grid_of(rows(), unit)
    grid.names = tuple(names)
    grid.rows = [row + ("",) * (len(names) - len(row)) for row in grid.rows]
    return grid


def cell_text(value: object) -> str:
    """Any value of a table as the text of a cell."""
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):  # NumPy's numbers, and the arrays that Parquet's lists become
        value = value.tolist()
    if value is None or value != value:  # NaN is how tables of numbers say "missing"
        return ""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, list | dict):
        _check_depth(value, 1)
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def items_in(cell: str) -> list[Any]:
    """The list that a cell holds, as JSON, Python or NumPy prints it. Other text is one item."""
    if not cell.startswith("["):
        return [cell] if cell.strip() else []
    for parse in (json.loads, _python_list):
        try:
            return list(parse(cell))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return [cell]


def value_at(record: Any, *keys: str) -> Any:
    """The value that the keys lead to in nested objects, or None if one of them is missing."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _python_list(cell: str) -> Any:
    return ast.literal_eval(re.sub(r"'\s+'", "', '", cell))  # NumPy prints no commas


def _flatten(record: Mapping[str, object], prefix: str = "", depth: int = 1) -> dict[str, str]:
    """{"fields": {"text": …}} gives the column fields.text. A list stays in one cell, as JSON."""
    if depth > limits.MAX_DEPTH:
        raise too_deep()
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{key}.", depth + 1))
        else:
            cells[prefix + key] = cell_text(value)
    return cells


def _check_depth(value: list[object] | dict[str, object], depth: int) -> None:
    if depth > limits.MAX_DEPTH:
        raise too_deep()
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, list | dict):
            _check_depth(item, depth + 1)


def check_size(byte_count: int) -> None:
    """Refuse a file that has more bytes than the limit, once decompressed."""
    if byte_count > limits.MAX_FILE_BYTES:
        raise DqiError(
            f"The file holds more than the limit of {limits.MAX_FILE_BYTES / 1e9:g} GB, "
            "counted after decompression. Split it into smaller files."
        )


def check_rows(row_count: int) -> None:
    """Refuse a file that has more rows than the limit."""
    _check_count(row_count, limits.MAX_ROWS, "rows", "Split it into smaller files.")


def check_lines(line_count: int) -> None:
    """Refuse a file that has more lines than the limit."""
    _check_count(line_count, limits.MAX_LINES, "lines", "Split it into smaller files.")


def check_columns(column_count: int) -> None:
    """Refuse a file that has more columns than the limit."""
    cure = "Keep the questions and the columns that you need, with one pair in each row."
    _check_count(column_count, limits.MAX_COLUMNS, "columns", cure)


def check_cells(cell_count: int) -> None:
    """Refuse a file that has more cells than the limit."""
    cure = "Leave out the columns that you do not need, or split it into smaller files."
    _check_count(cell_count, limits.MAX_CELLS, "cells", cure)


def too_long(what: str) -> DqiError:
    """The error for a cell that is longer than the limit. `what` says which cell it is."""
    return DqiError(
        f"{what} is longer than the limit of {limits.MAX_CELL_CHARACTERS:,} characters. "
        "Shorten it, or remove its row."
    )


def too_deep() -> DqiError:
    """The error for lists and objects that are nested deeper than the limit."""
    return DqiError(
        f"The file's lists and objects are nested deeper than the limit of {limits.MAX_DEPTH} "
        'levels. Write each pair as {"question1": "…", "question2": "…"}.'
    )


def _check_count(count: int, limit: int, unit: str, cure: str) -> None:
    if count > limit:
        raise DqiError(f"The file has more than the limit of {limit:,} {unit}. {cure}")
