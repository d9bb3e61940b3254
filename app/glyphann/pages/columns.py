"""Reading order: blocks of text from top to bottom, and columns from left to right."""

import numpy as np

from glyphann.arrays import Ints

# Lengths are in letter sizes.
NARROWEST_GUTTER = 1.3
NARROWEST_COLUMN = 11.0  # narrower ones are a table's, or the page numbers of a list of contents
FEWEST_ROWS = 4  # wide spaces line up by chance in two or three rows


def blocks(boxes: Ints, size: float) -> list[Ints]:
    """The boxes, each a stretch of a line, grouped into single columns of text in reading order."""
    found: list[Ints] = []
    waiting = [np.arange(len(boxes))]
    while waiting:
        members = waiting.pop()
        parts = _divide(boxes[members], size)
        if len(parts) == 1:
            found.append(members)
        else:
            waiting += [members[part] for part in reversed(parts)]
    return found


def _divide(boxes: Ints, size: float) -> list[Ints]:
    """What lies above the tallest gutter, left of it, right of it and below it."""
    everything = np.arange(len(boxes))
    left, top, right, bottom = boxes.T
    best, parts = 0, [everything]
    # A gutter ends where a column starts, so at a left edge that several boxes share.
    edges, counts = np.unique(left // size, return_counts=True)
    shared = counts + np.append(counts[1:] * (np.diff(edges) == 1), 0) >= FEWEST_ROWS - 1
    for edge in edges[shared & (edges * size > left.min() + NARROWEST_COLUMN * size)]:
        end = left[left // size == edge].min()
        crossing = (left < end) & (right > end - NARROWEST_GUTTER * size)
        stretch = np.searchsorted(np.sort((top + bottom)[crossing]), top + bottom)
        wide = ~crossing & (right - left > NARROWEST_COLUMN * size)
        rows = np.minimum(
            *(
                np.bincount(stretch[wide & side], minlength=len(boxes) + 1)
                for side in (left < end, left >= end)
            )
        )
        if rows.max() >= max(FEWEST_ROWS, best + 1):
            best, tallest = rows.max(), rows.argmax()
            beside = (stretch == tallest) & ~crossing
            above = (stretch <= tallest) & ~beside
            sides = above, beside & (left < end), beside & (left >= end), ~above & ~beside
            parts = [everything[side] for side in sides if side.any()]
    return parts
