import subprocess
import sys

import pytest

from builders import AIRPORT, PARK

pytestmark = pytest.mark.slow


def last_line_of(script, *arguments):
    output = subprocess.check_output([sys.executable, "-c", script, *arguments], text=True)
    return output.splitlines()[-1]


@pytest.mark.parametrize("preset", ["general", "quora"])
def test_on_a_prepared_machine_a_verdict_needs_no_network_or_torch(preset, dqi, monkeypatch):
    assert not dqi("download", "models").failure
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = """
import atexit, sys
from dqi_core.cli import main
atexit.register(lambda: print({"torch", "transformers"} & set(sys.modules)))
main()
"""
    assert last_line_of(script, "compare", AIRPORT, PARK, "--preset", preset) == "set()"


def test_the_skipped_packages_can_still_be_imported():
    script = """
from dqi_core.base.imports import skip_optional_imports
skip_optional_imports()
import lightgbm, sklearn
print(lightgbm.compat.SKLEARN_INSTALLED, sklearn.__name__)
"""
    assert last_line_of(script) == "False sklearn"
