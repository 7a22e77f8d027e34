"""Annotations that pass to a data set from an earlier one of its name, or from another laptop.

A name is not enough for that, because unrelated files share names. The pairs must match too.
"""

from collections.abc import Collection, Iterable

from dqi_core.base.ids import digest
from dqi_core.workspace import ids, journal
from dqi_core.workspace.ids import DATA_SET
from dqi_core.workspace.journal import ABOUT_A_DATA_SET, ABOUT_A_PAIR, Entry

_WAITING = "waiting+"  # no name, and so no id from version 1, has a plus


def labelled_pairs(entries: Iterable[Entry]) -> set[str]:
    """The ids of the pairs that those entries label or settle."""
    return {entry.key.subject for entry in entries if entry.key.kind in ABOUT_A_PAIR}


def has_most(pairs: Collection[str], of: Collection[str]) -> bool:
    """Whether `pairs` has more than half of `of`, and so may be taken for the same data set."""
    return 2 * sum(pair in pairs for pair in of) > len(of)


def fitting(entries: list[Entry], pairs: Collection[str]) -> list[Entry]:
    """Of another laptop's entries, those that belong to a data set with these pairs.

    If it has most of the labelled pairs, that is all of them, with the guideline and any pairs
    that were typed in. Otherwise it is only the labels of its own pairs.
    """
    labelled = labelled_pairs(entries)
    if not labelled or has_most(pairs, of=labelled):
        return entries
    return [e for e in entries if e.key.kind in ABOUT_A_PAIR and e.key.subject in pairs]


def lacking(id_: str, entries: Iterable[Entry]) -> list[Entry]:
    """Those of the entries whose action the data set with that id does not have yet."""
    there = {entry.action for entry in journal.history(ABOUT_A_DATA_SET, id_)}
    return [entry for entry in entries if entry.action not in there]


def copy_to(id_: str, entries: Iterable[Entry]) -> list[Entry]:
    """Give the data set with that id copies of the entries that it lacks, and return those."""
    if new := lacking(id_, entries):
        journal.merge(entry.copied_to(id_) for entry in new)
    return new


def waiting_id(name: str) -> str:
    """The id under which annotations wait for a data set of that name that has their pairs."""
    return _WAITING + digest(name)


def is_waiting(entry: Entry) -> bool:
    """Whether the entry is filed under a `waiting_id`."""
    return entry.key.scope.startswith(_WAITING)


def keep_waiting(name: str, entries: Iterable[Entry]) -> list[Entry]:
    """Store annotations until their data set comes, and return those that are new."""
    ids.set_name(DATA_SET, waiting_id(name), name)
    return copy_to(waiting_id(name), entries)


def take_waiting(id_: str, name: str, pairs: Collection[str]) -> list[Entry]:
    """Give a data set what was waiting for its name and its pairs, and return what is new."""
    return copy_to(id_, fitting(journal.history(ABOUT_A_DATA_SET, waiting_id(name)), pairs))


def count_labels(entries: Iterable[Entry]) -> int:
    """How many labels those entries leave standing."""
    latest = {entry.key: entry for entry in entries if entry.key.kind == "judgement"}
    return sum(bool(entry.body.get("verdict")) for entry in latest.values())
