"""Routes that report and cancel long work, of any kind."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query
from starlette.responses import PlainTextResponse

from glyphann.home.jobs import Job, JobFolder, all_jobs
from glyphann.web.responses import Json, attachment
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome

router = admin_router("Jobs")


@dataclass(frozen=True)
class JobWithReport(Job):
    report: dict[str, Any] | None = None  # once it is done


@dataclass(frozen=True)
class Jobs:
    jobs: list[Job]


@router.get("/jobs")
def list_jobs(
    home: TheHome, subject: Annotated[str | None, Query(description="Only this model's or project's.")] = None
) -> Jobs:
    """The jobs, newest first."""
    return Jobs([job for job in all_jobs(home) if subject in (None, job.subject)])


@router.get("/jobs/{id}", response_model=JobWithReport)
def get_job(home: TheHome, id: str) -> Json:
    """A job's state and progress, the points of its loss curve, and its report or its error."""
    folder = JobFolder(home, id)
    job = folder.job()
    return Json(JobWithReport(**vars(job), report=folder.report() if job.state == "done" else None))


@router.post("/jobs/{id}/cancel", status_code=202)
def cancel_job(home: TheHome, id: str) -> Job:
    """Stop a job at its next step. A cancelled training leaves the old model in service."""
    folder = JobFolder(home, id)
    folder.cancel()
    return folder.job()


@router.get("/jobs/{id}/log", response_class=PlainTextResponse)
def download_log(home: TheHome, id: str) -> PlainTextResponse:
    """A job's log, as far as it has got."""
    folder = JobFolder(home, id)
    job = folder.job()
    text = folder.log.read_bytes() if folder.log.exists() else b""
    return PlainTextResponse(text, headers=attachment(f"{job.kind}-{job.id}.log"))
