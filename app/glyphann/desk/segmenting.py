"""Finding the glyphs of the pages that are new or changed, without losing what the user has done to them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from glyphann.desk.boxes import edited
from glyphann.desk.clustering import AT_ONCE
from glyphann.desk.cuts import Cut
from glyphann.desk.cutting import Guide, cut_page
from glyphann.desk.glyphs import Sorting, box_of, cut_columns, page_glyphs
from glyphann.desk.places import counterparts
from glyphann.desk.scans import layout_of
from glyphann.desk.store import Project, Row
from glyphann.errors import GlyphannError, NotFound
from glyphann.network.model import load_model
from glyphann.pages.teach import STARTERS
from glyphann.progress import Progress, Step

PAGES_AT_ONCE = 50  # however few glyphs they have


@dataclass(frozen=True, eq=False)
class _Found:
    page: Row  # as it was when its glyphs were found
    cuts: list[Cut]
    error: str | None = None


def segment(project: Project, progress: Progress) -> int:
    """Returns the number of pages. Short ones are clustered together, since more glyphs cluster better."""
    ids = [row["id"] for row in project.rows("SELECT id FROM pages WHERE segmented != revision")]
    guides, batch = _guides(project), []
    for done, id in enumerate(ids, 1):
        progress(Step(f"Finding the glyphs of page {done} of {len(ids)}", (done - 1) / len(ids)))
        with suppress(NotFound):  # it was removed meanwhile
            batch.append(_find(project, project.row("pages", id), guides))
        glyphs = sum(len(found.cuts) for found in batch)
        if glyphs >= 0.6 * AT_ONCE or len(batch) == PAGES_AT_ONCE or done == len(ids):
            _store(project, batch)
            batch = []
    return len(ids)


def _guides(project: Project) -> list[Guide]:
    guides = []
    for name in dict.fromkeys(filter(None, (project.settings["model"], *STARTERS))):
        with suppress(GlyphannError):  # cutting can do without it, and reading will say what is wrong
            guides.append(Guide.of(load_model(project.home.find_model(name)), name))
    return guides


def _find(project: Project, page: Row, guides: Sequence[Guide]) -> _Found:
    try:
        cuts = cut_page(layout_of(project, page), guides)
    except GlyphannError as error:
        return _Found(page, [], str(error))
    return _Found(page, edited(project, page["id"], cuts))


def _store(project: Project, batch: Sequence[_Found]) -> None:
    sorting = Sorting.of(project, [cut for found in batch for cut in found.cuts])
    with project.transaction(write=True):
        homes = zip(sorting.save(project), sorting.distances, strict=True)
        for found in batch:
            _replace_glyphs(project, found, list(islice(homes, len(found.cuts))))


def _replace_glyphs(project: Project, found: _Found, homes: Sequence[tuple[int, float]]) -> None:
    """A glyph that is where a labelled one was stays in that one's cluster."""
    page = found.page["id"]
    if not project.value("SELECT id FROM pages WHERE id = ?", page):
        return
    labelled = [row for row in page_glyphs(project, page) if row["label"] is not None]
    earlier = counterparts([cut.box for cut in found.cuts], [box_of(row) for row in labelled])
    project.rows("DELETE FROM glyphs WHERE page = ?", page)
    for cut, home, at in zip(found.cuts, homes, earlier, strict=True):
        cluster, distance = home if at is None else (labelled[at]["cluster"], labelled[at]["distance"])
        project.insert("glyphs", page=page, cluster=cluster, distance=distance, **cut_columns(cut))
    project.update("pages", page, segmented=found.page["revision"], error=found.error)
