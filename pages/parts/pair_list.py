"""Lists of pairs, any of which opens in Compare."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from dqi_core.analysis.overlap import LABEL_NAMES
from dqi_core.render.palette import SLOT_COLOURS
from pages.parts.tables import data_table
from pages.parts.text import count
from pages.parts.trail import start_trail

_SCORES = {"p": ("P", "ensemble"), "p_gbdt": ("Pᴳ", "gbdt"), "p_neural": ("Pᴺ", "neural")}
_COLUMNS = {
    "question1": st.column_config.TextColumn("Question 1", width=275),
    "question2": st.column_config.TextColumn("Question 2", width=275),
    "label": st.column_config.TextColumn("Label", width=100),
    "wor": st.column_config.NumberColumn("WOR", format="%.2f", width=55, help="Word overlap rate"),
    **{
        column: st.column_config.ProgressColumn(
            title, format="%.2f", min_value=0, max_value=1, width=80, color=SLOT_COLOURS[slot]
        )
        for column, (title, slot) in _SCORES.items()
    },
}


def pair_list(pairs: pd.DataFrame, name: str, *, extra: Sequence[str] = ()) -> None:
    if pairs.empty:
        st.caption("No pairs.")
        return
    table = pairs[["question1", "question2", "label", *_SCORES, "wor", *extra]]
    table = table.assign(label=table["label"].map(LABEL_NAMES))
    clicked = data_table(
        table,
        name,
        columns=_COLUMNS,
        on_click=f"{count(len(pairs), 'pair')}. Click one to open it in Compare.",
        visible_rows=8,
        wrap=True,
    )
    if clicked is not None:
        start_trail(table, clicked)
        st.switch_page("pages/compare.py")
