"""Learning curves, the papers' figures, and a table's figures with their intervals, in Altair."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from dqi_core.drawing.palette import FRAME_COLOURS, NEUTRAL, SLOT_COLOURS
from dqi_core.training.reproduction.results import Chart, Table


def learning_curve(curve: Sequence[Mapping[str, float]]) -> alt.Chart:
    """Chart dev accuracy against a network's epochs, or against the rounds of boosting."""
    data = pd.DataFrame(curve)
    step = "epoch" if "epoch" in data else "round"
    y = alt.Y("accuracy:Q", title="Dev accuracy", axis=alt.Axis(format=".1%")).scale(zero=False)
    colour = SLOT_COLOURS["neural" if step == "epoch" else "gbdt"]
    points = alt.OverlayMarkDef(color=colour, size=50 if len(data) < 30 else 0)
    chart: alt.Chart = alt.Chart(data, height=240).mark_line(color=colour, point=points)
    return chart.encode(x=alt.X(f"{step}:Q", title=step.capitalize()), y=y, tooltip=list(curve[0]))


def paper_figure(chart: Chart) -> alt.Chart:
    """Draw our version of one of a paper's figures, with a line for each series."""
    rows = [(name, x, y) for name, points in chart.series.items() for x, y in points]
    data = pd.DataFrame(rows, columns=["series", "x", "y"])
    legend = alt.Legend(orient="top", title=None)
    lines: alt.Chart = alt.Chart(data, height=280).mark_line(point=True)
    return lines.encode(
        x=alt.X("x:Q", title=chart.x),
        y=alt.Y("y:Q", title=chart.y, axis=alt.Axis(format="%")).scale(zero=chart.y != "Accuracy"),
        color=alt.Color("series:N", legend=legend).scale(range=list(FRAME_COLOURS)),
        strokeDash=alt.StrokeDash("series:N", legend=legend),
    )


def ours_and_the_papers(table: Table) -> alt.LayerChart:
    """Chart each row of a table: our result with its interval, beside the paper's."""
    rows = [(r.label, r.paper, r.ours, *(r.interval or (None, None))) for r in table.rows]
    data = pd.DataFrame(rows, columns=["row", "paper", "ours", "low", "high"])
    y = alt.Y("row:N", title=None, sort=list(data["row"]), axis=alt.Axis(labelLimit=260))
    base = alt.Chart(data.astype(dict.fromkeys(data.columns[1:], float))).encode(y=y)
    title = f"{table.measure.capitalize()}: ● ours, with its 95% interval"
    if data["paper"].notna().any():
        title += "; ◇ the paper's"
    x = alt.X("low:Q", title=title).scale(zero=False)
    colour = SLOT_COLOURS["ensemble"]
    chart: alt.LayerChart = (
        base.mark_rule(color=colour, strokeWidth=2).encode(x=x, x2="high:Q")
        + base.mark_circle(color=colour, size=70, opacity=1).encode(x="ours:Q")
        + base.mark_point(color=NEUTRAL, shape="diamond", size=70).encode(x="paper:Q")
    )
    return chart.properties(height=alt.Step(22))
