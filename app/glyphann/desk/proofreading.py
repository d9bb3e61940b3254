"""Correcting a line, and carrying a correction to the glyphs that look like it."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from glyphann import limits
from glyphann.desk.actions import Action
from glyphann.desk.clustering import Clusters
from glyphann.desk.fixes import Fix, page_of
from glyphann.desk.glyphs import LARGEST, box_columns, box_of, clusters_of, cut_of, page_glyphs
from glyphann.desk.labelling import glyph_label
from glyphann.desk.places import counterparts
from glyphann.desk.portraits import Member, member
from glyphann.desk.readings import proofread
from glyphann.desk.retyping import fixes_for, typed_cell
from glyphann.desk.shapes import shapes_of
from glyphann.desk.store import Project
from glyphann.errors import BadInput, Conflict
from glyphann.pages.result import Box, Page

ALIKE = 1.3  # the remoteness within which a cluster's glyphs are offered as look-alikes
SHOWN = 200
UNFIXED = """NOT EXISTS (
    SELECT 1 FROM fixes AS f WHERE f.page = glyphs.page
    AND glyphs.x + glyphs.width / 2 BETWEEN f.x AND f.x + f.width
    AND glyphs.y + glyphs.height / 2 BETWEEN f.y AND f.y + f.height
)"""


@dataclass(frozen=True)
class Proof:
    page: Page  # with its fixes
    checked: list[Box]  # of the glyphs that the user has corrected or confirmed


@dataclass(frozen=True)
class Change:
    """A glyph that was misread. Others like it may have been too."""

    glyph: int
    was: str
    text: str


@dataclass(frozen=True)
class LookAlikes:
    glyphs: list[int]  # those that were read the same, and that nobody has checked
    members: list[Member]  # the least typical of them


def show_proof(project: Project, id: int) -> Proof:
    page, rows = proofread(project, id)
    return Proof(page_of(page, rows), [cell.glyph.box for row in rows for cell in row.cells if cell.checked])


def correct_line(
    action: Action, page: int, line: int, was: str, text: str, confirmed: Sequence[int]
) -> list[Change]:
    """`was` is the line that the user saw, so that another tab's fix is never replaced unseen."""
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in "".join(text.split())):
        raise BadInput("The line holds a control character, or is not UTF-8. Type it again.")
    rows = proofread(action.project, page)[1]
    if line >= len(rows) or rows[line].text != unicodedata.normalize("NFC", was):
        raise Conflict("This line has changed meanwhile, perhaps in another tab. Look at it again.")
    fixes = fixes_for(rows[line], unicodedata.normalize("NFC", text), confirmed)
    for fix in fixes:
        _keep(action, page, fix)
    cells = [cell for fix in fixes for cell in fix.cells if cell.was and cell.exact]
    earlier = {cell.glyph for cell in rows[line].cells}
    glyphs = page_glyphs(action.project, page)
    found = counterparts([cell.glyph.box for cell in cells], list(map(box_of, glyphs)))
    return [
        Change(glyphs[at]["id"], cell.was or "", cell.glyph.text)
        for cell, at in zip(cells, found, strict=True)
        if at is not None and cell.glyph not in earlier
    ]


def look_alikes(project: Project, id: int) -> LookAlikes:
    """Those of its own cluster; and of near ones, unless their label says that they were read rightly."""
    glyph = project.row("glyphs", id)
    read = glyph["reading"]
    clusters = project.rows(
        "SELECT id, '' AS guess, weight, mean FROM clusters WHERE id IN (SELECT id FROM clusters "
        "WHERE size AND label IS NOT ? ORDER BY size DESC LIMIT ?)",
        read,
        4 * LARGEST,
    )
    ratios = Clusters.singly(shapes_of([cut_of(glyph).specimen()]), [""]).remoteness(clusters_of(clusters))[0]
    near = [row["id"] for row, ratio in zip(clusters, ratios, strict=True) if ratio < ALIKE]
    rows = project.rows(
        "SELECT * FROM glyphs WHERE cluster IN (SELECT value FROM json_each(?)) "
        f"AND reading = ? AND reading != '' AND id != ? AND {UNFIXED} ORDER BY distance DESC LIMIT ?",
        json.dumps([glyph["cluster"], *near]),
        read,
        id,
        limits.SELECTED_GLYPHS,
    )
    return LookAlikes([row["id"] for row in rows], [member(row) for row in rows[:SHOWN]])


def fix_glyphs(action: Action, glyphs: Sequence[int], text: str) -> int:
    """Returns how many were fixed. One that has been checked meanwhile is left as it is."""
    label = glyph_label(text)
    query = (
        f"SELECT * FROM glyphs WHERE id IN (SELECT value FROM json_each(?)) AND reading != '' AND {UNFIXED}"
    )
    rows = action.project.rows(query, json.dumps(glyphs))
    for row in rows:
        _keep(action, row["page"], Fix(box_of(row), [typed_cell(label, box_of(row), was=row["reading"])]))
    return len(rows)


def _keep(action: Action, page: int, fix: Fix) -> None:
    action.insert("fixes", page=page, cells=msgspec.json.encode(fix.cells), **box_columns(fix.box))
