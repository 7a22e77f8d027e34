"""Trained models: a folder each, bundled in assets/models or the user's own in models/."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

from filelock import FileLock

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.ids import digest as digest_of
from dqi_core.base.ids import digest_files, pair_id
from dqi_core.base.paths import assets, atomic, can_write, workspace
from dqi_core.base.read_only import is_read_only
from dqi_core.base.threads import one_at_a_time
from dqi_core.models.card import ADAPTED, CARD_FILE, FITTED_PAIRS_FILE, KEEPS_VERDICTS, ModelCard
from dqi_core.models.interfaces import BuiltOnOthers, Scorer, Stored
from dqi_core.models.registry import stored_class
from dqi_core.workspace.caches import cache_folder
from dqi_core.workspace.folders import MODEL, in_use
from dqi_core.workspace.locks import exclusively, undisturbed
from dqi_core.workspace.names import check_new_name, folders_with

_TRAINING_PAIRS = "training-pairs.bin"  # their ids, sorted, in eight bytes each
_UPGRADED = "upgraded"  # the folder of an adapted model's upgrade, which leaves its own files alone


@cache
def bundled() -> dict[str, Path]:
    """The folder of each model that comes with the workbench, by name."""
    return folders_with(CARD_FILE, assets() / "models")


def own() -> dict[str, Path]:
    """The folder of each model in the user's workspace, by name."""
    return in_use(MODEL)


def names() -> list[str]:
    """The names of the bundled models and the user's own."""
    return list(bundled() | own())


def folder_for(new_name: str) -> Path:
    """The folder in the workspace where a model of that name is to be stored."""
    return workspace() / "models" / new_name


def card(name: str) -> ModelCard:
    """Read the card of the model of that name."""
    return ModelCard.read(_folder(name))


def readable_cards() -> dict[str, ModelCard]:
    """Every model's card by its name, except those that are damaged or too new."""
    cards = {}
    for name, folder in (bundled() | own()).items():
        with suppress(DqiError):
            cards[name] = ModelCard.read(_upgrade_or(folder))
    return cards


def digest(name: str) -> str:
    """A digest of the model's files and settings, for the keys of caches.

    An outdated model is upgraded first, here and in `load`, since that changes its scores.
    """
    _upgrade(name)
    return _digest(*_version(name))


def modified(name: str) -> int:
    """When any of the model's files last changed, in nanoseconds."""
    return _version(name)[1]


def write(
    model: Stored, name: str, *, replace: bool = False, trained_on: Iterable[tuple[str, str]] = ()
) -> None:
    """Store a model and its card under that name. A failure leaves no half-written model.

    Without `replace`, it is refused if another model has taken the name while it was being made.
    `trained_on` has the two questions of each training pair.
    """
    with exclusively():
        if not replace:
            check_new_name(MODEL, name, built_in=bundled(), own=own(), replace=False)
        with atomic(folder_for(name)) as draft:
            draft.mkdir()
            model.save(draft)
            model.card.write(draft)
            write_training_pairs(draft, trained_on)


def write_training_pairs(folder: Path, pairs: Iterable[tuple[str, str]]) -> None:
    """Record the ids of a model's training pairs in its folder, for the check of leakage.

    The file holds no text, and is no part of the model's digest.
    """
    if ids := sorted({pair_id(first, second) for first, second in pairs}):
        (folder / _TRAINING_PAIRS).write_bytes(bytes.fromhex("".join(ids)))


def training_pair_ids(name: str) -> list[str] | None:
    """The ids of the pairs that a model was trained on, or None if its folder does not say."""
    path = _folder(name) / _TRAINING_PAIRS
    return path.read_bytes().hex(" ", 8).split() if path.exists() else None


def load(name: str) -> Scorer:
    """Load the model of that name. The last few stay in memory until their files change."""
    _upgrade(name)
    return _load(name, *_version(name))


def is_outdated(name: str) -> bool:
    """Whether it is an adapted model of the first release, or one whose bundled base has changed.

    One whose base was the user's own, and has gone, is beyond upgrading.
    """
    if name not in own() or (found := card(name)).kind != ADAPTED:
        return False
    present = dict(zip(bases_of(name), found.bases.values(), strict=True))
    changed = [base for base, expected in present.items() if not _has_digest(base, expected)]
    if not all(base in bundled() and base not in own() for base in changed):
        return False
    return bool(changed) or KEEPS_VERDICTS not in found.settings


def _upgrade(name: str) -> None:
    """Bring an outdated model up to date, once, however many processes ask for it.

    A model that was fitted again is kept inside the original's folder. If that cannot be written,
    or the model only runs on its new base, it is kept in the cache.
    """
    if not is_outdated(name):
        return
    from dqi_core.adapting.upgrading import upgraded

    folder = own()[name]
    lasting, cached = folder / _UPGRADED, _cached_upgrade(folder)
    cached.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(cached.with_suffix(".lock")):
        if not is_outdated(name):
            return
        version = _version(name)
        model = upgraded(name, _load(name, *version))
        keep = (
            model.held_out and can_write(folder) and can_write(workspace()) and not is_read_only()
        )
        with undisturbed():
            if _version(name) != version:  # it was replaced meanwhile
                return
            with atomic(lasting if keep else cached) as draft:
                draft.mkdir()
                model.save(draft)
                model.card.write(draft)
            if keep:
                shutil.rmtree(cached, ignore_errors=True)


def _upgrade_or(folder: Path) -> Path:
    """The folder of an adapted model's upgrade if it has one, and otherwise the folder itself."""
    if not (folder / FITTED_PAIRS_FILE).exists():
        return folder
    upgrades = _cached_upgrade(folder), folder / _UPGRADED
    return next((found for found in upgrades if (found / CARD_FILE).exists()), folder)


def _cached_upgrade(folder: Path) -> Path:
    return cache_folder() / _UPGRADED / _digest(folder, _last_change(folder))


def _folder(name: str) -> Path:
    folders = bundled() | own()  # a later release may bundle a name that a user already has
    if name not in folders:
        raise unknown("model", name, folders)
    return _upgrade_or(folders[name])


def _version(name: str) -> tuple[Path, int]:
    folder = _folder(name)
    return folder, _last_change(folder)


def _last_change(folder: Path) -> int:
    return max(path.stat().st_mtime_ns for path in folder.glob("[!.]*"))


@lru_cache(maxsize=32)
def _digest(folder: Path, modified: int) -> str:
    files = (path for path in folder.iterdir() if path.is_file())
    weights = (path for path in files if path.name not in (CARD_FILE, _TRAINING_PAIRS))
    return digest_of(digest_files(weights), repr(ModelCard.read(folder).settings))


@one_at_a_time
@lru_cache(maxsize=6)
def _load(name: str, folder: Path, modified: int) -> Scorer:
    found = ModelCard.read(folder)
    kind = stored_class(found.kind)
    try:
        model = kind.load(found, folder)
    except Exception as error:  # safetensors, gzip and LightGBM each have their own
        raise DqiError(
            f"The files of model {name!r} are damaged or missing ({error}). "
            "Copy its whole folder again, or train it again."
        ) from error
    if isinstance(model, BuiltOnOthers):
        model.find_bases_with(partial(_bases, name))
    return model


def bases_of(name: str) -> list[str]:
    """The present names of the models that an adapted one runs. A renamed one keeps its digest."""
    return [_present_name(base, expected) for base, expected in card(name).bases.items()]


def _present_name(name: str, expected: str) -> str:
    if _has_digest(name, expected):
        return name
    return next((other for other in own() if _has_digest(other, expected)), name)


def _has_digest(name: str, expected: str) -> bool:
    try:
        return _digest(*_version(name)) == expected
    except DqiError:  # it has gone, or is damaged
        return False


def _bases(adapted: str, by_old_name: Mapping[str, str]) -> list[Scorer]:
    wanted = {_present_name(name, expected): expected for name, expected in by_old_name.items()}
    for name, expected in wanted.items():
        if not _has_digest(name, expected):
            raise DqiError(
                f"Model {adapted!r} was adapted from {name!r}, which has since been replaced or "
                "removed. Adapt it again: its labels are all that this needs."
            )
    return [load(name) for name in wanted]
