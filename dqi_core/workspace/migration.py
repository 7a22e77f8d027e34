"""Bringing a workspace from an earlier version to the present one.

Version 1 filed everything under names. A stored name simply becomes the id, so nearly everything
stays where it is. What is left to do is to part the data sets that shared a name, and with it each
other's annotations. The journal changes in one transaction, and its version is raised last. Each
step can be repeated, so the next process finishes a migration that was killed.

Versions 1 and 2 kept one parse for each question. Those entries stay as they are, and are read
through `with_own_parses`, which thus also serves a read-only workspace and an old export.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from dqi_core.base.ids import digest
from dqi_core.base.paths import atomic, workspace
from dqi_core.workspace import journal
from dqi_core.workspace.journal import (
    ABOUT_A_DATA_SET,
    ABOUT_A_PAIR,
    ADJUDICATION,
    NAME,
    PARSE,
    Entry,
    Key,
)
from dqi_core.workspace.names import folders_with


class _DataSet(NamedTuple):
    folder: Path
    id: str
    former_names: list[str]


def migrate() -> None:
    """Upgrade the workspace. The caller holds its lock."""
    if journal.version() < 2:
        _part_namesakes()
    journal.mark_upgraded()


def with_own_parses(entries: list[Entry], *, from_elsewhere: bool = False) -> list[Entry]:
    """The entries in time order, with each shared parse of an earlier version as its author's own.

    What counted then becomes the adjudication. With `from_elsewhere` it does so only where people
    had overruled each other, so that one person's old export overrules nobody here.
    """
    present: list[Entry] = []
    shared: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: entry.at):
        if entry.key.kind == PARSE and not entry.key.who:
            shared.setdefault(entry.key.subject, []).append(entry)
        else:
            present.append(entry)
    for history in shared.values():
        present += _as_own(history, from_elsewhere)
    return sorted(present, key=lambda entry: entry.at)


def _as_own(history: list[Entry], from_elsewhere: bool) -> list[Entry]:
    """One question's entries, each under the person who signed it."""
    standing, last = journal.standing(history), history[-1]
    own = [
        Entry(f"{entry.id}.own", entry.at, entry.key._replace(who=_author(entry)), entry.body)
        for entry in standing
        if "text" in entry.body
    ]
    if not own:
        return []
    people, latest = {entry.key.who for entry in own}, own[-1].key
    decision: dict[str, object] = {"takes": latest.who}
    if "text" not in standing[-1].body:  # someone returned to the parser's version
        own.append(Entry(f"{last.id}.own", last.at, latest, {}))
        decision = {"reverted": True}
    if from_elsewhere and len(people) == 1:
        return own
    key = Key(ADJUDICATION, "", latest.subject)
    return [*own, Entry(f"{last.id}.adjudicated", last.at, key, decision)]


def _author(entry: Entry) -> str:
    return str(entry.body.get("made_by", "")).partition(" by ")[2] or "import"


def _part_namesakes() -> None:
    data_sets = _stored_data_sets()
    namesakes = [data for data in data_sets if data.id != data.folder.name]
    entries = journal.history(ABOUT_A_DATA_SET)
    copies = [copy for data in namesakes for copy in _share_of(data, entries)]
    journal.rewrite(add=copies, delete=_strays(data_sets, [*entries, *copies]))
    for data in namesakes:
        with suppress(FileNotFoundError):
            parses = (workspace() / "parses" / data.folder.name / "parses.jsonl").read_bytes()
            with atomic(workspace() / "parses" / data.id / "parses.jsonl") as draft:
                draft.write_bytes(parses)
        data.folder.rename(data.folder.with_name(data.id))


def _stored_data_sets() -> list[_DataSet]:
    """Of those that share a name, the one in use, or else the last removed, keeps it as its id."""
    in_use = folders_with("dataset.json", workspace() / "datasets").values()
    removed = sorted(workspace().glob("removed/datasets/*/*/dataset.json"), reverse=True)
    found: dict[str, _DataSet] = {}
    for folder in [*in_use, *(path.parent for path in removed)]:
        id_ = digest(folder.parent.name) if folder.name in found else folder.name
        try:
            former = json.loads((folder / "dataset.json").read_bytes())["former_names"]
        except (ValueError, KeyError, TypeError):  # damaged, or from before there were renames
            former = []
        found[id_] = _DataSet(folder, id_, former)
    return list(found.values())


def _share_of(data: _DataSet, entries: list[Entry]) -> list[Entry]:
    """A removed data set's name, and copies of its annotations, under the id that it now gets."""
    name, pairs = data.folder.name, _pair_ids(data)
    own = [
        entry.copied_to(data.id)
        for entry in entries
        if entry.key.scope == name
        and (entry.key.kind not in ABOUT_A_PAIR or pairs is None or entry.key.subject in pairs)
    ]
    return [Entry(data.id, journal.LONG_AGO, Key(NAME, data.id, "data set"), {"name": name}), *own]


def _strays(data_sets: list[_DataSet], entries: list[Entry]) -> list[str]:
    """The ids of entries that a data set left under an earlier name, and has its own copies of.

    Those about a pair of the data set that has that name now have counted for it, and so stay.
    """
    by_scope: dict[str, dict[object, Entry]] = {}
    for entry in entries:
        by_scope.setdefault(entry.key.scope, {})[entry.action] = entry
    by_id, strays = {data.id: data for data in data_sets}, []
    for data in data_sets:
        for name in {*data.former_names, data.folder.name} - {data.id}:
            pairs = _pair_ids(by_id[name]) if name in by_id else set()
            left = by_scope.get(name, {})
            for action in left.keys() & by_scope.get(data.id, {}).keys():
                key = left[action].key
                is_foreign = key.kind in ABOUT_A_PAIR and pairs and key.subject not in pairs
                if is_foreign or name not in by_id:
                    strays.append(left.pop(action).id)
    return strays


def _pair_ids(data: _DataSet) -> set[str] | None:
    """None if its file is damaged."""
    try:
        return set(pd.read_parquet(data.folder / "pairs.parquet", columns=["pair_id"])["pair_id"])
    except (OSError, ValueError):
        return None
