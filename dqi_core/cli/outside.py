"""`dqi predictions add` and `dqi register`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from typer import Argument, Option, Typer

from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_line, print_preview

app = Typer()
predictions = Typer(help="Your own model's scores.", no_args_is_help=True)
app.add_typer(predictions, name="predictions")

Name = Annotated[str, Option(help="What to call the model.")]
Positive = Annotated[str | None, Option(help="The class that means duplicate, by name or number.")]
Scale = Annotated[
    str | None, Option(help="probability, logit, similarity, confidence, 0-5 or 0-100.")
]


@predictions.command()
def add(
    file: Path,
    data: options.Data,
    name: Name,
    column: Annotated[str | None, Option(help="The scores' column, if the guess is wrong.")] = None,
    scale: Scale = None,
    positive: Positive = None,
    threshold: Annotated[float | None, Option(help="The model's own, on its own scale.")] = None,
    question1: options.Question1 = None,
    question2: options.Question2 = None,
    id_column: options.Id = None,
    data_id: options.DataId = None,
    split: options.RowSplit = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    dry_run: options.DryRun = False,
    replace: options.Replace = False,
) -> None:
    """Turn a table of a model's scores into a model."""
    from dqi_core.pairs.columns import ColumnChoice
    from dqi_core.pairs.keyed.match import RowChoice
    from dqi_core.pairs.keyed.scores import ScoreChoice
    from dqi_core.pairs.reading import table_in
    from dqi_core.training.predictions import add_predictions, read_predictions

    columns = ColumnChoice(question1=question1, question2=question2, sheet=sheet, header=header)
    rows = RowChoice(id_column, data_id, split)
    grid = table_in(file, columns, [id_column, column])
    found = read_predictions(grid, data, columns, rows, ScoreChoice(column, scale, positive))
    print_preview(found.preview, dry_run=dry_run)
    if dry_run:
        return
    progress = TerminalProgress()
    print_line(
        add_predictions(found, name, threshold=threshold, replace=replace, progress=progress)
    )
    print_line(f"Its errors are at /slices?{urlencode({'data': data, 'model': name})} in the app.")


@app.command()
def register(
    source: Annotated[str, Argument(help="A folder, or a name on the Hugging Face Hub.")],
    name: Name,
    positive: Positive = None,
    scale: Annotated[
        str | None,
        Option(help="Of a model with one output: logit, probability, similarity or 0-5."),
    ] = None,
    threshold: Annotated[
        float | None, Option(help="From 0 to 1. By default it is chosen on pairs.")
    ] = None,
    revision: Annotated[str | None, Option(help="A commit, tag or branch on the Hub.")] = None,
    replace: options.Replace = False,
) -> None:
    """Add a sequence-classification or sentence-transformers model, which can score new pairs."""
    from dqi_core.training import outside_models

    described = outside_models.register(
        source,
        name,
        positive=positive,
        scale=scale,
        threshold=threshold,
        revision=revision,
        replace=replace,
    )
    print_line(described)
    print_line(f"Added {name}. Use it with --model, --neural or --gbdt, or in the app's sidebar.")
