"""`dqi rename`, `dqi remove` and `dqi restore`."""

from typing import Annotated, Literal

from typer import Argument, Option, Typer

from dqi_core.cli import options
from dqi_core.cli.output import print_line

app = Typer()

Kind = Annotated[
    Literal["data", "list", "model", "collection"], Option(help="What the name is of.")
]


@app.command()
def rename(old: str, new: str, kind: Kind = "data", replace: options.Replace = False) -> None:
    """Rename a data set, a list, a model or a collection. Its annotations follow."""
    from dqi_core.workspace import housekeeping

    housekeeping.rename(_in_words(kind), old, new, replace=replace)
    print_line(f"{old} is now {new}.")


@app.command()
def remove(
    name: str,
    kind: Kind = "data",
    for_good: Annotated[
        bool,
        Option("--for-good", help="Delete its files at once, and its questions in the caches."),
    ] = False,
) -> None:
    """Remove a data set, a list, a model or a collection. Its annotations stay."""
    from dqi_core.workspace import housekeeping

    what = _in_words(kind)
    erase = for_good and what != housekeeping.COLLECTION  # which has no files
    only_erase = erase and name in housekeeping.removed_names(what)
    if name in housekeeping.own_names(what) or not only_erase:
        housekeeping.remove(what, name)
    if erase:
        housekeeping.erase(what, name)
    undo = "dqi restore" if kind == "data" else f"dqi restore --kind {kind}"
    print_line(
        f"Removed the {what} {name}" + (" for good." if erase else f". `{undo}` undoes that.")
    )


@app.command()
def restore(
    name: Annotated[str | None, Argument(help="Without it, the removed ones are listed.")] = None,
    kind: Kind = "data",
) -> None:
    """Bring back a data set, a list, a model or a collection that was removed."""
    from dqi_core.workspace import housekeeping

    what = _in_words(kind)
    if name is None:
        names = ", ".join(housekeeping.removed_names(what))
        print_line(f"Name one of these to bring it back: {names}." if names else "None is removed.")
        return
    housekeeping.restore(what, name)
    print_line(f"The {what} {name} is back.")


def _in_words(kind: str) -> str:
    return "data set" if kind == "data" else kind
