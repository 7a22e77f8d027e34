"""The names that people give to data sets and models."""

import re
from collections.abc import Collection
from pathlib import Path

from dqi_core.base.errors import DqiError

_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")


def check_new_name(
    what: str, name: str, *, built_in: Collection[str], own: Collection[str], replace: bool
) -> None:
    """Letter case is ignored, as it is by the file systems of macOS and Windows."""
    if not _NAME.fullmatch(name):
        raise DqiError(
            f"{name!r} cannot name a {what}. Use up to 60 letters, digits, spaces, dots, hyphens "
            "and underscores, with a letter or digit at each end."
        )
    if name.lower() in map(str.lower, built_in):
        raise DqiError(f"{name!r} is a built-in {what}. Choose another name.")
    for taken in own:
        if taken.lower() == name.lower() and not (replace and taken == name):
            raise DqiError(
                f"There is already a {what} named {taken!r}. Choose another name, or give "
                "that one with --replace."
            )


def folders_with(file_name: str, parent: Path) -> dict[str, Path]:
    """Names are looked up in this listing, so that none is ever joined to a path to read it."""
    folders = (path.parent for path in sorted(parent.glob(f"*/{file_name}")))
    return {folder.name: folder for folder in folders if not folder.name.startswith(".")}
