"""The three charts of Threshold, in Vega-Lite.

Streamlit builds a Plotly chart anew whenever its numbers change, which takes a browser some 70 ms.
A Vega-Lite chart whose specification stays the same is only handed the new rows.
"""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from dqi_core.drawing.palette import NEUTRAL, SLOT_COLOURS
from dqi_core.evaluation.charts import marked_cuts

_Spec = dict[str, Any]

_TITLES = {
    "precision": "Precision",
    "recall": "Recall",
    "false_positive_rate": "False positive rate",
    "p": "Mean probability",
    "share": "Share that are duplicates",
}
_COLOUR = SLOT_COLOURS["ensemble"]
_DIAGONAL = {
    "data": {"values": [{"unit": 0}, {"unit": 1}]},
    "mark": {"type": "line", "color": NEUTRAL, "strokeDash": [2, 3], "strokeWidth": 1},
    "encoding": {axis: {"field": "unit", "type": "quantitative"} for axis in "xy"},
}


def cut_curve(
    cuts: pd.DataFrame, threshold: float, x: str, y: str, on_click: Callable[[float], None]
) -> None:
    """Chart two columns of `cuts`, and mark the threshold. `on_click` gets the clicked one."""
    # A new key clears the selection, so that a second click on the same point counts too.
    key = f"curve_{x}_{st.session_state.setdefault('curve_clicks', 0)}"

    def take_the_click() -> None:
        if points := st.session_state[key]["selection"]["clicked"]:
            st.session_state["curve_clicks"] += 1
            on_click(points[0]["threshold"])

    shown, here = marked_cuts(cuts, threshold)
    rows = pd.concat([shown.assign(here=False), here.assign(here=True)], ignore_index=True)
    mark = {"type": "point", "shape": "diamond", "filled": True, "size": 220, "opacity": 1}
    line = {"order": {"field": "threshold"}}
    layers = [
        *[_DIAGONAL] * (x == "false_positive_rate"),
        {"mark": {"type": "line", "color": _COLOUR}, "encoding": line},
        {"mark": mark | {"color": _COLOUR}, "transform": [{"filter": "datum.here"}]},
        _targets("threshold", {"field": "threshold", "title": "Threshold", "format": ".3~g"}, x, y),
    ]
    st.vega_lite_chart(rows, _unit_square(x, y, layers), key=key, on_select=take_the_click)


def calibration_curve(bins: pd.DataFrame, on_click: Callable[[], None]) -> int | None:
    """Chart each bin's share of duplicates, with its interval. Returns the bin that was clicked."""
    interval = {"y": {"field": "low"}, "y2": {"field": "high"}}
    layers = [
        _DIAGONAL,
        {"mark": {"type": "rule", "color": _COLOUR}, "encoding": interval},
        {"mark": {"type": "line", "color": _COLOUR, "point": {"color": _COLOUR, "size": 80}}},
        _targets("bin", {"field": "pairs", "title": "Pairs", "format": ","}, "p", "share"),
    ]
    rows, spec = bins.reset_index(names="bin"), _unit_square("p", "share", layers)
    points = st.vega_lite_chart(rows, spec, key="bins", on_select=on_click)["selection"]["clicked"]
    return int(points[0]["bin"]) if points and points[0]["bin"] in bins.index else None


def _targets(field: str, tip: _Spec, x: str, y: str) -> _Spec:
    """Unseen marks, large enough to point at, whose click selects their value of `field`."""
    shares = [{"field": name, "title": _TITLES[name], "format": ".0%"} for name in (x, y)]
    select = {"type": "point", "fields": [field], "toggle": False}
    return {
        "mark": {"type": "circle", "size": 300, "opacity": 0, "cursor": "pointer"},
        "params": [{"name": "clicked", "select": select}],
        "encoding": {"tooltip": [tip, *shares]},
    }


def _unit_square(x: str, y: str, layers: list[Any]) -> _Spec:
    def axis(field: str) -> _Spec:
        return {
            "field": field,
            "type": "quantitative",
            "scale": {"domain": [-0.03, 1.03], "nice": False},
            "axis": {"title": _TITLES[field], "format": ".0%", "tickCount": 5},
        }

    return {"height": 290, "encoding": {"x": axis(x), "y": axis(y)}, "layer": layers}
