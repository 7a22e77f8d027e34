"""A selection's pairs, with the labels that it asks for."""

from dataclasses import replace
from functools import lru_cache

import pandas as pd

from dqi_core.base.ids import digest
from dqi_core.pipeline.selection import MERGED, ORIGINAL, Selection
from dqi_core.workspace.datasets import pairs_of
from dqi_core.workspace.judgements import Snapshot, settled_labels, snapshot


def selected_pairs(selection: Selection) -> pd.DataFrame:
    """The rows of the selected split, with the selected kind of labels."""
    pairs = pairs_of(selection.data, selection.split)
    if selection.labels == ORIGINAL:
        return pairs
    labels = pairs["pair_id"].map(settled_labels(selection.data)).astype("Int8")
    return pairs.assign(
        label=labels.fillna(pairs["label"]) if selection.labels == MERGED else labels
    )


def usable_pairs(selection: Selection, split: str) -> pd.DataFrame:
    """Those of that split that have a label and can be scored."""
    table = selected_pairs(replace(selection, split=split))
    return table[table["label"].notna() & (table["problem"] == "")]


def labels_digest(selection: Selection) -> str:
    """Empty for the file's own labels."""
    if selection.labels == ORIGINAL:
        return ""
    return _digest(selection.labels, snapshot(selection.data))


@lru_cache(maxsize=4)
def _digest(labels: str, said: Snapshot) -> str:
    return digest(labels, said.settled.sort_index().to_json())
