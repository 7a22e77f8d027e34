"""A paper's tables and figures beside ours: how a row is measured, and how it is shown."""

from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from dqi_core.base.wording import p_value
from dqi_core.pipeline.metrics import THRESHOLD, mcnemar, mean_interval, wilson

FORMAT_VERSION = 1
Measure = Literal["accuracy", "log loss", "pairs"]
Array = NDArray[np.float64]

_FORMATS = {"accuracy": ".2f", "log loss": ".3f", "pairs": ",.0f"}


class Gain(BaseModel, frozen=True):
    """How much one row improves on another, in the paper and here."""

    over: str  # another row of the table
    paper: float | None
    ours: float
    p: float  # McNemar's, on the pairs that each gets right


class Row(BaseModel, frozen=True):
    """One row of a table. Accuracies are percentages, and `ours` is None until it is trained."""

    label: str
    paper: float | None = None
    ours: float | None = None
    interval: tuple[float, float] | None = None
    unseen: float | None = None  # on the test pairs that share no question with train
    gain: Gain | None = None
    note: str = ""
    commands: list[str] = []


class Table(BaseModel, frozen=True):
    """One of a paper's tables, with our results beside the paper's."""

    title: str
    measure: Measure
    rows: list[Row]


class Chart(BaseModel, frozen=True):
    """Our version of one of a paper's figures, as series of points."""

    title: str
    paper: str  # what the paper's shows, since it prints no numbers
    x: str
    y: str  # of shares, from 0 to 1
    series: dict[str, list[tuple[float, float]]]


class Reproduction(BaseModel, frozen=True):
    """The tables and charts from reproducing one paper, with the command that made them."""

    format_version: int = FORMAT_VERSION
    title: str
    command: str
    train_pairs: int
    test_pairs: int
    unseen_pairs: int
    tables: list[Table]
    charts: list[Chart]


def measured(row: Row, measure: Measure, p: Array, labels: Array, unseen: NDArray[np.bool_]) -> Row:
    """Return the row with our figure and its interval, from the test pairs' probabilities `p`."""
    if measure == "accuracy":
        right = (p > THRESHOLD) == labels
        values, interval = 100.0 * right, [100 * end for end in wilson(right.sum(), len(right))]
    else:
        values = -np.log(np.clip(np.where(labels == 1, p, 1 - p), 1e-15, 1))
        interval = list(map(np.array, mean_interval(values)))
    found = {
        "ours": _rounded(values.mean()),
        "interval": tuple(map(_rounded, interval)),
        "unseen": _rounded(values[unseen].mean()) if unseen.any() else None,
    }
    return row.model_copy(update=found)


def with_gain(row: Row, base: Row, p: Array, base_p: Array, labels: Array) -> Row:
    """Return the row with its gain over the row `base`, and McNemar's p for that gain."""
    right, base_right = ((scores > THRESHOLD) == labels for scores in (p, base_p))
    gain = Gain(
        over=base.label,
        paper=_rounded(row.paper - base.paper) if row.paper and base.paper else None,
        ours=_rounded((row.ours or 0) - (base.ours or 0)),
        p=float(f"{mcnemar(int((right > base_right).sum()), int((right < base_right).sum())):.2g}"),
    )
    return row.model_copy(update={"gain": gain})


def _rounded(value: float | Array) -> float:
    return round(float(value), 4)


def about(reproduction: Reproduction) -> str:
    """Say how many pairs a reproduction used, and what “unseen” and p mean."""
    return (
        f"Trained on {reproduction.train_pairs:,} pairs and measured on "
        f"{reproduction.test_pairs:,} test pairs. “Unseen” is the {reproduction.unseen_pairs:,} "
        "of those that share no question with train, and p is McNemar's."
    )


def table_cells(table: Table) -> pd.DataFrame:
    """Return a table's rows as text, without the columns that would be empty."""
    cells = pd.DataFrame([_cells(row, _FORMATS[table.measure]) for row in table.rows])
    return cells.loc[:, (cells != "").any()].rename(columns={"": table.measure})


def chart_cells(chart: Chart) -> pd.DataFrame:
    """A chart's points as a table of percentages, with a column for each series."""
    columns = {name: {f"{x:g}": f"{y:.1%}" for x, y in xy} for name, xy in chart.series.items()}
    return pd.DataFrame(columns).fillna("").rename_axis(chart.x).reset_index()


def as_markdown(reproduction: Reproduction) -> str:
    """A whole reproduction as Markdown, with its charts written as tables."""
    parts = [f"## {reproduction.title}", f"`{reproduction.command}`", about(reproduction)]
    for table in reproduction.tables:
        parts += [f"### {table.title}", _markdown_table(table_cells(table))]
    for chart in reproduction.charts:
        cells = chart_cells(chart).T.reset_index()
        across = _markdown_table(cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1))
        parts += [f"### {chart.title}", f"The paper: {chart.paper} {chart.y} here:", across]
    return "\n\n".join(parts) + "\n"


def _cells(row: Row, number_format: str) -> dict[str, str]:
    def number(value: float | None, sign: str = "") -> str:
        return "" if value is None else f"{value:{sign}{number_format}}".replace("-", "−")

    gain = row.gain
    return {
        "": row.label,
        "paper": number(row.paper),
        "ours": number(row.ours),
        "95% interval": " to ".join(map(number, row.interval or ())),
        "unseen": number(row.unseen),
        "against": gain.over if gain else "",
        "paper's gain": number(gain.paper if gain else None, "+"),
        "our gain": number(gain.ours if gain else None, "+"),
        "p": p_value(gain.p) if gain else "",
        "training": row.note,
    }


def _markdown_table(cells: pd.DataFrame) -> str:
    header = [name[0].upper() + name[1:] if name[1:2].isalpha() else name for name in cells.columns]
    rows = [header, ["---"] * len(header), *cells.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
