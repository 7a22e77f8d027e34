"""A list's groups as far as they are ready, and the background job that finds the rest."""

from typing import Any

import streamlit as st

from dqi_core import jobs
from dqi_core.duplicates.candidates import Candidates, strictness_for
from dqi_core.duplicates.find import FoundGroups, find
from dqi_core.duplicates.lists import open_list
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.review import labels_of
from dqi_core.duplicates.saved_search import saved_search, saved_version, search_and_save
from dqi_core.jobs import Job
from dqi_core.pipeline.pipeline import Pipeline
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.jobs import offer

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


def start_search(name: str) -> None:
    """Begin on a list that has just grown, in place of any job that has its earlier questions."""
    if len(open_list(name).texts) > _SHORT_LIST:
        stop_search(name)
        jobs.start(_job(name))


def stop_search(name: str) -> None:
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
