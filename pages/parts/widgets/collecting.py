"""Keeping pairs from any page, in a collection or as a saved slice."""

import pandas as pd
import streamlit as st

from dqi_core.base.ids import pair_id
from dqi_core.base.read_only import check_writable, is_read_only
from dqi_core.base.wording import count
from dqi_core.corpus.filters import PairFilter
from dqi_core.evaluation.saved_slices import save_slice
from dqi_core.workspace import collections
from pages.parts.widgets.text import attempt, plain_text

_MOST_AT_ONCE = 2_000


def collect_one(first: str, second: str, label: int | None) -> None:
    """Offer to add one pair to a collection, or to change its codes if it is there already."""
    check_writable()
    pair, left, right = pair_id(first, second), *st.columns([2, 3])
    with left:
        name = _which_collection()
    if not name:
        return
    members = collections.collection(name) if name in collections.collection_names() else None
    cells = [] if members is None else members.loc[members["pair_id"] == pair, "codes"].tolist()
    known = [] if members is None else collections.code_counts(members)["code"].tolist()
    codes = right.multiselect(
        "Your codes",
        known,
        collections.codes_of(cells[0]) if cells else [],
        key=f"codes_{name}_{pair}",
        accept_new_options=True,
        placeholder="Such as: perspective shift",
    )
    if st.button("Save its codes" if cells else "Add this pair", key="collect"):
        with attempt():
            collections.collect(name, [(first, second, label)], codes)
            plain_text(f"The pair is in {name}, on the Collections page.", "note")


def collect_all(pairs: pd.DataFrame) -> None:
    """Offer to add all of these pairs to a collection."""
    if is_read_only():
        return
    fits = 0 < len(pairs) <= _MOST_AT_ONCE
    about = None if fits else f"For 1 to {_MOST_AT_ONCE:,} pairs at once."
    with st.popover(
        "Add to a collection", icon=":material/playlist_add:", disabled=not fits, help=about
    ):
        name = _which_collection()
        if st.button(f"Add {count(len(pairs), 'pair')}", disabled=not name) and name:
            rows = pairs[["question1", "question2", "label"]].itertuples(index=False)
            with attempt():
                collections.collect(
                    name, ((a, b, None if pd.isna(y) else int(y)) for a, b, y in rows)
                )
                plain_text(f"The pairs are in {name}, on the Collections page.", "note")


def keep_as_slice(data: str, wanted: PairFilter, suggestion: str = "") -> None:
    """Offer to save a filter as a named slice of the data set."""
    if is_read_only():
        return
    with st.popover("Keep as a slice", icon=":material/bookmark:"), st.form("keep", border=False):
        name = st.text_input("Name", suggestion, width=320)
        if st.form_submit_button("Keep"):
            with attempt():
                save_slice(data, name, wanted)
                plain_text("The slice is on Slices, under Saved, and is a queue on Label.", "note")


def _which_collection() -> str | None:
    name: str | None = st.selectbox(
        "Collection",
        collections.collection_names(),
        None,
        key="collect_into",
        persist_state="session",
        accept_new_options=True,
        placeholder="Choose one, or type a new name",
    )
    return name and name.strip()
