"""Pairs and accuracy by word overlap: the paper's Figure 3."""

import numpy as np
import pandas as pd

from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.scored import SLOTS, ScoredPairs

BINS = 10


def wor_bins(pairs: pd.DataFrame) -> "pd.Series[int]":
    """Return each pair's bin of word overlap. Bin 3 is [0.3, 0.4), and the last includes 1."""
    return (pairs["wor"] * BINS + 1e-9).astype(int).clip(upper=BINS - 1)


def histogram(pairs: pd.DataFrame) -> pd.DataFrame:
    """The number of pairs in each bin (rows) with each label that occurs (columns)."""
    by_label = wor_bins(pairs).groupby(label_names(pairs["label"], missing=True))
    return pd.DataFrame({name: np.bincount(bins, minlength=BINS) for name, bins in by_label})


def accuracy_by_bin(scored: ScoredPairs) -> pd.DataFrame:
    """Return each model's and the blend's accuracy in each bin, with its number of pairs."""
    right = pd.DataFrame({slot: scored.right(column) for slot, column in SLOTS.items()})
    bins = right.groupby(wor_bins(scored.labelled))
    return bins.mean().assign(pairs=bins.size())
