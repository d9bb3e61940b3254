"""Routes for a model's versions, and for taking it to another home."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Annotated

from fastapi import Query, Request, Response
from starlette.responses import StreamingResponse

from glyphann import limits
from glyphann.errors import BadInput, NotFound
from glyphann.files import make_folder
from glyphann.home import bundles, comparison, history, models
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.home.pictures import data_url, encode
from glyphann.network.model import load_model
from glyphann.recognizer.recognizer import Recognizer
from glyphann.training.report import Report
from glyphann.web.bodies import file_body, files_on_disk
from glyphann.web.parameters import ModelQuery, Name, OptionalVersion, VersionQuery
from glyphann.web.responses import Json, attachment, file_answer
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome, service_of

ANN, ZIP = "application/octet-stream", "application/zip"

router = admin_router("Versions")


@dataclass(frozen=True)
class Versions:
    current: str | None
    kept: int  # how many earlier versions stay; those longest out of service go first
    versions: list[history.Version]


@dataclass(frozen=True)
class Prototype:
    index: int
    label: str
    picture: str  # 16x16, as a data URL


@dataclass(frozen=True)
class Prototypes:
    prototypes: list[Prototype]


@router.get("/versions")
def list_versions(home: TheHome, model: ModelQuery = DEFAULT_MODEL) -> Versions:
    """A model's versions, newest first, each with its date, sample counts and held-out error."""
    current = history.current_model(home, models.require(home, model))
    return Versions(
        current.version if current else None, limits.HISTORY_VERSIONS, history.versions(home, model)
    )


@router.get("/report", response_model=Report)
def get_report(home: TheHome, model: ModelQuery = DEFAULT_MODEL, version: OptionalVersion = None) -> Json:
    """What a training found: the held-out error, the confusions, and the likely mislabelled `suspects`."""
    return Json(history.report_of(home, model, version or load_model(home.find_model(model)).version))


@router.get("/compare")
async def compare_versions(
    request: Request,
    home: TheHome,
    first: VersionQuery,
    second: VersionQuery,
    model: ModelQuery = DEFAULT_MODEL,
) -> comparison.Comparison:
    """Two versions side by side, and the present samples that they answer differently."""
    return await service_of(request).slow.run(comparison.compare, home, model, first, second)


@router.post("/rollback")
def roll_back(home: TheHome, version: VersionQuery, model: ModelQuery = DEFAULT_MODEL) -> Versions:
    """Put a kept version into service. The one that it replaces is kept, and the samples stay as they are."""
    history.roll_back(home, model, version)
    return list_versions(home, model)


@router.get("/download", response_class=Response, responses=file_answer(ANN))
def download_model(
    home: TheHome, model: ModelQuery = DEFAULT_MODEL, version: OptionalVersion = None
) -> Response:
    """The `.ann` file, which any FANN program can load."""
    found = history.load_version(home, model, version) if version else load_model(home.find_model(model))
    name = f"{model}-{version}.ann" if version else f"{model}.ann"
    return Response(found.data, media_type=ANN, headers=attachment(name))


@router.get("/prototypes")
async def get_prototypes(
    request: Request,
    index: Annotated[
        list[int], Query(max_length=100, description="A `prototype` from `explain`.", examples=[[0]])
    ],
    model: ModelQuery = DEFAULT_MODEL,
) -> Prototypes:
    """The pictures of prototypes. They need the token, since a small class's prototypes are its samples."""
    recognizer = await service_of(request).loaded(model, Recognizer)
    pixels, classes = recognizer.prototypes.pixels, recognizer.prototypes.classes
    if missing := [i for i in index if not 0 <= i < len(classes)]:
        raise NotFound(f"{model} has {len(classes)} prototypes, counted from 0, and none is {missing[0]}.")
    return Prototypes(
        [Prototype(i, recognizer.labels[classes[i]], data_url(encode(255 - pixels[i]))) for i in index]
    )


@router.get("/export", response_class=Response, responses=file_answer(ZIP))
async def export_model(request: Request, home: TheHome, model: ModelQuery = DEFAULT_MODEL) -> Response:
    """The model in service and its samples, as one zip."""
    file = await service_of(request).slow.run(_export, home, model)
    headers = attachment(f"{model}.zip") | {"Content-Length": str(file.tell())}
    return StreamingResponse(_pieces(file), media_type=ZIP, headers=headers)


@router.post("/import", status_code=201, openapi_extra=file_body("An exported zip, or a downloaded `.ann`."))
async def import_model(
    request: Request,
    home: TheHome,
    model: Annotated[
        Name | None, Query(description="By default, the name that it was exported with.")
    ] = None,
    replace: Annotated[bool, Query(description="Move a model of that name to the trash.")] = False,
) -> bundles.Imported:
    """Bring in an exported model with its samples. It answers at once, exactly as it did."""
    async with files_on_disk(request) as files:
        if len(files) > 1:
            raise BadInput(f"{len(files)} files came. Import one model at a time.")
        return await service_of(request).slow.run(
            bundles.import_bundle, home, files[0].path, model, replace=replace
        )


def _export(home: Home, model: str) -> IO[bytes]:
    """Into a file with no name, of which nothing is left however the download ends."""
    make_folder(home.state)
    file = tempfile.TemporaryFile(dir=home.state)  # noqa: SIM115 - _pieces closes it
    bundles.export_bundle(home, model, file)
    return file


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(limits.MB):
            yield piece
