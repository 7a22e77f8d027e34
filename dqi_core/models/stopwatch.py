"""A training run's allowance of time."""

import time

from dqi_core.models.interfaces import Curve


class Stopwatch:
    """Counts the minutes spent inside `with`, on top of those that the curve records.

    It counts processor time for each thread, so that a run which shares the machine gets as far as
    one which does not.
    """

    def __init__(self, curve: Curve, limit: float | None, threads: int) -> None:
        self._banked = curve[-1]["minutes"] if curve else 0.0
        self._limit = limit
        self._threads = threads
        self._started: float | None = None

    def __enter__(self) -> None:
        self._started = time.process_time()

    def __exit__(self, *error: object) -> None:
        self._banked, self._started = self.minutes, None

    @property
    def minutes(self) -> float:
        seconds = 0.0 if self._started is None else time.process_time() - self._started
        return self._banked + seconds / self._threads / 60

    @property
    def expired(self) -> bool:
        return self._limit is not None and self.minutes >= self._limit
