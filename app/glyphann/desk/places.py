"""Matching boxes by where they lie on the scan, which no threshold and no model changes."""

from collections.abc import Sequence

import numpy as np

from glyphann.pages.result import Box

SAME_PLACE = 0.6  # the area that two boxes share, over the area of both
AT_ONCE = 256


def around(boxes: Sequence[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
    return left, top, right - left, bottom - top


def centre(box: Box) -> tuple[float, float]:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def centred_in(box: Box, outer: Box) -> bool:
    x, y = centre(box)
    return 0 <= x - outer[0] < outer[2] and 0 <= y - outer[1] < outer[3]


def counterparts(boxes: Sequence[Box], others: Sequence[Box]) -> list[int | None]:
    """For each box, which of the others is at the same place, if any is."""
    return [at if both >= SAME_PLACE else None for at, _, both in _overlaps(boxes, others)]


def holders(boxes: Sequence[Box], others: Sequence[Box]) -> list[int | None]:
    """For each box, which of the others holds most of it, if any does."""
    return [at if own >= SAME_PLACE else None for at, own, _ in _overlaps(boxes, others)]


def _overlaps(boxes: Sequence[Box], others: Sequence[Box]) -> list[tuple[int, float, float]]:
    """For each box the best other one, and what they share: of the box's own area, and of both."""
    theirs = np.array(others, np.float32).reshape(-1, 4)
    found: list[tuple[int, float, float]] = []
    for start in range(0, len(boxes), AT_ONCE):
        x, y, width, height = np.array(boxes[start : start + AT_ONCE], np.float32).T[:, :, None]
        # Boxes come in reading order, so a few hundred of them lie in one band of the page.
        near = np.flatnonzero((theirs[:, 1] < (y + height).max()) & (theirs[:, 1] + theirs[:, 3] > y.min()))
        left, top, across, down = np.vstack([theirs[near], [-2, -2, 1, 1]]).T
        shared = (np.minimum(x + width, left + across) - np.maximum(x, left)).clip(0)
        shared *= (np.minimum(y + height, top + down) - np.maximum(y, top)).clip(0)
        both = shared / (width * height + across * down - shared)
        best = both.argmax(axis=1)
        own = shared[np.arange(len(best)), best] / (width * height).clip(1)[:, 0]
        found += zip(np.append(near, -1)[best].tolist(), own.tolist(), both.max(axis=1).tolist(), strict=True)
    return found
