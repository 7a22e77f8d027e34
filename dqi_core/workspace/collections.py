"""Named, ordered sets of pairs, with the user's own codes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any
from uuid import uuid4

import pandas as pd

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.ids import pair_id
from dqi_core.workspace import ids, journal
from dqi_core.workspace.held_names import held_id, let_go
from dqi_core.workspace.ids import COLLECTION
from dqi_core.workspace.journal import Entry, Key
from dqi_core.workspace.locks import exclusively
from dqi_core.workspace.names import check_name

SEPARATOR = "; "  # between a pair's codes, in one cell
KIND = "collected"
# An entry that takes a pair out has no body, so its id says why, and which entries went together.
# Only version 1 took pairs out to rename their collection.
_REMOVAL, _RENAMING = "removal-", "renaming-"

_Members = dict[str, dict[str, Any]]  # by pair_id


def collection_names() -> list[str]:
    """The collections that have a pair."""
    return sorted(in_use())


def in_use() -> dict[str, str]:
    """The id of each collection that has a pair, by its name."""
    return ids.by_name(COLLECTION, _with_pairs(journal.state(KIND)))


def all_ids() -> list[str]:
    """The id of every collection that there has ever been."""
    return journal.distinct("scope", KIND)


def collection_id(name: str) -> str:
    """The id of the collection of that name, or else of the one that last had the name."""
    found = held_id(COLLECTION, name, in_use().get(name))
    return found or next(iter(ids.ids_named(COLLECTION, name)), "")


def renamed_to(old: str) -> str | None:
    """The present name of a collection that once had this one, if no other has it now."""
    present = in_use()
    renamed = (name for name, id_ in present.items() if old in ids.names_of(COLLECTION, id_))
    return None if old in present else next(renamed, None)


def collection(name: str) -> pd.DataFrame:
    """question1, question2, label, codes and pair_id, in the collection's order."""
    if not (members := _members(collection_id(name))):
        raise unknown("collection", name, collection_names() or ["(none yet)"])
    return _table(members)


def collect(
    name: str, pairs: Iterable[tuple[str, str, int | None]], codes: Sequence[str] | None = None
) -> None:
    """Add pairs with their labels at the end. One that is there already keeps its place, and
    its codes unless others are given."""
    name = name.strip()
    check_name("collection", name)
    with exclusively():
        let_go(COLLECTION, name)
        id_ = in_use().get(name) or ids.new_id(COLLECTION, name)
        members, changed = _members(id_), {}
        end = max((e.body["position"] for e in journal.history(KIND, id_) if e.body), default=0)
        for position, (first, second, label) in enumerate(pairs, start=end + 1):
            if not (first.strip() and second.strip()):
                raise DqiError("A pair needs two questions.")
            new = {"question1": first, "question2": second, "label": label, "position": position}
            member = members.get(pair := pair_id(first, second), new | {"codes": []})
            changed[pair] = member if codes is None else member | {"codes": _cleaned(codes)}
        _write(id_, {p: member for p, member in changed.items() if member != members.get(p)})


def set_codes(name: str, pair: str, codes: Sequence[str], *, seen: Sequence[str]) -> None:
    """Replace a pair's codes, unless they are no longer those that the person has `seen`."""
    with exclusively():
        member = _members_with(pair, name)[pair]
        if member["codes"] != list(seen):
            raise DqiError("Someone else has just changed this pair's codes. Change them again.")
        _write(collection_id(name), {pair: member | {"codes": _cleaned(codes)}})


def move(name: str, pair: str, step: int) -> None:
    """Move a pair that many places towards the end."""
    with exclusively():
        members = _members_with(pair, name)
        order = list(members)
        place = order.index(pair)
        order.insert(max(0, place + step), order.pop(place))
        # The pairs trade the positions that they have, so that a removed pair's stays free.
        positions = accumulate(
            (m["position"] for m in members.values()), lambda a, b: max(a + 1, b)
        )
        moved = {p: members[p] | {"position": n} for p, n in zip(order, positions, strict=True)}
        _write(collection_id(name), {p: m for p, m in moved.items() if m != members[p]})


def remove(name: str, pair: str) -> None:
    """Take a pair out. `put_back` returns it to its place."""
    with exclusively():
        _members_with(pair, name)
        _withdraw(collection_id(name), [pair])


def removed_pairs(name: str) -> pd.DataFrame:
    """As `collection`, for the pairs that were taken out, the last first."""
    return _table({entry.key.subject: member for entry, member in _removed(collection_id(name))})


def put_back(name: str, pair: str) -> None:
    """Return a removed pair to its place, with its codes."""
    with exclusively():
        id_ = collection_id(name)
        found = {e.key.subject: member for e, member in _removed(id_) if e.key.subject == pair}
        if not found and pair not in _members(id_):
            raise DqiError(f"That pair cannot be put back, because {name!r} has been renamed.")
        _write(id_, found)


def remove_all(id_: str) -> None:
    """Remove the collection with that id. `restore` brings it back."""
    _withdraw(id_, _members(id_))


def removed_collections() -> list[tuple[str, str]]:
    """The name and id of each collection that `restore` can bring back, the last removed first."""
    emptied = set(all_ids()) - set(in_use().values())
    times = {id_: gone[0][0].at for id_ in emptied if (gone := _removed(id_))}
    order = sorted(times, key=times.__getitem__, reverse=True)
    return [(ids.name_of(COLLECTION, id_), id_) for id_ in order]


def restore(id_: str) -> None:
    """Put back the pairs that the collection with that id had just before it was removed."""
    gone = _removed(id_)
    action = gone[0][0].id.rpartition("-")[0]
    last = [(entry, m) for entry, m in gone if action and entry.id.startswith(action)] or gone[:1]
    _write(id_, {entry.key.subject: member for entry, member in last})


def codes_of(cell: str) -> list[str]:
    """The codes in one cell of a collection's table."""
    return _cleaned([cell])


def code_counts(table: pd.DataFrame) -> pd.DataFrame:
    """How many of the table's pairs have each code, the commonest first."""
    codes = pd.Series([code for cell in table["codes"] for code in codes_of(cell)], dtype=str)
    return codes.value_counts().rename_axis("code").reset_index(name="pairs")


@lru_cache(maxsize=1)  # every look-up of a data set asks
def _with_pairs(state: object) -> list[str]:
    return [*dict.fromkeys(entry.key.scope for entry in journal.current(KIND) if entry.body)]


def _cleaned(codes: Iterable[str]) -> list[str]:
    parts = (" ".join(part.split()) for code in codes for part in code.split(";"))
    return list(dict.fromkeys(filter(None, parts)))


def _members(id_: str) -> _Members:
    entries = (entry for entry in journal.current(KIND, id_) if entry.body)
    return {e.key.subject: e.body for e in sorted(entries, key=lambda e: e.body["position"])}


def _members_with(pair: str, name: str) -> _Members:
    if pair not in (members := _members(collection_id(name))):
        raise DqiError(f"That pair is no longer in {name!r}, so nothing was changed.")
    return members


def _removed(id_: str) -> list[tuple[Entry, dict[str, Any]]]:
    """Each removal that still stands, the last first, with the member as it was."""
    entries = journal.history(KIND, id_)
    last_known = {entry.key: entry.body for entry in entries if entry.body}
    latest = {entry.key: entry for entry in entries if entry.key in last_known}.values()
    gone = [entry for entry in latest if not (entry.body or entry.id.startswith(_RENAMING))]
    return [(e, last_known[e.key]) for e in sorted(gone, key=lambda e: e.at, reverse=True)]


def _withdraw(id_: str, pairs: Iterable[str]) -> None:
    action = _REMOVAL + uuid4().hex
    journal.write_all((f"{action}-{pair}", Key(KIND, id_, pair), {}) for pair in pairs)


def _table(members: _Members) -> pd.DataFrame:
    rows = [
        (m["question1"], m["question2"], m["label"], SEPARATOR.join(m["codes"]), pair)
        for pair, m in members.items()
    ]
    table = pd.DataFrame(rows, columns=["question1", "question2", "label", "codes", "pair_id"])
    return table.astype({"label": "Int8"})


def _write(id_: str, members: _Members) -> None:
    journal.write_all((None, Key(KIND, id_, pair), body) for pair, body in members.items())
