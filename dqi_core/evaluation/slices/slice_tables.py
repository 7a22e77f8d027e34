"""Slices and rival models in words and cells, for the page, the terminal and the report."""

import pandas as pd

from dqi_core.evaluation.ensemble import mcnemar, p_value
from dqi_core.evaluation.slices.error_study import ErrorStudy
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection

_FEW = 100  # pairs
WITHOUT_FRAMES = (
    "The questions are not parsed yet, so these slices come from their words, lengths and "
    "columns alone. To search by frame, role and entity too, add --frames. Parsing is slow the "
    "first time, and is kept."
)


def summary(study: ErrorStudy) -> str:
    """How many errors there are, and where most stand out."""
    right, selection = study.scored.right("p"), study.selection
    opening = (
        f"{selection.subject} is wrong on {(~right).sum():,} "
        f"of {len(right):,} labelled pairs ({1 - right.mean():.1%})."
    )
    if not study.slices:
        few = " So few pairs seldom show one." if len(right) < _FEW else ""
        return f"{opening} No kind of pair has more errors than its labels explain.{few}"
    worst = study.slices[0]
    return f"{opening} The clearest weak spot: {worst.name}, with {worst.error_rate:.1%} wrong."


def rivalry(scored: ScoredPairs, selection: Selection) -> str:
    """Which of the two models is the better, if either is."""
    gbdt, neural = scored.right("p_gbdt"), scored.right("p_neural")
    fixed, broken = int((neural & ~gbdt).sum()), int((gbdt & ~neural).sum())
    p = mcnemar(fixed, broken)
    better = selection.neural if fixed > broken else selection.gbdt
    finding = f"{better} is the better" if p < 0.05 else "that could be chance"
    return (
        f"Against {selection.gbdt}, {selection.neural} fixes {fixed:,} pairs and breaks "
        f"{broken:,}: {finding} (McNemar's p {'' if p < 0.001 else '= '}{p_value(p)})."
    )


def as_text(table: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    """From `ErrorStudy.table`."""
    percent = "{:.1%}".format
    cells = {
        "slice": table["name"],
        "pairs": table["n"].map("{:,}".format),
        "wrong": table["error_rate"].map(percent),
        "95% interval": list(map("{:.1%} to {:.1%}".format, table["low"], table["high"])),
    }
    if not selection.alone:
        cells |= {
            f"{selection.gbdt} wrong": table["gbdt"].map(percent),
            f"{selection.neural} wrong": table["neural"].map(percent),
            "fixes / breaks": list(
                map("{:,} / {:,}".format, table["only_neural"], table["only_gbdt"])
            ),
            "McNemar's p": table["mcnemar"].map(p_value),
        }
    return pd.DataFrame(cells)
