"""Slices that the user has named and kept."""

from dqi_core.base.errors import DqiError
from dqi_core.corpus.filters import PairFilter
from dqi_core.matching.traits import in_words
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.workspace import journal
from dqi_core.workspace.datasets import dataset_id, unchanged
from dqi_core.workspace.journal import Key
from dqi_core.workspace.names import checked_title


def saved_slices(data: str) -> dict[str, PairFilter]:
    """The data set's saved slices, by name."""
    entries = journal.current("slice", dataset_id(data))
    return {entry.key.subject: PairFilter(**entry.body) for entry in entries if entry.body}


def save_slice(data: str, name: str, wanted: PairFilter) -> None:
    """Keep a filter under a name that no other filter has."""
    name, body = checked_title("slice", name), wanted.model_dump(exclude_defaults=True)
    with unchanged(data) as id_:
        if saved_slices(data).get(name, wanted) != wanted:
            raise DqiError(f"There is already a slice named {name!r}. Choose another name.")
        journal.write(Key("slice", id_, name), body or {"search": ""})


def remove_slice(data: str, name: str, *, seen: PairFilter | None = None) -> None:
    """Remove a slice, unless its filter is no longer the one that the person has `seen`."""
    with unchanged(data) as id_:
        if seen is not None and saved_slices(data).get(name) != seen:
            raise DqiError(f"The slice {name!r} has already been removed or replaced.")
        journal.write(Key("slice", id_, name), {})


def removed_slices(data: str) -> dict[str, PairFilter]:
    """Each removed slice as it last was. Saving it again brings it back."""
    last = {e.key.subject: e.body for e in journal.history("slice", dataset_id(data)) if e.body}
    present = saved_slices(data)
    return {name: PairFilter(**body) for name, body in last.items() if name not in present}


def filters_in_words(wanted: PairFilter) -> str:
    """A sentence that gives all of a slice's filters."""
    parts = [
        wanted.query and f"matches the search “{wanted.query}”",
        wanted.search and f"contains “{wanted.search}”",
        wanted.label is not None and f"labelled {LABEL_NAMES[wanted.label]}",
        wanted.unlabelled and "has no label",
        wanted.prediction is not None and f"predicted {LABEL_NAMES[wanted.prediction]}",
        wanted.wor != (0.0, 1.0) and f"WOR from {wanted.wor[0]:g} to {wanted.wor[1]:g}",
        *(f"{column} = {value}" for column, value in wanted.columns.items()),
        in_words(wanted.traits),
        wanted.pair_ids is not None and f"one of {len(wanted.pair_ids):,} chosen pairs",
    ]
    return f"Filters: {'; '.join(str(part) for part in parts if part) or 'none'}."
