"""Matching a table's rows to a data set's pairs: on their questions, on an id, or by position.

A file's id may be the data set's, or just its own count of its rows. Each way that fits is tried,
and if two of them give different pairs, the user is asked.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import option
from dqi_core.base.ids import pair_id
from dqi_core.pairs.columns import (
    CAUSE_NAMES,
    NO_COLUMN,
    NOTE_NAMES,
    QUESTIONS,
    RESERVED_COLUMNS,
    ColumnChoice,
    ambiguous,
    chosen_column,
    chosen_columns,
    holds_prose,
    is_id_name,
    listed,
    mostly_ask,
    name_key,
    named_questions,
)
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.reading import names_in
from dqi_core.pairs.split import ALL, SPLITS
from dqi_core.pairs.table import Findings, Texts, decoded, fit_rows, text_columns

_USUAL_IDS = ("pairid", "id", "testid", "idx", "index", "rowid")

_ROW_NUMBER = re.compile(r"index|idx|row|rownumber|line|n|no|column1|unnamed0|indexlevel0")

_EXAMPLES = 3


@dataclass(frozen=True)
class RowChoice:
    """What the user says about how a table's rows belong to a data set's pairs."""

    id: str | None = None  # the file's column, or "none" to go by position
    data_id: str | None = None  # the data set's column, if it has another name
    split: str | None = None  # whose pairs the rows are, if they go by position


class Match(NamedTuple):
    """The pair of each row, by one way of matching."""

    pair_ids: Texts
    how: str  # completes "The rows are matched …"
    roles: dict[str, str]
    option: str = ""  # by which the user chooses this way


def _plain_ids(ids: Texts) -> Texts:
    """Ids as they compare, whatever a spreadsheet made of them."""
    return ids.str.normalize("NFKC").str.strip().str.removesuffix(".0")


def _question_columns(
    grid: Grid, names: Sequence[str], choice: ColumnChoice, pairs: pd.DataFrame
) -> list[str]:
    """The two, one or no columns that hold questions: as chosen, else by name, else by content."""
    found = chosen_columns(grid, names, choice)
    found |= named_questions(grid, names, found)
    settled = [names[found[role]] for role in QUESTIONS if role in found]
    if len(settled) == 2:
        return settled
    remarks = (*NOTE_NAMES, *CAUSE_NAMES)
    free = (i for i, name in enumerate(names) if i not in found.values())
    samples = {names[i]: grid.sample(i) for i in free if name_key(names[i]) not in remarks}
    prose = {name: cells for name, cells in samples.items() if holds_prose(cells)}
    if not prose:
        return settled
    ours = {_loose(question) for side in QUESTIONS for question in pairs[side].tolist()}
    known = [name for name, cells in prose.items() if not ours.isdisjoint(map(_loose, cells))]
    asking = [name for name, cells in prose.items() if mostly_ask(cells)]
    likely = settled + (known if len(settled + known) >= 2 else list(dict.fromkeys(known + asking)))
    if len(likely) > 2:
        raise ambiguous("questions", likely, f"{option('question1')} and {option('question2')}")
    return likely or [name for name in prose if name_key(name) == "text"]


def _pair_ids_of(first: Texts, second: Texts, pairs: pd.DataFrame) -> Texts:
    """The pair that has each row's two questions, in either order."""
    ids = pd.Series(map(pair_id, first, second), first.index, dtype=str)
    ids = ids.where(ids.isin(pairs["pair_id"]))
    if ids.isna().any():  # a model's pipeline may have trimmed the texts, or lowered their case
        distinct = pairs[~pairs["pair_id"].isin(ids)].drop_duplicates("pair_id")
        keys = list(map(_loose_pair, *(distinct[side] for side in QUESTIONS)))
        known = pd.Series(distinct["pair_id"].to_numpy(), pd.Index(keys, dtype=str))
        loose = pd.Series(map(_loose_pair, first, second), first.index, dtype=str)
        ids = ids.fillna(loose.map(known[~known.index.duplicated(keep=False)]).astype(str))
    return ids


def _contradicts(cells: Texts, pair_ids: Texts, pairs: pd.DataFrame) -> "pd.Series[bool]":
    """Where a row has a text and a pair, and neither of the pair's questions is in that text."""
    own = (
        pairs.drop_duplicates("pair_id")
        .set_index("pair_id")
        .reindex(pair_ids)
        .fillna(dict.fromkeys(QUESTIONS, ""))
    )
    rows = zip(map(_loose, cells), own["question1"], own["question2"], strict=True)
    differs = [
        bool(text) and _loose(a) not in text and _loose(b) not in text for text, a, b in rows
    ]
    return pd.Series(differs, cells.index)


def _loose(question: str) -> str:
    return "".join(decoded(question).casefold().split())


def _loose_pair(*questions: str) -> str:
    return "\n".join(sorted(map(_loose, questions)))


def _match_without_texts(
    cells: pd.DataFrame, pairs: pd.DataFrame, choice: RowChoice, never: Collection[str]
) -> Match:
    """Match on the chosen id, or in the one way that fits. No column in `never` is an id."""
    column = _id_column(cells, pairs, choice, never)
    if column is None:
        ways = _by_position(cells.index, pairs, choice.split)
    elif choice.data_id or (choice.id and _namesake(column, pairs)):
        return _on_id(cells[column], pairs, _data_column(column, pairs, choice))
    else:
        ways = _ways_with(cells[column], pairs, choice)
    if not ways:
        raise _no_way(len(cells), column, pairs)
    distinct = {tuple(way.pair_ids.fillna("")): way for way in reversed(ways)}
    if len(distinct) > 1:
        options = "; or ".join(f"{way.how} ({way.option})" for way in reversed(distinct.values()))
        raise DqiError(f"The rows could be matched in ways that differ. Choose one: {options}.")
    return ways[0]


def _second_opinion(
    cells: pd.DataFrame, pairs: pd.DataFrame, choice: RowChoice, never: Collection[str]
) -> Match | None:
    """What the ids say in a file that has the questions too, if the data set has those ids."""
    if choice.id not in (None, NO_COLUMN):
        return _match_without_texts(cells, pairs, choice, never)
    names = sorted((n for n in cells.columns if n not in never and is_id_name(n)), key=_rank)
    for name in names:
        if ours := _namesake(name, pairs):
            with suppress(DqiError):  # it is not an id of pairs after all
                return _on_id(cells[name], pairs, ours)
    return None


def data_id_columns(pairs: pd.DataFrame) -> list[str]:
    """The data set's own columns, any of which may be an id."""
    return [name for name in pairs.columns if name not in (*RESERVED_COLUMNS, "split")]


def _id_column(
    cells: pd.DataFrame, pairs: pd.DataFrame, choice: RowChoice, never: Collection[str]
) -> str | None:
    names = list(cells.columns)
    if choice.id:
        return None if choice.id == NO_COLUMN else names[chosen_column("id", choice.id, names)]
    free = [name for name in names if name not in never]
    if named := [name for name in free if is_id_name(name)]:
        return min(named, key=lambda name: (not _namesake(name, pairs), _rank(name)))
    distinct = [name for name in free if len(cells) > 2 and cells[name].is_unique]
    found = (n for n in distinct if _row_numbers(cells[n]) is not None or _holders(cells[n], pairs))
    return next(found, None) if len(names) > 1 else None


def _ways_with(ids: Texts, pairs: pd.DataFrame, choice: RowChoice) -> list[Match]:
    """The ways to read a column that may be an id of the data set's, or a count of rows."""
    namesake, numbers = _namesake(str(ids.name), pairs), _row_numbers(ids)
    counts_up = _is_count(ids)
    in_order = _by_position(ids.index, pairs, choice.split) if counts_up else []
    in_order = [way._replace(roles=way.roles | {"id": str(ids.name)}) for way in in_order]
    if choice.split and (counts_up or numbers is not None):
        return (
            in_order if counts_up or numbers is None else _by_number(numbers, pairs, choice.split)
        )
    if namesake:
        on_id = _on_id(ids, pairs, namesake)
        covers_all = len(ids) == len(pairs) and on_id.pair_ids.notna().all()
        return [on_id] if covers_all or not in_order else [on_id, *in_order]
    on_others = [_on_id(ids, pairs, name) for name in _holders(ids, pairs)]
    if choice.id and on_others:
        return on_others
    if counts_up:  # such numbers are among any data set's ids, so alone they prove nothing
        return in_order + on_others if in_order and numbers is None else in_order
    return on_others + ([] if numbers is None else _by_number(numbers, pairs, choice.split))


def _on_id(ids: Texts, pairs: pd.DataFrame, ours: str) -> Match:
    known = pd.Series(pairs["pair_id"].to_numpy(), _plain_ids(pairs[ours]))
    known = known[known.index != ""]
    if not known.index.is_unique and (known.groupby(level=0).nunique() > 1).any():
        raise DqiError(
            f"In the data set, {ours!r} has the same value for different pairs, so it cannot "
            f"be an id. Name another column with {option('id')}, or add the two questions to the "
            "file."
        )
    found = _plain_ids(ids).map(known[~known.index.duplicated()]).astype(str)
    how = f"on the file's “{ids.name}” and the data set's “{ours}”"
    return Match(found, how, {"id": str(ids.name), "data_id": ours}, option("data_id", ours))


def _no_way(rows: int, column: str | None, pairs: pd.DataFrame) -> DqiError:
    sizes = ", ".join(f"{(pairs['split'] == split).sum():,} {split}" for split in SPLITS)
    if column is None:
        return DqiError(
            f"The file has neither the questions nor an id, and its {rows:,} rows cannot be "
            f"matched by position: the data set has {len(pairs):,} pairs ({sizes}). Add the two "
            f"questions or an id to the file, or check {option('data')}."
        )
    return DqiError(
        f"The data set has no column {column!r} to match the file's {rows:,} rows on; it has "
        f"{len(pairs):,} pairs ({sizes}). Name its column of ids with {option('data_id')} (its "
        f"columns: {', '.join(map(repr, data_id_columns(pairs))) or 'none'}), go by position with "
        f"{option('id', NO_COLUMN)}, or add the two questions to the file."
    )


def _data_column(column: str, pairs: pd.DataFrame, choice: RowChoice) -> str:
    if found := _namesake(choice.data_id or column, pairs):
        return found
    raise unknown("column of the data set", str(choice.data_id), data_id_columns(pairs))


def _namesake(name: str, pairs: pd.DataFrame) -> str | None:
    keys = {name_key(column): column for column in reversed(data_id_columns(pairs))}
    # The import gives a file's own pair_id the suffix _original.
    return keys.get(name_key(name)) or keys.get(name_key(f"{name}_original"))


def _holders(ids: Texts, pairs: pd.DataFrame) -> list[str]:
    """The data set's columns that have another value for each pair, and most of these ids."""
    columns = {
        name: _plain_ids(pairs[name]) for name in data_id_columns(pairs) if pairs[name].is_unique
    }
    return [name for name, ours in columns.items() if _plain_ids(ids).isin(ours).mean() > 0.9]


def _rank(name: str) -> int:
    key = name_key(name)
    return _USUAL_IDS.index(key) if key in _USUAL_IDS else len(_USUAL_IDS)


def _by_position(places: pd.Index, pairs: pd.DataFrame, split: str | None) -> list[Match]:
    """A match for the whole data set, and for each split, that has as many pairs as the file."""
    if split not in (None, ALL, *SPLITS):
        raise unknown("split", str(split), (ALL, *SPLITS))
    ways = []
    for name in [split] if split else (ALL, *SPLITS):
        part = pairs if name == ALL else pairs[pairs["split"] == name]
        if len(part) != len(places):
            part = part[part["problem"] == ""]  # a script may have dropped the empty questions
        if len(part) == len(places):
            whose = "the data set" if name == ALL else f"the {name} split"
            how = f"by position, taking them for the {len(part):,} pairs of {whose} in order"
            found = pd.Series(part["pair_id"].to_numpy(), places, dtype=str)
            ways.append(Match(found, how, {"split": name}, option("split", name)))
    return ways


def _by_number(numbers: "pd.Series[int]", pairs: pd.DataFrame, split: str | None) -> list[Match]:
    """Rows that were shuffled or sampled, and kept their numbers from 0."""
    roles, how = {"id": str(numbers.name)}, f"by position, with the row numbers in “{numbers.name}”"
    if numbers.max() == len(numbers) - 1 and (
        ways := _by_position(numbers.sort_values().index, pairs, split)
    ):
        return [Match(w.pair_ids[numbers.index], how, roles, w.option) for w in ways]
    if numbers.max() >= len(pairs):
        return []
    found = pd.Series(pairs["pair_id"].to_numpy()[numbers], numbers.index, dtype=str)
    return [Match(found, how, roles, option("split", ALL))]


def _row_numbers(ids: Texts) -> "pd.Series[int] | None":
    """The column as numbers, if it is headed as rows' numbers are, and each comes once."""
    is_headed_so = _ROW_NUMBER.fullmatch(name_key(str(ids.name)))
    fits = is_headed_so and ids.is_unique and _plain_ids(ids).str.fullmatch("[0-9]{1,9}").all()
    return _plain_ids(ids).astype(int) if fits else None


def _is_count(ids: Texts) -> bool:
    """Whether the column just counts the rows, from 0 or from 1."""
    numbers = pd.to_numeric(_plain_ids(ids), errors="coerce").to_numpy(float, na_value=np.nan)
    return numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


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
    questions = _question_columns(grid, names, choice, pairs)
    if len(questions) == 2:
        match = _on_texts(cells, questions, pairs, rows, grid)
    else:
        match = _match_without_texts(cells, pairs, rows, {*questions, *grid.bookkeeping})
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
    found = _pair_ids_of(cells[questions[0]], cells[questions[1]], pairs)
    roles = dict(zip(QUESTIONS, questions, strict=True))
    how = f"on the questions in “{questions[0]}” and “{questions[1]}”"
    by_id = _second_opinion(cells.drop(columns=[*questions]), pairs, rows, grid.bookkeeping)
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
    differs = _contradicts(cells, match.pair_ids, pairs)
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
