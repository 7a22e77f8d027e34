"""The ids of data sets, lists and collections, and the names that are only labels on them.

Folders and journal entries are filed under an id, which never changes. A name is an entry in the
journal, so a rename is one write. What version 1 stored has the name that it then had as its id.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from uuid import uuid4

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.workspace import journal, locks
from dqi_core.workspace.journal import NAME, Key

DATA_SET, LIST, COLLECTION = "data set", "list", "collection"


def new_id(what: str, name: str) -> str:
    """Make an id with that name. `what` is DATA_SET, LIST or COLLECTION, here and below."""
    set_name(what, id_ := uuid4().hex[:16], name)
    return id_


def set_name(what: str, id_: str, name: str) -> None:
    """Give the id a name, in place of the one that it had."""
    journal.write(Key(NAME, id_, what), {"name": name})


def name_of(what: str, id_: str) -> str:
    """The present name."""
    return names_of(what, id_)[-1]


def names_of(what: str, id_: str) -> list[str]:
    """The names that it has had, with the present one last."""
    return _names().get((what, id_), [id_])


def ids_named(what: str, name: str) -> list[str]:
    """Every id that has this name, whether or not it is in use, the last to be named first."""
    known = _names()
    found = [id_ for (kind, id_), names in known.items() if (kind, names[-1]) == (what, name)]
    return found[::-1] if (what, name) in known else [*found[::-1], name]


def by_name(what: str, ids: Iterable[str]) -> dict[str, str]:
    """Each of the ids under its name. Where two have the same, the later one's gets a suffix."""
    known, found = _names(), dict[str, str]()
    for id_ in dict.fromkeys(ids):
        name = known.get((what, id_), [id_])[-1]
        found[f"{name[:50]}-{digest(id_)[:6]}" if name in found else name] = id_
    return found


def _names() -> dict[tuple[str, str], list[str]]:
    return _names_at(journal.state(NAME))


@lru_cache(maxsize=1)
def _names_at(state: object) -> dict[tuple[str, str], list[str]]:
    if journal.version() == 1:
        with suppress(DqiError, OSError), locks.exclusively():
            pass  # taking the lock migrates the workspace; a read-only one is read as it is
    names: dict[tuple[str, str], list[str]] = {}
    for entry in journal.history(NAME):
        key = entry.key.subject, entry.key.scope
        names[key] = [*names.pop(key, [entry.key.scope]), entry.body["name"]]
    return names
