"""Taking turns at the workspace, across threads and processes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from filelock import FileLock

from dqi_core.base.paths import can_write, check_workspace_writable, workspace
from dqi_core.workspace import journal
from dqi_core.workspace.migration import migrate


@contextmanager
def exclusively() -> Iterator[None]:
    """Put a check and the write that rests on it in this block, so that nobody comes between."""
    check_workspace_writable()
    with undisturbed():
        if journal.version() < journal.VERSION:
            migrate()
        yield


def undisturbed() -> AbstractContextManager[object]:
    """A block that only reads, and during which nothing is replaced, renamed or removed."""
    lock = workspace() / "changes.lock"
    return FileLock(lock, is_singleton=True) if can_write(lock) else nullcontext()
