"""A workspace that the system does not let us write to can still be read and scored with."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FULL = Path(__file__).parents[1] / "workspaces" / "version-1-full"
COMMANDS = """
import sys
from dqi_core.cli import main
for line in sys.argv[1:]:
    sys.argv = ["dqi", *line.split()]
    try:
        main()
    except SystemExit as stop:
        print("ended:", stop.code or "well")
"""


@pytest.fixture
def locked_out(workspace, tmp_path):
    """Runs commands in a process that cannot write to the workspace, which is version 1's."""
    shutil.copytree(FULL, workspace)
    (tmp_path / "temporary").mkdir()
    prefix = []
    if shutil.which("setpriv") and os.geteuid() == 0:  # root must give up its right to write
        prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]

    def python(*arguments):
        command = [*prefix, sys.executable, "-c", *arguments]
        env = {**os.environ, "TMPDIR": str(tmp_path / "temporary")}
        env.pop("DQI_SCRATCH", None)
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    modes = {path: path.stat().st_mode for path in (workspace, *workspace.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        if "PermissionError" not in python(f"open({str(workspace / 'probe')!r}, 'w')").stderr:
            pytest.skip("A folder cannot be made read-only here")
        yield lambda *lines: python(COMMANDS, *lines)
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@pytest.mark.slow
def test_commands_work_without_a_cache_and_leave_nothing_behind(locked_out, tmp_path):
    (tmp_path / "pairs.csv").write_text("question1,question2\nWho sold it?,Who bought it?\n")
    (tmp_path / "list.txt").write_text("How do I pay?\nHow can I pay?\nWho won?\n")
    reading = [
        "score pairs.csv -o scores.csv",
        "find list.txt",
        "find --list faq",
        "parse list.txt",
        "labels agreement --data garden --json",
        "export --data surgery -o surgery.csv",
        "backup copy",
    ]
    result = locked_out(*reading, "rename garden yard")
    *endings, refusal = (line for line in result.stdout.splitlines() if line.startswith("ended:"))
    assert endings == ["ended: well"] * len(reading), result.stderr
    assert "the workspace is read-only" in refusal
    assert "label:A" in (tmp_path / "surgery.csv").read_text()
    assert (tmp_path / "copy" / "datasets").stat().st_mode & 0o200
    assert list((tmp_path / "temporary").glob("dqi-*")) == []
