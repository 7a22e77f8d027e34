"""Where things live, and how they are written safely."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from dqi_core.base import drafts
from dqi_core.base.errors import DqiError
from dqi_core.base.read_only import check_writable

_PACKAGE = Path(__file__).resolve().parents[1]
_SCRATCH = "DQI_SCRATCH"  # in the environment, so that workers and jobs share the folder


def app_folder() -> Path:
    """The folder with app.py, pages and assets: inside a wheel, or else the checkout."""
    packaged = _PACKAGE / "_app"
    return packaged if packaged.is_dir() else _PACKAGE.parent


def assets() -> Path:
    """The folder of bundled models, examples and styles."""
    return app_folder() / "assets"


def workspace() -> Path:
    """The folder of the user's own work: DQI_HOME, or else their user data folder."""
    return Path(os.environ.get("DQI_HOME") or platformdirs.user_data_path("dqi")).expanduser()


def cache() -> Path:
    """The folder for whatever can be computed again. It is temporary if the workspace is locked."""
    own = workspace() / "cache"
    return own if can_write(own) else scratch()


def scratch() -> Path:
    """A private folder that goes when this program ends."""
    if not (made := os.environ.get(_SCRATCH)):
        made = os.environ.setdefault(_SCRATCH, new := tempfile.mkdtemp(prefix="dqi-"))
        atexit.register(shutil.rmtree, new, ignore_errors=True)
    return Path(made)


def downloads() -> Path:
    """The folder for downloaded files, in the user's cache."""
    # With an author's folder, Windows would have this inside the default workspace, as its cache.
    return platformdirs.user_cache_path("dqi", appauthor=False)


def can_write(path: Path) -> bool:
    """Whether the system lets this user write to the path, or make it if it is not there."""
    nearest = next(p for p in (path, *path.absolute().parents) if os.access(p, os.F_OK))
    return os.access(nearest, os.W_OK)


def check_workspace_writable() -> None:
    """Raise an error if the workbench is read-only, or the workspace's permissions are."""
    check_writable()
    if not can_write(workspace()):
        raise DqiError(
            "Nothing was saved, because the workspace is read-only. Change its permissions, or "
            "set DQI_HOME to a folder of your own."
        )


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path for a file or folder, which becomes `path` only if the block succeeds.

    Outside the cache, it is on the disk itself when the block ends.
    """
    if lasting := not path.is_relative_to(cache()):
        check_writable()
    path.parent.mkdir(parents=True, exist_ok=True)
    drafts.clear_abandoned(path.parent, all_ours=path.is_relative_to(workspace()))
    with drafts.scratch_folder(path.parent) as folder:
        yield (draft := folder / path.name)
        if lasting:
            drafts.sync(draft)
        if draft.is_dir() and path.is_dir():
            path.rename(folder / drafts.REPLACED)  # a folder cannot be renamed over a full one
        draft.replace(path)
        if lasting:
            drafts.sync(path.parent, contents=False)


def check_output(
    path: Path, suffixes: tuple[str, ...] | None, inputs: Iterable[Path | None] = ()
) -> None:
    """Refuse an output that would destroy something. Call it before the work is done.

    `suffixes` are the endings that a file may have, or None if the output may be a folder.
    `inputs` are the files that the work reads. Links and other spellings of a path are followed.
    """
    if suffixes and (path.is_dir() or path.suffix.lower() not in suffixes):
        raise DqiError(
            f"Cannot write {path}. Give a file's name that ends in {' or '.join(suffixes)}."
        )
    if any(_is_within(given, path) for given in inputs if given):
        raise DqiError(f"Cannot write {path}, which is the input itself. Choose another name.")
    if _is_within(path, workspace()):
        raise DqiError(f"Cannot write {path}, which is inside the workspace. Put it elsewhere.")
    if _is_within(workspace(), path):
        raise DqiError(f"Cannot write {path}, which holds the workspace. Choose another name.")


def _is_within(path: Path, outer: Path) -> bool:
    """Whether `path` is `outer` or lies in it. A link counts where it is and where it leads."""
    places = {path.resolve(), *path.resolve().parents, *(path.parent.resolve() / "_").parents}
    if not outer.exists():
        return outer.resolve() in places
    return any(place.exists() and place.samefile(outer) for place in places)


def write_file(path: Path, content: bytes) -> None:
    """Write the file whole or not at all, and explain a failure."""
    try:
        with atomic(path) as draft:
            draft.write_bytes(content)
    except OSError as error:
        raise DqiError(
            f"{path} cannot be written ({error.strerror}). "
            "Close it if it is open, or choose another file."
        ) from None
