"""The separate blots of ink in a picture, and which of them make up one mark."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints, Mask, Pixels

REACH = 3.0  # a part joins from this many mark sizes away, times the root of its share of the ink
LONGEST_REACH = 1.5  # mark sizes; the bars of = are well within it
FAINT_PART = 0.4  # a part weaker than this share of the main one is a smudge or show-through
DUST = 5  # this many small blots away from the mark show that blots of their size are dust


@dataclass(frozen=True, eq=False)
class Parts:
    numbers: Ints  # (rows, columns): the part that each pixel belongs to, from 1; 0 for ground
    boxes: Ints  # (parts, 4): left, top, right, bottom
    masses: Floats  # the sum of each part's ink
    strengths: Floats  # each part's darkest ink

    @property
    def sizes(self) -> Ints:
        return sizes_of(self.boxes)

    def largest(self, values: Pixels) -> Floats:
        """The largest of `values` within each part."""
        return _largest(values, self.numbers, np.flatnonzero(self.numbers != 0), len(self.boxes))

    def box_of(self, chosen: Mask) -> tuple[int, int, int, int]:
        left, top = self.boxes[chosen, :2].min(axis=0).tolist()
        right, bottom = self.boxes[chosen, 2:].max(axis=0).tolist()
        return left, top, right, bottom

    def touch_rim(self) -> Mask:
        rows, columns = self.numbers.shape
        touching: Mask = ((self.boxes[:, :2] == 0) | (self.boxes[:, 2:] == (columns, rows))).any(axis=1)
        return touching


def find_parts(amount: Pixels, inked: Pixels) -> Parts:
    count, numbers, stats, _ = cv2.connectedComponentsWithStats(inked)
    places = np.flatnonzero(inked != 0)
    masses = np.bincount(numbers.take(places), amount.take(places), count)[1:]
    boxes = stats[1:, :4]
    boxes[:, 2:] += boxes[:, :2]
    return Parts(numbers, boxes, masses, _largest(amount, numbers, places, count - 1))


def _largest(values: Pixels, numbers: Ints, places: Ints, count: int) -> Floats:
    largest = np.zeros(count + 1, np.uint8)
    np.maximum.at(largest, numbers.take(places), values.take(places))
    return largest[1:].astype(np.float32)


def sizes_of(boxes: Ints) -> Ints:
    """The longer side of each box."""
    sizes: Ints = (boxes[..., 2:] - boxes[..., :2]).max(axis=-1)
    return sizes


def gaps(boxes: Ints, box: Ints) -> Floats:
    """The distance from each of `boxes` to `box`; 0 where they overlap."""
    apart = np.maximum(np.maximum(boxes[..., :2] - box[..., 2:], box[..., :2] - boxes[..., 2:]), 0)
    distances: Floats = np.hypot(apart[..., 0], apart[..., 1])
    return distances


def main_mark(parts: Parts, eligible: Mask) -> Mask:
    """The parts of the most telling mark: the main part, and those that are near enough for their weight."""
    sizes = parts.sizes
    # Length counts beside ink, so that a hairline drawing outweighs a blot.
    main = int((np.sqrt(parts.masses * parts.strengths) * sizes * eligible).argmax())
    eligible = eligible & (parts.strengths >= FAINT_PART * parts.strengths[main])
    chosen = _gather(parts, main, eligible)
    strays = eligible & ~chosen
    if np.count_nonzero(strays) >= DUST:
        dust = 1.5 * np.quantile(sizes[strays], 0.9)
        if dust < sizes[main] / 2:
            chosen = _gather(parts, main, eligible & (sizes > dust))
    return chosen


def _gather(parts: Parts, main: int, eligible: Mask) -> Mask:
    sizes = parts.sizes / parts.sizes[main]
    reach = (REACH * np.minimum(np.sqrt(parts.masses / parts.masses[main]), 3 * sizes)).clip(
        max=LONGEST_REACH
    )
    chosen = np.arange(len(reach)) == main
    anchors = chosen.copy()
    # Only sizeable parts widen the search, or a trail of dust would lead it across the page.
    sizeable = (reach > 0.5) & (sizes > 0.2)
    while True:
        box = np.array(parts.box_of(anchors))
        chosen |= eligible & (gaps(parts.boxes, box) <= reach * sizes_of(box))
        if not (chosen & sizeable & ~anchors).any():
            return chosen
        anchors |= chosen & sizeable
