"""`dqi find`, `dqi ask` and `dqi lists`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import prefixed
from dqi_core.base.paths import check_output, write_file
from dqi_core.base.wording import probability
from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_json, print_line, print_notes, print_table

if TYPE_CHECKING:
    from dqi_core.duplicates.find import FoundGroups, FoundMatches
    from dqi_core.duplicates.questions import QuestionList

app = Typer()

_SHOWN_GROUPS, _SHOWN_MEMBERS, _SHOWN_MATCHES = 10, 5, 20
File = Annotated[Path | None, Argument(help="One question a line, or any table.")]
Column = Annotated[str | None, Option(help="The questions' column, by name or by number from 1.")]
Strictness = Annotated[
    float | None,
    Option("--strictness", "--threshold", help="Duplicates have a probability above this."),
]


@app.command()
def find(
    file: File = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv, .xlsx, .jsonl or .parquet file.")
    ] = None,
    column: Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    against: Annotated[
        Path | None, Option(help="Find each question's best duplicate in this file instead.")
    ] = None,
    against_column: Annotated[str | None, Option(help="That file's column of questions.")] = None,
    against_sheet: Annotated[str | None, Option(help="That file's sheet.")] = None,
    against_header: Annotated[
        bool | None,
        Option("--against-header/--against-no-header", help="Whether that file has a header."),
    ] = None,
    strictness: Strictness = None,
    keep_one: Annotated[bool, Option("--keep-one", help="Write one row of each group.")] = False,
    known_groups: Annotated[
        str | None, Option(help="A column of true groups to measure against.")
    ] = None,
    name: Annotated[
        str | None,
        Option("--list", help="Add FILE to this list in the workspace, and search the whole list."),
    ] = None,
    keep_pairs: Annotated[
        bool, Option("--keep-pairs", help="Keep the list's candidate pairs as a data set.")
    ] = False,
    replace: options.Replace = False,
    alpha: options.Alpha = None,
    preset: options.Preset = None,
    gbdt: options.Gbdt = None,
    neural: options.Neural = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Group the duplicates in a list of questions. Run it again to resume."""
    from dqi_core import Pipeline
    from dqi_core.duplicates import find as workflow
    from dqi_core.duplicates.candidates import check_scores_new_pairs, strictness_for
    from dqi_core.duplicates.reading import read_list
    from dqi_core.duplicates.review import keep_pairs as keep_as_data_set
    from dqi_core.pairs.writing import WRITERS

    pipeline = Pipeline(preset, gbdt=gbdt, neural=neural, model=model, alpha=alpha)
    check_scores_new_pairs(pipeline)  # these two before the file is added to a list
    strictness = strictness_for(pipeline, strictness)
    if output:
        check_output(output, tuple(WRITERS), [file, against])
    if against and (keep_one or keep_pairs or known_groups):
        raise DqiError("--against makes no groups. Drop it, or the options that are about groups.")
    if keep_pairs and not name:
        raise DqiError("The data set is named after its list, so --keep-pairs needs --list NAME.")
    with prefixed("against-"):
        others = (
            read_list(against, against_column, against_sheet, against_header) if against else None
        )
    found = workflow.find(
        pipeline,
        _questions(file, column, sheet, header, name),
        TerminalProgress(),
        against=others,
        strictness=strictness,
        known_groups=known_groups,
        list_name=name,
    )
    print_notes(found.notes)
    groups = found.groups if isinstance(found, workflow.FoundGroups) else None
    if as_json:
        print_json(found.to_dict())
    elif isinstance(found, workflow.FoundGroups):
        _print_groups(found, in_full=not output)
    else:
        _print_matches(found, in_full=not output)
    if output:
        table = groups.table(keep_one=keep_one) if groups else found.table
        write_file(output, WRITERS[output.suffix.lower()](table))
        print_notes([f"Wrote {len(table):,} rows to {output}."])
    if groups and name and keep_pairs:
        info = keep_as_data_set(name, groups.candidates, replace=replace, preset=preset)
        print_notes([f"Kept {sum(info.splits.values()):,} pairs as the data set {info.name!r}."])


@app.command()
def ask(
    question: str,
    file: File = None,
    name: Annotated[str | None, Option("--list", help="A list in the workspace.")] = None,
    column: Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    strictness: Strictness = None,
    preset: options.Preset = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Has this been asked? Show a question's best matches in a file or in a kept list."""
    from dqi_core import Pipeline
    from dqi_core.duplicates.matches import best_matches
    from dqi_core.duplicates.neighbours import vectors_of

    if file and name:
        raise DqiError("Give a file or --list NAME, not both.")
    pipeline, questions = (
        Pipeline(preset, model=model),
        _questions(file, column, sheet, header, name),
    )
    print_notes(questions.cautions)
    vectors = vectors_of(questions.texts, TerminalProgress())
    found = best_matches(question, questions, vectors, pipeline, strictness)
    if as_json:
        print_json([match._asdict() for match in found])
        return
    for match in found:
        print_line(f"{match.verdict}, {probability(match.p)}: {match.match}")
        print_line(f"  {match.reason}")


@app.command()
def lists(
    remove: Annotated[str | None, Option(help="Remove this list. It can be restored.")] = None,
) -> None:
    """Show the lists of questions in the workspace."""
    from dqi_core.duplicates.lists import list_names, open_list, remove_list

    if remove is not None:
        remove_list(remove)
    rows = [(name, f"{len(open_list(name).table):,}") for name in list_names()]
    print_table("Lists", ["name", "questions"], rows)


def _questions(
    file: Path | None, column: str | None, sheet: str | None, header: bool | None, name: str | None
) -> "QuestionList":
    from dqi_core.duplicates.lists import add_to_list, open_list
    from dqi_core.duplicates.reading import read_list

    if name is None:
        if file is None:
            raise DqiError("Give a file of questions, or --list NAME for a list in the workspace.")
        return read_list(file, column, sheet, header)
    if file:
        new = read_list(file, column, sheet, header)
        notes = list(new.notes)
        added = add_to_list(name, new, note=notes.append)
        print_notes([*notes, f"New rows in the list {name!r}: {added:,}."])
    return open_list(name)


def _print_groups(found: "FoundGroups", *, in_full: bool) -> None:
    groups = found.groups
    shared = groups.sizes[groups.sizes > 1]
    print_line(groups.summary())
    if found.pairwise and found.known_groups:
        print_line(found.pairwise.sentence(found.known_groups))
    for number in shared.index[: _SHOWN_GROUPS if in_full else 0].tolist():
        print_line()
        print_line(f"Group {number}: {shared[number]:,} questions")
        members = groups.members_of(number).head(_SHOWN_MEMBERS)
        for member, p in zip(members.index.tolist(), members["p"], strict=True):
            print_line(f"  {probability(p) if p >= 0 else '':6} {groups.questions.texts[member]}")
    if in_full and len(shared):
        print_notes(["To get every question with its group, add -o OUT.csv."])


def _print_matches(found: "FoundMatches", *, in_full: bool) -> None:
    matched, usable = found.matched, found.to_dict()["questions"]
    print_line(f"Questions with a duplicate in the other file: {len(matched):,} of {usable:,}.")
    if in_full and len(matched):
        shown = matched.head(_SHOWN_MATCHES)
        rows = zip(shown["question"], shown["match"], map(probability, shown["p"]), strict=True)
        print_table("", ["question", "match", "p"], rows)
        print_notes(["To get every question with its match, add -o OUT.csv."])
