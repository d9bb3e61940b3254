"""What one worker holds: its home, its loaded models and its threads for slow work."""

import asyncio
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Generic, ParamSpec, TypeVar

from fastapi import Depends, Request

from glyphann import limits
from glyphann.errors import Busy, DamagedModel
from glyphann.home.layout import Home
from glyphann.network.model import Model, load_model

LOADED_MODELS = 64  # of one kind; about 3 MB each
LANE_THREADS = 2

P = ParamSpec("P")
T = TypeVar("T")
Stamp = tuple[int, int, int] | None

logger = logging.getLogger("uvicorn.error")


class Lane:
    """A few threads for work that would hold up the event loop, with a bounded queue."""

    def __init__(self, name: str) -> None:
        self._threads = ThreadPoolExecutor(LANE_THREADS, name)
        self._waiting = 0

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        if self._waiting >= limits.WAITING_REQUESTS:
            raise Busy("Too many slow requests are waiting. Try again in a moment.")
        return await self.resume(work, *args, **kwargs)

    async def resume(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The next step of work that `run` let in. It waits its turn, but is never refused."""
        self._waiting += 1
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._threads, partial(work, *args, **kwargs))
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class _Loaded(Generic[T]):
    path: str  # of the user's file, even while a starter stands in for it
    stamp: Stamp
    value: T


class Shelf(Generic[T]):
    """What `build(model, name)` makes of each model, made again as soon as the model's file changes.

    The file is checked at every request, so all workers and replicas change over together.
    """

    def __init__(self, home: Home, build: Callable[[Model, str], T], room: float) -> None:
        self._home, self._build, self._room = home, build, room
        self._loaded: dict[str, _Loaded[T]] = {}
        self._loading = asyncio.Lock()

    async def get(self, name: str) -> T:
        if loaded := self._fresh(name):
            return loaded.value
        async with self._loading:
            loaded = self._fresh(name) or await asyncio.to_thread(self._load, name)
            self._loaded.pop(name, None)
            self._loaded[name] = loaded
            if len(self._loaded) > self._room:
                del self._loaded[next(iter(self._loaded))]
        return loaded.value

    def _fresh(self, name: str) -> _Loaded[T] | None:
        loaded = self._loaded.get(name)
        return loaded if loaded and loaded.stamp == _stamp(loaded.path) else None

    def _load(self, name: str) -> _Loaded[T]:
        own = str(self._home.model_path(name))
        stamp = _stamp(own)  # before reading: a file that changes meanwhile is read again next time
        path = self._home.find_model(name)
        try:
            return _Loaded(own, stamp, self._build(load_model(path), path.stem))
        except DamagedModel as error:
            if name not in self._loaded:
                raise
            logger.warning("%s The version loaded before goes on answering.", error)
            return _Loaded(own, stamp, self._loaded[name].value)


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


class Service:
    def __init__(self, home: Home, *, read_only: bool) -> None:
        self.home = home
        self.read_only = read_only
        self.quick = Lane("quick")  # one large picture
        self.batches = Lane("batches")
        self.slow = Lane("slow")  # what may take seconds: uploads of samples, exports
        self.waiting_bytes = 0
        self._shelves: dict[object, Shelf[Any]] = {}

    async def loaded(self, name: str, build: Callable[[Model, str], T], *, room: float = LOADED_MODELS) -> T:
        """`build(model, name)` for the newest version of a model, such as its Recognizer."""
        if build not in self._shelves:
            self._shelves[build] = Shelf(self.home, build, room)
        value: T = await self._shelves[build].get(name)
        return value

    def close(self) -> None:
        for lane in (self.quick, self.batches, self.slow):
            lane.close()


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def _home_of(request: Request) -> Home:
    return service_of(request).home


TheHome = Annotated[Home, Depends(_home_of)]
