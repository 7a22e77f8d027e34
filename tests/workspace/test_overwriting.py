"""Nothing is overwritten unasked."""

import os
from pathlib import Path

import pytest

from dqi_core.adapting import adapt
from dqi_core.base.errors import DqiError
from dqi_core.base.paths import check_output
from dqi_core.workspace import models

WITH_AN_OUTPUT = [
    ("score IN -o", ".csv"),
    ("find IN -o", ".csv"),
    ("find --list help-desk --against IN -o", ".csv"),
    ("find --list help-desk --keep-one -o", ".parquet"),
    ("check --suite IN --export", ".csv"),
    ("export --data shopping -o", ".csv"),
    ("report --data shopping -o", ".html"),
    ("search buy --data shopping -o", ".csv"),
    ("export-parses --data shopping -o", ".jsonl"),
    ("corrections export -o", ".jsonl"),
    ("annotations export -o", ".jsonl"),
    ("backup", ".zip"),
    ("train-parser -o", ""),
]


@pytest.mark.parametrize(("command", "suffix"), WITH_AN_OUTPUT)
def test_no_command_writes_into_the_workspace_or_over_its_input(
    dqi, shopping, workspace, command, suffix
):
    def refusal(output):
        result = dqi(*(shopping if word == "IN" else word for word in command.split()), output)
        assert result.failure
        return f"{result.failure} {result.err}"

    before = shopping.read_bytes()
    assert "inside the workspace" in refusal(workspace / "lists" / f"out{suffix}")
    if "IN" in command:
        assert "the input itself" in refusal(shopping)
    assert shopping.read_bytes() == before
    assert not (workspace / "cache").exists()  # so no work was done first


@pytest.mark.skipif(os.name == "nt", reason="Links need a privilege there")
def test_links_and_other_spellings_are_seen_through(tmp_path, workspace, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace.mkdir()
    for name in ("in.csv", "other.csv"):
        (tmp_path / name).write_text("kept")
    (tmp_path / "soft.csv").symlink_to("in.csv")
    (tmp_path / "hard.csv").hardlink_to("in.csv")
    (tmp_path / "door").symlink_to(workspace)
    (tmp_path / "inward.csv").symlink_to(workspace / "new.csv")
    (workspace / "outward.csv").symlink_to(tmp_path / "other.csv")
    refused = {
        "the input itself": ["soft.csv", "hard.csv", "home/../in.csv"],
        "inside the workspace": ["door/new/a.csv", "inward.csv", "home/outward.csv"],
    }
    for message, outputs in refused.items():
        for output in outputs:
            with pytest.raises(DqiError, match=message):
                check_output(Path(output), (".csv",), [tmp_path / "in.csv"])
    with pytest.raises(DqiError, match="holds the workspace"):
        check_output(tmp_path, None)
    for output in ("other.csv", "home-2/a.csv", "home/../new.csv"):
        check_output(Path(output), (".csv",), [tmp_path / "in.csv"])


@pytest.mark.slow
@pytest.mark.usefixtures("shopping")
def test_of_two_adaptations_under_one_name_the_slower_is_refused(dqi, monkeypatch):
    command, fit, faster = ("adapt", "--data", "shopping", "--name", "m"), adapt.fit, []

    def overtaken(*arguments):
        monkeypatch.setattr(adapt, "fit", fit)
        faster.extend([dqi(*command, "--model", "blstm"), models.digest("m")])
        return fit(*arguments)

    monkeypatch.setattr(adapt, "fit", overtaken)
    assert "already a model named 'm'" in dqi(*command, "--model", "frame-gbdt").failure
    assert "Stored m" in faster[0].out
    assert models.digest("m") == faster[1]
