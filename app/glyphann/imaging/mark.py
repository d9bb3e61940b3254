"""Finding the one mark in a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Pixels
from glyphann.imaging.ink import FAINTEST, Ink, of_two_tones, on_bare_rim
from glyphann.imaging.paper import ink_on_paper
from glyphann.imaging.parts import find_parts, main_mark

Box = tuple[int, int, int, int]  # x, y, width, height

SCENE = 100  # pixels; a smaller picture is a crop, with no room for a table or ruled lines
FRINGE = 0.15  # ink weaker than this share of the mark's contrast is blur or compression
CLEAR = 1.8  # a mark is this many times stronger than the ground's noise
SPECK = 0.035  # in a photo, a lone blot smaller than this share of the picture is dirt
SHEET = 0.15  # a blot that covers this share of the picture may be a sheet of paper
PEN = 8  # a sheet or a table is at least this many times thicker than the strokes on the paper


@dataclass(frozen=True, eq=False)
class Mark:
    ink: Pixels  # within the box; 0 is ground, and 255 the mark's full contrast
    box: Box

    def thickness(self) -> float:
        """Half the width of the thickest part, in pixels."""
        solid = cv2.copyMakeBorder((self.ink > 96).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        return float(cv2.distanceTransform(solid, cv2.DIST_L2, 3).max())

    def sides_reached(self, rows: int, columns: int) -> tuple[int, int]:
        """How many of the picture's left and right sides it reaches, and how many of its top and bottom."""
        x, y, width, height = self.box
        return (x == 0) + (x + width == columns), (y == 0) + (y + height == rows)


def find_mark(pixels: Pixels) -> Mark | None:
    """The mark in a grey or RGB picture, or None if it is blank.

    The ground is taken to be flat where it can be, which is quick and keeps filled shapes of any size.
    """
    rows, columns = pixels.shape[:2]
    ink = on_bare_rim(pixels)
    bare_rim = ink is not None
    ink = ink or of_two_tones(pixels)
    flat = _isolate(ink) if ink else None
    if ink and (flat is None or max(rows, columns) < SCENE):
        return flat
    if flat and bare_rim and not could_be_sheet(flat.ink, rows * columns):
        return flat

    ink, ruled = ink_on_paper(pixels)
    drawn = _isolate(ink, photo=max(rows, columns) >= SCENE)
    if flat is None or ruled:
        return drawn
    if drawn and drawn.sides_reached(rows, columns) == (0, 0) and _is_written_on(flat, drawn, ink):
        return drawn
    # What lies solid along one side of the picture, or fills a corner, is a table or a shadow.
    aside = flat.sides_reached(rows, columns) in ((2, 1), (1, 2), (1, 1))
    return drawn if aside and cv2.countNonZero(flat.ink) > 0.4 * flat.ink.size else flat


def could_be_sheet(ink: Pixels, area: int) -> bool:
    """Whether what stands out from the rim of a picture of that area is large and solid."""
    inked = cv2.countNonZero(ink)
    if inked <= SHEET * area:
        return False
    _, _, width, height = cv2.boundingRect(ink)
    return inked > width * height / 2 and max(width, height) >= SCENE


def _is_written_on(surface: Mark, writing: Mark, ink: Ink) -> bool:
    """Whether `writing` is fine, clear strokes, beside which `surface` can only be paper or a table."""
    x, y, width, height = writing.box
    clear = ink.amount[y : y + height, x : x + width].max() > 3 * ink.noise
    sparse = cv2.countNonZero(writing.ink) < writing.ink.size / 2 or max(width, height) > 4 * min(
        width, height
    )
    smaller = width * height < 0.8 * surface.ink.size
    return bool(clear and sparse and smaller and surface.thickness() > PEN * writing.thickness() / 2)


def _isolate(ink: Ink, *, photo: bool = False) -> Mark | None:
    amount = ink.amount
    peak = cv2.minMaxLoc(amount)[1]
    if peak < max(FAINTEST, CLEAR * ink.noise):
        return None
    # In a photo the strongest ink may be a speck, so the first cut is lower.
    inked = cv2.threshold(amount, max(ink.noise, FRINGE * peak / (1 + photo)), 1, cv2.THRESH_BINARY)[1]
    outlines = cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if len(outlines) == 1 and not photo:
        x, y, width, height = cv2.boundingRect(outlines[0])
        amount = amount[y : y + height, x : x + width]
    else:
        parts = find_parts(amount, inked)
        eligible = parts.strengths >= max(FAINTEST, CLEAR * ink.noise)
        if photo:
            # What comes in from the rim is the surroundings, unless it is most of what there is.
            inner = eligible & ~parts.touch_rim()
            sizes = (parts.boxes[:, 2:] - parts.boxes[:, :2]).max(axis=1)
            if (inner & (sizes > 2 * SPECK * max(amount.shape))).any():
                eligible = inner
        chosen = main_mark(parts, eligible)
        x, y, right, bottom = parts.box_of(chosen)
        width, height = right - x, bottom - y
        if photo and _is_dirt(parts.boxes[chosen], max(amount.shape)):
            return None
        amount = (amount * parts.pixels_of(chosen))[y:bottom, x:right]
        peak = float(parts.strengths[chosen][parts.masses[chosen].argmax()])
    floor = max(ink.noise, FRINGE * peak)
    above = cv2.subtract(amount, (floor, 0, 0, 0))  # type: ignore[call-overload]
    return Mark(cv2.convertScaleAbs(above, alpha=255 / max(peak - floor, 1)), (x, y, width, height))


def _is_dirt(boxes: Pixels, side: int) -> bool:
    return bool((boxes[:, 2:] - boxes[:, :2]).max() < SPECK * side)
