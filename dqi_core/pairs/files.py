"""From a path to bytes, and from bytes to text, within the size limit."""

import codecs
import gzip
import zlib
from collections.abc import Callable
from pathlib import Path

import ftfy

from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.pairs.grid import check_size

_GZIP_SIGNATURE = b"\x1f\x8b"
_OPENING = 16  # characters, within which the usual picture formats have a zero


def load(path: Path) -> bytes:
    """The file's content, decompressed if it is gzipped."""
    if path.is_dir():
        raise DqiError("This is a folder. Name a file inside it.")
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            stream = (
                gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP_SIGNATURE) else file
            )
            data = stream.read(limits.MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise DqiError("There is no such file. Check its name and folder.") from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise DqiError("The gzip file is cut short or damaged. Download it again.") from None
    except OSError as error:
        raise DqiError(
            f"The file cannot be opened ({error.strerror}). Check its path and permissions."
        ) from None
    check_size(len(data))
    return data


def decode(data: bytes, warn: Callable[[str], None] | None) -> str:
    """An encoding that is only a guess is refused, unless someone can be warned of it."""
    cure = "it as UTF-8 (in Excel, as “CSV UTF-8”)."
    try:
        text, encoding = ftfy.guess_bytes(data)
    except UnicodeDecodeError:
        raise DqiError(
            f"The file is cut short or damaged. Download it again, or save {cure}"
        ) from None
    if "\0" in text[:_OPENING]:
        raise DqiError(
            "The file is not text: it is a picture or other binary file, or UTF-16 without its "
            f"mark. If it is a table, save {cure}"
        )
    if not encoding.startswith("utf"):
        if not warn or data.startswith(codecs.BOM_UTF8):
            raise DqiError(f"The file is damaged, or is in an older encoding. Save {cure}")
        name = encoding.removeprefix("sloppy-")
        warn(f"The file is not UTF-8, so it is read as {name}. If letters look wrong, save {cure}")
    return text.removeprefix("\ufeff")
