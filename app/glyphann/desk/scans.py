"""A project's pages: their pictures, and the threshold and areas with which each is cleaned."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import msgspec

from glyphann import limits
from glyphann.arrays import Pixels
from glyphann.desk.store import Project, Row
from glyphann.errors import BadInput, Conflict, NotFound, TooLarge
from glyphann.files import write_whole
from glyphann.home.pictures import encode
from glyphann.imaging.decode import decode, open_image
from glyphann.pages.clean import automatic_threshold, check_threshold, clean_page, even_out
from glyphann.pages.documents import PageSource
from glyphann.pages.layout import Layout, find_lines
from glyphann.pages.result import Box

THUMBNAIL_SIDE = 240


@dataclass(frozen=True)
class Area:
    kind: Literal["read", "skip"]  # where any area is to be read, the rest of the page is not
    box: Box


@dataclass(frozen=True)
class PageSummary:
    id: int
    file: str
    number: int  # within the file
    width: int
    height: int
    automatic: int  # the threshold that is used unless one is set
    threshold: int | None
    areas: list[Area]
    revision: int  # rises when the threshold or the areas change
    segmented: bool  # at this revision
    glyphs: int
    read_with: str | None  # the version of the model that read it at this revision
    doubtful: int  # glyphs that nobody has checked
    error: str | None


def add_page(project: Project, source: PageSource) -> None:
    """A page that the project has already is refused, so a load that was cut short can be sent again."""
    grey = source.load()
    name = hashlib.sha256(repr(grey.shape).encode() + grey.tobytes()).hexdigest()[:20] + ".png"
    if twin := project.value("SELECT file FROM pages WHERE scan = ?", name):
        raise Conflict(f"The project has this page already, from {twin}.")
    write_whole(project.folder / "scans" / name, encode(grey))
    height, width = grey.shape
    shrink = min(THUMBNAIL_SIDE / max(grey.shape), 1)
    size = max(round(width * shrink), 1), max(round(height * shrink), 1)
    project.insert(
        "pages",
        file=source.file,
        number=source.number,
        scan=name,
        width=width,
        height=height,
        automatic=automatic_threshold(even_out(grey)),
        thumbnail=encode(cv2.resize(grey, size, interpolation=cv2.INTER_AREA)),
    )


def remove_page(project: Project, id: int) -> None:
    with project.transaction(write=True):
        page = project.row("pages", id)
        project.rows("DELETE FROM pages WHERE id = ?", id)
        # What they would put back may belong to the page.
        project.rows("DELETE FROM actions")
    (project.folder / "scans" / page["scan"]).unlink(missing_ok=True)


def summaries(project: Project) -> list[PageSummary]:
    rows = project.rows(
        """
        SELECT id, file, number, width, height, automatic, threshold, areas, revision, glyphs, error,
            segmented = revision AS segmented,
            (SELECT version FROM readings WHERE page = pages.id AND revision = pages.revision) AS read_with,
            (SELECT count(*) FROM doubts AS d WHERE page = pages.id AND NOT EXISTS (
                SELECT 1 FROM fixes AS f WHERE f.page = d.page
                AND d.x BETWEEN f.x AND f.x + f.width AND d.y BETWEEN f.y AND f.y + f.height
            )) AS doubtful
        FROM pages ORDER BY id
        """
    )
    return [msgspec.convert(dict(row) | {"areas": _areas(row)}, PageSummary, strict=False) for row in rows]


def scan(project: Project, id: int) -> bytes:
    page = project.row("pages", id)
    try:
        return (project.folder / "scans" / str(page["scan"])).read_bytes()
    except FileNotFoundError:
        raise NotFound(
            f"The scan of {page['file']} is missing. Remove the page, and load it again."
        ) from None


def thumbnail(project: Project, id: int) -> bytes:
    return bytes(project.row("pages", id)["thumbnail"])


def evened(picture: bytes) -> bytes:
    """What the threshold is applied to: dark ink, and paper of one lightness."""
    return encode(even_out(_grey(picture)))


def layout_of(project: Project, page: Row) -> Layout:
    areas = _areas(page)
    read, skip = ([area.box for area in areas if area.kind == kind] for kind in ("read", "skip"))
    return find_lines(clean_page(_grey(scan(project, page["id"])), page["threshold"]), read=read, skip=skip)


def set_threshold(
    project: Project, id: int, revision: int, threshold: int | None, *, all_pages: bool
) -> None:
    """None gives the choice back to the cleaner."""
    check_threshold(threshold)
    with project.transaction(write=True):
        _unchanged(project, id, revision)
        project.rows(
            "UPDATE pages SET threshold = ?1, revision = revision + 1 "
            "WHERE (id = ?2 OR ?3) AND threshold IS NOT ?1",
            threshold,
            id,
            all_pages,
        )


def set_areas(project: Project, id: int, revision: int, areas: Sequence[Area]) -> None:
    if len(areas) > limits.PAGE_AREAS:
        raise TooLarge(f"A page may have {limits.PAGE_AREAS} areas. Use fewer, larger ones.")
    with project.transaction(write=True):
        page = _unchanged(project, id, revision)
        for x, y, width, height in (area.box for area in areas):
            if not (0 <= x < x + width <= page["width"] and 0 <= y < y + height <= page["height"]):
                raise BadInput(
                    f"The area {[x, y, width, height]} is empty or leaves the page, which is "
                    f"{page['width']} by {page['height']}. Give x, y, width and height."
                )
        project.update("pages", id, areas=msgspec.json.encode(areas), revision=revision + 1)


def _unchanged(project: Project, id: int, revision: int) -> Row:
    page = project.row("pages", id)
    if page["revision"] != revision:
        raise Conflict(f"{page['file']} was changed meanwhile, perhaps in another tab. Look at it again.")
    return page


def _areas(page: Row) -> list[Area]:
    return msgspec.json.decode(page["areas"], type=list[Area])


def _grey(picture: bytes) -> Pixels:
    """Not by way of bytes, whose limit is for uploads: a large photo grows past it when stored exactly."""
    return decode(open_image(io.BytesIO(picture))).grey
