"""The apostrophe that stops a spreadsheet from running a question as a formula."""

import codecs
import re

from dqi_core.pairs.grid import Grid

# Text that already looks guarded gets one more apostrophe, so that removing one is always right.
_NEEDS_GUARD = re.compile(r"'*[=+\-@\t\r]")


def guard(text: str) -> str:
    return "'" + text if _NEEDS_GUARD.match(text) else text


def unguard(grid: Grid, data: bytes) -> Grid:
    """Undo `guard`, but only in a file that starts as ours do: others' apostrophes are text."""
    if not (data.startswith(codecs.BOM_UTF8) and grid.rows and "question1" in grid.rows[0]):
        return grid
    changed = []
    for index, row in enumerate(grid.rows):
        if (plain := tuple(map(_unguarded, row))) != row:
            grid.rows[index] = plain
            changed.append(index)
    if changed:
        grid.notes.append(
            f"{grid.place(changed[0])} is the first of {len(changed):,} where an apostrophe "
            "before = + - or @, which guards the cell in a spreadsheet, is removed."
        )
    return grid


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text
