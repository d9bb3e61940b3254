"""Processes for work on pages. Half of that work holds the GIL, and would slow every other request."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Annotated, ParamSpec, TypeVar

from fastapi import Depends, Request

from glyphann import limits
from glyphann.errors import Busy, TooLarge

PROCESSES = 2  # a short request can pass a long one; the second starts only when that happens
NICENESS = 10
IDLE_SECONDS = 600  # after this long with no work, the processes give their memory back

P = ParamSpec("P")
T = TypeVar("T")


class Readers:
    """Starts its processes when they are first needed, and has a bounded queue."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._turns = asyncio.Semaphore(PROCESSES)
        self._waiting = 0
        self._idle: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """`work` is a module's own function. Its arguments, result and errors are pickled."""
        if self._waiting >= limits.WAITING_REQUESTS:
            raise Busy("Too many pages are waiting to be read. Try again in a moment.")
        self._waiting += 1
        if self._idle:
            self._idle.cancel()
        try:
            # Work waits here, not in the pool, so that a process that dies takes no queue with it.
            async with self._turns:
                return await self._run(work, *args, **kwargs)
        finally:
            self._waiting -= 1
            if not self._waiting:
                self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.close)

    async def _run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(2):  # the first death may be an idle process's, or other work's doing
            pool = self._pool or ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"), _start)
            self._pool = pool
            try:
                return await asyncio.wrap_future(pool.submit(work, *args, **kwargs))
            except BrokenProcessPool:
                if self._pool is pool:
                    self.close()
        raise TooLarge("The reader ran out of memory or broke down on this file. Send smaller pages.")

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


async def _readers_of(request: Request) -> Readers:
    readers: Readers = request.app.state.readers
    return readers


TheReaders = Annotated[Readers, Depends(_readers_of)]
