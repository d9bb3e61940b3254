"""Glyphs by their boxes, for labelling by eye: finding them with no model, drawing them, cutting them out.

Boxes are rows of left, top, right, bottom in the pixels of the clean page.
"""

from collections.abc import Sequence

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.errors import BadInput
from glyphann.pages.blots import Blots
from glyphann.pages.drawing import Easel
from glyphann.pages.layout import Layout, TextLine
from glyphann.pages.pieces import Pieces, cut_lines
from glyphann.pages.ragged import starts_of
from glyphann.pages.specimens import Specimen

MOSTLY = 0.75  # the share of a piece's width that puts it in a box; an italic neighbour intrudes by less


def glyph_boxes(layout: Layout) -> list[Ints]:
    """For each line, its blots from left to right, with dots and accents joined to their letters."""
    if not layout.lines:
        return []
    pieces = cut_lines(layout.blots, layout.lines)
    counts = np.bincount(pieces.line[pieces.stacks[:, 0]])
    return np.split(pieces.boxes(pieces.stacks), starts_of(counts)[1:-1])


def draw_boxes(layout: Layout, line: TextLine, boxes: Ints, *, beside: bool = False) -> Floats:
    """One row of 256 numbers, 0 for paper to 1 for ink, for each box.

    The outer columns are blank, so that look-alikes draw alike. With `beside` they show the neighbouring
    boxes, as the network expects; the boxes must then go from left to right.
    """
    ink = _ink(layout, line, boxes)
    each = np.arange(len(boxes))
    feet = line.baseline((ink.boxes[:, 0] + ink.boxes[:, 2]) / 2)
    pieces = Pieces(ink, each * (not beside), feet, np.full(len(each), line.x_height), each >= 0)
    return Easel(pieces).draw(pieces.stacks)


def cut_specimens(layout: Layout, line: TextLine, boxes: Ints, labels: Sequence[str]) -> list[Specimen]:
    """The ink of each box with its label, to teach from."""
    ink = _ink(layout, line, boxes)
    feet = line.baseline((boxes[:, 0] + boxes[:, 2]) / 2).tolist()
    return [
        Specimen.cut(label, ink.take(np.array([at])), feet[at], line.x_height)
        for at, label in enumerate(labels)
    ]


def _ink(layout: Layout, line: TextLine, boxes: Ints) -> Blots:
    """One blot for each box: the line's pieces that lie mostly within it, or else whatever ink it holds."""
    pieces = cut_lines(layout.blots, [line]).ink
    shared = np.minimum(boxes[:, None, 2:], pieces.boxes[:, 2:]) - np.maximum(
        boxes[:, None, :2], pieces.boxes[:, :2]
    )
    touching = (shared > 0).all(axis=2)
    inside = touching & (shared[:, :, 0] >= MOSTLY * (pieces.boxes[:, 2] - pieces.boxes[:, 0]))
    filled = (shared[:, :, 0] * inside).sum(axis=1) >= MOSTLY * (boxes[:, 2] - boxes[:, 0])
    box, piece = np.nonzero(np.where(filled[:, None], inside, touching))
    runs = pieces.take(piece)
    owners = box[runs.owners]
    left, top, right, bottom = boxes[owners].T
    top, bottom = np.maximum(runs.top, top), np.minimum(runs.bottom, bottom)
    kept = np.flatnonzero((runs.x >= left) & (runs.x < right) & (bottom > top))
    kept = kept[np.argsort(runs.x[kept], kind="stable")]
    ink = Blots.of_runs(runs.x[kept], top[kept], bottom[kept], owners[kept])
    if len(ink) < len(boxes):
        empty = boxes[np.setdiff1d(np.arange(len(boxes)), owners[kept])[0]].tolist()
        raise BadInput(f"The box {empty} holds none of its line's ink. Draw it around a glyph.")
    return ink
