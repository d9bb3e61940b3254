"""Going through many pictures, on all cores where that pays."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from glyphann.errors import GlyphannError, UnreadablePicture
from glyphann.imaging.sources import Entry
from glyphann.progress import Progress, Step, silent

T = TypeVar("T")

LARGE_FILE = 100_000  # bytes; below this, a thread costs more than decoding beside others saves
THREADS = min(os.cpu_count() or 1, 4)


def each_picture(
    found: Sequence[Entry], work: Callable[[bytes], T], progress: Progress = silent
) -> Iterator[tuple[Entry, T | GlyphannError]]:
    """Each file, in order, with what `work` made of it, or why it could not be read."""

    def attempt(data: bytes) -> T | GlyphannError:
        try:
            return work(data)
        except GlyphannError as error:
            return error.with_traceback(None)

    waiting: deque[tuple[Entry, Future[T | GlyphannError]]] = deque()
    every = max(len(found) // 100, 1)
    with ThreadPoolExecutor(THREADS) as pool:
        for number, entry in enumerate(found):
            if number % every == 0:
                progress(Step("Reading pictures", number / len(found)))
            data = _read(entry)
            large = isinstance(data, bytes) and len(data) > LARGE_FILE
            while len(waiting) > (THREADS if large else 0):
                earlier, result = waiting.popleft()
                yield earlier, result.result()
            if not isinstance(data, bytes):
                yield entry, data
            elif large:
                waiting.append((entry, pool.submit(attempt, data)))
            else:
                yield entry, attempt(data)
        for entry, result in waiting:
            yield entry, result.result()


def _read(entry: Entry) -> bytes | GlyphannError:
    try:
        return entry.read()
    except GlyphannError as error:
        return error
    except OSError as error:
        return UnreadablePicture(f"The file cannot be read: {error.strerror}.")
