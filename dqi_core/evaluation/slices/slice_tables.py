"""Slices and rival models in words and cells, for the page, the terminal and the report."""

import pandas as pd

from dqi_core.base.wording import p_value
from dqi_core.evaluation.ensemble import subject
from dqi_core.evaluation.slices.error_study import ErrorStudy
from dqi_core.pipeline.metrics import mcnemar
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs

_FEW = 100  # pairs


def summary(study: ErrorStudy) -> str:
    """Say how many errors there are, and which slice stands out most."""
    right = study.scored.right("p")
    opening = (
        f"{subject(study.pipeline)} is wrong on {(~right).sum():,} "
        f"of {len(right):,} labelled pairs ({1 - right.mean():.1%})."
    )
    if not study.slices:
        few = " So few pairs seldom show one." if len(right) < _FEW else ""
        return f"{opening} No kind of pair has more errors than its labels explain.{few}"
    worst = study.slices[0]
    return f"{opening} The clearest weak spot: {worst.name}, with {worst.error_rate:.1%} wrong."


def rivalry(scored: ScoredPairs, pipeline: Pipeline) -> str:
    """Say which of the pipeline's two models is the better on the labelled pairs, if either is."""
    gbdt, neural = pipeline.names
    gbdt_right, neural_right = scored.right("p_gbdt"), scored.right("p_neural")
    fixed, broken = int((neural_right & ~gbdt_right).sum()), int((gbdt_right & ~neural_right).sum())
    p = mcnemar(fixed, broken)
    better = neural if fixed > broken else gbdt
    finding = f"{better} is the better" if p < 0.05 else "that could be chance"
    return (
        f"Against {gbdt}, {neural} fixes {fixed:,} pairs and breaks "
        f"{broken:,}: {finding} (McNemar's p {'' if p < 0.001 else '= '}{p_value(p)})."
    )


def as_text(table: pd.DataFrame, pipeline: Pipeline) -> pd.DataFrame:
    """The rows of `ErrorStudy.table` as text."""
    percent = "{:.1%}".format
    cells = {
        "slice": table["name"],
        "pairs": table["n"].map("{:,}".format),
        "wrong": table["error_rate"].map(percent),
        "95% interval": list(map("{:.1%} to {:.1%}".format, table["low"], table["high"])),
    }
    if not pipeline.alone:
        gbdt, neural = pipeline.names
        cells |= {
            f"{gbdt} wrong": table["gbdt"].map(percent),
            f"{neural} wrong": table["neural"].map(percent),
            "fixes / breaks": list(
                map("{:,} / {:,}".format, table["only_neural"], table["only_gbdt"])
            ),
            "McNemar's p": table["mcnemar"].map(p_value),
        }
    return pd.DataFrame(cells)
