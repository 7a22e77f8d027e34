"""From an upload or pasted text to a kept list, and looking after the lists."""

from functools import partial

import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count
from dqi_core.duplicates.lists import add_to_list, list_names, open_list
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.reading import Sheet, list_with_notes, read_sheet
from dqi_core.pairs.reading import sheet_names
from dqi_core.workspace.ids import LIST
from pages.parts.duplicates.searching import start_search, stop_search
from pages.parts.shell.selection import go_to
from pages.parts.widgets.housekeeping import removed_things, rename_and_remove
from pages.parts.widgets.notices import tell
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import attempt, notes, plain_text
from pages.parts.widgets.uploads import Upload, as_file, file_upload


def add_questions(current: str, *, then_show: str) -> None:
    """Take a file or pasted text, show how it reads, and put it in a new or an existing list."""
    if is_read_only():
        plain_text("This workbench is read-only, so it keeps no new list.", "note")
        return
    left, right = st.columns(2, gap="large")
    with left:
        upload = file_upload("A text file with a question on each line, or any table")
    text = right.text_area("Or paste questions, one on each line", disabled=bool(upload))
    if not (given := upload or Upload.pasted(text)):
        return
    file_name, content, key = given
    with attempt():
        sheets = _sheet_names(key, file_name, content)
        chosen = (
            st.selectbox("Sheet", sheets, key=f"sheet_{key}", width=400) if sheets[1:] else None
        )
        key = f"{key}_{chosen}"
        sheet = _sheet(key, chosen, file_name, content)
        questions = _questions(key, _column(sheet, key), sheet)
        _preview(questions)
        is_new = upload or current not in list_names()[1:]
        suggestion = given.suggested_name(50) if is_new else current
        with st.container(horizontal=True, vertical_alignment="bottom"):
            about = "Give the name of one of your lists to add these questions to it."
            name = st.text_input("Name", suggestion, key=f"name_{key}", help=about, width=300)
            name = name.strip()
            label = "Add to that list" if name in list_names() else "Find the duplicates"
            pressed = st.button(label, type="primary", key="add_to_list")
        if pressed:
            add_to_list(name, questions, note=tell)
            start_search(name)
            go_to("find", list=name, view=then_show, containing="")


def own_lists() -> None:
    """Show each of the user's lists, with a way to remove it."""
    if names := list_names()[1:]:
        st.divider()
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center"):
            with attempt():
                plain_text(f"{name}: {count(len(open_list(name).table), 'question')}")
            rename_and_remove(LIST, name, first=partial(stop_search, name))
    removed_things(LIST)


def _column(sheet: Sheet, key: str) -> str | None:
    """By number, since two columns may have one name."""
    if len(names := sheet.names) == 1:
        return None
    number = st.selectbox(
        "The column that holds the questions",
        range(len(names)),
        sheet.likely_column(),
        lambda n: f"{n + 1}: {names[n]}",
        key=f"column_{key}",
        width=400,
    )
    return None if number is None else str(number + 1)


def _preview(questions: QuestionList) -> None:
    table = questions.table
    summary = (
        f"{count(len(table), 'row')}, with {count(len(questions.texts), 'distinct question')}."
    )
    if problems := int((table["problem"] != "").sum()):
        summary += f" {count(problems, 'row')} will be kept but cannot be grouped."
    plain_text(summary, "lead")
    data_table(table if problems else table.drop(columns="problem"), "preview", visible_rows=5)
    notes(questions.notes, most=6)


@st.cache_resource(max_entries=2, ttl="30m", show_spinner="Reading the file")
def _sheet_names(key: str, _name: str, _content: bytes) -> list[str]:
    with as_file(_name, _content) as path:
        return sheet_names(path)


@st.cache_resource(max_entries=2, ttl="30m", show_spinner="Reading the file")
def _sheet(key: str, chosen: str | None, _name: str, _content: bytes) -> Sheet:
    with as_file(_name, _content) as path:
        return read_sheet(path, sheet=chosen)


@st.cache_resource(max_entries=2, ttl="30m", show_spinner="Reading the questions")
def _questions(key: str, column: str | None, _sheet: Sheet) -> QuestionList:
    return list_with_notes(_sheet, column)
