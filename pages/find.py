"""Finding the duplicates in a list of questions, and correcting the groups."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dqi_core.base.ids import question_id
from dqi_core.base.language import is_foreign
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count, probability
from dqi_core.drawing.html import render
from dqi_core.duplicates import review
from dqi_core.duplicates.candidates import check_scores_new_pairs
from dqi_core.duplicates.find import FoundGroups
from dqi_core.duplicates.groups import Groups
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.lists import BUILT_IN, data_set_of, list_names
from dqi_core.duplicates.matches import best_matches
from dqi_core.duplicates.questions import NONE
from dqi_core.duplicates.review import keep_pairs
from dqi_core.pairs.split import ALL
from dqi_core.pairs.writing import WRITERS
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import MERGED
from pages.parts.annotator import known_annotator
from pages.parts.question_lists import add_questions, current_groups, own_lists, strictness_slider
from pages.parts.shell.selection import (
    current_pipeline,
    go_to,
    page_title,
    view_switch,
)
from pages.parts.shell.url import with_wanted
from pages.parts.widgets.notices import acting
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.text import advise, attempt, plain_text

GROUPS, ASK, ADD = "Groups", "Has this been asked?", "Your lists"

_FILES = {"groups": "Every question, with its group", "one-each": "One question from each group"}

_GROUPS_A_PAGE, _MEMBERS_A_PAGE, _OFFERED_TO_JOIN = 10, 8, 4
_NAMELESS = "anonymous"  # who labels, until the visitor gives a name on the Label page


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
    plain_text("Yes, this has been asked." if asked else "No duplicate was found.", "heading")
    if is_foreign(text):
        plain_text("This does not look like English, so do not trust these results.", "note")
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
        "Label and `dqi adapt`."
    )
    if st.button("Keep the pairs as a data set", key="keep_pairs", width="stretch"):
        with attempt():
            preset = current_pipeline().preset
            keep_pairs(
                name, groups.candidates, replace=False, preset=preset.name if preset else None
            )
            go_to("browse", data=data, split=ALL, labels=MERGED)


def _summary(name: str, found: FoundGroups) -> None:
    """What was found, what was left out, and how it compares with any known groups."""
    groups = found.groups
    plain_text(groups.summary(), "lead")
    if found.notes:
        plain_text(" ".join(found.notes), "note")
    table, columns = groups.questions.table, groups.questions.other_columns
    if len(problems := table["problem"][table["problem"] != ""]):
        left_out = f"{count(len(problems), 'row')} cannot be grouped"
        plain_text(f"{left_out}. In row {problems.index[0] + 1:,}, {problems.iloc[0]}.", "faint")
    if not columns:
        return
    usual = found.known_groups
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = st.container()
        with st.popover("Known groups", type="tertiary", icon=":material/rule:"):
            known = st.selectbox(
                "A column that has the true groups, to measure against",
                columns,
                columns.index(usual) if usual else None,
                key=f"known_{name}",
            )
    if known:
        with sentence:
            plain_text(groups.scores_against(known).sentence(known), "faint")


def _group_cards(name: str, groups: Groups, words: str) -> None:
    """Show the groups that have duplicates or, given `words`, all the groups that contain them."""
    numbers = groups.containing(words) if words else groups.sizes.index[groups.sizes > 1].tolist()
    if words and not numbers:
        plain_text(f"No question contains “{words}”.", "note")
    cards = st.container()
    page = _rows_of_page(len(numbers), _GROUPS_A_PAGE, key="groups", bind="query-params")
    for number in numbers[page]:
        with cards.container(border=True, gap="xxsmall"):
            _card(name, groups, number)


def _card(name: str, groups: Groups, number: int) -> None:
    members, texts = groups.members_of(number), groups.questions.texts
    central, others = members.index[0], members[1:]
    key = question_id(texts[central])
    with _row():
        detail = f"Group {number}, {_size(groups, number)}"
        _question(groups, central, central=True, detail=detail)
        if not is_read_only() and len(groups.sizes) > 1:
            _join_menu(name, groups, number, key)
    rows = st.container(gap="xxsmall")
    shown = others[_rows_of_page(len(others), _MEMBERS_A_PAGE, key=f"members_{key}")]
    for member in shown.index:
        with rows, _row():
            _member(name, groups, others, member)


def _member(name: str, groups: Groups, others: pd.DataFrame, member: int) -> None:
    row, texts = others.loc[member].to_dict(), groups.questions.texts
    key, match = question_id(texts[member]), row["match"]
    score = f"≈{probability(row['p'])}" if row["estimated"] else probability(row["p"])
    detail = "" if match in (row["central"], NONE) else f"compared with “{texts[match]}”"
    _question(groups, member, score="joined" if row["labelled"] else score, detail=detail)
    if st.button("Compare", f"compare_{key}", type="tertiary", icon=":material/compare_arrows:"):
        partners = others["match"].mask(others["match"] == NONE, others["central"])
        pairs = {"question1": [texts[n] for n in partners], "label": None}
        pairs["question2"] = [texts[n] for n in others.index]
        open_in_compare(pd.DataFrame(pairs), others.index.tolist().index(member))
    if not is_read_only():
        st.button(
            "Not the same",
            f"remove_member_{key}",
            type="tertiary",
            icon=":material/call_split:",
            on_click=_labelling(name, review.split(groups, member), groups, "Split it off."),
        )


def _join_menu(name: str, groups: Groups, number: int, key: str) -> None:
    menu = st.popover(
        "Join", type="tertiary", icon=":material/call_merge:", key=f"join_{key}", on_change="rerun"
    )
    if not menu.open:
        return
    with menu, st.container(width=520):
        words = st.text_input(
            "Join this group with another", placeholder="Search for it", key=f"other_{key}"
        )
        among = groups.containing(words.strip()) if words.strip() else None
        for other in groups.closest_to(number, _OFFERED_TO_JOIN, among):
            central = groups.members_of(other).index[0]
            labels = review.join(name, groups, number, other)
            with _row():
                _question(groups, central, detail=_size(groups, other))
                st.button(
                    "Join",
                    f"join_{key}_{question_id(groups.questions.texts[central])}",
                    on_click=_labelling(name, labels, groups, "Joined the two groups."),
                )


def _labelling(name: str, labels: list[Label], groups: Groups, done: str) -> Callable[[], None]:
    whose = (name, known_annotator() or _NAMELESS, groups.questions, labels)
    return acting(review.save, *whose, done=done, undo=partial(review.take_back, *whose))


def _rows_of_page(items: int, size: int, **options: Any) -> slice:
    """Unlike a table's page control, this keeps its place when a correction changes the count."""
    pages = -(-items // size)
    page = st.pagination(pages, **options) if pages > 1 else 1
    return slice((page - 1) * size, page * size)


def _size(groups: Groups, number: int) -> str:
    return count(int(groups.sizes[number]), "question")


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", wrap=False)


def _question(
    groups: Groups, number: int, *, central: bool = False, score: str = "", detail: str = ""
) -> None:
    text, repeats = groups.questions.texts[number], groups.questions.repeats[number]
    values = {"central": central, "score": score, "detail": detail}
    st.html(render("member", text=text, repeats=repeats, **values))


pipeline = current_pipeline()
left, middle, right = st.columns([7, 3, 4], gap="large", vertical_alignment="center")
with left:
    page_title("Find", "Which questions in a list ask the same thing?")
name = middle.selectbox("List", with_wanted("list", list_names()), key="list", bind="query-params")
with right:
    strictness = strictness_slider(pipeline)
with st.container(horizontal=True, vertical_alignment="center"):
    view = view_switch([GROUPS, ASK, ADD])
    if name == BUILT_IN and view != ADD:
        st.caption(f"This list is model-written and model-labelled. Bring yours under “{ADD}”.")

if view == ADD:
    add_questions(name, then_show=GROUPS)
    own_lists()
else:
    check_scores_new_pairs(pipeline)
    found = current_groups(name, pipeline, strictness)
    groups = found.groups if found else None
    if groups and view == ASK:
        _has_this_been_asked(groups, pipeline, strictness)
    elif found and groups:
        _summary(name, found)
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
        _group_cards(name, groups, words.strip())
