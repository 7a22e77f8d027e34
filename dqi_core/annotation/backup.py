"""Copying a person's work out of a live workspace, and merging in someone else's."""

import json
import shutil
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.front_end import advice
from dqi_core.base.paths import atomic, workspace
from dqi_core.corpus.filters import PairFilter
from dqi_core.frames.formats import from_json
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.pairs.reading import read_lines
from dqi_core.workspace import journal
from dqi_core.workspace.datasets import dataset_names
from dqi_core.workspace.judgements import Judgement
from dqi_core.workspace.names import check_name

_WORK = ("datasets", "lists", "parses", "models", "reproductions")  # a cache can be made again


def backup(target: Path | None = None) -> Path:
    """A folder that serves as DQI_HOME, or a zip file of one."""
    target = target or Path(f"dqi-backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise DqiError(f"{target} exists, and a backup replaces nothing. Give a new name.")
    if any(target.resolve().is_relative_to(workspace().resolve() / name) for name in _WORK):
        raise DqiError(f"{target} is inside what it would copy. Put the backup elsewhere.")
    with atomic(target.resolve()) as draft:
        folder = draft.with_name("unzipped") if target.suffix == ".zip" else draft
        folder.mkdir()
        journal.copy_to(folder / journal.FILE)
        for name in _WORK:
            if (workspace() / name).is_dir():
                drafts = shutil.ignore_patterns(".draft-*")
                shutil.copytree(workspace() / name, folder / name, ignore=drafts)
        if folder != draft:
            shutil.make_archive(str(draft.with_suffix("")), "zip", folder)
    return target


def journal_bytes() -> bytes:
    """Every entry, as JSON Lines."""
    lines = (
        {"version": 1, "id": e.id, "at": e.at, **e.key._asdict(), "body": e.body}
        for e in journal.history()
    )
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def merge_journal(path: Path) -> tuple[int, list[str]]:
    """Returns the count of new entries, and notes. A file with one bad line is refused whole."""
    entries = []
    for number, line in enumerate(read_lines(path), start=1):
        try:
            entries += [_Line.model_validate_json(line).checked()] if line.strip() else []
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
    new = journal.merge(entries)
    absent = {e.key.scope for e in entries if e.key.kind == "judgement"} - set(dataset_names())
    return new, [
        f"It has labels for a data set named {name!r}. They appear once one here has that name."
        for name in sorted(absent)
    ]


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

    def checked(self) -> journal.Entry:
        """The journal keeps an entry for ever, so a malformed one must not get in."""
        shapes: dict[str, type[BaseModel]] = {"judgement": Judgement, "settlement": _Settlement}
        shapes |= {"seen": _Seen, "guideline": _Guideline}
        shapes |= {"collected": _Member, "slice": PairFilter} if self.body else {}
        shapes |= {"unit": LexicalUnit} if self.body else {}
        if self.kind in shapes:
            shapes[self.kind].model_validate_json(json.dumps(self.body), strict=True)
        if self.kind == "collected":
            check_name("collection", self.scope)
        if self.kind == "parse" and "text" in self.body:
            from_json(json.dumps(self.body))
        key = journal.Key(self.kind, self.scope, self.subject, self.who)
        return journal.Entry(self.id, journal.timestamp(self.at), key, self.body)
