"""The diagnosis: how the model does beside simple baselines, what is wrong, and the cure."""

import streamlit as st

from dqi_core.adapting.adapt import base_of
from dqi_core.base.wording import count
from dqi_core.drawing.html import render
from dqi_core.evaluation.diagnosis import Cure, Diagnosis
from dqi_core.pipeline.selection import Selection
from pages.parts.adapting import adapt_button, adapted_card
from pages.parts.shell import url
from pages.parts.shell.selection import current_pipeline, page_heading, scope
from pages.parts.versus import VERSUS_VIEW
from pages.parts.widgets.notices import progress_bar
from pages.parts.widgets.scores import current_scores, evaluator, show_cautions
from pages.parts.widgets.tables import export
from pages.parts.widgets.text import figures, plain_text

# Each cure's button, and the page that it opens.
_CURES: dict[Cure, tuple[str, str]] = {
    "threshold": ("Move the threshold", "threshold"),
    "label": ("Label more pairs", "annotate"),
    "score": ("Add predictions", "models"),
    "split": ("Import your own split", "data"),
    "errors": ("Read the errors", "errors"),
    "slices": ("Look for slices", "slices"),
}


def _findings(diagnosis: Diagnosis, selection: Selection, *, waiting: bool) -> None:
    """Each sentence beside the button for its cure. Adapting is offered until it has been done."""
    offered: set[Cure] = {"score"} if waiting else set()  # the offer to score the rest is above
    with st.container(border=True):
        for number, (text, cure) in enumerate(diagnosis.findings):
            sentence, action = st.columns([4, 1], vertical_alignment="center")
            with sentence:
                plain_text(text, "plain" if number else "lead")
            if cure == "adapt" and cure not in offered:
                adapt_button(selection, action, primary=True)
            elif cure not in offered and action.button(_CURES[cure][0], width="stretch"):
                url.go_to(_CURES[cure][1])
            offered.add(cure)
        if diagnosis.adapted:
            _after_adapting(diagnosis.adapted)
        elif "adapt" not in offered:
            sentence, action = st.columns([4, 1], vertical_alignment="center")
            sentence.caption("With 50 labels or more, a model adapted to them may do better.")
            adapt_button(selection, action)


def _after_adapting(name: str) -> None:
    """Offer to compare the adapted model with the one in view, or with its base if that is it."""
    pipeline = current_pipeline()
    base = base_of(name) if name in pipeline.names else None
    rival = name if base is None else base.preset.name if base.preset else base.names[1]
    sentence, action = st.columns([4, 1], vertical_alignment="center")
    with sentence:
        plain_text(f"{name} is adapted to these labels. Adapt again when you have more.", "faint")
    if action.button("Compare the two", width="stretch"):
        url.go_to("ensemble", view=VERSUS_VIEW, versus=rival)


def _beside_baselines(diagnosis: Diagnosis, selection: Selection) -> None:
    """The table of the models and the baselines, and how to read it."""
    st.subheader("Beside three baselines", anchor=False)
    table = diagnosis.cells(intervals=True)
    st.html(render("table", table=table))
    overlap, cosine = (diagnosis.baselines[key].threshold for key in ("word_overlap", "cosine"))
    with st.container(horizontal=True):
        plain_text(
            f"On {count(diagnosis.models['ensemble'].n, 'labelled pair')} in {scope(selection)}. "
            "The intervals are at 95%, and resample by question. Balanced accuracy is the mean of "
            "the two labels' recalls. AUC is the chance that a duplicate scores above a "
            "non-duplicate. Calibration error is the mean gap between P and the share of "
            f"duplicates at that P. Word overlap is cut at {overlap:g}, and a stock sentence "
            f"encoder's cosine at {cosine:g}.",
            "faint",
        )
        export(table, "overview")


selection = page_heading("Overview", "How well the model does on your labels, and what to do next.")
scored = current_scores(selection, need_labels=True)
with progress_bar() as progress:
    diagnosis = evaluator(selection).diagnosis(scored, progress)

_findings(diagnosis, selection, waiting=bool(scored.waiting))
figures(diagnosis.headlines())
show_cautions(selection)
adapted_card(current_pipeline())
_beside_baselines(diagnosis, selection)
