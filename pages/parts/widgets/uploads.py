"""An upload as a file, since the engine reads paths."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from dqi_core.base.ids import digest
from pages.parts.shell import url
from pages.parts.widgets.kept import keep, kept
from pages.parts.widgets.text import plain_text


class Upload(NamedTuple):
    """A file that a visitor has sent."""

    name: str
    content: bytes
    key: str  # tells it from any other upload

    @classmethod
    def pasted(cls, text: str) -> "Upload | None":
        """Pasted text as a file, or None if it is blank."""
        return cls("pasted.txt", text.encode(), digest(text)) if text.strip() else None

    def suggested_name(self, longest: int) -> str:
        """A name for what is made of it: the file's stem, in letters, digits and hyphens."""
        stem = Path(self.name).name.partition(".")[0]
        return "".join(c if c.isalnum() else "-" for c in stem)[:longest].strip("-")


def file_upload(label: str) -> Upload | None:
    """Draw the place to drop a file, and return what has been dropped there."""
    file = st.file_uploader(label)
    return Upload(file.name, file.getvalue(), file.file_id) if file else None


class LastingUpload(NamedTuple):
    """An upload that is part of the view, with the visitor's choices of how to read it."""

    upload: Upload
    choices: dict[str, str]


def lasting_upload(label: str, key: str) -> LastingUpload | None:
    """As `file_upload`, for a file that a page shows, which comes back with the view."""
    box = f"upload_{key}_{url.arrivals()}"

    def take() -> None:
        url.put(**{key: None})
        if file := st.session_state[box]:
            upload = Upload(file.name, file.getvalue(), file.file_id)
            url.put(**{key: keep(LastingUpload(upload, {}), file.size)})

    in_the_box = st.file_uploader(label, key=box, on_change=take)
    found: LastingUpload | None = kept(url.get(key), LastingUpload)
    if found and not in_the_box:
        plain_text(f"Showing {found.upload.name}. Upload another file to replace it.", "faint")
    elif url.get(key) and not found:
        plain_text("The server no longer has the file that was here. Upload it again.", "note")
    return found


@contextmanager
def as_file(name: str, content: bytes) -> Iterator[Path]:
    """Write an upload to a temporary file, and yield its path. It keeps a safe form of its name."""
    name = re.sub(r"[^\w. -]", "_", name)[-60:].strip(". ") or "upload"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(content)
        yield path
