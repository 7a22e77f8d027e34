"""A result's notes, as Python's callers get them."""

import warnings
from collections.abc import Sequence

import pandas as pd

from dqi_core.base.errors import DqiWarning

_MOST_WARNINGS = 8


def with_notes(table: pd.DataFrame, notes: Sequence[str]) -> pd.DataFrame:
    """The table, with the notes in its `attrs`."""
    table.attrs["notes"] = list(notes)
    return table


def warn(notes: Sequence[str]) -> None:
    """Warn of each note, at the line that called the public function."""
    shown = list(notes[:_MOST_WARNINGS])
    if len(notes) > len(shown):
        shown.append(f"The result has {len(notes) - len(shown):,} more notes.")
    for note in shown:
        warnings.warn(note, DqiWarning, stacklevel=3)
