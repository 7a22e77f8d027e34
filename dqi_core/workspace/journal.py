"""Every label, correction, collection, slice and name, in one append-only SQLite table.

Nothing is changed or deleted. The latest entry under a key is its present state, and an empty
body withdraws it. So two journals merge by their union, and an old copy can undo nothing new.
"""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.base.paths import can_write, check_workspace_writable, scratch, workspace

FILE = "annotations.sqlite"
VERSION = 3  # of the workspace, kept as SQLite's user_version; migration.py raises it from 1
NAME = "name"  # the kind of entry that names an id
ABOUT_A_PAIR = ("judgement", "settlement")
ABOUT_A_DATA_SET = (*ABOUT_A_PAIR, "guideline", "slice", "unit", "assignment", "parser")
PARSE, ADJUDICATION = "parse", "adjudication"
LONG_AGO = "2000-01-01T00:00:00.000000Z"

_SCHEMA = """
    CREATE TABLE entries (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, at TEXT NOT NULL, kind TEXT NOT NULL,
        scope TEXT NOT NULL, subject TEXT NOT NULL, who TEXT NOT NULL, body TEXT NOT NULL
    );
    CREATE INDEX by_key ON entries (kind, scope, subject, who, at);
"""
_COLUMNS = "id, at, kind, scope, subject, who, body"

Scopes = str | Sequence[str] | None  # None is all of them
Mark = tuple[int, str]  # the number and id of the last entry that a reader has had
START: Mark = (0, "")


class Key(NamedTuple):
    """What an entry is about."""

    kind: str
    scope: str  # the id of a data set or a collection
    subject: str  # a pair's or question's id, or a name
    who: str = ""  # where each person has their own


class Entry(NamedTuple):
    """One action, such as a label."""

    id: str
    at: str  # as `timestamp` writes it, so that text order is time order
    key: Key
    body: dict[str, Any]

    @property
    def action(self) -> tuple[str, ...]:
        """The same for an entry and all its copies, under any id and on any laptop."""
        return self.at, self.key.kind, self.key.subject, self.key.who

    def copied_to(self, scope: str) -> "Entry":
        """The same action for another data set. The id keeps its start, which tells its origin."""
        return self._replace(id=f"{self.id}.{scope}", key=self.key._replace(scope=scope))


def timestamp(moment: datetime) -> str:
    """A time as the journal stores it."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def write(key: Key, body: dict[str, Any]) -> None:
    """It is on disk when this returns."""
    write_all([(None, key, body)])


def write_all(entries: Iterable[tuple[str | None, Key, dict[str, Any]]]) -> int:
    """All or none, timed now. One whose id is already there is passed over. Counts the new."""
    with _transaction() as db:
        return sum(_insert(db, Entry(id_ or "", _next_time(db, k), k, b)) for id_, k, b in entries)


def standing(entries: Iterable[Entry]) -> list[Entry]:
    """Of one key's history, the entries that `step_back` has not undone."""
    found: list[Entry] = []
    for entry in entries:
        if entry.body.get("undo"):
            del found[-1:]
        else:
            found.append(entry)
    return found


def step_back(key: Key, entries: Iterable[Entry]) -> None:
    """Undo the latest of a key's entries that still stands, so that the one before holds again."""
    if found := standing(entries):
        write(key, {**(found[-2].body if found[1:] else {}), "undo": True})


def merge(entries: Iterable[Entry]) -> int:
    """Add entries that were made elsewhere, with their own times. Counts the new."""
    with _transaction() as db:
        return sum(_insert(db, entry) for entry in entries)


def rewrite(*, add: Iterable[Entry], delete: Iterable[str]) -> None:
    """Add some entries and delete others by id, all at once. Only a migration may do this."""
    with _transaction() as db:
        for entry in add:
            _insert(db, entry)
        db.executemany("DELETE FROM entries WHERE id = ?", [(id_,) for id_ in delete])


def version() -> int:
    """The workspace's version, or 0 if there is no journal yet."""
    rows = _rows("PRAGMA user_version", [])
    return rows[0][0] if rows else 0


def mark_upgraded() -> None:
    """Record that the workspace has the present version, which an older workbench refuses."""
    with _transaction() as db:
        db.execute(f"PRAGMA user_version = {VERSION}")


def history(
    kind: str | Sequence[str] | None = None, scope: Scopes = None, **more: str
) -> list[Entry]:
    """Oldest first. `more` may name a `subject` or a `who`."""
    where, values = _where(kind=kind, scope=scope, **more)
    return _entries(f"WHERE {where} ORDER BY at, number", values)


def newest_first(kind: str, scope: Scopes, **more: str) -> Iterator[list[Entry]]:
    """`history` backwards, in ever larger batches, for a caller who will stop early."""
    where, values = _where(kind=kind, scope=scope, **more)
    order, skipped, size = "ORDER BY at DESC, number DESC", 0, 50
    numbers = f"SELECT number FROM entries WHERE {where} {order} LIMIT ? OFFSET ?"  # the index only
    while batch := _entries(f"WHERE number IN ({numbers}) {order}", [*values, size, skipped]):
        yield batch
        skipped, size = skipped + size, size * 10


def since(mark: Mark, kinds: Sequence[str], scope: Scopes) -> tuple[Mark, list[Entry]]:
    """A mark for next time, and the entries that were added after `mark`, oldest first."""
    last = _rows("SELECT number, id FROM entries ORDER BY number DESC LIMIT 1", [])
    end: Mark = last[0] if last else START
    where, values = _where(kind=kinds, scope=scope)
    clause = f"NOT INDEXED WHERE number > ? AND number <= ? AND {where} ORDER BY at, number"
    return end, _entries(clause, [mark[0], end[0], *values])


def has_reached(mark: Mark) -> bool:
    """Whether this is still the journal that gave that mark."""
    return mark == START or bool(_rows("SELECT 1 FROM entries WHERE number = ? AND id = ?", mark))


def has_any(kind: str, scope: str) -> bool:
    """Whether any entry has that kind and scope."""
    return bool(_rows("SELECT 1 FROM entries WHERE kind = ? AND scope = ? LIMIT 1", [kind, scope]))


def distinct(column: Literal["scope", "who"], kind: str) -> list[str]:
    """The values that the column has in entries of that kind, sorted."""
    rows = _rows(f"SELECT DISTINCT {column} FROM entries WHERE kind = ?", [kind])
    return sorted(value for (value,) in rows)


def current(kind: str, scope: str | None = None, **more: str) -> list[Entry]:
    """The latest entry under each key, withdrawn ones too, in the order of the keys' first use."""
    return list({entry.key: entry for entry in history(kind, scope, **more)}.values())


def state(kind: str) -> tuple[str, int]:
    """Changes whenever an entry of that kind is added."""
    rows = _rows("SELECT count(*) FROM entries WHERE kind = ?", [kind])
    return location(), rows[0][0] if rows else 0


def location() -> str:
    """Tells one workspace's journal from another's in the key of a cache."""
    return str(_path())


def copy_to(path: Path) -> None:
    """A consistent copy, even while others write."""
    if _path().exists():
        with _connection() as db, closing(sqlite3.connect(path)) as copy:
            db.backup(copy)


def _insert(db: sqlite3.Connection, entry: Entry) -> int:
    body = json.dumps(entry.body, sort_keys=True)
    row = (entry.id or digest(entry.at, *entry.key, body), entry.at, *entry.key, body)
    sql = f"INSERT INTO entries ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
    return db.execute(sql, row).rowcount


def _next_time(db: sqlite3.Connection, key: Key) -> str:
    """Now, or just after the key's latest entry if that came from a clock that ran ahead."""
    sql = "SELECT max(at) FROM entries WHERE kind = ? AND scope = ? AND subject = ? AND who = ?"
    [latest], now = db.execute(sql, key).fetchone(), datetime.now(UTC)
    after = datetime.fromisoformat(latest) + timedelta(microseconds=1) if latest else now
    return timestamp(max(now, after))


def _where(**wanted: str | Sequence[str] | None) -> tuple[str, list[object]]:
    given = {c: [v] if isinstance(v, str) else v for c, v in wanted.items() if v is not None}
    tests = (f"{column} IN ({', '.join('?' * len(values))})" for column, values in given.items())
    return " AND ".join(tests) or "1", [value for values in given.values() for value in values]


def _entries(clause: str, values: Sequence[object]) -> list[Entry]:
    rows = _rows(f"SELECT {_COLUMNS} FROM entries {clause}", values)
    return [Entry(id_, at, Key(*key), json.loads(body)) for id_, at, *key, body in rows]


def _rows(sql: str, values: Sequence[object]) -> list[Any]:
    if not _path().exists():
        return []
    with _connection() as db:
        return db.execute(sql, values).fetchall()


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    check_workspace_writable()
    with _connection(failure="Nothing was saved") as db, db:
        db.execute("BEGIN IMMEDIATE")
        yield db


@contextmanager
def _connection(failure: str = "The annotations cannot be read") -> Iterator[sqlite3.Connection]:
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        try:
            db = _opened("NORMAL")
        except sqlite3.OperationalError:
            # Sharing the file takes an index on disk, for which a full disk has no room.
            db = _opened("EXCLUSIVE")
        with closing(db):
            _check_version(db)
            yield db
    except (sqlite3.Error, OSError) as error:
        raise DqiError(
            f"{failure}: {error}. Check the free space on the disk and the permissions of "
            f"{FILE} in the workspace, then try again."
        ) from error


def _opened(locking: str) -> sqlite3.Connection:
    db = sqlite3.connect(_openable_path(), timeout=30, isolation_level=None)
    try:
        db.execute(f"PRAGMA locking_mode = {locking}")
        db.execute("PRAGMA synchronous = FULL")
        _version(db)  # the first read, which is what may fail
    except sqlite3.Error:
        db.close()
        raise
    return db


def _check_version(db: sqlite3.Connection) -> None:
    """Refuse a newer journal, and give a new one its table."""
    if (found := _version(db)) > VERSION:
        raise DqiError(
            f"This workspace comes from a newer workbench (version {found}, and this one reads "
            f"{VERSION}). Upgrade it; nothing was changed."
        )
    if found == 0:
        with FileLock(_path().with_suffix(".lock")):
            if _version(db) == 0:  # another process may have come first
                db.execute("PRAGMA journal_mode = WAL")
                db.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} PRAGMA user_version = 1; COMMIT;")


def _openable_path() -> Path:
    """SQLite writes beside a file even to read it, so a read-only folder's is read from a copy."""
    if can_write(workspace()):
        return _path()
    files = [file for file in (_path(), _path().with_name(f"{FILE}-wal")) if file.exists()]
    return _copy_of(tuple((file, file.stat().st_mtime_ns) for file in files))


@lru_cache(maxsize=1)
def _copy_of(files: tuple[tuple[Path, int], ...]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch()))
    for file, _ in files:
        shutil.copyfile(file, folder / file.name)
    return folder / FILE


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _path() -> Path:
    return workspace() / FILE
