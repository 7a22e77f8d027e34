"""A table inside a zip file, as Kaggle and doccano deliver theirs."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.grid import check_size

_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}  # Excel's and OpenDocument's
_NOT_TABLES = (".", "readme", "license", "licence")


@contextmanager
def opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    """The zip file, with any fault in reading it turned into a message."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            yield zipped
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise DqiError(
            "The file is a workbook or a zip file that is damaged or has a password. "
            "Download it again, unzip it, or save the sheet again as .xlsx or CSV."
        ) from None


def is_workbook(data: bytes) -> bool:
    with opened(data) as zipped:
        return not _WORKBOOK_PARTS.isdisjoint(zipped.namelist())


def table_names(data: bytes) -> list[str]:
    with opened(data) as zipped:
        names = [part.filename for part in zipped.filelist if not part.is_dir()]
    return [name for name in names if not PurePosixPath(name).name.lower().startswith(_NOT_TABLES)]


def unzipped(data: bytes, chosen: str | None) -> tuple[str, bytes]:
    """The name and the content of the chosen file, or of the only one."""
    names = table_names(data)
    found = [name for name in names if chosen in (None, name, PurePosixPath(name).name)]
    if not names:
        raise DqiError("The archive has no table in it. Download it again.")
    if len(found) != 1:
        raise DqiError(
            f"Choose one of the archive's files with {option('sheet')}: "
            f"{', '.join(map(repr, names[:20]))}."
        )
    with opened(data) as zipped, zipped.open(found[0]) as file:
        size = zipped.getinfo(found[0]).file_size
        check_size(size)
        return found[0], file.read(size)
