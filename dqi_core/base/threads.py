"""Keeping threads from getting in each other's way."""

import os
import sys
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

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


def avoid_openmp_clash() -> None:
    """Keep PyTorch and LightGBM from crashing each other on macOS. Call it before either loads.

    There each brings its own OpenMP runtime, and the process dies when both start threads
    (pytorch/pytorch#191933, lightgbm-org/LightGBM#4897). With one thread, neither starts any. Large
    jobs still use every core, since they run in several processes. The user's own OMP_NUM_THREADS
    is respected.
    """
    if sys.platform == "darwin":
        os.environ.setdefault("OMP_NUM_THREADS", "1")
