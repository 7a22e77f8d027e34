"""What every format is read into: rows of text that remember their place in the file."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from dqi_core.pairs.files import check_rows

Row = tuple[str, ...]

SAMPLE_ROWS = 200
"""How many rows the guesses at a separator, a header and the columns look at."""


@dataclass
class Grid:
    rows: list[Row] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    unit: str = "Line"
    """What `numbers` count: "Line", "Row" or "Record"."""
    names: Row | None = None
    """The column names, where the format states them. Otherwise a header may be among `rows`."""
    notes: list[str] = field(default_factory=list)

    def place(self, index: int) -> str:
        return f"{self.unit} {self.numbers[index]}"


def grid_of(numbered_rows: Iterable[tuple[int, Row]], unit: str) -> Grid:
    """Gather the rows that are not wholly empty."""
    grid = Grid(unit=unit)
    for number, row in numbered_rows:
        if "".join(row).strip():
            check_rows(len(grid.rows) - SAMPLE_ROWS)  # titles and a header do not count
            grid.rows.append(row)
            grid.numbers.append(number)
    return grid


def grid_of_records(records: Iterable[tuple[int, Mapping[str, object]]], unit: str) -> Grid:
    """A column for every key of any record."""
    names: dict[str, str] = {}

    def rows() -> Iterator[tuple[int, Row]]:
        for number, record in records:
            cells = names | _flatten(record)
            if len(cells) > len(names):
                names.update(dict.fromkeys(cells, ""))
            yield number, tuple(cells.values())

    grid = grid_of(rows(), unit)
    grid.names = tuple(names)
    grid.rows = [row + ("",) * (len(names) - len(row)) for row in grid.rows]
    return grid


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN is how tables of numbers say "missing"
        return ""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _flatten(record: Mapping[str, object], prefix: str = "") -> dict[str, str]:
    """The Hub's {"questions": {"text": [a, b]}} gives questions.text.1 and questions.text.2."""
    cells = {}
    for key, value in record.items():
        if isinstance(value, list) and len(value) == 2:
            value = {"1": value[0], "2": value[1]}
        if isinstance(value, dict):
            cells.update(_flatten(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = cell_text(value)
    return cells
