"""The app, started for one benchmark."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.memory import PeakMemory
from benchmarks.processes import CHECKOUT, command, environment


@contextmanager
def serving(home: Path, *options: str, code: Path = CHECKOUT) -> Iterator[tuple[str, PeakMemory]]:
    """Its host and port, once it listens."""
    port = free_port()
    arguments = command("app", "--port", port, *options)
    server = subprocess.Popen(arguments, env=environment(home, code), cwd=code, stdout=sys.stderr)
    try:
        wait_for(server, port)
        yield f"127.0.0.1:{port}", PeakMemory(server)
    finally:
        server.kill()


def free_port() -> int:
    """A port on which nothing listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for(server: "subprocess.Popen[bytes]", port: int) -> None:
    """Return once the server listens on that port."""
    while not _listens(port):
        assert server.poll() is None, "the server did not start"
        time.sleep(0.05)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
