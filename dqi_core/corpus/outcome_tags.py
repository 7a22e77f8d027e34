"""The tags that need a label or a score. The search for slices does not use them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from dqi_core.matching.traits import TAGS, Traits
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pipeline.scored import ScoredPairs

HIGH_OVERLAP, LOW_OVERLAP = 0.7, 0.3


def _labelled(scored: ScoredPairs, label: int) -> "pd.Series[bool]":
    return scored.ready["label"].eq(label).fillna(False).astype(bool)


def models_disagree(scored: ScoredPairs) -> "pd.Series[bool]":
    """For each scored pair, whether just one of the two models calls it a duplicate."""
    first, second = (scored.ready[c] > scored.threshold_of(c) for c in ("p_gbdt", "p_neural"))
    return first != second


OUTCOME_TAGS: dict[str, Callable[[ScoredPairs], "pd.Series[bool]"]] = {
    "high overlap but not duplicate": lambda s: (s.ready["wor"] >= HIGH_OVERLAP) & _labelled(s, 0),
    "low overlap but duplicate": lambda s: (s.ready["wor"] <= LOW_OVERLAP) & _labelled(s, 1),
    "the two models disagree": models_disagree,
}


def with_tags(pairs: pd.DataFrame, scored: ScoredPairs, traits: Traits) -> pd.DataFrame:
    """Return `pairs`, which are some of `scored.ready`, with all their tags in one more column."""
    in_traits, in_ready = (i.get_indexer(pairs.index) for i in (traits.index, scored.ready.index))
    # A pair that is not parsed yet has the position -1, where it finds the False.
    held = {tag: np.append(traits.having([f"tag:{tag}"]), False)[in_traits] for tag in TAGS}
    held |= {tag: holds(scored).to_numpy()[in_ready] for tag, holds in OUTCOME_TAGS.items()}
    # Each combination is put into words once, and not once for each pair.
    bits = np.zeros(len(pairs), int)
    for bit, holds in enumerate(held.values()):
        bits |= holds.astype(int) << bit
    codes, combinations = pd.factorize(bits)
    names = [", ".join(t for bit, t in enumerate(held) if c >> bit & 1) for c in combinations]
    return pairs.assign(**{TAG_COLUMN: pd.Categorical.from_codes(codes, pd.Index(names))})
