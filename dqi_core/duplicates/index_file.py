"""An index as a file: a zip archive of index.json, questions.parquet and vectors.npy."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.base.paths import write_file
from dqi_core.base.progress import Progress
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.linkage import Label
from dqi_core.duplicates.passages import boilerplate_of
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.vectors import STORED, ListVectors, encoder_key
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace.catalogue import model_names

FORMAT_VERSION = 1
SUFFIX = ".index"  # by which the commands tell an index from a file of questions
_ABOUT, _QUESTIONS, _VECTORS = "index.json", "questions.parquet", "vectors.npy"


class _Version(BaseModel):
    format_version: int


class _SavedPipeline(BaseModel):
    """The choices that the user made. What they left open follows the defaults of the day."""

    preset: str | None = None
    gbdt: str | None = None
    neural: str | None = None
    model: str | None = None
    alpha: float | None = None
    threshold: float | None = None
    data: str | None = None
    corrections: bool | None = None


class _About(_Version):
    pipeline: _SavedPipeline | None  # None if a model was a Python function
    strictness: float | None
    known_groups: str | None
    encoder: str | None
    candidates: int
    encoder_key: str
    labels: list[Label]
    column: str | None = None


@dataclass(frozen=True)
class Loaded:
    """An index that was read from a file."""

    index: QuestionIndex
    row_labels: "pd.Index[Any]"  # those of the DataFrame that it was made from
    column: str | None  # that DataFrame's column of questions, if it was chosen
    notes: list[str]


def save_index(
    index: QuestionIndex, row_labels: "pd.Index[Any]", column: str | None, path: Path
) -> list[str]:
    """Write the file whole or not at all. Returns a note for each column that became text."""
    settings = index.settings
    about = _About(
        format_version=FORMAT_VERSION,
        pipeline=_saved_pipeline(settings.pipeline),
        strictness=settings.strictness,
        known_groups=settings.known_groups,
        encoder=settings.encoder,
        candidates=settings.candidates,
        encoder_key=encoder_key(settings.encoder),
        labels=list(index.labels),
        column=column,
    )
    table = index.questions.table.set_axis(row_labels)
    mixed = [name for name, cells in table.items() if not _has_one_type(cells)]
    table = table.astype(dict.fromkeys(mixed, "str"))
    if not _has_one_type(row_labels.to_series()):
        table.index = row_labels.map(str)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(_ABOUT, about.model_dump_json(indent=2))
        archive.writestr(_QUESTIONS, table.to_parquet(compression="zstd"))
        with archive.open(_VECTORS, "w", force_zip64=True) as file:
            np.save(file, index.vectors.matrix.astype(STORED), allow_pickle=False)
    write_file(path, content.getvalue())
    return [f"The column {name!r} mixes types, so it is saved as text." for name in mixed]


def load_index(path: Path, changes: Mapping[str, Any], progress: Progress) -> Loaded:
    """Read an index. Its questions are encoded again if their vectors are another encoder's.

    changes: Fields of `Settings` to use in place of the saved ones. None changes nothing.
    """
    about, table, matrix = _read(path)
    questions, notes = QuestionList(table.reset_index(drop=True)), []
    chosen = about.model_dump(include={"strictness", "known_groups", "encoder", "candidates"})
    chosen |= {name: value for name, value in changes.items() if value is not None}
    if about.encoder and chosen["encoder"] == about.encoder and about.encoder not in model_names():
        notes.append(f"There is no encoder {about.encoder!r} here, so the stock one is used.")
        chosen["encoder"] = None
    if "pipeline" not in chosen:
        if about.pipeline is None:
            notes.append(
                "The index was saved with a Python function as its model, which a file cannot "
                f"hold, so the default models are used. Choose others with {option('model')}."
            )
        chosen["pipeline"] = Pipeline(**(about.pipeline or _SavedPipeline()).model_dump())
    settings = Settings(**chosen)

    texts = questions.texts
    if any(not 0 <= number < len(texts) for label in about.labels for number in label[:2]):
        raise _damaged(path, "a correction is about a question that it lacks")
    vectors = None
    if about.encoder_key == encoder_key(settings.encoder) and len(matrix) == len(texts):
        vectors = ListVectors(texts, matrix, settings.encoder, boilerplate_of(texts))
    index = QuestionIndex.of(questions, settings, progress, about.labels, vectors)
    return Loaded(index, table.index, about.column, notes)


def _read(path: Path) -> tuple[_About, pd.DataFrame, np.ndarray]:
    try:
        with zipfile.ZipFile(path) as archive:
            described = archive.read(_ABOUT)
            if _Version.model_validate_json(described).format_version > FORMAT_VERSION:
                raise DqiError(f"The index {path} comes from a newer workbench. Upgrade this one.")
            about = _About.model_validate_json(described)
            table = pd.read_parquet(io.BytesIO(archive.read(_QUESTIONS)))
            matrix = np.load(io.BytesIO(archive.read(_VECTORS)), allow_pickle=False)
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise DqiError(f"{path} cannot be read ({error.strerror}).") from None
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, EOFError, RuntimeError) as error:
        raise _damaged(
            path, str(error).splitlines()[0] if str(error) else "it is cut short"
        ) from None
    if list(table.columns[:2]) != ["question", "problem"] or matrix.ndim != 2:
        raise _damaged(path, "it has no questions or no vectors")
    return about, table, matrix.astype(np.float32)


def _damaged(path: Path, cause: str) -> DqiError:
    return DqiError(
        f"{path} is damaged, or is not a saved index ({cause}). Make it again from its questions."
    )


def _saved_pipeline(pipeline: Pipeline) -> _SavedPipeline | None:
    if not (isinstance(pipeline.gbdt, str) and isinstance(pipeline.neural, str)):
        return None
    return _SavedPipeline.model_validate(pipeline.settings() | pipeline.chosen)


def _has_one_type(column: "pd.Series[Any]") -> bool:
    try:
        pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return False
    return True
