"""What the user has taught on a page: the glyphs of labelled clusters, and over them the fixes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from glyphann.desk.cuts import Cut, cropped, joined
from glyphann.desk.fixes import Cell
from glyphann.desk.glyphs import box_of, cut_of, page_glyphs
from glyphann.desk.places import centred_in, counterparts, holders
from glyphann.desk.readings import proofread
from glyphann.desk.store import Project, Row

SURE = 0.95  # the confidence at which a glyph that nobody corrected may be learned from


@dataclass(frozen=True, eq=False)
class Example:
    label: str  # "" for ink that is not a glyph
    origin: Literal["label", "confirmed", "corrected", "reading"]
    row: Row  # the glyph that it is, or is a part of
    read: str  # what a model took it for, if any did
    own: Cut | None = None  # where its ink is not that glyph's

    @property
    def cut(self) -> Cut:
        return self.own or cut_of(self.row)


@dataclass(frozen=True, eq=False)
class Lesson:
    glyphs: list[Row]  # all of the page's
    examples: list[Example]
    checked_words: list[str]


def lesson_of(project: Project, page: int) -> Lesson:
    """On a page with fixes, what was surely read and left alone is among the examples too."""
    glyphs = page_glyphs(project, page)
    fixed = project.value("SELECT id FROM fixes WHERE page = ?", page)
    rows = proofread(project, page)[1] if fixed else []
    cells = [cell for row in rows for cell in row.cells]
    checked = [cell for cell in cells if cell.checked]
    boxes = list(map(box_of, glyphs))
    examples, overridden = _from_fixes(checked, glyphs)
    read = counterparts(boxes, [cell.glyph.box for cell in cells])
    for row, at in zip(glyphs, read, strict=True):
        if row["id"] in overridden:
            continue
        if row["label"] is not None:
            examples.append(Example(row["label"], "label", row, row["guess"]))
        elif at is not None and cells[at].glyph.confidence >= SURE:
            examples.append(Example(cells[at].glyph.text, "reading", row, ""))
    words = (word for row in rows for word in row.words if any(cell.checked for cell in word))
    return Lesson(glyphs, examples, ["".join(cell.glyph.text for cell in word) for word in words])


def _from_fixes(cells: Sequence[Cell], glyphs: Sequence[Row]) -> tuple[list[Example], set[int]]:
    """With the ids of the glyphs that they speak for. A cell may be several glyphs, or a part of one."""
    own, theirs = [cell.glyph.box for cell in cells], list(map(box_of, glyphs))
    parts: list[list[Row]] = [[] for _ in cells]
    for row, at in zip(glyphs, holders(theirs, own), strict=True):
        if at is not None and centred_in(box_of(row), own[at]):
            parts[at].append(row)
    examples, overridden = [], set[int]()
    for cell, rows, at in zip(cells, parts, holders(own, theirs), strict=True):
        rows = rows or ([] if at is None else [glyphs[at]])
        overridden |= {row["id"] for row in rows}
        if rows and cell.exact and (cut := cropped(joined([cut_of(row) for row in rows]), cell.glyph.box)):
            examples.append(
                Example(
                    cell.glyph.text, "corrected" if cell.was else "confirmed", rows[0], cell.was or "", cut
                )
            )
    return examples, overridden
