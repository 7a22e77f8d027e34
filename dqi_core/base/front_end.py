"""Messages in the words of whoever shows them: Python, the command or a page.

The engine names an option by its keyword, and the front end in use spells it, much as a locale
chooses a language. `option("label")` is `label=` in Python, `--label` in the command, and “Label”
on a page.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

FrontEnd = Literal["python", "command", "page"]

# The titles of the pages' controls, where a title is not just the option's name.
_TITLES = {
    "annotator": "Whose work it is",
    "annotator_column": "Annotators",
    "column": "Scores",
    "data": "Data set",
    "data_id": "Id in the data set",
    "decode": "Escapes",
    "header": "First row",
    "id": "Id in the file",
    "no_header": "First row",
    "positive": "Duplicate class",
    "question1": "Question 1",
    "question2": "Question 2",
    "sheet": "Sheet or file",
    "split": "Rows in the order of",
    "threshold": "Its threshold",
}
_current: FrontEnd = "python"
_prefix = ""


def use(front_end: FrontEnd) -> None:
    """Word this process's messages for that front end from now on."""
    global _current
    _current = front_end


@contextmanager
def using(front_end: FrontEnd) -> Iterator[None]:
    """Word messages for that front end until the block ends."""
    earlier = _current
    use(front_end)
    try:
        yield
    finally:
        use(earlier)


@contextmanager
def prefixed(prefix: str) -> Iterator[None]:
    """Within the block, name the options of a command's second file, such as --against-column."""
    global _prefix
    _prefix = prefix
    try:
        yield
    finally:
        _prefix = ""


def control_title(name: str) -> str:
    """The title of the control that stands for an option on a page."""
    return _TITLES.get(name, name.replace("_", " ").capitalize())


def option(name: str, value: str = "") -> str:
    """An option, with a value if one is given, as the user would write or find it."""
    return advice(
        python=f"{name}={value!r}" if value else f"{name}=",
        command=f"--{_prefix}{name.replace('_', '-')} {value}".strip(),
        page=f"“{control_title(name)}: {value}”" if value else f"“{control_title(name)}”",
    )


def advice(*, command: str = "", page: str = "", python: str | None = None) -> str:
    """The words for the front end in use. Python has the command's, unless it is given its own."""
    words = {"command": command, "page": page, "python": command if python is None else python}
    return words[_current]
