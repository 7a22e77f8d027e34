"""The one exception, and the one kind of warning, that users are meant to see."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class DqiError(Exception):
    """A fault that the user can cure. The message names the cause and the cure.

    Where the cure depends on the front end, write it with `front_end.option` or `front_end.advice`.
    """

    def __init__(self, *sentences: str) -> None:
        super().__init__(" ".join(filter(None, sentences)))


class DqiWarning(UserWarning):
    """A caution about a result, such as a guessed column or pairs that a model was trained on."""


def unknown(what: str, name: str, choices: Iterable[str]) -> DqiError:
    """The error for a name that does not exist, which lists the names that do."""
    return DqiError(f"There is no {what} named {name!r}. Choose from: {', '.join(choices)}.")


def first_fault(error: "ValidationError") -> str:
    """A validation error in one line."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
