"""Find's look-ups: one typed question, and a measure of how well a list answers known queries."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from dqi_core.base.wording import probability
from dqi_core.drawing.html import render
from dqi_core.duplicates.index import QuestionIndex
from dqi_core.duplicates.lists import list_names, open_list
from dqi_core.duplicates.lookup import FoundMatches, look_up
from dqi_core.duplicates.lookup_scores import LookupScores, cut_chart
from dqi_core.duplicates.matches import ask
from pages.parts.shell import controls, url
from pages.parts.shell.controls import with_wanted
from pages.parts.widgets.charts import clickable_chart
from pages.parts.widgets.notices import progress_bar
from pages.parts.widgets.pair_list import open_in_compare, open_row
from pages.parts.widgets.tables import chosen_row, data_table, row_order
from pages.parts.widgets.text import notes, plain_text


def has_this_been_asked(index: QuestionIndex) -> None:
    """A box for the question, and each match with its verdict and its reason."""
    text = controls.text("Your question", "question", placeholder="Type a question and press Enter")
    if not text.strip():
        return
    with st.spinner("Comparing"):
        answer = ask(index, text)
        explained = answer.explained()
    plain_text(answer.heading, "heading")
    for note in answer.notes:
        plain_text(note, "note")
    shown = "These are the nearest questions."
    if index.teacher:
        shown = (
            f"These are the likeliest answers in “{index.known_column}”, by their nearest wordings."
        )
    plain_text(f"{shown} In each reason, yours is the first.", "faint")
    pairs = pd.DataFrame({"question1": text, "question2": answer.texts, "label": None})
    for place, match in enumerate(explained):
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.html(render("match", match=match, score=probability(match.confidence)))
            if match.group:
                st.container(width="content").html(
                    render("text", parts=[match.group], style="faint")
                )
            icon = ":material/compare_arrows:"
            if st.button("Compare", f"compare_match_{place}", type="tertiary", icon=icon):
                open_in_compare(pairs, place)


def measure(name: str, index: QuestionIndex, *, lists_view: str) -> None:
    """Look up another list's queries in this one, and show how many get their right answer."""
    others = with_wanted("queries", [other for other in list_names()[1:] if other != name])
    needs = (
        "To measure this list's answers, you need a list of queries. Both must have a column of "
        "known groups, such as “intent”, which is empty for a query with no answer. Add the "
        f"queries under “{lists_view}”."
    )
    chosen = controls.select_or_none(
        "Queries", "queries", others, placeholder="Choose one of your lists", width=360
    )
    if chosen is None:
        plain_text(needs, "note")
        return
    found = _looked_up(index, chosen)
    if found.scores is None:
        plain_text(needs, "note")
        return
    # The look-up may have been made at another strictness.
    scores, cut = replace(found.scores, index=index), index.settings.cut
    left, right = st.columns(2, gap="large")
    with left:
        plain_text(scores.summary(cut), "lead")
        st.html(render("table", table=scores.cells(cut)))
        st.caption(
            "Top-1 and recall are over the queries that have an answer. Accuracy is over all, and "
            "a query with no answer is right only if it gets none."
        )
        notes(found.notes)
    with right:
        _cut_chart(scores, cut)
    _confusions(scores, cut)


def _looked_up(index: QuestionIndex, name: str) -> FoundMatches:
    """It is kept for the visit. Moving the strictness changes only the cut, and runs no model."""
    queries, pipeline = open_list(name), index.settings.pipeline
    key = index.questions, index.known, queries, pipeline, pipeline.models(), index.labels
    if st.session_state.get("looked_up", [None])[0] != key:
        with progress_bar() as progress:
            st.session_state["looked_up"] = key, look_up(index, queries, progress)
    found: FoundMatches = st.session_state["looked_up"][1]
    return found


def _cut_chart(scores: LookupScores, cut: float) -> None:
    figure = cut_chart(scores, cut)
    clickable_chart(figure, "cuts", lambda points: url.put(strictness=round(points[0]["x"], 2)))
    st.caption(f"{scores.about_the_best_cut()} Click the green curve to set the strictness.")


def _confusions(scores: LookupScores, cut: float) -> None:
    """The answers that are confused, and the queries of the row that is chosen."""
    confused, mistakes = scores.confused(cut), scores.mistakes(cut)
    if confused.empty:
        plain_text("Every query gets its right answer.", "note")
        return
    names = (confused["right"] + " → " + confused["given"]).tolist()
    left, right = st.columns([3, 4], gap="large")
    with left:
        plain_text("The answers that are most often confused", "heading")
        titles = {
            "right": st.column_config.TextColumn("Right answer", width=170),
            "given": st.column_config.TextColumn("Given", width=170),
            "queries": st.column_config.NumberColumn("Queries", width=70),
        }
        clicked = data_table(
            confused.set_axis(names), "confused", columns=titles, on_click="Click for its queries."
        )
    name = chosen_row("confusion", names, clicked)
    own = mistakes[mistakes["right"] + " → " + mistakes["given"] == name]
    columns = {
        "query": st.column_config.TextColumn("Query", width=240),
        "match": st.column_config.TextColumn("Best match", width=240),
        "confidence": st.column_config.NumberColumn("Confidence", format="%.2f"),
    }
    with right:
        plain_text(name, "heading")
        about = "Click to compare the two."
        row = data_table(own[list(columns)], "queries", columns=columns, on_click=about, wrap=True)
    if row is not None:
        pairs = pd.DataFrame({"question1": own["query"], "question2": own["match"], "label": None})
        open_row(pairs, row_order(own, "queries"), row)
