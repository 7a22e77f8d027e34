"""Keeping threads from getting in each other's way."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import ContextDecorator
from functools import cached_property, wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def one_at_a_time(cached: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Decorate a cached function, so that threads call it in turn and share one result."""
    lock = threading.Lock()

    @wraps(cached)
    def in_turn(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with lock:
            return cached(*args, **kwargs)

    return in_turn


class _OneBlasThread(ContextDecorator):
    """Has numpy multiply matrices in one thread, for work that is made of many small products.

    Its other threads gain nothing on those. They spin between products, and on a busy machine
    each product waits for them. The limit holds for the whole process, so it is lifted only when
    the last caller has left.
    """

    def __init__(self) -> None:
        self._lock, self._callers = threading.Lock(), 0

    @cached_property
    def _blas(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit = self._blas.limit(limits=1)
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()


def avoid_openmp_clash() -> None:
    """Keep PyTorch and LightGBM from crashing each other on macOS. Call it before either loads.

    There each brings its own OpenMP runtime, and the process dies when both start threads
    (pytorch/pytorch#191933, lightgbm-org/LightGBM#4897). With one thread, neither starts any. Large
    jobs still use every core, since they run in several processes. The user's own OMP_NUM_THREADS
    is respected.
    """
    if sys.platform == "darwin":
        os.environ.setdefault("OMP_NUM_THREADS", "1")
