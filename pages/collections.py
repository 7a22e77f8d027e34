"""Named, ordered sets of pairs, with the user's own codes."""

from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin

import pandas as pd
import streamlit as st

from dqi_core.annotation.queues import collection_as_queue
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count
from dqi_core.pairs.labels import label_names
from dqi_core.teaching.exercises import MOST_PAIRS
from dqi_core.teaching.handout import FORMATS, handout
from dqi_core.workspace import collections
from dqi_core.workspace.collections import collection, collection_names
from dqi_core.workspace.datasets import collection_as_data
from dqi_core.workspace.housekeeping import COLLECTION
from pages.parts.shell import controls, url
from pages.parts.shell.controls import with_wanted
from pages.parts.shell.selection import current_pipeline, page_title
from pages.parts.widgets.housekeeping import removed_things, rename_and_remove
from pages.parts.widgets.notices import acting
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.tables import data_table, export, page_of
from pages.parts.widgets.text import attempt, plain_text

_PAGE = 20


def _action_buttons(name: str, table: pd.DataFrame) -> None:
    """The buttons that take the collection elsewhere."""
    if st.button("Step through in Compare", type="primary", icon=":material/compare_arrows:"):
        _open_pair(table, 0)
    if st.button(
        "Label it",
        disabled=is_read_only(),
        icon=":material/edit_note:",
        help="Your labels also count in the data sets that have its pairs.",
    ):
        url.go_to(
            "annotate", data=collection_as_data(name), split="all", queue=collection_as_queue(name)
        )
    if st.button("Use as the data set", icon=":material/table_rows:"):
        url.go_to("browse", data=collection_as_data(name), split="all")
    with st.popover("Link", icon=":material/link:"):
        st.code(
            urljoin(st.context.url or "", f"collections?{urlencode({'collection': name})}"), None
        )
    with st.popover("For a class", icon=":material/quiz:"):
        _for_a_class(name, len(table))
    export(table.drop(columns="pair_id"), "collection")


def _for_a_class(name: str, size: int) -> None:
    """The collection's hand-outs, and the command that serves it as a quiz."""
    if size > MOST_PAIRS:
        plain_text(f"A quiz or a hand-out takes up to {MOST_PAIRS} pairs.", "note")
        return
    for title, answers in (("A hand-out to fill in", False), ("With the answers", True)):
        with st.container(horizontal=True, vertical_alignment="center"):
            plain_text(title)
            for kind, suffix in FORMATS.items():
                st.download_button(
                    kind,
                    partial(handout, current_pipeline(), name, suffix, answers=answers),
                    f"{name}-answers{suffix}" if answers else f"{name}{suffix}",
                    key=f"handout_{kind}_{answers}",
                    on_click="ignore",
                    icon=":material/download:",
                )
    plain_text("For a quiz on students' phones, run this in a terminal:")
    st.code(f'dqi quiz "{name}" --host 0.0.0.0', None)


def _member_list(name: str, table: pd.DataFrame) -> None:
    """List the collection's pairs in order, each with its codes and buttons."""
    st.subheader(count(len(table), "pair"), anchor=False)
    page = page_of(len(table), "members", _PAGE, listing=name)
    known = collections.code_counts(table)["code"]
    for place, row in list(enumerate(table.to_dict("records")))[page]:
        with st.container(border=True, gap="small"):
            plain_text(f"{place + 1}. {row['question1']}")
            plain_text(row["question2"])
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                _codes_box(name, row["pair_id"], collections.codes_of(row["codes"]), known)
                if _button("Open in Compare", "compare_arrows", f"open_{row['pair_id']}"):
                    _open_pair(table, place)
                if not is_read_only():
                    _moves_and_remove(name, table, place)


def _removed_pairs(name: str) -> None:
    """List the pairs that were taken out. Each can return to its place."""
    if is_read_only() or (gone := collections.removed_pairs(name)).empty:
        return
    with st.expander("Removed pairs"):
        for row in gone.iloc[page_of(len(gone), "removed", _PAGE)].to_dict("records"):
            with st.container(horizontal=True, vertical_alignment="center"):
                plain_text(f"{row['question1']} / {row['question2']}")
                put_back = acting(collections.put_back, name, row["pair_id"], done="Restored.")
                st.button("Put it back", f"restore_{name}_{row['pair_id']}", on_click=put_back)


def _code_counts(table: pd.DataFrame) -> None:
    """How often each code is used."""
    st.subheader("Codes", anchor=False)
    if (counts := collections.code_counts(table)).empty:
        st.caption(
            "Give a pair codes of your own, such as *perspective shift*, and they are counted here."
        )
    else:
        data_table(counts, "codes")


def _codes_box(name: str, pair: str, given: list[str], known: "pd.Series[str]") -> None:
    key = f"codes_{name}_{pair}_{given}"
    st.multiselect(
        "Codes",
        known,
        given,
        key=key,
        on_change=acting(
            lambda: collections.set_codes(name, pair, st.session_state[key], seen=given)
        ),
        accept_new_options=True,
        placeholder="Your codes",
        disabled=is_read_only(),
        label_visibility="collapsed",
    )


def _moves_and_remove(name: str, table: pd.DataFrame, place: int) -> None:
    pair, first = table.iloc[place][["pair_id", "question1"]]
    for title, icon, step in (("Move up", "arrow_upward", -1), ("Move down", "arrow_downward", 1)):
        move, stuck = acting(collections.move, name, pair, step), not 0 <= place + step < len(table)
        _button(title, icon, f"{icon}_{name}_{pair}", on_click=move, disabled=stuck)
    undo = partial(collections.put_back, name, pair)
    remove = acting(collections.remove, name, pair, done=f"Removed “{first}”.", undo=undo)
    _button("Remove", "delete", f"remove_{name}_{pair}", on_click=remove)


def _button(title: str, icon: str, key: str, **options: Any) -> bool:
    return st.button("", key, title, icon=f":material/{icon}:", **options)


def _open_pair(table: pd.DataFrame, place: int) -> None:
    open_in_compare(table.assign(label=label_names(table["label"])), place)


page_title("Collections", "Your own sets of pairs: a study with its codes, or a lesson's examples.")
if not (names := with_wanted("collection", collection_names())):
    plain_text(
        "There are no collections yet. Add a pair from Compare, under “Collect it”, or a whole "
        "list from Browse.",
        "note",
    )
    removed_things(COLLECTION)
    st.stop()

top_row = st.container(horizontal=True, vertical_alignment="bottom")
with top_row:
    name = controls.select("Collection", "collection", names, pin=True, width=220)
with attempt():
    members = collection(name)
    with top_row:
        _action_buttons(name, members)
        rename_and_remove(COLLECTION, name)
    left, right = st.columns([5, 2], gap="large")
    with left:
        _member_list(name, members)
    with right:
        _code_counts(members)
_removed_pairs(name)
removed_things(COLLECTION)
