"""Browse's controls. They live in the URL, and are still set on the way back from Compare."""

import pandas as pd
import streamlit as st

from dqi_core.analysis.filters import PairFilter
from dqi_core.analysis.overlap import LABEL_NAMES, UNLABELLED
from dqi_core.frames.lexicon import ENTITY_TYPES, bundled_lexicon
from dqi_core.workflows.datasets import own_columns
from dqi_core.workflows.selection import Selection
from pages.parts.scores import frame_study

_LABELS = {name: value for value, name in LABEL_NAMES.items()}
_ORDERS = {
    "File order": None,
    "P": "p",
    "Frame model's P": "p_gbdt",
    "Neural model's P": "p_neural",
    "Models' disagreement": "disagreement",
    "WOR": "wor",
    "Label": "label",
    "Prediction": "prediction",
    "Split": "split",
    "Question 1": "question1",
}
_MOST_VALUES = 40  # a column with more is no category


def filtered_and_sorted(pairs: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    first, second = st.columns([3, 2, 2, 3]), st.columns([3, 2, 2, 3], vertical_alignment="center")
    search = first[0].text_input(
        "Search", key="search", bind="query-params", placeholder="Words in either question"
    )
    with first[1]:
        label = _choice("Label", [*_LABELS, UNLABELLED], "label")
    with first[2]:
        prediction = _choice("Prediction", list(_LABELS), "prediction")
    wor = first[3].slider(
        "Word overlap rate", 0.0, 1.0, (0.0, 1.0), 0.05, key="wor", bind="query-params"
    )
    with second[0]:
        frame = _choice(
            "Frame, in either question", [*bundled_lexicon().frames, *ENTITY_TYPES], "has_frame"
        )
    order = second[1].selectbox("Sort by", list(_ORDERS), key="sort", bind="query-params")
    direction = second[2].selectbox(
        "Order", ["rising", "falling"], key="order", bind="query-params"
    )
    with second[3]:
        columns = _own_column(pairs, selection)

    wanted = PairFilter(
        search=search,
        label=_LABELS.get(label or ""),
        unlabelled=label == UNLABELLED,
        prediction=_LABELS.get(prediction or ""),
        wor=wor,
        frame=frame,
        columns=columns,
    )
    found = wanted.apply(pairs, frame_study(selection).pairs_with(frame) if frame else ())
    keys = found.assign(disagreement=(found["p_gbdt"] - found["p_neural"]).abs())
    key = keys[column] if (column := _ORDERS[order]) else found.index.to_series()
    return found.loc[key.sort_values(ascending=direction == "rising", kind="stable").index]


def _choice(label: str, options: list[str], key: str) -> str | None:
    return st.selectbox(label, options, None, key=key, bind="query-params", placeholder="Any")


def _own_column(pairs: pd.DataFrame, selection: Selection) -> dict[str, str]:
    categories = [c for c in own_columns(selection.data) if pairs[c].nunique() <= _MOST_VALUES]
    options = {f"{c}: {value}": {c: value} for c in categories for value in sorted(set(pairs[c]))}
    choice = _choice("The file's own columns", list(options), "column") if options else None
    return options[choice] if choice else {}
