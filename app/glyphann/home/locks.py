"""Locks between threads and processes. The system releases one when its holder dies, however it dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from glyphann.errors import Conflict
from glyphann.home.layout import Home, clean_name
from glyphann.progress import Progress, Step

POLL_SECONDS = 0.2  # how soon a training that waits its turn can be cancelled


def lock(home: Home, name: str) -> BaseFileLock:
    """The lock of that name. The thread that holds it may take it again."""
    return FileLock(home.state / "locks" / f"{name}.lock", is_singleton=True)


def hold(path: Path) -> BaseFileLock:
    """A lock, taken already, that any thread may release. It shows others that its holder is alive."""
    held = FileLock(path, thread_local=False)
    held.acquire()
    return held


def is_held(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


def editing(home: Home, model: str) -> BaseFileLock:
    """Held briefly, while a model's file, versions or sample folders change."""
    return lock(home, f"editing-{clean_name(model)}")


@contextmanager
def training(home: Home, model: str, progress: Progress) -> Iterator[None]:
    """Held for a whole training, so that two trainings of one model never run at once."""
    turn = _training(home, model)
    while True:
        try:
            held = turn.acquire(timeout=POLL_SECONDS)
            break
        except Timeout:
            progress(Step("Waiting for another training of this model", 0))
    with held:
        yield


@contextmanager
def idle(home: Home, model: str) -> Iterator[None]:
    """For a change that a training under way would undo."""
    try:
        held = _training(home, model).acquire(blocking=False)
    except Timeout:
        raise Conflict(f"The model {model!r} is being trained. Wait for that, or cancel it.") from None
    with held, editing(home, model):
        yield


def _training(home: Home, model: str) -> BaseFileLock:
    return lock(home, f"training-{clean_name(model)}")
