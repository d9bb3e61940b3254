"""Corrections to a reading. Each is tied to a place on the scan, so it fits any later reading of the page."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from glyphann.arrays import Floats
from glyphann.desk.places import around, centre
from glyphann.pages.result import Box, Glyph, Line, Page, Word
from glyphann.pages.words import page_text

LEVEL = 0.6  # line heights within which a fix is level with a glyph


@dataclass(frozen=True)
class Cell:
    """A glyph of a line that is being proofread."""

    glyph: Glyph
    spaced: bool  # whether a word starts here
    checked: bool = False  # by the user
    exact: bool = True  # whether the box is that glyph's ink, so that it can be taught
    was: str | None = None  # what was read, where the user changed it


@dataclass(frozen=True)
class Fix:
    box: Box  # whatever is read here gives way to the cells
    cells: list[Cell]


@dataclass(frozen=True)
class TextRow:
    paragraph: int
    cells: list[Cell]

    @property
    def words(self) -> list[list[Cell]]:
        starts = [at for at, cell in enumerate(self.cells) if cell.spaced or not at]
        return [self.cells[start:end] for start, end in pairwise([*starts, len(self.cells)])]

    @property
    def text(self) -> str:
        return " ".join(map(text_of, self.words))


def fixed_rows(page: Page, fixes: Sequence[Fix]) -> list[TextRow]:
    """The page's lines with the fixes, of which a later one overrides an earlier."""
    rows = [
        TextRow(
            line.paragraph,
            [Cell(glyph, not at) for word in line.words for at, glyph in enumerate(word.glyphs)],
        )
        for line in page.lines
    ]
    height = float(np.median([line.box[3] for line in page.lines] or [0]))
    places = [_places(row.cells) for row in rows]
    for fix in fixes:
        at, found = _row_of(fix.box, places, height)
        if not found:
            rows.insert(at, TextRow(rows[max(at - 1, 0)].paragraph if rows else 0, []))
            places.insert(at, np.array([centre(fix.box)]))
        apply_fix(fix, rows[at].cells)
    return [row for row in rows if row.cells]


def page_of(page: Page, rows: Sequence[TextRow]) -> Page:
    lines = []
    for row in rows:
        words = tuple(_word(cells) for cells in row.words)
        lines.append(
            Line(row.text, around([word.box for word in words]), _mean(row.cells), row.paragraph, words)
        )
    confidence = _mean([cell for row in rows for cell in row.cells])
    return replace(page, text=page_text(lines), confidence=confidence, lines=tuple(lines))


def _places(cells: Sequence[Cell]) -> Floats:
    return np.array([centre(cell.glyph.box) for cell in cells])


def _row_of(box: Box, places: Sequence[Floats], line_height: float) -> tuple[int, bool]:
    """Which row a box is on, given the centres of each row's glyphs; or else where a new row would go."""
    if not places:
        return 0, False
    rows = np.repeat(np.arange(len(places)), list(map(len, places)))
    across, down = (np.concatenate(places) - centre(box)).T
    aside, reach = (np.abs(across) - box[2] / 2).clip(0), LEVEL * max(box[3], line_height)
    distances = aside + 2 * np.abs(down)
    level = (np.abs(down) < reach) & (aside < 8 * reach)
    if level.any():
        return int(rows[level][distances[level].argmin()]), True
    return int(rows[distances.argmin()] + (down[distances.argmin()] < 0)), False


def apply_fix(fix: Fix, cells: list[Cell]) -> None:
    left, _, width, _ = fix.box
    offsets = [centre(cell.glyph.box)[0] - left for cell in cells]
    inside = [at for at, offset in enumerate(offsets) if 0 <= offset < width]
    start = inside[0] if inside else sum(offset < 0 for offset in offsets)
    new = list(fix.cells)
    if inside and new:
        new[0] = replace(new[0], spaced=cells[start].spaced)
    cells[start:] = new + [cell for at, cell in enumerate(cells) if at >= start and at not in inside]


def _word(cells: Sequence[Cell]) -> Word:
    glyphs = tuple(cell.glyph for cell in cells)
    least, doubtful = min(glyph.confidence for glyph in glyphs), any(glyph.doubtful for glyph in glyphs)
    return Word(text_of(cells), around([glyph.box for glyph in glyphs]), least, doubtful, glyphs)


def text_of(cells: Sequence[Cell]) -> str:
    return unicodedata.normalize("NFC", "".join(cell.glyph.text for cell in cells))


def _mean(cells: Sequence[Cell]) -> float:
    return round(sum(cell.glyph.confidence for cell in cells) / max(len(cells), 1), 3)
