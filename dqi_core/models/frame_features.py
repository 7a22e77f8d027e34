"""M = [M^R; M^L] as a sparse matrix, a row for each pair."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from dqi_core.matching.vectors import Members, entries_of, frame_words, vector, word_frames
from dqi_core.models.interfaces import Pairs

Row = Mapping[str, float]


def matching_rows(pairs: Pairs, *, bias: float) -> list[Row]:
    """Each pair's non-zero features, named like frame:Motion and word:airport."""

    @lru_cache(maxsize=20_000)
    def members(text: str) -> Members:
        parse = pairs.parses[text]
        return {f"frame:{name}": words for name, words in frame_words(parse).items()} | {
            f"word:{name}": frames for name, frames in word_frames(parse).items()
        }

    return [vector(entries_of(members(a), members(b)), bias=bias) for a, b in pairs.texts]


def common_features(rows: Iterable[Row], *, least: int) -> list[str]:
    counts = Counter(name for row in rows for name in row)
    return sorted(name for name, count in counts.items() if count >= least)


def as_matrix(rows: Sequence[Row], columns: Mapping[str, int]) -> csr_matrix:
    cells = [sorted((columns[n], v) for n, v in row.items() if n in columns) for row in rows]
    values = np.array([value for row in cells for _, value in row], np.float64)
    indices = np.array([column for row in cells for column, _ in row], np.int32)
    starts = np.cumsum([0, *map(len, cells)], dtype=np.int32)
    return csr_matrix((values, indices, starts), shape=(len(rows), len(columns)))
