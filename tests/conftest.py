import json
import sys
from typing import NamedTuple

import pandas as pd
import pytest
from hypothesis import settings

from builders import OTHER_TOOLS, shopping_pairs
from dqi_core.base import front_end
from dqi_core.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if item.path.parent.name == "browser":
        item.add_marker(pytest.mark.browser)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("DQI_PARSER", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def python_wording():
    """Drawing a page changes the wording of messages for the whole process."""
    with front_end.using("python"):
        yield


@pytest.fixture(autouse=True, scope="session")
def same_arithmetic_on_every_machine():
    """A test of int8 or bfloat16 sets DQI_PRECISION for itself."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DQI_DEVICE", "cpu")
        patch.setenv("DQI_PRECISION", "float32")
        yield


@pytest.fixture
def shopping(dqi, tmp_path):
    """A small data set of that name, and the file that it came from."""
    table = shopping_pairs(120).rename_axis("id").reset_index()
    table.to_csv(tmp_path / "shopping.csv", index=False)
    assert not dqi("import", tmp_path / "shopping.csv", "--name", "shopping").failure
    return tmp_path / "shopping.csv"


class Result(NamedTuple):
    failure: object  # what the command exited with, or None
    out: str
    err: str

    def json(self):
        assert not self.failure
        return json.loads(self.out)


@pytest.fixture
def dqi(monkeypatch, capsys):
    """Runs the command in this process, so that the models load once."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["dqi", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Result(stop.value.code or None, *capsys.readouterr())

    return run


@pytest.fixture
def base(dqi):
    """The six pairs that the files in other tools' layouts refer to, as the data set `base`."""
    assert not dqi("import", OTHER_TOOLS / "base.csv", "--name", "base").failure
    return pd.read_csv(OTHER_TOOLS / "base.csv")
