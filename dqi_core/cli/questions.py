"""`dqi compare` and `dqi parse`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.base.wording import probability
from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_json, print_line, print_notes, print_table

if TYPE_CHECKING:
    from dqi_core.comparison.compare import Comparison

app = Typer()


@app.command()
def compare(
    q1: str,
    q2: str,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    bias: Annotated[
        float, Option(help="The matching vectors' b. It changes no probability.")
    ] = 1.0,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    parses: Annotated[
        Path | None, Option(help="Take both parses from this JSON Lines file.")
    ] = None,
    corrections: Annotated[bool, Option(help="Use people's corrected parses.")] = True,
    as_json: options.Json = False,
) -> None:
    """Compare two questions."""
    from dqi_core import Pipeline
    from dqi_core.comparison import compare as workflow
    from dqi_core.frames.transfer import parses_for
    from dqi_core.pipeline.parse_files import read_parses

    workflow.check_questions(q1, q2)
    given = parses_for((q1, q2), read_parses(parses)) if parses else {}
    if parses and (missing := {q1, q2} - given.keys()):
        raise DqiError(
            f"{parses.name} has no parse of {min(missing)!r}. Add one, or drop --parses."
        )
    pipeline = Pipeline(
        preset,
        gbdt=gbdt,
        neural=neural,
        model=model,
        alpha=alpha,
        threshold=threshold,
        corrections=corrections,
    )
    comparison = workflow.compare(pipeline, q1, q2, bias=bias, parses=list(given.values()))
    if as_json:
        print_json(comparison.to_dict())
    else:
        _print_comparison(comparison)


@app.command()
def parse(
    file: Annotated[Path, Argument(help="One question a line, or another parser's output.")],
    made_by: options.MadeBy = None,
    data: Annotated[
        str | None,
        Option(help="Parse as this data set would, with its corrections and its parser."),
    ] = None,
) -> None:
    """Parse each line of a file, and print the parses as JSON Lines."""
    from dqi_core.frames.formats import to_json
    from dqi_core.pipeline.parse_files import parse_file, read_parses

    if made_by and data:
        raise DqiError("--from converts parses and --data makes them. Give only one of the two.")
    ours = parse_file(file, TerminalProgress(), lambda note: print_notes([note]), data)
    for found in read_parses(file, made_by) if made_by else ours:
        # Some readers of lines also cut at these.
        print(to_json(found).translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}))


def _print_comparison(comparison: "Comparison") -> None:
    from dqi_core.comparison import tables

    print_line(f"{tables.verdict(comparison)}: P = {probability(comparison.p)}")
    models = f"{comparison.gbdt} {probability(comparison.p_gbdt)}"
    if comparison.neural != comparison.gbdt:
        neural = f"{comparison.neural} {probability(comparison.p_neural)}"
        models = f"{models}, {neural}, α = {comparison.alpha:g}"
    print_line(f"{models}, WOR = {comparison.wor:.2f}")
    tags = [f"Tags: {', '.join(comparison.tags)}."] if comparison.tags else []
    for line in (
        comparison.explanation,
        *tags,
        *comparison.notes,
        "",
    ):
        print_line(line)

    shown = {f"Frames of “{p.text}”": tables.frames(p) for p in comparison.parses}
    for vector in tables.VECTORS:
        title = f"M^{vector.letter}: {vector.title} (b = {comparison.bias:g})"
        shown[title] = vector.table(comparison).drop(columns="match")
    if comparison.shap:
        shown[f"What moved {comparison.gbdt} (SHAP)"] = tables.influences(comparison)
    for title, table in shown.items():
        rows = table.map(lambda cell: f"{round(cell, 2):g}" if isinstance(cell, float) else cell)
        print_table(title, list(table.columns), rows.itertuples(index=False))
