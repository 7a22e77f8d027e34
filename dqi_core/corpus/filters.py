"""Filtering scored pairs by label, prediction, query or tag, and listing each pair's tags."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from dqi_core.corpus.search.grammar import read_query
from dqi_core.corpus.search.index import SearchIndex
from dqi_core.corpus.search.query import needs_parses
from dqi_core.corpus.search.result import SearchResult
from dqi_core.matching.traits import TAGS, Traits
from dqi_core.pairs.columns import TAG_COLUMN
from dqi_core.pipeline.scored import ScoredPairs

HIGH_OVERLAP, LOW_OVERLAP = 0.7, 0.3


class SearchableTraits(Traits):
    """Traits that can also give a search index of their pairs, for a filter with a query."""

    def __init__(
        self,
        pairs: pd.DataFrame,
        of_parses: pa.Array,
        columns: Sequence[str],
        search_index: Callable[[], SearchIndex],
    ) -> None:
        super().__init__(pairs, of_parses, columns)
        self.search_index = search_index


class PairFilter(BaseModel, frozen=True):
    """A set of conditions on pairs. Each field that is set narrows the list."""

    query: str = ""  # in the language of `search.grammar`
    search: str = ""  # in slices saved before there were queries: pieces of either question's text
    label: int | None = None
    unlabelled: bool = False
    prediction: int | None = None
    wor: tuple[float, float] = (0.0, 1.0)  # both ends included
    columns: dict[str, str] = {}  # the file's own column → the value that it must have
    traits: tuple[str, ...] = ()  # such as frame:Motion; any tag is tag:NAME
    pair_ids: tuple[str, ...] | None = None

    @property
    def needs_parses(self) -> bool:
        """Whether any condition needs the questions' parses."""
        of_parses = any(trait.removeprefix("tag:") not in OUTCOME_TAGS for trait in self.traits)
        return of_parses or bool(self.query and needs_parses(read_query(self.query)))

    def apply(self, scored: ScoredPairs, traits: Traits | None = None) -> pd.DataFrame:
        """Return the scored pairs that pass. `traits` is required only if it `needs_parses`."""
        pairs = scored.ready
        keep = pd.Series(True, index=pairs.index)
        wanted = {"label": self.label, "prediction": self.prediction, **self.columns}
        for column, value in wanted.items():
            if value is not None:  # a saved slice may name a column that a new import lacks
                keep &= column in pairs and pairs[column].eq(value).fillna(False).astype(bool)
        if self.unlabelled:
            keep &= pairs["label"].isna()
        if self.wor != (0.0, 1.0):
            keep &= pairs["wor"].between(*self.wor)
        if self.pair_ids is not None:
            keep &= pairs["pair_id"].isin(self.pair_ids)
        for trait in self.traits:
            if outcome := OUTCOME_TAGS.get(trait.removeprefix("tag:")):
                keep &= outcome(scored)
            else:
                assert traits is not None
                having = pd.Series(traits.having([trait]), traits.index)
                keep &= having.reindex(pairs.index, fill_value=False)
        if self.query:
            parsed = traits if needs_parses(read_query(self.query)) else None
            index = parsed.search_index() if isinstance(parsed, SearchableTraits) else None
            found = SearchResult(self.query, index or SearchIndex(pairs))
            keep &= pairs.index.isin(found.pairs.index)
        pairs = pairs[keep]
        for word in self.search.split():  # last, since it is the slowest for each row
            first, second = (
                pairs[side].str.contains(word, case=False, regex=False)
                for side in ("question1", "question2")
            )
            pairs = pairs[first | second]
        return pairs


def _labelled(scored: ScoredPairs, label: int) -> "pd.Series[bool]":
    return scored.ready["label"].eq(label).fillna(False).astype(bool)


def models_disagree(scored: ScoredPairs) -> "pd.Series[bool]":
    """For each scored pair, whether just one of the two models calls it a duplicate."""
    first, second = (scored.ready[c] > scored.threshold_of(c) for c in ("p_gbdt", "p_neural"))
    return first != second


# The tags that need a label or a score. The search for slices does not use them.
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
