"""Keeping a name to one meaning for the length of a command, a job or a page.

Their work then cannot go to another data set, list or collection that takes the name meanwhile.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Held = dict[tuple[str, str], str]  # an id for each kind of thing and name
_held: ContextVar[Held | None] = ContextVar("held", default=None)


@contextmanager
def holding(held: Held | None = None) -> Iterator[None]:
    """Within the block, a name keeps the id that it had when it was first looked up.

    `held` gains those ids, and can be given again later. Without it, an outer block's still hold.
    """
    if held is None:
        held = _held.get() or {}
    token = _held.set(held)
    try:
        yield
    finally:
        _held.reset(token)


def held_id(what: str, name: str, present: str | None) -> str | None:
    """The id that the name stands for in this `holding` block. `present` is the one it has now."""
    if (held := _held.get()) is None:
        return present
    return held.setdefault((what, name), present) if present else held.get((what, name))


def let_go(what: str, name: str) -> None:
    """Look the name up afresh, because this block has itself given it to something."""
    (_held.get() or {}).pop((what, name), None)
