"""Excel and OpenDocument workbooks: which sheet holds the table, and its rows."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.columns import name_key, names_both_questions
from dqi_core.pairs.formats.workbook_size import check_workbook
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, cell_text, check_cells, check_columns, grid_of

_EXPLAINS = re.compile("readme|about|info|instruction|guide|note|cover|legend|codebook|help")


def sheet_names(data: bytes) -> list[str]:
    with _opened(data) as book:
        return book.sheet_names


def read_workbook(data: bytes, chosen: str | None) -> Grid:
    """The chosen sheet, by its name or its number, or else the one most like a table of pairs."""
    with _opened(data) as book:
        names = book.sheet_names if chosen is None else [_sheet_named(chosen, book.sheet_names)]
        sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.height]
    if not sheets:
        what = "workbook" if chosen is None else f"sheet {names[0]!r}"
        raise DqiError(f"The {what} is empty. Save it again with the table in it.")
    for sheet in sheets:
        check_columns(sheet.total_width + 1)
        check_cells(sheet.total_height * sheet.total_width)
    best = max(sheets, key=_likeness)
    rows = (tuple(map(cell_text, row)) for row in best.to_python(skip_empty_area=False))
    grid = grid_of(enumerate(rows, 1), "Row")
    grid.sheet = best.name
    if others := [repr(sheet.name) for sheet in sheets if sheet is not best]:
        grid.notes.append(
            f"Only the sheet {best.name!r} is read, not {', '.join(others)}. "
            f"Choose another with {option('sheet')}."
        )
    return grid


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    check_workbook(data)
    try:
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        raise DqiError(
            "The file is no workbook, or one that is damaged or has a password. "
            "Save the sheet again as .xlsx or CSV."
        ) from None


def _sheet_named(text: str, names: list[str]) -> str:
    ways = {str(number): name for number, name in enumerate(names, 1)}
    ways |= {name.casefold(): name for name in names}
    if text.casefold() not in ways:
        raise DqiError(f"There is no sheet {text!r}. Choose from: {', '.join(map(repr, names))}.")
    return ways[text.casefold()]


def _likeness(sheet: CalamineSheet) -> tuple[bool, ...]:
    """The signs that a sheet holds the table, the surest first. A tie goes to the earlier sheet."""
    rows = [list(map(cell_text, row)) for row in sheet.to_python(nrows=SAMPLE_ROWS)]
    asking = sum(sum(cell.rstrip().endswith("?") for cell in row) >= 2 for row in rows)
    return (
        not _EXPLAINS.match(name_key(sheet.name)),
        any(map(names_both_questions, rows)),
        3 * asking >= len(rows),
        sheet.width > 1,
    )
