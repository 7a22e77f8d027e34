"""Questioning the models about the pair in Compare: what decided it, and what would change it."""

import math

import pandas as pd
import streamlit as st

from dqi_core.comparison import probes, tables
from dqi_core.comparison.compare import Comparison, model_titles
from dqi_core.comparison.pictures import attention_grid, influence_bars, marked_importance
from dqi_core.drawing.symbols import plain_probability
from pages.parts.shell import controls
from pages.parts.shell.selection import current_selection
from pages.parts.widgets.notices import progress_bar
from pages.parts.widgets.pair_list import pair_list, show_pair
from pages.parts.widgets.text import plain_text

_REASONS, _IMPORTANCE = "The frame model's reasons", "Word importance"


def what_decided_it(shown: Comparison, ours: Comparison) -> None:
    """The chosen evidence. `shown` differs from `ours` if it has the paper's parse."""
    panels = {
        _REASONS: influences,
        _IMPORTANCE: _word_importance,
        "Attention": _attention,
        "Nearest training pairs": _neighbours,
    }
    probe = controls.switch("Evidence", "probe", panels, pills=True, label_visibility="collapsed")
    panels[probe](_to_edit(shown, ours) if probe == _IMPORTANCE else shown)


def _to_edit(shown: Comparison, ours: Comparison) -> Comparison:
    """The comparison to start from when questions are edited, which only our parser can follow."""
    if shown.parses != ours.parses:
        plain_text("The paper parsed no edited question, so this part uses our parser.", "note")
    return ours


def influences(comparison: Comparison) -> None:
    """The frame model's SHAP values, in words."""
    with st.spinner("Working out the reasons"):
        shap = comparison.shap
    if shap is None:
        plain_text(f"{comparison.gbdt} cannot give its reasons. A model of trees can.", "faint")
        return
    plain_text(
        f"The frame model starts every pair at {1 / (1 + math.exp(-shap.base)):.2f}, and these "
        f"reasons take this one to {plain_probability(comparison.p_gbdt)}. Each bar is a SHAP "
        "value: how far that reason pushed the answer, in log-odds. A push of 0.7 doubles the odds."
    )
    st.html(influence_bars(tables.influences(comparison)))


def what_if(shown: Comparison, ours: Comparison) -> None:
    """Small edits to either question, with each model's probability before and after."""
    comparison = _to_edit(shown, ours)
    with progress_bar() as progress:
        edits = probes.what_if_scores(comparison, progress)
    if edits.empty:
        st.caption("There is nothing here to reverse, negate or drop. Edit a question instead.")
        return
    st.caption("Each edit changes one question's meaning. Do the models notice?")
    models = model_titles(comparison)
    models |= {"p": "Blend"} if len(models) > 1 else {}
    for number, row in enumerate(edits.to_dict("records")):
        with st.container(horizontal=True, vertical_alignment="center", key=f"what_if_{number}"):
            with st.container(gap=None):
                plain_text(f"{row['edit'].capitalize()} in question {row['side']}", "faint")
                plain_text(row["edited"])
            for column, title in models.items():
                with st.container(gap=None, width=108):
                    plain_text(title, "faint")
                    plain_text(_change(getattr(comparison, column), row[column]))
            texts = row["question1"], row["question2"]
            st.button("Try it", f"try_{number}", on_click=show_pair, args=texts)


def _change(before: float, after: float) -> str:
    if pd.isna(after):
        return "cannot be asked"
    return f"{plain_probability(before)} → {plain_probability(after)}"


def _word_importance(comparison: Comparison) -> None:
    with progress_bar() as progress:
        importance = probes.word_importance(comparison, progress)
    most = probes.variants_per_question(comparison)
    st.caption(
        "How far each model's probability falls when a word is left out: + holds the pair "
        f"together, and − keeps it apart. Up to {most} words a question. A table of "
        "predictions cannot be asked."
    )
    st.html(marked_importance(importance, comparison))


def _attention(comparison: Comparison) -> None:
    if not (found := probes.attention(comparison)):
        st.caption(
            "Attention shows which words a network reads together. Neither of these models shows "
            "it, but the neural model of the preset “quora” does: choose that in the sidebar."
        )
    for name, attention in found.items():
        plain_text(name, "heading")
        st.caption(
            "Question 1 runs down and question 2 across. A stronger colour is a stronger link, and "
            "a number is that word's share of its question's attention, in per cent. Attention "
            "shows where a model looks; word importance shows what changes its answer."
        )
        st.html(attention_grid(attention))


def _neighbours(comparison: Comparison) -> None:
    trained_on = probes.training_data_of([comparison.neural, comparison.gbdt])
    data, (first, second) = trained_on or current_selection().data, comparison.parses
    with st.spinner("Searching the training pairs"):
        nearest = probes.nearest_training_pairs(first.text, second.text, data)
    about = "" if trained_on else " The models' own training data is not in this workspace."
    plain_text(f"From the train split of {data}, by the words that they share.{about}", "faint")
    pair_list(nearest, "nearest", extra=["similarity"])
