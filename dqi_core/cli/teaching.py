"""`dqi quiz` and `dqi handout`."""

import socket
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.base.wording import count
from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_line

if TYPE_CHECKING:
    from dqi_core.teaching.quiz import Quiz

app = Typer()

Collection = Annotated[str, Argument(help="One of your collections.")]

_EVERYWHERE = "0.0.0.0"
_CONTAINERS = ip_network("172.16.0.0/12")  # where Docker puts its own networks


@app.command()
def quiz(
    collection: Collection,
    host: Annotated[
        str, Option(help=f"The address to listen on. Give {_EVERYWHERE} for students' phones.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535, help="The port.")] = 8600,
    url: Annotated[
        str | None, Option(help="The address that students use, if it is not the one shown.")
    ] = None,
    class_name: Annotated[
        str | None,
        Option("--class", help="The class, whose answers are kept apart. By default today's date."),
    ] = None,
    students: Annotated[int, Option(min=1, max=1000, help="How many students may answer.")] = 200,
    preset: options.Preset = None,
    model: options.Model = None,
) -> None:
    """Serve a collection as a quiz, and see what the class answers."""
    import uvicorn

    from dqi_core import Pipeline
    from dqi_core.teaching.quiz import open_quiz
    from dqi_core.teaching.quiz_site import quiz_site

    addresses = [_checked(url)] if url else [f"http://{name}:{port}" for name in _names_of(host)]
    pipeline, progress = Pipeline(preset, model=model), TerminalProgress()
    with (
        _listening(host, port) as listener,
        open_quiz(
            pipeline, collection, progress, class_name=class_name, most_students=students
        ) as opened,
    ):
        site = quiz_site(opened, addresses[0])
        _announce(opened, addresses, is_local=not url and _is_loopback(listener.getsockname()[0]))
        # A log of requests would tie each answer to a phone's address.
        config = uvicorn.Config(site, access_log=False, log_level="warning")
        uvicorn.Server(config).run([listener])


def _checked(url: str) -> str:
    parts = urlsplit(url := url.rstrip("/"))
    if parts.scheme not in ("http", "https") or url != f"{parts.scheme}://{parts.netloc}":
        raise DqiError(f"Give {option('url')} an address with no path, like http://10.0.0.5:8600.")
    return url


def _names_of(host: str) -> list[str]:
    """The names by which a server on that host is reached, the likeliest for a phone first."""
    import psutil

    if host != _EVERYWHERE:
        return [f"[{host}]" if ":" in host else host]
    working = [name for name, status in psutil.net_if_stats().items() if status.isup]
    found = (address for name in working for address in psutil.net_if_addrs().get(name, []))
    own = [ip_address(address.address) for address in found if address.family == socket.AF_INET]
    outward = [address for address in own if not (address.is_loopback or address.is_link_local)]
    if not outward:
        raise DqiError("This machine is on no network, so no phone can reach it. Connect it first.")
    return [str(address) for address in sorted(outward, key=_CONTAINERS.__contains__)]


def _is_loopback(address: str) -> bool:
    return ip_address(address).is_loopback


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise DqiError(
            f"The quiz cannot listen on {host}, port {port}: {error.strerror}.",
            f"Give another {option('port')} or {option('host')}.",
        ) from None


def _announce(opened: "Quiz", addresses: list[str], *, is_local: bool) -> None:
    import segno

    from dqi_core.teaching.quiz_site import links

    for_students, for_the_teacher = links(opened, addresses[0])
    answers = opened.answers
    so_far = (
        f", with the answers of {count(answers.students, 'student')}" if answers.students else ""
    )
    print_line(
        f"{opened.title}: {count(len(opened.solved), 'pair')} for the class {answers.name}{so_far}."
    )
    if opened.other_classes:
        others = ", ".join(f"{name} ({size})" for name, size in opened.other_classes.items())
        print_line(f"Other classes, which {option('class')} opens again: {others}.")
    segno.make_qr(for_students).terminal(compact=True)
    print_line(f"For the students: {for_students}")
    print_line(f"For you alone:    {for_the_teacher}")
    if is_local:
        everywhere = option("host", _EVERYWHERE)
        print_line(f"Only this machine can open these links. For phones, add {everywhere}.")
    if addresses[1:]:
        print_line(f"If phones cannot open it, try {option('url')} {' or '.join(addresses[1:])}.")
    print("Every answer is saved as it comes. Press Ctrl+C to stop.", flush=True)


@app.command()
def handout(
    collection: Collection,
    output: Annotated[Path, Option("--output", "-o", help="A .html or .tex file.")],
    answers: Annotated[
        bool, Option("--answers", help="Add each pair's label, verdict, reason and frames.")
    ] = False,
    preset: options.Preset = None,
    model: options.Model = None,
) -> None:
    """Write a collection as a hand-out to print."""
    from dqi_core import Pipeline
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.teaching import handout as workflow

    check_output(output, tuple(workflow.FORMATS.values()))
    pipeline, suffix = Pipeline(preset, model=model), output.suffix.lower()
    text = workflow.handout(pipeline, collection, suffix, TerminalProgress(), answers=answers)
    write_file(output, text.encode())
    print_line(f"Wrote {output}.")
