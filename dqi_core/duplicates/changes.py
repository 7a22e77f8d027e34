"""Adding rows to a list, such as a later export of the same forum, and removing questions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.wording import count
from dqi_core.duplicates.questions import NONE, Numbers, QuestionList, as_texts, check_length
from dqi_core.pairs.columns import name_key

_ID_NAMES = ("key", "issuekey", "ticket", "number", "url", "link")  # and any that ends in "id"


class Addition(NamedTuple):
    """A list after some rows were added to it."""

    questions: QuestionList
    new: NDArray[np.bool_]  # for each of those rows
    updated: int  # rows that were there already, and have a new value in some column
    matched_on: str  # the column that told which rows were there already

    @property
    def added(self) -> int:
        return int(self.new.sum())

    def summary(self) -> str:
        """How many rows are new, and what happens to the others."""
        there = len(self.new) - self.added
        sentence = f"New rows: {self.added:,}."
        if there:
            by = "text" if self.matched_on == "question" else repr(self.matched_on)
            sentence += f" Already in the list, going by their {by}: {there:,}"
            sentence += (
                f", with new values in {count(self.updated, 'row')}." if self.updated else "."
            )
        return sentence


class Removal(NamedTuple):
    """A list after some questions were removed from it."""

    questions: QuestionList
    gone: NDArray[np.bool_]  # for each of its earlier rows

    @property
    def removed(self) -> int:
        return int(self.gone.sum())


def with_rows(old: QuestionList, more: QuestionList) -> Addition:
    """Put new rows at the end. A row that is there already takes the later values that are given.

    Rows are matched on a column of ids, if the two lists share one, and otherwise on their text. A
    text that comes three times, and is there twice, is new once.
    """
    column = _id_column(old.table, more.table)
    places = _places_in(old.table, more.table, column)
    new = places == NONE
    check_length(len(old.table) + int(new.sum()))
    table, updated = _joined(old.table, more.table, places)
    changed = QuestionList(table) if new.any() or updated else old
    return Addition(changed, new, updated, column or "question")


def is_later_export(old: QuestionList, more: QuestionList) -> bool:
    """Whether `more` has most of the list's questions, and so is likely to be meant for it."""
    return 2 * int((old.numbers_of(more.texts) != NONE).sum()) > len(old.texts)


def without(old: QuestionList, texts: Sequence[str]) -> Removal:
    """The list without those questions, or any repeats of them."""
    numbers = old.numbers_of(texts)
    gone = np.isin(old.number_of_row, numbers[numbers != NONE])
    rest = QuestionList(old.table[~gone].reset_index(drop=True)) if gone.any() else old
    return Removal(rest, gone)


def _id_column(old: pd.DataFrame, more: pd.DataFrame) -> str | None:
    """The first column that has a usual name for ids, and that identifies rows in both tables.

    Two files may each number their own rows from 1, so the rows that share an id must mostly share
    their text too.
    """
    for column in old.columns[2:].intersection(more.columns):
        if not (name_key(column).endswith("id") or name_key(column) in _ID_NAMES):
            continue
        before, after = (
            table["question"].set_axis(as_texts(table[column])).drop("", errors="ignore")
            for table in (old, more)
        )
        if before.index.is_unique and after.index.is_unique and len(after):
            shared = before.index.intersection(after.index)
            if 2 * (before[shared] == after[shared]).sum() > len(shared) or shared.empty:
                return str(column)
    return None


def _places_in(old: pd.DataFrame, more: pd.DataFrame, id_column: str | None) -> Numbers:
    """The row of `old` that each row of `more` stands for, or NONE."""
    old_ids, ids = (
        as_texts(table[id_column]).tolist() if id_column else [""] * len(table)
        for table in (old, more)
    )
    row_of_id = {id_: row for row, id_ in enumerate(old_ids) if id_}
    places = [row_of_id.get(id_, NONE) for id_ in ids]
    taken, free_rows = set(places), defaultdict(list)
    again = old["question"][old["question"].isin(more["question"])]
    for row, text in zip(again.index.tolist(), again.tolist(), strict=True):
        if row not in taken:
            free_rows[text].append(row)
    for place, text in enumerate(more["question"].tolist()):
        # Equal texts with different ids are two rows: the question was asked again.
        fitting = (row for row in free_rows[text] if not (ids[place] and old_ids[row]))
        if places[place] == NONE and (row := next(fitting, NONE)) != NONE:
            places[place] = row
            free_rows[text].remove(row)
    return np.array(places, np.intp)


def _joined(old: pd.DataFrame, more: pd.DataFrame, places: Numbers) -> tuple[pd.DataFrame, int]:
    """The table with its new rows and values, and how many of its old rows changed."""
    table = pd.concat([_ready_for_gaps(old, more), _ready_for_gaps(more, old)], ignore_index=True)
    rows = np.arange(len(table))
    later = len(old) + np.flatnonzero(places != NONE)
    later = later[table["problem"].to_numpy()[later] == ""]  # a faulty row replaces nothing
    earlier = places[later - len(old)]
    kept = np.concatenate([rows[: len(old)], len(old) + np.flatnonzero(places == NONE)])
    columns, changed = {}, np.zeros(len(later), bool)
    for name, column in table.items():
        before, after = as_texts(column.iloc[earlier]), as_texts(column.iloc[later])
        differs = (after != before) & ((after != "") | (name == "problem"))
        source = rows.copy()
        source[earlier[differs]] = later[differs]
        columns[name] = column.array[source[kept]]
        changed |= differs
    return pd.DataFrame(columns), int(changed.sum())


def _ready_for_gaps(table: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """A column of whole numbers that the other table lacks would otherwise become floats."""
    own = table.drop(columns=other.columns, errors="ignore").select_dtypes(["integer", "bool"])
    return table.astype(own.convert_dtypes().dtypes.to_dict())
