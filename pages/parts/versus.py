"""The sidebar's model beside another, on Ensemble."""

import pandas as pd
import streamlit as st

from dqi_core.behaviour.generating import scores_new_pairs
from dqi_core.drawing.html import render
from dqi_core.evaluation.error_study import ErrorStudy
from dqi_core.evaluation.report import report
from dqi_core.evaluation.versus import Versus, difference_cells, rival_of
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pipeline.presets import PRESETS
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.catalogue import model_names
from pages.parts.behaviour import behaviour_results, generated_suite
from pages.parts.shell import controls
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import error_study, evaluator, ready_scores
from pages.parts.widgets.text import plain_text

VERSUS_VIEW = "Against another model"

_PAIRS, _SLICES, _BEHAVIOUR = _PARTS = "Pairs", "Slices", "Behaviour"
_EITHER = "either label"


def versus_panel(selection: Selection, scored: ScoredPairs) -> None:
    """Let the visitor choose a rival, and show how the two differ."""
    pipeline = current_pipeline()
    name = controls.select_or_none(
        "Compare with",
        "versus",
        list(dict.fromkeys([*PRESETS, *model_names()])),
        placeholder="Choose a preset or a model",
        width=420,
    )
    if name is None:
        st.caption("The two are measured on the same pairs, each at its own threshold.")
        return
    rival = rival_of(pipeline, name)
    found = Versus.of(pipeline, scored, rival, ready_scores(selection, key="rival", pipeline=rival))
    plain_text(found.summary, "lead")
    if notes := [note for note in found.notes if note not in evaluator(selection).notes]:
        plain_text(" ".join(notes), "note")
    left, right = st.columns([4, 3], gap="large")
    left.html(render("table", table=found.cells()))
    right.html(render("table", table=found.label_cells()))
    with right:
        plain_text(
            f"A pair is fixed if only {found.titles[0]} gets it right, and broken if only "
            f"{found.titles[1]} does. A difference of two percentages is in points.",
            "faint",
        )

    study = error_study(selection, scored)
    with st.container(horizontal=True, vertical_alignment="center"):
        part = controls.switch("Part", "part", _PARTS, _PAIRS, label_visibility="collapsed")
        st.space("stretch")
        _report_button(found, study, selection)
    if part == _PAIRS:
        _pairs(found)
    elif part == _SLICES:
        _slices(found, study)
    elif scores_new_pairs(pipeline) and scores_new_pairs(rival):
        sides = dict(zip(found.titles, (pipeline, rival), strict=True))
        behaviour_results(generated_suite(selection), sides)
    else:
        plain_text("A table of predictions cannot take these tests, which are new pairs.", "note")


def _pairs(found: Versus) -> None:
    """List the pairs that only one of the two gets right. Each opens under the other."""
    with st.container(horizontal=True):
        listed = controls.select("List", "changed", ["Broken", "Fixed"], width=160)
        label = controls.select("Labelled", "labelled", [_EITHER, *LABEL_OF], width=200)
    pairs: pd.DataFrame = found.broken if listed == "Broken" else found.fixed
    if label != _EITHER:
        pairs = pairs[pairs["label"] == LABEL_OF[label]]
    wrong = found.pipeline if listed == "Broken" else found.rival
    pair_list(pairs, listed.lower(), extra=["p_versus"], under=wrong)


def _slices(found: Versus, study: ErrorStudy) -> None:
    slices = found.slices_among(study.traits)
    if slices.empty:
        plain_text("In no tag, saved slice or weak spot is either one clearly right more often.")
        return
    st.html(render("table", table=difference_cells(slices, "slice")))
    st.caption(
        "These were picked from many slices, so confirm one on other pairs before you quote it."
    )


def _report_button(found: Versus, study: ErrorStudy, selection: Selection) -> None:
    st.download_button(
        "Report",
        lambda: report(study, selection, versus=found.in_full(selection)),
        "report.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        help="This comparison and the error analysis as one HTML file.",
    )
