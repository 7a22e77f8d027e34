"""Finding the duplicates in a list of questions, and correcting the groups."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dqi_core.base.ids import question_id
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count, probability
from dqi_core.drawing.html import render
from dqi_core.duplicates import review
from dqi_core.duplicates.find import FoundGroups
from dqi_core.duplicates.groups import Groups
from dqi_core.duplicates.index import Settings
from dqi_core.duplicates.known_groups import known_column
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.lists import BUILT_IN, data_set_of, list_names, open_list
from dqi_core.duplicates.questions import NONE
from dqi_core.duplicates.review import keep_pairs
from dqi_core.pairs.columns import NO_COLUMN
from dqi_core.pairs.split import ALL
from dqi_core.pairs.writing import WRITERS
from dqi_core.pipeline.selection import MERGED
from pages.parts.annotator import known_annotator
from pages.parts.lookup import has_this_been_asked, measure
from pages.parts.question_lists import (
    add_questions,
    current_groups,
    current_index,
    own_lists,
    strictness_slider,
)
from pages.parts.shell import controls, url
from pages.parts.shell.controls import with_wanted
from pages.parts.shell.selection import (
    current_pipeline,
    page_title,
    view_switch,
)
from pages.parts.widgets.notices import acting
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.text import advise, attempt, plain_text

GROUPS, ASK, MEASURE, ADD = "Groups", "Has this been asked?", "Measure", "Your lists"

_GROUPS_A_PAGE, _MEMBERS_A_PAGE, _OFFERED_TO_JOIN = 10, 8, 4
_NAMELESS = "anonymous"  # who labels, until the visitor gives a name on the Label page


def _known_groups_menu(name: str) -> str | None:
    """Offer the list's columns, and return the choice as `Settings.known_groups` takes it."""
    if not (columns := open_list(name).other_columns):
        return None
    choices = list(dict.fromkeys([*columns, NO_COLUMN]))
    with st.popover("Known groups", type="tertiary", icon=":material/rule:"):
        return controls.select(
            "The column that says which questions share an answer",
            f"known_{name}",
            choices,
            known_column(columns) or NO_COLUMN,
            help="The groups are measured against it, and a look-up learns from it.",
        )


def _export_menu(name: str, found: FoundGroups) -> None:
    """Draw the downloads. They wait for the search, so that no estimate passes for a score."""
    is_chosen = found.index.settings.strictness is not None
    fewer = "One question from each group" if is_chosen else "Without the sure duplicates"
    files = {
        "groups": ("Every question, with its group", lambda: found.table),
        "one-each": (fewer, lambda: found.kept),
        "dropped": ("The questions that this drops", lambda: found.dropped),
    }
    with st.popover("Download", icon=":material/download:", disabled=found.groups.provisional):
        suffix = st.segmented_control("Format", list(WRITERS), default=".csv", required=True)
        for kind, (label, table) in files.items():
            st.download_button(
                label,
                partial(_content, table, suffix),
                f"{name}-{kind}{suffix}",
                on_click="ignore",
                width="stretch",
            )
        if not is_read_only():
            _keep_as_data_set(name, found)


def _content(table: Callable[[], pd.DataFrame], suffix: str) -> bytes:
    return WRITERS[suffix](table())


def _keep_as_data_set(name: str, found: FoundGroups) -> None:
    data = data_set_of(name)
    advise(
        f"As the data set `{data}`, the candidate pairs and your labels work in Browse, Frames, "
        "Label and `dqi adapt`."
    )
    if st.button("Keep the pairs as a data set", key="keep_pairs", width="stretch"):
        with attempt():
            preset = current_pipeline().preset
            keep_pairs(name, found, replace=False, preset=preset.name if preset else None)
            url.go_to("browse", data=data, split=ALL, labels=MERGED)


def _summary(found: FoundGroups) -> None:
    """What was found, what was left out, and how it compares with any known groups."""
    plain_text(found.summary(), "lead")
    if found.notes:
        plain_text(" ".join(found.notes), "note")
    table = found.index.questions.table
    if len(problems := table["problem"][table["problem"] != ""]):
        left_out = f"{count(len(problems), 'row')} cannot be grouped"
        plain_text(f"{left_out}. In row {problems.index[0] + 1:,}, {problems.iloc[0]}.", "faint")
    if found.pairwise and found.index.known_column:
        plain_text(found.pairwise.sentence(found.index.known_column), "faint")


def _groups(name: str, found: FoundGroups) -> None:
    _summary(found)
    with st.container(horizontal=True, vertical_alignment="center"):
        words = controls.text(
            "Search the list",
            "containing",
            placeholder="Search the list",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        _export_menu(name, found)
    _group_cards(name, found, words.strip())


def _group_cards(name: str, found: FoundGroups, words: str) -> None:
    """Show the groups that have duplicates or, given `words`, all the groups that contain them."""
    groups = found.groups
    numbers = groups.containing(words) if words else groups.sizes.index[groups.sizes > 1].tolist()
    if words and not numbers:
        plain_text(f"No question contains “{words}”.", "note")
    cards = st.container()
    url.reset_on_change("groups", (name, words))
    page = _rows_of_page(len(numbers), _GROUPS_A_PAGE, "groups")
    for number in numbers[page]:
        with cards.container(border=True, gap="xxsmall"):
            _card(name, found, number)


def _card(name: str, found: FoundGroups, number: int) -> None:
    groups = found.groups
    members, texts = groups.members_of(number), groups.questions.texts
    central, others = members.index[0], members[1:]
    key = question_id(texts[central])
    with _row():
        detail = f"Group {number}, {_size(groups, number)}"
        _question(groups, central, central=True, detail=detail)
        if not is_read_only() and len(groups.sizes) > 1:
            _join_menu(name, found, number, key)
    rows = st.container(gap="xxsmall")
    shown = others[_rows_of_page(len(others), _MEMBERS_A_PAGE, f"members_{key}")]
    for member in shown.index:
        with rows, _row():
            _member(name, groups, others, member)


def _member(name: str, groups: Groups, others: pd.DataFrame, member: int) -> None:
    row, texts = others.loc[member].to_dict(), groups.questions.texts
    key, match = question_id(texts[member]), row["match"]
    score = "" if match == NONE else probability(row["p"])
    score = f"≈{score}" if row["estimated"] else score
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


def _join_menu(name: str, found: FoundGroups, number: int, key: str) -> None:
    menu = st.popover(
        "Join", type="tertiary", icon=":material/call_merge:", key=f"join_{key}", on_change="rerun"
    )
    if not menu.open:
        return
    groups = found.groups
    with menu, st.container(width=520):
        words = st.text_input(
            "Join this group with another", placeholder="Search for it", key=f"other_{key}"
        )
        among = groups.containing(words.strip()) if words.strip() else None
        for other in groups.closest_to(number, _OFFERED_TO_JOIN, among):
            central = groups.members_of(other).index[0]
            labels = review.join(groups, found.index.labels, number, other)
            save = _labelling(name, labels, groups, "Joined the two groups.")
            with _row():
                _question(groups, central, detail=_size(groups, other))
                st.button(
                    "Join",
                    f"join_with_{key}_{question_id(groups.questions.texts[central])}",
                    on_click=partial(_join_once, f"join_{key}", save),
                )


def _join_once(menu: str, save: Callable[[], None]) -> None:
    """Close the menu, or a second click would join whichever group took this one's place in it."""
    st.session_state[menu] = False
    save()


def _labelling(name: str, labels: list[Label], groups: Groups, done: str) -> Callable[[], None]:
    whose = (name, known_annotator() or _NAMELESS, groups.questions, labels)
    return acting(review.save, *whose, done=done, undo=partial(review.take_back, *whose))


def _rows_of_page(items: int, size: int, key: str) -> slice:
    """Unlike a table's page control, this keeps its place when a correction changes the count."""
    pages = -(-items // size)
    page = controls.page_number(key, pages) if pages > 1 else 1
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
with middle:
    name = controls.select("List", "list", with_wanted("list", list_names()))
with st.container(horizontal=True, vertical_alignment="center"):
    view = view_switch([GROUPS, ASK, MEASURE, ADD])
    known_groups = _known_groups_menu(name) if view != ADD else None
    if name == BUILT_IN and view != ADD:
        st.caption(f"This list is model-written and model-labelled. Bring yours under “{ADD}”.")

if view == ADD:
    add_questions(name, then_show=GROUPS)
    own_lists()
elif view in (ASK, MEASURE):
    with right:
        strictness = strictness_slider(pipeline.threshold)
    if (index := current_index(name, Settings(pipeline, strictness, known_groups))) is not None:
        if view == ASK:
            has_this_been_asked(index)
        else:
            measure(name, index, lists_view=ADD)
else:
    with right:
        strictness = strictness_slider(Settings(pipeline).grouping_cut)
    if found := current_groups(name, Settings(pipeline, strictness, known_groups)):
        _groups(name, found)
