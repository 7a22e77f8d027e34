"""The cache of each pair's facts. Scoring a data set fills it, if a model reads frames."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from dqi_core.base.progress import Progress, silent
from dqi_core.frames.parse import Parse
from dqi_core.matching.facts import SCHEMA, VERSION, facts_of
from dqi_core.pipeline.chunks import for_each_pair
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.workspace.caches import Cache
from dqi_core.workspace.datasets import questions_in, texts_in


def has_facts(pairs: pd.DataFrame, source: ParseSource) -> NDArray[np.bool_]:
    """Whether each pair's facts are stored."""
    return _cache(source).has(source.pair_keys(pairs))


def read_facts(pairs: pd.DataFrame, source: ParseSource, column: str) -> pa.Array:
    """Read one column of `matching.facts.SCHEMA` for the pairs, with nulls for those without."""
    return _cache(source).read(source.pair_keys(pairs), column)


def facts_state(source: ParseSource) -> int:
    """A number that changes whenever the stored facts do."""
    return _cache(source).state()


def fill_facts(pairs: pd.DataFrame, source: ParseSource, progress: Progress = silent) -> None:
    """Store the facts of those pairs that have none yet, parsing them if need be."""
    lacking = pairs.loc[~has_facts(pairs, source), ["question1", "question2", "pair_id"]]
    for_each_pair(_parse_and_add, lacking, source, "Reading frames", progress)


def add_facts(pairs: pd.DataFrame, source: ParseSource, parses: Mapping[str, Parse]) -> None:
    """Store the facts of pairs whose parses are at hand."""
    if len(pairs):
        facts = [facts_of(parses[first], parses[second]) for first, second in texts_in(pairs)]
        _cache(source).add(source.pair_keys(pairs), facts)


def _parse_and_add(pairs: pd.DataFrame, source: ParseSource) -> None:
    add_facts(pairs, source, source.parses(questions_in(pairs)))


def _cache(source: ParseSource) -> Cache:
    return Cache("facts", f"{VERSION}-{source.cache_key}", SCHEMA)
