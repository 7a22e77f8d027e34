"""CSV, its relatives and plain lines: which separator a text has, and whether quotes are syntax."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import asks, names_a_question, names_both_questions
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
_NO_SEPARATOR = "\0"
_BLANK = _SEPARATORS + " \r\n"
_PUNCTUATION = re.compile(r"(?<=[^\W\d])[,;] (?=[^\W\d])")  # as in "tea, or coffee?"
# A list need not be a table at all, so more is taken for punctuation: "1,000" and "max(a,b)" too.
_LIST_PUNCTUATION = re.compile(r"(?<!\d)[,;|] |(?<=\d),(?=\d{3}\b)|[(\[{][^()\[\]{}\t]*[)\]}]")
_MARKDOWN_RULE = re.compile(r"\s*\|?(\s*:?-{3,}:?\s*\|)+(\s*:?-{3,}:?)?\s*")


def read_delimited(content: bytes, *, as_list: bool, is_csv: bool) -> Grid:
    """The rows of UTF-8 `content`.

    With `as_list` it may be a question on each line, and its commas the questions' own. `is_csv`
    says that the file is named as a table, so that its quotes are syntax even in one column."""
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    row_count = _count_rows(content)
    sample = _sample(content)
    check_rows(row_count - ("?" not in sample[0]))  # a header does not count
    separator = max(_SEPARATORS, key=lambda candidate: _fit(sample, candidate, as_list=as_list))
    if as_list and not _is_table(sample, separator, is_csv=is_csv):
        return _read_lines(content, quoted=is_csv)
    width = len(_cut(sample[0], separator))
    check_columns(width)
    check_cells(row_count * width)
    if separator == "|" and any(map(_MARKDOWN_RULE.fullmatch, sample)):
        return _read_markdown(content)
    try:
        return grid_of(_quoted_rows(content, separator, sample), "Line")
    except _SwallowedRows as error:
        if separator == "\t" and _is_rectangular(content, separator):
            return _read_unquoted(content, separator)
        raise DqiError(str(error)) from None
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


class _SwallowedRows(DqiError):
    """Two stray quotes have paired up, and would make one cell of the rows between them."""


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


def _cut(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator), [])


def _fit(sample: list[str], separator: str, *, as_list: bool) -> tuple[bool, float]:
    """Whether `separator` reveals a known header, and the share of rows that it cuts alike."""
    rows = [_cut(line, separator) for line in sample]
    has_header = any(map(names_both_questions, rows))
    if as_list:
        has_header |= any(
            len(row) > 1 and len(below) > 1 and names_a_question(row)
            for row, below in zip(rows[:10], [*rows[1:], rows[-1]], strict=False)
        )
        plain = [_LIST_PUNCTUATION.sub(" ", line) for line in sample]
        widths = [len(_cut(line, separator)) for line in plain]
        with suppress(csv.Error):  # if the quotes pair up, a row may have several lines
            widths = _widths_of_whole_rows(plain, separator)
    else:
        widths = [
            len(row) if separator in _PUNCTUATION.sub("", line) else 1
            for line, row in zip(sample, rows, strict=True)
        ]
    counts = Counter(width for width in widths if width > 1)
    return has_header, max(counts.values(), default=0) / max(len(widths), 1)


def _widths_of_whole_rows(sample: list[str], separator: str) -> list[int]:
    reader, widths = csv.reader(sample, delimiter=separator, strict=True), []
    try:
        for row in reader:
            widths.append(len(row))
    except csv.Error:
        if reader.line_num < len(sample) or len(widths) < 2:  # or the sample just ends in a cell
            raise
    return widths


def _is_table(sample: list[str], separator: str, *, is_csv: bool) -> bool:
    """Whether a list has columns. In a file that is not named as a table, it takes more to show."""
    if sample[0].strip()[-1].isalpha() and names_a_question([sample[0]]):
        return False
    has_header, share = _fit(sample, separator, as_list=True)
    if is_csv or separator == "\t":
        return has_header or share > 0.7
    return has_header or (share > 0.95 and len(sample) > 3)


def _is_padded(sample: list[str], separator: str) -> bool:
    """Spaces after the separators are layout if the first row and nearly all the rest have them."""
    lines = sample[:1] + [line.replace(separator + '"', separator + " ") for line in sample[1:]]
    counts = [(line.count(separator + " "), line.count(separator)) for line in lines]
    padded = [spaced == total for spaced, total in counts if total]
    return bool(padded) and padded[0] and sum(padded) >= 0.8 * len(padded)


def _quoted_rows(content: bytes, separator: str, sample: list[str]) -> Iterator[tuple[int, Row]]:
    """Each row by CSV's rules, with its line. A `csv.Error` holds the line that breaks them."""
    padded = _is_padded(sample, separator)
    width = Counter(len(_cut(line, separator)) for line in sample).most_common(1)[0][0]
    lines: list[str] = []  # of the row that is being read

    def remembered() -> Iterator[str]:
        for line in _lines(content):
            lines.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=padded, strict=True)
    number = 1
    try:
        for row in reader:
            if len(lines) > 1 and _are_rows(lines, separator, {width, len(row)}, padded=padded):
                raise _SwallowedRows(
                    f"Line {number} opens a quotation mark that closes only on line "
                    f"{reader.line_num}, so the rows between would become one cell. Remove the "
                    'two marks, or put each of those cells in quotes and double its own ("").'
                )
            yield number, tuple(row)
            number = reader.line_num + 1
            lines.clear()
    except csv.Error:
        raise csv.Error(number) from None


def _are_rows(lines: list[str], separator: str, widths: set[int], *, padded: bool) -> bool:
    """Whether the lines that quotes join into one row would each be a whole row without them."""
    lines = [line for line in lines if line.strip(_BLANK)]
    if separator == _NO_SEPARATOR:
        return len(lines) > 2 and sum(asks(line) for line in lines) > 0.6 * len(lines)
    boundary = re.compile(re.escape(separator) + ("" if padded else "(?! )"))
    whole = [
        len(boundary.split(line)) in widths - {1} and bool(re.search(r"\w\w", line))
        for line in lines
    ]
    return len(whole) > 1 and sum(whole) >= 0.8 * len(whole)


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


def _read_markdown(content: bytes) -> Grid:
    """A table with a rule under its header, in which a cell's own bar is written `\\|`."""

    def cells(line: str) -> Row:
        inner = line.strip().removeprefix("|").removesuffix("|")
        return tuple(cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner))

    lines = enumerate(_lines(content), 1)
    return grid_of(((n, cells(x)) for n, x in lines if not _MARKDOWN_RULE.fullmatch(x)), "Line")


def _read_lines(content: bytes, *, quoted: bool) -> Grid:
    """A blank line between questions is a row too, so that the output lines up with the file."""
    texts = [(number, line.rstrip("\r\n")) for number, line in enumerate(_lines(content), 1)]
    if quoted:
        with suppress(csv.Error):  # so its quotation marks are the questions' own
            texts = [(n, "".join(row)) for n, row in _quoted_rows(content, _NO_SEPARATOR, ["."])]
    while texts and not texts[-1][1].strip():
        texts.pop()
    return Grid([(text,) for _, text in texts], [n for n, _ in texts], is_plain_text=not quoted)
