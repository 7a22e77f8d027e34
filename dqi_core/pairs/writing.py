"""Tables as files that a spreadsheet opens safely and `read_pairs` reads back unchanged."""

import codecs
import io
import re
from collections.abc import Callable
from itertools import chain

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.pairs.grid import Grid

_NUMBER_OR_EMPTY = re.compile(r"(-?\d+(\.\d+)?([eE][-+]?\d+)?)?")

_STARTS_FORMULA = r"[=+\-@＝＋－＠]"
# Where a spreadsheet splits on semicolons, it ignores our quotes, so a cell or a row may begin in
# the middle of a text. Text that looks guarded gets one more apostrophe, so that removing one is
# always right.
_NEEDS_GUARD = re.compile(
    rf"""^(?='*(?:{_STARTS_FORMULA}|[\t\r\n]))|(?<=[;\t\r\n])(?='*"*{_STARTS_FORMULA})"""
)
_GUARD = re.compile(f"(?:{_NEEDS_GUARD.pattern})'")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles "café"."""
    safe = pd.DataFrame({guard(str(name)): _guarded(column) for name, column in table.items()})
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def xlsx_bytes(table: pd.DataFrame) -> bytes:
    """Text is written as text, so it needs no guard. `write` would take {=A1} for a formula."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("pairs")
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 1, 60)
        for row, cells in enumerate(chain([tuple(table)], table.itertuples(index=False))):
            for column, cell in enumerate(cells):
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                if not (pd.isna(cell) or cell == "") and write(row, column, cell):
                    raise DqiError(
                        f"Row {row + 1:,} does not fit Excel's limits of 1,048,576 rows and "
                        "32,767 characters in a cell. Export as CSV or Parquet."
                    )
    return content.getvalue()


def _jsonl_bytes(table: pd.DataFrame) -> bytes:
    return table.to_json(orient="records", lines=True, double_precision=15).encode()


def _parquet_bytes(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False)


WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    ".csv": csv_bytes,
    ".xlsx": xlsx_bytes,
    ".jsonl": _jsonl_bytes,
    ".parquet": _parquet_bytes,
}


def _guarded(column: "pd.Series[str]") -> "pd.Series[str]":
    if pd.api.types.is_numeric_dtype(column) or _is_numbers_as_text(column):
        return column
    return column.astype(object).map(lambda cell: guard(cell) if isinstance(cell, str) else cell)


def _is_numbers_as_text(column: "pd.Series[str]") -> bool:
    """A file's other columns are read as text, and its scores of -0.5 must come back as numbers."""
    if column.name in ("question1", "question2"):
        return False
    return all(_NUMBER_OR_EMPTY.fullmatch(str(cell)) for cell in column.dropna())


def guard(text: str) -> str:
    """The text with an apostrophe wherever a spreadsheet could take it for a formula."""
    return _NEEDS_GUARD.sub("'", text)


def unguard(grid: Grid, data: bytes) -> Grid:
    """Undo `guard`, but only in a file that starts as ours do: others' apostrophes are text."""
    header = set(grid.rows[0] if grid.rows else ())
    is_ours = "question1" in header or {"question", "problem"} <= header  # pairs, or a list
    if not (data.startswith(codecs.BOM_UTF8) and is_ours):
        return grid
    changed = []
    for index, row in enumerate(grid.rows):
        if (plain := tuple(map(_unguarded, row))) != row:
            grid.rows[index] = plain
            changed.append(index)
    if changed:
        grid.notes.append(
            f"{grid.place(changed[0])} is the first of {len(changed):,} where an apostrophe "
            "before = + - or @, which guards the cell in a spreadsheet, is removed."
        )
    return grid


def _unguarded(text: str) -> str:
    return _GUARD.sub("", text) if "'" in text else text
