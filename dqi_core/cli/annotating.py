"""`dqi labels`, `dqi corrections`, `dqi annotations`, `dqi export` and `dqi backup`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from dqi_core.base.wording import count
from dqi_core.cli import options
from dqi_core.cli.output import (
    TerminalProgress,
    print_frame,
    print_json,
    print_line,
    print_notes,
    print_preview,
)

app = Typer()
labels = Typer(help="People's labels.", no_args_is_help=True)
corrections = Typer(help="People's corrected parses.", no_args_is_help=True)
annotations = Typer(help="All annotation work, to merge two workspaces.", no_args_is_help=True)
app.add_typer(labels, name="labels")
app.add_typer(corrections, name="corrections")
app.add_typer(annotations, name="annotations")

Output = Annotated[Path, Option("--output", "-o", help="The file to write.")]


@labels.command("import")
def import_labels(
    file: Path,
    data: options.Data,
    annotator: Annotated[
        str | None, Option(help="Whose labels they are, unless the file says.")
    ] = None,
    label: options.Label = None,
    positive: options.PositiveChoice = None,
    annotator_column: Annotated[
        str | None, Option(help="The column that says whose each label is, or none.")
    ] = None,
    question1: options.Question1 = None,
    question2: options.Question2 = None,
    id_column: options.Id = None,
    data_id: options.DataId = None,
    split: options.RowSplit = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    dry_run: options.DryRun = False,
    create: Annotated[
        bool, Option("--create", help="First make the data set from the file's pairs.")
    ] = False,
) -> None:
    """Add labels from a table, from an annotation tool's export, or from one of ours."""
    from dqi_core.annotation.label_import import read_labels, store_labels
    from dqi_core.pairs.columns import ColumnChoice
    from dqi_core.pairs.keyed.match import RowChoice
    from dqi_core.pairs.reading import table_in

    columns = ColumnChoice(
        question1=question1,
        question2=question2,
        label=label,
        positive=positive,
        sheet=sheet,
        header=header,
    )
    rows = RowChoice(id_column, data_id, split)
    grid = table_in(file, columns, [id_column])
    found = read_labels(
        grid, data, annotator, columns, rows, annotators=annotator_column, create=create
    )
    print_preview(found.preview, dry_run=dry_run)
    if not dry_run:
        people, new = ", ".join(found.annotators), store_labels(found)
        print_line(f"Read {len(found.rows):,} labels of {people}: {new:,} are new.")


@labels.command()
def agreement(data: options.Data, as_json: options.Json = False) -> None:
    """Print Cohen's κ for each two annotators, and Krippendorff's α for all."""
    from dqi_core.annotation import agreement as workflow
    from dqi_core.annotation.agreement import kappa_table, summary

    found = workflow.agreement(data)
    if as_json:
        kappas = {
            key: [k._asdict() for k in getattr(found, key)]
            for key in ("cohen_kappa", "with_original")
        }
        counts = {"labels": found.labels, "unsettled": len(found.unsettled)}
        print_json({"krippendorff_alpha": found.krippendorff_alpha, **kappas, **counts})
        return
    print_line(summary(found))
    if found.labels:
        print_frame("Cohen's κ", kappa_table(found))


@app.command()
def export(
    data: options.Data,
    output: Output,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    split: options.Split = "all",
    corrections: options.Corrections = None,
    score: Annotated[bool, Option(help="Score the pairs that lack scores.")] = True,
) -> None:
    """Write every pair with its text, labels, notes and scores: .csv, .xlsx, .jsonl or .parquet."""
    from dqi_core import Pipeline
    from dqi_core.annotation.export import export_table
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.pairs.writing import WRITERS
    from dqi_core.pipeline.selection import Selection

    check_output(output, tuple(WRITERS))
    pipeline = Pipeline(
        preset,
        gbdt=gbdt,
        neural=neural,
        model=model,
        alpha=alpha,
        threshold=threshold,
        corrections=corrections,
        data=data,
    )
    table = export_table(pipeline, Selection(data, split), score=score, progress=TerminalProgress())
    write_file(output, WRITERS[output.suffix.lower()](table))
    print_line(f"Wrote {len(table):,} pairs to {output}.")


@corrections.command("export")
def export_corrections(
    output: Output,
    annotator: Annotated[str | None, Option(help="Write this person's own parses.")] = None,
) -> None:
    """Write the parses that count, which are the adjudicated and the agreed ones, one to a line."""
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.frames.formats import json_lines
    from dqi_core.workspace import corrections as workflow

    check_output(output, (".jsonl", ".json"))
    if annotator is not None:
        parses = workflow.parses_by(workflow.known_parser(annotator))
    else:
        parses = workflow.corrected_parses()
        if disputed := workflow.open_disputes():
            left = count(len(disputed), "question")
            print_notes([f"Left out {left} on which people differ and nobody has adjudicated."])
    write_file(output, json_lines(parses.values()))
    print_line(f"Wrote {count(len(parses), 'parse')} to {output}.")


@corrections.command("import")
def import_corrections(
    file: Path,
    annotator: Annotated[
        str | None, Option(help="Whose parses they are. By default, whoever the file names.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Overrule the same person's parses here.")
    ] = False,
) -> None:
    """Take a file's parses as one person's. Other people's stay as they are."""
    from dqi_core.pipeline.parse_files import read_parses
    from dqi_core.workspace import corrections as workflow

    parses = read_parses(file)
    new, passed, notes = workflow.import_corrections(parses, annotator, overrule=replace)
    print_notes(notes)
    print_line(f"Read {count(len(parses), 'parse')}: {new:,} are new.")
    if passed:
        print_line(
            f"Passed over {passed:,} that differ from the same person's work here. --replace "
            "takes them."
        )


@corrections.command("agreement")
def parse_agreement(
    data: Annotated[str | None, Option(help="Only this data set's questions.")] = None,
    annotator: Annotated[
        list[str] | None, Option(help="Only these people's parses. Repeatable.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print how far people's parses agree on targets, frames and roles, and where they differ."""
    from dqi_core.annotation import parse_agreement as workflow
    from dqi_core.workspace.corrections import known_parser

    found = workflow.parse_agreement(data, [known_parser(who) for who in annotator or ()])
    if as_json:
        print_json(found.to_dict())
        return
    print_notes(found.notes)
    print_line(found.summary)
    if found.questions:
        print_frame("Agreement", found.cells())
    if len(found.confusions):
        print_frame("The commonest confusions", found.confusions.head(10).astype(str))


@annotations.command("export")
def export_annotations(output: Output) -> None:
    """Write all labels, corrections, units, collections, slices and guidelines, with history."""
    from dqi_core.annotation.backup import journal_bytes
    from dqi_core.base.paths import check_output, write_file

    check_output(output, (".jsonl",))
    write_file(output, journal_bytes())
    print_line(f"Wrote {output}.")


@annotations.command("import")
def import_annotations(file: Path) -> None:
    """Merge an export of annotations into this workspace. The latest entry counts."""
    from dqi_core.annotation.backup import merge_journal

    new, notes = merge_journal(file)
    print_notes(notes)
    print_line(f"Merged {file}: {new:,} entries are new.")


@app.command()
def backup(
    target: Annotated[Path | None, Argument(help="A new folder, or a .zip file.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Another way to give TARGET.")
    ] = None,
) -> None:
    """Copy the annotations, data sets, parses and models. The app may keep running."""
    from dqi_core.annotation import backup as workflow

    made = workflow.backup(target or output)
    print_line(f"Wrote {made}. To use it, set DQI_HOME to it{', unzipped' * made.is_file()}.")
