"""An upload as a file, since the engine reads paths."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from dqi_core.base.ids import digest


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


@contextmanager
def as_file(name: str, content: bytes) -> Iterator[Path]:
    """Write an upload to a temporary file, and yield its path. It keeps a safe form of its name."""
    name = re.sub(r"[^\w. -]", "_", name)[-60:].strip(". ") or "upload"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / name).write_bytes(content)
        yield path
