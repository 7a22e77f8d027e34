"""Which of a data set's pairs each row of a table means."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.columns import NO_COLUMN, QUESTIONS, ColumnChoice, chosen_column, listed
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.match import (
    Match,
    RowChoice,
    contradicts,
    match_without_texts,
    pair_ids_of,
    question_columns,
    second_opinion,
)
from dqi_core.pairs.reading import names_in
from dqi_core.pairs.table import Findings, Texts, fit_rows, text_columns

_EXAMPLES = 3


@dataclass(frozen=True)
class KeyedFile:
    """A table's cells beside the pair that each row means."""

    grid: Grid
    cells: pd.DataFrame
    """The file's columns as text, indexed by each row's place, such as "Line 7"."""
    pair_ids: Texts
    """Missing where the data set has no such pair."""
    roles: dict[str, str]
    """What the rows were matched on: any of question1, question2, id, data_id and split."""
    matching: str
    """A sentence that says how the rows were matched."""
    notes: list[str]

    def column(self, chosen: str, option: str) -> str:
        """The name of the column that the user gave for `--option`."""
        return str(self.cells.columns[chosen_column(option, chosen, list(self.cells.columns))])

    @property
    def free_columns(self) -> list[str]:
        """Those that may hold scores or labels."""
        used = {*map(self.roles.get, (*QUESTIONS, "id")), *self.grid.bookkeeping}
        return [name for name in self.cells.columns if name not in used]

    def sample(self, column: str) -> list[str]:
        """A sample of the cells in the column of that name."""
        return self.grid.sample(list(self.cells.columns).index(column))

    @property
    def columns(self) -> str:
        """All of them with their numbers, for a message."""
        return listed(list(self.cells.columns))

    def no_match(self, data: str) -> DqiError:
        """The error for a file in which no row is a pair of the data set."""
        cure = f"Check {option('data')}"
        if "question1" in self.roles:
            cure += f", or if the questions were changed, name a column of ids with {option('id')}"
        return DqiError(f"No row is a pair of data set {data!r}. {self.matching} {cure}.")


def keyed_file(grid: Grid, pairs: pd.DataFrame, choice: ColumnChoice, rows: RowChoice) -> KeyedFile:
    """Match the rows to `pairs` on the two questions, or else on an id, or else by position."""
    if not grid.rows:
        raise DqiError("The file has no rows in it. Export it again.")
    grid, findings, header = grid.copy(), Findings(), grid.names or ()
    fit_rows(grid, header, findings)
    names = _distinct(names_in(header))
    cells = pd.DataFrame(dict(zip(names, text_columns(grid, len(names)), strict=True)))
    cells.index = pd.Index(_distinct(map(grid.place, range(len(cells)))))
    questions = question_columns(grid, names, choice, pairs)
    if len(questions) == 2:
        match = _on_texts(cells, questions, pairs, rows, grid)
    else:
        match = match_without_texts(cells, pairs, rows, {*questions, *grid.bookkeeping})
        for column in questions:
            match = _confirmed(match, cells[column], pairs, grid, insisted=bool(rows.id))
    whole = ~pd.RangeIndex(len(cells)).isin(findings.shifted)
    sentence = f"The rows are matched {match.how}."
    notes = grid.notes + findings.sentences(grid)
    return KeyedFile(grid, cells[whole], match.pair_ids[whole], match.roles, sentence, notes)


def with_examples(what: str, examples: Sequence[str]) -> list[str]:
    """One sentence with a count and the first few cases, or none if there are no cases."""
    shown = "; ".join(example[:120] for example in examples[:_EXAMPLES])
    more = "; …" if len(examples) > _EXAMPLES else ""
    return [f"{what}: {len(examples):,} ({shown}{more})."] if len(examples) else []


def _on_texts(
    cells: pd.DataFrame, questions: list[str], pairs: pd.DataFrame, rows: RowChoice, grid: Grid
) -> Match:
    """Texts outrank ids. An id that the user names places only the rows with unknown texts."""
    found = pair_ids_of(cells[questions[0]], cells[questions[1]], pairs)
    roles = dict(zip(QUESTIONS, questions, strict=True))
    how = f"on the questions in “{questions[0]}” and “{questions[1]}”"
    by_id = second_opinion(cells.drop(columns=[*questions]), pairs, rows, grid.bookkeeping)
    if by_id is None:
        return Match(found, how, roles)
    differs = found.notna() & (found != by_id.pair_ids)
    what = f"Rows whose {by_id.roles['id']!r} disagrees with their questions, which decide"
    grid.notes[:0] = with_examples(what, list(found.index[differs]))
    if rows.id in (None, NO_COLUMN):
        return Match(found, how, roles)
    how += f", and where those are unknown {by_id.how}"
    return Match(found.fillna(by_id.pair_ids), how, roles | by_id.roles)


def _confirmed(
    match: Match, cells: Texts, pairs: pd.DataFrame, grid: Grid, *, insisted: bool
) -> Match:
    """Leave out the rows whose one column of text belongs to another pair than they matched."""
    differs = contradicts(cells, match.pair_ids, pairs)
    places = list(cells.index[differs])
    if 2 * len(places) <= match.pair_ids.count():
        grid.notes[:0] = with_examples(f"Rows whose {cells.name!r} is another pair's", places)
        return match._replace(pair_ids=match.pair_ids.mask(differs))
    fault = (
        f"If the rows are matched {match.how}, {len(places):,} of them have another text in "
        f"{cells.name!r} than their pair has ({places[0].lower()})."
    )
    if not insisted:
        raise DqiError(f"{fault} Put both questions in the file, each in its own column.")
    grid.notes.insert(0, fault)
    return match


def _distinct(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    found = []
    for name in names:
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found
