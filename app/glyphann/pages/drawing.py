"""Drawing spans of pieces as the network's 16x16.

Rows are fixed against the line, so that size and height tell o from O and a comma from an apostrophe. The
middle fourteen columns hold the glyph. The outer two hold the ink that lies just beside it, which tells
half an m from an n, and a speck from a full stop.
"""

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.pages.pieces import Pieces
from glyphann.pages.ragged import starts_of

SIDE = 16
# Lengths are in x-heights. Rows are finest between the baseline and the x-height, where letters differ most.
ROW_EDGES = np.array(
    [2.2, 1.85, 1.6, 1.4, 1.22, 1.06, 0.92, 0.78, 0.64, 0.5, 0.36, 0.22, 0.08, -0.07, -0.25, -0.47, -0.78]
)
MARGIN, STRETCH = 0.5, 0.75  # the columns span the margin plus this share of the width, so width still shows
BESIDE = 0.35  # how far the outer columns look
LEVELS = 256  # heights at which a run can start or end
FULL = 256  # a row that is all ink, in the whole numbers that keep long sums exact
BATCH = 512  # spans drawn at once, which stay in the processor's cache

_HEIGHTS = np.linspace(ROW_EDGES[0], ROW_EDGES[-1], LEVELS)[:, None]
# How much of each row lies above each height.
_ABOVE = np.rint(FULL * ((ROW_EDGES[:-1] - _HEIGHTS) / -np.diff(ROW_EDGES)).clip(0, 1)).astype(np.int32)
_ACROSS = np.linspace(-0.5, 0.5, SIDE - 1, dtype=np.float32)


class Easel:
    """Holds the running sum of ink along the columns of all pieces, so any slice is one subtraction."""

    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        ink = pieces.ink
        self._left = ink.boxes[:, 0].astype(np.float32)
        self._widths = (ink.boxes[:, 2] - ink.boxes[:, 0]).astype(np.float32)
        counts = ink.boxes[:, 2] - ink.boxes[:, 0] + 1  # with a blank column after each
        self._columns = starts_of(counts)
        scale = (LEVELS - 1) / (ROW_EDGES[0] - ROW_EDGES[-1]) / pieces.x_height
        ceiling = pieces.baseline - ROW_EDGES[0] * pieces.x_height
        scale, shift = scale[ink.owners], (0.5 - ceiling * scale)[ink.owners]
        top, bottom = (
            _ABOVE.take((rows * scale + shift).astype(np.intp), axis=0, mode="clip")
            for rows in (ink.top, ink.bottom)
        )
        bottom -= top
        sums = np.zeros((len(bottom) + 1, SIDE), np.int32)
        np.cumsum(bottom, axis=0, out=sums[1:])
        column_of = ink.x + (self._columns[:-1] - ink.boxes[:, 0])[ink.owners]
        runs = starts_of(np.bincount(column_of, minlength=self._columns[-1]))
        # Counted from each piece's own start, the sums are small enough for a float32.
        own = sums.take(runs[:-1], axis=0)
        own -= sums.take(np.repeat(ink.starts[:-1], counts), axis=0)
        self._sums = own.astype(np.float32)

    def draw(self, spans: Ints) -> Floats:
        """One row of 256 numbers from 0 (paper) to 1 (ink) for each span."""
        drawn = np.empty((len(spans), SIDE, SIDE), np.float32)
        longest_first = np.argsort(spans[:, 0] - spans[:, 1], kind="stable")
        for start in range(0, len(spans), BATCH):
            batch = longest_first[start : start + BATCH]
            drawn[batch] = self._draw(spans[batch]).transpose(0, 2, 1)
        return drawn.reshape(-1, SIDE * SIDE)

    def _draw(self, spans: Ints) -> Floats:
        """(spans, columns, rows), for spans in falling order of length."""
        pieces = self._pieces
        first, end = spans.T
        left, _, right, _ = pieces.boxes(spans).T.astype(np.float32)
        unit = pieces.x_height[first].astype(np.float32)
        width = np.maximum(right - left, MARGIN * unit + STRETCH * (right - left))
        edges = ((left + right) / 2)[:, None] + width[:, None] * _ACROSS
        sums = self._ink_before(first, edges)
        for offset in range(1, end[0] - first[0]):
            count = np.count_nonzero(end - first > offset)
            sums[:count] += self._ink_before(first[:count] + offset, edges[:count])
        columns = np.zeros((len(spans), SIDE, SIDE), np.float32)
        columns[:, 1:-1] = (sums[:, 1:] - sums[:, :-1]) * ((SIDE - 2) / FULL / width)[:, None, None]
        reach = BESIDE * unit
        for column, neighbours, start in (
            (0, (first - 1, first - 2), left - reach),
            (-1, (end, end + 1), right - reach),
        ):
            edges = np.stack([start, start + 2 * reach], axis=1)
            for neighbour in neighbours:
                piece = neighbour.clip(0, len(pieces) - 1)
                present = (piece == neighbour) & (pieces.line[piece] == pieces.line[first])
                sums = self._ink_before(piece, edges)
                columns[:, column] += (sums[:, 1] - sums[:, 0]) * (present / reach / FULL)[:, None]
        # The root gives hairlines a say beside stems.
        return cv2.sqrt(columns.clip(0, 1, out=columns).reshape(len(spans), -1)).reshape(columns.shape)

    def _ink_before(self, piece: Ints, edges: Floats) -> Floats:
        """(pieces, edges, rows): the ink of each piece that lies left of each of its edges."""
        along = np.minimum(np.maximum(edges - self._left[piece, None], 0), self._widths[piece, None])
        whole = np.floor(along)
        at = whole.astype(np.intp) + self._columns[piece, None]
        before = self._sums.take(at, axis=0)
        ink: Floats = self._sums.take(at + 1, axis=0, mode="clip")
        ink -= before
        ink *= (along - whole)[:, :, None]
        ink += before
        return ink
