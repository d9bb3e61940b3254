"""The separate blots of ink in a picture, and which of them make up one mark."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints, Mask, Pixels

REACH = 3.0  # a part joins from this many mark sizes away, times the root of its share of the ink
LONGEST_REACH = 1.5  # mark sizes; the bars of = are well within it
FAINT_PART = 0.4  # a part weaker than this share of the main one is a smudge or show-through
DUST = 5  # this many small blots away from the mark show that blots of their size are dust


@dataclass(frozen=True, eq=False)
class Parts:
    amount: Pixels  # the whole picture's ink
    places: Ints  # of the inked pixels, in the flattened picture
    owners: Ints  # the part that each of those belongs to
    boxes: Ints  # (parts, 4): left, top, right, bottom
    masses: Floats  # the sum of each part's ink

    @property
    def sizes(self) -> Ints:
        return sizes_of(self.boxes)

    @cached_property
    def strengths(self) -> Floats:
        """Each part's darkest ink."""
        return self.largest(self.amount)

    def largest(self, values: Pixels) -> Floats:
        """The largest of `values` within each part."""
        largest = np.zeros(len(self.boxes), np.uint8)
        np.maximum.at(largest, self.owners, values.take(self.places))
        return largest.astype(np.float32)

    def ink_of(self, chosen: Mask) -> Pixels:
        """The picture's ink with only the chosen parts."""
        ink, places = np.zeros_like(self.amount), self.places[chosen[self.owners]]
        ink.put(places, self.amount.take(places))
        return ink

    def box_of(self, chosen: Mask) -> tuple[int, int, int, int]:
        left, top = self.boxes[chosen, :2].min(axis=0).tolist()
        right, bottom = self.boxes[chosen, 2:].max(axis=0).tolist()
        return left, top, right, bottom

    def touch_rim(self) -> Mask:
        rows, columns = self.amount.shape
        touching: Mask = ((self.boxes[:, :2] == 0) | (self.boxes[:, 2:] == (columns, rows))).any(axis=1)
        return touching


def find_parts(amount: Pixels, inked: Pixels) -> Parts:
    """`inked` is 1 on 0."""
    count, numbers = cv2.connectedComponents(inked)
    places = np.flatnonzero(inked.view(bool))
    owners: Ints = numbers.take(places) - np.intp(1)
    # OpenCV's own statistics visit every pixel, and ink is sparse.
    boxes = np.full((4, count - 1), max(inked.shape), np.intp)
    boxes[2:] = 0
    for axis, along in enumerate((places % inked.shape[1], places // inked.shape[1])):
        np.minimum.at(boxes[axis], owners, along)
        np.maximum.at(boxes[axis + 2], owners, along + 1)
    return Parts(amount, places, owners, boxes.T, np.bincount(owners, amount.take(places), count - 1))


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
    chosen: Mask = np.arange(len(reach)) == main
    anchors = chosen.copy()
    # Only sizeable parts widen the search, or a trail of dust would lead it across the page.
    sizeable = (reach > 0.5) & (sizes > 0.2)
    while True:
        box = np.array(parts.box_of(anchors))
        chosen |= eligible & (gaps(parts.boxes, box) <= reach * sizes_of(box))
        if not (chosen & sizeable & ~anchors).any():
            return chosen
        anchors |= chosen & sizeable
