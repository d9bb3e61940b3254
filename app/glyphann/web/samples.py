"""Routes that add, show and sort samples."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request

from glyphann.home import classes, inspection, models, uploads
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.home.pictures import THUMBNAIL_SIDE, data_url, encode, preview
from glyphann.home.samples import Sample, list_samples, sample_path
from glyphann.home.trash import Deletion
from glyphann.imaging.decode import read_file, read_picture
from glyphann.imaging.framing import Framing
from glyphann.imaging.mark import Box
from glyphann.imaging.sheet import find_marks
from glyphann.imaging.sight import look
from glyphann.web.bodies import file_body, files_on_disk, only_file, parts_in_memory
from glyphann.web.parameters import CROP, FileQuery, Label, LabelQuery, ModelQuery, boxes_of, framing_of
from glyphann.web.responses import Json
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome, service_of

SHEET_PREVIEW_SIDE = 1400

router = admin_router("Samples")


@dataclass(frozen=True)
class Samples:
    samples: list[Sample]


@dataclass(frozen=True)
class Selection:
    files: list[str]


@dataclass(frozen=True)
class SamplePicture:
    picture: str  # a data URL, perhaps reduced
    width: int  # at full size
    height: int
    box: Box | None  # None for a blank
    seen: str | None  # the 16x16, as a data URL


@dataclass(frozen=True)
class Sheet:
    picture: str  # a data URL, upright and perhaps reduced
    width: int  # at full size
    height: int
    boxes: list[Box]


@router.post(
    "/samples",
    status_code=201,
    response_model=uploads.Added,
    openapi_extra=file_body("Pictures, or zips of them.", many=True),
)
async def add_samples(
    request: Request,
    home: TheHome,
    model: ModelQuery = DEFAULT_MODEL,
    label: Annotated[
        Label | None,
        Query(description="The class. Without it, each file's folder names its class.", examples=["circle"]),
    ] = None,
    crop: Annotated[list[str], Query(description=CROP)] = [],  # noqa: B006 - FastAPI copies it
) -> Json:
    """Store samples, without their metadata. The 201 comes once they are safely on the disk. A new model or
    class is made as needed. Files that are no pictures are listed in `skipped`.
    """
    crops = boxes_of(crop)
    await framing_of(request, model)
    async with files_on_disk(request) as files:
        lane = service_of(request).slow
        found = await lane.run(uploads.unpack, [(file.name, file.path) for file in files])
        return Json(await lane.resume(uploads.add_samples, home, model, found, label=label, crops=crops), 201)


@router.get("/samples", response_model=Samples)
def get_samples(
    home: TheHome,
    model: ModelQuery = DEFAULT_MODEL,
    label: Annotated[Label | None, Query(description="Only this class.")] = None,
) -> Json:
    """A model's samples, with those that were put into its folder by hand."""
    return Json(Samples(list_samples(home, models.require(home, model), label)))


@router.get("/samples/picture")
async def show_sample(
    request: Request,
    home: TheHome,
    file: FileQuery,
    model: ModelQuery = DEFAULT_MODEL,
    side: Annotated[int, Query(ge=16, le=2048, description="The longest side, in pixels.")] = THUMBNAIL_SIDE,
) -> SamplePicture:
    """A sample and its 16x16, as data URLs, with the box of its mark."""
    framing = await framing_of(request, model)
    return await service_of(request).quick.run(_picture, home, model, file, side, framing)


@router.get("/samples/flags", response_model=inspection.Inspection)
async def flag_samples(request: Request, home: TheHome, model: ModelQuery = DEFAULT_MODEL) -> Json:
    """Samples that are blank, unreadable, duplicates or in two classes, and tiny classes. Each call looks at
    new samples for about a second: repeat it until `pending` is 0.
    """
    framing = await framing_of(request, models.require(home, model))
    return Json(await service_of(request).slow.run(inspection.inspect, home, model, framing))


@router.post("/samples/move")
def move_samples(
    home: TheHome, selection: Selection, label: LabelQuery, model: ModelQuery = DEFAULT_MODEL
) -> Samples:
    """Move samples to a class, which may be new."""
    return Samples(classes.move_samples(home, model, selection.files, label))


@router.post("/samples/delete")
def delete_samples(home: TheHome, selection: Selection, model: ModelQuery = DEFAULT_MODEL) -> Deletion:
    """Move samples to the trash."""
    return classes.delete_samples(home, model, selection.files)


@router.post("/samples/crop", status_code=201)
async def crop_sample(
    request: Request,
    home: TheHome,
    file: FileQuery,
    crop: Annotated[list[str], Query(description=CROP, examples=[["10,10,80,80"]])],
    model: ModelQuery = DEFAULT_MODEL,
) -> uploads.Added:
    """Crop a sample by hand, where the wrong mark was found. The whole picture goes to the trash."""
    return await service_of(request).slow.run(uploads.crop_sample, home, model, file, boxes_of(crop))


@router.post("/sheet", openapi_extra=file_body("A photo or scan of a sheet with many marks."))
async def cut_sheet(request: Request) -> Sheet:
    """Find the separate marks on a sheet. Nothing is stored: to accept the `boxes`, as they are or changed,
    send the same photo to `/admin/samples` with each as a `crop`.
    """
    async with parts_in_memory(request) as parts:
        return await service_of(request).slow.run(_sheet, only_file(parts).data)


def _picture(home: Home, model: str, file: str, side: int, framing: Framing) -> SamplePicture:
    data = read_file(sample_path(home, model, file))
    picture, sight = read_picture(data, side=side), look(data, framing)
    box, seen = (sight.box, data_url(encode(sight.thumbnail))) if sight else (None, None)
    return SamplePicture(data_url(preview(picture, side)), picture.width, picture.height, box, seen)


def _sheet(data: bytes) -> Sheet:
    picture = read_picture(data, side=SHEET_PREVIEW_SIDE)
    return Sheet(
        data_url(preview(picture, SHEET_PREVIEW_SIDE)), picture.width, picture.height, find_marks(data)
    )
