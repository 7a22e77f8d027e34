"""`dqi serve` under load: several clients ask while another adds questions."""

import json
import subprocess
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count, cycle
from pathlib import Path
from statistics import median
from typing import Any
from urllib.request import Request, urlopen

from benchmarks.find.lookup import faqs
from benchmarks.memory import PeakMemory
from benchmarks.processes import command, dqi, environment
from benchmarks.server import free_port, wait_for
from benchmarks.setting import Figures

_CLIENTS, _PERIODS, _QUERIES = 8, 4, 1_000


def figures(folder: Path, seconds: float) -> Figures:
    """Any reply but 200 ends the benchmark. The server is killed before its list is counted."""
    faq, asked = faqs(folder, _QUERIES, tuning=False)["Banking"]
    queries, port = asked["question"].tolist(), free_port()
    with tempfile.TemporaryDirectory() as name:
        home, file, groups = (Path(name, part) for part in ("home", "faq.csv", "groups.csv"))
        faq.to_csv(file, index=False)
        dqi(home, "find", file, "--list", "faq", "-o", groups)
        serve = command("serve", "--list", "faq", "--port", port)
        with subprocess.Popen(serve, env=environment(home)) as server:
            try:
                wait_for(server, port)
                peak, end = PeakMemory(server), time.monotonic() + seconds
                with ThreadPoolExecutor(_CLIENTS + 1) as pool:
                    adding = pool.submit(_add, port, end)
                    shares = (queries[client::_CLIENTS] for client in range(_CLIENTS))
                    asking = [pool.submit(_ask, port, own, end) for own in shares]
                    peaks = []
                    for _ in range(_PERIODS):
                        time.sleep(seconds / _PERIODS)
                        peaks.append(peak.restart())
                waits = [wait for client in asking for wait in client.result()]
                added = adding.result()
            finally:
                server.kill()
        dqi(home, "find", "--list", "faq", "-o", groups)
        stored = groups.read_text(encoding="utf-8")
    yield f"Answers to {_CLIENTS} clients", f"{len(waits):,}, after {median(waits):.2f} s each"
    yield "Additions that were kept", f"{sum(text in stored for text in added)} of {len(added)}"
    yield f"Peak memory in each {seconds / _PERIODS:.0f} s", "; ".join(peaks)


def _ask(port: int, queries: Sequence[str], end: float) -> list[float]:
    """How long each answer took."""
    waits, questions = [], cycle(queries)
    while (start := time.monotonic()) < end:
        _post(port, "ask", {"question": next(questions)})
        waits.append(time.monotonic() - start)
    return waits


def _add(port: int, end: float) -> list[str]:
    """The questions whose addition was acknowledged."""
    added, numbers = [], count(1)
    while time.monotonic() < end:
        question = f"Is branch {next(numbers)} open on Sundays?"
        _post(port, "questions", {"questions": [question]})
        added.append(question)
    return added


def _post(port: int, route: str, body: dict[str, Any]) -> None:
    headers = {"Content-Type": "application/json"}
    urlopen(Request(f"http://127.0.0.1:{port}/{route}", json.dumps(body).encode(), headers)).close()
