"""The names that people give to data sets, lists, models and collections."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from dqi_core.base.drafts import clear_abandoned
from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import advice, option
from dqi_core.base.paths import workspace

BUILT_IN_LIST = "help-desk"
_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")
_LONGEST_TITLE = 100
_LONGEST_LIST_NAME = 54  # so that the name of its data set fits too


def check_name(what: str, name: str) -> None:
    """Refuse a name that could not be a folder's."""
    if not _NAME.fullmatch(name):
        raise DqiError(
            f"{name!r} cannot name a {what}. Use up to 60 letters, digits, spaces, dots, hyphens "
            "and underscores, with a letter or digit at each end."
        )
    if what == "list" and len(name) > _LONGEST_LIST_NAME:
        raise DqiError(f"A list's name may have up to {_LONGEST_LIST_NAME} characters. Shorten it.")


def check_new_name(
    what: str, name: str, *, built_in: Collection[str], own: Collection[str], replace: bool
) -> None:
    """Letter case is ignored, as it is by the file systems of macOS and Windows."""
    check_name(what, name)
    if name.lower() in map(str.lower, built_in):
        raise DqiError(f"{name!r} is a built-in {what}. Choose another name.")
    for taken in own:
        if taken.lower() == name.lower() and not (replace and taken == name):
            raise DqiError(
                f"There is already a {what} named {taken!r}.",
                advice(
                    command=f"Choose another name, or give that one with {option('replace')}.",
                    page="Choose another name, or give that one and tick Replace.",
                ),
            )


def folders_with(file_name: str, parent: Path) -> dict[str, Path]:
    """Names are looked up in this listing, so that none is ever joined to a path to read it."""
    if parent.is_relative_to(workspace()):
        clear_abandoned(parent, all_ours=True)
    folders = (path.parent for path in sorted(parent.glob(f"*/{file_name}")))
    return {folder.name: folder for folder in folders if not folder.name.startswith(".")}


def checked_title(what: str, title: str) -> str:
    """A name that never becomes a file's, and so may hold any printable character."""
    title = " ".join(unicodedata.normalize("NFC", title).split())
    if not (0 < len(title) <= _LONGEST_TITLE and title.isprintable()):
        raise DqiError(f"Give the {what} a name, of at most {_LONGEST_TITLE} printable characters.")
    return title
