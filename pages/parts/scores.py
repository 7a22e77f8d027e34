"""A selection's scores and frames, as far as they are ready."""

from dataclasses import replace

import streamlit as st

from dqi_core.analysis.scored import ScoredPairs
from dqi_core.base.defaults import ALPHA
from dqi_core.workflows.datasets import dataset_info
from dqi_core.workflows.evaluate import cautions
from dqi_core.workflows.frame_study import FrameStudy
from dqi_core.workflows.parsing import ParseSource
from dqi_core.workflows.scoring import scored_pairs, scores_state
from dqi_core.workflows.selection import Selection
from pages.parts.selection import scope
from pages.parts.text import advise, say

_FIRST_BATCH = 400  # pairs scored unasked, so that a page has something to show within seconds


def ready_scores(selection: Selection, *, key: str = "main") -> ScoredPairs:
    """What is scored so far, with an offer to score the rest."""
    with st.container():  # always one element, so that what follows keeps its place and state
        scored = _stored(*_version(selection))
        if scored.waiting and len(scored.ready) < _FIRST_BATCH:
            with st.spinner("Parsing and scoring the first pairs. This happens once."):
                scored_pairs(selection, most=_FIRST_BATCH)
            scored = _stored(*_version(selection))
        if scored.waiting:
            _offer_the_rest(selection, scored, key)
    return replace(scored, alpha=selection.alpha, threshold=selection.threshold)


def current_scores(selection: Selection, *, need_labels: bool = False) -> ScoredPairs:
    """`ready_scores`, ending the page with advice if it would have nothing to show."""
    scored = ready_scores(selection)
    if scored.ready.empty:
        advise(
            f"There is no pair to show in {scope(selection)}. Try the split “all” in the sidebar."
        )
        st.stop()
    if need_labels and scored.judged.empty:
        advise(
            f"This page needs labels, and {scope(selection)} has none. Browse shows its "
            "predictions. If the file has labels, name their column with `dqi import --label`."
        )
        st.stop()
    return scored


def show_cautions(selection: Selection) -> None:
    if notes := cautions(selection):
        say(" ".join(notes), "note")


def frame_study(selection: Selection) -> FrameStudy:
    return _study(*_version(selection))


def _offer_the_rest(selection: Selection, scored: ScoredPairs, key: str) -> None:
    ready, total = len(scored.ready), len(scored.ready) + scored.waiting
    with st.container(horizontal=True, vertical_alignment="center"):
        say(f"{ready:,} of the {total:,} pairs in {scope(selection)} are scored so far.", "note")
        asked = st.button("Score the rest", key=f"score_{key}", help="You can stop and resume.")
    if asked:
        bar = st.progress(0.0)

        def progress(task: str, done: int, total: int, note: str = "") -> None:
            bar.progress(done / total, f"{task}: {done:,} of {total:,}")

        scored_pairs(selection, progress=progress)
        st.rerun()


def _version(selection: Selection) -> tuple[Selection, tuple[str, str, int]]:
    """What the caches are keyed on: names and versions, and never α."""
    data, parses = dataset_info(selection.data).digest, ParseSource.of(selection).digest
    return replace(selection, alpha=ALPHA), (data, parses, scores_state(selection))


@st.cache_resource(max_entries=8, show_spinner=False)
def _stored(selection: Selection, version: object) -> ScoredPairs:
    return scored_pairs(selection, most=0)


@st.cache_resource(max_entries=2, show_spinner="Reading the parses")
def _study(selection: Selection, version: object) -> FrameStudy:
    return FrameStudy(_stored(selection, version).ready, selection)
