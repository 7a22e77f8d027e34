"""Sharing long work between processes, since much of it is Python and threads would queue."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from itertools import pairwise
from typing import TypeVar

import numpy as np
import psutil
from numpy.typing import ArrayLike

from dqi_core.base.errors import DqiError
from dqi_core.base.imports import skip_optional_imports
from dqi_core.base.memory import (
    BYTES_PER_WORKER,
    collect_less_often,
    release_freed_memory,
)
from dqi_core.base.progress import Progress

Chunk = TypeVar("Chunk")
Result = TypeVar("Result")

_ITEMS_PER_WORKER = 500  # fewer are done before a new process has loaded its models
_SMALLEST_CHUNK, _LARGEST_CHUNK = 250, 600  # in items of the usual length
_USUAL_CHARACTERS = 120  # in a pair of questions


def chunks_of(count: int, characters: ArrayLike = 0) -> list[range]:
    """Divide `count` items into ranges that move a progress bar often and still batch well.

    `characters` has each item's length. A long item counts as several, so that every range takes
    about the same time, and little is lost if the work is stopped.
    """
    weights = np.maximum(np.divide(characters, _USUAL_CHARACTERS), np.ones(count))
    size = min(max(weights.sum() // 40, _SMALLEST_CHUNK), _LARGEST_CHUNK)
    _, starts = np.unique((weights.cumsum() - weights) // size, return_index=True)
    return [range(start, stop) for start, stop in pairwise([*starts.tolist(), count])]


def parallel_map(
    work: Callable[[Chunk], Result],
    chunks: Iterable[Chunk],
    sizes: Sequence[int],
    task: str,
    progress: Progress,
) -> Iterator[Result]:
    """Yield `work(chunk)` for each chunk in order, from worker processes if there are enough.

    `work` must be picklable. `sizes` has the number of items in each chunk, and `task` names the
    work for `progress`.
    """
    done, total = 0, sum(sizes)
    if not total:
        return
    progress(task, done, total)
    # A chunk of a few long texts is as much work as any other.
    workers = worker_count(max(total, (len(sizes) - 1) * _SMALLEST_CHUNK))
    results = _in_workers(work, chunks, workers) if workers > 1 else map(work, chunks)
    for size, result in zip(sizes, results, strict=True):
        progress(task, done := done + size, total)
        yield result


def worker_count(items: int) -> int:
    """Return how many processes to use for that many items.

    It is one for each core, as far as the free memory and the amount of work allow. A worker starts
    none of its own, and nor does a thread that serves a page.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or multiprocessing.parent_process() or items < 2 * _ITEMS_PER_WORKER:
        return 1
    fitting = psutil.virtual_memory().available // BYTES_PER_WORKER
    return max(1, min(_cores(), fitting, items // _ITEMS_PER_WORKER))


def _in_workers(
    work: Callable[[Chunk], Result], chunks: Iterable[Chunk], workers: int
) -> Iterator[Result]:
    """Run the work in loky's pool, which does not run the user's script again in each worker.

    It is used without `joblib.Parallel`, whose workers would stay on with their models loaded.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    release_freed_memory(collect=True)
    threads = os.environ.get("OMP_NUM_THREADS", str(max(1, _cores() // workers)))
    env = {"OMP_NUM_THREADS": threads}
    pool = ProcessPoolExecutor(workers, initializer=_start, initargs=(os.getpid(),), env=env)
    pending: deque[Future[Result]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(_in_worker, work, chunk))
            if len(pending) > 2 * workers:  # enough to keep them busy; more would only fill memory
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise DqiError(
            "A worker process was killed, perhaps for lack of memory. What was done is kept, so "
            "run this again. To use fewer workers, set LOKY_MAX_CPU_COUNT to their number."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)  # all that they write is atomic


def _in_worker(work: Callable[[Chunk], Result], chunk: Chunk) -> Result:
    result = work(chunk)
    release_freed_memory()
    return result


def _cores() -> int:
    from joblib import cpu_count  # which, unlike the standard one, knows a container's limit

    return int(cpu_count())


def _start(parent: int) -> None:
    collect_less_often()
    skip_optional_imports()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C the parent ends its workers
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed outright cannot end its workers, so each watches for that."""
    while (found := psutil.Process().parent()) and found.pid == parent:
        time.sleep(0.5)
    os._exit(1)
