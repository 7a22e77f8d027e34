"""Running a command in a workspace of its own, and timing it."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[1]


class Seconds(NamedTuple):
    """How long a command took."""

    clock: float
    cpu: float  # of its worker processes too; other programs on the machine disturb it far less


def dqi(home: Path, *arguments: object, code: Path = CHECKOUT, **variables: str) -> Seconds:
    """Run `dqi` in that workspace, from the checkout in `code`."""
    return timed(command(*arguments), environment(home, code) | variables, code)


def timed(arguments: list[str], variables: dict[str, str] | None, code: Path = CHECKOUT) -> Seconds:
    """`python -m` looks for modules in its working folder first, so `code` chooses the version."""
    before, start = os.times(), time.perf_counter()
    subprocess.run(arguments, env=variables, cwd=code, stdout=subprocess.DEVNULL, check=True)
    clock, after = time.perf_counter() - start, os.times()
    cpu = after.children_user + after.children_system
    return Seconds(clock, cpu - before.children_user - before.children_system)


def command(*arguments: object, module: str = "dqi_core") -> list[str]:
    """The command line that runs a module, by default `dqi`, in this Python."""
    return [sys.executable, "-m", module, *map(str, arguments)]


def environment(home: Path, code: Path = CHECKOUT) -> dict[str, str]:
    """This process's environment, for a headless run whose workspace is in `home`."""
    own = {"DQI_HOME": str(home), "PYTHONPATH": str(code), "STREAMLIT_SERVER_HEADLESS": "true"}
    return {**os.environ, **own}
