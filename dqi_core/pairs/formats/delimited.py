"""CSV and its relatives: which separator a file uses, and whether its quotes are syntax."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import names_both_questions
from dqi_core.pairs.grid import (
    SAMPLE_ROWS,
    Grid,
    Row,
    check_cells,
    check_columns,
    check_lines,
    check_rows,
    grid_of,
    too_long,
)

# A tie goes to the earlier one, which is the less likely to be a question's own punctuation.
_SEPARATORS = "\t;|,"
_BLANK = _SEPARATORS + " \r\n"


def read_delimited(content: bytes) -> Grid:
    """Read UTF-8 `content`."""
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    row_count = _count_rows(content)
    sample = _sample(content)
    check_rows(row_count - ("?" not in sample[0]))  # a header does not count
    separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate))
    width = len(next(csv.reader(sample[:1], delimiter=separator)))
    check_columns(width)
    check_cells(row_count * width)
    try:
        grid = _read_quoted(content, separator, padded=_is_padded(sample, separator))
    except csv.Error as error:
        # GLUE and Ask Ubuntu never quote, which is safe as long as no question holds the separator.
        quotes_every_cell = f'"{separator}"' in sample[0]
        if not quotes_every_cell and (separator == "\t" or _is_rectangular(content, separator)):
            return _read_unquoted(content, separator)
        raise DqiError(
            f"Line {error} has a quotation mark that does not close at the end of its cell, or "
            f"within the limit of {limits.MAX_CELL_CHARACTERS:,} characters. "
            'Put the whole cell in quotes and double the ones inside it (""), '
            "or download the file again if it is cut short."
        ) from None
    if grid.notes and separator == "\t" and _is_rectangular(content, separator):
        return _read_unquoted(content, separator)  # the swallowed lines are whole rows
    return grid


def _lines(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline="")


def _count_rows(content: bytes) -> int:
    """About how many rows there are. Reading the cells to find that out takes ten times as long."""
    check_lines(max(content.count(b"\n"), content.count(b"\r")))
    longest, rows, in_quotes = limits.MAX_CELL_CHARACTERS, 0, 0
    for number, line in enumerate(iter(partial(_lines(content).readline, longest + 1), ""), 1):
        if len(line) > longest:
            raise too_long(f"Line {number}")
        in_quotes ^= line.count('"') & 1
        if not in_quotes and line.strip(_BLANK):
            rows += 1
            if rows > limits.MAX_ROWS + 1:
                break
    return rows


def _sample(content: bytes) -> list[str]:
    """The first lines that are not empty, and fewer of them if they are very long."""
    lines = list(islice(filter(str.strip, _lines(content)), SAMPLE_ROWS))
    return lines[: max(2, limits.MAX_CELL_CHARACTERS // max(map(len, lines)))]


def _fit(sample: list[str], separator: str) -> tuple[bool, int]:
    """Whether `separator` reveals a known header, and how many lines it cuts to the same width."""
    rows = [next(csv.reader([line], delimiter=separator)) for line in sample]
    punctuation = re.compile(r"(?<=[^\W\d])[,;] (?=[^\W\d])")  # as in "tea, or coffee?"
    widths = Counter(
        len(row)
        for line, row in zip(sample, rows, strict=True)
        if len(row) > 1 and separator in punctuation.sub("", line)
    )
    return any(map(names_both_questions, rows)), max(widths.values(), default=0)


def _is_padded(sample: list[str], separator: str) -> bool:
    """Spaces after the separators are layout if the first row and nearly all the rest have them."""
    lines = sample[:1] + [line.replace(separator + '"', separator + " ") for line in sample[1:]]
    counts = [(line.count(separator + " "), line.count(separator)) for line in lines]
    padded = [spaced == total for spaced, total in counts if total]
    return all(padded[:1]) and sum(padded) >= 0.8 * len(padded)


def _read_quoted(content: bytes, separator: str, *, padded: bool) -> Grid:
    """Read by CSV's rules. A `csv.Error` holds the line of the row that breaks them."""
    reader = csv.reader(_lines(content), delimiter=separator, skipinitialspace=padded, strict=True)
    notes = []

    def rows() -> Iterator[tuple[int, Row]]:
        line = 1
        try:
            for row in reader:
                if _swallows_rows(row, separator, breaks=reader.line_num - line):
                    notes.append(
                        f"Line {line} has a quoted cell that runs on to line {reader.line_num}: "
                        "if those lines are separate pairs, close the quote."
                    )
                yield line, tuple(row)
                line = reader.line_num + 1
        except csv.Error:
            raise csv.Error(line) from None

    grid = grid_of(rows(), "Line")
    grid.notes += notes
    return grid


def _swallows_rows(row: list[str], separator: str, *, breaks: int) -> bool:
    """Two stray quotes can pair up, and make one cell of the whole rows between them."""
    return breaks > 0 and "".join(row).count(separator) >= breaks * max(len(row) - 1, 1)


def _is_rectangular(content: bytes, separator: str) -> bool:
    return len({line.count(separator) for line in filter(str.strip, _lines(content))}) == 1


def _read_unquoted(content: bytes, separator: str) -> Grid:
    rows = (tuple(line.rstrip("\r\n").split(separator)) for line in _lines(content))
    grid = grid_of(enumerate(rows, 1), "Line")
    first = next(index for index, row in enumerate(grid.rows) if '"' in "".join(row))
    grid.notes.append(
        "The file's quotation marks do not enclose cells, so they are read as part of the text "
        f"(the first is on line {grid.numbers[first]})."
    )
    return grid
