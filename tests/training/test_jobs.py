"""Background jobs run one at a time, and say how they ended."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from dqi_core import jobs
from dqi_core.base.errors import DqiError
from dqi_core.evaluation.influences import summed_influences
from dqi_core.jobs import Job
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import job_queue

pytestmark = pytest.mark.slow

TRAINING = Job(task="train", selection=Selection("shopping"), kind="bm25", name="mine")


@pytest.fixture
def launched(monkeypatch):
    """The ids of the jobs whose process would have started. `jobs.run` runs one in this process."""
    ids = []
    monkeypatch.setattr(job_queue, "_launch", lambda job: ids.append(job) or os.getpid())
    monkeypatch.setattr(job_queue, "_kill", lambda pid: None)
    monkeypatch.setattr(psutil.Process, "nice", lambda *priority: None)
    return ids


def scoring(split="all", labels="original", **options):
    return Job.for_scores("score", Pipeline(**options), Selection(split=split, labels=labels))


def wait_while(job, *states):
    deadline = time.monotonic() + 300  # far longer than a job takes, even on a busy machine
    while (status := jobs.status(job)).state in states:
        if time.monotonic() > deadline:
            jobs.cancel(job)
            pytest.fail(f"The job is still {status.state}.")
        time.sleep(0.05)
    return status


@pytest.mark.usefixtures("shopping")
def test_a_job_can_be_stopped_or_killed_and_then_resumed(dqi):
    jobs.start(TRAINING)
    jobs.cancel(TRAINING)
    assert (jobs.status(TRAINING).state, jobs.all_jobs()) == ("stopped", [TRAINING])
    jobs.start(TRAINING)
    psutil.Process(jobs.status(TRAINING).pid).kill()
    assert "memory ran out" in wait_while(TRAINING, "starting", "running").message
    jobs.start(TRAINING)
    assert wait_while(TRAINING, "starting", "running").state == "done"
    assert "mine" in dqi("models", "--json").json()["trained"]
    jobs.forget(TRAINING)
    assert jobs.status(TRAINING) is None


@pytest.mark.usefixtures("shopping", "launched")
def test_jobs_score_and_explain_a_whole_selection():
    pipeline, selection = Pipeline("quora", data="shopping"), Selection("shopping", "dev")
    for task in ("score", "explain"):
        jobs.start(job := Job.for_scores(task, pipeline, selection))
        jobs.run(job.id)
        assert jobs.status(job).state == "done"
    explained = summed_influences(pipeline, selection, most=0)
    assert (
        scored_pairs(pipeline, selection, most=0).waiting
        == 0
        < explained.explained
        == explained.pairs
    )


def test_visitors_who_arrive_together_start_one_process(launched):
    wanted = [scoring(split) for split in ("all", "dev", "test")]
    with ThreadPoolExecutor(6) as visitors:
        list(visitors.map(jobs.start, wanted * 2))
    states = sorted(jobs.status(job).state for job in wanted)
    assert (len(launched), states) == (1, ["starting", "waiting", "waiting"])


def test_a_crash_says_why_and_the_next_job_starts(launched, monkeypatch):
    monkeypatch.setattr(jobs, "_work", lambda *job: 1 / 0)
    first, second = scoring("dev"), scoring("test")
    jobs.start(first)
    jobs.start(second)
    jobs.run(first.id)
    assert launched == [first.id, second.id]
    assert jobs.status(first).message == "ZeroDivisionError: division by zero"


def test_options_that_change_no_score_make_no_new_job():
    same = {"alpha": 0.1, "threshold": 0.9, "labels": "merged"}
    same |= {"corrections": True, "imported_parses": False}
    assert scoring(**same).id == scoring().id != scoring("dev").id


@pytest.mark.usefixtures("launched")
def test_the_queue_has_a_limit(monkeypatch):
    monkeypatch.setattr(job_queue, "MOST_WAITING", 1)
    jobs.start(scoring("dev"))
    jobs.start(scoring("test"))
    with pytest.raises(DqiError, match="already waiting"):
        jobs.start(scoring("train"))


@pytest.mark.usefixtures("launched")
def test_a_read_only_visitor_can_stop_only_their_own_job(monkeypatch):
    monkeypatch.setenv("DQI_READ_ONLY", "1")
    jobs.start(job := scoring(), "first")
    jobs.start(job, "second")
    with pytest.raises(DqiError, match="only they can stop it"):
        jobs.cancel(job, "second")
    jobs.cancel(job, "first")
    assert jobs.status(job).state == "stopped"


@pytest.mark.usefixtures("shopping", "launched")
def test_two_jobs_cannot_make_one_model():
    jobs.start(TRAINING)
    other = TRAINING.model_copy(update={"selection": replace(TRAINING.selection, labels="merged")})
    with pytest.raises(DqiError, match="already making a model"):
        jobs.start(other)
