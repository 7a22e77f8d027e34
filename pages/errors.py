"""The mistakes, the labels that look wrong, and what the frame model relies on."""

import pandas as pd
import streamlit as st

from dqi_core.base.wording import count
from dqi_core.comparison.tables import feature_in_words
from dqi_core.corpus.filters import PairFilter
from dqi_core.drawing.palette import NEUTRAL, SLOT_COLOURS
from dqi_core.evaluation.ensemble import errors, subject
from dqi_core.evaluation.influences import (
    Influences,
    can_explain,
    influences_state,
    summed_influences,
)
from dqi_core.evaluation.suspect_labels import suspect_labels, why_withheld
from dqi_core.jobs import Job
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.corrections import corrections_state
from dqi_core.workspace.datasets import dataset_info
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline, page_heading, scope, view_switch
from pages.parts.widgets.collecting import keep_as_slice
from pages.parts.widgets.jobs import offer
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import current_scores, show_cautions
from pages.parts.widgets.tables import data_table
from pages.parts.widgets.text import figures, plain_text

_KINDS = {"False positives": 0, "False negatives": 1}  # and their label
_WRONG_MODELS = {"gbdt": "frame model", "neural": "neural model", "both": "both models"}

_FIRST = 50  # pairs explained unasked
_FEATURE_KINDS = {
    "alignment": "Alignment",
    "frame": "Frames",
    "role": "Roles",
    "word": "Words",
    "count": "Counts",
    "signal": "Signals",
}
_COLUMNS = {
    "name": st.column_config.TextColumn("Feature", width=380),
    "pairs": st.column_config.NumberColumn("Pairs", format="localized"),
    "towards": st.column_config.NumberColumn("Towards duplicate", format="%+.1f"),
    "against": st.column_config.NumberColumn("Against", format="%+.1f"),
}


def _who_was_wrong(errors: pd.DataFrame) -> None:
    """Count the errors by whether one model or both were wrong."""
    items = []
    for key, name in _WRONG_MODELS.items():
        labels = errors.loc[errors["wrong"] == key, "label"]
        positives, negatives = (int((labels == label).sum()) for label in (0, 1))
        detail = f"{count(positives, 'false positive')}, {count(negatives, 'false negative')}"
        title = "Both models are wrong" if key == "both" else f"Only the {name} is wrong"
        items.append((title, f"{len(labels):,}", detail, SLOT_COLOURS.get(key, NEUTRAL)))
    figures(items)


def _error_list(errors: pd.DataFrame, selection: Selection) -> None:
    """List the errors, with controls for their kind and for which model was wrong."""
    commoner = max(_KINDS, key=lambda kind: (errors["label"] == _KINDS[kind]).sum())
    url.reset_on_change("kind", (selection.data, selection.split))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = controls.switch(
            "Kind of error",
            "kind",
            _KINDS,
            commoner,
            pin=True,  # or else moving α could switch the list under the reader
            help="A false positive is called a duplicate but labelled otherwise.",
        )
        wrong_model = controls.select_or_none(
            "Which model was wrong",
            "culprit",
            _WRONG_MODELS,
            format_func=_WRONG_MODELS.__getitem__,
            placeholder="Any",
            width=260,
            disabled=current_pipeline().alone,
        )
    listed = errors[errors["label"] == _KINDS[kind]]
    if wrong_model and not current_pipeline().alone:
        listed = listed[listed["wrong"] == wrong_model]
    listed = listed.assign(wrong=listed["wrong"].map(_WRONG_MODELS))
    pair_list(
        listed, kind.lower().replace(" ", "-"), extra=[] if current_pipeline().alone else ["wrong"]
    )


def _suspects(scored: ScoredPairs, selection: Selection) -> None:
    """List the pairs whose labels look wrong, and offer to keep them as a slice."""
    pairs = suspect_labels(selection, scored)
    if withheld := why_withheld(scored):
        plain_text(withheld, "note")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Pairs where the models are sure of the other label, and pairs labelled A ≠ C although "
            "A = B and B = C. One of those three labels is wrong, but maybe not this one."
        )
        if len(pairs):
            wanted = PairFilter(pair_ids=tuple(pairs["pair_id"]))
            keep_as_slice(selection.data, wanted, "Labels that look wrong")
    pair_list(pairs, "suspect-labels", extra=["why"])


def _summed_shap(selection: Selection) -> None:
    """Show the frame model's SHAP values summed over the pairs, by kind of feature."""
    pipeline = current_pipeline()
    gbdt, _ = pipeline.names
    if not can_explain(gbdt):
        plain_text(f"{gbdt} cannot explain its scores. frame-gbdt and role-gbdt can.", "note")
        return
    version = dataset_info(selection.data).digest, influences_state(pipeline), corrections_state()
    found = _summed(selection, (gbdt, pipeline.corrections, *version), pipeline)
    plain_text(
        f"The SHAP values of {gbdt} in log-odds, summed over "
        f"{count(found.explained, 'pair')}, the largest total first."
    )
    if found.explained < found.pairs:
        so_far = f"{found.explained:,} of {found.pairs:,} pairs are explained so far."
        job = Job.for_scores("explain", pipeline, selection)
        offer(job, so_far, "Explain the rest", key="explain")
    if not (kinds := [kind for kind in _FEATURE_KINDS if (found.table["kind"] == kind).any()]):
        return
    kind = controls.switch(
        "Features",
        "features",
        kinds,
        pills=True,
        format_func=_FEATURE_KINDS.__getitem__,
        label_visibility="collapsed",
    )
    table = found.table[found.table["kind"] == kind].drop(columns="kind")
    table = table.assign(name=[feature_in_words(f"{kind}:{name}") for name in table["name"]])
    top = float(table["size"].max()) or 1.0
    size = st.column_config.ProgressColumn(
        "Total size", format="%.1f", max_value=top, color=SLOT_COLOURS["gbdt"]
    )
    data_table(table, f"shap-by-{kind}", columns=_COLUMNS | {"size": size})


@st.cache_resource(max_entries=4, show_spinner="Explaining the first pairs")
def _summed(selection: Selection, version: object, _pipeline: Pipeline) -> Influences:
    return summed_influences(_pipeline, selection, most=_FIRST)


selection = page_heading(
    "Errors", "The mistakes, the most confident first. Slices finds their kinds."
)
scored = current_scores(selection, need_labels=True)
mistakes = errors(scored)

labelled = count(len(scored.labelled), "labelled pair")
plain_text(
    f"{subject(current_pipeline())} is wrong on {len(mistakes):,} of {labelled} in "
    f"{scope(selection)}.",
    "lead",
)
if not current_pipeline().alone:
    _who_was_wrong(mistakes)
show_cautions(selection)

view = view_switch(["Mistakes", "Labels that look wrong", "What moves the frame model"])
if view == "Mistakes":
    _error_list(mistakes, selection)
elif view == "Labels that look wrong":
    _suspects(scored, selection)
else:
    _summed_shap(selection)
