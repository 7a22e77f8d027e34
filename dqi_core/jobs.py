"""Long work in a process of its own, which outlives the page that started it."""

import time
import traceback
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

import psutil
from pydantic import BaseModel, PlainSerializer, PlainValidator, ValidationError

from dqi_core.base import front_end
from dqi_core.base.downloads import framenet_definitions
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.base.progress import Countdown
from dqi_core.base.read_only import check_writable, is_read_only
from dqi_core.duplicates.index import QuestionIndex, Settings
from dqi_core.duplicates.lists import open_list
from dqi_core.duplicates.saved_search import search_and_save
from dqi_core.evaluation import influences
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.parsing import has_imported_parses
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import ORIGINAL, Selection
from dqi_core.pipeline.stored_facts import fill_facts
from dqi_core.training import train
from dqi_core.workspace import job_queue
from dqi_core.workspace.corrections import has_corrections
from dqi_core.workspace.datasets import download_quora
from dqi_core.workspace.held_names import holding
from dqi_core.workspace.job_queue import Status

_REPORT_EVERY = 1.0  # seconds


def _as_pipeline(given: Any) -> Pipeline:
    return given if isinstance(given, Pipeline) else Pipeline(**given)


class Job(BaseModel, frozen=True, extra="forbid"):
    """Every task resumes from what is on disk, so starting one again is how it is resumed."""

    task: Literal["score", "explain", "find", "train", "download"]
    selection: Selection = Selection()
    pipeline: Annotated[
        Pipeline, PlainValidator(_as_pipeline), PlainSerializer(Pipeline.settings)
    ] = Pipeline()
    list_name: str = ""  # the list that "find" searches
    kind: str = ""  # of model, or "framenet" for a download that is not Quora's pairs
    name: str = ""  # the rest is for training
    assignments: tuple[str, ...] = ()
    replace: bool = False  # a model that has the name

    @classmethod
    def for_scores(
        cls, task: Literal["score", "explain"], pipeline: Pipeline, selection: Selection
    ) -> Self:
        """The job that fills a selection's cache. Options that change no score make no new job."""
        settings = pipeline.settings()
        if not has_corrections(selection.data):
            settings["corrections"] = None
        if not has_imported_parses(selection.data):
            settings["imported_parses"] = True
        selection = replace(selection, labels=ORIGINAL)
        return cls(task=task, pipeline=Pipeline(**settings), selection=selection)

    @property
    def id(self) -> str:
        """A job that makes a model is known by the model's name, so no two can write one model."""
        if self.name:
            return digest(self.name.lower())
        return digest(self.model_dump_json(exclude={"pipeline"}), self.pipeline.scores_key)


def start(job: Job, owner: str = "") -> None:
    """Queue a job. `owner` stands for the visitor who asks."""
    if job.task in ("train", "download"):
        check_writable()
    if job.task == "train":  # so that a mistake is refused on the page
        train.check_model_name(job.name, replace=job.replace)
        train.planned_card(job.kind, job.selection, job.pipeline.source, job.assignments)
    if job.name and is_active(job) and job not in all_jobs():
        raise DqiError(f"A job is already making a model named {job.name!r}. Change the name.")
    job_queue.add(job.id, job.model_dump_json(), owner)


def status(job: Job) -> Status | None:
    """None if it was never started."""
    return job_queue.statuses().get(job.id)


def is_active(job: Job) -> bool:
    """Whether it is waiting or running."""
    found = status(job)
    return found is not None and found.active


def all_jobs() -> list[Job]:
    """The newest first."""
    found = []
    for request in reversed(job_queue.requests().values()):
        with suppress(ValidationError):  # cut short, or written by another version
            found.append(Job.model_validate_json(request))
    return found


def may_stop(job: Job, visitor: str) -> bool:
    """On a read-only server, only the visitor who started a job may stop it."""
    found = status(job)
    return found is not None and (not is_read_only() or found.owner == visitor)


def cancel(job: Job, visitor: str = "") -> None:
    """Stop a job. It stays listed, and can be resumed."""
    if may_stop(job, visitor):
        job_queue.stop(job.id)
    elif is_active(job):
        raise DqiError("Another visitor started this job, and only they can stop it.")


def forget(job: Job) -> None:
    """Take a job that has ended off the list."""
    job_queue.remove(job.id)


def run(job_id: str) -> None:
    """The body of the job's own process."""
    if (lock := job_queue.begin(job_id)) is None:
        return
    try:
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))  # the app first
        with front_end.using("page"), holding():
            _work(Job.model_validate_json(job_queue.request(job_id)), _Reporter(job_id))
    except DqiError as error:
        job_queue.update(job_id, state="failed", message=str(error))
    except Exception as error:
        traceback.print_exc()  # into the job's log
        job_queue.update(job_id, state="failed", message=f"{type(error).__name__}: {error}")
    else:
        job_queue.update(job_id, state="done")
    finally:
        lock.release()
    job_queue.statuses()  # starts the next job, even if no page is open


class _Reporter:
    """A `Progress` that keeps the job's status up to date."""

    def __init__(self, job_id: str) -> None:
        self._id, self._task, self._written, self._countdown = job_id, "", 0.0, Countdown()

    def __call__(self, task: str, done: int, total: int, note: str = "") -> None:
        left = self._countdown.seconds_left(task, done, total)
        if task != self._task or time.monotonic() - self._written > _REPORT_EVERY:
            self._task, self._written = task, time.monotonic()
            self.write(task=task, done=done, total=total, seconds_left=left)

    def write(self, **changes: object) -> None:
        job_queue.update(self._id, **changes)


def _work(job: Job, reporter: _Reporter) -> None:
    pipeline, selection = job.pipeline, job.selection
    if job.task == "train":
        card = train.planned_card(job.kind, selection, pipeline.source, job.assignments)
        train.train(
            card,
            job.name,
            selection,
            pipeline.source,
            replace=job.replace,
            progress=reporter,
            watch=lambda c: reporter.write(curve=c),
        )
    elif job.task == "download" and job.kind == "framenet":
        reporter("Fetching FrameNet's definitions", 0, 0)
        framenet_definitions()
    elif job.task == "download":
        reporter("Fetching and importing Quora's pairs", 0, 0)
        download_quora(replace=False)
    elif job.task == "find":
        index = QuestionIndex.of(open_list(job.list_name), Settings(pipeline), reporter)
        search_and_save(index, reporter, every_score=True)
    elif job.task == "explain":
        influences.summed_influences(pipeline, selection, progress=reporter)
    else:
        # Every score comes before any facts, which a model that reads no frames does not store.
        for split in ("test", "dev", ALL) if selection.split == ALL else (selection.split,):
            ready = scored_pairs(pipeline, replace(selection, split=split), progress=reporter).ready
        fill_facts(ready, pipeline.corrected_source, reporter)
