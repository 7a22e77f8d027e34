"""The Label page: labelling pairs and parsing questions, alone or with others."""

from functools import partial

import pandas as pd
import streamlit as st

from dqi_core.annotation.agreement import Agreement, agreement, kappa_table, summary
from dqi_core.annotation.parse_agreement import parsed_in
from dqi_core.base.wording import count
from dqi_core.drawing.html import render
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import judgements
from dqi_core.workspace.judgements import Judgement, Verdict
from pages.parts.adapting import adapt_button
from pages.parts.annotator import annotator, shown_to_annotator
from pages.parts.label_files import export_and_import
from pages.parts.labelling import labelling
from pages.parts.parse_agreement import parse_agreement_and_disputes
from pages.parts.parsing import parsing
from pages.parts.shell import controls
from pages.parts.shell.selection import current_selection, page_title, view_switch
from pages.parts.team import team
from pages.parts.widgets.notices import acting
from pages.parts.widgets.pair_list import open_row
from pages.parts.widgets.tables import data_table, page_of, row_order
from pages.parts.widgets.text import plain_text

_PAGE = 10
_CHOICES: dict[str, Verdict] = {"Duplicate": "duplicate", "Not duplicate": "not duplicate"}

_COLUMNS = {
    "question1": st.column_config.TextColumn("Question 1", width=260),
    "question2": st.column_config.TextColumn("Question 2", width=260),
    "verdict": "Your label",
    "note": "Note",
    "cause": "Error cause",
    "saw": "Had seen",
    "time": "Time (UTC)",
}


def _agreement(selection: Selection, who: str | None) -> None:
    """Agreement on labels or on parses. It opens on the parses if the data set has only those."""
    data = selection.data
    on_parses = not agreement(data).labels and bool(parsed_in(data))
    kinds = ["Labels", "Parses"]
    kind = controls.switch("Agreement on", "on", kinds, kinds[int(on_parses)], pin=True)
    if kind == "Parses":
        parse_agreement_and_disputes(data, who)
    else:
        _agreement_and_disputes(selection, who)


def _agreement_and_disputes(selection: Selection, who: str | None) -> None:
    """The figures, and the disputed pairs with buttons to settle them."""
    found = agreement(selection.data)
    plain_text(summary(found), "lead")
    if not (table := kappa_table(found)).empty:
        data_table(table, "agreement")
        st.caption(
            "κ and α are 1 for perfect agreement and 0 for what chance would give. They cover all "
            "splits, and unsure and skip count as no label. To evaluate or train on the settled "
            "labels, choose them in the sidebar."
        )
    if len(found.disputed) or len(found.decided):
        _disputes(selection.data, found, who)


def _disputes(data: str, found: Agreement, who: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Disagreements", anchor=False)
        settled = controls.toggle("Show the settled ones", "settled")
    pairs = found.decided if settled else found.unsettled
    pairs = pairs[page_of(len(pairs), "disputes", _PAGE, listing=(data, settled))]
    said, decided = (
        table[table["pair_id"].isin(pairs) & (table["verdict"] != "")]
        for table in (judgements.judgements(data), judgements.settlements(data))
    )
    for pair in pairs:
        shown_to_annotator(pair, ["labels"])
        settlement = decided[decided["pair_id"] == pair]
        with st.container(border=True):
            _dispute(data, said[said["pair_id"] == pair], settlement, who)


def _dispute(data: str, rows: pd.DataFrame, decided: pd.DataFrame, who: str | None) -> None:
    pair, first, second = pd.concat([rows, decided]).iloc[0][["pair_id", "question1", "question2"]]
    plain_text(first, "lead")
    plain_text(second, "lead")
    table = rows[["who", "verdict", "cause", "note", "saw"]].rename(columns={"saw": "had seen"})
    st.html(render("table", table=table))
    seen = "".join(decided["verdict"])
    choices: dict[str, Verdict | None] = {**_CHOICES} if decided.empty else {"Open it again": None}
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, verdict in choices.items():
            choice = Judgement(question1=first, question2=second, verdict=verdict)
            settle = partial(judgements.settle, data, who or "", choice, seen=seen)
            done = f"Settled “{first}” as {verdict}." if verdict else f"“{first}” is open again."
            key = f"settle_{label}_{pair}"
            st.button(label, key, disabled=not who, on_click=acting(settle, done=done))
        if not decided.empty:
            plain_text(
                f"Settled as {decided['verdict'].iloc[0]} by {decided['who'].iloc[0]}.", "faint"
            )


def _my_labels(data: str, who: str) -> None:
    """List this person's labels, the latest first."""
    mine = judgements.judgements(data, who=who)
    mine = mine[(mine[["verdict", "note", "cause"]] != "").any(axis=1)]
    if mine.empty:
        plain_text(f"{who} has not labelled any pair of {data} yet.", "note")
        return
    given = mine.loc[mine["verdict"] != "", "verdict"].value_counts()
    counts = ", ".join(f"{number:,} {verdict}" for verdict, number in given.items())
    total = f"{who} has labelled {count(int(given.sum()), 'pair')} of {data}"
    plain_text(f"{total}: {counts}." if counts else f"{total}.", "lead")
    table = mine.sort_values("time", ascending=False)[list(_COLUMNS)]
    table = table.assign(time=table["time"].str[:16].str.replace("T", " "))
    hint = "Click a pair to open it in Compare, where you can change its label."
    clicked = data_table(table, "my-labels", columns=_COLUMNS, on_click=hint, wrap=True)
    if clicked is not None:
        open_row(table.assign(label=None), row_order(table, "my-labels"), clicked)


page_title("Label", "Every judgement is saved at once. The file's own labels are never changed.")
selection = current_selection()

with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = view_switch(["Label", "Parse", "My labels", "Agreement", "Team", "Export and import"])
    button = st.container(width="content")
    who = annotator()
if view != "Parse":
    adapt_button(selection, button, annotated=True)

if view == "Agreement":
    _agreement(selection, who)
elif view == "Team":
    team(selection, who)
elif who and view == "Parse":
    parsing(selection, who)
elif view == "Export and import":
    export_and_import(selection, who)
elif who and view == "My labels":
    _my_labels(selection.data, who)
elif who:
    labelling(selection, who)
