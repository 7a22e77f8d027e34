"""The table of layouts: files of pairs and lists that would be misread as ordinary tables.

A reader takes a grid whose columns have their names. It returns None unless it knows the layout,
and otherwise the same table in a plain one, with a note that says what it did.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from dqi_core.pairs import annotation_tools
from dqi_core.pairs.columns import (
    NOTE_NAMES,
    QUESTIONS,
    SCORE_COLUMNS,
    ColumnChoice,
    holds_prose,
    name_key,
    names_both_questions,
)
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid, Record, cell_text, items_in, value_at

WORKBENCH = "the workbench"
# How the names of an export's own columns begin.
EXPORTED = tuple("label: note: cause: saw: time: check: settled: settled_label data_set".split())

_STS_GENRES = ("main-captions", "main-forum", "main-forums", "main-news")
_STS_NAMES = ("genre", "file", "year", "id", "score", "sentence1", "sentence2", "credits")
_ANCHORS = ("anchor", "query", "question", "sentence")
_JOINED_NAMES = ("text", "data", "input", "pair")
_JOINTS = (r"\|{2,}", r"\[SEP\]|<sep>|(?:</s>\s*)+", r"\t", r"\n\s*(?:-{3,}\s*)?", r" \| ", "###")
_HEADING = re.compile(r"^\s*(?:\[CLS\]|(?:(?:question|sentence|text|q)\s*[12ab]|[ab])\s*:)?", re.I)
_EXAMPLE_NAMES = ("examples", "patterns", "utterances", "questions", "phrases", "trainingphrases")
# Rasa marks an entity as [Paris](city), [Paris]{"entity": "city"} or [Paris][{…}, {…}].
_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^()]+\)|\{[^{}]+\}|\[\{[^\[\]]+\}\])")
_QUESTION_OR_ANSWER = re.compile(r"\s*(?:(q|question)|a|answer)\s*\d*\s*:\s*", re.IGNORECASE)


def as_plain_table(grid: Grid, choice: ColumnChoice, *, as_list: bool = False) -> Grid:
    """The grid as the readers that know its layout give it, or else as it is."""
    has_chosen = bool(choice.question1 or choice.question2)
    for layout in _LAYOUTS:
        applies = layout.for_lists if as_list else layout.for_pairs
        gives_way = (layout.names_its_tool and grid.tool) or (layout.makes_questions and has_chosen)
        if applies and not gives_way and grid.rows:
            grid = layout.read(grid) or grid
    return grid


def _workbench(grid: Grid) -> Grid | None:
    """Our own tables. Of their scores only the blend, `p`, is a model's answer."""
    if not {*QUESTIONS, "label", "wor", "p"} <= set(grid.columns):
        return None
    own = {name for name in grid.columns if name.startswith(EXPORTED)} | {*SCORE_COLUMNS, "problem"}
    return replace(
        grid, tool=WORKBENCH, roles={"label": "label"}, bookkeeping=frozenset(own - {"p"})
    )


def _sts_benchmark(grid: Grid) -> Grid | None:
    """The original files have no header, and some of their rows end with two credits."""
    if grid.has_header or not all(row[0] in _STS_GENRES and len(row) >= 7 for row in grid.rows):
        return None
    rows = [(*row[:7], " ".join(row[7:])) for row in grid.rows]
    note = "The file is in the STS Benchmark's layout. Its scores from 0 to 5 are not labels."
    notes = [*grid.notes, note]
    return replace(grid, rows=rows, names=_STS_NAMES, notes=notes, bookkeeping=frozenset({"score"}))


def _intents(grid: Grid) -> Grid | None:
    """A record for each intent with a list of its examples, as Rasa and other chatbots have."""
    names = {name_key(name): name for name in grid.columns}
    column = next((names[key] for key in _EXAMPLE_NAMES if key in names), None)
    if column is None or "question" in names or grid.has_header is not None:
        return None
    if not any(cell.startswith(("[", "- ")) for cell in grid.sample_of(column)):
        return None
    intent = next((names[key] for key in ("intent", "tag", "name") if key in names), None)
    # The examples of Rasa's synonyms, patterns and lookup tables are not questions.
    left_out = {column, intent, "synonym", "regex", "lookup"}

    def examples(record: Record) -> Iterator[Record]:
        if intent and not record[intent]:
            return
        rest = {name: cell for name, cell in record.items() if name not in left_out}
        for text in _examples_in(record[column]):
            question = _ENTITY.sub(r"\1", text) if intent == "intent" else text
            yield {"question": question} | ({"intent": record[intent]} if intent else {}) | rest

    return grid.rewritten(examples, f"Each item of {column!r} is read as a question.")


def _examples_in(cell: str) -> list[str]:
    if cell.startswith("["):
        return [cell_text(value_at(item, "text") or item).strip() for item in items_in(cell)]
    return [line[1:].strip() for line in map(str.strip, cell.split("\n")) if line.startswith("-")]


def _questions_and_answers(grid: Grid) -> Grid | None:
    """An FAQ as text, where a line begins with "Q:" and its answer with "A:"."""
    marks = [_QUESTION_OR_ANSWER.match(row[0]) for row in grid.rows[:SAMPLE_ROWS] if row[0].strip()]
    kinds = [bool(mark[1]) for mark in marks if mark]
    if not grid.is_plain_text or set(kinds) != {True, False} or 5 * len(kinds) < len(marks):
        return None
    rows: list[list[str]] = []
    numbers, notes, part = [], [*grid.notes], 0
    for number, (line,) in zip(grid.numbers, grid.rows, strict=True):
        if mark := _QUESTION_OR_ANSWER.match(line):
            line, part = line[mark.end() :], 0 if mark[1] else 1
        if mark and mark[1]:
            rows.append([line, ""])
            numbers.append(number)
        elif rows:
            rows[-1][part] = f"{rows[-1][part]} {line}".strip()
        elif line.strip():
            notes.append(f"Line {number} is skipped as a title: {line[:60]!r}.")
    notes.append("Each line that begins with “Q:” is read as a question, with its answer.")
    cells = [tuple(row) for row in rows]
    return replace(grid, rows=cells, numbers=numbers, names=("question", "answer"), notes=notes)


def _lists_of_two(grid: Grid) -> Grid | None:
    """The Hub's {"questions": {"text": [a, b]}} gives questions.text.1 and questions.text.2."""
    if grid.has_header is not None:
        return None  # a list in a cell of CSV is text
    opening = grid.rows[:SAMPLE_ROWS]
    spread = {
        name
        for index, name in enumerate(grid.columns)
        if name
        and name not in grid.bookkeeping
        and sum(bool(_two_items(row[index])) for row in opening) > 0.8 * len(opening)
    }

    def with_two_columns(record: Record) -> Iterator[dict[str, Any]]:
        yield {n: _two_items(cell) or cell if n in spread else cell for n, cell in record.items()}

    return grid.rewritten(with_two_columns) if spread else None


def _two_items(cell: str) -> dict[str, Any]:
    """The items by their places. Those that carry a label go by it, whatever their order."""
    items = items_in(cell)
    if len(items) != 2 or value_at(items[0], "label") is not None:
        return {}
    return {"1": items[0], "2": items[1]}


def _triplets(grid: Grid) -> Grid | None:
    """An anchor makes a duplicate with its positive, and a non-duplicate with each negative."""
    names = {name_key(name): name for name in grid.columns}
    anchor = next((names[key] for key in _ANCHORS if key in names), None)
    negatives = [name for key, name in names.items() if re.fullmatch(r"negative\d*", key)]
    if not (anchor and negatives and "positive" in names) or "label" in names:
        return None
    labels = {names["positive"]: "1"} | dict.fromkeys(negatives, "0")
    other = "positive or negative"

    def pairs(record: Record) -> Iterator[Record]:
        rest = {name: cell for name, cell in record.items() if name not in labels}
        for name, label in labels.items():
            if record[name].strip() or label == "1":
                yield rest | {other: record[name], "label": label}

    note = (
        "Each triplet gives a duplicate with its positive, and a non-duplicate with its negative."
    )
    roles = {"question1": anchor, "question2": other, "label": "label"}
    return replace(grid.rewritten(pairs, note), roles=roles)


def _joined_questions(grid: Grid) -> Grid | None:
    """The only column of prose is cut in two, if one separator cuts nearly every cell so."""
    column = next((name for name in grid.columns if name_key(name) in _JOINED_NAMES), None)
    if column is None or names_both_questions(grid.columns):
        return None
    others = (n for n in grid.columns if n != column and name_key(n) not in NOTE_NAMES)
    if any(holds_prose(grid.sample_of(name)) for name in others if name not in grid.answers):
        return None
    cells = grid.sample_of(column)
    fits = (s for s in _JOINTS if sum(bool(_halves(c, s)) for c in cells) > 0.8 * len(cells))
    if (separator := next(fits, None)) is None:
        return None

    def cut(record: Record) -> Iterator[Record]:
        halves = _halves(record[column], separator) or [record[column], ""]
        yield record | dict(zip(QUESTIONS, halves, strict=True))

    return grid.rewritten(cut, f"The column {column!r} is cut into question1 and question2.")


def _halves(text: str, separator: str) -> list[str]:
    parts = [_HEADING.sub("", part).strip() for part in re.split(separator, text) if part.strip()]
    return parts if len(parts) == 2 else []


class _Layout(NamedTuple):
    read: Callable[[Grid], Grid | None]
    for_pairs: bool = True  # and for the predictions and labels of pairs
    for_lists: bool = True
    names_its_tool: bool = False  # a file has only one
    makes_questions: bool = False  # so it stands back if the user has chosen their columns


# Each is tried in turn, on what the earlier ones gave.
_LAYOUTS = (
    _Layout(_workbench, names_its_tool=True),
    _Layout(annotation_tools.label_studio_tasks, names_its_tool=True),
    _Layout(annotation_tools.label_studio, names_its_tool=True),
    _Layout(annotation_tools.argilla, names_its_tool=True),
    _Layout(annotation_tools.prodigy, names_its_tool=True, for_lists=False),
    _Layout(annotation_tools.doccano, names_its_tool=True),
    _Layout(_sts_benchmark),
    _Layout(_intents, for_pairs=False),
    _Layout(_questions_and_answers, for_pairs=False),
    _Layout(_lists_of_two),
    _Layout(_triplets, makes_questions=True),
    _Layout(_joined_questions, makes_questions=True, for_lists=False),
)
