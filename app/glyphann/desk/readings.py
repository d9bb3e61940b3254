"""What a model read on each page. It is kept as it was read; the fixes are laid over it when it is shown."""

import zlib
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from glyphann.desk.fixes import Cell, Fix, TextRow, fixed_rows
from glyphann.desk.glyphs import box_of, page_glyphs
from glyphann.desk.places import centre, holders
from glyphann.desk.scans import layout_of
from glyphann.desk.store import Project, Row
from glyphann.errors import BadInput, Conflict, GlyphannError, NotFound
from glyphann.network.model import load_model
from glyphann.pages.reader import Reader
from glyphann.pages.result import Box, Page
from glyphann.progress import Progress, Step


def model_of(project: Project) -> str:
    name: str | None = project.settings["model"]
    if not name:
        raise BadInput("The project has no model to read with. Train one, or choose one that fits.")
    return name


def read_pages(project: Project, progress: Progress) -> int:
    """Those that this version of the model has not read as they are now. Returns how many there were."""
    name = model_of(project)
    reader = Reader(load_model(project.home.find_model(name)), name)
    stale = project.rows(
        "SELECT id FROM pages WHERE NOT EXISTS "
        "(SELECT 1 FROM readings WHERE page = id AND revision = pages.revision AND version = ?)",
        reader.model.version,
    )
    for done, (id,) in enumerate(stale):
        progress(Step(f"Reading page {done + 1} of {len(stale)}", done / len(stale)))
        with suppress(NotFound):  # it was removed meanwhile
            row = project.row("pages", id)
            _store(project, row, read_page(project, reader, row), reader)
    return len(stale)


def read_page(project: Project, reader: Reader, row: Row) -> Page:
    try:
        return reader.read_layout(layout_of(project, row), row["file"], row["number"])
    except GlyphannError as error:
        return Page(row["file"], row["number"], error=str(error))


def read_as(page: Page, boxes: Sequence[Box]) -> list[str]:
    """What was read within each of the boxes."""
    read = [glyph for line in page.lines for word in line.words for glyph in word.glyphs]
    texts = [""] * len(boxes)
    for glyph, at in zip(read, holders([each.box for each in read], boxes), strict=True):
        if at is not None:
            texts[at] += glyph.text
    return texts


def proofread(project: Project, id: int) -> tuple[Page, list[TextRow]]:
    """A page as it was read, and its lines with the fixes."""
    file = project.row("pages", id)["file"]
    data = project.value("SELECT data FROM readings WHERE page = ?", id)
    if data is None:
        raise Conflict(f"{file} has not been read yet. Read the project first.")
    page = msgspec.json.decode(zlib.decompress(data), type=Page)
    rows = project.rows("SELECT * FROM fixes WHERE page = ? ORDER BY id", id)
    return page, fixed_rows(
        page, [Fix(box_of(row), msgspec.json.decode(row["cells"], type=list[Cell])) for row in rows]
    )


def _store(project: Project, row: Row, page: Page, reader: Reader) -> None:
    id, data = row["id"], zlib.compress(msgspec.json.encode(page), 1)
    words = (word for line in page.lines for word in line.words)
    doubts = [(id, *centre(glyph.box)) for word in words for glyph in word.glyphs if glyph.doubtful]
    with project.transaction(write=True):
        glyphs = page_glyphs(project, project.row("pages", id)["id"])
        model = reader.model.name, reader.model.version
        project.rows("REPLACE INTO readings VALUES (?, ?, ?, ?, ?)", id, row["revision"], *model, data)
        project.rows("DELETE FROM doubts WHERE page = ?", id)
        project.db.executemany("INSERT INTO doubts VALUES (?, ?, ?)", doubts)
        texts = zip(read_as(page, list(map(box_of, glyphs))), (glyph["id"] for glyph in glyphs), strict=True)
        project.db.executemany("UPDATE glyphs SET reading = ? WHERE id = ?", texts)
