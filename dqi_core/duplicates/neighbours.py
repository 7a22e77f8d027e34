"""The nearest neighbours of vectors, by cosine."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.questions import Numbers
from dqi_core.duplicates.vectors import Vectors

_MOST_EXACT = 50_000**2  # cosines, which take about a minute on one core
_COSINES_AT_ONCE = 10_000_000
_CHUNK = 2_000
_INDEX_BREADTH = 96  # how many nodes a search of the index keeps in view


def nearest_rows(
    queries: Vectors, vectors: Vectors, count: int, progress: Progress = silent
) -> Numbers:
    """For each query, the `count` rows of `vectors` that are closest to it, in no order."""
    count = min(count, len(vectors))
    found = np.zeros((len(queries), count), np.intp)
    if found.size:
        exact = len(queries) * len(vectors) <= _MOST_EXACT
        search = partial(_exact, vectors) if exact else _indexed(vectors, progress)
        step = max(1, _COSINES_AT_ONCE // len(vectors)) if exact else _CHUNK
        for start in range(0, len(queries), step):
            progress("Finding neighbours", start, len(queries))
            found[start : start + step] = search(queries[start : start + step], count)
        progress("Finding neighbours", len(queries), len(queries))
    return found


def nearest(
    queries: Vectors, vectors: Vectors, count: int, progress: Progress = silent
) -> pd.DataFrame:
    """The `count` rows of `vectors` that are closest to each query, the closest pairs first.

    The columns are `first` (a row of `queries`), `second` (a row of `vectors`) and `cosine`.
    """
    found = nearest_rows(queries, vectors, count, progress)
    first, second = np.arange(len(queries)).repeat(found.shape[1]), found.ravel()
    pairs = pd.DataFrame({"first": first, "second": second}, dtype=np.int32)
    pairs["cosine"] = cosines(queries, first, vectors, second)
    return pairs.sort_values(["cosine", "first", "second"], ascending=False, ignore_index=True)


def cosines(left: Vectors, first: Numbers, right: Vectors, second: Numbers) -> NDArray[np.float32]:
    """The cosine of each `left[first]` with its `right[second]`, without copying all those rows."""
    found = np.zeros(len(first), np.float32)
    for start in range(0, len(first), _CHUNK):
        part = slice(start, start + _CHUNK)
        found[part] = np.einsum("ij,ij->i", left[first[part]], right[second[part]])
    return found


def _exact(vectors: Vectors, queries: Vectors, count: int) -> Numbers:
    return np.argpartition(queries @ vectors.T, -count)[:, -count:]


def _indexed(vectors: Vectors, progress: Progress) -> Callable[[Vectors, int], Numbers]:
    """Search an HNSW graph. One thread builds it, so that a list always gives the same graph."""
    from usearch.index import Index

    index = Index(ndim=vectors.shape[1], metric="cos", dtype="i8", expansion_search=_INDEX_BREADTH)
    for start in range(0, len(vectors), _CHUNK):
        part = vectors[start : start + _CHUNK]
        index.add(np.arange(start, start + len(part)), part, threads=1)
        progress("Building the index", start + len(part), len(vectors))

    def search(queries: Vectors, count: int) -> Numbers:
        found: Any = index.search(queries, count)
        rows = [found] if len(queries) == 1 else found
        # Among many equal vectors it may find too few, and those are then repeated.
        return np.array([np.resize(row.keys, count) for row in rows], np.intp)

    return search
