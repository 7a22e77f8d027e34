"""What surrounds every page: the styles, the sidebar, and errors as plain messages."""

from collections.abc import Callable

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.memory import collect_when_idle
from dqi_core.base.paths import assets
from pages.parts.shell.selection import arrive_at
from pages.parts.shell.sidebar import sidebar, way_out
from pages.parts.shell.url import restore_on_back
from pages.parts.widgets.components import component
from pages.parts.widgets.notices import show_notice
from pages.parts.widgets.text import attempt, explained, plain_text


def run_page(name: str, draw: Callable[[], None]) -> None:
    """Draw the page of that name with all that surrounds it."""
    restore_on_back()
    arrive_at(name)
    st.html(assets() / "styles.css")
    collect_when_idle()
    with st.container(key="notices"):
        component("history", key="history")
        component("single_click", key="single_click")
        show_notice()
    try:
        with st.sidebar:
            sidebar()
    except (DqiError, OSError) as error:
        plain_text(explained(error), "error")
        way_out()
        return
    with attempt():
        draw()
