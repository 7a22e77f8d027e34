"""The names by which the app can be reached, and the manual's recipe for nginx."""

import http.client
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from builders import program

MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port):
    server = subprocess.Popen(command, env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"})
    try:
        while True:
            assert server.poll() is None, f"{command[0]} did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield
    finally:
        server.kill()
        server.wait()


def test_listening_everywhere_accepts_the_full_domain_name(dqi, monkeypatch):
    monkeypatch.setattr("socket.getfqdn", lambda: "lab.example.org")
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    dqi("app", "--host", "0.0.0.0")
    assert "--server.allowedHosts=lab.example.org" in sys.argv


@pytest.mark.slow
def test_a_browser_connects_through_the_manuals_nginx(tmp_path):
    nginx, app_port, proxy_port = program("nginx"), free_port(), free_port()
    [recipe] = re.findall(r"^```nginx\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)
    (tmp_path / "passwords").write_text("ann:{PLAIN}secret\n")
    recipe = recipe.replace("8501", str(app_port)).replace("/etc/nginx/dqi.htpasswd", "passwords")
    folders = "".join(
        f"{kind}_temp_path {kind};" for kind in "client_body proxy fastcgi uwsgi scgi".split()
    )
    (tmp_path / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{proxy_port}; {recipe} }} }}"
    )
    app = [sys.executable, "-m", "dqi_core", "app", "--port", str(app_port)]
    proxy = [nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
    handshake = {
        "Host": "dqi.example.org",
        "Origin": "https://dqi.example.org",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }

    def status(headers):
        connection = http.client.HTTPConnection("127.0.0.1", proxy_port, timeout=60)
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status

    with serving([*app, "--allow-host", "dqi.example.org"], app_port), serving(proxy, proxy_port):
        assert status(handshake) == 401
        assert status(handshake | {"Authorization": "Basic YW5uOnNlY3JldA=="}) == 101
