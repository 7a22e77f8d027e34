"""Results to standard output, progress and notes to standard error."""

import json
import re
import sys
import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from dqi_core.base.progress import Countdown

if TYPE_CHECKING:
    import pandas as pd

    from dqi_core.pairs.reading import Preview

_MOST_NOTES = 12
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 5
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # in a question, these could drive the terminal


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_line(text: str = "") -> None:
    print(_CONTROL.sub(" ", text))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    title = _CONTROL.sub(" ", title)
    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*(_CONTROL.sub(" ", cell) for cell in row))
    Console(markup=False, emoji=False, highlight=False).print(table)


def print_frame(title: str, cells: "pd.DataFrame") -> None:
    print_table(title, list(cells.columns), cells.to_numpy().tolist())


def print_notes(notes: Sequence[str]) -> None:
    for note in notes[:_MOST_NOTES]:
        print(_CONTROL.sub(" ", note), file=sys.stderr)
    if len(notes) > _MOST_NOTES:
        print(f"… and {len(notes) - _MOST_NOTES:,} more notes.", file=sys.stderr)


def print_preview(preview: "Preview", *, dry_run: bool) -> None:
    """Say how a file was read. A dry run also shows its first rows."""
    print_notes([preview.account, *preview.warnings, *preview.notes])
    if dry_run:
        rows = preview.rows.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].round(3).astype(object)
        print_frame("The first rows", rows.where(rows.notna(), "").astype(str))
        print_line(f"{preview.summary} Nothing is stored, since this is a dry run.")


class TerminalProgress:
    """A `Progress` that rewrites one line on a terminal, and adds a line now and then to a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._task, self._shown, self._countdown = "", 0.0, Countdown()

    def __call__(self, task: str, done: int, total: int, note: str = "") -> None:
        now, left = time.monotonic(), self._countdown.seconds_left(task, done, total)
        finished = bool(note) or done == total
        if not finished and task == self._task and now - self._shown < (0.2 if self._live else 30):
            return
        self._task, self._shown = task, now
        if not finished and left is not None:
            note = f"{timedelta(seconds=round(left))} left"
        line = f"{task}: {done:,} of {total:,}" + (f", {note}" if note else "")
        end = "\r" if self._live and not finished else "\n"
        print(line.ljust(70 * self._live), end=end, file=sys.stderr, flush=True)
