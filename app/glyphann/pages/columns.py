"""Reading order: blocks of text from top to bottom, and columns from left to right."""

import numpy as np

from glyphann.arrays import Ints, Mask
from glyphann.pages.ragged import enclosing

# Lengths are in letter sizes.
# A gutter's least width, and the rows that it must run for. Spaces line up by chance in fewer.
GUTTERS = ((2.6, 4), (1.1, 9))
NARROWEST_COLUMN = 9.0  # of ink in a row; less is a table's column, or the page numbers of a list of contents
TRIED = 30  # left edges, in search of a gutter
MOST_BLOCKS = 100  # more than a newspaper has; noise would be divided for ever
RUNNING = 10  # letters in a stretch that is surely text, if they share a baseline
ALIGNED = 1.5  # a column's lines start within this of one another


def margins(boxes: Ints, starts: Ints, size: float) -> Ints:
    """For each stretch of letters: -1 if it lies left of all the running text, 1 if right, or else 0."""
    spans, counts = enclosing(boxes, starts), np.diff(starts)
    in_step = np.abs(np.diff(boxes[:, 3], append=0)) < 0.12 * size
    running = (counts >= RUNNING) & (np.add.reduceat(in_step, starts[:-1]) > 0.45 * counts)
    if running.sum() < 3:
        return np.zeros(len(spans), np.intp)
    left, right = spans[running, 0].min() - size / 2, spans[running, 2].max() + size / 2
    return np.asarray((spans[:, 0] > right).astype(np.intp) - (spans[:, 2] < left))


def blocks(boxes: Ints, marginal: Mask, size: float) -> list[Ints]:
    """The boxes, each a stretch of a line, grouped into single columns of text in reading order."""
    found: list[Ints] = []
    waiting = [np.arange(len(boxes))]
    while waiting:
        members = waiting.pop()
        parts = _divide(boxes[members], marginal[members], size)
        if len(parts) == 1 or len(found) + len(waiting) > MOST_BLOCKS:
            found.append(members)
        else:
            waiting += [members[part] for part in reversed(parts)]
    return found


def _divide(boxes: Ints, marginal: Mask, size: float) -> list[Ints]:
    """What lies above the tallest gutter, left of it, right of it and below it."""
    everything = np.arange(len(boxes))
    left, top, right, bottom = boxes.T
    best, parts = 0, [everything]
    # A gutter ends where a column starts, so at a left edge that several boxes share.
    edges = np.sort(left[~marginal & (left > left.min() + NARROWEST_COLUMN * size)])
    shared = np.searchsorted(edges, edges + ALIGNED * size) - np.arange(len(edges))
    distinct = np.flatnonzero(np.diff(edges // (size / 2), prepend=-1))
    likeliest = distinct[np.argsort(-shared[distinct], kind="stable")[:TRIED]]
    for width, fewest in GUTTERS:
        for end in edges[likeliest[shared[likeliest] >= fewest]].tolist():
            crossing = (left < end) & (right > end - width * size)
            stretch = np.searchsorted(np.sort((top + bottom)[crossing]), top + bottom)
            starting = np.bincount(stretch, ~crossing & (left >= end) & (left < end + ALIGNED * size))
            tallest, rows = starting.argmax(), int(starting.max())
            beside = (stretch == tallest) & ~crossing
            sides = beside & (left < end), beside & (left >= end)
            ink = min((right - left)[side & ~marginal].sum() for side in sides)
            if rows >= max(fewest, best + 1) and ink > NARROWEST_COLUMN * size * rows:
                above = stretch < tallest
                best, parts = (
                    rows,
                    [everything[part] for part in (above, *sides, ~above & ~beside) if part.any()],
                )
    return parts
