"""`dqi evaluate`, `dqi slices` and `dqi report`: measuring a model, and finding its errors."""

import shlex
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from dqi_core.cli import gate, options
from dqi_core.cli.output import TerminalProgress, print_frame, print_json, print_line, print_notes

if TYPE_CHECKING:
    from dqi_core.evaluation.evaluate import Evaluation
    from dqi_core.evaluation.versus import Versus


app = Typer()

Least = Annotated[float | None, Option(help="Exit 1 if the figure is under this, from 0 to 1.")]

_LISTED = 3  # pairs of each label that only one of two models gets right
_CURES = {
    "adapt": "dqi adapt --data {data} --name NAME",
    "threshold": "the Threshold page of `dqi app`, or --threshold",
    "label": "the Label page of `dqi app`",
    "score": "dqi predictions add FILE --data {data} --name NAME, with a row for every pair",
    "split": "import the file with a split column that keeps each question in one split",
    "errors": "dqi report --data {data}",
    "slices": "dqi slices --data {data}",
}

Rival = Annotated[
    str | None, Option("--versus", help="Compare with this model or preset, on the same pairs.")
]

Frames = Annotated[
    bool | None,
    Option(
        help="Slice by frames too. It is on unless a table of predictions has over 1,000 to parse."
    ),
]


@app.command()
def evaluate(
    data: options.Data,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    split: options.MeasuredSplit = None,
    labels: options.Labels = "original",
    own_parser: options.OwnParser = False,
    corrections: options.Corrections = None,
    versus: Rival = None,
    min_accuracy: Least = None,
    min_balanced_accuracy: Least = None,
    min_auc: Least = None,
    against: gate.Against = None,
    tolerance: gate.Tolerance = 0.0,
    as_json: options.Json = False,
) -> None:
    """Measure two models and their blend beside three baselines, and say what is wrong.

    With a limit or a saved run, it exits 1 if the blend falls short, and 2 on bad input. A pair
    that a model has learnt from counts only with a score from cross-validation.
    """
    from dqi_core import Pipeline
    from dqi_core.evaluation import evaluate as workflow
    from dqi_core.evaluation.gates import EvaluationGate, SavedEvaluation, read_saved_run
    from dqi_core.evaluation.versus import rival_of
    from dqi_core.pipeline.selection import Selection

    least = {"accuracy": min_accuracy, "balanced_accuracy": min_balanced_accuracy, "auc": min_auc}
    is_gate = any(limit is not None for limit in (against, *least.values()))
    with gate.bad_input_exits_2() if is_gate else nullcontext():
        saved = read_saved_run(against, SavedEvaluation, "dqi evaluate") if against else None
        limits = EvaluationGate(least, saved, tolerance)
        pipeline = Pipeline(
            preset,
            gbdt=gbdt,
            neural=neural,
            model=model,
            alpha=alpha,
            threshold=threshold,
            corrections=corrections,
            data=data,
            imported_parses=not own_parser,
        )
        pairs = Selection.to_measure(data, split, labels)
        rival = None if versus is None else rival_of(pipeline, versus)
        result = workflow.evaluate(pipeline, pairs, TerminalProgress(), rival=rival)
        run = result.to_dict()
        failures = limits.failures(run)
    run["notes"] = [*result.notes, *limits.notes(run)]
    print_notes(run["notes"])
    if as_json:
        print_json(run)
    else:
        _print_evaluation(result, data)
    gate.exit_1_on(failures)


def _print_evaluation(result: "Evaluation", data: str) -> None:
    from dqi_core.evaluation.figures import TITLES, interval_in_words

    diagnosis, cures = result.details, set()
    for finding in diagnosis.findings:
        print_line(finding.text)
        if finding.cure not in cures:
            print_line("  → " + _CURES[finding.cure].format(data=shlex.quote(data)))
        cures.add(finding.cure)
    print_line()
    print_frame(f"{data}, {result.split}: {result.n:,} pairs", result.cells())
    print_line("95% intervals of the first row, resampled by question:")
    for key, estimate in diagnosis.models["ensemble"].estimates.items():
        title = "calibration error (ECE)" if key == "calibration_error" else TITLES[key]
        print_line(f"  {title}: {interval_in_words(key, estimate)}")
    if result.versus:
        _print_versus(result.versus)


def _print_versus(versus: "Versus") -> None:
    print_line()
    print_line(versus.summary)
    print_line()
    for title, table in (versus.tables() | versus.pair_tables(_LISTED)).items():
        print_frame(title, table)


@app.command()
def slices(
    data: options.Data,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    split: options.MeasuredSplit = None,
    labels: options.Labels = "original",
    own_parser: options.OwnParser = False,
    corrections: options.Corrections = None,
    frames: Frames = None,
    as_json: options.Json = False,
) -> None:
    """Find the kinds of pair that a model gets wrong more often than their labels explain."""
    from dqi_core import Pipeline
    from dqi_core.evaluation.error_study import error_study, slice_cells, slices_summary
    from dqi_core.pipeline.selection import Selection

    pipeline = Pipeline(
        preset,
        gbdt=gbdt,
        neural=neural,
        model=model,
        alpha=alpha,
        threshold=threshold,
        corrections=corrections,
        data=data,
        imported_parses=not own_parser,
    )
    selection = Selection.to_measure(data, split, labels)
    study = error_study(pipeline, selection, TerminalProgress(), frames=frames)
    print_notes(study.notes)
    if as_json:
        print_notes([f"{selection.split} split: {slices_summary(study)}"])
        print_json([found.to_dict() for found in study.slices])
        return
    print_line(slices_summary(study))
    if study.slices:
        cells = slice_cells(study.table(study.found), pipeline)
        print_frame(f"{data}, {selection.split}: the strongest first", cells.iloc[:, :6])


@app.command()
def report(
    data: options.Data,
    output: Annotated[Path, Option("--output", "-o", help="The HTML file.")] = Path("report.html"),
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    split: options.MeasuredSplit = None,
    labels: options.Labels = "original",
    own_parser: options.OwnParser = False,
    corrections: options.Corrections = None,
    frames: Frames = None,
    versus: Rival = None,
) -> None:
    """Write the diagnosis and the error analysis as one HTML file."""
    from dqi_core import Pipeline
    from dqi_core.base.paths import check_output, write_file
    from dqi_core.evaluation import report as render
    from dqi_core.evaluation.error_study import error_study
    from dqi_core.evaluation.versus import rival_of
    from dqi_core.evaluation.versus import versus as compare
    from dqi_core.pipeline.selection import Selection

    check_output(output, (".html", ".htm"))
    pipeline = Pipeline(
        preset,
        gbdt=gbdt,
        neural=neural,
        model=model,
        alpha=alpha,
        threshold=threshold,
        corrections=corrections,
        data=data,
        imported_parses=not own_parser,
    )
    selection, progress = Selection.to_measure(data, split, labels), TerminalProgress()
    rival = None if versus is None else rival_of(pipeline, versus)
    study = error_study(pipeline, selection, progress, frames=frames)
    compared = compare(pipeline, study.scored, rival, selection, progress) if rival else None
    write_file(output, render.report(study, selection, progress, versus=compared).encode())
    print_notes(list(dict.fromkeys([*study.notes, *(compared.notes if compared else [])])))
    print_line(f"Wrote {output}, on {len(study.scored.labelled):,} labelled pairs.")
