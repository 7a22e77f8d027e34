"""Labels that look wrong, because a good model contradicts them or they contradict one another."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from dqi_core.corpus.outcome_tags import broken_triangles, confidently_contradicted
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace.datasets import dataset_info

_FIT_TO_JUDGE = 0.75  # the share of each label's pairs that the model must get right


def suspect_labels(selection: Selection, scored: ScoredPairs) -> pd.DataFrame:
    """Return the scored pairs whose label looks wrong, with the reason in the column `why`.

    Labels that contradict one another are sought in the whole data set, across its splits.
    """
    version = dataset_info(selection.data).digest, selection.labels_digest
    middles = _triangles(replace(selection, split=ALL), version)
    triangles = scored.judged[scored.judged.index.isin(middles.index)]
    triangles = triangles.assign(
        why="both are labelled duplicates of “" + middles[triangles.index] + "”"
    )
    if why_withheld(scored):
        return triangles
    alone = scored.judged["p_gbdt"].equals(scored.judged["p_neural"])
    who = "the model is" if alone else "both models are"
    sure = confidently_contradicted(scored).assign(why=f"{who} sure of the other label")
    both = pd.concat([triangles, sure])
    return both[~both.index.duplicated()]


def why_withheld(scored: ScoredPairs) -> str | None:
    """Return a sentence if the model is too weak here to question the labels, or else None."""
    by_label = scored.right("p").groupby(scored.judged["label"]).mean()
    if by_label.empty or by_label.min() >= _FIT_TO_JUDGE:
        return None
    kind = "duplicates" if by_label.idxmin() else "non-duplicates"
    return (
        f"The model is too weak here to judge your labels: it gets only {by_label.min():.0%} of "
        f"the {kind} right. So only labels that contradict one another are listed."
    )


@lru_cache(maxsize=2)
def _triangles(selection: Selection, version: object) -> "pd.Series[str]":
    return broken_triangles(selection.table)
