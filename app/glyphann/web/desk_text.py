"""Routes that show and correct what was read."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Path
from pydantic import Field

from glyphann import limits
from glyphann.desk import proofreading
from glyphann.desk.proofreading import Change, LookAlikes, Proof
from glyphann.web.desk_pages import PAGE
from glyphann.web.desk_parameters import PROJECT, Acted, Glyphs, Id, TheDesk
from glyphann.web.responses import Json
from glyphann.web.routers import admin_router

router = admin_router("Desk: proofreading")


@dataclass(frozen=True)
class LineChange:
    was: str
    text: Annotated[str, Field(max_length=limits.LINE_CHARACTERS)]
    confirmed: Annotated[list[int], Field(max_length=limits.LINE_CHARACTERS)] = field(default_factory=list)


@dataclass(frozen=True)
class Corrected(Acted):
    changes: list[Change]


@dataclass(frozen=True)
class GlyphsFix(Glyphs):
    text: str


@dataclass(frozen=True)
class Fixed(Acted):
    fixed: int


@router.get(f"{PAGE}/text", response_model=Proof)
def show_text(desk: TheDesk, page: Id) -> Json:
    """A page as it was last read, with its fixes."""
    return Json(desk.look(proofreading.show_proof, page))


@router.put(f"{PAGE}/lines/{{line}}")
def correct_line(
    desk: TheDesk,
    page: Id,
    line: Annotated[int, Path(ge=0, description="Its place on the page, from 0.", examples=[0])],
    change: LineChange,
) -> Corrected:
    """Give a line its true `text`. `confirmed` are the places of words that were read rightly, and so are
    no longer doubtful. `was` is the line as last seen: if it has changed since, the answer is 409.
    """
    return Corrected(
        *desk.act(proofreading.correct_line, page, line, change.was, change.text, change.confirmed)
    )


@router.get(f"{PROJECT}/glyphs/{{glyph}}/look-alikes", response_model=LookAlikes)
def list_look_alikes(desk: TheDesk, glyph: Id) -> Json:
    """For a glyph among a correction's `changes`: all that look like it and were read the same."""
    return Json(desk.look(proofreading.look_alikes, glyph))


@router.post(f"{PROJECT}/fixes")
def fix_glyphs(desk: TheDesk, fix: GlyphsFix) -> Fixed:
    """Give many glyphs one `text`, as one action. Those that have been checked already are left alone."""
    return Fixed(*desk.act(proofreading.fix_glyphs, fix.glyphs, fix.text))
