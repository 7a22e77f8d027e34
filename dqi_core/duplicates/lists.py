"""Lists that are kept in the workspace.

lists/ID/ holds questions.parquet, and previous.parquet, which is the list before its last change.
"""

import shutil
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain, compress, count
from pathlib import Path

import pandas as pd

from dqi_core.base import paths
from dqi_core.base.errors import DqiError, unknown
from dqi_core.duplicates.changes import Addition, with_rows
from dqi_core.duplicates.questions import NONE, QuestionList
from dqi_core.duplicates.reading import read_list
from dqi_core.pairs.columns import QUESTIONS
from dqi_core.workspace import folders, housekeeping, ids, inheritance, journal, locks
from dqi_core.workspace.datasets import INHERITED, readable_datasets, update_info
from dqi_core.workspace.held_names import held_id, let_go
from dqi_core.workspace.ids import LIST
from dqi_core.workspace.journal import ABOUT_A_PAIR, Entry
from dqi_core.workspace.names import BUILT_IN_LIST, check_new_name

BUILT_IN = BUILT_IN_LIST
FORMAT_VERSION = 1
_FILE, _PREVIOUS = "questions.parquet", "previous.parquet"


def list_names() -> list[str]:
    """The built-in list, and then the user's."""
    return [BUILT_IN, *_folders()]


def open_list(name: str) -> QuestionList:
    """The list as it is now. It is the same object for as long as the list is unchanged."""
    if name == BUILT_IN:
        return _built_in()
    return _stored(name, _path(name), list_version(name))


def list_version(name: str) -> str:
    """A text that changes whenever one of the user's lists does."""
    status = _path(name).stat()
    return f"{status.st_mtime_ns} {status.st_ino} {status.st_size}"


def list_id(name: str) -> str:
    """The id of the list of that name, which a rename does not change."""
    if name == BUILT_IN:
        return BUILT_IN
    folder = _folders().get(name)
    if not (found := held_id(LIST, name, folder.name if folder else None)):
        raise unknown(LIST, name, list_names())
    return found


def data_set_of(name: str) -> str:
    """The data set that holds a list's labelled pairs, and its candidates once they are kept.

    It is made as NAME-pairs, with a number if another list has that, and may then be renamed.
    """
    id_, usual = list_id(name), f"{name}-pairs"
    lists_of = {info.name: info.lists for info in readable_datasets() if info.lists}
    if own := [data for data, lists in lists_of.items() if id_ in lists]:
        return usual if usual in own else own[0]
    numbered = (f"{usual[:56]}-{number}" for number in count(2))
    return next(data for data in chain([usual], numbered) if data not in lists_of)


def labels_within(questions: QuestionList, entries: Iterable[Entry]) -> list[Entry]:
    """Those of the journal's entries that are about a pair of the list's questions."""
    labels = [entry for entry in entries if entry.key.kind in ABOUT_A_PAIR]
    first, second = (
        questions.numbers_of([entry.body[side] for entry in labels]) != NONE for side in QUESTIONS
    )
    return list(compress(labels, first & second))


def add_to_list(
    name: str, questions: QuestionList, *, note: Callable[[str], object] = lambda text: None
) -> Addition:
    """Add rows to a list, which is made if need be. `changes.with_rows` says which are new.

    A new list gets the labels that a removed one of its name had for its questions, and `note` is
    told so.
    """
    with locks.exclusively():
        let_go(LIST, name)
        if name in _folders():
            addition = with_rows(open_list(name), questions)
            replace_questions(name, addition.questions)
            return addition
        _check_new_name(name)
        _write(folders.folder_for(LIST, ids.new_id(LIST, name)) / _FILE, questions)
        if labels := _inherit_labels(name, questions):
            note(f"{INHERITED} that the removed {name!r} had for these questions: {labels:,}.")
    return with_rows(QuestionList(questions.table[:0]), questions)


def replace_questions(name: str, questions: QuestionList) -> None:
    """Change a list on the disk, so that `undo_change` can bring back what it held."""
    with locks.exclusively():
        if questions is not open_list(name):
            path = _path(name)
            with paths.atomic(path.with_name(_PREVIOUS)) as draft:
                shutil.copyfile(path, draft)
            _write(path, questions)


def can_undo(name: str) -> bool:
    """Whether the list has a change that `undo_change` can take back."""
    return _path(name).with_name(_PREVIOUS).exists()


def undo_change(name: str, *, seen: str | None = None) -> None:
    """Take back the last addition or removal. `seen` is the `list_version` that it left."""
    with locks.exclusively():
        path = _path(name)
        if seen not in (None, list_version(name)):
            raise DqiError(
                f"The list {name!r} has changed again since then, so nothing was undone."
            )
        if not can_undo(name):
            raise DqiError(f"The list {name!r} has no change to undo.")
        path.with_name(_PREVIOUS).replace(path)


def remove_list(name: str) -> None:
    """Take a list out of use. `housekeeping.restore` brings it back."""
    if name == BUILT_IN:
        raise DqiError(f"{name!r} is the built-in list, which cannot be removed.")
    housekeeping.remove(LIST, name)


def _inherit_labels(name: str, questions: QuestionList) -> int:
    """Returns their number. A list that has all of them shares the removed list's data set."""
    earlier = ids.ids_named(LIST, name)[1:]
    data = next((d for id_ in earlier for d in readable_datasets() if id_ in d.lists), None)
    if data is None:
        return 0
    entries = journal.history(ABOUT_A_PAIR, data.id)
    own = labels_within(questions, entries)
    if len(own) == len(entries):
        update_info(data.name, lists=[*data.lists, list_id(name)])
    elif own:
        inheritance.keep_waiting(data_set_of(name), own)
    return inheritance.count_labels(own)


def _check_new_name(name: str) -> None:
    same = next((own for own in _folders() if own.lower() == name.lower()), None)
    if same:
        raise DqiError(f"There is already a list named {same!r}. Give that name to add to it.")
    check_new_name("list", name, built_in=[BUILT_IN], own=[], replace=False)


def _path(name: str) -> Path:
    if name == BUILT_IN:
        raise DqiError(f"{name!r} is the built-in list, which cannot be changed.")
    path = folders.folder_for(LIST, list_id(name)) / _FILE
    if not path.exists():
        raise DqiError(f"The list {name!r} has just been removed.")
    return path


def _write(path: Path, questions: QuestionList) -> None:
    table = questions.table.fillna("")
    table.attrs["format_version"] = FORMAT_VERSION
    with paths.atomic(path) as draft:
        table.to_parquet(draft, compression="zstd", index=False)


def _folders() -> dict[str, Path]:
    return folders.in_use(LIST)


@cache
def _built_in() -> QuestionList:
    return read_list(paths.assets() / "examples" / "help-desk.csv")


@lru_cache(maxsize=3)
def _stored(name: str, path: Path, version: str) -> QuestionList:
    try:
        table = pd.read_parquet(path)
    except (OSError, ValueError) as error:
        raise DqiError(
            f"The file of list {name!r} is damaged. Remove the list and add its questions again; "
            "its labels are kept."
        ) from error
    if table.attrs.pop("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise DqiError(f"List {name!r} comes from a newer workbench. Upgrade this one.")
    return QuestionList(table)
