"""Imported data sets: datasets/NAME/ holds pairs.parquet and dataset.json."""

from contextlib import suppress
from pathlib import Path

import pandas as pd
from pydantic import BaseModel

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.paths import atomic, workspace
from dqi_core.base.read_only import check_writable
from dqi_core.workspace.names import folders_with

FORMAT_VERSION = 1
_INFO, _PAIRS = "dataset.json", "pairs.parquet"


class DatasetInfo(BaseModel, frozen=True):
    """All that is known about a data set except its pairs. It is stored as dataset.json."""

    format_version: int = FORMAT_VERSION
    name: str
    source: str  # the file's name, or what the data is
    digest: str
    splits: dict[str, int]  # the number of pairs in each
    own_split: bool
    notes: list[str] = []
    former_names: list[str] = []  # so that an old link can say where it went
    # None follows the default preset. A file without this key is from before there were presets,
    # when every data set was scored as `quora` now scores.
    preset: str | None = "quora"
    model: str | None = None  # an adapted one, which takes the preset's place


def names() -> list[str]:
    return list(folders())


def read_info(name: str) -> DatasetInfo:
    try:
        info = DatasetInfo.model_validate_json((folders()[name] / _INFO).read_bytes())
    except ValueError as error:
        raise _damaged(name) from error
    if info.format_version > FORMAT_VERSION:
        raise DqiError(f"Data set {name!r} comes from a newer workbench. Upgrade this one.")
    return info.model_copy(update={"name": name})


def read_table(name: str) -> pd.DataFrame:
    try:
        return pd.read_parquet(folders()[name] / _PAIRS)
    except (OSError, ValueError) as error:
        raise _damaged(name) from error


def write(info: DatasetInfo, table: pd.DataFrame) -> None:
    with atomic(workspace() / "datasets" / info.name) as draft:
        draft.mkdir()
        table.to_parquet(draft / _PAIRS, compression="zstd", index=False)
        (draft / _INFO).write_text(info.model_dump_json(indent=2), encoding="utf-8")


def write_info(info: DatasetInfo) -> None:
    """Change what is said about a stored data set, and leave its pairs as they are."""
    with atomic(folders()[info.name] / _INFO) as draft:
        draft.write_text(info.model_dump_json(indent=2), encoding="utf-8")


def rename(old: str, new: str) -> None:
    """With what other folders keep under its name, unless they have something under the new."""
    check_writable()
    with suppress(DqiError):  # a damaged one can be renamed too
        info = read_info(old)
        write_info(info.model_copy(update={"former_names": [*info.former_names, old]}))
    for parent in ("parses", "reproductions", "datasets"):
        source, target = (workspace() / parent / name for name in (folders()[old].name, new))
        if source.is_dir() and (not target.exists() or target.samefile(source)):
            source.rename(target)


def renamed_to(old: str) -> str | None:
    """The present name of a data set that once had this one."""
    for name in names():
        with suppress(DqiError):
            if old in read_info(name).former_names:
                return name
    return None


def folders() -> dict[str, Path]:
    """Each imported data set's folder, by its name."""
    return folders_with(_INFO, workspace() / "datasets")


def _damaged(name: str) -> DqiError:
    return DqiError(
        f"The files of data set {name!r} are damaged.",
        advice(
            command=f"Import it again with {option('replace')}.",
            page="Import it again under the same name, and tick Replace.",
        ),
    )
