"""Feedback on the visitor's actions: a progress bar, and a notice of what the last one did."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.workspace.held_names import holding
from pages.parts.widgets.text import Style, explained, plain_text


@dataclass(frozen=True)
class _Notice:
    """A message that is waiting to be shown, and how to undo what it reports, if possible."""

    text: str
    style: Style
    undo: Callable[[], object] | None = None


def acting(
    write: Callable[..., object],
    *arguments: object,
    done: str = "",
    undo: Callable[[], object] | None = None,
) -> Callable[[], None]:
    """A control's callback, which calls `write` and then says `done`, or else why it failed.

    The arguments are those of the page that the user saw. A callback also runs when someone else's
    change has removed its control, so the action is refused with a message instead of dropped.
    A name among them stands for what it did on that page.
    """
    held = st.session_state.get("held", {})

    def act() -> None:
        try:
            with holding(held):
                write(*arguments)
        except (DqiError, OSError) as error:
            tell(explained(error), "error")
            st.rerun()  # the whole page, since a fragment does not draw the notice
        if done:
            tell(done, undo=undo)

    return act


def tell(text: str, style: Style = "note", *, undo: Callable[[], object] | None = None) -> None:
    """Show this, in place of any earlier notice, the next time that the whole page is drawn."""
    st.session_state["last_notice"] = _Notice(text, style, undo)


def show_notice() -> None:
    """Draw the notice. It goes at the user's next action."""
    if not (notice := st.session_state.pop("last_notice", None)):
        return
    with st.container(key="notice", horizontal=True, vertical_alignment="center", wrap=False):
        plain_text(notice.text, notice.style)
        if notice.undo:
            undo = acting(notice.undo, done="Undone.")
            st.button("Undo", "undo_notice", on_click=undo, icon=":material/undo:")
        st.button("", "close_notice", "Close", type="tertiary", icon=":material/close:")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show a progress bar while the block runs, and yield the `Progress` that moves it.

    Each report is also where Streamlit ends the work, if the visitor has moved on.
    """
    place = st.empty()

    def report(task: str, done: int, total: int, note: str = "") -> None:
        place.progress(done / (total or 1), task)

    yield report
    place.empty()
