"""Routes for a project as a whole: making it, its long work, undoing and exporting."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, BinaryIO

from fastapi import Query, Request
from starlette.responses import StreamingResponse

from glyphann.desk import actions, export, store
from glyphann.desk.overview import Overview, StepName, choose_model, overview
from glyphann.desk.readings import model_of
from glyphann.home.jobs import Job
from glyphann.home.records import write_record
from glyphann.home.staging import staging
from glyphann.home.uploads import NAMES
from glyphann.limits import MB
from glyphann.pages.export import ENDINGS
from glyphann.web.bodies import file_body, files_on_disk
from glyphann.web.desk_parameters import PROJECT, Id, Number, TheDesk, start
from glyphann.web.parameters import Name
from glyphann.web.read import MEDIA_TYPES, TEXT_ANSWERS, pages_model
from glyphann.web.readers import TheReaders
from glyphann.web.responses import attachment, file_answer
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome, service_of

ZIP = "application/zip"
EXPORTS = (
    TEXT_ANSWERS | {MEDIA_TYPES["json"]: {"schema": {"type": "object"}}} | file_answer(ZIP)[200]["content"]
)

router = admin_router("Desk: projects")


@dataclass(frozen=True)
class Projects:
    projects: list[str]


@dataclass(frozen=True)
class ProjectChanges:
    step: StepName | None = None
    page: Number | None = None
    model: Name | None = None


@router.get("/projects")
def list_projects(home: TheHome) -> Projects:
    """The names of the desk's projects."""
    return Projects(store.project_names(home))


@router.post(PROJECT, status_code=201)
def create_project(desk: TheDesk) -> Overview:
    """Make an empty project, in `projects/NAME` in the home."""
    store.create_project(desk.home, desk.name)
    return desk.look(overview)


@router.get(PROJECT)
def get_project(desk: TheDesk) -> Overview:
    """Where the user was, the share of glyphs that labels cover, and the last training."""
    return desk.look(overview)


@router.patch(PROJECT, status_code=204)
async def change_project(request: Request, desk: TheDesk, changes: ProjectChanges) -> None:
    """Remember the user's `step` and `page`; or choose a `model` to read with, and to train on from."""
    if changes.model:
        await service_of(request).loaded(changes.model, pages_model)

    def change() -> None:
        with desk.open() as project, project.transaction(write=True):
            now = project.settings
            project.set(step=changes.step or now["step"], page=changes.page or now["page"])
            if changes.model:
                choose_model(project, changes.model)

    await asyncio.to_thread(change)


@router.delete(PROJECT, status_code=204)
def delete_project(desk: TheDesk) -> None:
    """Delete a project for good, with its scans, labels and fixes. The model that it trained stays."""
    store.delete_project(desk.home, desk.name)


@router.post(
    f"{PROJECT}/pages", status_code=202, openapi_extra=file_body("Images, TIFFs, PDFs or zips.", many=True)
)
async def load_pages(request: Request, desk: TheDesk) -> Job:
    """Add pages in the natural order of their names, and find and cluster their glyphs. The job's report
    lists what was `skipped`: bad pages, and those that the project has already.
    """
    await asyncio.to_thread(desk.look, overview)
    async with files_on_disk(request) as files:
        folder = files[0].path.parent
        await asyncio.to_thread(write_record, folder / NAMES, {file.path.name: file.name for file in files})
        return await asyncio.to_thread(start, desk, "load", files=folder)


@router.post(f"{PROJECT}/segment", status_code=202)
def segment(
    desk: TheDesk,
    again: Annotated[
        bool, Query(description="Every page, as after a training: the model then guides the cutting.")
    ] = False,
) -> Job:
    """Find and cluster the glyphs of pages whose threshold or areas have changed. Labels, merges, splits and
    fixes are kept.
    """
    if again:
        with desk.open() as project:
            project.rows("UPDATE pages SET revision = revision + 1")
    return start(desk, "segment")


@router.post(f"{PROJECT}/train", status_code=202)
def train_project(
    desk: TheDesk,
    starter: Annotated[
        bool, Query(description="Start from the chosen model, or a starter that knows the alphabet.")
    ] = True,
    seed: Annotated[int, Query(ge=0, lt=2**32, description="Makes the training repeat exactly.")] = 0,
) -> Job:
    """Train a model on the labels and fixes, and score it on lines that are held out. It takes the project's
    name, where no other model has that.
    """
    return start(desk, "train", starter=starter, seed=seed)


@router.post(f"{PROJECT}/read", status_code=202)
def read_project(desk: TheDesk) -> Job:
    """Read the pages that the project's model has not read as they are now. Fixes are kept."""
    desk.look(model_of)
    return start(desk, "read")


@router.post(f"{PROJECT}/undo/{{action}}", status_code=204)
def undo(desk: TheDesk, action: Id) -> None:
    """Take back the change that answered with this `action`, unless it has been changed again since."""
    with desk.open() as project:
        actions.undo(project, action)


@router.get(f"{PROJECT}/export", response_class=StreamingResponse, responses={200: {"content": EXPORTS}})
async def export_project(
    desk: TheDesk,
    readers: TheReaders,
    format: Annotated[export.Kind, Query(description="`glyphs` is a zip of class folders.")] = "text",
    most: Annotated[int | None, Query(ge=1, description="Glyphs of each label. By default, all.")] = None,
) -> StreamingResponse:
    """The proofread text of all pages, as `/read` gives it; or the labelled glyphs."""
    with staging(desk.home) as folder:
        path = folder / "export"
        if format == "glyphs":
            await readers.run(desk.look, export.export_glyphs, path, most)
            name, media_type = f"{desk.name}-glyphs.zip", ZIP
        else:
            await readers.run(desk.look, export.export_text, path, format)
            name, media_type = desk.name + ENDINGS[format], MEDIA_TYPES[format]
        return StreamingResponse(_pieces(path.open("rb")), headers=attachment(name), media_type=media_type)


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while piece := file.read(MB):
            yield piece
