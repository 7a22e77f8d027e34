"""Dividing a queue among people, and their progress, on the Label page."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dqi_core.annotation import assignments, parse_queues, queues
from dqi_core.annotation.assignments import ASSIGNED, Assignment, Work
from dqi_core.base.wording import count
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.judgements import annotators
from pages.parts.labelling import pairs_in_queue, split_choice
from pages.parts.parsing import chosen_queue, queue_choice
from pages.parts.shell import controls
from pages.parts.widgets.notices import acting, tell
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import attempt, plain_text

_WORK: dict[str, Work] = {"Questions to parse": "parses", "Pairs to label": "pairs"}


def team(selection: Selection, who: str | None) -> None:
    """Each assignment's progress, beside the form that makes one."""
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Progress", anchor=False)
        if not (found := assignments.assignments(selection.data)):
            plain_text(f"No work on {selection.data} has been divided yet.", "note")
        for assignment in reversed(found):
            with st.container(border=True):
                _progress(selection.data, assignment, can_end=bool(who))
    if who:
        with right, attempt():
            _form(selection, who)


def _progress(data: str, assignment: Assignment, *, can_end: bool) -> None:
    name, shares = assignment.name, assignment.shares.values()
    items = len({item for share in shares for item in share})
    what = count(items, "pair" if assignment.work == "pairs" else "question")
    with st.container(horizontal=True, vertical_alignment="center"):
        plain_text(name, "heading")
        again = partial(assignments.restore, data, assignment)
        end = acting(assignments.withdraw, data, name, done=f"Ended “{name}”.", undo=again)
        st.button("End it", f"end_{name}", on_click=end, disabled=not can_end, type="tertiary")
    twice = sum(map(len, shares)) - items
    plain_text(f"{what}, {twice:,} of them for two people. Divided by {assignment.by}.", "faint")
    table = assignments.progress(data, assignment)
    bar = st.column_config.ProgressColumn(format="percent", step=0.01, min_value=0, max_value=1)
    table = table.assign(progress=table["done"] / table["assigned"])
    data_table(table, f"progress-{name}", columns={"progress": bar})


def _form(selection: Selection, who: str) -> None:
    st.subheader("Divide a queue", anchor=False)
    work = _WORK[controls.switch("Work", "work", list(_WORK))]
    if work == "parses":
        queue, wanted = queue_choice(list(parse_queues.QUEUES))
    else:
        names = queues.divisible_queues(selection.data)
        queue, wanted = controls.select("Queue", "queue", names), ""
        selection = replace(selection, split=split_choice(queue, selection.data))
    with st.form("divide", border=False):
        people = st.multiselect(
            "People", annotators(), accept_new_options=True, placeholder="Choose or type names"
        )
        most = st.number_input("How many, from the top of the queue", 1, 100_000, 200, 50)
        about = "Two people get each of these, so that their agreement can be measured."
        overlap = st.slider("Overlap", 0, 100, 20, 5, "%d%%", help=about)
        name = st.text_input("Name", placeholder=f"{queue} {wanted}".strip()).strip()
        if not st.form_submit_button("Divide", type="primary"):
            return
    if work == "parses":
        items = chosen_queue(queue, wanted, selection, who).texts
    else:
        items = pairs_in_queue(queue, selection, who).index.tolist()
    name = name or f"{queue} {wanted}".strip()[:100]
    made = assignments.assign(
        selection.data, name, work, items[:most], people, overlap=overlap / 100, by=who
    )
    view = "Parse" if work == "parses" else "Label"
    tell(f"Divided among {', '.join(made.shares)}. Each finds it under {view}, as “{ASSIGNED}”.")
    st.rerun()
