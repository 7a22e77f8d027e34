"""Files that hold several tables: zip archives, and Excel and OpenDocument workbooks.

The reader fills the whole rectangle up to a sheet's farthest cell, and copies a shared text into
each cell that uses it. So a few kilobytes can ask for more memory than the machine has.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.columns import asks, name_key, names_a_question, names_both_questions
from dqi_core.pairs.grid import (
    SAMPLE_ROWS,
    Grid,
    cell_text,
    check_cells,
    check_columns,
    check_size,
    grid_of,
)

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}  # Excel's and OpenDocument's
_NOT_TABLES = (".", "readme", "license", "licence")

_EXPLAINS = re.compile("readme|about|info|instruction|guide|note|cover|legend|codebook|help")

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?(?<=\s)r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_SHARED_TEXT_USE = re.compile(rb't="s"[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/>][^<>]*)")
_REPEATED = re.compile(rb'-repeated="(\d{1,12})"')
_CHUNK = 1 << 23
# A sheet that spans more cells than the first may not leave all but one in so many of them empty.
_SMALL_SPAN, _SPARSEST = 1_000_000, 100


@contextmanager
def _zip(data: bytes) -> Iterator[zipfile.ZipFile]:
    """The zip file, with any fault in reading it turned into a message."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            yield zipped
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise DqiError(
            "The file is a workbook or a zip file that is damaged or has a password. "
            "Download it again, unzip it, or save the sheet again as .xlsx or CSV."
        ) from None


def is_archive(data: bytes) -> bool:
    """Whether the file is a zip archive, and not a workbook, which is zipped too."""
    if not data.startswith(_ZIP):
        return False
    with _zip(data) as zipped:
        return _WORKBOOK_PARTS.isdisjoint(zipped.namelist())


def is_workbook(data: bytes) -> bool:
    """Whether the file begins as Excel's and OpenDocument's do."""
    return data.startswith((_ZIP, _OLD_EXCEL)) and not is_archive(data)


def sheets_in(data: bytes) -> list[str]:
    """A workbook's sheets or an archive's files. Other formats have none."""
    if is_workbook(data):
        with _book(data) as book:
            return book.sheet_names
    return _table_names(data) if is_archive(data) else []


def _table_names(data: bytes) -> list[str]:
    with _zip(data) as zipped:
        names = [part.filename for part in zipped.filelist if not part.is_dir()]
    return [name for name in names if not PurePosixPath(name).name.lower().startswith(_NOT_TABLES)]


def unzipped(data: bytes, chosen: str | None) -> tuple[str, bytes]:
    """The name and the content of the chosen file, or of the only one."""
    names = _table_names(data)
    found = [name for name in names if chosen in (None, name, PurePosixPath(name).name)]
    if not names:
        raise DqiError("The archive has no table in it. Download it again.")
    if len(found) != 1:
        raise DqiError(
            f"Choose one of the archive's files with {option('sheet')}: "
            f"{', '.join(map(repr, names[:20]))}."
        )
    with _zip(data) as zipped, zipped.open(found[0]) as file:
        size = zipped.getinfo(found[0]).file_size
        check_size(size)
        return found[0], file.read(size)


def read_workbook(data: bytes, chosen: str | None) -> Grid:
    """The chosen sheet, by its name or its number, or else the likeliest to hold questions."""
    with _book(data) as book:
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
def _book(data: bytes) -> Iterator[CalamineWorkbook]:
    _check_workbook(data)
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
    asked = [sum(map(asks, row)) for row in rows]
    return (
        not _EXPLAINS.match(name_key(sheet.name)),
        any(map(names_both_questions, rows)),
        3 * sum(count >= 2 for count in asked) >= len(rows),
        3 * sum(count >= 1 for count in asked) >= len(rows),
        any(map(names_a_question, rows[:10])),
        sheet.width > 1,
    )


def _check_workbook(data: bytes) -> None:
    """Refuse an .xlsx or .ods file that is past a limit, measured from its XML before it is loaded.

    The reader fills the whole rectangle up to a sheet's farthest cell, and copies a shared text
    into each cell that uses it. So a few kilobytes can ask for more memory than the machine has.
    An .xls has no room for a far cell."""
    if not data.startswith(b"PK"):
        return
    with _zip(data) as zipped:
        check_size(sum(part.file_size for part in zipped.filelist))
        names = zipped.namelist()
        uses: Counter[bytes] = Counter()
        for name in names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_sheet(_chunks(zipped, name, b"c>"), uses)
        if "content.xml" in names:
            _check_open_document(_chunks(zipped, "content.xml", b"</table:table-row>"))
        if "xl/sharedStrings.xml" in names:
            texts = _SHARED_TEXT.split(zipped.read("xl/sharedStrings.xml"))[1:]
            check_size(sum(len(text) * uses[b"%d" % n] for n, text in enumerate(texts)))


def _check_sheet(chunks: Iterator[bytes], uses: Counter[bytes]) -> None:
    """Check the sheet's span, and add to `uses` how often it uses each shared text."""
    height = width = filled = 0
    for chunk in chunks:
        uses.update(_SHARED_TEXT_USE.findall(chunk))
        if cells := _FILLED_CELL.findall(chunk):
            columns, rows = zip(*cells, strict=True)
            height = max(height, *map(int, set(rows)))
            width = max(width, *map(_column_number, set(columns)))
            filled += len(cells)
            check_cells(filled)
    _check_span(height, width, filled)


def _check_open_document(chunks: Iterator[bytes]) -> None:
    """OpenDocument gives no addresses: it says how often a row or a cell is repeated."""
    row = column = rows = height = width = filled = 0
    for chunk in chunks:
        for kind, attributes in _OPEN_DOCUMENT_TAG.findall(chunk):
            times = int(found[1]) if (found := _REPEATED.search(attributes)) else 1
            if kind == b"table":
                _check_span(height, width, filled)
                row = height = width = filled = 0
            elif kind == b"table-row":
                row, rows, column = row + times, times, 0
            else:
                column += times
                if b"value-type" in attributes:
                    height, width, filled = row, max(width, column), filled + rows * times
    _check_span(height, width, filled)


def _check_span(height: int, width: int, filled: int) -> None:
    if height * width > max(_SMALL_SPAN, _SPARSEST * filled):
        raise DqiError(
            f"A sheet reaches column {width:,} and row {height:,}, but fills only "
            f"{filled:,} cells. The limit is {_SMALL_SPAN:,} cells for a sheet that is nearly "
            "empty. Delete the stray cell far from the table (Ctrl+End leads to it), or save the "
            "table as CSV."
        )
    check_columns(width)
    check_cells(height * width)


def _chunks(zipped: zipfile.ZipFile, name: str, ending: bytes) -> Iterator[bytes]:
    """A part's XML in pieces, each of which ends between two cells."""
    with zipped.open(name) as part:
        rest = b""
        while piece := part.read(_CHUNK):
            whole, end, rest = (rest + piece).rpartition(ending)
            yield whole + end
            rest = rest[-_CHUNK:]
        yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
