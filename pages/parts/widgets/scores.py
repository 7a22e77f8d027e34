"""The visitor's scores and frames for a selection, as far as they are ready."""

from collections.abc import Callable
from itertools import chain

import pandas as pd
import streamlit as st

from dqi_core.base.wording import count
from dqi_core.corpus.frame_study import FrameStudy
from dqi_core.evaluation.error_study import ErrorStudy
from dqi_core.evaluation.evaluate import Evaluator
from dqi_core.evaluation.results_cache import ResultsCache, version_of
from dqi_core.jobs import Job, is_active
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import ORIGINAL, Selection
from dqi_core.workspace.corrections import dispute_notes
from pages.parts.shell.selection import caught_up, current_pipeline, scope
from pages.parts.widgets.jobs import offer
from pages.parts.widgets.text import advise, plain_text

_FEW_DEV_PAIRS = 100


def ready_scores(
    selection: Selection, *, key: str = "main", pipeline: Pipeline | None = None
) -> ScoredPairs:
    """Return the selection's scores so far, and offer to score the rest.

    They are by the visitor's models, unless another `pipeline` is given.
    """
    with st.container():  # always one element, so that what follows keeps its place and state
        scored = _results(selection, pipeline).scored(pipeline or current_pipeline())
        if scored.waiting:
            ready, total = len(scored.ready), len(scored.ready) + scored.waiting
            so_far = f"{ready:,} of the {total:,} pairs in {scope(selection)} are scored so far."
            so_far = f"By the other model, {so_far}" if pipeline else so_far
            offer(_scoring(selection, pipeline), so_far, "Score the rest", key=key)
    return scored


def current_scores(selection: Selection, *, need_labels: bool = False) -> ScoredPairs:
    """Return `ready_scores`, or end the page with advice if it would have nothing to show."""
    scored = ready_scores(selection)
    if scored.ready.empty:
        cure = "Try the split “all” in the sidebar"
        cure += ", or another model." if len(scored.table) else "."
        plain_text(f"There is no pair to show in {scope(selection)}. {cure}", "note")
        st.stop()
    if need_labels and scored.labelled.empty:
        plain_text(f"This page needs labels, and {scope(selection)} has none.", "note")
        if selection.labels == ORIGINAL:
            advise(
                "Browse shows the predictions. Label pairs on the Label page, and choose the "
                "settled labels in the sidebar; or import the file again on Data, and choose its "
                "Label."
            )
        st.stop()
    return scored


def show_cautions(selection: Selection) -> None:
    """Show the cautions that apply to the selection's results, if there are any."""
    if notes := evaluator(selection).notes:
        plain_text(" ".join(notes), "note")


def show_disputes(pairs: pd.DataFrame) -> None:
    """Say so if the parser's parse of any of these questions stands in for people's."""
    for note in dispute_notes(chain(pairs["question1"], pairs["question2"])):
        plain_text(note, "faint")


def alpha_sweep(selection: Selection) -> "pd.Series[float]":
    """The accuracy at each α, for the selection's pairs and threshold."""
    return _results(selection).sweep(current_pipeline().chosen_threshold)


def threshold_curve(selection: Selection) -> pd.DataFrame:
    """What each threshold gives, for the selection's pairs and α."""
    return _results(selection).curve(current_pipeline().alpha)


def frame_study(selection: Selection, scored: ScoredPairs) -> FrameStudy:
    """Return the frames of the scored pairs that are parsed, and offer to parse the rest."""
    with st.container():
        with st.spinner("Reading the frames"):
            study = _results(selection).frames()
        if len(study.pairs) < len(scored.ready):
            so_far = f"Frames and tags cover {len(study.pairs):,} of {len(scored.ready):,} pairs."
            if scored.waiting:  # the offer above is for the same job
                plain_text(so_far, "faint")
            else:
                offer(_scoring(selection), so_far, "Parse the rest", key="parse")
    return study


def error_study(selection: Selection, scored: ScoredPairs) -> ErrorStudy:
    """The selection's slices. If a new search would be slow, it follows once the page is drawn."""
    frame_study(selection, scored)
    with st.container():
        with st.spinner("Searching for slices"):
            study = _results(selection).errors(current_pipeline(), search=False)
        if study.earlier is not None:
            st.session_state["page_is_drawn"] = False
            _search_again(selection)
    return study


@st.fragment(run_every=1)
def _search_again(selection: Selection) -> None:
    """Search for slices once the page is drawn, which is when the timer runs this again."""
    plain_text("These are the last slices found, counted again. A new search is running.", "faint")
    if st.session_state["page_is_drawn"]:
        _results(selection).errors(current_pipeline(), search=True)
        st.rerun()
    st.session_state["page_is_drawn"] = True


def offer_best_on_dev(
    choice: str, use: Callable[[], None], pairs: int, *, accuracy: float, accuracy_now: float
) -> None:
    """Offer the α or threshold that is best on so many dev pairs, and say what it gains there."""
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Use {choice}, the best on {count(pairs, 'dev pair')}"
        st.button(label, key="best_on_dev", on_click=use)
        gain = f"It gets {accuracy:.1%} of those right, against {accuracy_now:.1%} now."
        rough = " So few pairs give only a rough choice." if pairs < _FEW_DEV_PAIRS else ""
        plain_text(gain + rough, "faint")


def evaluator(selection: Selection) -> Evaluator:
    """Return the `Evaluator` of the selection's labelled pairs, with its cautions about them."""
    return _results(selection).evaluator()


def _pipeline_for(selection: Selection) -> Pipeline:
    """The visitor's models, with the parses of that data set, which may not be the sidebar's."""
    return current_pipeline().replace(data=selection.data)


def _scoring(selection: Selection, pipeline: Pipeline | None = None) -> Job:
    return Job.for_scores("score", pipeline or _pipeline_for(selection), selection)


def _results(selection: Selection, pipeline: Pipeline | None = None) -> ResultsCache:
    pipeline = pipeline or _pipeline_for(selection)
    results = _shared_results(repr(version_of(pipeline, selection)), pipeline, selection)
    stalled = results.unfinished and not is_active(_scoring(selection, pipeline))
    if results not in caught_up() or stalled:
        with st.spinner("Scoring the first pairs. This happens once."):
            results.catch_up()
        caught_up().add(results)
    return results


@st.cache_resource(max_entries=4, show_spinner="Reading the scores")
def _shared_results(version: str, _pipeline: Pipeline, _selection: Selection) -> ResultsCache:
    return ResultsCache(_pipeline, _selection)
