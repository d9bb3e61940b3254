"""What the desk's routes have in common."""

from dataclasses import dataclass
from pathlib import Path as FilePath
from typing import Annotated, Any

from fastapi import Depends, Path, Query
from pydantic import Field

from glyphann import limits
from glyphann.desk.store import subject_of
from glyphann.home.jobs import Job
from glyphann.home.runner import submit
from glyphann.web.desk_work import Desk
from glyphann.web.parameters import Name
from glyphann.web.service import TheHome

PROJECT = "/projects/{project}"
LARGEST_ID = 2**53 - 1  # that JavaScript and SQLite both hold

Number = Annotated[int, Field(ge=0, le=LARGEST_ID)]
Id = Annotated[int, Path(ge=0, le=LARGEST_ID, description="Its `id`.", examples=[1])]
Offset = Annotated[int, Query(ge=0, le=LARGEST_ID, description="How many to pass over.")]


@dataclass(frozen=True)
class Glyphs:
    glyphs: Annotated[list[Number], Field(max_length=limits.SELECTED_GLYPHS)]


@dataclass(frozen=True)
class Acted:
    action: int  # to undo it by


async def _desk(
    home: TheHome, project: Annotated[Name, Path(description="The project's name.", examples=["book"])]
) -> Desk:
    return Desk(home, project)


TheDesk = Annotated[Desk, Depends(_desk)]


def start(desk: Desk, kind: str, *, files: FilePath | None = None, **arguments: Any) -> Job:
    """Queue the function of that name in `desk.jobs`, which a worker never imports."""
    with desk.open():
        task, arguments = f"glyphann.desk.jobs:{kind}", {"name": desk.name, **arguments}
        return submit(
            desk.home, task, kind=kind, subject=subject_of(desk.name), arguments=arguments, files=files
        )
