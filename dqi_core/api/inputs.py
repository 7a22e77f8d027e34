"""What a caller passes in, as the tables and texts that the engine reads."""

import re
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import OUTPUT_COLUMNS, QUESTIONS, ColumnChoice
from dqi_core.pairs.grid import Grid, cell_text
from dqi_core.pairs.reading import PairFile, pairs_in
from dqi_core.pipeline.parsing import too_long
from dqi_core.workspace.datasets import with_ids

PairsLike = pd.DataFrame | Iterable[Any]

_MOST_WARNED = 3  # of the notes on a table
_EXPECTED = (
    "Give a DataFrame, or a list of (question1, question2) or (question1, question2, label)."
)


@dataclass(frozen=True)
class PairTable:
    """A caller's DataFrame beside the engine's reading of it. Their rows are in the same order."""

    given: pd.DataFrame
    table: pd.DataFrame  # as `Pipeline.score_table` takes it
    columns: Mapping[str, str]  # the caller's names for question1, question2 and label
    notes: list[str]

    def as_given(self, scored: pd.DataFrame) -> pd.DataFrame:
        """The columns of `dqi score`, with the caller's index and other columns as they were."""
        result = scored.filter([*OUTPUT_COLUMNS, "label_original"]).set_axis(self.given.index)
        for position, name in enumerate(self.given.columns):
            if str(name).strip() not in self.columns.values():
                while name in result:
                    name = f"{name}_original"
                result[name] = self.given.iloc[:, position].array
        return result


def as_data_frame(pairs: PairsLike) -> pd.DataFrame:
    """From a DataFrame, a table that can become one, or a list of tuples or of dictionaries."""
    if isinstance(pairs, pd.DataFrame):
        return pairs
    if convert := getattr(pairs, "to_pandas", None):  # Polars, Arrow and Hugging Face tables
        return pd.DataFrame(convert())
    if isinstance(pairs, str | bytes | PathLike | Mapping) or not isinstance(pairs, Iterable):
        raise DqiError(f"A {type(pairs).__name__} is not a table of pairs. {_EXPECTED}")
    rows: list[Any] = list(pairs)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(rows)
    for position, row in enumerate(rows):
        is_row = isinstance(row, Collection) and not isinstance(row, str | Mapping)
        if not is_row or len(row) not in (2, 3):
            raise DqiError(f"Item {position}, {row!r:.60}, is not a pair. {_EXPECTED}")
    names = [*QUESTIONS, "label"][: max(map(len, rows), default=2)]
    index = pairs.index if isinstance(pairs, pd.Series) else None
    return pd.DataFrame(map(tuple, rows), index, names)


def read_data_frame(
    given: pd.DataFrame, choice: ColumnChoice, leaving_out: Collection[Hashable] = ()
) -> PairTable:
    """Read it by the rules for a pair file, and warn of whatever was guessed or is wrong."""
    read = given.loc[:, [name not in leaving_out for name in given.columns]]
    if len(read.columns) < 2:
        raise DqiError(
            f"A pair needs two columns, and the DataFrame has only {list(read.columns)}. "
            "Name them question1 and question2."
        )
    file = _pairs_in(read, choice) if len(read) else _no_pairs()
    if notes := file.notes:
        more = f" There are {len(notes) - _MOST_WARNED:,} more notes." * (len(notes) > _MOST_WARNED)
        warnings.warn(" ".join(notes[:_MOST_WARNED]) + more, stacklevel=2)
    return PairTable(given, with_ids(file.table), file.columns, notes)


def as_texts(texts: Iterable[str]) -> list[str]:
    """The texts as a list, or an error that names the first that cannot be parsed."""
    if isinstance(texts, str | pd.DataFrame) or not isinstance(texts, Iterable):
        raise DqiError('Give a list of texts, such as ["Who sold Alaska?"] or df["question1"].')
    found = list(texts)
    for position, text in enumerate(found):
        if not isinstance(text, str):
            raise DqiError(f"Text {position} is {text!r:.60}, but it must be a string.")
        if fault := too_long(text, f"Text {position}"):
            raise DqiError(f"{fault} Shorten it.")
        if re.search("[\ud800-\udfff]", text):
            raise DqiError(f"Text {position} is not valid Unicode. Read it as UTF-8.")
    return found


def _pairs_in(frame: pd.DataFrame, choice: ColumnChoice) -> PairFile:
    cells = frame.astype(object).where(frame.notna(), None)
    rows = [tuple(map(_text, row)) for row in cells.itertuples(index=False, name=None)]
    grid = Grid(rows, list(frame.index), "Row", tuple(map(str, frame.columns)))
    return pairs_in(grid, choice)


def _text(cell: object) -> str:
    return cell_text(
        cell.tolist() if hasattr(cell, "tolist") else cell
    )  # NumPy's types as Python's


def _no_pairs() -> PairFile:
    types = {"question1": "str", "question2": "str", "label": "Int8", "problem": "str"}
    table = pd.DataFrame(columns=list(types)).astype(types)
    return PairFile(table, {name: name for name in types}, [])
