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
_LONGEST_NAME = 48  # characters; a longer word, such as a link, may be broken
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

    console = Console(markup=False, emoji=False, highlight=False)
    lines = [[_CONTROL.sub(" ", cell) for cell in row] for row in (header, *rows)]
    margins = 2 * len(header) + 1  # a rule and a space before each column, and a rule after
    widths = _widths(list(zip(*lines, strict=True)), console.width - margins)
    console.width = max(console.width, sum(widths) + margins)
    title = _CONTROL.sub(" ", title)
    table = Table(
        title=title,
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
        padding=(0, 0, 0, 1),
    )
    for name, width in zip(lines[0], widths, strict=True):
        table.add_column(name, width=width, overflow="fold")
    for row in lines[1:]:
        table.add_row(*row)
    console.print(table)


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """Narrow the widest columns until they fit, but not so far that a word is broken.

    Rich would break one, and then a frame's or a model's name could not be copied or searched for.
    """
    from rich.cells import cell_len

    words = ([cell_len(word) for cell in cells for word in cell.split()] for cells in columns)
    least = [min(max(lengths, default=1), _LONGEST_NAME) for lengths in words]
    most = [max(map(cell_len, cells)) for cells in columns]
    for limit in range(room, 0, -1):
        widths = [max(low, min(high, limit)) for low, high in zip(least, most, strict=True)]
        if sum(widths) <= room:
            return widths
    return least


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
