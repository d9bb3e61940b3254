"""Writing many files at once, and putting the disk's errors into words."""

import errno
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from glyphann.files import write_whole

WRITERS = 8  # files that wait for the disk together share one flush


def write_all(files: Iterable[tuple[Path, Callable[[], bytes]]]) -> None:
    """Each path, with what gives its bytes. All are safely on the disk when this returns."""
    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(lambda file: write_whole(file[0], file[1]()), files))


def is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def trouble(error: OSError) -> str:
    if is_full(error):
        return "The disk is full. What was stored before is safe. Free some space, and try again."
    return f"The server cannot read or write its home: {error.strerror or error}."
