"""JSON Lines, and JSON in the shapes that people and pandas write."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from dqi_core.base.errors import DqiError
from dqi_core.pairs.grid import (
    Grid,
    cell_text,
    check_cells,
    check_rows,
    grid_of,
    grid_of_records,
    too_deep,
)
from dqi_core.pairs.numbers import is_number

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)  # numbers stay as they are written
_NOT_SPACE = re.compile(r"\S")


def read_json(text: str) -> Grid:
    # These counts are near enough, and spare a file that is far too large from being decoded.
    check_rows(text.count("\n{") + text.startswith("{"))
    check_cells(text.count(","))
    values = _values(text)
    opening = list(islice(values, 2))
    records = _records_in(opening[0][1]) if len(opening) == 1 else None
    if records is None:
        return _grid(chain(opening, values), "Line")
    check_rows(len(records) - 1)
    return _grid(enumerate(records, 1), "Record")


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line where it starts."""
    line, previous, end = 1, 0, 0
    while start := _NOT_SPACE.search(text, end):
        line += text.count("\n", previous, start.start())
        previous = start.start()
        try:
            value, end = _DECODER.raw_decode(text, previous)
        except json.JSONDecodeError as error:
            raise DqiError(
                f"Line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). "
                "JSON allows no comment, and no comma after a last item. Correct it, or download "
                "the file again if it is cut short."
            ) from None
        except RecursionError:
            raise too_deep() from None
        yield line, value


def _records_in(document: Any) -> list[Any] | None:
    """The records of a whole document, or None if it is itself one record."""
    if isinstance(document, list) and _are_numbers(document):
        return [[number] for number in document]
    if isinstance(document, list):
        return document if all(isinstance(item, dict | list) for item in document[:1]) else None
    if not isinstance(document, dict):
        return None
    match document:
        case {"columns": list(header), "data": list(rows)}:
            return [header, *rows]
        case {"data": list(records)}:
            return records
    parts = list(document.values())
    if _are_numbers(parts):  # a score for each id
        return [{"id": key, "value": value} for key, value in document.items()]
    lists = (part for part in parts if isinstance(part, list))
    tables = [part for part in lists if part and isinstance(part[0], dict | list)]
    if len(tables) > 1:
        raise DqiError("The JSON holds several lists of records. Save each as its own file.")
    if tables:
        return tables[0]
    # What remains is a mapping of columns, each a list or keyed by row.
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts]
    if not all(isinstance(column, dict) for column in columns):
        return None
    keys = dict.fromkeys(chain.from_iterable(columns))
    if not all(str(key).isdigit() for key in keys):
        return parts  # records keyed by their ids
    return [dict(zip(document, (c.get(key) for c in columns), strict=True)) for key in keys]


def _are_numbers(values: list[Any]) -> bool:
    """Whether they are a column of numbers. One record may have two, such as an id and a score."""
    return len(values) > 2 and all(isinstance(v, str) and is_number(v) for v in values[:100])


def _grid(records: Iterable[tuple[int, Any]], unit: str) -> Grid:
    rest = iter(records)
    first = list(islice(rest, 1))
    kind = list if first and isinstance(first[0][1], list) else dict

    def checked() -> Iterator[tuple[int, Any]]:
        for number, record in chain(first, rest):
            if not isinstance(record, kind):
                raise DqiError(
                    f"{unit} {number} is not a pair. "
                    'Write each as {"question1": "…", "question2": "…"}.'
                )
            yield number, record

    if kind is list:
        return grid_of(((n, tuple(map(cell_text, row))) for n, row in checked()), unit)
    return grid_of_records(checked(), unit)
