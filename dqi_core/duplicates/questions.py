"""A list of questions, in which exact repeats count as one question."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.base.language import language_note
from dqi_core.pairs.grid import cell_text

Numbers = NDArray[np.intp]
NONE = -1  # in place of a question's number


@dataclass(frozen=True, eq=False)
class QuestionList:
    """The rows as they were given. Each distinct question has a number: its place in `texts`."""

    table: pd.DataFrame  # question and problem, then the file's other columns; rows count from 0
    notes: Sequence[str] = ()

    @property
    def other_columns(self) -> list[str]:
        return list(self.table.columns[2:])

    @cached_property
    def cautions(self) -> list[str]:
        """What to know before trusting a result: its language, and how its file was read."""
        language = language_note(self.texts)
        return [language, *self.notes] if language else list(self.notes)

    @cached_property
    def number_of_row(self) -> Numbers:
        """Repeats share a number. A row that has a problem has NONE."""
        return np.asarray(self._keys.get_indexer(self._key_of_row), np.intp)

    @cached_property
    def first_rows(self) -> Numbers:
        """The row in which each distinct question first occurs."""
        numbers, rows = np.unique(self.number_of_row, return_index=True)
        return np.asarray(rows[numbers != NONE])

    @cached_property
    def texts(self) -> list[str]:
        """Each distinct question, as it was first written."""
        return self.table["question"].iloc[self.first_rows].tolist()

    @cached_property
    def repeats(self) -> Numbers:
        """The number of rows that each distinct question has."""
        return np.bincount(self.number_of_row[self.number_of_row != NONE])

    @cached_property
    def digest(self) -> str:
        """Names the distinct questions and their order."""
        return digest(*self.texts)

    def rows_of(self, numbers: Sequence[int]) -> pd.DataFrame:
        """The first row of each of those questions, without `problem`. NONE gives an empty row."""
        wanted = np.asarray(numbers, np.intp)
        rows = np.full(len(wanted), NONE)
        rows[wanted != NONE] = self.first_rows[wanted[wanted != NONE]]
        table = self.table.drop(columns="problem")
        if NONE in wanted:  # a gap would turn whole numbers into floats, and round a long id
            table = table.astype(dict.fromkeys(table.select_dtypes("integer"), object))
        return table.reindex(rows).reset_index(drop=True)

    def numbers_of(self, texts: Sequence[str]) -> Numbers:
        """The number of the question that each text repeats, or NONE."""
        keys = pd.Index(list(map(_repeat_key, texts)), dtype=object)
        return np.asarray(self._keys.get_indexer(keys), np.intp)

    @cached_property
    def _key_of_row(self) -> "pd.Index[str]":
        rows = zip(self.table["question"].tolist(), self.table["problem"].tolist(), strict=True)
        keys = [None if problem else _repeat_key(text) for text, problem in rows]
        return pd.Index(keys, dtype=object)

    @cached_property
    def _keys(self) -> "pd.Index[str]":
        return self._key_of_row.dropna().unique()


def check_length(rows: int) -> None:
    """Refuse a list that is past the limit."""
    if rows > limits.MAX_LIST_QUESTIONS:
        raise DqiError(
            f"The list has more than the limit of {limits.MAX_LIST_QUESTIONS:,} questions. "
            "Split it into smaller lists, by topic or by date."
        )


def as_texts(cells: "pd.Series[Any]") -> NDArray[np.object_]:
    """A column of ids or known groups as text, so that 7 and "7" are one value. Missing is ""."""
    values = cells.astype(object).where(cells.notna(), "").tolist()
    return np.array([cell_text(value).strip() for value in values], object)


def _repeat_key(text: str) -> str:
    """Letter case, spacing and a final question mark make no difference to a repeat."""
    plain = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return plain.rstrip("? ") or plain
