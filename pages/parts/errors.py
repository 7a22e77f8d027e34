"""The panels of Errors."""

import pandas as pd
import streamlit as st

from dqi_core.render.palette import NEUTRAL, SLOT_COLOURS
from dqi_core.workflows.selection import Selection
from pages.parts.pair_list import pair_list
from pages.parts.text import figures

_KINDS = {"False positives": 0, "False negatives": 1}  # and their label


def who_was_wrong(errors: pd.DataFrame, selection: Selection) -> None:
    items = []
    for key, name in _culprits(selection).items():
        labels = errors.loc[errors["wrong"] == key, "label"]
        detail = f"{(labels == 0).sum():,} false positive, {(labels == 1).sum():,} false negative"
        items.append((f"{name} wrong", f"{len(labels):,}", detail, SLOT_COLOURS.get(key, NEUTRAL)))
    figures(items)


def error_list(errors: pd.DataFrame, selection: Selection) -> None:
    culprits = _culprits(selection)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = st.segmented_control(
            "Kind of error",
            list(_KINDS),
            default="False positives",
            required=True,
            key="kind",
            bind="query-params",
            help="A false positive is called a duplicate but labelled otherwise.",
        )
        culprit = st.selectbox(
            "Which model was wrong",
            list(culprits),
            None,
            format_func=culprits.__getitem__,
            key="culprit",
            persist_state="session",
            placeholder="Any",
            width=260,
        )
    listed = errors[errors["label"] == _KINDS[kind]]
    if culprit:
        listed = listed[listed["wrong"] == culprit]
    listed = listed.assign(wrong=listed["wrong"].map(culprits))
    pair_list(listed, kind.lower().replace(" ", "-"), extra=["wrong"])


def _culprits(selection: Selection) -> dict[str, str]:
    return {"gbdt": f"only {selection.gbdt}", "neural": f"only {selection.neural}", "both": "both"}
