"""Renaming, removing and restoring data sets, lists, models and collections.

No annotation is destroyed. `what` is DATA_SET, LIST, MODEL or COLLECTION. `seen` is the `version`
that a page showed: if the thing has changed since then, the action is refused.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.ids import digest, question_id
from dqi_core.base.paths import workspace
from dqi_core.workspace import (
    caches,
    collections,
    datasets,
    folders,
    ids,
    inheritance,
    job_queue,
    models,
)
from dqi_core.workspace.datasets import AS_DATA, EXAMPLES, update_info
from dqi_core.workspace.datasets import own_datasets as own_datasets
from dqi_core.workspace.folders import MODEL as MODEL
from dqi_core.workspace.held_names import let_go
from dqi_core.workspace.ids import COLLECTION as COLLECTION
from dqi_core.workspace.ids import DATA_SET as DATA_SET
from dqi_core.workspace.ids import LIST as LIST
from dqi_core.workspace.locks import exclusively
from dqi_core.workspace.names import BUILT_IN_LIST, check_new_name


def own_names(what: str) -> list[str]:
    """The names of the user's own things of that kind."""
    return sorted(_own_ids(what))


def removed_names(what: str) -> list[str]:
    """The names that `restore` can bring back, the last removed first."""
    found = collections.removed_collections() if what == COLLECTION else folders.removed(what)
    return list(dict.fromkeys(name for name, _ in found))


def version(what: str, name: str) -> str:
    """Changes when the thing is replaced, and for a collection, when its pairs change."""
    with suppress(DqiError):
        if what == COLLECTION:
            pairs = collections.collection(name)["pair_id"]
            return digest(collections.collection_id(name), *sorted(pairs))
        if what == MODEL:
            return str(models.modified(name))
        if what == DATA_SET:
            return datasets.dataset_info(name).version
    return _own_ids(what).get(name, "gone")


def rename(what: str, old: str, new: str, *, replace: bool = False, seen: str = "") -> None:
    """Give a thing a new name. `replace` first removes one that has it."""
    with exclusively():
        id_ = _idle_id(what, old, seen)
        others = [name for name in own_names(what) if name != old]
        built_in = {DATA_SET: [EXAMPLES], LIST: [BUILT_IN_LIST], MODEL: list(models.bundled())}
        check_new_name(what, new, built_in=built_in.get(what, []), own=others, replace=replace)
        if new == old:
            return
        if new in others:
            remove(what, new)
        if what == MODEL:
            _rename_model(old, new)
            return
        ids.set_name(what, id_, new)
        let_go(what, new)
        if what == DATA_SET:
            with suppress(DqiError):  # a damaged one can be renamed too
                inheritance.take_waiting(id_, new, set(datasets.pairs_of(new)["pair_id"]))
        if what != LIST:
            _redirect_jobs(_as_data(what, old), _as_data(what, new))


def remove(what: str, name: str, *, seen: str = "") -> None:
    """Take a thing out of use, in such a way that `restore` can bring it back."""
    with exclusively():
        id_ = _idle_id(what, name, seen)
        if what != MODEL:
            ids.set_name(what, id_, name)  # which makes it the last to have had the name
        if what == COLLECTION:
            collections.remove_all(id_)
            return
        folders.put_away(what, folders.folder_for(what, id_))
        if expired := [f for _, f in folders.removed(what) if folders.has_expired(f)]:
            _delete(what, expired)


def restore(what: str, name: str) -> None:
    """Bring back the thing of that name that was removed last."""
    with exclusively():
        if name not in (names := removed_names(what)):
            raise unknown(f"removed {what}", name, names or ["(none)"])
        if name.lower() in map(str.lower, own_names(what)):
            raise DqiError(f"Another {what} is now named {name!r}. Rename that one first.")
        if what == COLLECTION:
            collections.restore(dict(reversed(collections.removed_collections()))[name])
        else:
            folders.put_back(what, dict(reversed(folders.removed(what)))[name])
        let_go(what, name)


def erase(what: str, name: str) -> None:
    """Delete for good the thing of that name that was removed last, and its cached questions."""
    with exclusively():
        if not (found := [folder for its, folder in folders.removed(what) if its == name]):
            raise unknown(f"removed {what}", name, removed_names(what) or ["(none)"])
        _delete(what, found[:1])


def remember_preset(name: str, preset: str) -> None:
    """Make that the preset with which the data set is scored when no other is asked for."""
    update_info(name, preset=preset, model=None)


def remember_model(name: str, model: str | None) -> None:
    """Make the data set use that adapted model in place of its preset, or no longer."""
    update_info(name, model=model)


def _own_ids(what: str) -> dict[str, str]:
    if what == COLLECTION:
        return collections.in_use()
    return {name: folder.name for name, folder in folders.in_use(what).items()}


def _as_data(what: str, name: str) -> str:
    return name + AS_DATA if what == COLLECTION else name


def _idle_id(what: str, name: str, seen: str) -> str:
    """The id of one of the user's own things, which must be as it was seen, and not in a job."""
    if name not in (own := _own_ids(what)):
        if what == DATA_SET and (datasets.renamed_to(name) or name in removed_names(what)):
            raise datasets.missing_dataset(name)
        kind = "imported data set" if what == DATA_SET else f"{what} of your own"
        raise unknown(kind, name, sorted(own) or ["(none yet)"])
    let_go(what, name)
    if seen and seen != version(what, name):
        raise DqiError(f"The {what} {name!r} has just changed, so nothing was done. Look again.")
    statuses = job_queue.statuses()
    for job, text in job_queue.requests().items():
        is_active = job in statuses and statuses[job].active
        if is_active and _as_data(what, name) in _used_by(json.loads(text), what):
            raise DqiError(
                f"A background job is using {name!r}. Wait for it, or stop it on the Data page."
            )
    return own[name]


def _used_by(request: dict[str, Any], what: str) -> list[str]:
    """The names of the things of that kind that a job uses."""
    if what == MODEL:
        return [request["pipeline"][slot] for slot in ("gbdt", "neural")]
    return [request["list_name"] if what == LIST else request["selection"]["data"]]


def _rename_model(old: str, new: str) -> None:
    """A model has no id, because its folder is passed on from one workspace to another."""
    folders.folder_for(MODEL, old).rename(folders.folder_for(MODEL, new))
    for info in datasets.readable_datasets():
        if info.model == old:
            update_info(info.name, model=new)


def _redirect_jobs(old: str, new: str) -> None:
    """A training is known by its model's name and moves. Any other job is simply started again."""
    for job, text in job_queue.requests().items():
        with suppress(ValueError):  # a damaged request
            if (request := json.loads(text))["selection"]["data"] != old:
                continue
            request["selection"]["data"] = new
            if request.get("pipeline", {}).get("data") == old:
                request["pipeline"]["data"] = new
            if request["name"]:
                job_queue.file(job, json.dumps(request), job_queue.statuses()[job])
            else:
                job_queue.remove(job)


def _delete(what: str, removed: list[Path]) -> None:
    if what != MODEL:  # first, so that it can be asked for again if it is interrupted
        caches.forget(_cache_ids(removed), keep=_cache_ids_in_use())
    for folder in removed:
        if what == DATA_SET:
            for parent in ("parses", "reproductions"):
                shutil.rmtree(workspace() / parent / folder.name, ignore_errors=True)
        shutil.rmtree(folder.parent)


def _cache_ids_in_use() -> set[str]:
    found = _cache_ids([*folders.in_use(DATA_SET).values(), *folders.in_use(LIST).values()])
    for name in (EXAMPLES, *(name + AS_DATA for name in collections.collection_names())):
        found |= _ids_in(datasets.pairs_of(name))
    return found


def _cache_ids(stored: list[Path]) -> set[str]:
    """The ids of the questions and pairs in those folders of data sets or lists."""
    found: set[str] = set()
    for path in (path for folder in stored for path in folder.glob("*.parquet")):
        with suppress(OSError, ValueError):  # a damaged file
            found |= _ids_in(pd.read_parquet(path))
    return found


def _ids_in(table: pd.DataFrame) -> set[str]:
    texts = table.filter(["question", "question1", "question2"]).astype(str).to_numpy().ravel()
    return {*map(question_id, texts), *table.get("pair_id", [])}
