"""Corrections to a reading. Each is tied to a place on the scan, so it fits any later reading of the page."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphann.desk.places import around, centre
from glyphann.pages.result import Box, Glyph, Line, Page, Word
from glyphann.pages.transcripts import glyph_labels
from glyphann.pages.words import page_text

LONGEST_LIGATURE = 3  # characters or glyphs: a longer change says nothing about any one shape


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
        return " ".join(map(_text, self.words))


def fixed_rows(page: Page, fixes: Sequence[Fix]) -> list[TextRow]:
    """The page's lines with the fixes, of which a later one overrides an earlier."""
    rows = [
        TextRow(
            line.paragraph,
            [Cell(glyph, not at) for word in line.words for at, glyph in enumerate(word.glyphs)],
        )
        for line in page.lines
    ]
    places = np.array([(*centre(cell.glyph.box), at) for at, row in enumerate(rows) for cell in row.cells])
    places, order = places.reshape(-1, 3), list(range(len(rows)))
    for fix in fixes:
        (x, y), (_, _, width, height) = centre(fix.box), fix.box
        aside, off = (np.abs(places[:, 0] - x) - width / 2).clip(0), np.abs(places[:, 1] - y)
        # A line's glyphs stand off a comma by more than its height, and off a word by less.
        reach = max(0.6 * height, 0.6 * np.median([line.box[3] for line in page.lines] or [0]))
        near = np.flatnonzero((off < reach) & (aside < 8 * reach))
        if len(near):
            number = int(places[near[(aside + 2 * off)[near].argmin()], 2])
        else:  # this reading lacks the line
            above = places[places[:, 1] < y]
            after = (
                order.index(int(above[np.hypot(*(above[:, :2] - (x, y)).T).argmin(), 2]))
                if len(above)
                else -1
            )
            number = len(rows)
            rows.append(TextRow(rows[order[max(after, 0)]].paragraph if order else 0, []))
            order.insert(after + 1, number)
            places = np.vstack([places, (x, y, number)])
        _apply(fix, rows[number].cells)
    return [rows[number] for number in order if rows[number].cells]


def page_of(page: Page, rows: Sequence[TextRow]) -> Page:
    lines = []
    for row in rows:
        words = tuple(_word(cells) for cells in row.words)
        lines.append(
            Line(row.text, around([word.box for word in words]), _mean(row.cells), row.paragraph, words)
        )
    confidence = _mean([cell for row in rows for cell in row.cells])
    return replace(page, text=page_text(lines), confidence=confidence, lines=tuple(lines))


def fixes_for(row: TextRow, text: str, confirmed: Sequence[int] = ()) -> list[Fix]:
    """What turns the row into the text: a fix for each run of changed words, and for each word confirmed."""
    words, typed = row.words, text.split()
    runs: list[list[int]] = []
    for start, end, first, last in _differences([_text(word) for word in words], typed):
        if start == end:  # a new word has no ink of its own, so it goes with a neighbour
            start, end, first, last = (start - 1, end, first - 1, last) if start else (0, 1, 0, last + 1)
        if runs and start < runs[-1][1]:
            runs[-1][1::2] = end, last
        else:
            runs.append([start, end, first, last])
    fixes = []
    for start, end, first, last in runs:
        old = [cell for word in words[start:end] for cell in word]
        cells = list(_retyped(old, typed[first:last]))
        fixes.append(Fix(around([cell.glyph.box for cell in old + cells]), cells))
    for at, word in enumerate(words):
        if at in confirmed and not any(start <= at < end for start, end, _, _ in runs):
            fixes.append(Fix(around([cell.glyph.box for cell in word]), [_checked(cell) for cell in word]))
    return fixes


def typed_cell(text: str, box: Box, *, spaced: bool = False, exact: bool = True, was: str = "") -> Cell:
    return Cell(Glyph(text, box, 1.0, False), spaced, True, exact, None if was == text else was)


def _apply(fix: Fix, cells: list[Cell]) -> None:
    left, _, width, _ = fix.box
    offsets = [centre(cell.glyph.box)[0] - left for cell in cells]
    inside = [at for at, offset in enumerate(offsets) if 0 <= offset < width]
    start = inside[0] if inside else sum(offset < 0 for offset in offsets)
    new = list(fix.cells)
    if inside and new:
        new[0] = replace(new[0], spaced=cells[start].spaced)
    cells[start:] = new + [cell for at, cell in enumerate(cells) if at >= start and at not in inside]


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """The stretch of the old and the stretch of the new, for each place where they differ."""
    for equal, group in groupby(Levenshtein.opcodes(old, new), lambda step: step.tag == "equal"):
        if not equal:
            steps = list(group)
            yield steps[0].src_start, steps[-1].src_end, steps[0].dest_start, steps[-1].dest_end


def _retyped(old: list[Cell], words: Sequence[str]) -> Iterator[Cell]:
    """The words' characters, each on the ink that it is likeliest to stand for."""
    typed = [(label, not at) for word in words for at, label in enumerate(glyph_labels(word))]
    at = place = 0
    changes = _differences([cell.glyph.text for cell in old], [label for label, _ in typed])
    for start, end, first, last in (*changes, (len(old), len(old), len(typed), len(typed))):
        for cell, (_, spaced) in zip(old[at:start], typed[place:first], strict=True):
            yield replace(_checked(cell), spaced=spaced)
        at, place, gone, new = end, last, old[start:end], typed[first:last]
        if len(gone) == len(new):
            for cell, (label, spaced) in zip(gone, new, strict=True):
                yield typed_cell(label, cell.glyph.box, spaced=spaced, exact=cell.exact, was=cell.glyph.text)
        elif new:
            box = around([cell.glyph.box for cell in gone]) if gone else _gap(old, start)
            yield from _spread(new, box, gone)


def _spread(typed: list[tuple[str, bool]], box: Box, gone: list[Cell]) -> Iterator[Cell]:
    short = max(len(typed), len(gone)) <= LONGEST_LIGATURE and not any(spaced for _, spaced in typed[1:])
    if gone and short:
        text, exact = "".join(label for label, _ in typed), all(cell.exact for cell in gone)
        yield typed_cell(text, box, spaced=typed[0][1], exact=exact, was=_text(gone))
        return
    x, y, width, height = box
    for at, (label, spaced) in enumerate(typed):
        part = x + width * at // len(typed), y, max(width // len(typed), 1), height
        yield typed_cell(label, part, spaced=spaced, exact=False)


def _gap(cells: list[Cell], at: int) -> Box:
    """Where a glyph that was passed over would be. A reading that finds it must not then show it twice."""
    x, y, width, height = around([cell.glyph.box for cell in cells])
    reach = height // 2 + 1
    left = cells[at - 1].glyph.box[0] + cells[at - 1].glyph.box[2] if at else max(x - reach, 0)
    right = cells[at].glyph.box[0] if at < len(cells) else x + width + reach
    return min(left, right), y, max(abs(right - left), 1), height


def _checked(cell: Cell) -> Cell:
    return replace(cell, glyph=replace(cell.glyph, confidence=1.0, doubtful=False), checked=True)


def _word(cells: Sequence[Cell]) -> Word:
    glyphs = tuple(cell.glyph for cell in cells)
    least, doubtful = min(glyph.confidence for glyph in glyphs), any(glyph.doubtful for glyph in glyphs)
    return Word(_text(cells), around([glyph.box for glyph in glyphs]), least, doubtful, glyphs)


def _text(cells: Sequence[Cell]) -> str:
    return unicodedata.normalize("NFC", "".join(cell.glyph.text for cell in cells))


def _mean(cells: Sequence[Cell]) -> float:
    return round(sum(cell.glyph.confidence for cell in cells) / max(len(cells), 1), 3)
