"""Where a table starts: its titles, its header if it has one, and its width."""

import re
from collections import Counter
from collections.abc import Iterable

from dqi_core.base.front_end import option
from dqi_core.pairs.columns import (
    NO_COLUMN,
    ColumnChoice,
    asks,
    holds_prose,
    is_date,
    is_label_name,
    is_prose,
    name_key,
    names_a_question,
    names_both_questions,
)
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, Row
from dqi_core.pairs.labels import is_label, label_of
from dqi_core.pairs.numbers import numbers_in

_NAMES_A_QUESTION = re.compile(r"\b(question|sentence|title|text|query)\b", re.IGNORECASE)
# A lone column's heading has only such words, as in "Customer query" or "What was asked".
_HEADING = re.compile(
    r"(\W*\b(all|the|our|your|what|was|is|user|customer|client|student|support|ticket|frequently|"
    r"original|asked|faq|question|quer(y|ies)|[ei]nquir(y|ies)|request|text|title|subject)s?\b)+:?",
    re.IGNORECASE,
)
_COLUMN_NAME = re.compile(
    r"(id|intent|label|class|tag|topic|category|group|cluster|type|answer|reply|response|name|"
    r"author|team|status|priority|source|problem|issue|description|body|comment|content)s?",
    re.IGNORECASE,
)
_MOST_TITLES = 15  # rows above a list's header


def take_header(
    grid: Grid,
    choice: ColumnChoice,
    also_chosen: Iterable[str | None] = (),
    *,
    as_list: bool = False,
) -> Row:
    """Remove the titles and the header from `grid`, and return a name, or "", for each column.

    A row that has the names of all the chosen columns is the header. `as_list` says that a row of
    data has one question, where otherwise it has two or none."""
    if grid.names is not None:
        return grid.names
    sample = grid.rows[:SAMPLE_ROWS]
    texts = (choice.question1, choice.question2, choice.label, *also_chosen)
    chosen = {name_key(text) for text in texts if text and not text.isdecimal()} - {NO_COLUMN}
    start = None
    if choice.header is not False:
        start = _list_header(sample, chosen) if as_list else _known_header(sample, chosen)
    has_header, width = True, _commonest(map(len, sample))
    if start is None:
        start = _first_row_of_table(sample, width, as_list=as_list)
        has_header = (
            _guess_header(grid, start, as_list=as_list) if choice.header is None else choice.header
        )
        if as_list and not has_header and width == 1:
            start = 0  # blank lines at the top are rows like any others
    for index in range(start):
        if title := " ".join(" ".join(sample[index]).split()):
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


def _list_header(sample: list[Row], chosen: set[str]) -> int | None:
    """The row that names a column of questions. A report's summary above it may name one too."""
    fits: dict[int, tuple[bool, int]] = {}
    asked, is_one_column = 0, max(map(len, sample)) == 1
    for index, row in enumerate(sample[:_MOST_TITLES]):
        if names_both_questions(row):
            return index
        named = [i for i, cell in enumerate(row) if name_key(cell) in chosen]
        if not named and names_a_question(row):
            named = [i for i, cell in enumerate(row) if names_a_question([cell])]
        columns = [_cells_in(sample[index + 1 :], i)[:5] for i in named]
        above_prose = any(holds_prose(cells) and not _is_value(cells[0]) for cells in columns)
        if above_prose or (named and (index == 0 or chosen)):
            fits[index] = above_prose, _filled(row)
        asked += bool(_questions_in(row))
        if asked >= min(max(map(len, sample)), 2):
            break  # the questions have begun; in a table, the first may be a report's topic
        if is_one_column and not chosen and all(map(_filled, sample[index : index + 2])):
            break  # a title has a blank line below it, so a later "Question" is one of the rows
    return max(fits, key=fits.__getitem__, default=None)


def _first_row_of_table(sample: list[Row], width: int, *, as_list: bool) -> int:
    if as_list and _commonest(map(_filled, sample)) < 2:
        return next((index for index, row in enumerate(sample) if _filled(row)), 0)
    for index, row in enumerate(sample):
        if not _is_title(row, width) or (as_list and _questions_in(row)):
            return index
    return 0


def _is_title(row: Row, width: int) -> bool:
    if len(row) == width == 2 and not row[0].strip():
        return False  # pandas leaves the heading of its index empty
    return _filled(row) < 2 or (_filled(row) < width - 1 and "?" not in "".join(row))


def _guess_header(grid: Grid, start: int, *, as_list: bool) -> bool:
    """Whether the row at `start` is a header, with a note that says what was guessed."""
    row, below = grid.rows[start], grid.rows[start + 1 : SAMPLE_ROWS]
    if as_list and grid.is_plain_text:
        return False
    is_header = (_looks_like_list_header if as_list else _looks_like_header)(row, below)
    if is_header:
        cure = f"If it is not, use {option('no_header')}."
        grid.notes.append(f"{grid.place(start)} is read as the header. {cure}")
    elif not as_list or _is_short_above_prose(row, below):
        cure = f"If it is a header, use {option('header')}."
        grid.notes.append(f"{grid.place(start)} is read as data. {cure}")
    return is_header


def _looks_like_header(row: Row, below: list[Row]) -> bool:
    """Names, above rows that are more than that; or the numbers that pandas writes."""
    if _is_numbered(row):
        return row[0] == "" or not all(cell.isdecimal() for other in below for cell in other)
    if below and _names_classes(row) and all(map(numbers_in, below[0])):
        return True
    if _comes_again(row, below, 0):
        return False
    if _only_names(row) and _questions_in(row) < 2:
        return not (below and all(_only_names(x) and _questions_in(x) < 2 for x in below))
    if not below or any(map(numbers_in, row)):
        return False
    speak_of_questions = sum(bool(_NAMES_A_QUESTION.search(c)) and "?" not in c for c in row)
    if speak_of_questions >= 2 and not any(map(_is_value, row)):
        return True
    index = _heading_of_values(row, below)
    return index is not None and _questions_in(row[:index] + row[index + 1 :]) < 2


def _looks_like_list_header(row: Row, below: list[Row]) -> bool:
    """A form's headings are questions themselves, but one of them stands above the times."""
    if _is_numbered(row):
        return True
    if any(map(_is_value, row)) or any(_comes_again(row, below, i) for i in range(len(row))):
        return False
    if _heading_of_values(row, below) is not None:
        return True
    if len(row) == 1:  # being short is not enough, since "Reset password" is a question too
        return bool(_HEADING.fullmatch(row[0].strip().replace("_", " ")))
    if not _is_short_above_prose(row, below):
        return False
    names = [cell.strip().replace("_", " ") for cell in row]
    if any(_HEADING.fullmatch(name) or _COLUMN_NAME.fullmatch(name) for name in names):
        return True
    # One column may have a short question above long ones, if the others look like their values.
    columns = [_cells_in(below, index) for index in range(len(row))]
    longest = max(columns, key=lambda cells: sum(map(len, cells)))
    others = (pair for pair in zip(row, columns, strict=True) if pair[1] is not longest)
    return any(cells and _shape(cell) not in map(_shape, cells) for cell, cells in others)


def _shape(cell: str) -> tuple[bool, bool, bool]:
    """Whether it starts with a capital, has a digit, and is longer than a name."""
    return cell.strip()[:1].isupper(), any(map(str.isdigit, cell)), len(cell.split()) > 3


def _is_short_above_prose(row: Row, below: list[Row]) -> bool:
    short = [_only_names(other) and not _questions_in(other) for other in [row, *below]]
    return short[0] and 2 * sum(short[1:]) < len(below)


def _is_numbered(row: Row) -> bool:
    numbered = row[1:] if row[0] == "" else row
    return bool(numbered) and numbered == tuple(map(str, range(len(numbered))))


def _comes_again(row: Row, below: list[Row], column: int) -> bool:
    """A cell that comes again in its column, such as "duplicate", is a value."""
    return row[column] in _cells_in(below, column)


def _names_classes(row: Row) -> bool:
    """Whether the row names both classes in words, as above the probability of each."""
    return not any(map(numbers_in, row)) and {0, 1} <= set(map(label_of, row))


def _only_names(row: Row) -> bool:
    long = any(is_prose(cell) and len(cell.split()) > 3 for cell in row)
    return not (long or any(map(_is_value, row)))


def _heading_of_values(row: Row, below: list[Row]) -> int | None:
    """The first column in which `row` has words above labels, numbers or dates."""
    for index, heading in enumerate(row):
        cells = _cells_in(below, index)
        if cells and not is_label(heading) and all(map(_is_value, cells)):
            return index
    return None


def _is_value(cell: str) -> bool:
    is_verdict = label_of(cell) is not None and not is_label_name(cell)
    return is_verdict or bool(numbers_in(cell)) or is_date(cell)


def _cells_in(rows: list[Row], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column].strip()]


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _questions_in(row: Row) -> int:
    return sum(map(asks, row))


def _commonest(counts: Iterable[int]) -> int:
    """A tie goes to the later one, since titles come first."""
    return Counter(reversed(list(counts))).most_common(1)[0][0]
