"""`dqi app`, and `dqi job`, which the app runs for its background work."""

import runpy
import socket
import sys
from typing import Annotated

from typer import Option, Typer

app = Typer()

_LOOPBACK = ["localhost", "127.0.0.1", "::1"]


@app.command("app")
def serve(
    port: Annotated[
        int | None,
        Option(min=1, max=65535, help="The port. By default 8501, or the next free one."),
    ] = None,
    host: Annotated[
        str, Option(help="The address to listen on. The app has no log-in.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(help="Another name by which visitors reach this machine.")
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="For a class: save and download nothing.")
    ] = False,
) -> None:
    """Serve the web app."""
    from dqi_core.base.downloads import sentence_encoder
    from dqi_core.base.paths import app_folder
    from dqi_core.base.read_only import make_read_only
    from dqi_core.pipeline.parsing import fetch_what_parsing_needs
    from dqi_core.pipeline.preparing import prepare_models

    fetch_what_parsing_needs()
    sentence_encoder()
    if read_only:
        prepare_models()  # nothing can be downloaded later
        make_read_only()
    names = _own_names() if host in ("0.0.0.0", "::") else [host]
    flags = [f"--server.address={host}", f"--browser.serverAddress={names[0]}"]
    names += allow_host or []
    flags += [f"--server.allowedHosts={name}" for name in [*names, *_LOOPBACK]]
    # A proxy may rewrite Host, and then the browser's Origin alone has the name that visitors use.
    flags += [f"--server.corsAllowedOrigins={name}" for name in names]
    flags += [f"--server.port={port}"] if port else []
    flags += ["--server.maxUploadSize=1"] if read_only else []
    sys.argv = ["streamlit", "run", str(app_folder() / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def _own_names() -> list[str]:
    import psutil

    interfaces = psutil.net_if_addrs().values()
    addresses = [a.address for found in interfaces for a in found if a.family == socket.AF_INET]
    name = socket.gethostname()
    return list(dict.fromkeys([name, f"{name}.local", socket.getfqdn(), *addresses]))


@app.command(hidden=True)
def job(job_id: str) -> None:
    from dqi_core import jobs

    jobs.run(job_id)
