"""`dqi`: arguments in, the engine called, text out. Commands import late, so that help is quick."""

import io
import sys

import typer

from dqi_core.base import front_end
from dqi_core.base.errors import DqiError
from dqi_core.base.memory import collect_less_often
from dqi_core.cli import (
    annotating,
    checking,
    data,
    duplicates,
    evaluating,
    housekeeping,
    models,
    outside,
    parser,
    questions,
    searching,
    serve,
)
from dqi_core.workspace.held_names import holding

app = typer.Typer(
    help="See why two questions are, or are not, duplicates.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_GROUPS = (
    serve,
    questions,
    duplicates,
    data,
    housekeeping,
    models,
    evaluating,
    checking,
    outside,
    searching,
    annotating,
    parser,
)
for _commands in _GROUPS:
    app.add_typer(_commands.app)


def main() -> None:
    """Run `dqi`, and report a DqiError or an OSError as a message without a traceback."""
    collect_less_often()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # also when Windows redirects it to a file
    try:
        with front_end.using("command"), holding():
            app(prog_name="dqi")
    except DqiError as error:
        sys.exit(f"dqi: {error}")
    except OSError as error:
        sys.exit(f"dqi: {error}. Check the path, its permissions and the free space on the disk.")
