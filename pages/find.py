"""Finding the duplicates in a list of questions."""

from functools import partial

import pandas as pd
import streamlit as st

from dqi_core.base.language import is_foreign
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import probability
from dqi_core.drawing.html import render
from dqi_core.duplicates.candidates import check_scores_new_pairs
from dqi_core.duplicates.groups import Groups
from dqi_core.duplicates.lists import BUILT_IN, data_set_of, list_names
from dqi_core.duplicates.matches import best_matches
from dqi_core.duplicates.review import keep_pairs
from dqi_core.pairs.split import ALL
from dqi_core.pairs.writing import WRITERS
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import MERGED
from pages.parts.duplicates import adding, review, searching
from pages.parts.shell.selection import (
    current_pipeline,
    go_to,
    page_title,
    view_switch,
)
from pages.parts.shell.url import with_wanted
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.text import advise, attempt, plain_text

GROUPS, ASK, ADD = "Groups", "Has this been asked?", "Your lists"

_FILES = {"groups": "Every question, with its group", "one-each": "One question from each group"}


def _has_this_been_asked(groups: Groups, pipeline: Pipeline, strictness: float) -> None:
    """A box for the question, and each match with its verdict and its reason."""
    text = st.text_input(
        "Your question",
        placeholder="Type a question and press Enter",
        key="question",
        bind="query-params",
    )
    if not text.strip():
        return
    with st.spinner("Comparing"):
        found = best_matches(
            text, groups.questions, groups.candidates.vectors, pipeline, strictness
        )
    asked = any(match.duplicate for match in found)
    plain_text("Yes, it has been asked." if asked else "No duplicate of it was found.", "heading")
    if is_foreign(text):
        plain_text("It does not look like English, so do not trust these results.", "note")
    st.caption("These are the nearest questions. In each reason, yours is the first.")
    pairs = pd.DataFrame({"question1": text, "question2": [m.match for m in found], "label": None})
    for place, match in enumerate(found):
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.html(render("match", match=match, score=probability(match.p)))
            icon = ":material/compare_arrows:"
            if st.button("Compare", f"compare_match_{place}", type="tertiary", icon=icon):
                open_in_compare(pairs, place)


def _export_menu(name: str, groups: Groups) -> None:
    """Draw the downloads. They wait for the search, so that no estimate passes for a score."""
    waiting = not groups.candidates.finished
    with st.popover("Download", icon=":material/download:", disabled=waiting):
        suffix = st.segmented_control("Format", list(WRITERS), default=".csv", required=True)
        for kind, label in _FILES.items():
            st.download_button(
                label,
                partial(_content, groups, suffix, keep_one=kind == "one-each"),
                f"{name}-{kind}{suffix}",
                on_click="ignore",
                width="stretch",
            )
        if not is_read_only():
            _keep_as_data_set(name, groups)


def _content(groups: Groups, suffix: str, *, keep_one: bool) -> bytes:
    return WRITERS[suffix](groups.table(keep_one=keep_one))


def _keep_as_data_set(name: str, groups: Groups) -> None:
    data = data_set_of(name)
    advise(
        f"As the data set `{data}`, the candidate pairs and your labels work in Browse, Frames, "
        "Annotate and `dqi adapt`."
    )
    if st.button("Keep the pairs as a data set", key="keep_pairs", width="stretch"):
        with attempt():
            preset = current_pipeline().preset
            keep_pairs(
                name, groups.candidates, replace=False, preset=preset.name if preset else None
            )
            go_to("browse", data=data, split=ALL, labels=MERGED)


pipeline = current_pipeline()
left, middle, right = st.columns([7, 3, 4], gap="large", vertical_alignment="center")
with left:
    page_title("Find", "Which questions in a list ask the same thing?")
name = middle.selectbox("List", with_wanted("list", list_names()), key="list", bind="query-params")
with right:
    strictness = searching.strictness_slider(pipeline)
with st.container(horizontal=True, vertical_alignment="center"):
    view = view_switch([GROUPS, ASK, ADD])
    if name == BUILT_IN and view != ADD:
        st.caption(f"This list is model-written and model-labelled. Bring yours under “{ADD}”.")

if view == ADD:
    adding.add_questions(name, then_show=GROUPS)
    adding.own_lists()
else:
    check_scores_new_pairs(pipeline)
    found = searching.current_groups(name, pipeline, strictness)
    groups = found.groups if found else None
    if groups and view == ASK:
        _has_this_been_asked(groups, pipeline, strictness)
    elif found and groups:
        review.summary(name, found)
        with st.container(horizontal=True, vertical_alignment="center"):
            words = st.text_input(
                "Search the list",
                placeholder="Search the list",
                icon=":material/search:",
                key="containing",
                bind="query-params",
                label_visibility="collapsed",
            )
            _export_menu(name, groups)
        review.group_cards(name, groups, words.strip())
