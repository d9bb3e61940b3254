"""A project at a glance: how far it has got, where the user was, and which model it reads with."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from glyphann.desk.labelling import Coverage, coverage
from glyphann.desk.store import Project
from glyphann.pages.evaluate import Confusion

StepName = Literal["load", "clean", "segment", "label", "train", "proofread", "export"]


@dataclass(frozen=True)
class Training:
    model: str
    version: str
    parent: str | None
    labels: dict[str, int]  # specimens of each
    fixes: int
    held_out: int  # labelled glyphs that were not learned from
    wrong: int  # of those, when their pages were read
    confusions: list[Confusion]


@dataclass(frozen=True)
class Overview:
    name: str
    step: StepName  # where the user last was
    page: int | None
    model: str | None
    pages: int
    fixes: int
    coverage: Coverage
    training: Training | None  # the last


def overview(project: Project) -> Overview:
    settings = project.settings
    training = msgspec.json.decode(settings["training"] or "null", type=Training | None)
    pages, fixes = (project.value(f"SELECT count(*) FROM {table}") for table in ("pages", "fixes"))
    place = settings["step"], settings["page"]
    return Overview(project.name, *place, settings["model"], pages, fixes, coverage(project), training)


def choose_model(project: Project, name: str) -> None:
    """To read with; and, unless it is the project's own, for the next training to start from."""
    project.set(model=name)
    if name != project.settings["trained"]:
        project.set(parent=name)
