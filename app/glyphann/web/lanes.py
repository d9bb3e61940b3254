"""Threads for the work that would hold up a worker's other requests."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from glyphann import limits
from glyphann.errors import Busy
from glyphann.web import memory

THREADS = 2
REST_SECONDS = 1  # a lane that has been empty this long gives its memory back

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """A few threads with a bounded queue."""

    def __init__(self, name: str) -> None:
        self._threads = ThreadPoolExecutor(THREADS, name)
        self._waiting = 0
        self._rest: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._waiting >= limits.WAITING_REQUESTS:
            raise Busy("Too many slow requests are waiting. Try again in a moment.")
        return await self.resume(work, *args, **kwargs)

    async def resume(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The next step of work that `run` let in. It waits its turn, but is never refused."""
        loop = asyncio.get_running_loop()
        self._waiting += 1
        if self._rest:
            self._rest.cancel()
        try:
            return await loop.run_in_executor(self._threads, partial(work, *args, **kwargs))
        finally:
            self._waiting -= 1
            if not self._waiting:
                self._rest = loop.call_later(REST_SECONDS, self._threads.submit, memory.give_back)

    def close(self) -> None:
        if self._rest:
            self._rest.cancel()
        self._threads.shutdown(cancel_futures=True)
