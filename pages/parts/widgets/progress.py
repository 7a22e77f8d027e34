"""Work that is done while the visitor waits."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dqi_core.base.progress import Progress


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
