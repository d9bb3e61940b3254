"""Room in the home for files that are on their way in or out, and the clearing of what a crash left."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from glyphann.files import UNFINISHED
from glyphann.home import locks
from glyphann.home.jobs import tidy_jobs
from glyphann.home.layout import Home

ABANDONED_SECONDS = 3600  # no write takes this long, so an older draft is not another process's


@contextmanager
def staging(home: Home) -> Iterator[Path]:
    """An empty folder that only this user can read. It is gone when the block ends."""
    folder = home.state / "staging" / secrets.token_hex(8)
    presence = locks.hold(folder.with_suffix(".lock"))
    try:
        folder.mkdir(0o700)
        yield folder
    finally:
        presence.release()
        _remove(folder)
        _remove(folder.with_suffix(".lock"))


def sweep(home: Home) -> None:
    """Remove what killed processes left. Those that still run, on this home too, are not disturbed."""
    for path in home.state.glob("staging/*"):
        if not locks.is_held(path.with_suffix(".lock")):
            _remove(path)
    for pattern in ("models/", "teach/", "teach/*/*/"):
        for path in home.root.glob(f"{pattern}{UNFINISHED}*"):
            with suppress(FileNotFoundError):
                if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    _remove(path)
    tidy_jobs(home)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
