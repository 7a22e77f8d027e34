"""The commands that make models: `dqi train`, `dqi adapt` and `dqi reproduce`, and `dqi models`."""

from typing import Annotated

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.cli import options
from dqi_core.cli.output import (
    TerminalProgress,
    print_frame,
    print_json,
    print_line,
    print_notes,
    print_table,
)

app = Typer()

_WORTH_FINE_TUNING = 1_000  # labelled pairs


@app.command()
def train(
    kind: Annotated[str, Argument(help="One of the kinds that `dqi models` lists.")],
    data: options.Data,
    name: Annotated[str | None, Option(help="The model's name. By default KIND-DATA.")] = None,
    settings: options.Settings = None,
    licence: Annotated[
        list[str] | None, Option(help="A line of terms for the model's card.")
    ] = None,
    labels: options.Labels = "original",
    own_parser: options.OwnParser = False,
    replace: options.Replace = False,
) -> None:
    """Train a model on a data set's train split. Run it again to resume."""
    from dqi_core import Pipeline
    from dqi_core.pipeline.selection import Selection
    from dqi_core.training import train as workflow

    name = name or f"{kind}-{data}"
    selection = Selection(data, labels=labels)
    source = Pipeline(data=data, imported_parses=not own_parser).source
    card = workflow.planned_card(kind, selection, source, settings or [], licence or [])
    card = workflow.train(
        card, name, selection, source, replace=replace, progress=TerminalProgress()
    )
    dev = card.scores["dev"]
    print_line(f"Trained {name}: dev accuracy {dev['accuracy']:.2%} on {dev['n']:,.0f} pairs.")
    if card.cut_short:
        print_line(f"It ran {card.training_summary}. A higher max_minutes goes on from there.")


@app.command()
def models(as_json: options.Json = False) -> None:
    """List the trained models, and the kinds that can be trained."""
    from dqi_core.workspace.catalogue import model_cards, model_kinds, model_names, model_summary

    if as_json:
        print_json({"kinds": model_kinds(), "trained": model_names()})
        return
    cards, faults = model_cards()
    print_notes(list(faults.values()))
    rows = [(name, card.kind, model_summary(name)) for name, card in cards.items()]
    print_table("Trained models", ("name", "kind", "from"), rows)
    print_line(f"Kinds: {', '.join(model_kinds())}")


@app.command()
def adapt(
    data: options.Data,
    name: Annotated[str | None, Option(help="The model's name. By default DATA-adapted.")] = None,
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
        Option(metavar="KIND", help="Also train a model of this kind, to use if it is better."),
    ] = None,
    settings: options.Settings = None,
    own_parser: options.OwnParser = False,
    replace: options.Replace = False,
    as_json: options.Json = False,
) -> None:
    """Make a model for a data set from 50 or more of its labels, and measure the gain."""
    from dqi_core import Pipeline
    from dqi_core.adapting import adapt as workflow
    from dqi_core.adapting.fine_tuning import tuned_names, with_fine_tuning
    from dqi_core.pipeline.selection import Selection
    from dqi_core.training.train import check_model_name, planned_card

    pipeline = Pipeline(
        preset, gbdt=gbdt, neural=neural, model=model, data=data, imported_parses=not own_parser
    )
    selection, name = Selection(data, labels=labels), name or workflow.free_name(data)
    if settings and not fine_tune:
        raise DqiError("--set changes the settings of --fine-tune. Give that too, or leave it out.")
    if rival := fine_tune and planned_card(fine_tune, selection, pipeline.source, settings or []):
        for other in tuned_names(name):
            check_model_name(other, replace=replace)
    progress = TerminalProgress()
    found = workflow.adapt(
        pipeline, selection, progress, name=name, include_test=include_test, replace=replace
    )
    if rival:
        found = with_fine_tuning(found, rival, selection, progress, replace=replace)
    print_notes(found.notes)
    if as_json:
        print_json(found.to_dict())
        return
    print_line(found.summary)
    print_line()
    print_frame("By cross-validation", found.cells())
    print_line(found.outcome)
    if found.fine_tuning:
        print_line(found.fine_tuning)
    elif len(found.fitted_on) >= _WORTH_FINE_TUNING:
        print_line("With so many labels, --fine-tune nli-cosine is worth a try.")


@app.command()
def reproduce(
    study: Annotated[str, Argument(help="zhang, godbole, or beyond for our own ablation.")],
    data: options.Data,
    second_data: Annotated[str | None, Option(help="Another data set, for Figure 3.")] = None,
    minutes: Annotated[float | None, Option(help="How long each model may train.")] = None,
    settings: options.Settings = None,
    train: Annotated[bool, Option(help="Train the models that are missing.")] = True,
    as_json: options.Json = False,
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown.")] = False,
) -> None:
    """Print a paper's tables and figures beside ours. Run it again to resume."""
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
