"""Finding the one mark in a picture."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from glyphann.arrays import Floats, Mask, Pixels
from glyphann.imaging.ink import FAINTEST, NEIGHBOURS, Ink, between_bars, of_two_tones, on_bare_rim
from glyphann.imaging.paper import ink_on_paper
from glyphann.imaging.parts import Parts, find_parts, main_mark

Box = tuple[int, int, int, int]  # x, y, width, height

SCENE = 100  # pixels; a smaller picture is a crop, with no room for a table or ruled lines
GRAINY = 3  # grey levels of noise on the rim, from which a picture counts as a photo
FRINGE = 0.15  # ink weaker than this share of the mark's contrast is blur or compression
CLEAR = 1.8  # a mark is this many times stronger than the ground's noise
SPECK = 0.025  # in a photo, a lone blot smaller than this share of the picture is dirt
FAINT = 70  # grey levels; so is a larger one that is fainter than this in proportion
OUTSKIRTS = 0.15  # of a photo, on each side: what comes in from the rim and stays there is no mark
SHARP = 0.3  # ink rises by this share of its strength across three pixels; the corner of a shadow does not
SHEET = 0.15  # a blot that covers this share of the picture may be a sheet of paper
SOLID = 0.5  # a sheet fills this share of its box, however it is turned
PEN = 5  # a sheet or a table is at least this many times thicker than the strokes on the paper


@dataclass(frozen=True, eq=False)
class Mark:
    ink: Pixels  # within the box; 0 is ground, and 255 the mark's full contrast
    box: Box

    @cached_property
    def depths(self) -> Floats:
        """How far inside the ink each pixel lies."""
        solid = cv2.copyMakeBorder((self.ink > 96).view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        return cv2.distanceTransform(solid, cv2.DIST_L2, 3)[1:-1, 1:-1]

    def thickness(self) -> float:
        """Half the width of the thickest part, in pixels."""
        return float(self.depths.max())

    def sides_reached(self, rows: int, columns: int) -> tuple[int, int]:
        """How many of the picture's left and right sides it reaches, and how many of its top and bottom."""
        x, y, width, height = self.box
        return (x == 0) + (x + width == columns), (y == 0) + (y + height == rows)


def find_mark(pixels: Pixels) -> Mark | None:
    """The mark in a grey or RGB picture, or None if it is blank.

    The ground is taken to be flat where it can be, which is quick and keeps filled shapes of any size.
    """
    rows, columns = pixels.shape[:2]
    scene = max(rows, columns) >= SCENE
    bare = on_bare_rim(pixels)
    if scene and not bare and (framed := _between_bars(pixels)):
        return framed
    ink = bare or (of_two_tones(pixels) if not scene or _grainless(pixels) else None)
    photo = scene and (ink is None or ink.noise >= GRAINY)
    flat = _isolate(ink, photo=photo and bare is not None) if ink else None
    if ink and (not scene or (bare and not (flat and could_be_sheet(flat, pixels)))):
        return flat

    ink = ink_on_paper(pixels)
    drawn = _isolate(ink, photo=scene)
    # Thick, blurred strokes can pass for ruling, and then only scraps of them are left.
    if flat is None or (ink.ruling and (drawn is None or drawn.thickness() > flat.thickness() / 2)):
        return drawn
    sides = flat.sides_reached(rows, columns)
    if drawn and drawn.sides_reached(rows, columns) == (0, 0):
        broad = sides != (0, 0) or flat.thickness() > 0.1 * max(rows, columns)
        if broad and _is_written_on(flat, drawn, ink):
            return drawn
    if sides == (0, 0):
        return None if photo and _is_empty_sheet(flat, rows * columns) else flat
    # A mark that is cropped tight reaches opposite sides. A table lies along one, or in a corner.
    along_one = sides not in ((2, 2), (2, 0), (0, 2)) and cv2.countNonZero(flat.ink) > 0.4 * flat.ink.size
    return drawn if along_one else flat


def _between_bars(pixels: Pixels) -> Mark | None:
    """The mark within a padded picture. Without one, what lies between the bars may be the mark itself."""
    inner = between_bars(pixels)
    mark = find_mark(np.ascontiguousarray(pixels[inner])) if inner else None
    if not inner or not mark or mark.sides_reached(*pixels[inner].shape[:2]) != (0, 0):
        return None
    x, y, width, height = mark.box
    return Mark(mark.ink, (x + inner[1].start, y + inner[0].start, width, height))


def _grainless(pixels: Pixels) -> bool:
    """Whether a picture could be cropped into its mark: a small one, or one with no camera's noise."""
    rows = pixels[:: len(pixels) // 16 + 1]
    return max(pixels.shape) <= 3 * SCENE or int(np.count_nonzero(np.diff(rows, axis=1))) < rows.size / 4


def could_be_sheet(blot: Mark, pixels: Pixels) -> bool:
    """Whether what stands out from the rim is large, solid and lighter, as paper is on a table."""
    x, y, width, height = blot.box
    if cv2.countNonZero(blot.ink) <= max(SHEET * len(pixels) * pixels.shape[1], width * height / 2):
        return False
    colour = cv2.mean(pixels[y : y + height, x : x + width], blot.ink)[: 1 if pixels.ndim == 2 else 3]
    return bool(min(colour) > pixels[0].mean())


def _is_written_on(surface: Mark, writing: Mark, ink: Ink) -> bool:
    """Whether `writing` is fine, clear strokes, beside which `surface` can only be paper or a table."""
    x, y, width, height = writing.box
    clear = ink.amount[y : y + height, x : x + width].max() > max(3 * ink.noise, 40)
    smaller = width * height < 0.8 * surface.ink.size
    # A blurred stroke leaves scraps along its middle. Only a solid sheet has writing within it.
    left, top = x - surface.box[0], y - surface.box[1]
    under = cv2.warpAffine(surface.depths, np.array([[1.0, 0, -left], [0, 1, -top]]), (width, height))
    within = cv2.mean(under, writing.ink)[0] > writing.thickness()
    solid = np.count_nonzero(surface.ink > 128) > SOLID * surface.ink.size
    return bool(
        clear and smaller and (solid or not within) and surface.thickness() > PEN * writing.thickness()
    )


def _is_empty_sheet(blot: Mark, area: int) -> bool:
    _, (long, short), _ = cv2.minAreaRect(cv2.findNonZero(blot.ink))
    return cv2.countNonZero(blot.ink) > max(0.92 * long * short, 2 * SHEET * area)


def _isolate(ink: Ink, *, photo: bool) -> Mark | None:
    amount = ink.amount
    peak = cv2.minMaxLoc(amount)[1]
    least = max(FAINTEST, CLEAR * ink.noise)
    if peak < least:
        return None
    # In a photo the strongest ink may be a speck, so the first cut is lower.
    inked = cv2.threshold(amount, max(ink.noise, FRINGE * peak / (1 + photo)), 1, cv2.THRESH_BINARY)[1]
    outlines = () if photo else cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if len(outlines) == 1:
        x, y, width, height = cv2.boundingRect(outlines[0])
        amount = amount[y : y + height, x : x + width]
    else:
        parts = find_parts(amount, inked)
        eligible = parts.strengths >= least
        if photo:
            eligible = _drawn_by_hand(parts, eligible, ink)
        if not eligible.any():
            return None
        chosen = main_mark(parts, eligible)
        x, y, right, bottom = parts.box_of(chosen)
        width, height = right - x, bottom - y
        amount = parts.ink_of(chosen)[y:bottom, x:right]
        peak = float(parts.strengths[chosen][parts.masses[chosen].argmax()])
    floor = max(ink.noise, FRINGE * peak)
    gain = 255 / max(peak - floor, 1)
    return Mark(cv2.addWeighted(amount, gain, amount, 0, -gain * floor), (x, y, width, height))


def _drawn_by_hand(parts: Parts, eligible: Mask, ink: Ink) -> Mask:
    """Of the parts in a photo, those that may belong to a mark; none if the paper is empty."""
    size = np.array(ink.amount.shape[::-1])
    near, far = parts.boxes[:, :2], parts.boxes[:, 2:]
    outlying = ((far < OUTSKIRTS * size) | (near > (1 - OUTSKIRTS) * size)).any(axis=1)
    slopes = parts.largest(cv2.morphologyEx(ink.amount, cv2.MORPH_GRADIENT, NEIGHBOURS))
    touching = parts.touch_rim()
    eligible = eligible & ~(touching & outlying) & (slopes >= np.maximum(SHARP * parts.strengths, ink.noise))
    # Ruling leaves scraps: as faint as it is, and as thin.
    thin = parts.masses < 3 * parts.strengths * parts.sizes
    scraps = thin & (parts.strengths < 2 * ink.ruling) & ((far - near).min(axis=1) < 4 + 0.2 * parts.sizes)
    # The fainter a blot is, the larger it must be to count as a mark by itself.
    telling = (
        eligible & ~scraps & (parts.sizes >= SPECK * size.max() * np.maximum(FAINT / parts.strengths, 1))
    )
    if (telling & ~touching & (parts.sizes > 3 * SPECK * size.max())).any():
        eligible &= ~touching
    leftovers = scraps & (outlying | (parts.sizes > size.max() / 4))
    kept: Mask = eligible & ~leftovers & telling.any()
    return kept
