"""From rows of text to the pair table, recording whatever is wrong with each row."""

import ast
import re
import warnings
from collections import defaultdict
from itertools import chain, count
from typing import TypeAlias

import pandas as pd
from ftfy.fixes import unescape_html

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.pairs.columns import QUESTIONS, RESERVED_COLUMNS
from dqi_core.pairs.grid import Grid, Row
from dqi_core.pairs.labels import is_label, label_of, split_named

Texts: TypeAlias = "pd.Series[str]"

_BYTES = r"""^b(?:'.*'|".*")$"""
_ENTITY = r"&#?[0-9A-Za-z]{1,24};"


class Findings:
    """By row index: the problems that stop a row being scored, and the remarks that do not."""

    def __init__(self) -> None:
        self.problems: defaultdict[int, list[str]] = defaultdict(list)
        self.remarks: defaultdict[int, list[str]] = defaultdict(list)
        self.shifted: list[int] = []

    def check_questions(self, name: str, questions: Texts) -> None:
        """Record the questions that are empty or too long. `name` is what a problem calls them."""
        for index in questions.index[questions.str.strip() == ""]:
            self.problems[index].append(f"{name} is empty")
        limit = limits.MAX_QUESTION_CHARACTERS
        for index in questions.index[questions.str.len() > limit]:
            self.problems[index].append(f"{name} is longer than the limit of {limit:,} characters")

    def column(self, rows: int) -> Texts:
        """The problems of each of so many rows, which is "" for most."""
        problems = {index: "; ".join(found) for index, found in self.problems.items()}
        return pd.Series(problems, dtype="str").reindex(pd.RangeIndex(rows), fill_value="")

    def sentences(self, grid: Grid) -> list[str]:
        """A note for each row that has a problem or a remark."""
        return [
            f"{grid.place(i)}: {'; '.join(self.problems.get(i, []) + self.remarks.get(i, []))}."
            for i in sorted({*self.problems, *self.remarks})
        ]


def fit_rows(grid: Grid, header: Row, findings: Findings) -> None:
    """Give every row of `grid` the header's width."""
    width = len(header)
    named = max((number for number, name in enumerate(header, 1) if name.strip()), default=width)
    for index, row in enumerate(grid.rows):
        if len(row) == width:
            continue
        grid.rows[index] = row[:width] + ("",) * (width - len(row))
        if len(row) < named:
            findings.remarks[index].append(f"the row has only {len(row)} of {named} cells")
        elif extra := " ".join(row[width:]).strip():
            findings.shifted.append(index)
            findings.problems[index].append(
                f"the row has {len(row)} cells, not {width}, with {extra[:60]!r} left over "
                "(a question that holds the separator needs quotes)"
            )


def text_columns(grid: Grid, width: int) -> list[Texts]:
    """The grid's first `width` columns, each as a Series of text."""
    try:
        return [pd.Series([row[i] for row in grid.rows], dtype="str") for i in range(width)]
    except UnicodeEncodeError as error:  # only a JSON escape can spell half a character
        index = next(i for i, row in enumerate(grid.rows) if error.object in row)
        raise DqiError(
            f"{grid.place(index)} has half of an emoji, {error.object[error.start]!r}. Remove it."
        ) from None


def pair_table(
    chosen: dict[str, Texts], others: list[tuple[str, Texts]], grid: Grid, findings: Findings
) -> pd.DataFrame:
    """The table of the `chosen` questions and label, each row's problem, and the other columns."""
    table = pd.DataFrame({role: chosen[role] for role in QUESTIONS})
    for role in QUESTIONS:
        findings.check_questions(role, table[role])
    table["label"] = pd.Series(pd.NA, index=table.index, dtype="Int8")
    if "label" in chosen:
        table["label"] = _labels(chosen["label"], grid, findings)
        if not all(map(is_label, chosen["label"].unique())):
            others = [("label_original", chosen["label"]), *others]  # so that no value is lost
    table["problem"] = findings.column(len(table))
    # A spreadsheet or SQL ignores case.
    taken = {*RESERVED_COLUMNS, *map(str.casefold, table.columns)}
    kept = dict(_kept(name, column, taken, grid) for name, column in others)
    return pd.concat([table, pd.DataFrame(kept, table.index)], axis=1) if kept else table


def _labels(cells: Texts, grid: Grid, findings: Findings) -> "pd.Series[int]":
    spellings = cells.unique()
    unreadable = cells.index[cells.isin([text for text in spellings if not is_label(text)])]
    labels = cells.map({text: label_of(text) for text in spellings}).astype("Int8")
    labels.iloc[findings.shifted] = None
    if len(unreadable) > max(labels.count(), 10):
        # The 0s and 1s of a similarity from 0 to 5 are not verdicts.
        grid.notes.append(
            f"No labels are read: most are not 1/0, yes/no or true/false, such as "
            f"{cells[unreadable[0]][:40]!r} ({grid.place(unreadable[0]).lower()}); "
            f"choose another column with {option('label')}."
        )
        return labels.mask(labels.notna())
    for index, text in zip(unreadable, cells[unreadable], strict=True):
        findings.remarks[index].append(
            f"the label {text[:40]!r} is not 1/0, yes/no or true/false, so the pair has no label"
        )
    absent = labels.index[labels.isna()].difference([*unreadable, *findings.shifted])
    if len(absent) and labels.count():
        # Excel's error cells arrive empty, and some people write -1 for "no".
        grid.notes.append(
            f"{grid.place(absent[0])} is the first of {len(absent):,} with no label "
            "(empty, -1 or n/a)."
        )
    return labels


def _kept(name: str, column: Texts, taken: set[str], grid: Grid) -> tuple[str, Texts]:
    """One of the file's other columns, under a name that is not `taken` yet."""
    reason = "its name is taken"
    if name.casefold() == "split" and "split" not in taken:
        taken.add("split")
        splits = column.map({text: split_named(text) for text in column.unique()})
        if splits.notna().all():
            return "split", splits.astype("str")
        index = int(splits.isna().argmax())
        reason = f"{column[index][:40]!r} ({grid.place(index).lower()}) is not train, dev or test"
    candidates = chain([name, f"{name}_original"], (f"{name}_original_{n}" for n in count(2)))
    kept = next(candidate for candidate in candidates if candidate.casefold() not in taken)
    taken.add(kept.casefold())
    if kept != name:
        grid.notes.append(f"The column {name!r} is kept as {kept!r}, because {reason}.")
    return kept, column


def decoded(text: str) -> str:
    """The text without HTML's entities, and out of the bytes literal that Python printed."""
    if re.match(_BYTES, text):
        with warnings.catch_warnings(action="ignore"):  # of a backslash that escapes nothing
            try:
                text = ast.literal_eval(text).decode()
            except (SyntaxError, ValueError, AttributeError):
                return text
    return unescape_html(text)


def with_escapes_noted(questions: list[Texts], grid: Grid, *, decode: bool) -> list[Texts]:
    """The columns of questions, decoded if that is asked for, and with a note either way."""
    changes = []
    for column in questions:
        suspects = column[column.str.contains(f"{_BYTES}|{_ENTITY}")]
        plain = suspects.map(decoded).astype("str")
        changes.append(plain[plain != suspects])
    if not (count := sum(map(len, changes))):
        return questions
    index, side = min((found.index[0], side) for side, found in enumerate(changes) if len(found))
    what = "Python's b'…'" if re.match(_BYTES, questions[side][index]) else "HTML entities"
    start = f"{grid.place(index)} has the first of {count:,} questions written with {what}"
    if not decode:
        with_option = f"with {option('decode')}"
        how = advice(command=with_option, page=with_option, python="first")
        grid.notes.append(
            f"{start}: {questions[side][index][:60]!r}. They are kept as they are written, "
            f"which misleads some models. Turn them into plain text {how}."
        )
        return questions
    grid.notes.append(f"{start}, which are decoded.")
    return [new.combine_first(old) for new, old in zip(changes, questions, strict=True)]
