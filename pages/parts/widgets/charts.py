"""Charts whose marks can be clicked."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from pages.parts.shell import url

Point = dict[str, Any]  # as Plotly reports it, with x, y, curve_number and customdata


def clickable_chart(
    figure: Figure, name: str, on_click: Callable[[list[Point]], None], **more: Any
) -> None:
    """Draw a chart, and call `on_click` with the chosen marks. It should put them in the view."""
    # A new key clears the chart's own selection, so that a second click on a mark counts too.
    clicks = st.session_state.setdefault("chart_clicks", {})
    key = f"chart_{name}_{url.arrivals()}_{clicks.get(name, 0)}"

    def clicked() -> None:
        if points := st.session_state[key]["selection"]["points"]:
            clicks[name] = clicks.get(name, 0) + 1
            on_click(points)

    more.setdefault("selection_mode", "points")
    st.plotly_chart(figure, key=key, on_select=clicked, config={"displayModeBar": False}, **more)
