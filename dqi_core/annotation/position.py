"""Where one person is in a queue, and which of its items they have done."""

from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike


class Position:
    """`place` is the item in view. It equals the queue's length once nothing is left to do."""

    def __init__(self, done: ArrayLike) -> None:
        self.done = np.array(done, bool)
        self.place = self._first_open(0)
        self._trail: list[int] = []  # the places left behind, for going back
        self.turn = uuid4().hex  # an action must quote it, so that none counts twice or late
        self.answered = ""  # the turn before, so that the page knows that its action arrived

    @property
    def is_past_the_end(self) -> bool:
        return self.place == len(self.done)

    @property
    def progress(self) -> tuple[int, int]:
        """How many of the queue's items are done, and how many it has."""
        return int(self.done.sum()), len(self.done)

    def take_turn(self, turn: str) -> bool:
        """Whether it was this turn. Either way, the next begins."""
        current, self.answered, self.turn = self.turn, turn, uuid4().hex
        return turn == current

    def can_go(self, step: int) -> bool:
        """Whether there is an item `step` places ahead, or behind if `step` is negative."""
        return 0 <= self.place + step < len(self.done) or (step < 0 and bool(self._trail))

    def go(self, step: int) -> None:
        """Move to the next item, or with a negative `step` to the one that was in view before."""
        if step < 0:
            self.place = self._trail.pop() if self._trail else self.place - 1
        else:
            self._leave_for(self.place + 1)

    def finish(self) -> None:
        """Mark the item in view as done, and move to the next that is not."""
        self.done[self.place] = True
        self._leave_for(self._first_open(self.place + 1))

    def return_to(self, place: int, *, done: bool) -> None:
        """Show an item whose last step was undone."""
        self.place, self.done[place] = place, done
        self._trail = [other for other in self._trail if other != place]

    def _leave_for(self, place: int) -> None:
        self._trail.append(self.place)
        self.place = place

    def _first_open(self, start: int) -> int:
        """From `start` on, then from the top again."""
        waiting = np.flatnonzero(~self.done)
        later = waiting[waiting >= start]
        return int(later[0] if len(later) else waiting[0] if len(waiting) else len(self.done))
