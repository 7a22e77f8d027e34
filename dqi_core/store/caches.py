"""What can be computed again, and so may be deleted: Parquet shards and checkpoints."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from dqi_core.base.paths import atomic, workspace

_VERSION = 1  # raise it with any change of code that changes a parse, a score or a checkpoint


class Cache:
    """Values by id. Shards are only ever added, so several processes can fill one cache."""

    def __init__(self, kind: str, version: str) -> None:
        self._folder = _root() / kind / version

    def get(self, ids: Collection[str]) -> dict[str, Any]:
        shards = self._shards()
        if not shards or len(ids) == 0:
            return {}
        wanted = ds.field("id").isin(pa.array(list(ids), pa.string()))
        found = ds.dataset(shards, exclude_invalid_files=True).to_table(filter=wanted)
        return dict(zip(*found.to_pydict().values(), strict=True))

    def add(self, values: Mapping[str, Any]) -> None:
        if values:
            table = pa.table({"id": list(values), "value": list(values.values())})
            with atomic(self._folder / f"{uuid4().hex}.parquet") as draft:
                pq.write_table(table, draft, compression="zstd")

    def state(self) -> int:
        """Changes whenever the contents do."""
        return hash(tuple(self._shards()))

    def _shards(self) -> list[str]:
        return sorted(map(str, self._folder.glob("*.parquet")))


def checkpoints(run: str) -> Path:
    return _root() / "checkpoints" / run


def _root() -> Path:
    return workspace() / "cache" / f"v{_VERSION}"
