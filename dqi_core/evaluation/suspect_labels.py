"""Labels that look wrong, because a good model contradicts them or they contradict one another."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from dqi_core.models.augmentation import known_duplicates
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection, labelled
from dqi_core.workspace.datasets import dataset_info

_CONFIDENT = 0.8  # of the way from a model's threshold to certainty
_LEAST_RECALL = 0.75  # the share of each label's pairs that the model must get right


def suspect_labels(selection: Selection, scored: ScoredPairs) -> pd.DataFrame:
    """Return the scored pairs whose label looks wrong, with the reason in the column `why`.

    Labels that contradict one another are sought in the whole data set, across its splits.
    """
    version = dataset_info(selection.data).digest, selection.labels_digest
    middles = _triangles(replace(selection, split=ALL), version)
    triangles = scored.labelled[scored.labelled.index.isin(middles.index)]
    triangles = triangles.assign(
        why="both are labelled duplicates of “" + middles[triangles.index] + "”"
    )
    if why_withheld(scored):
        return triangles
    alone = scored.labelled["p_gbdt"].equals(scored.labelled["p_neural"])
    who = "the model is" if alone else "both models are"
    sure = confidently_contradicted(scored).assign(why=f"{who} sure of the other label")
    both = pd.concat([triangles, sure])
    return both[~both.index.duplicated()]


def why_withheld(scored: ScoredPairs) -> str | None:
    """Return a sentence if the model is too weak here to question the labels, or else None."""
    by_label = scored.right("p").groupby(scored.labelled["label"]).mean()
    if by_label.empty or by_label.min() >= _LEAST_RECALL:
        return None
    kind = "duplicates" if by_label.idxmin() else "non-duplicates"
    return (
        f"The model is too weak here to judge your labels: it gets only {by_label.min():.0%} of "
        f"the {kind} right. So only labels that contradict one another are listed."
    )


def confidently_contradicted(scored: ScoredPairs) -> pd.DataFrame:
    """The pairs where both models are sure of the other label, the surest first."""
    measured, margins = scored.labelled, []
    for column in ("p_gbdt", "p_neural"):
        p, threshold = measured[column], scored.threshold_of(column)
        above = (p - threshold) / max(1 - threshold, 1e-9)
        margins.append(above.where(measured["label"] == 0, (threshold - p) / max(threshold, 1e-9)))
    least = pd.concat(margins, axis=1).min(axis=1)
    return measured.loc[
        least[least >= _CONFIDENT].sort_values(ascending=False, kind="stable").index
    ]


def broken_triangles(pairs: pd.DataFrame) -> "pd.Series[str]":
    """Return the question B, by row, for each pair labelled A ≠ C although A = B and B = C."""
    rows = list(labelled(pairs)[["question1", "question2", "label"]].itertuples())
    duplicates = known_duplicates(((a, b), label) for _, a, b, label in rows)
    middles = {
        index: min(common)
        for index, a, c, label in rows
        if not label and a != c and (common := duplicates.get(a, set()) & duplicates.get(c, set()))
    }
    return pd.Series(middles, dtype=str)


@lru_cache(maxsize=2)
def _triangles(selection: Selection, version: object) -> "pd.Series[str]":
    return broken_triangles(selection.table)
