"""`dqi adapt`."""

from typing import Annotated

from typer import Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_frame, print_json, print_line, print_notes

app = Typer()

_WORTH_FINE_TUNING = 1_000  # labelled pairs


@app.command()
def adapt(
    data: options.Data,
    name: Annotated[str | None, Option(help="The new model's. By default DATA-adapted.")] = None,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    labels: options.Labels = "merged",
    include_test: Annotated[
        bool, Option("--include-test", help="Also fit on the test split's labels.")
    ] = False,
    fine_tune: Annotated[
        str | None,
        Option(metavar="KIND", help="Also train a model of this kind, and keep the better one."),
    ] = None,
    settings: options.Settings = None,
    own_parser: options.OwnParser = False,
    replace: options.Replace = False,
    as_json: options.Json = False,
) -> None:
    """Make a model for a data set from 50 or more of its labels, and measure the gain."""
    from dqi_core.adapting.adapt import adapt_data, free_name
    from dqi_core.adapting.fine_tuning import tuned_name, with_fine_tuning
    from dqi_core.training.train import check_model_name, planned_card

    selection, name = options.selection(locals()), name or free_name(data)
    if settings and not fine_tune:
        raise DqiError("--set changes the settings of --fine-tune. Give that too, or leave it out.")
    if rival := fine_tune and planned_card(fine_tune, selection, settings or []):
        check_model_name(tuned_name(name), replace=replace)
    progress = TerminalProgress()
    found = adapt_data(
        selection, name, include_test=include_test, replace=replace, progress=progress
    )
    if rival:
        found = with_fine_tuning(found, rival, selection, progress)
    print_notes(found.notes)
    if as_json:
        print_json(found.to_dict())
        return
    print_line(found.summary)
    print_line()
    print_frame("Pairs that share a question were kept in one fold", found.cells())
    if found.remembered:
        print_line(f"Stored {name}. {data} now uses it, unless you name a preset or a model.")
    else:
        print_line(f"Stored {name}. To use it, give it as --model.")
    if found.fine_tuning:
        print_line(found.fine_tuning)
    elif len(found.fitted_on) >= _WORTH_FINE_TUNING:
        print_line("With so many labels, --fine-tune nli-cosine is worth a try.")
