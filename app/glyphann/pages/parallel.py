"""Reading a long run of pages on every core, in order, with only a few in hand at a time."""

import gc
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence

from glyphann.errors import GlyphannError
from glyphann.network.model import Model, parse_model
from glyphann.pages.documents import PageSource
from glyphann.pages.reader import Reader
from glyphann.pages.result import Page

PAGES_PER_WORKER = 8  # starting a process costs as much as reading five pages
MOST_WORKERS = 8

_reader: Reader  # of a worker process


def read_all(
    model: Model, name: str, sources: Sequence[PageSource], *, threshold: int | None = None
) -> Iterator[Page]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(cores, MOST_WORKERS, len(sources) // PAGES_PER_WORKER)
    reader = Reader(model, name)
    gc.freeze()  # going through the libraries and the word list for garbage would cost half a page
    if workers < 2:
        yield from (reader.read_source(source, threshold=threshold) for source in sources)
        return
    import multiprocessing  # a few pages do without it, and its start-up time
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (model.data, name))
    try:
        waiting: deque[Future[Page]] = deque()
        for source in sources:
            waiting.append(pool.submit(_read, source.portable(), threshold))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
    except BrokenProcessPool:
        raise GlyphannError(
            "A reading process was stopped, perhaps for lack of memory. Read again."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(data: bytes, name: str) -> None:
    global _reader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    _reader = Reader(parse_model(data), name)


def _read(source: PageSource, threshold: int | None) -> Page:
    return _reader.read_source(source, threshold=threshold)
