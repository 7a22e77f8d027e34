"""A kill, a damaged cache and a full disk lose nothing and block nothing."""

import os
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

from dqi_core.base.paths import atomic
from dqi_core.workspace import judgements
from dqi_core.workspace.caches import Cache, ParseCache
from dqi_core.workspace.datasets import dataset_names, pairs_of

KILLED_BETWEEN_RENAMES = """
import os, pathlib
from dqi_core.base.paths import atomic, workspace
pathlib.Path.replace = lambda *paths: os._exit(9)
with atomic(next((workspace() / "datasets").iterdir())) as draft:
    draft.mkdir()
"""
ON_A_FULL_DISK = """
import resource
from dqi_core.base.errors import DqiError
from dqi_core.workspace import journal
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
print(journal.history("guideline")[0].body["text"])
try:
    journal.write(journal.Key("guideline", "examples", ""), {"text": "lost"})
except DqiError as error:
    print(error)
"""


def run(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


def spoil(path, start):
    content = bytearray(path.read_bytes())
    content[start : start + 64] = b"\xff" * 64
    path.write_bytes(content)


@pytest.mark.usefixtures("shopping")
def test_a_kill_while_replacing_leaves_the_old_data_set_and_no_draft(workspace):
    [folder] = (workspace / "datasets").iterdir()
    assert run(KILLED_BETWEEN_RENAMES).returncode == 9
    assert not folder.exists()
    assert "shopping" in dataset_names()
    assert len(pairs_of("shopping")) == 120
    assert list(folder.parent.iterdir()) == [folder]


def test_a_draft_in_use_is_left_alone_and_is_synced_before_it_takes_its_place(
    workspace, monkeypatch
):
    target, synced = workspace / "datasets" / "new", []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append(target.exists()))
    with atomic(target) as draft:
        draft.write_text("pairs")
        dataset_names()
    assert target.read_text() == "pairs"
    assert synced[0] is False


@pytest.mark.parametrize("share", [0.1, 0.4, 0.8, 0.99])
def test_a_shard_damaged_anywhere_is_computed_again(workspace, share):
    cache = Cache("scores", "v", pa.schema({"p": pa.float64()}))
    ids, values = pd.Series([f"{n:x}" for n in range(3_000)]), [n**0.5 for n in range(3_000)]
    cache.add(ids, [{"p": p} for p in values])
    [shard] = workspace.rglob("*.parquet")
    spoil(shard, int(shard.stat().st_size * share))
    assert cache.read(ids, "p").null_count == len(ids)
    assert not cache.has(ids).any()
    cache.add(ids, [{"p": p} for p in values])
    assert cache.read(ids, "p").to_pylist() == values


def test_a_damaged_cache_of_parses_starts_again(workspace):
    cache = ParseCache("v")
    cache.add({"a": "{}"})
    spoil(next(workspace.rglob("v.sqlite")), 4096)
    assert list(cache.get(["a"])) == []
    cache.add({"a": "{}"})
    assert list(cache.get(["a"])) == ["{}"]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no limit on the size of files")
def test_annotations_can_be_read_when_no_file_can_grow():
    judgements.set_guideline("examples", "kept")
    read, refusal = run(ON_A_FULL_DISK).stdout.splitlines()
    assert (read, refusal[:17]) == ("kept", "Nothing was saved")
