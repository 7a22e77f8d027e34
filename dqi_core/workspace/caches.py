"""What can be computed again, and so may be deleted: parses, Parquet shards and checkpoints."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import atomic, cache

VERSION = 4  # raise it with any change of code that changes a parse, a score or a checkpoint

_MOST_SMALL_SHARDS = 32
_LARGE_ROWS = 10_000
_LARGE = "large-"  # begins the name of a shard with at least that many rows, which is never merged

Result = TypeVar("Result")

_TABLE = "CREATE TABLE IF NOT EXISTS parses (id TEXT PRIMARY KEY, json BLOB NOT NULL)"
_GIVEN = "(SELECT value FROM json_each(?))"
_AMONG = f"FROM parses WHERE id IN {_GIVEN}"


class Cache:
    """Columns by id. Each write adds a file, a shard, so several processes can fill one cache."""

    def __init__(self, kind: str, version: str, schema: pa.Schema) -> None:
        self._folder, self._schema = cache_folder() / kind / version, schema

    def read(self, ids: "pd.Series[str]", column: str) -> pa.Array:
        """A value for each id, in order; null where there is none."""

        def values(shards: list[str]) -> pa.Array:
            ends = np.cumsum([len(_ids_in(shard)) for shard in shards])
            hits = np.searchsorted(ends, _places(ids, shards).drop_null(), side="right")
            shards = [shards[number] for number in np.unique(hits)]
            parts = [part for shard in shards for part in _column(shard, column).chunks]
            found = pa.chunked_array(parts, self._schema.field(column).type).combine_chunks()
            return found.take(_places(ids, shards))

        return self._from_shards(values)

    def has(self, ids: "pd.Series[str]") -> NDArray[np.bool_]:
        """Whether each id has a row."""
        return np.asarray(self._from_shards(lambda shards: _places(ids, shards)).is_valid())

    def add(self, ids: "pd.Series[str]", rows: Sequence[Mapping[str, object]]) -> None:
        """Store a row for each id. Small shards are merged once there are many."""
        table = pa.Table.from_pylist(rows, self._schema).append_column("id", _as_arrow(ids))
        _write_shard(self._folder, table)
        if len(self._small_shards()) > _MOST_SMALL_SHARDS:
            lock = FileLock(self._folder / "merging.lock", timeout=0)
            with suppress(Timeout, FileNotFoundError), lock:
                self._merge(self._small_shards())

    def state(self) -> int:
        """Changes whenever the contents do."""
        return hash((self._folder, *self._shards()))

    def _shards(self) -> list[str]:
        return sorted(map(str, self._folder.glob("*.parquet")))

    def _small_shards(self) -> list[str]:
        return [shard for shard in self._shards() if not Path(shard).name.startswith(_LARGE)]

    def _from_shards(self, read: Callable[[list[str]], Result]) -> Result:
        """Reads again if some of the shards were merged meanwhile, or were damaged and deleted."""
        while True:
            shards = self._shards()
            try:
                return read(shards)
            except FileNotFoundError:
                if shards == self._shards():
                    raise

    def _merge(self, shards: list[str]) -> None:
        """The merged shard is written before its parts go, so no row is ever missing."""
        if tables := [_table(shard) for shard in shards if len(_ids_in(shard))]:
            _write_shard(self._folder, pa.concat_tables(tables).combine_chunks())
        for shard in shards:
            with suppress(PermissionError):  # on Windows, while it is being read
                Path(shard).unlink()


def forget(ids: Collection[str], *, keep: Collection[str]) -> None:
    """Clear the questions and pairs with those ids from every cache, except any in `keep`.

    A row that was made with a correction has an id that cannot be traced. So where rows may hold
    words, all go that are not in `keep`. A score is only a number, and dear to compute again.
    """
    kept, gone = pa.array(keep, pa.string()), pa.array(set(ids) - set(keep), pa.string())
    for path in list(cache().glob("v*/*/*/*.parquet")):
        if (kind := path.parts[-3]) == "checkpoints":
            continue
        with suppress(FileNotFoundError):  # it was merged meanwhile, or damaged and deleted
            own = _ids_in(str(path))
            stays = pc.invert(pc.is_in(own, gone)) if kind == "scores" else pc.is_in(own, kept)
            if stays.false_count:
                if stays.true_count:
                    _write_shard(path.parent, _table(str(path)).filter(stays))
                path.unlink()
    for path in cache().glob("v*/parses/*.sqlite"):
        _run(path, f"DELETE FROM parses WHERE id NOT IN {_GIVEN}", [json.dumps(list(keep))])
        _run(path, "VACUUM", [])  # or the deleted rows would stay in the file


def checkpoints(run: str) -> Path:
    """The folder in which a training run keeps what it needs to resume."""
    return cache_folder() / "checkpoints" / run


def cache_folder() -> Path:
    """The folder that holds the caches of this version of the code."""
    return cache() / f"v{VERSION}"


def _write_shard(folder: Path, table: pa.Table) -> None:
    name = f"{_LARGE if len(table) >= _LARGE_ROWS else ''}{uuid4().hex}.parquet"
    with atomic(folder / name) as draft:
        pq.write_table(table, draft, compression="zstd", write_page_checksum=True)


def _places(ids: "pd.Series[str]", shards: Sequence[str]) -> pa.Array:
    """The row of each id, counted through all the shards."""
    known = pa.chunked_array(map(_ids_in, shards), pa.string())
    return pc.index_in(_as_arrow(ids), value_set=known)


def _as_arrow(ids: "pd.Series[str]") -> pa.Array:
    return pa.table({"id": ids})["id"].cast(pa.string()).combine_chunks()


@lru_cache(maxsize=1_000)
def _ids_in(shard: str) -> pa.Array:
    return _column(shard, "id").combine_chunks()


def _column(shard: str, name: str) -> pa.ChunkedArray:
    return _table(shard, [name])[name]


def _table(shard: str, columns: list[str] | None = None) -> pa.Table:
    """A damaged shard is deleted, so that its rows are computed again."""
    try:
        with pq.ParquetFile(shard, page_checksum_verification=True) as file:
            table = file.read(columns, use_threads=False)
        table.validate()
        return table
    except (pa.ArrowInvalid, OSError) as error:
        if getattr(error, "errno", None):  # the system's own error, not the file's contents
            raise
    Path(shard).unlink(missing_ok=True)
    raise FileNotFoundError(shard)


class ParseCache:
    """A damaged file is deleted and starts again, and on a full disk nothing more is kept."""

    def __init__(self, version: str) -> None:
        self._path = cache_folder() / "parses" / f"{version}.sqlite"

    def get(self, ids: Iterable[str]) -> Iterator[str]:
        """The JSON of those that it has, in no order."""
        for key, packed in _run(self._path, f"SELECT id, json {_AMONG}", [json.dumps(list(ids))]):
            try:
                yield zlib.decompress(packed).decode()
            except zlib.error:
                _run(self._path, "DELETE FROM parses WHERE id = ?", [key])

    def has(self, ids: Iterable[str]) -> set[str]:
        """Those of the ids that it has."""
        return {key for (key,) in _run(self._path, f"SELECT id {_AMONG}", [json.dumps(list(ids))])}

    def add(self, parses: Mapping[str, str]) -> None:
        """Store each id's JSON."""
        rows = [(key, zlib.compress(line.encode())) for key, line in parses.items()]
        _run(self._path, "INSERT OR IGNORE INTO parses VALUES (?, ?)", *rows)


def _run(path: Path, sql: str, *rows: Sequence[object]) -> list[Any]:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=120)) as db, db:
            db.execute(_TABLE)
            return [found for row in rows for found in db.execute(sql, row)]
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink(missing_ok=True)
        elif code != sqlite3.SQLITE_FULL:
            raise DqiError(
                f"The cache of parses cannot be used ({error}). Check the free space on the "
                "disk, or delete the workspace's cache folder."
            ) from error
    return []
