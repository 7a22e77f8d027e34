"""Any ordinary file of question pairs, as one table with an account of its oddities."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.language import language_note
from dqi_core.pairs.columns import FOR_LISTS, QUESTIONS, ColumnChoice, find_columns
from dqi_core.pairs.containers import sheets_in
from dqi_core.pairs.files import decode, load, read_grid
from dqi_core.pairs.grid import Grid, Row, check_rows
from dqi_core.pairs.header import take_header
from dqi_core.pairs.labels import in_usual_words, label_names
from dqi_core.pairs.layouts import as_plain_table
from dqi_core.pairs.table import Findings, fit_rows, pair_table, text_columns, with_escapes_noted

_GUESS = ColumnChoice()


@dataclass(frozen=True)
class PairFile:
    """The pairs that were read from a file, and how they were read."""

    table: pd.DataFrame
    """question1, question2, label and problem, then the file's other columns as text."""
    columns: dict[str, str]
    """The file's name for question1, question2 and, if it has one, label."""
    notes: list[str]
    """A sentence for each oddity of the file, then for each problem row."""
    classes: Sequence[str] = ()
    """The labels' own words, if the user had to say which of them means duplicate."""

    @property
    def account(self) -> str:
        """A sentence that says which columns were read."""
        sources = ", ".join(f"{role} from “{column}”" for role, column in self.columns.items())
        return f"Read {sources}."


def read_pairs(path: Path, *, columns: ColumnChoice = _GUESS) -> PairFile:
    """One row for each pair in the file, in order. docs/files.md has the rules."""
    grid = table_in(path, columns)
    with naming(path):
        return pairs_in(grid, columns)


def table_in(
    path: Path,
    choice: ColumnChoice = _GUESS,
    also_chosen: Iterable[str | None] = (),
    *,
    as_list: bool = False,
) -> Grid:
    """The first step of every import: a file's rows, under their names, in a plain layout.

    `also_chosen` are the names of other columns that the user gave, which help to find the header.
    `as_list` says that the file should have one question in a row, and may be plain lines."""
    with naming(path):
        grid = read_grid(path, choice.sheet, as_list=as_list)
        if grid.rows:
            take_header(grid, choice, also_chosen, as_list=as_list)
        check_rows(len(grid.rows))
        return as_plain_table(grid, choice, as_list=as_list)


def sheet_names(path: Path) -> list[str]:
    """The sheets of a workbook, or the files in an archive. Any other file has none."""
    with naming(path):
        return sheets_in(load(path))


def read_lines(path: Path, warn: Callable[[str], None] | None = None) -> list[str]:
    """A text file's lines, blank ones too, without their endings."""
    with naming(path):
        text = decode(load(path), warn)
    # Not str.splitlines, which also cuts at form feeds and U+2028.
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def names_in(header: Row) -> list[str]:
    """A name for each column: its heading, or else its number."""
    return [name.strip() or f"column {number}" for number, name in enumerate(header, 1)]


def pairs_in(grid: Grid, choice: ColumnChoice) -> PairFile:
    """The pairs among rows of text, whether those came from a file or from a DataFrame."""
    grid, findings = grid.copy(), Findings()
    header = _header(grid, choice)
    fit_rows(grid, header, findings)
    names = names_in(header)
    roles = find_columns(grid, names, choice)
    cells = text_columns(grid, len(names))
    others = [
        (names[index], column)
        for index, column in enumerate(cells)
        if index not in roles.values() and (header[index].strip() or column.str.strip().any())
    ]
    chosen = {role: cells[index] for role, index in roles.items()}
    classes: list[str] = []
    # In a plain file, a column of other words may be no labels at all, and a note says so.
    if "label" in chosen and (grid.tool or choice.positive):
        chosen["label"], classes, notes = in_usual_words(chosen["label"], choice.positive)
        grid.notes += notes
    questions = with_escapes_noted([chosen[role] for role in QUESTIONS], grid, decode=choice.decode)
    table = pair_table(
        chosen | dict(zip(QUESTIONS, questions, strict=True)), others, grid, findings
    )
    sources = {role: names[index] for role, index in roles.items()}
    return PairFile(table, sources, grid.notes + findings.sentences(grid), classes)


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Begin the message of any fault with the name of the file."""
    try:
        yield
    except DqiError as error:
        error.args = (f"{Path(path).name or path}: {error}",)  # it keeps its class
        raise


def _header(grid: Grid, choice: ColumnChoice) -> Row:
    header = take_header(grid, choice) if grid.rows else ()
    if not grid.rows:
        raise DqiError("The file has no pairs in it. Add a row for each pair, or export it again.")
    if len(header) < 2:
        raise DqiError(
            "The file has only one column, and a pair needs two. Put the questions side by side, "
            "separated by a comma, a tab, a semicolon or |. " + FOR_LISTS
        )
    check_rows(len(grid.rows))
    return header


@dataclass(frozen=True)
class Preview:
    """The same for pairs, labels and predictions, so that one page and one command show it."""

    summary: str  # how much the file brings
    account: str  # which columns were read, and how the rows were matched
    rows: pd.DataFrame  # as they would be stored
    settings: Mapping[str, str]  # what was chosen or guessed, by the name of the command's option
    warnings: list[str]  # signs that the reading may be wrong
    notes: list[str]
    classes: Sequence[str] = ()  # among which the user can name the one that means duplicate


def preview_of(file: PairFile) -> Preview:
    """The preview of a file of pairs."""
    table = file.table
    labels, problems = table["label"], int((table["problem"] != "").sum())
    ones, zeros = (labels == 1).sum(), (labels == 0).sum()
    summary = (
        f"{len(table):,} {'pair' if len(table) == 1 else 'pairs'}: {ones:,} labelled duplicate, "
        f"{zeros:,} not duplicate, and {len(table) - ones - zeros:,} with no label."
    )
    if problems:
        summary += f" {problems:,} of them will be kept but cannot be scored."
    rows = table.assign(label=label_names(labels)).drop(columns=[] if problems else ["problem"])
    warnings = language_notes(table)
    return Preview(summary, file.account, rows, file.columns, warnings, file.notes, file.classes)


def language_notes(table: pd.DataFrame) -> list[str]:
    """A warning if the questions do not seem to be English, and otherwise nothing."""
    note = language_note([text for side in QUESTIONS for text in table[side].tolist()])
    return [note] if note else []
