"""`dqi find`, `dqi ask` and `dqi lists`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import check_output, write_file
from dqi_core.base.wording import probability
from dqi_core.cli import options
from dqi_core.cli.output import TerminalProgress, print_json, print_line, print_notes, print_table

if TYPE_CHECKING:
    import pandas as pd

    from dqi_core.duplicates.groups import Groups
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
    against: Annotated[
        Path | None, Option(help="Find each question's best duplicate in this file instead.")
    ] = None,
    against_column: Annotated[str | None, Option(help="The questions' column in that.")] = None,
    strictness: Strictness = None,
    keep_one: Annotated[bool, Option("--keep-one", help="Write one row of each group.")] = False,
    known_groups: Annotated[str | None, Option(help="Measure against this column.")] = None,
    name: Annotated[
        str | None, Option("--list", help="Add FILE to this list in the workspace, and search all.")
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
    """Group the duplicates in a list of questions. If it is stopped, run it again to resume."""
    from dqi_core.duplicates import matches, review
    from dqi_core.duplicates.candidates import check_can_judge, strictness_for
    from dqi_core.duplicates.groups import group, known_column
    from dqi_core.duplicates.saved_search import search_and_save
    from dqi_core.duplicates.search import search
    from dqi_core.pairs.writing import WRITERS

    pipeline, progress = options.selection(locals()).pipeline, TerminalProgress()
    check_can_judge(pipeline)
    strictness = strictness_for(pipeline, strictness)
    if output:
        check_output(output, tuple(WRITERS))
        if output.resolve() in [path.resolve() for path in (file, against) if path]:
            raise DqiError(f"{output} is the input itself. Give -o a new file's name.")
    if against and (keep_one or keep_pairs or known_groups):
        raise DqiError("--against makes no groups. Drop it, or the options that are about groups.")
    if keep_pairs and not name:
        raise DqiError("The data set is named after its list, so --keep-pairs needs --list NAME.")
    others = _read(against, against_column) if against else None
    questions = _questions(file, column, sheet, name)

    if others:
        table = matches.match_against(
            questions, others, pipeline, strictness=strictness, progress=progress
        )
        _report_matches(table, as_json=as_json, in_full=not output)
    else:
        known = known_column(questions.other_columns, known_groups)
        run = search_and_save if name else search  # the page shows a kept list's search too
        found = run(questions, pipeline, strictness=strictness, progress=progress)
        labels = review.labels_of(name, questions) if name else []
        groups = group(found, pipeline.alpha, strictness, labels)
        table = groups.table(keep_one=keep_one)
        _report_groups(groups, known, as_json=as_json, in_full=not output)
    if output:
        write_file(output, WRITERS[output.suffix.lower()](table))
        print_notes([f"Wrote {len(table):,} rows to {output}."])
    if name and keep_pairs:
        info = review.keep_pairs(name, found, replace=replace, preset=preset)
        print_notes([f"Kept {sum(info.splits.values()):,} pairs as the data set {info.name!r}."])


@app.command()
def ask(
    question: str,
    file: File = None,
    name: Annotated[str | None, Option("--list", help="A list in the workspace.")] = None,
    column: Column = None,
    sheet: options.Sheet = None,
    strictness: Strictness = None,
    preset: options.Preset = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Has this been asked? Show a question's best matches in a file or in a kept list."""
    from dqi_core.duplicates.matches import best_matches
    from dqi_core.duplicates.neighbours import vectors_of

    if file and name:
        raise DqiError("Give a file or --list NAME, not both.")
    pipeline, questions = (
        options.selection(locals()).pipeline,
        _questions(file, column, sheet, name),
    )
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
    remove: Annotated[str | None, Option(help="Remove this list. Its labels are kept.")] = None,
) -> None:
    """Show the lists of questions in the workspace."""
    from dqi_core.duplicates.lists import list_names, open_list, remove_list

    if remove is not None:
        remove_list(remove)
    rows = [(name, f"{len(open_list(name).table):,}") for name in list_names()]
    print_table("Lists", ["name", "questions"], rows)


def _questions(
    file: Path | None, column: str | None, sheet: str | None, name: str | None
) -> "QuestionList":
    from dqi_core.duplicates.lists import add_to_list, open_list

    if name is None:
        if file is None:
            raise DqiError("Give a file of questions, or --list NAME for a list in the workspace.")
        return _read(file, column, sheet)
    if file:
        added = add_to_list(name, _read(file, column, sheet))
        print_notes([f"New rows in the list {name!r}: {added:,}."])
    return open_list(name)


def _read(path: Path, column: str | None, sheet: str | None = None) -> "QuestionList":
    from dqi_core.duplicates.reading import read_list

    questions = read_list(path, column, sheet)
    print_notes([f"{path.name}: {note}" for note in questions.notes])
    return questions


def _report_groups(groups: "Groups", known: str | None, *, as_json: bool, in_full: bool) -> None:
    shared = groups.sizes[groups.sizes > 1]
    scores = groups.scores_against(known) if known else None
    if as_json:
        counts = {"questions": groups.sizes.sum(), "groups": len(shared), "kept": len(groups.sizes)}
        print_json({k: int(n) for k, n in counts.items()} | {"pairwise": scores and asdict(scores)})
        return
    print_line(groups.summary())
    if scores and known:
        print_line(scores.sentence(known))
    for number in shared.index[: _SHOWN_GROUPS * in_full].tolist():
        print_line()
        print_line(f"Group {number}: {shared[number]:,} questions")
        members = groups.members_of(number).head(_SHOWN_MEMBERS)
        for member, p in zip(members.index.tolist(), members["p"], strict=True):
            print_line(f"  {probability(p) if p >= 0 else '':6} {groups.questions.texts[member]}")
    if in_full and len(shared):
        print_notes(["To get every question with its group, add -o OUT.csv."])


def _report_matches(table: "pd.DataFrame", *, as_json: bool, in_full: bool) -> None:
    matched, usable = table[table["match"] != ""], int((table["problem"] == "").sum())
    if as_json:
        print_json({"questions": usable, "matched": len(matched)})
        return
    print_line(f"Questions with a duplicate in the other file: {len(matched):,} of {usable:,}.")
    if in_full and len(matched):
        shown = matched.head(_SHOWN_MATCHES)
        rows = zip(shown["question"], shown["match"], map(probability, shown["p"]), strict=True)
        print_table("", ["question", "match", "p"], rows)
        print_notes(["To get every question with its match, add -o OUT.csv."])
