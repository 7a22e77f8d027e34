"""The few controls that Streamlit lacks. Their code is in assets/components."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any
from uuid import uuid4

import streamlit as st

from dqi_core.base.paths import assets


def component(name: str, **options: Any) -> Any:
    """Show the JavaScript control of that name from `assets/components`, and return its state."""
    return st.components.v2.component(f"dqi_{name}", **_sources(name))(**options)


def chosen_words(words: Sequence[str], key: str) -> list[int]:
    """The numbers of the words that the user has selected. A new key starts with none."""
    state = component("words", data={"words": list(words)}, key=key, on_chosen_change=lambda: None)
    return sorted(number for number in range(len(words)) if number in (state.chosen or ()))


def ask_to_reveal() -> None:
    """Make the next `revealed` block scroll into view. Call it from a click's callback."""
    st.session_state["reveal"] = uuid4().hex


@contextmanager
def revealed() -> Iterator[None]:
    """A block to which the page scrolls once after each `ask_to_reveal`."""
    with st.container(key="revealed", gap=None):
        yield
        component("reveal", data={"click": st.session_state.pop("reveal", None)}, key="revealer")


def revealed_heading(title: str) -> None:
    """Draw a list's heading as the `revealed` block."""
    with revealed():
        st.subheader(title, anchor=False)


@cache
def _sources(name: str) -> dict[str, Any]:
    paths = {"js": f"{name}.js", "html": f"{name}.html", "css": "components.css"}
    files = {part: assets() / "components" / path for part, path in paths.items()}
    return {part: file.read_text("utf-8") for part, file in files.items() if file.exists()}
