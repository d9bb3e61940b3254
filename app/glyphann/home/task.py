"""The process in which one job runs: `python -m glyphann.home.task HOME ID MODULE:FUNCTION`."""

import math
import os
import pkgutil
import sys
import threading
import time
import traceback
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from glyphann.errors import GlyphannError
from glyphann.home import disk
from glyphann.home.jobs import Job, JobFolder
from glyphann.home.layout import Home
from glyphann.progress import Step

NICENESS = 10  # answers come first where they share a core with a job
SAVE_SECONDS = 0.2  # between writes of the progress
CURVE_POINTS = 200  # at most, over the whole of a job


class Cancelled(BaseException):
    """Not an Exception, so that work which skips a bad item cannot swallow it."""


class Reporter:
    """The job's listener. It saves and logs the progress, and stops the work when it is cancelled."""

    def __init__(self, folder: JobFolder) -> None:
        self.folder = folder
        self.job = folder.job()
        self._saved = -math.inf

    def __call__(self, step: Step) -> None:
        losses, new_stage = self.job.losses, step.stage != self.job.stage
        due = not losses or step.done - losses[-1][0] >= 1 / CURVE_POINTS
        if step.loss is not None and math.isfinite(step.loss) and due:
            losses.append((round(float(step.done), 4), round(float(step.loss), 5)))
            log(f"{step.done:4.0%} {step.stage}: loss {step.loss:.4f}")
        elif new_stage:
            log(f"{step.done:4.0%} {step.stage}")
        self.job = replace(self.job, stage=step.stage, progress=round(float(step.done), 4))
        if time.monotonic() - self._saved >= SAVE_SECONDS:
            if self.folder.cancelled:
                raise Cancelled
            self.folder.save(self.job)
            self._saved = time.monotonic()


def log(text: str) -> None:
    print(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {text}", flush=True)


def perform(folder: JobFolder, task: str) -> Job:
    reporter = Reporter(folder)
    job = reporter.job
    files = {"files": folder.files} if folder.files.is_dir() else {}
    try:
        log(f"Job {job.id}: {job.kind} {job.subject}")
        folder.save_report(pkgutil.resolve_name(task)(folder.home, reporter, **job.arguments, **files))
    except (Cancelled, KeyboardInterrupt):
        return reporter.job.ended("cancelled")
    except GlyphannError as error:
        return reporter.job.ended("failed", str(error))
    except OSError as error:
        log(str(error))
        return reporter.job.ended("failed", disk.trouble(error))
    except Exception as error:
        traceback.print_exc()
        return reporter.job.ended("failed", f"The job broke down ({error!r}). Its log has the details.")
    return reporter.job.ended("done")


def _end_with_the_server() -> None:
    """The server never writes to this pipe. It closes when the server dies, however it dies."""
    os.read(0, 1)
    os._exit(1)


def main(root: str, id: str, task: str) -> None:
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    folder = JobFolder(Home(Path(root)), id)
    job = perform(folder, task)
    try:
        log(f"{job.stage}. {job.error or ''}".strip())
    finally:
        folder.save(job)


if __name__ == "__main__":
    main(*sys.argv[1:])
