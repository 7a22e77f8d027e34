"""The kinds of pair that the model gets wrong."""

from collections.abc import Collection, Mapping
from functools import partial

import pandas as pd
import streamlit as st

from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import p_value
from dqi_core.corpus.filters import PairFilter
from dqi_core.drawing.palette import ERROR
from dqi_core.evaluation.error_study import ErrorStudy, slices_summary
from dqi_core.evaluation.report import report
from dqi_core.evaluation.saved_slices import (
    filters_in_words,
    remove_slice,
    removed_slices,
    save_slice,
)
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from pages.parts.shell import controls
from pages.parts.shell.selection import current_selection, page_heading, view_switch
from pages.parts.widgets.collecting import keep_as_slice
from pages.parts.widgets.notices import acting
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import current_scores, error_study, show_cautions
from pages.parts.widgets.tables import chosen_row, data_table, percent
from pages.parts.widgets.text import plain_text

_WHEN_EMPTY = {
    "Found": "The search found no slice. Tags has the error rates of the common kinds.",
    "Tags": "No labelled pair here has a tag.",
    "Saved": "No saved slice has labelled pairs here. Build one from the filters on Browse.",
}


def _slice_browser(study: ErrorStudy, selection: Selection) -> None:
    """Show the found, tagged or saved slices, the chosen one in detail, and a report button."""
    with st.container(horizontal=True, vertical_alignment="center"):
        view = view_switch(list(_WHEN_EMPTY))
        st.space("stretch")
        st.download_button(
            "Report",
            lambda: report(study, selection),
            "report.html",
            "text/html",
            on_click="ignore",
            icon=":material/download:",
            help="This analysis as one HTML file, to send to a colleague.",
        )
    filters = study.found if view == "Found" else study.tagged if view == "Tags" else study.saved
    table = study.table(filters)
    if view == "Tags" and not table.empty:
        table = table.sort_values("error_rate", ascending=False)
    names = [] if table.empty else table["name"].tolist()
    if names:
        clicked = _slice_table(table, study.pipeline, f"slices-{view.lower()}")
        _one_slice(study, chosen_row("slice", names, clicked), filters, saved=view == "Saved")
    else:
        plain_text(_WHEN_EMPTY[view], "note")
    if view == "Saved":
        _other_saved_slices(selection.data, filters, names)


def _slice_table(table: pd.DataFrame, pipeline: Pipeline, key: str) -> int | None:
    """Draw the rows of `ErrorStudy.table`, and return the position of the one that was clicked."""
    columns = {
        "name": st.column_config.TextColumn("Slice", width=300),
        "n": st.column_config.NumberColumn("Pairs", format="localized"),
        "error_rate": st.column_config.ProgressColumn(
            "Wrong", format="percent", step=0.001, max_value=1, color=ERROR
        ),
        "low": percent("From", "The lower end of the 95% interval"),
        "high": percent("To", "The upper end of the 95% interval"),
        "gbdt": percent("Pᴳ wrong"),
        "neural": percent("Pᴺ wrong"),
        "only_neural": st.column_config.NumberColumn(
            "Pᴺ fixes", help="Of the frame model's errors"
        ),
        "only_gbdt": st.column_config.NumberColumn("Pᴺ breaks", help="Of the frame model's hits"),
        "mcnemar": st.column_config.TextColumn("p", help="McNemar's test of the two models"),
    }
    table = table.assign(mcnemar=table["mcnemar"].map(p_value))
    shown = table[list(columns)[:5] if pipeline.alone else list(columns)]
    return data_table(shown, key, columns=columns, on_click="Click a slice to list its pairs.")


def _one_slice(
    study: ErrorStudy, name: str, filters: Mapping[str, PairFilter], *, saved: bool
) -> None:
    data = current_selection().data
    with st.container(horizontal=True, vertical_alignment="center"):
        plain_text(name[:1].upper() + name[1:], "heading")
        only_errors = controls.toggle("Only the errors", "only_errors", True)
        if not saved:
            keep_as_slice(data, filters[name], name[:100])
        else:
            _remove_button(data, name, filters[name])
    if saved:
        plain_text(filters_in_words(filters[name]), "faint")
    if also := next((found.also for found in study.slices if found.name == name), None):
        plain_text(f"Nearly the same pairs: {'; '.join(also[:3])}.", "faint")
    pair_list(study.listed(filters[name], only_errors=only_errors), "slice", extra=[TAG_COLUMN])


def _remove_button(data: str, name: str, wanted: PairFilter) -> None:
    """Draw a button that removes this slice, as long as it still has these filters."""
    undo = partial(save_slice, data, name, wanted)
    remove = partial(remove_slice, data, name, seen=wanted)
    st.button(
        "Remove",
        f"remove_slice_{data}_{name}",
        on_click=acting(remove, done=f"Removed the slice {name}.", undo=undo),
        icon=":material/delete:",
        disabled=is_read_only(),
    )


def _other_saved_slices(
    data: str, filters: Mapping[str, PairFilter], listed: Collection[str]
) -> None:
    """The saved slices that the table leaves out for want of pairs, and the removed ones."""
    for name, wanted in filters.items():
        if name not in listed:
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                plain_text(f"{name} has no labelled pairs here. {filters_in_words(wanted)}")
                _remove_button(data, name, wanted)
    if not is_read_only() and (removed := removed_slices(data)):
        with st.expander("Removed slices"):
            for name, wanted in removed.items():
                with st.container(horizontal=True, vertical_alignment="center"):
                    plain_text(f"{name}. {filters_in_words(wanted)}")
                    put_back = acting(save_slice, data, name, wanted, done=f"{name} is back.")
                    st.button("Put it back", f"restore_slice_{name}", on_click=put_back)


selection = page_heading(
    "Slices", "The kinds of pair with more errors than chance and their labels explain."
)
study = error_study(selection, current_scores(selection, need_labels=True))

plain_text(slices_summary(study), "lead")
show_cautions(selection)
_slice_browser(study, selection)
