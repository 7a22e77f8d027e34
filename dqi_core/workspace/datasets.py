"""Data sets: the built-in examples, the imported ones, and collections that serve as one.

An imported one is datasets/ID/, with pairs.parquet and dataset.json. Callers give its name.
"""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from dqi_core.base import downloads
from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import advice, option
from dqi_core.base.ids import digest, pair_id
from dqi_core.base.paths import assets, atomic, workspace
from dqi_core.pairs.columns import RESERVED_COLUMNS
from dqi_core.pairs.reading import PairFile, read_pairs
from dqi_core.pairs.split import ALL, SPLITS, split_of
from dqi_core.workspace import collections, folders, ids, inheritance, journal
from dqi_core.workspace.held_names import held_id, let_go
from dqi_core.workspace.ids import DATA_SET
from dqi_core.workspace.journal import ABOUT_A_DATA_SET, ABOUT_A_PAIR, Entry
from dqi_core.workspace.locks import exclusively, undisturbed
from dqi_core.workspace.names import check_new_name

FORMAT_VERSION = 1
EXAMPLES = "examples"  # the built-in data set's name and id
AS_DATA = " (collection)"  # ends a collection's name and id as a data set; no other has brackets
SMALL = 2_000  # pairs: a tenth of so few says little, so they are best judged whole
FROM_LIST = "pairs from the list "  # begins the source of a list's data set
INHERITED = "Brought in the labels"  # begins a note on labels that an import was given
_MOST_VALUES = 40  # a column with more is no category
_INFO, _PAIRS = "dataset.json", "pairs.parquet"


class DatasetInfo(BaseModel, frozen=True):
    """All that is known about a data set except its pairs. It is stored as dataset.json."""

    format_version: int = FORMAT_VERSION
    id: str = ""  # as it is read, from its folder's name
    name: str  # as it is read, the present one
    source: str  # the file's name, or what the data is
    digest: str
    splits: dict[str, int]  # the number of pairs in each
    own_split: bool
    notes: list[str] = []
    former_names: list[str] = []  # from before it had an id
    lists: list[str] = []  # the ids of the lists whose labelled pairs it holds
    # None follows the default preset. A file without this key is from before there were presets,
    # when every data set was scored as `quora` now scores.
    preset: str | None = "quora"
    model: str | None = None  # an adapted one, which takes the preset's place

    @property
    def version(self) -> str:
        """Changes if the name passes to another data set, or an imported one's pairs change."""
        return self.id if self.id.endswith(AS_DATA) else f"{self.id} {self.digest}"


def dataset_names() -> list[str]:
    """The examples, the imported data sets, and then the collections."""
    return list(dataset_ids())


def own_datasets() -> list[str]:
    """The names of the imported data sets."""
    return list(folders.in_use(DATA_SET))


def dataset_ids() -> dict[str, str]:
    """The id of each of `dataset_names`, by name."""
    imported = {name: folder.name for name, folder in folders.in_use(DATA_SET).items()}
    collected = {name + AS_DATA: id_ + AS_DATA for name, id_ in collections.in_use().items()}
    return {EXAMPLES: EXAMPLES} | imported | dict(sorted(collected.items()))


def dataset_id(name: str) -> str:
    """The id under which a data set's annotations are filed.

    For a name that is not in use, it is the id that last had the name.
    """
    if name.endswith(AS_DATA):
        return collections.collection_id(name.removesuffix(AS_DATA)) + AS_DATA
    return _id_in_use(name) or [*ids.ids_named(DATA_SET, name), inheritance.waiting_id(name)][0]


def dataset_info(name: str) -> DatasetInfo:
    """What is known about the data set of that name."""
    if name == EXAMPLES:
        return _examples()[0]
    if name.endswith(AS_DATA) and name in dataset_names():
        return _collected(name)[0]
    try:
        return _stored_info(name)
    except DqiError:
        with undisturbed():  # it is not in its place for a moment while it is replaced
            return _stored_info(name)


def readable_datasets() -> list[DatasetInfo]:
    """What is known about each imported data set, except those that are damaged or too new."""
    found = []
    for name, folder in folders.in_use(DATA_SET).items():
        with suppress(DqiError):
            found.append(_read_info(name, folder))
    return found


def missing_dataset(name: str) -> DqiError:
    """The error for a name that no data set has, which says where it went if that is known."""
    if name in dict(folders.removed(DATA_SET)):
        return DqiError(
            f"The data set {name!r} has been removed.",
            advice(
                command="`dqi restore` brings it back.", page="It can be put back on the Data page."
            ),
        )
    if new := renamed_to(name):
        return DqiError(f"The data set {name!r} has been renamed to {new!r}.")
    return unknown("data set", name, dataset_names())


def renamed_to(old: str) -> str | None:
    """The present name of an imported data set that once had this one."""
    return next((info.name for info in readable_datasets() if was_named(info, old)), None)


def was_named(info: DatasetInfo, name: str) -> bool:
    """Whether the data set had that name before its present one."""
    return name != info.name and name in (*info.former_names, *ids.names_of(DATA_SET, info.id))


@contextmanager
def unchanged(name: str, version: str = "") -> Iterator[str]:
    """A block that writes something of a data set's, and is given its id.

    It is refused if the data set has gone, if the name has passed to another since it was first
    looked up, or if `version` is given and is no longer its `DatasetInfo.version`.
    """
    with exclusively():
        if (present := dataset_ids().get(name)) is None:
            raise DqiError(f"Nothing was saved. {missing_dataset(name)}")
        if present != dataset_id(name) or (version and version != dataset_info(name).version):
            raise DqiError(
                f"Nothing was saved, because the pairs of {name!r} have just been replaced.",
                advice(command="Try again.", page="Reload the page to see them."),
            )
        yield present


def pairs_of(name: str, split: str = ALL) -> pd.DataFrame:
    """A split's rows, under their numbers in the whole data set. It may be empty."""
    info = dataset_info(name)
    table = _table(name, info.id, info.digest)
    return table if split == ALL else table[table["split"] == split]


def dataset_with_digest(digest: str) -> str | None:
    """The name of the data set that has exactly those pairs, whatever it is now called."""
    for name in dataset_names():
        with suppress(DqiError):  # a damaged data set
            if dataset_info(name).digest == digest:
                return name
    return None


def collection_as_data(name: str) -> str:
    """The name under which a collection is offered as a data set."""
    return name + AS_DATA


def own_columns(name: str) -> list[str]:
    """The columns that the data set's file had beside the questions, the label and the split."""
    return _own_columns(pairs_of(name))


def own_categories(name: str) -> dict[str, list[str]]:
    """The file's own columns that have few enough values to filter on, with those values."""
    return _categories(name, dataset_info(name).digest)


def categories_in(pairs: pd.DataFrame) -> dict[str, list[str]]:
    """`own_categories` for any table of pairs."""
    values = {column: pairs[column].unique() for column in _own_columns(pairs)}
    return {column: sorted(found) for column, found in values.items() if len(found) <= _MOST_VALUES}


def label_in(name: str, first: str, second: str) -> int | None:
    """A pair's label in the data set of that name, or None if it has none there."""
    pairs = pairs_of(name)
    labels = pairs.loc[pairs["pair_id"] == pair_id(first, second), "label"].dropna()
    return int(labels.iloc[0]) if len(labels) else None


def usual_split(name: str) -> str:
    """The split to show at first: test, or all pairs if the set is small or has no test pairs."""
    splits = dataset_info(name).splits
    return "test" if splits["test"] and sum(splits.values()) >= SMALL else ALL


def import_pairs(
    file: PairFile,
    name: str,
    *,
    source: str,
    replace: bool,
    preset: str | None = None,
    lists: Sequence[str] = (),
) -> DatasetInfo:
    """Store pairs as a data set. Its notes end by saying what labels it was given, if any.

    One that is replaced keeps its id and annotations and, without a `preset`, its models. A new
    one gets the labels that a removed one of that name had for its pairs. `lists` are the ids of
    the lists that the pairs come from.
    """
    check_dataset_name(name, replace=replace)
    info, table = _prepared(file, name, source=source)
    pairs = set(table["pair_id"])
    with exclusively():
        check_dataset_name(name, replace=replace)  # someone may have taken it meanwhile
        let_go(DATA_SET, name)
        kept: dict[str, object] = {"preset": preset, "lists": list(lists)}
        if folder := folders.in_use(DATA_SET).get(name):
            id_, notes = folder.name, []
            fields = {"former_names", *(() if preset else ("preset", "model"))}
            with suppress(DqiError):  # importing again is how a damaged data set is mended
                kept |= _read_info(name, folder).model_dump(include=fields)
        else:
            earlier = ids.ids_named(DATA_SET, name)
            id_ = ids.new_id(DATA_SET, name)
            notes = _inherit(id_, name, pairs, earlier)
        if count := inheritance.count_labels(inheritance.take_waiting(id_, name, pairs)):
            notes.append(f"{INHERITED} that were waiting for these pairs: {count:,}.")
        info = info.model_copy(update={"id": id_, "notes": [*info.notes, *notes], **kept})
        # The folder comes last, so the data set appears with all its labels or not at all.
        with atomic(folders.folder_for(DATA_SET, id_)) as draft:
            draft.mkdir()
            table.to_parquet(draft / _PAIRS, compression="zstd", index=False)
            (draft / _INFO).write_text(info.model_dump_json(indent=2), encoding="utf-8")
    return info


def update_info(name: str, **changes: object) -> None:
    """Change those fields of an imported data set's `DatasetInfo`, and leave its pairs alone."""
    with exclusively():
        info = _stored_info(name).model_copy(update=changes)
        with atomic(folders.folder_for(DATA_SET, info.id) / _INFO) as draft:
            draft.write_text(info.model_dump_json(indent=2), encoding="utf-8")


def parses_file(id_: str) -> Path:
    """Where the imported parses of the data set with that id are, if it has any."""
    return workspace() / "parses" / id_ / "parses.jsonl"


def download_quora(*, replace: bool) -> DatasetInfo:
    """Download the Quora question pairs, and store them as the data set `quora`."""
    check_new_name("data set", "quora", built_in=[], own=own_datasets(), replace=replace)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "quora-duplicates.parquet"
        downloads.quora(path)
        try:
            file = read_pairs(path)
        except DqiError as error:
            raise DqiError(f"The download is broken, so try it again. {error}") from error
    return import_pairs(file, "quora", source=path.name, replace=replace, preset="quora")


def texts_in(pairs: pd.DataFrame) -> list[tuple[str, str]]:
    """The two questions of each pair in the table."""
    return list(zip(pairs["question1"].tolist(), pairs["question2"].tolist(), strict=True))


def questions_in(pairs: pd.DataFrame) -> list[str]:
    """Every question in the table, pair by pair, with repeats."""
    return [question for pair in texts_in(pairs) for question in pair]


def has_any_of(pairs: pd.DataFrame, questions: Iterable[str]) -> "pd.Series[bool]":
    """For each pair, whether either of its questions is one of `questions`."""
    texts = list(questions)
    return pairs["question1"].isin(texts) | pairs["question2"].isin(texts)


def with_ids(table: pd.DataFrame) -> pd.DataFrame:
    """A copy of the table with a `pair_id` column, computed from the questions."""
    return table.assign(pair_id=list(map(pair_id, table["question1"], table["question2"])))


def check_dataset_name(name: str, *, replace: bool) -> None:
    """Refuse a name that a new data set cannot have."""
    check_new_name(DATA_SET, name, built_in=[EXAMPLES], own=own_datasets(), replace=replace)


def _inherit(id_: str, name: str, pairs: set[str], earlier: list[str]) -> list[str]:
    """Give a new data set what the last one of its name with such pairs had, and say so."""
    shelved = {folder.name: folder for _, folder in folders.removed(DATA_SET)}
    for old in earlier:
        if old == inheritance.waiting_id(name):
            continue
        entries = journal.history(ABOUT_A_DATA_SET, old)
        theirs = inheritance.labelled_pairs(entries)  # all that is known, if its files have gone
        with suppress(KeyError, OSError, ValueError):
            theirs = set(pd.read_parquet(shelved[old] / _PAIRS, columns=["pair_id"])["pair_id"])
        same = inheritance.has_most(pairs, of=theirs)
        if same and parses_file(old).exists():
            with atomic(parses_file(id_)) as draft:
                draft.write_bytes(parses_file(old).read_bytes())
        taken = inheritance.copy_to(id_, _passed_on(entries, pairs, theirs, same=same))
        if count := inheritance.count_labels(taken):
            return [f"{INHERITED} that the removed {name!r} had for these pairs: {count:,}."]
        if same:
            break
    return []


def _passed_on(
    entries: list[Entry], pairs: set[str], theirs: set[str], *, same: bool
) -> Iterator[Entry]:
    """The labels of `pairs` and, for the same data set, all else but those of pairs it has lost."""
    for entry in entries:
        pair = entry.key.subject if entry.key.kind in ABOUT_A_PAIR else None
        if pair in pairs or (same and pair not in theirs):
            yield entry


def _id_in_use(name: str) -> str | None:
    if name == EXAMPLES:
        return EXAMPLES
    folder = folders.in_use(DATA_SET).get(name)
    return held_id(DATA_SET, name, folder.name if folder else None)


def _stored_info(name: str) -> DatasetInfo:
    if not (id_ := _id_in_use(name)):
        raise missing_dataset(name)
    return _read_info(name, folders.folder_for(DATA_SET, id_))


def _read_info(name: str, folder: Path) -> DatasetInfo:
    try:
        info = DatasetInfo.model_validate_json((folder / _INFO).read_bytes())
    except FileNotFoundError:
        raise _gone(name) from None
    except ValueError as error:
        raise _damaged(name) from error
    if info.format_version > FORMAT_VERSION:
        raise DqiError(f"Data set {name!r} comes from a newer workbench. Upgrade this one.")
    lists = info.lists
    if not lists and info.source.startswith(FROM_LIST):  # version 1, whose names are now ids
        lists = [info.source.removeprefix(FROM_LIST)]
    return info.model_copy(update={"id": folder.name, "name": name, "lists": lists})


def _gone(name: str) -> DqiError:
    return DqiError(f"The data set {name!r} has just been removed.")


def _damaged(name: str) -> DqiError:
    return DqiError(
        f"The files of data set {name!r} are damaged.",
        advice(
            command=f"Import it again with {option('replace')}.",
            page="Import it again under the same name, and tick Replace.",
        ),
    )


def _prepared(
    file: PairFile, name: str, *, source: str, id_: str = ""
) -> tuple[DatasetInfo, pd.DataFrame]:
    table, own_split = with_ids(file.table), "split" in file.table
    by_rule = pd.Series(map(split_of, table["question1"], table["question2"]), dtype=str)
    table["split"] = table["split"].where(table["split"] != "", by_rule) if own_split else by_rule
    info = DatasetInfo(
        id=id_,
        name=name,
        source=source,
        digest=digest(table.to_csv(index=False)),
        splits={split: int((table["split"] == split).sum()) for split in SPLITS},
        own_split=own_split,
        preset=None,
        notes=[file.account, *file.notes],
    )
    return info, table


def _collected(name: str) -> tuple[DatasetInfo, pd.DataFrame]:
    members = collections.collection(name.removesuffix(AS_DATA))
    file = PairFile(members.drop(columns="pair_id").assign(problem=""), {}, [])
    return _prepared(file, name, source="one of your collections", id_=dataset_id(name))


@lru_cache(maxsize=16)
def _categories(name: str, version: str) -> dict[str, list[str]]:
    return categories_in(pairs_of(name))


def _own_columns(pairs: pd.DataFrame) -> list[str]:
    return [column for column in pairs.columns if column not in (*RESERVED_COLUMNS, "split")]


@cache
def _examples() -> tuple[DatasetInfo, pd.DataFrame]:
    file = read_pairs(assets() / "examples" / "pairs.csv")
    return _prepared(
        file, EXAMPLES, source="built in, model-written and model-labelled", id_=EXAMPLES
    )


@lru_cache(maxsize=3)
def _table(name: str, id_: str, version: str) -> pd.DataFrame:
    if id_ == EXAMPLES:
        return _examples()[1]
    if id_.endswith(AS_DATA):
        return _collected(name)[1]
    folder = folders.folder_for(DATA_SET, id_)
    with suppress(OSError, ValueError):
        return pd.read_parquet(folder / _PAIRS)
    with undisturbed():  # it may be in the middle of being replaced or removed
        try:
            return pd.read_parquet(folder / _PAIRS)
        except (OSError, ValueError) as error:
            raise (_damaged(name) if folder.exists() else _gone(name)) from error
