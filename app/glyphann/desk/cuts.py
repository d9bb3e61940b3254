"""A glyph as the desk holds it: its ink, its place on its line, and its box on the scan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from glyphann.arrays import Pixels
from glyphann.desk.places import around
from glyphann.errors import BadInput
from glyphann.pages.result import Box
from glyphann.pages.specimens import Specimen


@dataclass(frozen=True, eq=False)
class Cut:
    ink: Pixels  # 255 on 0, cropped
    left: int  # this and the next three are in the pixels of the clean page
    top: int
    baseline: float
    x_height: float
    line: int
    box: Box
    spaced: bool = False  # whether a space comes before it
    guess: str = ""  # what a model is sure that it is

    @property
    def right(self) -> int:
        return int(self.left + self.ink.shape[1])

    def specimen(self, label: str = "") -> Specimen:
        return Specimen(label, self.ink, self.baseline - self.top, self.x_height)


def joined(cuts: Sequence[Cut]) -> Cut:
    """One glyph with the ink of them all."""
    first, top = min(cuts, key=lambda cut: cut.left), min(cut.top for cut in cuts)
    bottom, right = max(cut.top + len(cut.ink) for cut in cuts), max(cut.right for cut in cuts)
    ink = np.zeros((bottom - top, right - first.left), np.uint8)
    for cut in cuts:
        ink[cut.top - top :, cut.left - first.left :][: len(cut.ink), : cut.ink.shape[1]] |= cut.ink
    return replace(first, ink=ink, top=top, box=around([cut.box for cut in cuts]), guess="")


def parted(cut: Cut, x: int) -> list[Cut]:
    """The ink to either side of a column of the scan."""
    column = _column(cut, x)
    if not 0 < column < cut.ink.shape[1]:
        raise BadInput(f"The column {x} does not pass through the box {list(cut.box)}. Cut within it.")
    return [_part(cut, 0, column), replace(_part(cut, column, cut.ink.shape[1]), spaced=False)]


def cropped(cut: Cut, box: Box) -> Cut | None:
    """The ink within the columns of a box on the scan, if there is any."""
    start, end = (max(_column(cut, x), 0) for x in (box[0], box[0] + box[2]))
    return _part(cut, start, end) if cut.ink[:, start:end].any() else None


def thinnest(cut: Cut) -> int:
    """The column of the scan at which the glyph most likely parts: little ink, and not far off its middle."""
    thickness = np.count_nonzero(cut.ink, axis=0) / cut.x_height
    places = (np.arange(len(thickness)) + 0.5) / len(thickness)
    return round(cut.box[0] + cut.box[2] * float(places[(thickness + 3 * (places - 0.5) ** 2).argmin()]))


def _column(cut: Cut, x: int) -> int:
    return round((x - cut.box[0]) / cut.box[2] * (cut.right - cut.left))


def _part(cut: Cut, start: int, end: int) -> Cut:
    x, y, width, height = cv2.boundingRect(np.ascontiguousarray(cut.ink[:, start:end]))
    x += start
    across, down = cut.box[2] / cut.ink.shape[1], cut.box[3] / cut.ink.shape[0]
    corner = cut.box[0] + round(x * across), cut.box[1] + round(y * down)
    box = (*corner, max(round(width * across), 1), max(round(height * down), 1))
    ink = cut.ink[y : y + height, x : x + width]
    return replace(cut, ink=ink, left=cut.left + x, top=cut.top + y, box=box, guess="")
