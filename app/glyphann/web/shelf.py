"""The models that a worker has loaded."""

import asyncio
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from glyphann.errors import DamagedModel
from glyphann.home.layout import Home
from glyphann.network.model import Model, load_model
from glyphann.web import memory

T = TypeVar("T")
Stamp = tuple[int, int, int] | None

logger = logging.getLogger("uvicorn.error")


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
        finally:
            memory.give_back()  # parsing takes ten times the room of the model


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 - a Path costs more than the call
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
