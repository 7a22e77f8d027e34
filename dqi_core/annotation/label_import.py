"""Labels from a table: anyone's plain list, or one of our exports with its times."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

import pandas as pd

from dqi_core.annotation.export import DATA_SET, WRITTEN_BY_EXPORT, check_of
from dqi_core.annotation.label_columns import label_columns_in
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.ids import digest
from dqi_core.pairs.columns import QUESTIONS, ColumnChoice
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.keyed.match import KeyedFile, RowChoice, keyed_file, with_examples
from dqi_core.pairs.labels import (
    LABEL_NAMES,
    LABEL_OF,
    in_usual_words,
    is_label,
    label_of,
    undecided,
)
from dqi_core.pairs.reading import PairFile, Preview, naming, pairs_in
from dqi_core.pairs.split import ALL
from dqi_core.workspace import journal
from dqi_core.workspace.datasets import (
    check_dataset_name,
    dataset_id,
    dataset_info,
    import_pairs,
    own_datasets,
    pairs_of,
    unchanged,
    with_ids,
)
from dqi_core.workspace.journal import Entry, Key
from dqi_core.workspace.judgements import JUDGEMENT, SETTLEMENT, Judgement, history
from dqi_core.workspace.locks import exclusively

_OWN = "the data set's label"
_FEWEST = 5  # labels, from which to judge that a person mostly disagrees

_PLAIN = "table-"  # begins the id of an entry from a table without times
_COMPARED = ("verdict", "note", "cause")


@dataclass(frozen=True)
class LabelRow:
    """One label as a table has it."""

    place: str
    key: Key
    body: dict[str, Any]
    time: str = ""  # an export gives the time, and a check by which an edit can be told
    check: str = ""


@dataclass(frozen=True)
class LabelFile:
    """People's labels for a data set, read and not yet stored."""

    data: str
    version: str  # of the data set, as it was when the file was read
    rows: list[LabelRow]
    annotators: list[str]
    preview: Preview
    grid: Grid
    other_data: str | None = None  # the name, perhaps "", if it is another data set's export
    new_pairs: PairFile | None = None  # if the data set is still to be made, from these


def read_labels(
    grid: Grid,
    data: str,
    who: str | None,
    columns: ColumnChoice,
    rows: RowChoice,
    *,
    annotators: str | None = None,
    create: bool = False,
) -> LabelFile:
    """A file that says whose labels it holds brings everyone's, or only `who`'s if they are among
    them. Of any other table, the labels become `who`'s. `annotators` names the column of people.

    With `create`, they are for a new data set of the file's own pairs, which `store_labels` makes.
    """
    new_pairs = _pairs_to_create(grid, data, columns) if create else None
    if new_pairs:
        version, pairs = "", with_ids(new_pairs.table).assign(split=ALL)
    else:
        version, pairs = dataset_info(data).version, pairs_of(data)
    with naming(grid.source):
        file = keyed_file(grid, pairs, columns, rows)
        found = label_columns_in(file, who, label=columns.label, annotators=annotators)
        texts, notes = _questions(file, pairs, typed_too=found.is_export), [*found.notes]
        if texts.empty:
            raise file.no_match(data)
        classes: list[str] = []
        if not found.is_export:
            column = found.settings["label"]
            labels, classes, reading = in_usual_words(file.cells[column], columns.positive)
            file.cells[column] = labels
            notes += reading
        unmatched = file.cells.index.difference(texts.index, sort=False)
        notes += with_examples("Rows that match no pair, left out", list(unmatched))
        read: list[LabelRow] = []
        for source in found.sources:
            key = Key("judgement" if source.who else "settlement", dataset_id(data), "", source.who)
            read += _rows(file, texts[texts.index.isin(source.places)], source.fields, key, notes)
        if not read:
            cure = f"Check {option('label')}."
            raise DqiError("There are no labels to import.", cure, *notes, *file.notes)
    latest = {row.key: row for row in read}
    overruled = [r.place for r in read if r.body["verdict"] != latest[r.key].body["verdict"]]
    notes += with_examples("Rows whose pair has another label further down, which holds", overruled)
    dated, remarks = _with_edits_dated(list(latest.values()), [] if create else _history(data))
    other = _other_data(file, data) if found.is_export else None
    people = sorted({key.who for key in latest} - {""})
    table = _label_table([(row.key, row.body) for row in latest.values()], pairs)
    target = f" for {data}" if other is None else ""
    preview = Preview(
        summary=f"The file has {len(latest):,} labels of {', '.join(people)}{target}.",
        account=f"{found.account} {file.matching}",
        rows=table,
        settings=file.roles | found.settings,
        warnings=_disagreement_warnings(table) if other is None else [_not_its(other, data)],
        notes=notes + remarks + file.notes,
        classes=classes,
    )
    return LabelFile(data, version, dated, people, preview, grid, other, new_pairs)


def store_labels(file: LabelFile) -> int:
    """Returns how many of the labels are new. The same file again changes nothing."""
    if file.other_data is not None:
        raise DqiError(
            "Nothing was imported.",
            advice(
                command=f"Name its own data set with {option('data')}, and add {option('create')} "
                "if that is not here."
            ),
        )
    with exclusively():
        if file.new_pairs:
            import_pairs(file.new_pairs, file.data, source=file.grid.source, replace=False)
        with unchanged(file.data, file.version) as id_:
            rows = [replace(row, key=row.key._replace(scope=id_)) for row in file.rows]
            return _store_rows(rows, file.data)


def _pairs_to_create(export: Grid, name: str, columns: ColumnChoice) -> PairFile:
    """The pairs in an export, for a data set in which its labels will have somewhere to go."""
    if taken := next((own for own in own_datasets() if own.lower() == name.lower()), None):
        raise DqiError(
            f"There is already a data set named {taken!r}.",
            advice(
                command=f"Choose another name, or leave out {option('create')} to add to that one.",
                page="Choose another name.",
            ),
        )
    check_dataset_name(name, replace=False)
    with naming(export.source):
        pairs = pairs_in(export, columns)
    ours = [column for column in pairs.table.columns if column.startswith(WRITTEN_BY_EXPORT)]
    return replace(pairs, table=pairs.table.drop(columns=ours))


def _other_data(export: KeyedFile, data: str) -> str | None:
    """The same pairs may be here under another name, so it is mainly the pairs that decide."""
    named = next(filter(None, export.cells.get(DATA_SET, [])), "")
    shared = export.pair_ids.notna().mean()
    return None if shared >= 0.5 or (shared and named == data) else named


def _not_its(other: str, data: str) -> str:
    whose = f"the data set {other!r}" if other not in ("", data) else "another data set"
    return f"This is an export of {whose}, and few or none of its pairs are in {data!r}."


def _questions(file: KeyedFile, pairs: pd.DataFrame, *, typed_too: bool) -> pd.DataFrame:
    """The questions of each row that has a pair. An export may hold typed pairs too."""
    known = pairs.drop_duplicates("pair_id").set_index("pair_id")[list(QUESTIONS)]
    texts = known.reindex(file.pair_ids).set_axis(file.cells.index)
    if typed_too and "id" not in file.roles and "question1" in file.roles:
        own = file.cells[[file.roles[side] for side in QUESTIONS]].set_axis(QUESTIONS, axis=1)
        texts = texts.combine_first(own)
    return texts.dropna()


def _rows(
    file: KeyedFile, texts: pd.DataFrame, fields: dict[str, str], key: Key, notes: list[str]
) -> Iterator[LabelRow]:
    cells = pd.DataFrame({f: file.cells.get(column, "") for f, column in fields.items()}).join(
        texts, how="inner"
    )
    faults = []
    for place, row in zip(cells.index, cells.to_dict("records"), strict=True):
        spelt, time = row.pop("label").strip().lower(), _time(row.pop("time", ""))
        label, check = label_of(spelt), row.pop("check", "").strip()
        verdict = undecided(spelt) if label is None else LABEL_NAMES[label]
        if not (verdict or is_label(spelt)):
            faults.append(f"{place}: {spelt!r}")
        elif verdict or time:  # a time without a label is a judgement that was undone
            by = {"by": row.pop("by")} if "by" in row else {}
            judgement = Judgement.model_validate({**row, "verdict": verdict})
            its_key = key._replace(subject=judgement.pair_id)
            yield LabelRow(place, its_key, judgement.body() | by, time, check)
    notes += with_examples("Labels that are not 1/0, yes/no, unsure or skip, left out", faults)


def _time(text: str) -> str:
    try:
        return journal.timestamp(datetime.fromisoformat(text.strip()))
    except ValueError:
        return ""


def _label_table(
    entries: Sequence[tuple[Key, dict[str, Any]]], pairs: pd.DataFrame
) -> pd.DataFrame:
    """A row for each label that would be stored."""
    own = pairs.groupby("pair_id")["label"].first().dropna().map(LABEL_NAMES).to_dict()
    rows = [
        (*map(body.get, QUESTIONS), key.who or "(settled)", body["verdict"], own.get(key.subject))
        for key, body in entries
    ]
    return pd.DataFrame(rows, columns=[*QUESTIONS, "annotator", "label", _OWN])


def _disagreement_warnings(table: pd.DataFrame) -> list[str]:
    """A warning if the labels agree with the data set's less often than chance would have it."""
    both = table[table["label"].isin(LABEL_OF) & table[_OWN].notna()]
    differ = int((both["label"] != both[_OWN]).sum())
    if len(both) < _FEWEST or 2 * differ <= len(both):
        return []
    return [
        f"Warning: {differ:,} of {len(both):,} labels differ from the data set's own. Unless you "
        "expect that, the classes or the rows may be mixed up."
    ]


def _with_edits_dated(
    rows: list[LabelRow], entries: list[Entry]
) -> tuple[list[LabelRow], list[str]]:
    """Date each row that was edited in an export just after its original, which it then overrules
    in whichever order the two files arrive. Also returns notes on rows that will not count."""
    by_time, latest = {(e.key, e.at): e for e in entries}, {e.key: e for e in entries}
    dated, edited, unclear, older = [], [], [], []
    for row in rows:
        stored = by_time.get((row.key, row.time))
        differs = stored is not None and _content(stored.body) != _content(row.body)
        if (
            stored
            and differs
            and not row.check
            and stored.id == _id(row.key, row.time, stored.body)
        ):
            unclear.append(row.place)  # both came from tables, and either may be the edited one
            continue
        if row.time and (
            row.check != check_of(row.time, *_content(row.body)) if row.check else differs
        ):
            later = datetime.fromisoformat(row.time) + timedelta(microseconds=1)
            row = replace(row, time=journal.timestamp(later))
            edited.append(row.place)
        now = latest.get(row.key)
        if now and "" < row.time < now.at and _content(now.body) != _content(row.body):
            older.append(row.place)
        dated.append(row)
    cure = "Empty a row's time to make it count"
    return dated, [
        *with_examples("Rows that were edited after the export", edited),
        *with_examples(f"{cure}. Rows that are older than the label here, which holds", older),
        *with_examples(f"{cure}. Rows that differ from another copy of this export", unclear),
    ]


def _store_rows(rows: list[LabelRow], data: str) -> int:
    """Returns how many are new."""
    entries = _history(data)
    held = {_id(entry.key, entry.at, entry.body) for entry in entries}
    timed = [Entry(_id(r.key, r.time, r.body), r.time, r.key, r.body) for r in rows if r.time]
    # A row without a time is new if it differs from what a table last said of that pair, and this
    # very file was never read before. So neither an old file nor a longer one revives anything.
    plain = [row for row in rows if not row.time]
    file = digest(*sorted(_id(row.key, "", row.body) for row in plain))
    last = {e.key: _content(e.body) for e in entries if e.id.startswith(_PLAIN)}
    changed = (row for row in plain if _content(row.body) != last.get(row.key))
    new = journal.merge(entry for entry in timed if entry.id not in held)
    return new + journal.write_all((_PLAIN + digest(file, *r.key), r.key, r.body) for r in changed)


def _history(data: str) -> list[Entry]:
    id_ = dataset_id(data)
    entries = [*history(JUDGEMENT, data), *history(SETTLEMENT, data)]
    return [entry._replace(key=entry.key._replace(scope=id_)) for entry in entries]


def _content(body: dict[str, Any]) -> list[str]:
    return [body.get(field) or "" for field in _COMPARED]


def _id(key: Key, time: str, body: dict[str, Any]) -> str:
    return digest(*key, time, *_content(body))
