"""Renaming, removing and putting back a data set, a list, a model or a collection."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.workspace import housekeeping
from dqi_core.workspace.datasets import collection_as_data
from dqi_core.workspace.folders import DAYS_KEPT
from dqi_core.workspace.housekeeping import COLLECTION, LIST, MODEL
from pages.parts.shell import url
from pages.parts.widgets.notices import acting
from pages.parts.widgets.text import plain_text


def rename_and_remove(what: str, name: str, *, first: Callable[[], object] = lambda: None) -> None:
    """Two buttons. Each is bound to this very thing, and is refused if that has changed.

    Each calls `first` before it acts.
    """
    if is_read_only():
        return
    seen, key = housekeeping.version(what, name), f"{what}_{name}"
    with st.popover("Rename", key=f"ask_rename_{key}"), st.form(f"rename_{key}", border=False):
        st.text_input("New name", name, key=f"new_name_{key}", width=260)
        st.checkbox(f"Replace any {what} of that name", key=f"replace_{key}")
        rename = acting(_rename, what, name, seen, first, done=f"Renamed the {what} {name}.")
        st.form_submit_button("Rename it", on_click=rename)
    with st.popover("Remove", key=f"ask_remove_{key}"):
        plain_text(f"Remove the {what} {name}? You can put it back.")
        undo = partial(housekeeping.restore, what, name)
        remove = acting(
            _remove, what, name, seen, first, done=f"Removed the {what} {name}.", undo=undo
        )
        st.button("Remove it", f"remove_{key}", type="primary", on_click=remove)


def removed_things(what: str) -> None:
    """List what has been removed, with a button to put each back."""
    if is_read_only() or not (names := housekeeping.removed_names(what)):
        return
    with st.expander(f"Removed {what}s"):
        if what != COLLECTION:
            st.caption(
                f"Each is kept for at least {DAYS_KEPT} days. Annotations are never deleted."
            )
        for name in names:
            key = f"{what}_{name}"
            with st.container(horizontal=True, vertical_alignment="center"):
                plain_text(name)
                restore = acting(housekeeping.restore, what, name, done=f"{name} is back.")
                st.button("Put it back", f"restore_{key}", on_click=restore)
                if what != COLLECTION:
                    with st.popover("Delete for good", key=f"ask_erase_{key}"):
                        plain_text(f"Delete the files of {name}? This cannot be undone.")
                        erase = acting(housekeeping.erase, what, name, done=f"Deleted {name}.")
                        st.button("Delete it", f"remove_files_{key}", on_click=erase)


def _rename(what: str, name: str, seen: str, first: Callable[[], object]) -> None:
    first()
    new, replace = (st.session_state[f"{box}_{what}_{name}"] for box in ("new_name", "replace"))
    housekeeping.rename(what, name, new.strip(), replace=replace, seen=seen)
    _follow(what, name, new.strip())


def _remove(what: str, name: str, seen: str, first: Callable[[], object]) -> None:
    first()
    housekeeping.remove(what, name, seen=seen)
    _follow(what, name, None)


def _follow(what: str, old: str, new: str | None) -> None:
    """Point this visitor's controls at the new name, or away from what has gone."""
    if what == MODEL:
        url.put(**{slot: new for slot in ("gbdt", "neural", "model") if url.get(slot) == old})
        url.put(card=new)
        return
    if what == LIST:
        if url.get("list") == old:
            url.put(list=new)
        return
    if what == COLLECTION:
        url.put(collection=new)
        old, new = collection_as_data(old), new and collection_as_data(new)
    if url.get("data") == old:
        url.put(data=new)
        if not new:
            url.put(split=None)
