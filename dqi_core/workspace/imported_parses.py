"""Another parser's work on a data set: parses/ID/parses.jsonl, which outlives a re-import."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from dqi_core.base.ids import digest_files
from dqi_core.base.paths import atomic
from dqi_core.frames.formats import from_own_json, json_lines
from dqi_core.frames.parse import Parse
from dqi_core.workspace.datasets import dataset_id, parses_file, unchanged


def exist(data: str) -> bool:
    """Whether parses have been imported for the data set."""
    return parses_file(dataset_id(data)).exists()


def read(data: str) -> tuple[dict[str, Parse], str]:
    """The parses by their texts, and their digest."""
    path = parses_file(dataset_id(data))
    return _read(path, path.stat().st_mtime_ns)


def write(data: str, parses: Iterable[Parse]) -> None:
    """Store these as the data set's imported parses, in place of any that it had."""
    content = json_lines(parses)
    with unchanged(data) as id_, atomic(parses_file(id_)) as draft:
        draft.write_bytes(content)


@lru_cache(maxsize=2)
def _read(path: Path, modified: int) -> tuple[dict[str, Parse], str]:
    parses = (from_own_json(line.decode()) for line in path.read_bytes().splitlines())
    return {parse.text: parse for parse in parses}, digest_files([path])
