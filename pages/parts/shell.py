"""What surrounds every page: the styles, the sidebar, and errors as plain messages."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import assets
from pages.parts.selection import carry_alpha_to, sidebar
from pages.parts.text import say


@contextmanager
def around_every_page(page: str) -> Iterator[None]:
    carry_alpha_to(page)
    st.html(assets() / "styles.css")
    try:
        with st.sidebar:
            sidebar()
        yield
    except DqiError as error:
        say(str(error), "error")
