"""From a path to rows of text: load the file, tell its format, and call that format's reader."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import ftfy
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs import containers, documents
from dqi_core.pairs.columns import asks
from dqi_core.pairs.delimited import read_delimited
from dqi_core.pairs.grid import (
    SAMPLE_ROWS,
    Grid,
    check_cells,
    check_columns,
    check_rows,
    check_size,
    grid_of,
    grid_of_records,
)
from dqi_core.pairs.writing import unguard

_GZIP, _PARQUET, _NUMPY = b"\x1f\x8b", b"PAR1", b"\x93NUMPY"
_OPENING = 16  # characters, within which the usual picture formats have a zero
_SAMPLE_CHARACTERS = 50_000
_BATCH = 1_000  # rows of Parquet

_FENCED = re.compile(r"(\s*)```\w*( *\r?\n.*\n)```\s*", re.DOTALL)  # as copied out of a chat
# Narrow enough to leave "[Solved] …" and "<b> or <strong>?" to a table with no header.
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"]|\[\s*[-\d.eE]+,[-+\d.eE,\s]+\]\s*(\[|\Z))')
_JSON_LINE = re.compile(r'\s*[-\[\]{}",\d]')
_XML = re.compile(r"\s*<(\?xml|xml|!DOCTYPE |!--|OrgQuestion)")
_TAG = re.compile(r"\s*<[\w:-]+[\s>]")
# A key with more keys, or a list, inside it. "Excel: how do I sort?" on each line has neither.
_YAML_START = re.compile(r"---|(- )?[\w.-]+:(\s|$)")
_YAML_NESTING = re.compile(
    r"^(?:[\w.-]+:\s*\n *(?:- | )|- [\w.-]+: .*\n +)[\w.-]+:\s|^[a-z_][\w.-]*:\s*\n *- ", re.M
)

# Files that are no table and no list, known by their names, their openings or most of their lines.
_OTHER_SUFFIXES = {
    "a web page": ".html .htm .xhtml",
    "a settings file": ".toml .ini .cfg .conf .env .properties .lock",
    "source code": ".py .ipynb .js .jsx .ts .tsx .java .kt .c .h .cpp .cs .go .rs .rb .php .r "
    ".swift .sh .bat .ps1 .sql .css",
    "a document": ".pdf .rtf .tex .rst .eml .mbox",
    "a file of subtitles": ".srt .vtt",
    "a log": ".log",
}
_OTHER_OPENINGS = {
    "a web page": re.compile(r"\s*<(!DOCTYPE html|html)", re.IGNORECASE),
    "a document": re.compile(r"%PDF-|\{\\rtf|\\documentclass"),
    "source code": re.compile(r"#!/|<\?php"),
    "a file of subtitles": re.compile(r"WEBVTT|1\s+\d\d:\d\d:\d\d,\d+ -->"),
    "a calendar or an address book": re.compile("BEGIN:V"),
}
_OTHER_LINES = {
    "a log": re.compile(r"\[?\d.{8,30}\b(DEBUG|INFO|WARN|WARNING|ERROR)\b"),
    "a settings file": re.compile(r"\[+[\w.\" -]+\]+$|[\w.-]+ ?= ?\S|[\w.-]+: (\S+|\".*\")$"),
    "source code": re.compile(
        r"(import [\w.]+( as \w+)?;?|from [\w.]+ import .*|#include.*|[\w.]+\(.*\);?|[\])}]+[;,]?"
        r"|(def|class|if|elif|else|for|while|with|try|except)\b.*:|.*[({]|.*[(=].*;)$"
        r"|(const |let |var )?[\w.\[\]]+ [-+:]?= |(SELECT|FROM|WHERE|INSERT INTO|CREATE TABLE) "
    ),
}
_MARKDOWN_HEADING = re.compile(r"#{2,6} \S")


def load(path: Path) -> bytes:
    """The file's content, decompressed if it is gzipped."""
    if path.is_dir():
        raise DqiError("This is a folder. Name a file inside it.")
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
            data = stream.read(limits.MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise DqiError("There is no such file. Check its name and folder.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise DqiError("The gzip file is cut short or damaged. Download it again.") from None
    except OSError as error:
        raise DqiError(
            f"The file cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None
    check_size(len(data))
    return data


def decode(data: bytes, warn: Callable[[str], None] | None) -> str:
    """An encoding that is only a guess is refused, unless someone can be warned of it."""
    cure = "it as UTF-8 (in Excel, as “CSV UTF-8”)."
    try:
        text, encoding = ftfy.guess_bytes(data)
    except UnicodeDecodeError:
        raise DqiError(
            f"The file is cut short or damaged. Download it again, or save {cure}"
        ) from None
    if "\0" in text[:_OPENING]:
        raise DqiError(
            "The file is not text: it is a picture or other binary file, or UTF-16 without its "
            f"mark. If it is a table, save {cure}"
        )
    if not encoding.startswith("utf"):
        if not warn or data.startswith(codecs.BOM_UTF8):
            raise DqiError(f"The file is damaged, or is in an older encoding. Save {cure}")
        name = encoding.removeprefix("sloppy-")
        warn(f"The file is not UTF-8, so it is read as {name}. If letters look wrong, save {cure}")
    return text.removeprefix("\ufeff")


def read_grid(path: Path, sheet: str | None, *, as_list: bool) -> Grid:
    """A file's rows as they stand, with any titles and header among them.

    `sheet` chooses within a workbook or an archive. `as_list` says that single questions are
    expected, so that plain lines will do."""
    data, name = load(path), path.name
    if containers.is_archive(data):
        name, data = containers.unzipped(data, sheet)
        if containers.is_archive(data):
            raise DqiError(f"{name!r} is an archive inside an archive. Unzip the outer one first.")
        grid = _read_table(data, name, None, as_list=as_list)
        grid.sheet = name
        grid.notes.insert(0, f"The archive's file {name!r} is read.")
    else:
        grid = _read_table(data, name, sheet, as_list=as_list)
    grid.source = path.name
    return grid


def _read_table(data: bytes, name: str, sheet: str | None, *, as_list: bool) -> Grid:
    if containers.is_workbook(data):
        return containers.read_workbook(data, sheet)
    if sheet is not None:
        raise DqiError(f"The file is not a workbook or an archive, so leave out {option('sheet')}.")
    if data.startswith(_PARQUET):
        return _read_parquet(data)
    if data.startswith(_NUMPY):
        return _read_array(data)
    return _read_text(data, PurePath(name.lower().removesuffix(".gz")).suffix, as_list=as_list)


def _read_text(data: bytes, suffix: str, *, as_list: bool) -> Grid:
    notes: list[str] = []
    text = decode(data, notes.append)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    if not text or text.isspace():
        raise DqiError("The file is empty. Save or download it again.")
    lines = list(filter(str.strip, text.lstrip()[:_SAMPLE_CHARACTERS].splitlines()))[:SAMPLE_ROWS]
    is_csv = suffix in (".csv", ".tsv")
    _refuse(_named_kind(suffix, lines))
    if suffix == ".xml" or _is_xml(lines, text):
        return documents.read_xml(data)
    if suffix in (".json", ".jsonl", ".ndjson") or _is_json(lines, text):
        grid = documents.read_json(text, as_list=as_list)
    elif suffix in (".yml", ".yaml") or _is_yaml(lines):
        grid = documents.read_yaml(text, as_list=as_list)
    else:
        if as_list and not is_csv:
            _refuse(_kind_of_lines(lines, suffix))
        content = text.encode()
        del text  # one emoji makes it four bytes a character
        grid = unguard(read_delimited(content, as_list=as_list, is_csv=is_csv), data)
    grid.notes[:0] = notes
    return grid


def _is_xml(lines: list[str], text: str) -> bool:
    is_tagged = _TAG.match(lines[0]) and re.search(r"(</[\w:-]+|/)>\s*\Z", text[-200:])
    return bool(is_tagged or _XML.match(lines[0])) and not asks(lines[0])


def _is_json(lines: list[str], text: str) -> bool:
    """A list's first question may well begin with brackets, but most of its lines will not."""
    alike = sum(bool(_JSON_LINE.match(line)) and not asks(line) for line in lines)
    return bool(_JSON.match(text)) and 2 * alike > len(lines)


def _is_yaml(lines: list[str]) -> bool:
    lines = [line for line in lines if not line.lstrip().startswith("#")]
    return bool(lines and _YAML_START.match(lines[0]) and _YAML_NESTING.search("\n".join(lines)))


def _named_kind(suffix: str, lines: list[str]) -> str | None:
    """What the file is, if its name or its opening shows that it holds no questions."""
    opening = "" if asks(lines[0]) else "\n".join(lines[:2])
    kinds = [kind for kind, suffixes in _OTHER_SUFFIXES.items() if suffix in suffixes.split()]
    kinds += [kind for kind, start in _OTHER_OPENINGS.items() if start.match(opening)]
    return kinds[0] if kinds else None


def _kind_of_lines(lines: list[str], suffix: str) -> str | None:
    """What the text is, if too many of its lines are syntax for it to be a list of questions."""
    headings = sum(bool(_MARKDOWN_HEADING.match(line)) for line in lines)
    items = sum(asks(line) or line.startswith(("- ", "* ", "|")) for line in lines)
    has_paragraphs = suffix == ".md" and lines[0].startswith("# ") and items < len(lines) - 1
    if has_paragraphs or (headings and 30 * headings >= len(lines)):
        return "a Markdown document"
    lines = [line.strip() for line in lines if not line.lstrip().startswith(("#", "//"))]
    for kind, syntax in _OTHER_LINES.items():
        if 2 * sum(bool(syntax.match(x[:300])) and not asks(x) for x in lines) > max(len(lines), 2):
            return kind
    return None


def _refuse(kind: str | None) -> None:
    if kind:
        raise DqiError(
            f"The file is {kind}, not a table or a list of questions. Save the questions as CSV or "
            "as a .txt file with one on each line, or download the raw file again."
        )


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


def _read_parquet(data: bytes) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        _check_parquet(data, file.metadata)
        records = (record for batch in file.iter_batches(_BATCH) for record in batch.to_pylist())
        return grid_of_records(enumerate(records, 1), "Row")
    except (pa.ArrowException, OSError):
        raise DqiError("The Parquet file is cut short or damaged. Download it again.") from None


def _check_parquet(data: bytes, metadata: Any) -> None:
    """A few bytes of Parquet can stand for gigabytes, so it is measured before it is decoded."""
    check_rows(metadata.num_rows)
    check_columns(metadata.num_columns)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    check_cells(sum(chunk.num_values for chunk in chunks))
    check_size(sum(chunk.total_uncompressed_size for chunk in chunks))
    # A text that repeats is stored once, in a dictionary. Left so, it is quick to measure.
    coded = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    size = 0
    for batch in pq.ParquetFile(pa.BufferReader(data), read_dictionary=coded).iter_batches(_BATCH):
        size += sum(map(_decoded_size, batch.columns))
        check_size(size)


def _decoded_size(array: Any) -> int:
    if isinstance(array, pa.StructArray):
        return sum(map(_decoded_size, array.flatten()))
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _decoded_size(array.values)
    if isinstance(array, pa.DictionaryArray) and not pa.types.is_primitive(array.type.value_type):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return int(array.nbytes)
