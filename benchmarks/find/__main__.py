from pathlib import Path
from typing import Annotated

import typer

from benchmarks.find import accuracy, lookup, scale, service
from benchmarks.setting import Figures

app = typer.Typer(add_completion=False)

Folder = Annotated[
    Path, typer.Argument(help="Has the files of Quora, the medical pairs, BANKING77 and CLINC150.")
]
Sizes = Annotated[list[int], typer.Option("--size", help="Questions in the list. Repeatable.")]


@app.command("accuracy")
def measure_accuracy(
    folder: Folder,
    size: Annotated[int, typer.Option(help="Questions in each list, at most.")] = 900,
    tuning: Annotated[bool, typer.Option(help="Use the lists that chose the settings.")] = False,
) -> None:
    """Pairwise F1 beside the recipes, and how often a true duplicate is among the candidates."""
    _print(accuracy.figures(folder, size, tuning=tuning))


@app.command("lookup")
def measure_lookup(
    folder: Folder,
    queries: Annotated[int, typer.Option(help="Queries for each FAQ.")] = 400,
    tuning: Annotated[bool, typer.Option(help="Use the FAQs that chose the settings.")] = False,
    among: Annotated[int, typer.Option(help="Also time `ask` among so many more questions.")] = 0,
) -> None:
    """How well and how fast an index answers queries, beside plain cosine."""
    _print(lookup.figures(folder, queries, among, tuning=tuning))


@app.command("service")
def measure_service(
    folder: Folder, seconds: Annotated[float, typer.Option(help="How long to keep asking.")] = 60
) -> None:
    """The service's waits and memory, while eight clients ask and another adds questions."""
    _print(service.figures(folder, seconds))


@app.command("speed")
def measure_speed(folder: Folder, sizes: Sizes = [10_000, 100_000]) -> None:  # noqa: B006
    """Time and memory with the real models. At the usual sizes it takes hours."""
    _print(scale.with_models(folder, sizes))


@app.command("scale")
def measure_scale(sizes: Sizes = [10_000, 100_000]) -> None:  # noqa: B006
    """Retrieval and grouping alone, on synthetic vectors. It takes minutes."""
    _print(scale.without_models(sizes))


def _print(figures: Figures) -> None:
    for work, figure in figures:
        print(f"| {work} | {figure} |", flush=True)


app()
