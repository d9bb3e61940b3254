"""Starts each job in a process of its own when its turn comes, and looks after it from a thread."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import BaseFileLock

from glyphann import limits
from glyphann.errors import Busy
from glyphann.home import locks
from glyphann.home.jobs import Job, JobFolder, tidy_jobs
from glyphann.home.layout import Home

AT_ONCE = min(max(os.cpu_count() or 1, 2), 4)  # two lets a short job pass a long one; more costs memory
POLL_SECONDS = 0.1
GRACE_SECONDS = 3  # for a cancelled job to stop at its next step, before it is killed


class QueueFull(Busy):
    """Unlike other load, the user made this, and can cancel it."""


def submit(
    home: Home,
    task: str,
    *,
    kind: str,
    subject: str,
    arguments: dict[str, Any] | None = None,
    files: Path | None = None,
) -> Job:
    """Queue `task`, named as "module:function", which is called as `function(home, progress, **arguments)`.

    Its result is the job's report. The folder `files` is moved to the job, and passed on as `files`.
    A job that is still queued is returned in place of an identical new one: it will see the same things.
    """
    folder = JobFolder.new(home)
    job = Job(folder.id, kind, subject, arguments or {}, "queued", datetime.now(UTC))
    with locks.lock(home, "jobs"):
        earlier = tidy_jobs(home)
        last = next((other for other in earlier if other.subject == subject), None)
        same = last and (last.kind, last.arguments, last.state) == (kind, job.arguments, "queued")
        if last and same and not files and not JobFolder(home, last.id).cancelled:
            return last
        if len(earlier) >= limits.QUEUED_JOBS:
            raise QueueFull(
                f"{limits.QUEUED_JOBS} jobs are waiting already. Try again later, or cancel some."
            )
        presence = locks.hold(folder.presence)
        try:
            folder.save(job)
            if files:
                files.rename(folder.files)
            threading.Thread(target=_look_after, args=(folder, task, earlier, presence), daemon=True).start()
        except BaseException:
            presence.release()
            shutil.rmtree(folder.path, ignore_errors=True)
            raise
    return job


def _look_after(folder: JobFolder, task: str, earlier: list[Job], presence: BaseFileLock) -> None:
    try:
        # If the disk is too full even for the record, the freed lock tells readers that the job failed.
        with suppress(OSError):
            status = _run(folder, task) if _wait_for_turn(folder, earlier) else None
            if not (job := folder.job()).over:
                died = f"The job's process ended early (status {status}). It may have run out of memory."
                folder.save(job.ended("cancelled") if folder.cancelled else job.ended("failed", died))
    finally:
        shutil.rmtree(folder.files, ignore_errors=True)
        presence.release()


def _wait_for_turn(folder: JobFolder, earlier: list[Job]) -> bool:
    """False if the job is cancelled first."""
    subject = folder.job().subject
    while not folder.cancelled:
        earlier = [job for job in earlier if locks.is_held(JobFolder(folder.home, job.id).presence)]
        busy = {job.subject for job in earlier}
        if subject not in busy and len(busy) < AT_ONCE:
            return True
        time.sleep(POLL_SECONDS * len(earlier))  # the far end of the queue need not look often
    return False


def _run(folder: JobFolder, task: str) -> int:
    folder.save(replace(folder.job(), state="running", stage="Starting"))
    # -P: the current folder may be a home, and nothing in it is to be imported.
    command = [sys.executable, "-P", "-m", "glyphann.home.task", str(folder.home.root), folder.id, task]
    with (
        folder.log.open("ab") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as process,
    ):
        while process.poll() is None and not folder.cancelled:
            time.sleep(POLL_SECONDS)
        try:
            process.wait(GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
    return process.returncode
