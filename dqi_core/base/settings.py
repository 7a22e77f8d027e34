"""Reading a model's settings from assignments of the form NAME=VALUE."""

from collections.abc import Iterable
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from dqi_core.base.errors import DqiError, first_fault, unknown
from dqi_core.base.front_end import option

Settings = TypeVar("Settings", bound=BaseModel)


def settings_from(kind: type[Settings], assignments: Iterable[str]) -> Settings:
    """The default settings of that kind, changed by each NAME=VALUE."""
    changes = {name: value for name, _, value in (text.partition("=") for text in assignments)}
    for name in changes.keys() - kind.model_fields.keys():
        raise unknown("setting", name, kind.model_fields)
    try:
        return kind(**changes)
    except ValidationError as error:
        raise DqiError(
            f"Cannot set {first_fault(error)}. Write {option('set')} NAME=VALUE."
        ) from error
