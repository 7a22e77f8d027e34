"""Starting background work, and watching it."""

from datetime import timedelta
from uuid import uuid4

import streamlit as st

from dqi_core import jobs
from dqi_core.jobs import Job
from pages.parts.shell.selection import caught_up, scope
from pages.parts.widgets.notices import acting
from pages.parts.widgets.text import plain_text

_REFRESH = 2  # seconds


def offer(job: Job, progress_so_far: str, label: str, *, key: str) -> None:
    """A button that starts the job, or its progress if it is running."""
    status = jobs.status(job)
    with st.container(horizontal=True, vertical_alignment="center"):
        plain_text(progress_so_far, "note")
        if not (status and status.active):
            about = "The job runs on even if you close this tab."
            st.button(label, f"start_{key}", about, on_click=acting(jobs.start, job, _visitor()))
        elif job.task != "download":
            st.button("Show the latest", key=f"latest_{key}", on_click=caught_up().clear)
    if status and status.active:
        watch(job, key=key)
    elif status and status.state == "failed":
        plain_text(status.message, "error")
    elif status and status.state == "stopped":
        plain_text("The job was stopped. Starting it again goes on from there.", "faint")


def running_jobs() -> None:
    """List unfinished work, so that it can be stopped or resumed whatever the sidebar now says."""
    for job in (job for job in jobs.all_jobs() if job.task != "download"):
        if (status := jobs.status(job)) and status.state != "done":
            job_card(job, f"In the background: {job.name or job.list_name or scope(job.selection)}")


def job_card(job: Job, title: str, *, when_done: str = "Done.") -> None:
    """A job's progress, or else how it ended, with buttons to resume and dismiss it."""
    if not (status := jobs.status(job)):
        return
    with st.container(border=True):
        plain_text(title, "heading")
        if status.active:
            watch(job, key=job.id)
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            if status.state == "failed":
                plain_text(status.message, "error")
            else:
                plain_text(when_done if status.state == "done" else "Stopped.")
            if status.state != "done":
                st.button(
                    "Resume", f"resume_{job.id}", on_click=acting(jobs.start, job, _visitor())
                )
            st.button("Dismiss", f"remove_job_{job.id}", on_click=acting(jobs.forget, job))


@st.fragment(run_every=_REFRESH)
def watch(job: Job, *, key: str) -> None:
    """A job's progress bar. The whole page is drawn again when the job ends."""
    status = jobs.status(job)
    if not (status and status.active):
        caught_up().clear()
        st.rerun()
    text = "Waiting for another job to end" if status.state == "waiting" else status.task
    text = text or "Starting"
    if status.total:
        text += f": {status.done:,} of {status.total:,}"
    if status.seconds_left is not None:
        text += f", {timedelta(seconds=round(status.seconds_left))} left"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(status.done / (status.total or 1), text)
        if jobs.may_stop(job, _visitor()):
            stop = acting(jobs.cancel, job, _visitor())
            st.button("Stop", f"stop_{key}", "The job can be resumed later.", on_click=stop)
    if status.curve:
        from dqi_core.training.model_charts import learning_curve

        st.altair_chart(learning_curve(status.curve), width="stretch")


def _visitor() -> str:
    return str(st.session_state.setdefault("visitor", uuid4().hex))
