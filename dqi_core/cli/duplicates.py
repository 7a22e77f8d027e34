"""`dqi find`, `dqi ask`, `dqi serve` and `dqi lists`."""

import os
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import prefixed
from dqi_core.base.paths import check_output, write_file
from dqi_core.base.read_only import is_read_only
from dqi_core.base.wording import count, probability
from dqi_core.cli import options
from dqi_core.cli.output import (
    TerminalProgress,
    print_frame,
    print_json,
    print_line,
    print_notes,
    print_table,
)

if TYPE_CHECKING:
    from dqi_core.duplicates.find import FoundGroups
    from dqi_core.duplicates.index import QuestionIndex
    from dqi_core.duplicates.lookup import FoundMatches
    from dqi_core.duplicates.questions import QuestionList
    from dqi_core.pipeline.pipeline import Pipeline

app = Typer()

_SHOWN_GROUPS, _SHOWN_MEMBERS, _SHOWN_MATCHES, _SHOWN_CONFUSIONS = 10, 5, 20, 5
File = Annotated[Path | None, Argument(help="One question a line, any table, or a saved .index.")]
Column = Annotated[str | None, Option(help="The questions' column, by name or by number from 1.")]
Strictness = Annotated[
    float | None,
    Option("--strictness", "--threshold", help="Duplicates have a probability above this."),
]
KnownGroups = Annotated[
    str | None,
    Option(help="The column that says which questions share an answer, or none to ignore it."),
]
Encoder = Annotated[
    str | None, Option(help="A registered bi-encoder, to find the nearest questions with.")
]
Candidates = Annotated[
    int | None, Option(help="How many of a question's nearest may be scored. By default 5.")
]
KeptList = Annotated[str | None, Option("--list", help="A list in the workspace.")]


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
    keep_one: Annotated[
        bool, Option("--keep-one", help="Drop the repeats and the sure duplicates, and list them.")
    ] = False,
    known_groups: KnownGroups = None,
    encoder: Encoder = None,
    candidates: Candidates = None,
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
    from dqi_core.duplicates import find as grouping
    from dqi_core.duplicates.lookup import look_up
    from dqi_core.duplicates.review import keep_pairs as keep_as_data_set
    from dqi_core.duplicates.saved_search import search_and_save
    from dqi_core.pairs.writing import WRITERS

    pipeline = _pipeline(preset=preset, gbdt=gbdt, neural=neural, model=model, alpha=alpha)
    chosen = _settings(pipeline, strictness, known_groups, encoder, candidates)
    if output:
        check_output(output, tuple(WRITERS), [file, against])
    if against and (keep_one or keep_pairs):
        raise DqiError("--against makes no groups. Drop it, or the options that are about groups.")
    if keep_pairs and not name:
        raise DqiError("The data set is named after its list, so --keep-pairs needs --list NAME.")
    _check_source(file, name)
    progress = TerminalProgress()

    if against:
        with prefixed("against-"):
            index = _index(against, None, against_column, against_sheet, against_header, chosen)
        matches = look_up(index, _questions(file, name, column, sheet, header), progress)
        print_notes(matches.notes)
        table = matches.table
        if as_json:
            print_json(matches.to_dict())
        else:
            _print_matches(matches, index, in_full=not output)
    else:
        index = _index(file, name, column, sheet, header, chosen)
        searched = search_and_save(index, progress) if name else None
        found = grouping.find(index, progress, candidates=searched)
        print_notes(found.notes)
        table = found.kept if keep_one else found.table
        if as_json:
            print_json(found.to_dict(with_dropped=keep_one))
        else:
            _print_groups(found, in_full=not (output or keep_one))
            if keep_one:
                _print_dropped(found)
        if name and keep_pairs:
            info = keep_as_data_set(name, found, replace=replace, preset=preset)
            pairs = sum(info.splits.values())
            print_notes([f"Kept {pairs:,} pairs as the data set {info.name!r}."])
    if output:
        write_file(output, WRITERS[output.suffix.lower()](table))
        print_notes([f"Wrote {len(table):,} rows to {output}."])


@app.command()
def ask(
    question: str,
    file: File = None,
    name: KeptList = None,
    column: Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    strictness: Strictness = None,
    known_groups: KnownGroups = None,
    encoder: Encoder = None,
    candidates: Candidates = None,
    preset: options.Preset = None,
    model: options.Model = None,
    as_json: options.Json = False,
) -> None:
    """Has this been asked? Show a question's best matches in a file or in a kept list."""
    from dqi_core.comparison.compare import check_questions
    from dqi_core.duplicates import matches

    _check_source(file, name, only_one=True)
    check_questions(question)
    pipeline = _pipeline(preset=preset, model=model)
    chosen = _settings(pipeline, strictness, known_groups, encoder, candidates)
    index = _index(file, name, column, sheet, header, chosen)
    answer = matches.ask(index, question)
    notes = index.questions.cautions + answer.notes
    print_notes(notes)
    explained = answer.explained()
    if as_json:
        print_json([match._asdict() | {"notes": notes} for match in explained])
        return
    print_line(answer.heading)
    for match in explained:
        group = f" [{match.group}]" if match.group else ""
        print_line(f"{match.verdict}, {probability(match.confidence)}: {match.match}{group}")
        print_line(f"  {match.reason}")


@app.command()
def serve(
    file: File = None,
    name: KeptList = None,
    port: Annotated[int, Option(min=1, max=65535, help="The port.")] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. On any but loopback, changes need a token.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(help="Another name by which clients reach this machine.")
    ] = None,
    read_only: Annotated[bool, Option("--read-only", help="Refuse every change.")] = False,
    column: Column = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    strictness: Strictness = None,
    known_groups: KnownGroups = None,
    encoder: Encoder = None,
    candidates: Candidates = None,
    preset: options.Preset = None,
    model: options.Model = None,
) -> None:
    """Answer "has this been asked?" over HTTP, from a file or a kept list."""
    import uvicorn

    from dqi_core.duplicates.lists import BUILT_IN
    from dqi_core.duplicates.service import ServedIndex, licence_notes, make_app, warm_up
    from dqi_core.duplicates.service_guard import Access

    _check_source(file, name, only_one=True)
    pipeline = _pipeline(preset=preset, model=model)
    chosen = _settings(pipeline, strictness, known_groups, encoder, candidates)
    with _reserved(host, port) as listener:
        index = _index(file, name, column, sheet, header, chosen)
        warm_up(index, TerminalProgress())
        served = ServedIndex(index, None if name == BUILT_IN else name)
        access = Access.on(
            host,
            other_names=allow_host or (),
            read_only=read_only or is_read_only(),
            token=os.environ.get("DQI_TOKEN"),
        )
        print_notes(index.questions.cautions)
        print_notes(licence_notes(index))
        listener.listen()
        address = f"[{host}]" if ":" in host else host
        print(f"Serving {count(len(index), 'question')} at http://{address}:{port}", flush=True)
        if access.token:
            print(f"Changes need this token: {access.token}", flush=True)
        config = uvicorn.Config(make_app(served, access), log_level="warning", ws="none")
        uvicorn.Server(config).run([listener])


@app.command()
def lists(
    remove: Annotated[str | None, Option(help="Remove this list. It can be restored.")] = None,
    undo: Annotated[
        str | None, Option(help="Take back this list's last addition or removal of questions.")
    ] = None,
) -> None:
    """Show the lists of questions in the workspace."""
    from dqi_core.duplicates.lists import list_names, open_list, remove_list, undo_change

    if undo is not None:
        undo_change(undo)
    if remove is not None:
        remove_list(remove)
    rows = [(name, f"{len(open_list(name).table):,}") for name in list_names()]
    print_table("Lists", ["name", "questions"], rows)


def _pipeline(**choices: Any) -> "Pipeline | None":
    """None if nothing was chosen, so that a saved index keeps its own models."""
    from dqi_core import Pipeline

    return Pipeline(**choices) if any(value is not None for value in choices.values()) else None


def _settings(
    pipeline: "Pipeline | None",
    strictness: float | None,
    known_groups: str | None,
    encoder: str | None,
    candidates: int | None,
) -> dict[str, Any]:
    """The fields of `Settings` that were given. They are checked before a list is changed."""
    from dqi_core.duplicates.index import Settings

    given = {"pipeline": pipeline, "strictness": strictness, "known_groups": known_groups}
    given |= {"encoder": encoder, "candidates": candidates}
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    Settings(**chosen)
    return chosen


def _check_source(file: Path | None, name: str | None, *, only_one: bool = False) -> None:
    if file is None and name is None:
        raise DqiError("Give a file of questions, or --list NAME for a list in the workspace.")
    if only_one and file and name:
        raise DqiError("Give a file or --list NAME, not both.")


def _index(
    file: Path | None,
    name: str | None,
    column: str | None,
    sheet: str | None,
    header: bool | None,
    chosen: dict[str, Any],
) -> "QuestionIndex":
    """The index of a saved .index, of any other file, or of a kept list."""
    from dqi_core.duplicates.index import QuestionIndex, Settings
    from dqi_core.duplicates.index_file import SUFFIX, load_index
    from dqi_core.duplicates.review import labels_of

    if file and not name and file.suffix.lower() == SUFFIX:
        loaded = load_index(file, chosen, TerminalProgress())
        print_notes(loaded.notes)
        return loaded.index
    questions = _questions(file, name, column, sheet, header)
    labels = labels_of(name, questions) if name else []
    return QuestionIndex.of(questions, Settings(**chosen), TerminalProgress(), labels)


def _questions(
    file: Path | None, name: str | None, column: str | None, sheet: str | None, header: bool | None
) -> "QuestionList":
    """A file's questions, or a kept list's once the file has been added to it."""
    from dqi_core.duplicates.index_file import SUFFIX
    from dqi_core.duplicates.lists import add_to_list, list_names, open_list
    from dqi_core.duplicates.reading import read_list

    if file and file.suffix.lower() == SUFFIX:
        raise DqiError(f"{file} is a saved index. Here, give the file of its questions.")
    if file:
        questions = read_list(file, column, sheet, header)
        if name is None:
            return questions
        notes, existed = list(questions.notes), name in list_names()
        addition = add_to_list(name, questions, note=notes.append)
        notes.append(f"Added to the list {name!r}. {addition.summary()}")
        if existed and (addition.added or addition.updated):
            notes.append(f"To take this back, run `dqi lists --undo {name}`.")
        print_notes(notes)
    assert name is not None
    return open_list(name)


def _reserved(host: str, port: int) -> socket.socket:
    """Take the port before the models load, so that a mistake in the address shows at once."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if os.name == "posix":  # so that a restart need not wait for the old connections to expire
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise DqiError(
            f"The service cannot listen on {host}, port {port} ({error.strerror}). "
            "Choose another --port or --host."
        ) from None
    return listener


def _print_groups(found: "FoundGroups", *, in_full: bool) -> None:
    groups, column = found.groups, found.index.known_column
    shared = groups.sizes[groups.sizes > 1]
    print_line(found.summary())
    if found.pairwise and column:
        print_line(found.pairwise.sentence(column))
    for number in shared.index[: _SHOWN_GROUPS if in_full else 0].tolist():
        print_line()
        print_line(f"Group {number}: {shared[number]:,} questions")
        members = groups.members_of(number).head(_SHOWN_MEMBERS)
        for member, p in zip(members.index.tolist(), members["p"], strict=True):
            print_line(f"  {probability(p) if p >= 0 else '':6} {groups.questions.texts[member]}")
    if in_full and len(shared):
        print_notes(["To get every question with its group, add -o OUT.csv."])


def _print_dropped(found: "FoundGroups") -> None:
    """Each question that stays for others, and below it those others."""
    for kept, dropped in found.dropped.groupby("kept", sort=False):
        print_line()
        print_line(f"Kept: {kept}")
        for question, rows in dropped.groupby("question", sort=False):
            p = rows["p"].iloc[0]
            score = f" ({probability(p)})" if p >= 0 else ""
            times = f" ×{len(rows):,}" if len(rows) > 1 else ""
            print_line(f"  Dropped{score}{times}: {question}")


def _print_matches(found: "FoundMatches", index: "QuestionIndex", *, in_full: bool) -> None:
    matched, usable = found.matched, found.to_dict()["questions"]
    print_line(f"Questions with a duplicate in the other file: {len(matched):,} of {usable:,}.")
    if scores := found.scores:
        cut = index.settings.cut
        print_line(scores.summary(cut))
        print_frame("", scores.cells(cut))
        print_line(scores.about_the_best_cut())
        if len(confused := scores.confused(cut).head(_SHOWN_CONFUSIONS)):
            print_frame("The answers that are most often confused", confused.astype(str))
    elif in_full and len(matched):
        shown = matched[["question", "match", "p", "verdict"]].head(_SHOWN_MATCHES)
        print_frame("", shown.assign(p=shown["p"].map(probability)))
    if in_full and len(matched):
        print_notes(["To get every question with its match, add -o OUT.csv."])
