"""Importing and opening data sets."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path

import pandas as pd

from dqi_core.base import downloads
from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.front_end import advice
from dqi_core.base.ids import digest, pair_id
from dqi_core.base.paths import assets
from dqi_core.pairs.columns import RESERVED_COLUMNS
from dqi_core.pairs.reading import PairFile, read_pairs
from dqi_core.pairs.split import ALL, SPLITS, split_of
from dqi_core.workspace import dataset_files, removed
from dqi_core.workspace.collections import collection, collection_names
from dqi_core.workspace.dataset_files import DatasetInfo
from dqi_core.workspace.locks import exclusively
from dqi_core.workspace.names import check_new_name

EXAMPLES = "examples"  # the built-in data set
SMALL = 2_000  # pairs: a tenth of so few says little, so they are best judged whole
_MOST_VALUES = 40  # a column with more is no category
_COLLECTION = " (collection)"  # no imported name has brackets


def dataset_names() -> list[str]:
    """The examples, the imported data sets, and then the collections."""
    return [EXAMPLES, *dataset_files.names(), *(name + _COLLECTION for name in collection_names())]


def dataset_info(name: str) -> DatasetInfo:
    """What is known about the data set of that name."""
    if name not in dataset_names():
        raise missing_dataset(name)
    if name.endswith(_COLLECTION):
        return _collected(name)[0]
    return _examples()[0] if name == EXAMPLES else dataset_files.read_info(name)


def missing_dataset(name: str) -> DqiError:
    """The error for a name that no data set has, which says where it went if that is known."""
    if new := dataset_files.renamed_to(name):
        return DqiError(f"The data set {name!r} has been renamed to {new!r}.")
    if name in removed.names("data set"):
        return DqiError(
            f"The data set {name!r} has been removed.",
            advice(
                command="`dqi restore` brings it back.", page="It can be put back on the Data page."
            ),
        )
    return unknown("data set", name, dataset_names())


@contextmanager
def unchanged(name: str, version: str = "") -> Iterator[None]:
    """A block that writes something of a data set's. It is refused if the data set has gone, or no
    longer has the digest `version`. A collection's pairs come and go, so its version is ignored."""
    with exclusively():
        if name not in dataset_names():
            raise DqiError(f"Nothing was saved. {missing_dataset(name)}")
        if version and not name.endswith(_COLLECTION) and dataset_info(name).digest != version:
            raise DqiError(
                f"Nothing was saved, because the pairs of {name!r} have just been replaced. "
                "Reload the page to see them."
            )
        yield


def pairs_of(name: str, split: str = ALL) -> pd.DataFrame:
    """A split's rows, under their numbers in the whole data set. It may be empty."""
    table = _table(name, dataset_info(name).digest)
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
    return name + _COLLECTION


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
    file: PairFile, name: str, *, source: str, replace: bool, preset: str | None = None
) -> DatasetInfo:
    """Store pairs as a data set. Without a `preset`, one that is replaced keeps its models."""
    check_dataset_name(name, replace=replace)
    choices = {"preset": preset}
    if preset is None and name in dataset_files.names():
        with suppress(DqiError):  # importing again is how a damaged data set is mended
            choices = dataset_files.read_info(name).model_dump(include={"preset", "model"})
    info, table = _prepared(file, name, source=source)
    info = info.model_copy(update=choices)
    with exclusively():
        check_dataset_name(name, replace=replace)  # someone may have taken it meanwhile
        dataset_files.write(info, table)
    return info


def download_quora(*, replace: bool) -> DatasetInfo:
    """Download the Quora question pairs, and store them as the data set `quora`."""
    check_new_name("data set", "quora", built_in=[], own=dataset_files.names(), replace=replace)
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
    own = dataset_files.names()
    check_new_name("data set", name, built_in=[EXAMPLES], own=own, replace=replace)


def _prepared(file: PairFile, name: str, *, source: str) -> tuple[DatasetInfo, pd.DataFrame]:
    table, own_split = with_ids(file.table), "split" in file.table
    by_rule = pd.Series(map(split_of, table["question1"], table["question2"]), dtype=str)
    table["split"] = table["split"].where(table["split"] != "", by_rule) if own_split else by_rule
    info = DatasetInfo(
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
    table = collection(name.removesuffix(_COLLECTION)).drop(columns="pair_id").assign(problem="")
    return _prepared(PairFile(table, {}, []), name, source="one of your collections")


@lru_cache(maxsize=16)
def _categories(name: str, version: str) -> dict[str, list[str]]:
    return categories_in(pairs_of(name))


def _own_columns(pairs: pd.DataFrame) -> list[str]:
    return [column for column in pairs.columns if column not in (*RESERVED_COLUMNS, "split")]


@cache
def _examples() -> tuple[DatasetInfo, pd.DataFrame]:
    file = read_pairs(assets() / "examples" / "pairs.csv")
    return _prepared(file, EXAMPLES, source="built in, model-written and model-labelled")


@lru_cache(maxsize=3)
def _table(name: str, version: str) -> pd.DataFrame:
    if name.endswith(_COLLECTION):
        return _collected(name)[1]
    return _examples()[1] if name == EXAMPLES else dataset_files.read_table(name)
