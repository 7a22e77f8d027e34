"""`dqi reproduce`."""

from typing import Annotated

from typer import Argument, Option, Typer

from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_frame, print_json, print_line

app = Typer()


@app.command()
def reproduce(
    study: Annotated[str, Argument(help="zhang, godbole, or beyond for our own ablation.")],
    data: options.Data,
    second_data: Annotated[str | None, Option(help="Another data set, for Figure 3.")] = None,
    minutes: Annotated[float | None, Option(help="The most training for each model.")] = None,
    settings: options.Settings = None,
    train: Annotated[bool, Option(help="Train the models that are missing.")] = True,
    as_json: options.Json = False,
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown.")] = False,
) -> None:
    """A paper's tables and figures beside ours. Run it again to resume."""
    from dqi_core.training.reproduction import run
    from dqi_core.training.reproduction.results import about, as_markdown, chart_cells, table_cells

    found = run.reproduce(
        study,
        data,
        second_data=second_data,
        minutes=minutes,
        assignments=settings or [],
        train=train,
        progress=TerminalProgress(),
    )
    if as_json:
        print_json(found.model_dump())
    elif markdown:
        print(as_markdown(found), end="")
    else:
        print_line(f"{found.title}. {about(found)}")
        parts = [(table.title, table_cells(table)) for table in found.tables]
        parts += [(f"{c.title}. The paper: {c.paper}", chart_cells(c)) for c in found.charts]
        for title, cells in parts:
            print_frame(title, cells)
        if study == "zhang" and not second_data:
            print_line("For the other half of Figure 3, import SemEval's pairs: --second-data.")
