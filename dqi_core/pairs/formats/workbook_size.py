"""How much memory a workbook would take, measured from its XML before it is loaded.

The reader fills the whole rectangle up to a sheet's farthest cell, and copies a shared text into
each cell that uses it. So a few kilobytes can ask for more memory than the machine has.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator

from dqi_core.base.errors import DqiError
from dqi_core.pairs.formats import archive
from dqi_core.pairs.grid import check_cells, check_columns, check_size

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?(?<=\s)r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_SHARED_TEXT_USE = re.compile(rb't="s"[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<')
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/>][^<>]*)")
_REPEATED = re.compile(rb'-repeated="(\d{1,12})"')
_CHUNK = 1 << 23
# A sheet that spans more cells than the first may not leave all but one in so many of them empty.
_SMALL_SPAN, _SPARSEST = 1_000_000, 100


def check_workbook(data: bytes) -> None:
    """Refuse an .xlsx or .ods file that is past a limit. An .xls has no room for a far cell."""
    if not data.startswith(b"PK"):
        return
    with archive.opened(data) as zipped:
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
