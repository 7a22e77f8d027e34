"""What surrounds every page: the styles, the sidebar, and errors as plain messages."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.memory import collect_when_idle
from dqi_core.base.paths import assets
from dqi_core.workspace.datasets import dataset_ids
from dqi_core.workspace.held_names import Held, holding
from dqi_core.workspace.ids import DATA_SET
from pages.parts.shell.selection import arrive_at
from pages.parts.shell.sidebar import sidebar, way_out
from pages.parts.shell.url import restore_on_back
from pages.parts.widgets.components import component
from pages.parts.widgets.notices import show_notice, tell
from pages.parts.widgets.text import attempt, explained, plain_text


def run_page(name: str, draw: Callable[[], None]) -> None:
    """Draw the page of that name with all that surrounds it."""
    shown: Held = st.session_state.get("held", {})
    st.session_state["held"] = {}
    with holding(st.session_state["held"]):
        _notice_a_namesake(shown)
        _draw(name, draw)


def _notice_a_namesake(shown: Held) -> None:
    """If another data set has taken the name that the page showed, drop the click and say so."""
    data = st.session_state.get("data", "")
    before, now = shown.get((DATA_SET, data)), None
    with suppress(DqiError):  # which the sidebar will report
        now = dataset_ids().get(data)
    if before and now and before != now:
        if "last_notice" not in st.session_state:
            tell(f"Another data set is now named {data}, and this page shows that one.")
        st.rerun()


def _draw(name: str, draw: Callable[[], None]) -> None:
    restore_on_back()
    arrive_at(name)
    st.html(assets() / "styles.css")
    collect_when_idle()
    with st.container(key="notices"):
        component("history", key="history")
        component("single_click", key="single_click")
        show_notice()
        _run_again_on_reconnecting()
    try:
        with st.sidebar:
            sidebar()
    except (DqiError, OSError) as error:
        plain_text(explained(error), "error")
        way_out()
        return
    with attempt():
        draw()


@st.fragment(run_every="24h")
def _run_again_on_reconnecting() -> None:
    """A restarted server has lost the page's fragments, and ignores a label that one sends.

    On reconnecting, the browser runs the whole page again if it has a fragment with a timer.
    """
