"""The paper's figures and the charts of scores, in Plotly, so that their marks can be clicked."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dqi_core.drawing.html import render
from dqi_core.drawing.palette import LABEL_COLOURS, NEUTRAL, SLOT_COLOURS
from dqi_core.evaluation.ensemble import CELLS, scatter_cells
from dqi_core.evaluation.overlap import BINS

_SYMBOLS = {"gbdt": "square", "neural": "circle", "ensemble": "diamond"}
_ALPHA_RANGE, _ALPHA_MARGIN = (-0.02, 1.02), {"l": 70, "r": 10, "t": 42, "b": 55}
_WOR_AXIS = {"title": "Word overlap rate", "range": [0, 1], "dtick": 0.1}

PRECISION_RECALL, ROC = ("recall", "precision"), ("false_positive_rate", "recall")
_AXIS_TITLES = {
    "precision": "Precision",
    "recall": "Recall",
    "false_positive_rate": "False positive rate",
}
_UNIT, _UNIT_MARGIN = (-0.03, 1.03), {"l": 65, "r": 15, "t": 5, "b": 55}
_MOST_POINTS = 150
# Each label's shape, and its place across the cell, so that one does not hide another.
_MARKS = {
    "duplicate": ("circle", 0.72),
    "not duplicate": ("square-open", 0.28),
    "no label": ("x", 0.5),
}


def alpha_curve(sweeps: Mapping[str, "pd.Series[float]"], *, dev_best: float | None) -> go.Figure:
    """Figure 4. The first sweep is the one in view, and any other is drawn behind it."""
    (name, sweep), *others = sweeps.items()
    x_axis = {"title": "α, the weight of the neural model", "range": _ALPHA_RANGE}
    figure = _blank_figure(x_axis, "Accuracy").update_yaxes(range=_accuracy_range(sweeps))
    figure.update_layout(margin=_ALPHA_MARGIN | {"autoexpand": False})
    hover = "α = %{x:.2f}: %{y:.2%}"
    for other_name, other in others:
        line = {"color": NEUTRAL, "dash": "dot", "width": 1.5}
        figure.add_scatter(x=other.index, y=other, name=other_name, line=line, hoverinfo="skip")
    figure.add_scatter(
        x=sweep.index,
        y=sweep,
        name=name,
        mode="lines+markers",  # only a marker can be clicked
        marker={"size": 3},
        line={"color": SLOT_COLOURS["ensemble"], "width": 3},
        hovertemplate=hover,
    )
    for slot, x in {"gbdt": 0.0, "neural": 1.0}.items():
        marker = {"color": SLOT_COLOURS[slot], "symbol": _SYMBOLS[slot], "size": 14}
        figure.add_scatter(
            x=[x], y=[sweep[x]], mode="markers", marker=marker, showlegend=False, hoverinfo="skip"
        )
    if dev_best is not None:
        figure.add_vline(
            dev_best,
            line={"color": NEUTRAL, "dash": "dash", "width": 1},
            annotation_text=f"best on dev: {dev_best:.2f}",
            annotation_position="bottom left" if dev_best > 0.7 else "bottom right",
        )
    return figure.update_traces(unselected={"marker": {"opacity": 1}})


def alpha_marker(sweeps: Mapping[str, "pd.Series[float]"], alpha: float) -> str:
    """HTML to lay over `alpha_curve`, which then need not be drawn again as α moves."""
    sweep = next(iter(sweeps.values()))
    x = np.interp(alpha, _ALPHA_RANGE, (0, 1))
    y = np.interp(np.interp(alpha, sweep.index, sweep), _accuracy_range(sweeps), (0, 1))
    return render("marker", x=x, y=y, margin=_ALPHA_MARGIN)


def wor_histogram(counts: pd.DataFrame, *, top: float) -> go.Figure:
    """Figure 3. `top` is the highest share on show, so that two can have the same scale."""
    figure = _blank_figure(_WOR_AXIS, "Share of all pairs")
    for label in counts:
        figure.add_bar(
            x=_centres(counts),
            y=counts[label] / counts.to_numpy().sum(),
            name=label,
            marker={
                "color": LABEL_COLOURS[str(label)],
                "pattern": {"shape": "/" if label == "not duplicate" else "", "solidity": 0.85},
            },
            text=counts[label],
            textposition="none",
            hovertemplate="%{text:,} pairs (%{y:.1%})",
        )
    return figure.update_layout(yaxis={"range": [0, top * 1.05], "tickformat": ".0%"}, bargap=0.15)


def accuracy_lines(accuracy: pd.DataFrame, names: Mapping[str, str]) -> go.Figure:
    """Chart accuracy against word overlap, with a line for each model in `names`."""
    figure = _blank_figure(_WOR_AXIS, "Accuracy")
    for slot, name in names.items():
        figure.add_scatter(
            x=_centres(accuracy),
            y=accuracy[slot],
            name=name,
            mode="lines+markers",
            marker={"color": SLOT_COLOURS[slot], "symbol": _SYMBOLS[slot], "size": 10},
            text=accuracy["pairs"],
            hovertemplate="%{y:.1%} of %{text:,} pairs",
        )
    return figure.update_yaxes(tickformat=".0%")


def _accuracy_range(sweeps: Mapping[str, "pd.Series[float]"]) -> tuple[float, float]:
    accuracies = np.concatenate(list(sweeps.values()))
    room = 0.1 * max(np.ptp(accuracies), 0.01)
    return accuracies.min() - room, accuracies.max() + room


def _centres(by_bin: pd.DataFrame) -> list[float]:
    return [(number + 0.5) / BINS for number in by_bin.index]


def _blank_figure(x_axis: Mapping[str, object], y_title: str) -> go.Figure:
    return go.Figure(
        layout={
            "height": 330,
            "margin": {"l": 0, "r": 10, "t": 30, "b": 0},
            "xaxis": {**x_axis, "fixedrange": True},
            "yaxis": {"title": y_title, "tickformat": ".1%", "fixedrange": True},
            "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0},
            "showlegend": True,
        }
    )


def score_scatter(
    pairs: pd.DataFrame, names: tuple[str, str], *, alpha: float, threshold: float
) -> go.Figure:
    """P^G against P^N. A mark stands for the pairs of one label in its cell."""
    figure = _blank_figure({"title": f"{names[0]}, P<sup>G</sup>", "range": _UNIT}, "")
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


def cut_curve(cuts: pd.DataFrame, axes: tuple[str, str], marked: float | None = None) -> go.Figure:
    """Chart two columns of `cuts`: PRECISION_RECALL or ROC. `marked` is a threshold to mark.

    Each point's custom datum is its threshold.
    """
    x, y = axes
    shown = cuts.iloc[np.unique(np.linspace(0, len(cuts) - 1, _MOST_POINTS).astype(int))]
    traces: list[tuple[pd.DataFrame, dict[str, object]]] = [(shown, {"size": 3})]
    if marked is not None:
        traces.append((_nearest_cut(cuts, marked), {"size": 14, "symbol": "diamond"}))
    figure = _unit_square(_AXIS_TITLES[x], _AXIS_TITLES[y])
    for points, marker in traces:
        figure.add_scatter(
            x=points[x],
            y=points[y],
            customdata=points["threshold"].tolist(),
            mode="lines+markers",  # only a marker can be clicked
            marker={**marker, "color": SLOT_COLOURS["ensemble"]},
            hovertemplate="threshold %{customdata:.3~g}: %{x:.0%}, %{y:.0%}<extra></extra>",
        )
    return _with_diagonal(figure) if axes == ROC else figure


def cut_marker(cuts: pd.DataFrame, axes: tuple[str, str], threshold: float) -> str:
    """HTML to lay over `cut_curve`, which then need not be drawn again as the threshold moves."""
    here = _nearest_cut(cuts, threshold).iloc[0]
    x, y = (np.interp(here[axis], _UNIT, (0, 1)) for axis in axes)
    return render("marker", x=x, y=y, margin=_UNIT_MARGIN)


def calibration_curve(bins: pd.DataFrame) -> go.Figure:
    """Chart each bin's share of duplicates, with its interval, against its mean probability.

    Each point's custom datum is its bin.
    """
    figure = _unit_square("Mean probability", "Share that are duplicates")
    figure.add_scatter(
        x=bins["p"],
        y=bins["share"],
        mode="lines+markers",
        marker={"color": SLOT_COLOURS["ensemble"], "size": 10},
        error_y={"array": bins["high"] - bins["share"], "arrayminus": bins["share"] - bins["low"]},
        text=bins["pairs"],
        customdata=bins.index.tolist(),
        hovertemplate="%{y:.0%} of %{text:,} pairs<extra></extra>",
    )
    return _with_diagonal(figure)


def _nearest_cut(cuts: pd.DataFrame, threshold: float) -> pd.DataFrame:
    return cuts.iloc[[int(np.abs(cuts["threshold"].to_numpy() - threshold).argmin())]]


def _unit_square(x: str, y: str) -> go.Figure:
    figure = _blank_figure({"title": x, "range": _UNIT, "tickformat": ".0%"}, y)
    figure.update_layout(showlegend=False, height=290, margin=_UNIT_MARGIN | {"autoexpand": False})
    return figure.update_yaxes(range=_UNIT, tickformat=".0%")


def _with_diagonal(figure: go.Figure) -> go.Figure:
    line = {"color": NEUTRAL, "dash": "dot", "width": 1}
    return figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=line)
