"""Filling a cache once, when several threads ask for the same thing together."""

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
