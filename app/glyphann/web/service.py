"""What one worker holds: its home, its loaded models and its threads for slow work."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from glyphann.home.layout import Home
from glyphann.network.model import Model
from glyphann.web.gathering import Gathering
from glyphann.web.lanes import Lane
from glyphann.web.shelf import Shelf

LOADED_MODELS = 64  # of one kind; about 3 MB each

T = TypeVar("T")


class Service:
    def __init__(self, home: Home, *, read_only: bool) -> None:
        self.home = home
        self.read_only = read_only
        self.gathering = Gathering()  # small pictures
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
