"""The folders of data sets, lists and models: those in use, and those that wait in removed/.

A data set's or a list's folder is named by its id, and a model's by its name.
"""

import time
from pathlib import Path

from dqi_core.base.paths import workspace
from dqi_core.workspace import ids
from dqi_core.workspace.ids import DATA_SET, LIST
from dqi_core.workspace.names import folders_with

MODEL = "model"
DAYS_KEPT = 30
# For each kind of thing: its folders' parent, and the file that each of them has.
_LAYOUTS = {
    DATA_SET: ("datasets", "dataset.json"),
    LIST: ("lists", "questions.parquet"),
    MODEL: ("models", "card.json"),
}


def folder_for(what: str, id_: str) -> Path:
    """Where the thing with that id is while it is in use."""
    return workspace() / _LAYOUTS[what][0] / id_


def in_use(what: str) -> dict[str, Path]:
    """The folder of each thing of that kind, by name, in alphabetical order."""
    parent, file = _LAYOUTS[what]
    folders = folders_with(file, workspace() / parent)
    if what == MODEL:
        return folders
    return {name: folders[id_] for name, id_ in sorted(ids.by_name(what, folders).items())}


def removed(what: str) -> list[tuple[str, Path]]:
    """The name and folder of each removed thing of that kind, the last removed first."""
    found = (path for path in _shelves(what).glob("*/*") if path.parent.name.isdigit())
    folders = sorted(filter(Path.is_dir, found), reverse=True)
    return [(ids.name_of(what, folder.name), folder) for folder in folders]


def put_away(what: str, folder: Path) -> None:
    """Move a folder out of use, onto a shelf that is named by the time."""
    shelf = _shelves(what) / str(time.time_ns())
    shelf.mkdir(parents=True)
    folder.rename(shelf / folder.name)


def put_back(what: str, folder: Path) -> None:
    """Move a removed folder back into use."""
    target = folder_for(what, folder.name)
    target.parent.mkdir(exist_ok=True)
    folder.rename(target)
    folder.parent.rmdir()


def has_expired(folder: Path) -> bool:
    """Whether a removed folder has been kept for long enough."""
    return time.time_ns() - int(folder.parent.name) > DAYS_KEPT * 86_400 * 10**9


def _shelves(what: str) -> Path:
    return workspace() / "removed" / _LAYOUTS[what][0]
