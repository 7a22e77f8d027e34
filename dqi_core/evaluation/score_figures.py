"""Charts of the models' scores, in Plotly, so that their marks can be clicked."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dqi_core.drawing.palette import LABEL_COLOURS, NEUTRAL, SLOT_COLOURS
from dqi_core.evaluation.paper_figures import blank_figure
from dqi_core.evaluation.two_models import CELLS, scatter_cells

_UNIT = [-0.03, 1.03]
_MOST_POINTS = 150
# Each label's shape, and its place across the cell, so that one does not hide another.
_MARKS = {
    "duplicate": ("circle", 0.72),
    "not duplicate": ("square-open", 0.28),
    "no label": ("x", 0.5),
}


def score_scatter(
    pairs: pd.DataFrame, names: tuple[str, str], *, alpha: float, threshold: float
) -> go.Figure:
    """P^G against P^N. A mark stands for the pairs of one label in its cell."""
    figure = blank_figure({"title": f"{names[0]}, P<sup>G</sup>", "range": _UNIT}, "")
    counts = scatter_cells(pairs).groupby(["x", "y", "label"]).size().reset_index(name="pairs")
    largest = max(float(np.quantile(counts["pairs"], 0.98)), 8.0)
    for label, cells in counts.groupby("label"):
        size = 3 + 13 * (cells["pairs"] / largest).clip(upper=1) ** 0.5
        shape, shift = _MARKS[str(label)]
        marker = {"color": LABEL_COLOURS[str(label)], "symbol": shape, "size": size}
        figure.add_scatter(
            x=(cells["x"] + shift) / CELLS,
            y=(cells["y"] + 0.5) / CELLS,
            name=label,
            mode="markers",
            marker=marker | {"opacity": 0.85, "line": {"width": 1.5 * shape.endswith("open")}},
            text=cells["pairs"],
            hovertemplate="%{text:,} pairs",
        )
    # α·y + (1 − α)·x = threshold, which passes through (threshold, threshold) at every α.
    reach = np.array([-3.0, 3.0])
    figure.add_scatter(
        x=threshold + alpha * reach,
        y=threshold - (1 - alpha) * reach,
        name=f"decision line at α = {alpha:.2f}",
        mode="lines",
        line={"color": SLOT_COLOURS["ensemble"], "width": 2.5},
        hoverinfo="skip",
    )
    y_axis = {"title": f"{names[1]}, P<sup>N</sup>", "range": _UNIT, "tickformat": ".1f"}
    return figure.update_yaxes(y_axis).update_layout(height=470)


def precision_recall(cuts: pd.DataFrame, threshold: float) -> go.Figure:
    """Chart precision against recall, and mark the threshold."""
    return _cut_curve(cuts, threshold, ("recall", "Recall"), ("precision", "Precision"))


def roc(cuts: pd.DataFrame, threshold: float) -> go.Figure:
    """Chart recall against the false positive rate, and mark the threshold."""
    x, y = ("false_positive_rate", "False positive rate"), ("recall", "Recall")
    return _with_diagonal(_cut_curve(cuts, threshold, x, y))


def calibration_curve(bins: pd.DataFrame) -> go.Figure:
    """Chart each bin's share of duplicates, with its interval, against its mean probability."""
    figure = _unit_square("Mean probability", "Share that are duplicates")
    figure.add_scatter(
        x=bins["p"],
        y=bins["share"],
        mode="lines+markers",
        marker={"color": SLOT_COLOURS["ensemble"], "size": 10},
        error_y={"array": bins["high"] - bins["share"], "arrayminus": bins["share"] - bins["low"]},
        text=bins["pairs"],
        hovertemplate="%{y:.0%} of %{text:,} pairs<extra></extra>",
    )
    return _with_diagonal(figure)


def marked_cuts(cuts: pd.DataFrame, threshold: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Enough cuts to draw a curve through, and the one that is nearest the threshold."""
    shown = cuts.iloc[np.unique(np.linspace(0, len(cuts) - 1, _MOST_POINTS).astype(int))]
    return shown, cuts.iloc[[int(np.abs(cuts["threshold"].to_numpy() - threshold).argmin())]]


def _cut_curve(
    cuts: pd.DataFrame, threshold: float, x: tuple[str, str], y: tuple[str, str]
) -> go.Figure:
    """Each point's custom datum is its threshold."""
    shown, here = marked_cuts(cuts, threshold)
    figure, colour = _unit_square(x[1], y[1]), SLOT_COLOURS["ensemble"]
    for points, marker in ((shown, {"size": 3}), (here, {"size": 14, "symbol": "diamond"})):
        figure.add_scatter(
            x=points[x[0]],
            y=points[y[0]],
            customdata=points["threshold"].tolist(),
            mode="lines+markers",
            marker=marker | {"color": colour},
            hovertemplate="threshold %{customdata:.3~g}: %{x:.0%}, %{y:.0%}<extra></extra>",
        )
    return figure


def _unit_square(x: str, y: str) -> go.Figure:
    figure = blank_figure({"title": x, "range": _UNIT, "tickformat": ".0%"}, y)
    figure.update_layout(showlegend=False, height=290, margin={"t": 5})
    return figure.update_yaxes(range=_UNIT, tickformat=".0%")


def _with_diagonal(figure: go.Figure) -> go.Figure:
    line = {"color": NEUTRAL, "dash": "dot", "width": 1}
    return figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=line)
