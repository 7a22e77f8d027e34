"""A kept list's search, saved as it goes, so that a page can show what a job has found so far."""

from pathlib import Path

import pandas as pd

from dqi_core.base.ids import digest
from dqi_core.base.paths import atomic
from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.neighbours import encoder_key
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.search import search, vectors_for
from dqi_core.frames.formats import to_json
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scorers import StoredModel
from dqi_core.workspace.caches import cache_folder


def search_and_save(
    questions: QuestionList,
    pipeline: Pipeline,
    *,
    strictness: float | None = None,
    progress: Progress = silent,
) -> Candidates:
    """`search`, for a pipeline of stored models. Running it again resumes it."""
    path = _path(questions, pipeline)

    def save(found: Candidates) -> None:
        pairs = found.pairs.copy()
        pairs.attrs["finished"] = found.finished
        with atomic(path) as draft:
            pairs.to_parquet(draft, index=False)

    save(
        found := search(questions, pipeline, strictness=strictness, progress=progress, so_far=save)
    )
    return found


def saved_version(questions: QuestionList, pipeline: Pipeline) -> str | None:
    """A text that changes whenever the saved search does, or None if there is none."""
    path = _path(questions, pipeline)
    return f"{path} {path.stat().st_mtime_ns}" if path.exists() else None


def saved_search(questions: QuestionList, pipeline: Pipeline) -> Candidates:
    """What was last saved. `saved_version` says whether there is anything."""
    pairs = pd.read_parquet(_path(questions, pipeline))
    finished = bool(pairs.attrs.pop("finished"))
    return Candidates(questions, vectors_for(questions), pairs, finished)


def _path(questions: QuestionList, pipeline: Pipeline) -> Path:
    """α and the strictness are not part of the name, since both apply to the saved scores."""
    models = [model.digest for model in pipeline.models() if isinstance(model, StoredModel)]
    corrected = sorted(map(to_json, pipeline.source.corrected.values()))
    key = digest(questions.digest, encoder_key(), *models, pipeline.source.cache_key, *corrected)
    return cache_folder() / "searches" / f"{key}.parquet"
