"""Working through a table of pairs a chunk at a time, so that memory does not grow with it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dqi_core.base.progress import Progress
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.workers import chunks_of, parallel_map
from dqi_core.workspace.datasets import questions_in

PairWork = Callable[[pd.DataFrame, ParseSource], None]
_Chunk = tuple[pd.DataFrame, ParseSource]


def for_each_pair(
    work: PairWork,
    pairs: pd.DataFrame,
    source: ParseSource,
    task: str,
    progress: Progress,
    *,
    most: int | None = None,
) -> None:
    """Call `work(chunk, source)` until each distinct pair has been in one chunk.

    `work` may run in another process, so it must be picklable and store its own results. `most`
    takes the pairs with the lowest ids, which is a fair sample however the file is sorted.
    """
    order = pairs["pair_id"].reset_index(drop=True).drop_duplicates().sort_values().index[:most]
    rows = order.to_numpy()
    ranges = chunks_of_pairs(pairs.iloc[rows])
    if len(ranges) > 1:
        rows = rows[_sharing_questions_together(pairs.iloc[rows])]
        ranges = chunks_of_pairs(pairs.iloc[rows])

    def chunks() -> Iterator[_Chunk]:
        for part in ranges:
            chunk = pairs.iloc[rows[part]]
            yield chunk, source.only_for(questions_in(chunk))

    sizes = [len(part) for part in ranges]
    for _ in parallel_map(partial(_on_chunk, work), chunks(), sizes, task, progress):
        pass


def chunks_of_pairs(pairs: pd.DataFrame) -> list[range]:
    """The positions of the pairs in each chunk. Long questions make for chunks of few pairs."""
    first, second = (pairs[c].astype(str).str.len().to_numpy() for c in ("question1", "question2"))
    return chunks_of(len(pairs), first + second)


def _on_chunk(work: PairWork, chunk: _Chunk) -> None:
    work(*chunk)


def _sharing_questions_together(pairs: pd.DataFrame) -> NDArray[np.intp]:
    """An order in which pairs that are linked by a question are neighbours.

    A question then mostly falls in a single chunk, where it is parsed and encoded once. The groups
    are shuffled, so that the pairs done so far are not only the large groups or the small ones.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    numbers, questions = pd.concat([pairs["question1"], pairs["question2"]]).factorize()
    first, second = numbers.reshape(2, -1)
    links = coo_array((np.ones(len(pairs), bool), (first, second)), shape=(len(questions),) * 2)
    groups, group_of = connected_components(links, directed=False)
    uses = np.bincount(numbers)
    commoner = np.where(uses[first] >= uses[second], first, second)
    return np.lexsort((commoner, np.random.default_rng(0).permutation(groups)[group_of[first]]))
