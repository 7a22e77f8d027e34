"""How far shared words go with the label, and where each model fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from dqi_core.base.wording import count
from dqi_core.evaluation import overlap
from dqi_core.evaluation.charts import accuracy_lines, wor_histogram
from dqi_core.evaluation.ensemble import slot_titles, subject
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import dataset_names
from pages.parts.shell import controls, url
from pages.parts.shell.selection import current_pipeline, page_heading, scope
from pages.parts.widgets.charts import Point, clickable_chart
from pages.parts.widgets.components import ask_to_reveal, revealed_heading
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import current_scores, ready_scores, show_cautions
from pages.parts.widgets.text import advise, plain_text


@dataclass(frozen=True)
class _Side:
    """One of the data sets that are shown side by side, with its scores."""

    selection: Selection
    scored: ScoredPairs

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        return overlap.accuracy_by_bin(self.scored)


def _weakest_bin(side: _Side) -> None:
    """Say at which word overlap accuracy is lowest, and how well overlap alone would do."""
    labelled = side.scored.labelled
    if labelled["label"].nunique() < 2:
        return
    accuracy, bins = side.accuracy, overlap.histogram(labelled)
    solid = accuracy.loc[accuracy["pairs"] >= accuracy["pairs"].sum() / 20, "ensemble"]
    low = int(solid.idxmin()) / overlap.BINS
    by_wor = bins.max(axis=1).sum() / len(labelled)
    thin = ", leaving aside bins with under 5% of the pairs" if len(solid) < len(accuracy) else ""
    plain_text(
        f"{subject(current_pipeline())} is weakest from WOR {low:.1f} to "
        f"{low + 1 / overlap.BINS:.1f}, with {solid.min():.0%} right{thin}. Knowing only a pair's "
        f"bin would get {by_wor:.0%} of all right.",
        "lead",
    )


def _second_data_set(selection: Selection) -> list[_Side]:
    """Offer a second data set to compare. Return it in a list, which is empty without one."""
    others = [name for name in dataset_names() if name != selection.data]
    if not others:
        advise("Add a second data set on the Data page to see two side by side.")
        return []
    name = controls.select_or_none(
        "Compare with", "beside", others, width=300, placeholder="Choose a second data set"
    )
    if name is None:
        return []
    other = Selection.to_measure(name, labels=selection.labels)
    scored = ready_scores(other, key="beside")
    if scored.ready.empty:
        plain_text(f"There is no pair to show in {scope(other)}.", "note")
        return []
    return [_Side(other, scored)]


def _side_by_side(sides: Sequence[_Side]) -> None:
    """Show each data set's histogram of word overlap, and its accuracy in each bin."""
    histograms = [overlap.histogram(side.scored.ready) for side in sides]
    top = max(counts.to_numpy().max() / counts.to_numpy().sum() for counts in histograms)
    columns = st.columns(2, gap="large")
    for number, (side, counts) in enumerate(zip(sides, histograms, strict=True)):
        with columns[number]:
            _histogram(side, counts, top, key=f"histogram_{number}")
        with columns[number if len(sides) > 1 else 1]:
            _accuracy(side, key=f"accuracy_{number}")


def _pairs_in_clicked_bin(sides: Sequence[_Side]) -> None:
    """List the pairs in the bin of word overlap that was last clicked."""
    number = url.number("bin", 0, overlap.BINS - 1)
    for side in sides:
        if number is not None and side.selection.data == url.get("bin_of"):
            low, high = number / overlap.BINS, (number + 1) / overlap.BINS
            revealed_heading(f"The pairs with a WOR from {low:.1f} to {high:.1f}")
            plain_text(f"In {scope(side.selection)}.", "faint")
            pairs = side.scored.ready
            pair_list(pairs[overlap.wor_bins(pairs) == number], "overlap")
            return
    st.caption("Click a bar or a point to list the pairs in its bin.")


def _histogram(side: _Side, counts: pd.DataFrame, top: float, *, key: str) -> None:
    pairs = side.scored.ready
    plain_text(f"{count(len(pairs), 'pair')} in {scope(side.selection)}", "heading")
    medians = pairs.groupby(label_names(pairs["label"]))["wor"].median()
    by_label = [f"{label} {wor:.2f}" for label, wor in medians.items()]
    plain_text(f"Median WOR: {', '.join([f'all {pairs.wor.median():.2f}', *by_label])}.", "faint")
    _clickable(wor_histogram(counts, top=top), side, key)


def _accuracy(side: _Side, *, key: str) -> None:
    plain_text("Accuracy in each bin", "heading")
    if side.scored.labelled.empty:
        plain_text("These pairs have no labels to measure against.", "faint")
        return
    plain_text(
        f"On {count(len(side.scored.labelled), 'labelled pair')}. A thin bin says little.", "faint"
    )
    _clickable(accuracy_lines(side.accuracy, slot_titles(current_pipeline())), side, key)
    show_cautions(side.selection)


def _clickable(figure: Figure, side: _Side, key: str) -> None:
    def choose_bin(points: list[Point]) -> None:
        url.put(bin=int(points[0]["x"] * overlap.BINS), bin_of=side.selection.data)
        ask_to_reveal()

    clickable_chart(figure, key, choose_bin)


selection = page_heading(
    "Overlap",
    "WOR, the word overlap rate, is the shared words over the mean length (the paper's Figure 3).",
)
first = _Side(selection, current_scores(selection))
_weakest_bin(first)
sides = [first, *_second_data_set(selection)]

_side_by_side(sides)
_pairs_in_clicked_bin(sides)
