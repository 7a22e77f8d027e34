"""A kept list's search, saved as it goes, so that a page can show what a job has found so far."""

from pathlib import Path

import pandas as pd

from dqi_core.base.ids import digest
from dqi_core.base.paths import atomic
from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.search import search, with_every_score
from dqi_core.duplicates.vectors import encoder_key
from dqi_core.frames.formats import to_json
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.workspace.caches import cache_folder


def search_and_save(
    index: QuestionIndex, progress: Progress = silent, *, every_score: bool = False
) -> Candidates:
    """`search`, for a pipeline of stored models. Running it again resumes it.

    With `every_score` it goes on after the groups are final, until no α or strictness needs more.
    """
    path = _path(index.questions, index.settings)

    def save(found: Candidates) -> None:
        pairs = found.pairs.copy()
        pairs.attrs["finished"] = found.finished
        with atomic(path) as draft:
            pairs.to_parquet(draft, index=False)

    found = search(index, progress, save)
    save(found)
    if every_score:
        found = with_every_score(found, index.settings.pipeline, progress)
        save(found)
    return found


def saved_version(questions: QuestionList, settings: Settings) -> str | None:
    """A text that changes whenever the saved search does, or None if there is none."""
    path = _path(questions, settings)
    return f"{path} {path.stat().st_mtime_ns} {path.stat().st_ino}" if path.exists() else None


def saved_search(index: QuestionIndex) -> Candidates:
    """What was last saved. `saved_version` says whether there is anything."""
    pairs = pd.read_parquet(_path(index.questions, index.settings))
    finished = bool(pairs.attrs.pop("finished"))
    return Candidates(index.questions, index.vectors.matrix, pairs, finished)


def _path(questions: QuestionList, settings: Settings) -> Path:
    """α and the strictness are not part of the name, since both apply to the saved scores."""
    source = settings.pipeline.source
    models = [m.digest for m in settings.pipeline.models() if isinstance(m, StoredModel)]
    corrected = sorted(map(to_json, source.corrected.values()))
    retrieval = f"{encoder_key(settings.encoder)} {settings.candidates}"
    key = digest(questions.digest, retrieval, *models, source.cache_key, *corrected)
    return cache_folder() / "searches" / f"{key}.parquet"
