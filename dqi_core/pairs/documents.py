"""JSON, YAML and XML: finding the records in a document, and giving a row for each."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import yaml
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import (
    holds_prose,
    mostly_ask,
    name_key,
    names_a_question,
    names_both_questions,
)
from dqi_core.pairs.grid import (
    Grid,
    cell_text,
    check_cells,
    check_rows,
    grid_of,
    grid_of_records,
    too_deep,
)
from dqi_core.pairs.labels import split_named
from dqi_core.pairs.numbers import is_number

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)  # numbers stay as they are written
_NOT_SPACE = re.compile(r"\S")
# Where a document has several lists, its records are under the first of these keys.
_RECORD_KEYS = ("data", "nlu", "common_examples", "utterances", "intents", "questions", "items")


def read_json(text: str, *, as_list: bool) -> Grid:
    """JSON Lines, or one JSON document. `as_list` says that single questions are expected."""
    # These counts are near enough, and spare a file that is far too large from being decoded.
    check_rows(text.count("\n{") + text.startswith("{"))
    check_cells(text.count(","))
    values = _json_values(text)
    opening = list(islice(values, 2))
    if len(opening) == 1:
        return _read_document(*opening[0], "JSON", as_list=as_list)
    return _grid(chain(opening, values), "Line")


def read_yaml(text: str, *, as_list: bool) -> Grid:
    """One YAML document. Every value is read as text, and no tag builds an object."""
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.MAX_DEPTH:
                raise too_deep()
            if isinstance(event, yaml.AliasEvent):  # a few of them can stand for gigabytes
                raise DqiError(f"The YAML has an alias, *{event.anchor}. Write its text out.")
        document = yaml.load(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        fault = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise DqiError(f"The YAML is broken ({fault}). Correct it, or save it as CSV.") from None
    if isinstance(document, list) and any(isinstance(item, str) for item in document):
        document = list(map(_yaml_sentence, document))
    return _read_document(1, document, "YAML", as_list=as_list)


def read_xml(content: bytes) -> Grid:
    """SemEval-2016 Task 3's pairs, or the questions among a Stack Exchange dump's posts."""
    try:
        grid = grid_of_records(enumerate(_xml_records(content), 1), "Record")
    except DefusedXmlException:  # a few entities can stand for gigabytes
        raise DqiError("The XML defines entities of its own. Write their text out.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise DqiError(
            f"The XML is broken ({error}). Correct it, or download the file again."
        ) from None
    if not grid.rows:
        raise DqiError(
            "The XML has no OrgQuestion with a RelQuestion, as SemEval's pairs do, and no question "
            "as in Stack Exchange's Posts.xml. Save other XML or HTML as CSV."
        )
    if "PostTypeId" in (grid.names or ()):
        note = "The file is from a Stack Exchange dump. Only the posts that are questions are read."
        return replace(grid, roles={"question": "Title"}, notes=[note])
    return grid


def _json_values(text: str) -> Iterator[tuple[int, Any]]:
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


def _yaml_sentence(item: Any) -> Any:
    """Among plain items, YAML takes `- Excel: how do I sort?` for a key and its value."""
    match item:
        case dict() if len(item) == 1 and isinstance(value := next(iter(item.values())), str):
            return f"{next(iter(item))}: {value}"
    return item


def _read_document(line: int, document: Any, kind: str, *, as_list: bool) -> Grid:
    records = _records_in(document, kind, as_list=as_list)
    if records is not None:
        check_rows(len(records) - 1)
        return _grid(enumerate(records, 1), "Record")
    keys = list(document) if isinstance(document, dict) else []
    has_question = not {"question", "text", "query"}.isdisjoint(map(name_key, keys))
    if as_list and not (has_question or names_both_questions(keys)):
        has = f": its keys are {', '.join(repr(key[:30]) for key in keys[:8])}" if keys else ""
        raise DqiError(
            f"The {kind} holds no list of questions{has}. Save the questions as a table, or as "
            "text with one on each line."
        )
    return _grid([(line, document)], "Line")


def _records_in(document: Any, kind: str, *, as_list: bool) -> list[Any] | None:
    """The records of a whole document, or None if it is itself one record."""
    if isinstance(document, list):
        if _are_texts(document) and as_list:
            return document if holds_prose(document) else None
        # One record may have a few plain values, such as two questions and a label.
        is_column = _are_numbers(document) or (_are_texts(document) and len(document) > 3)
        return document if is_column or not document or _are_records(document) else None
    if not isinstance(document, dict):
        return None
    if names_both_questions(key for key, value in document.items() if isinstance(value, str)):
        return None
    match document:
        case {"columns": list(header), "data": list(rows)}:
            return [header, *rows]
        case {"rasa_nlu_data": inner} | {"data": dict(inner)} if len(document) == 1:
            return _records_in(inner, kind, as_list=as_list)
    tables = {key: part for key, part in document.items() if _are_records(part)}
    if key := next((key for key in _RECORD_KEYS if key in tables), None):
        return list(tables[key])
    if len(tables) > 1:
        return _joined_splits(tables, kind)
    if tables:
        return list(*tables.values())
    if as_list and (questions := _keyed_questions(document)):
        return questions
    return _keyed_records(document)


def _joined_splits(tables: dict[str, list[Any]], kind: str) -> list[Any]:
    """The lists under train, test and so on as one, with a column that says which each is from."""
    if not all(split_named(key.rpartition("_")[2]) for key in tables):  # CLINC150 has oos_test
        raise DqiError(
            f"The {kind} holds several lists of records: {', '.join(map(repr, list(tables)[:8]))}. "
            "Save each as its own file."
        )
    rows = [row for table in tables.values() for row in table if isinstance(row, list)]
    are_intents = {len(row) for row in rows} == {2} and not mostly_ask([str(r[1]) for r in rows])
    names = ["text", "intent"] if are_intents else [f"column {n}" for n in range(1, 100)]
    return [
        {**dict(zip(names, row, strict=False)), "split": key}
        if isinstance(row, list)
        else ({"split": key} | row if isinstance(row, dict) else row)
        for key, table in tables.items()
        for row in table
    ]


def _keyed_questions(document: dict[str, Any]) -> list[dict[str, str]]:
    """The records of {question: answer}, {id: question} or {intent: [questions]}, if it is one."""
    if _are_texts(list(document.values())) and not names_a_question(document):
        if mostly_ask(list(document)):
            return [{"question": key, "answer": text} for key, text in document.items()]
        if mostly_ask(list(document.values())):
            return [{"question": text, "id": key} for key, text in document.items()]
    lists = {key: part for key, part in document.items() if _are_texts(part)}
    if len(lists) == 1 and names_a_question(lists):
        return [{"question": text} for text in next(iter(lists.values()))]
    are_columns = any(names_a_question([key]) for key in lists) or names_both_questions(lists)
    texts = list(chain.from_iterable(lists.values()))
    if are_columns or len(lists) < len(document) or not holds_prose(texts):
        return []
    group = "split" if all(map(split_named, lists)) else "intent"
    return [{"question": text, group: key} for key, part in lists.items() for text in part]


def _keyed_records(document: dict[str, Any]) -> list[Any] | None:
    """The records of a score for each id, a record for each id, or a mapping of columns."""
    parts = list(document.values())
    if _are_numbers(parts):
        return [{"id": key, "value": value} for key, value in document.items()]
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts]
    if not all(isinstance(column, dict) for column in columns):
        return None
    keys = dict.fromkeys(chain.from_iterable(columns))
    if not all(str(key).isdigit() for key in keys):
        ids = ({"id": key} for key in document)
        return [column | (own_id | column) for column, own_id in zip(columns, ids, strict=True)]
    return [dict(zip(document, (c.get(key) for c in columns), strict=True)) for key in keys]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict | list)


def _are_texts(value: Any) -> bool:
    """Whether it is a list of texts, of which some may be missing."""
    if not isinstance(value, list):
        return False
    return any(value) and all(isinstance(item, str) for item in value)


def _are_numbers(values: list[Any]) -> bool:
    """Whether they are a column of numbers. One record may have two, such as an id and a score."""
    return len(values) > 2 and all(isinstance(v, str) and is_number(v) for v in values[:100])


def _grid(records: Iterable[tuple[int, Any]], unit: str) -> Grid:
    """Records are objects, arrays or plain values, and all of a file's are of one kind."""
    rest = iter(records)
    first = list(islice(rest, 1))
    kind = type(first[0][1]) if first else dict

    def checked() -> Iterator[tuple[int, Any]]:
        for number, record in chain(first, rest):
            if not isinstance(record, kind):
                raise DqiError(
                    f"{unit} {number} is not of the same kind as the first. Write each as "
                    '{"question1": "…", "question2": "…"}, or in a list as {"question": "…"}.'
                )
            yield number, record

    if kind is dict:
        return grid_of_records(checked(), unit)
    if kind is list and not _are_records(first[0][1]):
        return grid_of(((n, tuple(map(cell_text, row))) for n, row in checked()), unit)
    # A list of objects, such as a pipeline's classes with their scores, is one value.
    grid = grid_of(((number, (cell_text(value),)) for number, value in checked()), unit)
    return replace(grid, names=("",))


def _xml_records(content: bytes) -> Iterator[dict[str, str]]:
    for _, element in iterparse(io.BytesIO(content)):
        if element.tag == "OrgQuestion":
            yield from _semeval_pairs(element)
        elif element.tag == "row" and element.get("PostTypeId") == "1" and element.get("Title"):
            yield dict(element.attrib)
        if element.tag in ("OrgQuestion", "row"):
            element.clear()  # a dump has millions


def _semeval_pairs(original: Element) -> Iterator[dict[str, str]]:
    """The subject and the body are joined, and also kept apart so that either can be chosen."""
    parts = ("Subject", "Body")
    first = {f"OrgQ{part}": original.findtext(f"OrgQ{part}", "") for part in parts}
    for related in original.iter("RelQuestion"):
        second = {f"RelQ{part}": related.findtext(f"RelQ{part}", "") for part in parts}
        yield {
            "question1": " ".join(filter(None, first.values())),
            "question2": " ".join(filter(None, second.values())),
            "label": related.get("RELQ_RELEVANCE2ORGQ", ""),
            **first,
            **second,
            **original.attrib,
            **related.attrib,
        }
