"""Text that may hold a user's words. It never passes through Markdown, where $5 is mathematics."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.drawing.html import render

Style = Literal["plain", "lead", "faint", "note", "error", "heading"]


def plain_text(text: str, style: Style = "plain") -> None:
    """Show text exactly as it is written, without reading it as Markdown or HTML."""
    st.html(render("text", parts=[text], style=style))


def advise(text: str) -> None:
    """Show a note in our own words, with whatever is between backticks set as code."""
    st.html(render("text", parts=text.split("`"), style="note"))


def notes(lines: Sequence[str], most: int = 12) -> None:
    """Show the first `most` notes in faint text, and say how many more there are."""
    for line in lines[:most]:
        plain_text(line, "faint")
    if len(lines) > most:
        plain_text(f"… and {len(lines) - most:,} more notes.", "faint")


@contextmanager
def attempt() -> Iterator[None]:
    """Show a fault that the user can cure as a message, and go on with the page."""
    try:
        yield
    except (DqiError, OSError) as error:
        plain_text(explained(error), "error")


def explained(error: DqiError | OSError) -> str:
    """Return the message for a fault, with its cure, in words that suit a page."""
    if isinstance(error, DqiError):
        return str(error)
    return f"{error.strerror or error}. Check the disk's free space and the permissions."


def figures(items: Iterable[tuple[str, str, str, str]]) -> None:
    """Show headline numbers, each given as (title, value, detail, colour)."""
    st.html(render("figures", figures=items))
