"""Find's lists: adding and removing them, and the background search for their groups."""

from functools import partial
from typing import Any

import streamlit as st

from dqi_core import jobs
from dqi_core.base.front_end import control_title
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count
from dqi_core.duplicates.candidates import Candidates, strictness_for
from dqi_core.duplicates.find import FoundGroups, find
from dqi_core.duplicates.lists import add_to_list, list_names, open_list
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.reading import Sheet, list_with_notes, read_sheet
from dqi_core.duplicates.review import labels_of
from dqi_core.duplicates.saved_search import saved_search, saved_version, search_and_save
from dqi_core.jobs import Job
from dqi_core.pairs.reading import sheet_names
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace.ids import LIST
from pages.parts.shell.selection import current_pipeline, go_to
from pages.parts.widgets.housekeeping import removed_things, rename_and_remove
from pages.parts.widgets.jobs import offer
from pages.parts.widgets.notices import tell
from pages.parts.widgets.table_import import HEADER
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import attempt, notes, plain_text
from pages.parts.widgets.uploads import Upload, as_file, file_upload

_SHORT_LIST = 100  # questions; these are done before a job's process has loaded its models


def strictness_slider(pipeline: Pipeline) -> float:
    """Draw the slider, and return its value. It returns to the usual one when the models change."""
    usual = strictness_for(pipeline)
    shown = round(usual, 2)
    if st.session_state.get("usual_strictness", usual) != usual:
        st.session_state["strictness"] = shown
    st.session_state["usual_strictness"] = usual
    about = "Duplicates have a probability above this. Raise it for smaller and surer groups."
    chosen = st.slider(
        "Strictness", 0.0, 1.0, shown, 0.01, key="strictness", bind="query-params", help=about
    )
    return usual if chosen == shown else chosen


def current_groups(name: str, pipeline: Pipeline, strictness: float) -> FoundGroups | None:
    """Return a list's groups so far, and show or offer the job that finds the rest.

    It returns None until a long list has its first groups.
    """
    questions = open_list(name)
    with st.container():  # always one element, so that what follows keeps its place and state
        found = _saved(questions, pipeline)
        if not (found and found[1].finished) and len(questions.texts) <= _SHORT_LIST:
            with st.spinner("Looking for duplicates. This happens once."):
                search_and_save(questions, pipeline)
            found = _saved(questions, pipeline)
        if not found:
            offer(_job(name), "This list has no groups yet.", "Find the duplicates", key="find")
            if jobs.is_active(_job(name)):
                _wait_for_first_groups(questions, pipeline)
            return None
        version, candidates = found
        if not candidates.finished:
            so_far = "These groups are provisional. A probability with ≈ is still an estimate."
            offer(_job(name), so_far, "Resume", key="find")
    labels = tuple(labels_of(name, questions))
    state = version, id(questions), pipeline.alpha, labels
    return _grouped(name, state, pipeline, candidates, strictness=strictness)


def _start_search(name: str) -> None:
    """Begin on a list that has just grown, in place of any job that has its earlier questions."""
    if len(open_list(name).texts) > _SHORT_LIST:
        _stop_search(name)
        jobs.start(_job(name))


def _stop_search(name: str) -> None:
    """End every job on that list, whichever models it uses."""
    for job in jobs.all_jobs():
        if job.list_name == name:
            if jobs.is_active(job):
                jobs.cancel(job)
            jobs.forget(job)


def _job(name: str) -> Job:
    return Job(task="find", pipeline=current_pipeline(), list_name=name)


def _saved(questions: QuestionList, pipeline: Pipeline) -> tuple[str, Candidates] | None:
    version = saved_version(questions, pipeline)
    return (version, _read(version, id(questions), questions, pipeline)) if version else None


@st.fragment(run_every=1)
def _wait_for_first_groups(questions: QuestionList, pipeline: Pipeline) -> None:
    if saved_version(questions, pipeline):
        st.rerun()


# Two lists with the same questions share a saved search, so the list's identity is in each key.
@st.cache_resource(max_entries=2, show_spinner="Reading the list")
def _read(version: str, of: int, _questions: QuestionList, _pipeline: Pipeline) -> Candidates:
    return saved_search(_questions, _pipeline)


@st.cache_resource(max_entries=8, show_spinner="Grouping")
def _grouped(
    name: str, state: object, _pipeline: Pipeline, _candidates: Candidates, **options: Any
) -> FoundGroups:
    """`state` is only part of the cache's key. It names the search, α and people's corrections."""
    questions = _candidates.questions
    found = find(_pipeline, questions, list_name=name, candidates=_candidates, **options)
    assert isinstance(found, FoundGroups)
    return found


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
        header = _has_header(key) if upload else None
        key = f"{key}_{chosen}_{header}"
        sheet = _sheet(key, chosen, header, file_name, content)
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
            _start_search(name)
            go_to("find", list=name, view=then_show, containing="")


def own_lists() -> None:
    """Show each of the user's lists, with a way to remove it."""
    if names := list_names()[1:]:
        st.divider()
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center"):
            with attempt():
                plain_text(f"{name}: {count(len(open_list(name).table), 'question')}")
            rename_and_remove(LIST, name, first=partial(_stop_search, name))
    removed_things(LIST)


def _has_header(key: str) -> bool | None:
    """None leaves it to be guessed."""
    title, answers = control_title(HEADER.name), HEADER.options
    answer = st.selectbox(title, answers, None, key=f"header_{key}", placeholder="Guess", width=400)
    return None if answer is None else answer == answers[0]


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
def _sheet(key: str, chosen: str | None, header: bool | None, _name: str, _content: bytes) -> Sheet:
    with as_file(_name, _content) as path:
        return read_sheet(path, sheet=chosen, header=header)


@st.cache_resource(max_entries=2, ttl="30m", show_spinner="Reading the questions")
def _questions(key: str, column: str | None, _sheet: Sheet) -> QuestionList:
    return list_with_notes(_sheet, column)
