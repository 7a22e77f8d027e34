"""Which format a file is in, told by its content."""

import io
import re
from pathlib import PurePath

import numpy as np

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.files import decode
from dqi_core.pairs.formats import archive, workbook
from dqi_core.pairs.formats.delimited import read_delimited
from dqi_core.pairs.formats.json_records import read_json
from dqi_core.pairs.formats.parquet import read_parquet
from dqi_core.pairs.formats.semeval import read_semeval
from dqi_core.pairs.grid import Grid, check_cells, check_rows, grid_of
from dqi_core.pairs.writing import unguard

_ZIP, _OLD_EXCEL, _PARQUET, _NUMPY = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x93NUMPY"
# Narrow enough to leave "[Solved] …" and "<b> or <strong>?" to a table with no header.
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"]|\[\s*[-\d.eE]+,[-+\d.eE,\s]+\]\s*(\[|\Z))')
_XML = re.compile(r"\s*<(\?xml|xml|!DOCTYPE xml|OrgQuestion)")
_FENCED = re.compile(r"(\s*)```\w*( *\r?\n.*\n)```\s*", re.DOTALL)  # as copied out of a chat
_WEB_PAGE = re.compile(r"\s*<(!DOCTYPE html|html)", re.IGNORECASE)


def read_grid(data: bytes, name: str, sheet: str | None) -> Grid:
    """The rows of the file called `name`. `sheet` chooses within a workbook or an archive."""
    if not _is_archive(data):
        return _read_table(data, name, sheet)
    name, data = archive.unzipped(data, sheet)
    if _is_archive(data):
        raise DqiError(f"{name!r} is an archive inside an archive. Unzip the outer one first.")
    grid = _read_table(data, name, None)
    grid.sheet = name
    grid.notes.insert(0, f"The archive's file {name!r} is read.")
    return grid


def sheets_in(data: bytes) -> list[str]:
    """A workbook's sheets or an archive's files. Other formats have none."""
    if _is_archive(data):
        return archive.table_names(data)
    return workbook.sheet_names(data) if data.startswith((_ZIP, _OLD_EXCEL)) else []


def _is_archive(data: bytes) -> bool:
    return data.startswith(_ZIP) and not archive.is_workbook(data)


def _read_table(data: bytes, name: str, sheet: str | None) -> Grid:
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return workbook.read_workbook(data, sheet)
    if sheet is not None:
        raise DqiError(f"The file is not a workbook or an archive, so leave out {option('sheet')}.")
    if data.startswith(_PARQUET):
        return read_parquet(data)
    if data.startswith(_NUMPY):
        return _read_array(data)
    return _read_text(data, PurePath(name.lower().removesuffix(".gz")).suffix)


def _read_text(data: bytes, suffix: str) -> Grid:
    notes: list[str] = []
    text = decode(data, notes.append)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if not text or text.isspace():
        raise DqiError("The file is empty. Save or download it again.")
    if _WEB_PAGE.match(text):
        raise DqiError("The file is a web page, not a table. Download the raw file again.")
    if suffix == ".xml" or _XML.match(text):
        return read_semeval(data)
    if suffix in (".json", ".jsonl", ".ndjson") or _JSON.match(text):
        grid = read_json(text)
    else:
        content = text.encode()
        del text  # one emoji makes it four bytes a character
        grid = unguard(read_delimited(content), data)
    grid.notes[:0] = notes
    return grid


def _read_array(data: bytes) -> Grid:
    """A model's scores, as `numpy.save` writes them."""
    try:
        array = np.load(io.BytesIO(data), allow_pickle=False)
        array = array.reshape(len(array), -1)
    except (ValueError, TypeError, EOFError, MemoryError):
        raise DqiError("The NumPy file is damaged, or holds objects. Save it as CSV.") from None
    check_rows(len(array))
    check_cells(array.size)
    grid = grid_of(enumerate((tuple(map(str, row)) for row in array), 1), "Row")
    grid.names = ("",) * array.shape[1]
    return grid
