"""No judgement is lost."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from dqi_core.base.errors import DqiError
from dqi_core.workspace import journal, judgements
from dqi_core.workspace.journal import Entry, Key

WRITER = """
import sys
from dqi_core.workspace import journal
for number in range(int(sys.argv[2])):
    journal.write(journal.Key("judgement", "d", str(number), sys.argv[1]), {"verdict": "skip"})
    print(number, flush=True)
"""


def writer(who, count):
    return subprocess.Popen([sys.executable, "-c", WRITER, who, str(count)], stdout=subprocess.PIPE)


def test_four_processes_writing_at_once_lose_nothing():
    for process in [writer(who, 25) for who in "abcd"]:
        process.communicate()
        assert process.returncode == 0
    assert len(journal.current("judgement", "d")) == 100


def test_a_killed_writer_loses_nothing_that_it_acknowledged():
    process = writer("a", 10**6)
    acknowledged = [process.stdout.readline() for _ in range(20)]
    process.kill()
    acknowledged += process.communicate()[0].split()
    stored = {int(entry.key.subject) for entry in journal.current("judgement", "d")}
    assert stored >= set(map(int, acknowledged))


def test_a_full_disk_is_an_error_and_nothing_is_half_written(monkeypatch):
    journal.write(Key("guideline", "examples", ""), {"text": "kept"})
    connect = sqlite3.connect

    def without_room(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA max_page_count = 1")  # SQLite then fails as it does on a full disk
        return db

    monkeypatch.setattr(sqlite3, "connect", without_room)
    with pytest.raises(DqiError, match="Nothing was saved: database or disk is full"):
        judgements.set_guideline("examples", "long " * 10_000)
    assert judgements.guideline("examples") == "kept"


def test_a_new_entry_outranks_one_from_a_clock_that_ran_ahead():
    key = Key("guideline", "examples", "")
    journal.merge([Entry("x", "2999-01-01T00:00:00.000000Z", key, {"text": "theirs"})])
    judgements.set_guideline("examples", "mine")
    assert judgements.guideline("examples") == "mine"


def test_a_newer_workspace_is_refused(workspace):
    judgements.set_guideline("examples", "kept")
    with closing(sqlite3.connect(workspace / journal.FILE)) as db:
        db.execute(f"PRAGMA user_version = {journal.VERSION + 1}")
    with pytest.raises(DqiError, match="newer workbench"):
        judgements.guideline("examples")
