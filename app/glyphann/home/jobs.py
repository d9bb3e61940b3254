"""The records of long work. They are files, so any worker can report or cancel any job."""

import re
import secrets
import shutil
import time
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from glyphann import limits
from glyphann.errors import NotFound
from glyphann.home import locks
from glyphann.home.layout import Home
from glyphann.home.records import read_record, write_record

State = Literal["queued", "running", "done", "failed", "cancelled"]
ID = re.compile(r"[0-9a-f]{20}")


@dataclass(frozen=True)
class Job:
    id: str
    kind: str  # "retrain"
    subject: str  # the model or project. Jobs with one subject run one at a time, in order.
    arguments: dict[str, Any]
    state: State
    created: datetime
    finished: datetime | None = None
    progress: float = 0  # 0 to 1
    stage: str = "Waiting"
    losses: list[tuple[float, float]] = field(default_factory=list)  # progress, and the loss there
    error: str | None = None

    @property
    def over(self) -> bool:
        return self.state not in ("queued", "running")

    def ended(self, state: State, error: str | None = None) -> "Job":
        progress = 1 if state == "done" else self.progress
        finished = datetime.now(UTC)
        return replace(
            self, state=state, stage=state.capitalize(), progress=progress, finished=finished, error=error
        )


@dataclass(frozen=True)
class JobFolder:
    home: Home
    id: str

    @classmethod
    def new(cls, home: Home) -> "JobFolder":
        """Ids sort by time."""
        return cls(home, f"{time.time_ns() // 1000:014x}{secrets.token_hex(3)}")

    @property
    def path(self) -> Path:
        return self.home.state / "jobs" / self.id

    @property
    def log(self) -> Path:
        return self.path / "log.txt"

    @property
    def files(self) -> Path:
        """What was uploaded for the job. It goes when the job ends."""
        return self.path / "files"

    @property
    def presence(self) -> Path:
        """Locked for as long as the worker that looks after the job is alive."""
        return self.path / "presence.lock"

    @property
    def cancelled(self) -> bool:
        return (self.path / "cancel").exists()

    def cancel(self) -> None:
        if not self.job().over:
            (self.path / "cancel").touch()

    def job(self) -> Job:
        """A job that nobody looks after any more is a failed one, whatever its record says."""
        job = self._record()
        if job.over or locks.is_held(self.presence):
            return job
        job = self._record()  # it may have ended just now
        reason = "The server stopped, or the disk filled up, before the job ended. Start it again."
        return job if job.over else replace(job.ended("failed", reason), finished=None)

    def save(self, job: Job) -> None:
        write_record(self.path / "job.json", job)

    def report(self) -> Any:
        """What the job returned, as JSON values; None until then."""
        return read_record(self.path / "report.json", object)

    def save_report(self, report: object) -> None:
        write_record(self.path / "report.json", report)

    def _record(self) -> Job:
        job = read_record(self.path / "job.json", Job) if ID.fullmatch(self.id) else None
        if job is None:
            raise NotFound(f"There is no job {self.id[:40]!r}. The last {limits.KEPT_JOBS} are kept.")
        return job


def all_jobs(home: Home) -> list[Job]:
    """Newest first."""
    with locks.lock(home, "jobs"):
        ids = sorted((path.parent.name for path in home.state.glob("jobs/*/job.json")), reverse=True)
        return [JobFolder(home, id).job() for id in ids]


def tidy_jobs(home: Home) -> list[Job]:
    """Drop the oldest finished jobs, and the uploads of those that a crash ended. Returns the unfinished."""
    with locks.lock(home, "jobs"):
        jobs = all_jobs(home)
        for place, job in enumerate(job for job in jobs if job.over):
            folder = JobFolder(home, job.id)
            shutil.rmtree(folder.files if place < limits.KEPT_JOBS else folder.path, ignore_errors=True)
    return [job for job in jobs if not job.over]
