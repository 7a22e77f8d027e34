"""Questions that another program left encoded: `can&#39;t`, or `b'caf\\xc3\\xa9'`."""

import ast
import re
import warnings

from ftfy.fixes import unescape_html

from dqi_core.base.front_end import advice, option
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.table import Texts

_BYTES = r"""^b(?:'.*'|".*")$"""
_ENTITY = r"&#?[0-9A-Za-z]{1,24};"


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
            f"{start}: {questions[side][index][:60]!r}. They will be scored as they are written, "
            f"which misleads the models. Turn them into plain text {how}."
        )
        return questions
    grid.notes.append(f"{start}, which are decoded.")
    return [new.combine_first(old) for new, old in zip(changes, questions, strict=True)]
