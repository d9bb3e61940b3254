"""Routes that show, clean and segment a project's pages."""

import asyncio
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query, Response

from glyphann.desk import boxes, scans
from glyphann.web.desk_parameters import PROJECT, Acted, Glyphs, Id, Number, TheDesk
from glyphann.web.readers import TheReaders
from glyphann.web.responses import Json, file_answer
from glyphann.web.routers import admin_router

PAGE = PROJECT + "/pages/{page}"

router = admin_router("Desk: pages")


@dataclass(frozen=True)
class Pages:
    pages: list[scans.PageSummary]


@dataclass(frozen=True)
class Threshold:
    threshold: int | None
    revision: Number
    all_pages: bool = False


@dataclass(frozen=True)
class Areas:
    areas: list[scans.Area]
    revision: Number


@dataclass(frozen=True)
class Boxes:
    boxes: list[boxes.GlyphBox]


@dataclass(frozen=True)
class Split:
    glyph: Number
    x: Number | None = None


@dataclass(frozen=True)
class Reshaped(Acted):
    glyphs: list[int]  # the new ones


@router.get(f"{PROJECT}/pages", response_model=Pages)
def list_pages(desk: TheDesk) -> Json:
    """The pages in order, each with its settings and how far it has got."""
    return Json(Pages(desk.look(scans.summaries)))


@router.delete(PAGE, status_code=204)
def remove_page(desk: TheDesk, page: Id) -> None:
    """Remove a page for good, with its fixes. Nothing done before it can be undone afterwards."""
    with desk.open() as project:
        scans.remove_page(project, page)


@router.get(f"{PAGE}/picture", response_class=Response, responses=file_answer("image/png"))
async def show_page(
    desk: TheDesk,
    readers: TheReaders,
    page: Id,
    view: Annotated[
        Literal["scan", "evened", "thumbnail"],
        Query(description="`evened` has even light, and is what the threshold is applied to."),
    ] = "scan",
) -> Response:
    """A page, grey and upright. All boxes are in the pixels of its scan."""
    picture = await asyncio.to_thread(desk.look, scans.thumbnail if view == "thumbnail" else scans.scan, page)
    return Response(
        await readers.run(scans.evened, picture) if view == "evened" else picture, media_type="image/png"
    )


@router.put(f"{PAGE}/threshold", status_code=204)
def set_threshold(desk: TheDesk, page: Id, change: Threshold) -> None:
    """Set the lightest grey that is ink, 1 to 254, for this page or all; null makes it automatic again.
    `revision` is the page's as last seen: if another tab has changed it since, the answer is 409.
    """
    with desk.open() as project:
        scans.set_threshold(project, page, change.revision, change.threshold, all_pages=change.all_pages)


@router.put(f"{PAGE}/areas", status_code=204)
def set_areas(desk: TheDesk, page: Id, change: Areas) -> None:
    """Replace a page's areas. Those to `read` are read in this order, and nothing else is; those to `skip`
    are left out. `revision` is as for the threshold.
    """
    with desk.open() as project:
        scans.set_areas(project, page, change.revision, change.areas)


@router.get(f"{PAGE}/boxes", response_model=Boxes)
def list_boxes(desk: TheDesk, page: Id) -> Json:
    """A page's glyphs in reading order, each with its cluster and label."""
    return Json(Boxes(desk.look(boxes.page_boxes, page)))


@router.post(f"{PROJECT}/boxes/merge")
def merge_boxes(desk: TheDesk, chosen: Glyphs) -> Reshaped:
    """Make one glyph of several boxes of a line."""
    return Reshaped(*desk.act(boxes.merge, chosen.glyphs))


@router.post(f"{PROJECT}/boxes/split")
def split_box(desk: TheDesk, chosen: Split) -> Reshaped:
    """Make two glyphs of one box: at the scan's column `x`, or else where its ink is thinnest."""
    return Reshaped(*desk.act(boxes.split, chosen.glyph, chosen.x))
