"""Ink as vertical runs of pixels, grouped into blots. A page has fifty times fewer runs than pixels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from glyphann import limits
from glyphann.arrays import Ints, Pixels
from glyphann.errors import TooLarge
from glyphann.pages.ragged import ranges, starts_of

SMALLEST_LETTER = 5  # pixels high; nothing smaller can be read
OUTSIZED = 20  # so many of the largest blots may be pictures, and count no more than the next


@dataclass(frozen=True, eq=False)
class Blots:
    """Run `i` is column `x[i]`, from row `top[i]` to before `bottom[i]`. Runs go by blot, then by column."""

    x: Ints
    top: Ints
    bottom: Ints
    starts: Ints  # the first run of each blot, and then the number of runs

    @classmethod
    def of_runs(cls, x: Ints, top: Ints, bottom: Ints, owners: Ints) -> "Blots":
        """One blot for each distinct owner, in their order. An owner's runs must come by column."""
        counts = np.bincount(owners)
        # NumPy sorts 16-bit numbers by radix, ten times sooner.
        order = np.argsort(owners.astype(np.min_scalar_type(len(counts))), kind="stable")
        return cls(x[order], top[order], bottom[order], starts_of(counts[counts > 0]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def owners(self) -> Ints:
        """The blot of each run."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    @cached_property
    def boxes(self) -> Ints:
        """Rows of left, top, right, bottom."""
        first, last = self.starts[:-1], self.starts[1:] - 1
        top, bottom = np.minimum.reduceat(self.top, first), np.maximum.reduceat(self.bottom, first)
        return np.stack([self.x[first], top, self.x[last] + 1, bottom], axis=1)

    @cached_property
    def areas(self) -> Ints:
        return np.add.reduceat(self.bottom - self.top, self.starts[:-1])

    @cached_property
    def letter_size(self) -> float:
        """About the height of the commonest small letters; 0 where nothing could be a letter."""
        widths, heights = (self.boxes[:, 2:] - self.boxes[:, :2]).T
        likely = (heights >= SMALLEST_LETTER) & (widths < 8 * heights) & (heights < 15 * widths)
        if not likely.any():
            return 0.0
        heights, areas = heights[likely], self.areas[likely]
        weights = np.minimum(areas, np.sort(areas)[-1 - min(OUTSIZED, len(areas) // 3)])
        below = np.cumsum(np.bincount(heights, weights))
        return float(np.searchsorted(below, 0.3 * below[-1]))

    def take(self, chosen: Ints) -> "Blots":
        counts = self.starts[chosen + 1] - self.starts[chosen]
        runs = ranges(self.starts[chosen], counts)
        return Blots(self.x[runs], self.top[runs], self.bottom[runs], starts_of(counts))

    def picture(self) -> tuple[Pixels, int, int]:
        """All the ink as 255 on 0, cropped, with the column and row of its corner."""
        left, top = int(self.x.min()), int(self.top.min())
        pixels = np.zeros((self.bottom.max() - top, self.x.max() + 1 - left), np.uint8)
        lengths = self.bottom - self.top
        pixels[ranges(self.top - top, lengths), np.repeat(self.x - left, lengths)] = 255
        return pixels, left, top


def find_blots(ink: Pixels) -> Blots:
    """The connected parts of a picture that is 255 for ink and 0 for paper."""
    # Margins and leading are most of a page, and one blank row parts blots as well as many.
    rows, packed = _packed(ink)
    if not len(rows):
        return Blots.of_runs(*np.zeros((4, 0), np.intp))
    across, columns = _packed(cv2.transpose(packed))
    count, labels = cv2.connectedComponents(columns, connectivity=8)
    if count > limits.PAGE_MARKS:
        raise TooLarge(
            f"The page has over {limits.PAGE_MARKS:,} separate marks, so it is noise or a picture. "
            "Crop it to the text, or lower the threshold."
        )
    flat = columns.ravel()
    edges = np.flatnonzero(flat[1:] != flat[:-1])
    first, last = edges[::2], edges[1::2]
    x, y = np.divmod(first, len(packed))
    top = rows[y]
    return Blots.of_runs(across[x - 1], top, top + last - first, labels.ravel()[last])


def _packed(ink: Pixels) -> tuple[Ints, Pixels]:
    """Which rows have ink or follow one that has; and those rows, between two blank ones."""
    inked = ink.max(axis=1) > 0
    rows = np.flatnonzero(inked | np.append(False, inked[:-1]))
    packed = np.zeros((len(rows) + 2, ink.shape[1]), np.uint8)
    ink.take(rows, axis=0, out=packed[1:-1], mode="clip")
    return rows, packed
