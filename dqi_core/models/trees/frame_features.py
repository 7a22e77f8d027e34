"""The matching vectors as a sparse matrix, a row for each pair."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, PositiveInt
from scipy.sparse import csr_matrix

from dqi_core.base.errors import DqiError
from dqi_core.frames.parse import Parse
from dqi_core.matching.vectors import Members, frame_words, match_degree, word_frames
from dqi_core.models.interfaces import Pairs

Row = dict[str, float]
Sets = dict[str, frozenset[str]]

_NONE = frozenset[str]()
_FILE = "features.json"


class MatchingSettings(BaseModel, frozen=True, extra="forbid"):
    """The settings of every model that reads the matching vectors."""

    bias: float = Field(1.0, ge=0)  # b of equation 12
    least_pairs: PositiveInt = 3  # a feature in fewer training pairs gets no column


def named(prefix: str, members: Members) -> Sets:
    """Return the members as sets, with the prefix before each name."""
    return {f"{prefix}:{name}": frozenset(found) for name, found in members.items()}


def papers_sets(parse: Parse) -> Sets:
    """R and L, named like frame:Motion and word:airport."""
    return named("frame", frame_words(parse)) | named("word", word_frames(parse))


def both_sides(pairs: Pairs, sets_of: Callable[[Parse], Sets]) -> Iterable[tuple[Sets, Sets]]:
    """Yield the sets of each pair's two questions. A repeated question is read only once."""
    sets = lru_cache(maxsize=50_000)(lambda text: sets_of(pairs.parses[text]))
    return ((sets(first), sets(second)) for first, second in pairs.texts)


def matching_row(first: Sets, second: Sets, *, bias: float) -> Row:
    """Equation 12 for every name, without the zeros."""
    return {
        name: value
        for name in first | second
        if (value := match_degree(first.get(name, _NONE), second.get(name, _NONE), bias=bias))
    }


def papers_rows(pairs: Pairs, *, bias: float) -> list[Row]:
    """Return each pair's row of the paper's features, M = [M^R; M^L]."""
    return [matching_row(*sides, bias=bias) for sides in both_sides(pairs, papers_sets)]


class Columns(dict[str, int]):
    """Each feature's column. LightGBM refuses many of our words as names, so it gets these."""

    @classmethod
    def of(cls, rows: Iterable[Row], *, least: int) -> Self:
        """Give a column to each feature that is in at least `least` of the rows."""
        counts = Counter(name for row in rows for name in row)
        names = sorted(name for name, count in counts.items() if count >= least)
        if not names:
            raise DqiError(
                f"No frame or word is in {least} training pairs, so the model has nothing to "
                "learn from. Train on more pairs, in English."
            )
        return cls((name, column) for column, name in enumerate(names))

    def matrix(self, rows: Sequence[Mapping[str, float]]) -> csr_matrix:
        """The rows as a sparse matrix, without the features that have no column."""
        cells = [sorted((self[n], v) for n, v in row.items() if n in self) for row in rows]
        values = np.array([value for row in cells for _, value in row], np.float64)
        indices = np.array([column for row in cells for column, _ in row], np.int32)
        starts = np.cumsum([0, *map(len, cells)], dtype=np.int32)
        return csr_matrix((values, indices, starts), shape=(len(rows), len(self)))

    def save(self, folder: Path) -> None:
        """Store the features' names in `folder`, in the order of their columns."""
        (folder / _FILE).write_text(json.dumps(list(self)), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load the columns that `save` wrote to `folder`."""
        names = json.loads((folder / _FILE).read_bytes())
        return cls((name, column) for column, name in enumerate(names))
