"""The lexical units that people have added to a data set, or stopped there."""

from functools import lru_cache

from dqi_core.base.errors import DqiError
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.workspace import journal
from dqi_core.workspace.datasets import dataset_id, unchanged
from dqi_core.workspace.journal import Key
from dqi_core.workspace.judgements import annotator_name

KIND = "unit"


def lexical_units(data: str) -> tuple[LexicalUnit, ...]:
    """The data set's units, the oldest first."""
    return tuple(unit_authors(data))


def unit_authors(data: str) -> dict[LexicalUnit, str]:
    """Each of the data set's units, and who made it."""
    return _units(dataset_id(data), journal.state(KIND))


def add_unit(data: str, unit: LexicalUnit, who: str) -> None:
    """Add a unit or a stop. The parser cannot choose among a user's senses, so a word gets one."""
    with unchanged(data) as id_:
        for other in lexical_units(data):
            if other == unit:
                raise DqiError(f"{unit.in_words()} here already.")
            rivals = other.name == unit.name and other.frame != unit.frame
            if rivals and not (other.stopped or unit.stopped):
                raise DqiError(f"{unit.name} already evokes {other.frame} here. Undo that first.")
        body = {**unit.model_dump(mode="json"), "by": annotator_name(who)}
        journal.write(_key(id_, unit), body)


def remove_unit(data: str, unit: LexicalUnit) -> None:
    """Undo `add_unit`. If a stop took the place of the same unit, or the reverse, that returns."""
    with unchanged(data) as id_:
        key = _key(id_, unit)
        if unit in lexical_units(data):
            journal.step_back(key, journal.history(KIND, id_, subject=key.subject))


def _key(id_: str, unit: LexicalUnit) -> Key:
    return Key(KIND, id_, f"{unit.name} {unit.frame}")


@lru_cache(maxsize=8)
def _units(id_: str, state: object) -> dict[LexicalUnit, str]:
    bodies = (entry.body for entry in journal.current(KIND, id_) if "name" in entry.body)
    return {LexicalUnit.model_validate(body): str(body.get("by", "")) for body in bodies}
