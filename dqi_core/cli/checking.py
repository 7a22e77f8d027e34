"""`dqi check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import check_output, write_file
from dqi_core.cli import gate, options
from dqi_core.cli.output import TerminalProgress, print_frame, print_json, print_line, print_notes

if TYPE_CHECKING:
    from dqi_core.behaviour.checking import Check
    from dqi_core.behaviour.suites import Suite

app = Typer()


@app.command()
def check(
    data: Annotated[
        str, Option(help="Make the tests from this data set's questions, and use its model.")
    ] = "examples",
    suite: Annotated[
        Path | None, Option(help="Your own suite: a pair file with labels, and a test column.")
    ] = None,
    collection: Annotated[str | None, Option(help="Use this collection as the suite.")] = None,
    per_test: Annotated[int, Option(min=1, help="The most pairs to make for each test.")] = 40,
    export: Annotated[
        Path | None, Option(help="Write the suite to this pair file, and test nothing.")
    ] = None,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    scores: Annotated[
        str | None, Option(help="In place of a model, the suite's column of probabilities.")
    ] = None,
    alpha: options.Alpha = None,
    threshold: options.Threshold = None,
    question1: options.Question1 = None,
    question2: options.Question2 = None,
    label: options.Label = None,
    positive: options.PositiveChoice = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    decode: options.Decode = False,
    max_failure_rate: Annotated[
        float | None, Option(help="Exit 1 if a test fails on more than this share of its pairs.")
    ] = None,
    against: gate.Against = None,
    tolerance: gate.Tolerance = 0.0,
    as_json: options.Json = False,
) -> None:
    """Test how a model behaves when a question changes in ways that should, or should not, matter.

    It exits 1 if a test breaks a limit, and 2 on bad input.
    """
    from dqi_core import Pipeline
    from dqi_core.behaviour import checking, suites
    from dqi_core.behaviour.checking import Limits, SavedCheck
    from dqi_core.behaviour.generating import suite_from_data
    from dqi_core.evaluation.gates import read_saved_run
    from dqi_core.pairs.columns import ColumnChoice
    from dqi_core.pairs.writing import WRITERS

    with gate.bad_input_exits_2():
        if suite and collection:
            raise DqiError("Give either --suite or --collection, not both.")
        if export and (against or max_failure_rate is not None):
            raise DqiError("--export tests nothing, so it takes no limit. Run the two apart.")
        if export:
            check_output(export, tuple(WRITERS), [suite])
        if scores and (not suite or any((preset, gbdt, neural, model))):
            raise DqiError("--scores names a column of --suite, and takes the place of a model.")
        saved = read_saved_run(against, SavedCheck, "dqi check") if against else None
        limits, progress = Limits(max_failure_rate, saved, tolerance), TerminalProgress()
        pipeline = Pipeline(
            preset,
            gbdt=gbdt,
            neural=neural,
            model=model,
            alpha=alpha,
            threshold=threshold,
            data=data,
        )
        pipeline.models()  # so that a wrong name is refused before any work
        if suite:
            columns = ColumnChoice(
                question1,
                question2,
                label,
                positive=positive,
                sheet=sheet,
                header=header,
                decode=decode,
            )
            tests = suites.read_suite(suite, columns)
        elif collection:
            tests = suites.collection_suite(collection)
        else:
            tests = suite_from_data(data, pipeline.source, progress, per_test=per_test)
        if export:
            _export(tests.without_struck(), export)
            return
        if scores:
            pipeline = checking.column_as_model(tests, scores, threshold)
        found = checking.check(pipeline, tests, progress, limits=limits)
    print_notes(found.notes)
    if as_json:
        print_json(found.to_dict())
    else:
        _print_check(found, has_limits=limits.any)
    gate.exit_1_on(found.failures)


def _export(suite: "Suite", path: Path) -> None:
    from dqi_core.pairs.writing import WRITERS

    write_file(path, WRITERS[path.suffix.lower()](suite.for_export()))
    print_notes(suite.notes)
    print_line(
        f"Wrote {path}: {len(suite.table):,} pairs in {suite.table['test'].nunique()} tests."
    )


def _print_check(found: "Check", *, has_limits: bool) -> None:
    from dqi_core.base.wording import probability

    print_frame(found.model, found.cells())
    examples = found.pairs[found.pairs["failed"]].drop_duplicates("test")
    for pair in examples.to_dict("records"):
        print_line(f"A failure of “{pair['test']}”, with P = {probability(pair['p'])}:")
        print_line(f"  {pair['question1']}")
        print_line(f"  {pair['question2']}")
    if has_limits and found.passed:
        print_line("Passed: every test is within its limit.")
