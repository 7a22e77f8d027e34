"""Copying a person's work out of a live workspace, and merging in someone else's."""

import json
import os
import shutil
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from dqi_core.annotation.assignments import Assignment
from dqi_core.base import drafts
from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.front_end import advice
from dqi_core.base.paths import atomic, check_output, workspace
from dqi_core.corpus.filters import PairFilter
from dqi_core.duplicates.lists import labels_within, list_id, list_names, open_list
from dqi_core.frames.formats import from_json
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.pairs.reading import read_lines
from dqi_core.workspace import collections, corrections, ids, inheritance, journal
from dqi_core.workspace.adapted_parsers import AdaptedParser
from dqi_core.workspace.datasets import (
    AS_DATA,
    EXAMPLES,
    DatasetInfo,
    dataset_ids,
    pairs_of,
    readable_datasets,
    was_named,
)
from dqi_core.workspace.journal import ABOUT_A_DATA_SET, Entry
from dqi_core.workspace.judgements import Judgement
from dqi_core.workspace.locks import exclusively, undisturbed
from dqi_core.workspace.migration import with_own_parses
from dqi_core.workspace.names import check_name

# The folders that a backup copies. A cache can be made again.
_WORK = ("datasets", "lists", "parses", "models", "reproductions", "quizzes")


def backup(target: Path | None = None) -> Path:
    """A folder that serves as DQI_HOME, or a zip file of one."""
    target = target or Path(f"dqi-backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise DqiError(f"{target} exists, and a backup replaces nothing. Give a new name.")
    check_output(target, None)
    with atomic(target.resolve()) as draft:
        folder = draft.with_name("unzipped") if target.suffix == ".zip" else draft
        folder.mkdir()
        with undisturbed():
            journal.copy_to(folder / journal.FILE)
            for name in _WORK:
                if (workspace() / name).is_dir():
                    _copy_folder(workspace() / name, folder / name)
        if folder != draft:
            shutil.make_archive(str(draft.with_suffix("")), "zip", folder)
    return target


def _copy_folder(source: Path, target: Path) -> None:
    """Without its permissions, so that the copy of a read-only workspace can be worked in."""
    target.mkdir()
    for path in source.iterdir():
        if path.is_dir() and not path.name.startswith(drafts.PREFIX):
            _copy_folder(path, target / path.name)
        elif path.is_file():
            shutil.copyfile(path, target / path.name)
            os.utime(target / path.name, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))


def journal_bytes() -> bytes:
    """Every annotation, as JSON Lines. Ids differ between laptops, so a line has the name."""
    with undisturbed():
        entries = [e for e in with_own_parses(journal.history()) if e.key.kind != journal.NAME]
        names = _names_for_export(entries)
        digests = {info.id: info.digest for info in readable_datasets()}
    lines = []
    for entry in entries:
        kind, scope = entry.key.kind, entry.key.scope
        key = entry.key._replace(scope=names.get((kind == collections.KIND, scope), scope))
        line = {"version": 1, "id": entry.id, "at": entry.at, **key._asdict(), "body": entry.body}
        if kind in ABOUT_A_DATA_SET and scope in digests:
            line["pairs"] = digests[scope]
        lines.append(json.dumps(line) + "\n")
    return "".join(lines).encode()


def _names_for_export(entries: list[Entry]) -> dict[tuple[bool, str], str]:
    """By whether an id is a collection's, and the id. A removed namesake's name gets a suffix."""
    collected = [*collections.in_use().values(), *collections.all_ids()]
    scopes = [entry.key.scope for entry in reversed(entries) if entry.key.kind in ABOUT_A_DATA_SET]
    names = ids.by_name(ids.DATA_SET, [*dataset_ids().values(), *scopes])
    found = {(False, id_): name for name, id_ in names.items()}
    for name, id_ in ids.by_name(ids.COLLECTION, collected).items():
        found |= {(True, id_): name, (False, id_ + AS_DATA): name + AS_DATA}
    return found


def merge_journal(path: Path) -> tuple[int, list[str]]:
    """Returns the count of new entries, and notes. A file with one bad line is refused whole."""
    lines = []
    for number, line in enumerate(read_lines(path), start=1):
        try:
            if line.strip():
                parsed = _Line.model_validate_json(line)
                lines.append((parsed.checked(), parsed.pairs))
        except ValueError as error:
            fault = first_fault(error) if isinstance(error, ValidationError) else error
            raise DqiError(
                f"Line {number} of {path.name} is not from this version's export of all "
                f"annotation work ({fault}).",
                advice(
                    command="For a table of labels, use `dqi labels import`.",
                    page="If it is a table of labels, say so under “The file holds”.",
                ),
            ) from error
    entries = with_own_parses([entry for entry, _ in lines], from_elsewhere=True)
    with exclusively():
        disputed = corrections.open_disputes()
        new, notes = _merge(entries, {entry.key.scope: its for entry, its in lines if its})
        return new, notes + corrections.new_dispute_notes(disputed)


def _merge(entries: list[Entry], digests: dict[str, str]) -> tuple[int, list[str]]:
    """File each entry under this workspace's id for what it names, all in one write."""
    history = with_own_parses(journal.history())
    scope_here = {entry.id: entry.key.scope for entry in history}
    held = {entry.action for entry in history if not inheritance.is_waiting(entry)}
    by_collection, by_data = defaultdict(list), defaultdict(list)
    filed, notes, waiting = [], [], 0
    for entry in entries:
        kind, name = entry.key.kind, entry.key.scope
        if kind == collections.KIND or name.endswith(AS_DATA):
            by_collection[name.removesuffix(AS_DATA)].append(entry)
        elif kind in ABOUT_A_DATA_SET and name != EXAMPLES:
            by_data[name].append(entry)
        elif entry.id not in scope_here:
            filed.append(entry)
    for name, own in by_collection.items():
        known = (scope_here[e.id].removesuffix(AS_DATA) for e in own if e.id in scope_here)
        id_ = (
            next(known, None) or collections.in_use().get(name) or ids.new_id(ids.COLLECTION, name)
        )
        filed += [_under(id_ if e.key.kind == collections.KIND else id_ + AS_DATA, e) for e in own]
    for name, own in by_data.items():
        id_, fitting = _match(name, digests.get(name), own, {scope_here.get(e.id) for e in own})
        filed += [_under(id_, entry) for entry in inheritance.lacking(id_, fitting)]
        placed = held | {entry.action for entry in fitting}
        if rest := [entry for entry in own if entry.action not in placed]:
            waiting += len(inheritance.keep_waiting(name, rest))
            notes.append(
                f"It has annotations for a data set named {name!r} whose pairs are not here. They "
                "appear once one here has that name and those pairs."
            )
    return waiting + journal.merge(filed), notes


def _match(
    name: str, digest: str | None, entries: list[Entry], known_in: set[str | None]
) -> tuple[str, list[Entry]]:
    """The id of the data set here that those entries are for, and the ones that fit it.

    Either laptop may have renamed it. So the candidates are one that has some of the entries
    already (`known_in`), then the one with the name, and then one that used to have the name.
    """
    here = readable_datasets()
    candidates = [
        *(info for info in here if info.id in known_in),
        *(info for info in here if info.name == name),
        *(info for info in here if was_named(info, name)),
    ]
    for info in candidates:
        same = info.digest == digest
        if fitting := entries if same else inheritance.fitting(entries, _pairs_in(info, entries)):
            return info.id, fitting
    return "", []


def _pairs_in(info: DatasetInfo, entries: list[Entry]) -> set[str]:
    """A data set's pairs. That of a list also takes any labelled pair of the list's questions."""
    pairs = set(pairs_of(info.name)["pair_id"])
    for name in list_names():
        if list_id(name) in info.lists:
            pairs |= inheritance.labelled_pairs(labels_within(open_list(name), entries))
    return pairs


def _under(scope: str, entry: Entry) -> Entry:
    return entry._replace(key=entry.key._replace(scope=scope))


class _Member(BaseModel):
    """The body of an entry that puts a pair in a collection."""

    question1: str
    question2: str
    label: Literal[0, 1] | None
    position: int
    codes: list[str]


class _Settlement(Judgement, frozen=True):
    """The body of an entry that settles a disputed pair, with who settled it."""

    by: str


class _Guideline(BaseModel):
    """The body of an entry that holds the text of a guideline."""

    text: str


class _Seen(BaseModel):
    """The body of an entry that records that a person saw predictions or labels."""

    saw: Literal["predictions", "labels"]


class _Line(BaseModel):
    """One line of a backup, which holds one entry of the journal."""

    version: Literal[1]
    id: str
    at: AwareDatetime
    kind: Literal[
        "judgement",
        "settlement",
        "guideline",
        "parse",
        "adjudication",
        "assignment",
        "parser",
        "collected",
        "slice",
        "seen",
        "unit",
        "struck",
    ]
    scope: str
    subject: str
    who: str
    body: dict[str, object]
    pairs: str = ""  # the digest of its data set

    def checked(self) -> Entry:
        """The journal keeps an entry for ever, so a malformed one must not get in."""
        shapes: dict[str, type[BaseModel]] = {"judgement": Judgement, "settlement": _Settlement}
        shapes |= {"seen": _Seen, "guideline": _Guideline}
        shapes |= {"collected": _Member, "slice": PairFilter} if self.body else {}
        shapes |= {"assignment": Assignment, "parser": AdaptedParser} if self.body else {}
        shapes |= {"unit": LexicalUnit} if self.body.keys() - {"undo"} else {}
        if self.kind in shapes:
            shapes[self.kind].model_validate_json(json.dumps(self.body), strict=True)
        if self.kind == "collected":
            check_name("collection", self.scope)
        if self.kind in (journal.PARSE, journal.ADJUDICATION) and "text" in self.body:
            from_json(json.dumps(self.body))
        if not isinstance(self.body.get("takes", ""), str):
            raise ValueError("takes must be a person's name")
        key = journal.Key(self.kind, self.scope, self.subject, self.who)
        return Entry(self.id, journal.timestamp(self.at), key, self.body)
