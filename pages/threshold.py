"""Where to cut: precision, recall, calibration, and the best cut on dev."""

from dataclasses import replace
from functools import partial
from math import isnan

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dqi_core.base.wording import count
from dqi_core.drawing.palette import NEUTRAL, SLOT_COLOURS
from dqi_core.evaluation import charts, thresholds
from dqi_core.evaluation.figures import Estimate
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from pages.parts.shell import controls, url
from pages.parts.shell.selection import page_heading, scope
from pages.parts.widgets.charts import Point, clickable_chart
from pages.parts.widgets.components import ask_to_reveal, revealed_heading
from pages.parts.widgets.pair_list import pair_list
from pages.parts.widgets.scores import (
    current_scores,
    evaluator,
    offer_best_on_dev,
    ready_scores,
    show_cautions,
    threshold_curve,
)
from pages.parts.widgets.text import figures, plain_text

_FEW_FALSE_POSITIVES, _NEAREST = 10, 1_000


def _at_the_threshold(scored: ScoredPairs, selection: Selection) -> None:
    """Show a slider for the threshold, with the accuracy, precision and recall that it gives."""
    st.session_state["cut"] = scored.threshold  # the sidebar's box holds it, for every page
    left, right = st.columns([2, 5], gap="large", vertical_alignment="center")
    left.slider(
        "Threshold", 0.0, 1.0, step=0.01, format="%g", key="cut", on_change=_take_the_slider
    )
    resampler = evaluator(selection).diagnoser.resampler
    duplicate, called = (scored.labelled[c].to_numpy(bool) for c in ("label", "prediction"))
    shares = {
        "Accuracy": resampler.share(called == duplicate),
        "Precision": resampler.share(duplicate, among=called),
        "Recall": resampler.share(called, among=duplicate),
    }
    with right:
        figures(_share(title, share) for title, share in shares.items())
    plain_text(f"On {count(len(scored.labelled), 'labelled pair')} in {scope(selection)}.", "faint")


def _best_on_dev(scored: ScoredPairs, selection: Selection) -> None:
    """Offer the threshold that is most accurate on the dev split."""
    on_dev = replace(selection, split="dev")
    dev = (scored if selection == on_dev else ready_scores(on_dev, key="dev")).labelled
    if dev["label"].nunique() < 2:
        st.caption("The dev split lacks pairs of both labels, so there is no best cut to offer.")
        return
    best = thresholds.most_accurate_threshold(dev["label"], dev["p"])
    before, after = (((dev["p"] > cut) == dev["label"]).mean() for cut in (scored.threshold, best))
    use = partial(_set_threshold, best)
    offer_best_on_dev(str(best), use, len(dev), accuracy=after, accuracy_now=before)


def _curves(
    scored: ScoredPairs, cuts: pd.DataFrame, left: DeltaGenerator, right: DeltaGenerator
) -> None:
    """Chart precision against recall, and the ROC curve. A click moves the threshold."""
    precision, area = thresholds.areas(cuts)
    with left:
        st.markdown(f"**Precision and recall**, average {precision:.3f}")
        _curve(cuts, charts.PRECISION_RECALL, scored.threshold)
    with right:
        st.markdown(f"**ROC**, area {area:.3f}")
        _curve(cuts, charts.ROC, scored.threshold)


def _curve(cuts: pd.DataFrame, axes: tuple[str, str], threshold: float) -> None:
    with st.container(key=f"marked-chart-{axes[0]}"):
        figure = charts.cut_curve(cuts, axes)
        clickable_chart(figure, axes[0], lambda points: _set_threshold(points[0]["customdata"]))
        st.html(charts.cut_marker(cuts, axes, threshold))


def _calibration(scored: ScoredPairs) -> int | None:
    """Chart the calibration, and return the bin that was clicked."""
    st.markdown("**Calibration**")
    bins = thresholds.calibration(scored.labelled["label"], scored.labelled["p"])

    def choose_bin(points: list[Point]) -> None:
        url.put(bin=int(points[0]["customdata"]))
        ask_to_reveal()

    clickable_chart(charts.calibration_curve(bins), "calibration", choose_bin)
    chosen = url.number("bin", 0, thresholds.CALIBRATION_BINS - 1)
    return None if chosen is None else int(chosen)


def _wanted_precision(scored: ScoredPairs, cuts: pd.DataFrame, selection: Selection) -> None:
    """The best recall at a precision, with duplicates as common as here or as the visitor says."""
    st.subheader("The threshold for a precision", anchor=False)
    first, second, answer = st.columns([2, 2, 7], vertical_alignment="center")
    own_rarity = 1 / scored.labelled["label"].mean()
    with second:
        rarity = controls.number_or_none(
            "Duplicates are one pair in",
            "rarity",
            (1.01, 1e7),
            1.0,
            format="%g",
            placeholder=f"{own_rarity:,.1f}, as here",
            help="Leave it empty for these pairs' own share. In a live system they are often "
            "rarer.",
        )
    with first:
        wanted = controls.number("Precision wanted, %", "precision", 80, (1, 100), 5)
    best = thresholds.best_recall(
        cuts, precision=wanted / 100, prevalence=1 / (rarity or own_rarity)
    )
    with answer, st.container(horizontal=True, vertical_alignment="center"):
        if best is None:
            plain_text(f"No threshold reaches {wanted}% precision with that share of duplicates.")
            return
        plain_text(
            f"The best recall is {best.recall:.1%}, at the threshold {best.threshold}.", "lead"
        )
        st.button("Use it", on_click=_set_threshold, args=(best.threshold,))
    notes = ["It assumes that your non-duplicates are as hard as these."] if rarity else []
    if best.false_positives < _FEW_FALSE_POSITIVES:
        notes.append(
            f"It rests on {count(best.false_positives, 'false positive')}, so it is rough."
        )
    if selection.split != "dev":
        notes.append("To report a figure, choose the threshold on the dev split.")
    plain_text(" ".join(notes), "faint")


def _listed_pairs(scored: ScoredPairs, clicked: int | None) -> None:
    """List the pairs in the clicked calibration bin, or else those nearest the threshold."""
    pairs: pd.DataFrame = scored.labelled
    if clicked is None:
        revealed_heading("The pairs nearest the threshold")
        distance = np.abs(pairs["p"].to_numpy() - scored.threshold)
        rows = np.argpartition(distance, min(_NEAREST, len(pairs) - 1))[:_NEAREST]
        pairs = pairs.take(rows[np.argsort(distance[rows], kind="stable")])
    else:
        low, high = (edge / thresholds.CALIBRATION_BINS for edge in (clicked, clicked + 1))
        revealed_heading(f"The pairs with P from {low:.1f} to {high:.1f}")
        nearest = "List the pairs nearest the threshold"
        st.button(nearest, on_click=lambda: url.put(bin=None), type="tertiary")
        pairs = pairs[thresholds.calibration_bins(pairs["p"]) == clicked]
    pair_list(pairs, "by-threshold")


def _share(title: str, share: Estimate) -> tuple[str, str, str, str]:
    if isnan(share.value):
        return title, "–", "no such pairs", NEUTRAL
    interval = f"{share.low:.1%} to {share.high:.1%}"
    return title, f"{share.value:.1%}", interval, SLOT_COLOURS["ensemble"]


def _set_threshold(threshold: float) -> None:
    url.put(threshold=min(1.0, max(0.0, threshold)))


def _take_the_slider() -> None:
    _set_threshold(round(st.session_state["cut"], 2))


selection = page_heading("Threshold", "A pair is called a duplicate when its P is above this.")
scored = current_scores(selection, need_labels=True)

_at_the_threshold(scored, selection)
show_cautions(selection)
if scored.labelled["label"].nunique() < 2:
    plain_text(f"The curves need both labels, and {scope(selection)} has only one.", "note")
    st.stop()
_best_on_dev(scored, selection)
first, second, third = st.columns(3, gap="medium")
st.caption("Click a curve to move the threshold there, or a calibration point to list its pairs.")
precision = st.container()

# The list goes first, so that the browser draws it while the curves are being worked out.
with third:
    clicked = _calibration(scored)
_listed_pairs(scored, clicked)
cuts = threshold_curve(selection)
_curves(scored, cuts, first, second)
with precision:
    _wanted_precision(scored, cuts, selection)
