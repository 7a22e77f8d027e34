import os
import shutil
import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

from builders import shopping_pairs
from dqi_core.pairs.reading import read_pairs
from dqi_core.workspace.datasets import import_pairs
from gestures import settle, watch_runs

PATIENCE = 120_000  # milliseconds: the first pages load the models and score the examples
ODD_DATA = {
    "unlabelled": [("Is $5 <b>more</b> than $100?", "Is :red[this] ![a](b.png) markup?", "")],
    "frameless": [("???", "😀", 1), ("", "Why?", 1)],
    "three": [("Why tea?", "Why coffee?", 0), ("Who won?", "Who lost?", 1), ("A or B?", "B?", 0)],
    "many": shopping_pairs(1_100).to_numpy().tolist(),
    "shopping": shopping_pairs(150).drop_duplicates(["question1"]).to_numpy().tolist(),
}


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(autouse=True)
def workspace(home, monkeypatch):
    """The server's, so that a test can see what it stored."""
    monkeypatch.setenv("DQI_HOME", str(home))
    return home


class Server:
    """The app in a process of its own, started outside the checkout."""

    def __init__(self, home):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.home, self.port = home, probe.getsockname()[1]

    def start(self):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "dqi_core", "app", "--port", str(self.port)],
            cwd=self.home,
            env={**os.environ, "DQI_HOME": str(self.home), "STREAMLIT_SERVER_HEADLESS": "true"},
        )
        while not _is_listening(self.port):
            assert self.process.poll() is None, "the server did not start"
            time.sleep(0.2)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="session")
def server(browser, home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DQI_HOME", str(home))
        for name, rows in ODD_DATA.items():
            table = pd.DataFrame(rows, columns=["question1", "question2", "label"])
            table.to_csv(home / "pairs.csv", index=False)
            import_pairs(read_pairs(home / "pairs.csv"), name, source="pairs.csv", replace=False)
    server = Server(home)
    server.start()
    yield server
    server.kill()


@pytest.fixture(scope="session")
def address(server):
    return f"http://127.0.0.1:{server.port}"


@pytest.fixture
def page(browser, address):
    """A new visitor, who must meet no traceback and call on no other host."""
    page = browser.new_page(base_url=address, viewport={"width": 1440, "height": 900})
    page.set_default_timeout(PATIENCE)
    watch_runs(page)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    yield page
    settle(page)
    assert page.get_by_test_id("stException").all_inner_texts() == []
    assert [url for url in requests if url.startswith("http") and not url.startswith(address)] == []
    page.close()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
