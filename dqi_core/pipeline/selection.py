"""The pairs that a feature works on: part of a stored data set, or a table from elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, Self

import pandas as pd

from dqi_core.base.errors import unknown
from dqi_core.base.ids import digest
from dqi_core.pairs.split import ALL, SPLITS
from dqi_core.workspace.datasets import EXAMPLES, pairs_of, usual_split
from dqi_core.workspace.judgements import Snapshot, settled_labels, snapshot

# The file's; the annotators', where they have settled; or the annotators' over the file's.
LABELS = ORIGINAL, SETTLED, MERGED = "original", "settled", "merged"


@dataclass(frozen=True)
class Selection:
    """A split of a data set in the workspace, with one kind of labels."""

    data: str = EXAMPLES
    split: str = ALL
    labels: str = ORIGINAL
    notes: ClassVar[Sequence[str]] = ()  # those on its file were shown when it was imported

    def __post_init__(self) -> None:
        if self.split not in (*SPLITS, ALL):
            raise unknown("split", self.split, (*SPLITS, ALL))
        if self.labels not in LABELS:
            raise unknown("kind of labels", self.labels, LABELS)

    @classmethod
    def to_measure(cls, data: str, split: str | None = None, labels: str = ORIGINAL) -> Self:
        """The split that is named, or else test, or else the whole of a small data set."""
        return cls(data, usual_split(data) if split is None else split, labels)

    @property
    def table(self) -> pd.DataFrame:
        """The split's rows, in the form that `Pipeline.score_table` takes."""
        pairs = pairs_of(self.data, self.split)
        if self.labels == ORIGINAL:
            return pairs
        labels = pairs["pair_id"].map(settled_labels(self.data)).astype("Int8")
        return pairs.assign(
            label=labels.fillna(pairs["label"]) if self.labels == MERGED else labels
        )

    @property
    def labels_digest(self) -> str:
        """Changes whenever the annotators' labels do. It is empty for the file's own labels."""
        return "" if self.labels == ORIGINAL else _digest(self.labels, snapshot(self.data))


@dataclass(frozen=True, eq=False)
class PairTable:
    """Pairs that are not in the workspace, such as a file's or a DataFrame's."""

    table: pd.DataFrame  # in the form that `Pipeline.score_table` takes
    notes: Sequence[str] = ()  # on how it was read


PairInput = Selection | PairTable


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a label and can be scored."""
    return table[table["label"].notna() & (table["problem"] == "")]


@lru_cache(maxsize=4)
def _digest(labels: str, said: Snapshot) -> str:
    return digest(labels, said.settled.sort_index().to_json())
