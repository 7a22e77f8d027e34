"""How long work reports its progress, and an estimate of the time left."""

import time
from typing import Protocol


class Progress(Protocol):
    """What long work calls as it goes, with the task's name and how much of it is done."""

    def __call__(self, task: str, done: int, total: int, note: str = "") -> None: ...


def silent(task: str, done: int, total: int, note: str = "") -> None:
    """The `Progress` of a caller who is not watching."""


class Countdown:
    """The time that a task has left, at its pace since it was first seen."""

    def __init__(self) -> None:
        self._task, self._first_done, self._started = "", 0, 0.0

    def seconds_left(self, task: str, done: int, total: int) -> float | None:
        """Estimate the time left from the pace so far, or return None until there is a pace."""
        now = time.monotonic()
        if task != self._task or done < self._first_done:
            self._task, self._first_done, self._started = task, done, now
        steps = done - self._first_done
        return (now - self._started) / steps * (total - done) if steps else None
