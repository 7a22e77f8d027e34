"""Tables as CSV that a spreadsheet opens safely and `read_pairs` reads back unchanged."""

import re
from pathlib import Path

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import atomic
from dqi_core.pairs.formulas import guard

_NUMBER_OR_EMPTY = re.compile(r"(-?\d+(\.\d+)?([eE][-+]?\d+)?)?")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    try:
        with atomic(path) as draft:
            draft.write_bytes(csv_bytes(table))
    except OSError as error:
        raise DqiError(
            f"{path} cannot be written ({error.strerror}). "
            "Close it if it is open, or choose another file."
        ) from None


def csv_bytes(table: pd.DataFrame) -> bytes:
    """UTF-8 with a byte-order mark, without which Excel garbles "café"."""
    safe = pd.DataFrame({guard(str(name)): _guarded(column) for name, column in table.items()})
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _guarded(column: "pd.Series[str]") -> "pd.Series[str]":
    if pd.api.types.is_numeric_dtype(column) or _is_numbers_as_text(column):
        return column
    return column.astype(object).map(lambda cell: guard(cell) if isinstance(cell, str) else cell)


def _is_numbers_as_text(column: "pd.Series[str]") -> bool:
    """A file's other columns are read as text, and its scores of -0.5 must come back as numbers."""
    if column.name in ("question1", "question2"):
        return False
    return all(_NUMBER_OR_EMPTY.fullmatch(str(cell)) for cell in column.dropna())
