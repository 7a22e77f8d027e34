"""The commands that bring data sets in, list them, and score a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError, unknown
from dqi_core.cli import options
from dqi_core.cli.output import (
    TerminalProgress,
    print_line,
    print_notes,
    print_preview,
    print_table,
)
from dqi_core.pipeline.presets import DEFAULT_PRESET, preset_named

if TYPE_CHECKING:
    from dqi_core.workspace.datasets import DatasetInfo

app = Typer()


@app.command("import")
def import_file(
    file: Path,
    name: Annotated[str, Option(help="What to call the data set.")],
    question1: options.Question1 = None,
    question2: options.Question2 = None,
    label: options.Label = None,
    positive: options.PositiveChoice = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decode: options.Decode = False,
    preset: Annotated[
        str | None, Option(help="The preset that the data set is scored with.")
    ] = None,
    replace: options.Replace = False,
    dry_run: options.DryRun = False,
) -> None:
    """Add a file of question pairs to the workspace as a data set."""
    from dqi_core.annotation.dataset_import import import_dataset
    from dqi_core.pairs.columns import ColumnChoice
    from dqi_core.pairs.reading import naming, pairs_in, preview_of, table_in
    from dqi_core.workspace import datasets

    preset_named(preset)  # refuses an unknown one
    if not dry_run:
        datasets.check_dataset_name(name, replace=replace)
    columns = ColumnChoice(
        question1=question1,
        question2=question2,
        label=label,
        positive=positive,
        sheet=sheet,
        header=header,
        decode=decode,
    )
    grid = table_in(file, columns)
    with naming(file):
        pairs = pairs_in(grid, columns)
    print_preview(preview_of(pairs), dry_run=dry_run)
    if not dry_run:
        info, notes = import_dataset(
            grid, pairs, name, source=file.name, replace=replace, preset=preset
        )
        print_notes(notes)
        _print_dataset(info)


@app.command()
def datasets() -> None:
    """List the data sets, with the model that each uses."""
    from dqi_core.workspace.catalogue import remembered_model
    from dqi_core.workspace.datasets import dataset_info, dataset_names

    rows = []
    for name in dataset_names():
        try:
            info = dataset_info(name)
        except DqiError as error:
            print_notes([str(error)])
        else:
            sizes = (f"{size:,}" for size in info.splits.values())
            preset = info.preset or DEFAULT_PRESET
            rows.append((name, *sizes, preset, remembered_model(name) or preset, info.source))
    print_table(
        "Data sets", ("name", "train", "dev", "test", "preset", "model in use", "from"), rows
    )


@app.command()
def import_parses(
    file: Path, data: options.Data, made_by: options.MadeBy = None, replace: options.Replace = False
) -> None:
    """Give a data set another parser's parses, to use in place of ours."""
    from dqi_core.pipeline import parse_files

    found, questions = parse_files.import_parses(file, data, made_by=made_by, replace=replace)
    rest = " Our parser does the rest." if found < questions else ""
    print_line(f"{found:,} of the {questions:,} questions of {data} have an imported parse.{rest}")


@app.command()
def download(
    what: Annotated[str, Argument(help="models, quora, framenet, spacy or encoder.")],
    replace: options.Replace = False,
) -> None:
    """Fetch the models for offline use, Quora's pairs as a data set, or FrameNet's definitions."""
    from dqi_core.base import downloads
    from dqi_core.pipeline import parsing, preparing
    from dqi_core.workspace import datasets

    if what == "models":
        preparing.prepare_models(TerminalProgress())
        print_line("Every preset is ready, and needs no network.")
    elif what == "quora":
        info = datasets.download_quora(replace=replace)
        print_notes(info.notes)
        _print_dataset(info)
    elif what == "framenet":
        print_line(f"FrameNet's definitions are in {downloads.framenet_definitions()}.")
    elif what == "spacy":
        parsing.fetch_what_parsing_needs()
    elif what == "encoder":
        downloads.sentence_encoder()
    else:
        raise unknown("download", what, ("models", "quora", "framenet", "spacy", "encoder"))


@app.command()
def score(
    file: Path,
    output: Annotated[Path, Option("--output", "-o", help="The CSV file to write.")],
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    corrections: options.Corrections = None,
    question1: options.Question1 = None,
    question2: options.Question2 = None,
    label: options.Label = None,
    positive: options.PositiveChoice = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decode: options.Decode = False,
) -> None:
    """Score every pair in a file."""
    from dqi_core import Pipeline
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.pairs.columns import ColumnChoice
    from dqi_core.pairs.reading import read_pairs
    from dqi_core.pairs.writing import csv_bytes
    from dqi_core.pipeline import scoring
    from dqi_core.pipeline.selection import PairTable
    from dqi_core.workspace.datasets import with_ids

    check_output(output, None, [file])
    if output.is_dir():
        raise DqiError(f"{output} is a folder. Give -o a file's name.")
    if output.suffix.lower() in (".xlsx", ".xls", ".parquet", ".json", ".jsonl", ".tsv", ".gz"):
        raise DqiError(f"The scores are written as CSV, so {output.name} would mislead. Use .csv.")
    pipeline = Pipeline(
        preset,
        gbdt=gbdt,
        neural=neural,
        model=model,
        alpha=alpha,
        threshold=threshold,
        corrections=corrections,
    )
    columns = ColumnChoice(
        question1=question1,
        question2=question2,
        label=label,
        positive=positive,
        sheet=sheet,
        header=header,
        decode=decode,
    )
    read = read_pairs(file, columns=columns)
    pairs = PairTable(with_ids(read.table), read.notes)
    scored = scoring.score(pipeline, pairs, TerminalProgress())
    write_file(output, csv_bytes(scored.for_output()))
    print_notes(scored.notes)
    print_line(f"Scored {len(scored.ready):,} of {len(scored.table):,} rows into {output}.")


def _print_dataset(info: "DatasetInfo") -> None:
    splits = ", ".join(f"{count:,} {split}" for split, count in info.splits.items())
    source = "the file's own split" if info.own_split else "split by their text"
    print_line(f"Imported {sum(info.splits.values()):,} pairs as {info.name}: {splits} ({source}).")
