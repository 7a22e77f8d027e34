"""Who is annotating. The browser remembers it, and no link carries it to someone else."""

from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

import streamlit as st

from dqi_core.base.errors import DqiError
from dqi_core.base.read_only import check_writable, is_read_only
from dqi_core.workspace.judgements import annotators, known_spelling, record_seen
from pages.parts.widgets.components import component
from pages.parts.widgets.text import attempt, plain_text

_COOKIE = "dqi_annotator"


def known_annotator() -> str:
    """The visitor's name, or "" if they have not given one."""
    return str(st.session_state.setdefault("who", unquote(st.context.cookies.get(_COOKIE, ""))))


def annotator() -> str | None:
    """Show who is working, or ask for their name. Returns the name, or None until it is given."""
    check_writable()
    if who := known_annotator():
        _store_what_was_shown()
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            plain_text(f"Working as {who}", "faint")
            st.button(
                "Change", type="tertiary", on_click=st.session_state.update, args=({"who": ""},)
            )
            component("cookie", data={"name": _COOKIE, "value": who}, key="cookie", width=1)
        return who
    with st.form("annotator", width=460):
        name = st.text_input("Your name", help="It goes with each of your labels and corrections.")
        chosen = None
        if known := annotators():
            chosen = st.selectbox("Or carry on as", known, None, placeholder="A known name")
        if st.form_submit_button("Start", type="primary"):
            with attempt():
                st.session_state["who"] = known_spelling(name.strip() or chosen or "")
                st.rerun()
    return None


def shown_to_annotator(pair: str, things: Iterable[str]) -> None:
    """Record that the visitor has seen this pair's "predictions" or "labels".

    Their label of it then does not count as blind. Until they give a name, it is remembered for
    this visit.
    """
    if not is_read_only():
        st.session_state.setdefault("shown", {}).setdefault(pair, set()).update(things)
        _store_what_was_shown()


def _store_what_was_shown() -> None:
    shown = st.session_state.get("shown", {})
    with suppress(DqiError):  # on a full disk the page can still be read, and this is tried again
        for pair in list(shown) if known_annotator() else []:
            record_seen(known_annotator(), pair, shown[pair])
            del shown[pair]
