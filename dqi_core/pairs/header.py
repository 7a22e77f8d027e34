"""Where a table starts: its titles, its header if it has one, and its width."""

import re
from collections import Counter
from collections.abc import Iterable

from dqi_core.base.front_end import option
from dqi_core.pairs.columns import (
    LABEL_HEADERS,
    ColumnChoice,
    is_prose,
    name_key,
    names_both_questions,
)
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, Row
from dqi_core.pairs.labels import is_label, label_of
from dqi_core.pairs.numbers import numbers_in

_NAMES_A_QUESTION = re.compile(r"\b(question|sentence|title|text|query)\b", re.IGNORECASE)


def take_header(grid: Grid, choice: ColumnChoice, also_chosen: Iterable[str | None] = ()) -> Row:
    """Remove the titles and the header from `grid`, and return a name, or "", for each column.

    A row that has the names of all the chosen columns is the header."""
    if grid.names is not None:
        return grid.names
    sample = grid.rows[:SAMPLE_ROWS]
    texts = (choice.question1, choice.question2, choice.label, *also_chosen)
    chosen = {name_key(text) for text in texts if text and not text.isdecimal()} - {"none"}
    start = None if choice.header is False else _known_header(sample, chosen)
    has_header, width = True, Counter(map(len, reversed(sample))).most_common(1)[0][0]
    if start is None:
        start = next((i for i, row in enumerate(sample) if not _is_title(row, width)), 0)
        if choice.header is not None:
            has_header = choice.header
        elif has_header := _looks_like_header(sample[start], sample[start + 1 :]):
            grid.notes.append(
                f"{grid.place(start)} is read as the header. If it is not, use "
                f"{option('no_header')}."
            )
        else:
            grid.notes.append(
                f"{grid.place(start)} is read as data. If it is a header, use {option('header')}."
            )
    for index in range(start):
        title = " ".join(" ".join(sample[index]).split())
        grid.notes.append(f"{grid.place(index)} is skipped as a title: {title[:60]!r}.")
    del grid.rows[: start + has_header], grid.numbers[: start + has_header]
    grid.names, grid.has_header = sample[start] if has_header else ("",) * width, has_header
    return grid.names


def _known_header(sample: list[Row], chosen: set[str]) -> int | None:
    for index, row in enumerate(sample):
        if names_both_questions(row) or (chosen and chosen <= set(map(name_key, row))):
            return index
        if _questions_in(row) >= 2:
            break  # the pairs have begun, so a header further down must not make titles of them
    return None


def _is_title(row: Row, width: int) -> bool:
    filled = [cell for cell in row if cell.strip()]
    if len(row) == width == 2 and not row[0].strip():
        return False  # pandas leaves the heading of its index empty
    return len(filled) < 2 or (len(filled) < width - 1 and not any("?" in cell for cell in filled))


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    """Names, above rows that are more than that; or the numbers that pandas writes."""
    numbered = row[1:] if row[0] == "" else row
    if numbered == tuple(map(str, range(len(numbered)))):
        return row[0] == "" or not all(cell.isdecimal() for other in below for cell in other)
    if below and _names_classes(row) and all(map(numbers_in, below[0])):
        return True
    if any(row[0].strip() and row[:1] == other[:1] for other in below):
        return False  # a first cell that comes again, such as "duplicate", is a value
    if _only_names(row):
        return not (below and all(map(_only_names, below)))
    return _has_long_headings(row, below)


def _names_classes(row: Row) -> bool:
    """Whether the row names both classes in words, as above the probability of each."""
    return not any(map(numbers_in, row)) and {0, 1} <= set(map(label_of, row))


def _only_names(row: Row) -> bool:
    long = any(is_prose(cell) and len(cell.split()) > 3 for cell in row)
    return not (long or any(map(_is_value, row))) and _questions_in(row) < 2


def _has_long_headings(row: Row, below: list[Row]) -> bool:
    """Words above a column of labels or numbers, or two headings that speak of questions."""
    if not below or any(map(_is_value, row)):
        return False
    if sum(bool(_NAMES_A_QUESTION.search(cell)) and "?" not in cell for cell in row) >= 2:
        return True
    for index, heading in enumerate(row):
        cells = [other[index] for other in below if index < len(other) and other[index].strip()]
        if cells and not is_label(heading) and all(map(_is_value, cells)):
            return _questions_in(row[:index] + row[index + 1 :]) < 2
    return False


def _is_value(cell: str) -> bool:
    is_verdict = label_of(cell) is not None and name_key(cell) not in LABEL_HEADERS
    return is_verdict or bool(numbers_in(cell))


def _questions_in(row: Row) -> int:
    return sum(cell.rstrip().endswith("?") for cell in row)
