"""Find's lists: adding and removing them, and the background search for their groups."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dqi_core import jobs
from dqi_core.base.front_end import control_title
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.changes import is_later_export, with_rows
from dqi_core.duplicates.find import FoundGroups, find
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.lists import (
    add_to_list,
    can_undo,
    list_names,
    list_version,
    open_list,
    undo_change,
)
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.reading import Sheet, list_in, read_sheet
from dqi_core.duplicates.review import labels_of
from dqi_core.duplicates.saved_search import saved_search, saved_version, search_and_save
from dqi_core.jobs import Job
from dqi_core.pairs.reading import sheet_names
from dqi_core.workspace.ids import LIST
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.housekeeping import removed_things, rename_and_remove
from pages.parts.widgets.jobs import offer
from pages.parts.widgets.notices import acting, progress_bar, tell
from pages.parts.widgets.table_import import HEADER
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import attempt, notes, plain_text
from pages.parts.widgets.uploads import Upload, as_file, file_upload

_SHORT_LIST = 100  # questions; these are done before a job's process has loaded its models
_MOST_ENCODED_HERE = 5_000  # a longer list's vectors are left to its job


def strictness_slider(usual: float) -> float | None:
    """Draw the slider, and return its value, or None while it is at the usual one.

    It returns to the usual one when that changes, with the models or the view.
    """
    shown = round(usual, 2)
    url.reset_on_change("strictness", usual)
    about = "Duplicates have a probability above this. Raise it for fewer and surer ones."
    chosen = controls.slider("Strictness", "strictness", shown, (0.0, 1.0), 0.01, help=about)
    return None if chosen == shown else chosen


def current_index(name: str, settings: Settings) -> QuestionIndex | None:
    """Return the list's index. For a long list, offer its job and return None until it runs."""
    questions = open_list(name)
    if len(questions.texts) > _MOST_ENCODED_HERE and not saved_version(questions, settings):
        _offer_search(name, questions, settings)
        return None
    index = _encoded(id(questions), settings.known_groups, questions, settings)
    return replace(index, settings=settings, labels=labels_of(name, questions))


def current_groups(name: str, settings: Settings) -> FoundGroups | None:
    """Return a list's groups so far, and show or offer the job that finds the rest.

    It returns None until a long list has its first groups.
    """
    questions, state = open_list(name), (settings.pipeline.alpha, settings.grouping_cut)
    is_short = len(questions.texts) <= _SHORT_LIST
    with st.container():  # always one element, so that what follows keeps its place and state
        if not (is_short or saved_version(questions, settings)):
            _offer_search(name, questions, settings)
            return None
        index = current_index(name, settings)
        assert index is not None
        saved = _saved(index)
        if is_short and not (saved and saved[1].is_enough(*state)):
            usual = replace(index, settings=replace(settings, strictness=None))
            with progress_bar() as progress:
                search_and_save(usual, progress, every_score=True)
            saved = _saved(index)
        assert saved is not None
        version, candidates = saved
        if not candidates.is_enough(*state):
            so_far = "These groups are provisional. A probability with ≈ is still an estimate."
            offer(_job(name), so_far, "Resume", key="find")
    chosen = settings.strictness, settings.known_groups
    return _grouped((version, id(questions), state, chosen, index.labels), index, candidates)


def _offer_search(name: str, questions: QuestionList, settings: Settings) -> None:
    offer(_job(name), "This list has no groups yet.", "Find the duplicates", key="find")
    if jobs.is_active(_job(name)):
        _wait_for_first_groups(questions, settings)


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


def _saved(index: QuestionIndex) -> tuple[str, Candidates] | None:
    version = saved_version(index.questions, index.settings)
    return (version, _read(version, id(index.questions), index)) if version else None


@st.fragment(run_every=1)
def _wait_for_first_groups(questions: QuestionList, settings: Settings) -> None:
    if saved_version(questions, settings):
        st.rerun()


# An open list is one object for as long as it is unchanged, so its identity is in each key.
@st.cache_resource(max_entries=3, show_spinner="Reading the list")
def _encoded(
    of: int, known_groups: str | None, _questions: QuestionList, _settings: Settings
) -> QuestionIndex:
    return QuestionIndex.of(_questions, _settings)


@st.cache_resource(max_entries=2, show_spinner="Reading the list")
def _read(version: str, of: int, _index: QuestionIndex) -> Candidates:
    return saved_search(_index)


@st.cache_resource(max_entries=8, show_spinner="Grouping")
def _grouped(state: object, _index: QuestionIndex, _candidates: Candidates) -> FoundGroups:
    """`state` is only the cache's key. It names the search, the settings and the corrections."""
    return find(_index, candidates=_candidates)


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
        belongs = current in list_names()[1:] and (
            not upload or is_later_export(open_list(current), questions)
        )
        suggestion = current if belongs else given.suggested_name(50)
        about = "Give the name of one of your lists to add these questions to it."
        name = st.text_input("Name", suggestion, key=f"name_{key}", help=about, width=300).strip()
        label, changes_it = "Find the duplicates", True
        if exists := name in list_names()[1:]:
            addition = with_rows(open_list(name), questions)
            plain_text(addition.summary(), "lead")
            label, changes_it = "Add to that list", bool(addition.added or addition.updated)
        if st.button(label, type="primary", key="add_to_list"):
            addition = add_to_list(name, questions, note=tell)
            if exists and changes_it:
                tell(addition.summary(), undo=partial(_undo, name, list_version(name)))
            _start_search(name)
            url.go_to("find", list=name, view=then_show, containing=None)


def _undo(name: str, version: str) -> None:
    undo_change(name, seen=version)
    _stop_search(name)


def own_lists() -> None:
    """Show each of the user's lists, with a way to remove it."""
    if names := list_names()[1:]:
        st.divider()
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center"):
            with attempt():
                plain_text(f"{name}: {count(len(open_list(name).table), 'question')}")
                if can_undo(name) and not is_read_only():
                    undo = acting(_undo, name, list_version(name), done="Undone.")
                    st.button(
                        "Undo the last change", f"undo_{name}", on_click=undo, type="tertiary"
                    )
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
    notes(questions.cautions, most=6)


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
    return list_in(_sheet, column)
