"""Trained models: a folder each, bundled in assets/models or the user's own in models/."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.ids import digest as digest_of
from dqi_core.base.ids import digest_files, pair_id
from dqi_core.base.paths import assets, atomic, workspace
from dqi_core.base.threads import one_at_a_time
from dqi_core.models.card import CARD_FILE, ModelCard
from dqi_core.models.interfaces import BuiltOnOthers, Scorer, Stored
from dqi_core.models.registry import stored_class
from dqi_core.workspace.folders import MODEL, in_use
from dqi_core.workspace.locks import exclusively
from dqi_core.workspace.names import check_new_name, folders_with

_TRAINING_PAIRS = "training-pairs.bin"  # their ids, sorted, in eight bytes each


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
            cards[name] = ModelCard.read(folder)
    return cards


def digest(name: str) -> str:
    """A digest of the model's files and settings, for the keys of caches."""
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
    return _load(*_version(name))


def _folder(name: str) -> Path:
    folders = bundled() | own()  # a later release may bundle a name that a user already has
    if name not in folders:
        raise unknown("model", name, folders)
    return folders[name]


def _version(name: str) -> tuple[Path, int]:
    folder = _folder(name)
    return folder, max(path.stat().st_mtime_ns for path in folder.glob("[!.]*"))


@lru_cache(maxsize=32)
def _digest(folder: Path, modified: int) -> str:
    files = (path for path in folder.iterdir() if path.is_file())
    weights = (path for path in files if path.name not in (CARD_FILE, _TRAINING_PAIRS))
    return digest_of(digest_files(weights), repr(ModelCard.read(folder).settings))


@one_at_a_time
@lru_cache(maxsize=6)
def _load(folder: Path, modified: int) -> Scorer:
    found = ModelCard.read(folder)
    kind = stored_class(found.kind)
    try:
        model = kind.load(found, folder)
    except Exception as error:  # safetensors, gzip and LightGBM each have their own
        raise DqiError(
            f"The files of model {folder.name!r} are damaged or missing ({error}). "
            "Copy its whole folder again, or train it again."
        ) from error
    if isinstance(model, BuiltOnOthers):
        model.find_bases_with(partial(_bases, folder.name))
    return model


def bases_of(name: str) -> list[str]:
    """The present names of the models that an adapted one runs. A renamed one keeps its digest."""
    return [_present_name(base, expected) for base, expected in card(name).bases.items()]


def _present_name(name: str, expected: str) -> str:
    candidates = sorted(readable_cards(), key=lambda other: other != name)
    return next((other for other in candidates if digest(other) == expected), name)


def _bases(adapted: str, by_old_name: Mapping[str, str]) -> list[Scorer]:
    wanted = {_present_name(name, expected): expected for name, expected in by_old_name.items()}
    for name, expected in wanted.items():
        if name not in names() or digest(name) != expected:
            raise DqiError(
                f"Model {adapted!r} was adapted from {name!r}, which has since been replaced or "
                "removed. Adapt it again: its labels are all that this needs."
            )
    return [load(name) for name in wanted]
