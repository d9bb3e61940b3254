"""Cutting lines into pieces no larger than a glyph, and listing the runs of pieces that may be one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphann.arrays import Floats, Ints, Mask
from glyphann.pages.blots import Blots
from glyphann.pages.layout import TextLine
from glyphann.pages.ragged import enclosing, ranges, starts_of

# Lengths are in x-heights.
NARROWEST_PIECE = 0.2
THICKEST_JOINT = 0.9  # round letters that touch share this much ink
VALLEY = 0.07  # a joint is thinner by this much than the ink to either side
WIDEST_GLYPH = 2.9  # W, or ffl
WIDEST_BREAK = 0.58  # within a glyph: the halves of ы, or of an H that has lost its bar
STACKED = 0.5  # the share of the narrower of two blots that lies over the other: a dot, or an accent
MOST_PIECES = 8


@dataclass(frozen=True, eq=False)
class Pieces:
    """The pieces of some lines: by line, then from left to right."""

    ink: Blots  # one for each piece
    line: Ints
    baseline: Floats
    x_height: Floats
    opens: Mask  # whether a piece starts a stack: whole blots that lie over one another, as in i or é

    @classmethod
    def joined(cls, pages: Sequence["Pieces"]) -> "Pieces":
        """The pieces of several pages, with their lines numbered on."""
        x, top, bottom = np.hstack([(page.ink.x, page.ink.top, page.ink.bottom) for page in pages])
        ink = Blots(x, top, bottom, starts_of(np.concatenate([np.diff(page.ink.starts) for page in pages])))
        firsts = starts_of(np.array([page.line[-1] + 1 for page in pages]))
        line = np.concatenate([page.line + first for page, first in zip(pages, firsts, strict=False)])
        rest = ([getattr(page, name) for page in pages] for name in ("baseline", "x_height", "opens"))
        return cls(ink, line, *map(np.concatenate, rest))

    def __len__(self) -> int:
        return len(self.line)

    @cached_property
    def stacks(self) -> Ints:
        """Rows of the first piece and the one after the last."""
        edges = np.append(np.flatnonzero(self.opens), len(self))
        return np.stack([edges[:-1], edges[1:]], axis=1)

    def boxes(self, spans: Ints) -> Ints:
        counts = spans[:, 1] - spans[:, 0]
        return enclosing(self.ink.boxes[ranges(spans[:, 0], counts)], starts_of(counts))


def cut_lines(blots: Blots, lines: Sequence[TextLine]) -> Pieces:
    """Every blot of the lines, cut wherever two glyphs might touch."""
    ink = blots.take(np.concatenate([line.blots for line in lines]))
    line_of = np.repeat(np.arange(len(lines)), [len(line.blots) for line in lines])
    units = np.array([line.x_height for line in lines])[line_of]
    left, _, right, _ = ink.boxes.T
    columns = starts_of(right - left)
    column_of = ink.x + (columns[:-1] - left)[ink.owners]
    begins = _joints(np.bincount(column_of, ink.bottom - ink.top), columns, units)
    begins[columns[:-1]] = True
    first_runs = np.flatnonzero(np.diff(np.cumsum(begins)[column_of], prepend=0))
    parts = Blots(ink.x, ink.top, ink.bottom, np.append(first_runs, len(ink.x)))
    source = ink.owners[first_runs]
    edges = starts_of(np.array([len(line.blots) for line in lines]))
    middles = (left + right) / 2
    feet = np.concatenate(
        [line.baseline(middles[a:b]) for line, a, b in zip(lines, edges, edges[1:], strict=False)]
    )
    bodies = body_boxes(ink, feet, units)
    # The tail of an italic f lies under the letter before it, and must still come after that letter.
    places = ((parts.boxes[:, 0] + parts.boxes[:, 2]) / 2).clip(bodies[source, 0], bodies[source, 2])
    order = np.lexsort((places, line_of[source]))
    source = source[order]
    line = line_of[source]
    return Pieces(parts.take(order), line, feet[source], units[source], _opens(source, line, bodies))


def body_boxes(ink: Blots, feet: Floats, units: Floats) -> Ints:
    """The boxes of the blots, narrowed to their ink between baseline and x-height if they have any."""
    inside = (ink.top < (feet - 0.1 * units)[ink.owners]) & (ink.bottom > (feet - 0.9 * units)[ink.owners])
    runs = np.flatnonzero(inside)
    first, end = np.searchsorted(runs, (ink.starts[:-1], ink.starts[1:]))
    boxes, some = ink.boxes.copy(), end > first
    boxes[some, 0], boxes[some, 2] = ink.x[runs[first[some]]], ink.x[runs[end[some] - 1]] + 1
    return boxes


def candidates(pieces: Pieces) -> Ints:
    """Every span of pieces that is narrow and close enough to be a glyph, and every stack."""
    left, _, right, _ = pieces.ink.boxes.T
    first = np.arange(len(pieces))
    low, high = left, right
    found = [pieces.stacks, np.stack([first, first + 1], axis=1)]
    for count in range(1, MOST_PIECES):
        last = (first + count).clip(None, len(pieces) - 1)
        unit = pieces.x_height[first]
        fits = (first + count == last) & (pieces.line[first] == pieces.line[last])
        fits &= left[last] - high < WIDEST_BREAK * unit
        low, high = np.minimum(low, left[last]), np.maximum(high, right[last])
        fits &= high - low < WIDEST_GLYPH * unit
        first, low, high = first[fits], low[fits], high[fits]
        found.append(np.stack([first, first + count + 1], axis=1))
    keys = np.sort(np.concatenate(found) @ [len(pieces) + 1, 1])
    return np.stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(pieces) + 1), axis=1)


def _joints(thickness: Floats, columns: Ints, units: Floats) -> Mask:
    """Which columns lie at the bottom of a valley of ink. The columns of all blots come end to end."""
    widths = np.diff(columns)
    unit = np.repeat(units, widths)
    at = np.arange(len(thickness))
    before, after = at - np.repeat(columns[:-1], widths), np.repeat(columns[1:], widths) - at
    # The slight share of the columns further off puts a cut in the middle of a flat valley.
    smooth = (
        np.convolve(np.pad(thickness, 4), [0.01, 0.02, 0.04, 0.2, 0.46, 0.2, 0.04, 0.02, 0.01], "valid")
        / unit
    )
    lowest: Mask = (smooth < THICKEST_JOINT) & (
        np.minimum(before, after) >= np.maximum(NARROWEST_PIECE * unit, 2)
    )
    lowest[1:-1] &= (smooth[1:-1] < smooth[:-2]) & (smooth[1:-1] <= smooth[2:])
    at = at[lowest]
    steps = np.rint(unit[at, None] * np.linspace(0.05, 0.75, 15)).astype(np.intp).clip(1)
    sides = (
        smooth[at[:, None] - np.minimum(steps, before[at, None] - 1)],
        smooth[at[:, None] + np.minimum(steps, after[at, None] - 1)],
    )
    deepest = (sides[0][:, :3].min(axis=1) > smooth[at]) & (sides[1][:, :3].min(axis=1) >= smooth[at])
    lowest[at] = deepest & (np.minimum(sides[0].max(axis=1), sides[1].max(axis=1)) > smooth[at] + VALLEY)
    return lowest


def _opens(source: Ints, line: Ints, boxes: Ints) -> Mask:
    """Whether each piece starts a stack, given the blot that it was cut from and the blots' boxes."""
    at = np.arange(len(source))
    last = np.zeros(len(boxes), np.intp)
    np.maximum.at(last, source, at)
    whole = np.maximum.accumulate(last[source])[:-1] < at[1:]
    left, right = boxes[source, 0], boxes[source, 2]
    shared = np.minimum(right[1:], right[:-1]) - np.maximum(left[1:], left[:-1])
    stacked = shared > STACKED * np.minimum((right - left)[1:], (right - left)[:-1])
    return np.append(True, (whole & ~stacked) | (line[1:] != line[:-1]))
