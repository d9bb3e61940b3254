"""How the desk's routes reach a project: briefly in a thread, or at length in the reader's processes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from glyphann.desk.actions import Action, acting
from glyphann.desk.store import Project, open_project
from glyphann.home.layout import Home

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Desk:
    """A project by name. Unlike an open one, it can be sent to another thread or process."""

    home: Home
    name: str

    @contextmanager
    def open(self) -> Iterator[Project]:
        with open_project(self.home, self.name) as project:
            yield project

    def look(self, work: Callable[Concatenate[Project, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.open() as project, project.transaction():
            return work(project, *args, **kwargs)

    def act(
        self, work: Callable[Concatenate[Action, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> tuple[int, T]:
        """The id by which it can be undone, and its result."""
        with self.open() as project, acting(project) as action:
            return action.id, work(action, *args, **kwargs)
