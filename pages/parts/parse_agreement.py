"""Agreement on parses and their adjudication, on the Label page."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from dqi_core.annotation.parse_agreement import ParseAgreement, parse_agreement
from dqi_core.annotation.parse_queues import AdjudicationDraft
from dqi_core.base.ids import question_id
from dqi_core.drawing.html import render
from dqi_core.frames.differences import side_by_side
from dqi_core.frames.parse import Parse
from dqi_core.workspace import corrections
from dqi_core.workspace.corrections import ParsedQuestion
from dqi_core.workspace.datasets import dataset_info
from pages.parts.parse_card import parse_card
from pages.parts.shell import controls
from pages.parts.widgets.components import component
from pages.parts.widgets.notices import acting, tell
from pages.parts.widgets.tables import data_table, page_of
from pages.parts.widgets.text import attempt, notes, plain_text

_PAGE = 10


def parse_agreement_and_disputes(data: str, who: str | None) -> None:
    """The figures, and the questions on which people differ, with buttons to adjudicate."""
    with st.container(horizontal=True):
        people = controls.select_many(
            "Between", "between", corrections.parsers(), placeholder="Everyone", width=320
        )
        scope = controls.select(
            "On the questions of",
            "questions_of",
            ["This data set", "Every data set, and typed ones"],
            width=320,
        )
    version = corrections.corrections_state(), dataset_info(data).digest
    found = _agreement(data if scope == "This data set" else None, tuple(people), version)
    plain_text(found.summary, "lead")
    notes(found.notes)
    if found.questions:
        st.html(render("table", table=found.cells()))
        st.caption(
            "Each is 1 for perfect agreement. Spans must have the same words. Names and dates are "
            "left out, and an adjudication changes no figure."
        )
    if len(found.confusions):
        st.subheader("The commonest confusions", anchor=False)
        titles = {"one": "One said", "other": "The other said"}
        data_table(found.confusions, "confusions", columns=titles, visible_rows=5)
    if found.disputed:
        _disputes(found, who)


def others_parses(mine: Parse, who: str) -> None:
    """A switch that shows what other people made of this question, beside the visitor's parse."""
    found = corrections.parsed_questions().get(mine.text, ParsedQuestion())
    others = {name: parse for name, parse in found.own.items() if name != who}
    if found.adjudicator and found.adjudicated != mine:
        plain_text("This question has been adjudicated, so another parse may count.", "faint")
    if found.adjudicated:
        others["Adjudicated"] = found.adjudicated
    if others and st.toggle("Show other people's parses", key=f"others_{question_id(mine.text)}"):
        _side_by_side({"Yours": mine, **others})


@st.cache_resource(max_entries=4, show_spinner="Comparing the parses")
def _agreement(data: str | None, people: tuple[str, ...], version: object) -> ParseAgreement:
    return parse_agreement(data, people)


def _disputes(found: ParseAgreement, who: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Adjudication", anchor=False)
        decided = controls.toggle("Show the adjudicated ones", "adjudicated")
    waiting = set(found.unadjudicated)
    texts = [text for text in found.disputed if (text in waiting) != decided]
    if not texts:
        plain_text("None is adjudicated yet." if decided else "All are adjudicated.", "note")
    for text in texts[page_of(len(texts), "adjudication", _PAGE, listing=decided)]:
        with st.container(border=True, key=f"dispute_{question_id(text)}"):
            _dispute(text, corrections.parsed_questions()[text], who)


def _dispute(text: str, found: ParsedQuestion, who: str | None) -> None:
    plain_text(text, "lead")
    parses, id_ = dict(sorted(found.own.items())), question_id(text)
    _side_by_side(parses | ({"Adjudicated": found.adjudicated} if found.adjudicated else {}))
    decide = partial(corrections.adjudicate, text, who=who or "", seen=found)
    if found.adjudicator:
        with st.container(horizontal=True, vertical_alignment="center"):
            reopen = acting(decide, None, done=f"“{text}” is open again.")
            st.button("Open it again", f"reopen_{id_}", disabled=not who, on_click=reopen)
            kept = "" if found.adjudicated else ", in favour of the parser's parse"
            plain_text(f"Adjudicated by {found.adjudicator}{kept}.", "faint")
        return
    draft: AdjudicationDraft | None = st.session_state.get("adjudication")
    if draft and draft.parse.text == text:
        _editor(draft)
        return
    for column, (name, parse) in zip(st.columns(len(parses) + 1)[1:], parses.items(), strict=True):
        with column, st.container(horizontal=True):
            take = acting(decide, parse, done=f"Took {name}'s parse of “{text}”.")
            st.button("Take this one", f"take_{id_}_{name}", disabled=not who, on_click=take)
            edit = partial(_start_editing, parse, who or "", found)
            st.button(
                "Edit", f"edit_{id_}_{name}", disabled=not who, on_click=edit, type="tertiary"
            )


def _start_editing(parse: Parse, who: str, seen: ParsedQuestion) -> None:
    st.session_state["adjudication"] = AdjudicationDraft(parse, who, seen)


@st.fragment
@attempt()
def _editor(draft: AdjudicationDraft) -> None:
    if draft.is_stored:
        tell(f"Adjudicated “{draft.parse.text}”.")
    else:
        parse_card(draft)
    if draft.is_stored or st.button("Cancel", type="tertiary"):
        st.session_state.pop("adjudication", None)
        st.rerun()


def _side_by_side(parses: Mapping[str, Parse]) -> None:
    listed = list(parses.values())
    data = {"names": list(parses), "rows": side_by_side(listed)}
    component("side_by_side", data=data, key=f"side_by_side_{question_id(listed[0].text)}")
