"""The charts of one frame: its share of duplicates, and its neighbours in FrameNet."""

from collections.abc import Collection, Sequence

import altair as alt
import pandas as pd
import plotly.graph_objects as go

from dqi_core.corpus.look_up import Neighbour
from dqi_core.drawing.palette import FRAME_COLOURS, MATCH_COLOURS, NEUTRAL

_MATCH_SCALE = alt.Scale(
    domain=[match.value for match in MATCH_COLOURS], range=list(MATCH_COLOURS.values())
)

_ROW = 38  # pixels


def share_intervals(outcomes: pd.DataFrame, overall: float) -> alt.LayerChart:
    """Chart the share of duplicates for each kind of match, against the share `overall`."""
    data = outcomes.reset_index()[["match", "duplicate_share", "low", "high"]].astype(
        {"duplicate_share": float}
    )
    base = alt.Chart(data).encode(
        y=alt.Y("match:N", title=None, sort=None),
        color=alt.Color("match:N", scale=_MATCH_SCALE, legend=None),
    )
    title = "Share of duplicates (dashed: all pairs)"
    x = alt.X(
        "low:Q", title=title, scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=5)
    )
    everything = alt.Chart(pd.DataFrame({"share": [overall]})).encode(x="share:Q")
    chart: alt.LayerChart = (
        base.mark_rule(strokeWidth=3).encode(x=x, x2="high:Q")
        + base.mark_circle(size=150, opacity=1).encode(x="duplicate_share:Q")
        + everything.mark_rule(strokeDash=[4, 4], color=NEUTRAL)
    )
    return chart.properties(height=alt.Step(34))


def frame_graph(frame: str, neighbours: Sequence[Neighbour], in_use: Collection[str]) -> go.Figure:
    """Draw a frame with its parents on the left and its children on the right.

    A neighbour that is not `in_use` is hollow. Each point's custom data is its frame's name.
    """
    sides = {x: [n for n in neighbours if n.above == (x < 0)] for x in (-1, 1)}
    rows = max(2, *map(len, sides.values()))
    figure = go.Figure()
    for x, side in sides.items():
        heights = [(len(side) - 1) / 2 - row for row in range(len(side))]
        figure.add_scatter(
            x=[end for _ in side for end in (0, x, None)],
            y=[end for y in heights for end in (0, y, None)],
            mode="lines",
            line={"color": NEUTRAL, "width": 1},
            opacity=0.5,
            hoverinfo="skip",
        )
        symbols = ["circle" if n.frame in in_use else "circle-open" for n in side]
        figure.add_scatter(
            x=[x] * len(side),
            y=heights,
            mode="markers+text",
            marker={"size": 13, "color": FRAME_COLOURS[0], "symbol": symbols},
            text=[f"{n.relation}<br><b>{n.frame}</b>" for n in side],  # two lines fit a phone
            textposition="middle left" if x < 0 else "middle right",
            customdata=[[n.frame] for n in side],
            hovertemplate="Open %{customdata[0]}<extra></extra>",
            cliponaxis=False,
        )
    figure.add_annotation(
        x=0, y=0, text=frame, showarrow=False, bgcolor=FRAME_COLOURS[0], borderpad=5
    ).update_annotations(font_color="white")
    hidden = {"visible": False, "fixedrange": True}
    return figure.update_layout(
        height=_ROW * rows + 10,
        margin=dict.fromkeys("lrtb", 5),
        showlegend=False,
        dragmode=False,
        hoverdistance=300,  # so that a click on a name reaches its point
        xaxis={**hidden, "range": [-3.4, 3.4]},
        yaxis={**hidden, "range": [-rows / 2, rows / 2]},
    )
