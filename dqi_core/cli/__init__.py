"""`dqi`: arguments in, the engine called, text out. Commands import late, so that help is quick."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from dqi_core.base import front_end
from dqi_core.base.errors import DqiError
from dqi_core.base.imports import skip_optional_imports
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
    teaching,
)
from dqi_core.workspace.held_names import holding

_ONE_MODEL_EACH = ("--model", "--preset", "--gbdt", "--neural", "--versus")


class _Commands(TyperGroup):
    """Refuses a repeated choice of model, where the parser would silently keep only the last."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        given = [argument.partition("=")[0] for argument in args]
        for flag in _ONE_MODEL_EACH:
            if given.count(flag) > 1:
                ctx.fail(
                    f"{flag} is given more than once, and takes one name. To compare two models, "
                    "use `dqi evaluate --model A --versus B`."
                )
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_Commands,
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
    teaching,
    parser,
)
for _commands in _GROUPS:
    app.add_typer(_commands.app)


def main() -> None:
    """Run `dqi`, and report a DqiError or an OSError as a message without a traceback."""
    collect_less_often()
    skip_optional_imports()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # also when Windows redirects it to a file
    try:
        with front_end.using("command"), holding():
            app(prog_name="dqi")
    except DqiError as error:
        sys.exit(f"dqi: {error}")
    except OSError as error:
        sys.exit(f"dqi: {error}. Check the path, its permissions and the free space on the disk.")
