"""Ink in a photograph: what is left once light, shadows, the table and the paper's ruling are taken away."""

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.ink import FAINTEST, NEIGHBOURS, Ink, quantile, rim, strongest_channel
from glyphann.imaging.ruling import without_ruling

COARSE = 96  # pixels along the copy on which the lighting is judged
STROKE = 5  # on that copy: anything narrower is a stroke, anything wider a filled shape or a shadow
SHAPE = 61  # on that copy: the widest filled shape
DARK_INK_ODDS = 1.5  # light ink must outweigh dark ink by this, since most ink is dark
SHARP_EDGE = 0.5  # a filled shape reaches this share of its contrast within two pixels; a shadow is softer
OTHER_HUE = 0.2  # a table's colour differs from the paper's by more than this; a shadow's by less
CORNER = 0.35  # of the change in light around it: the most that the corner of a shadow leaves
TILES = 6  # along each side, for the paper's grain


def ink_on_paper(pixels: Pixels) -> Ink:
    light_ink = _ink_is_light(pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    if light_ink:
        pixels = 255 - pixels
    paper = _paper(pixels)
    # Ink darkens paper by a share of its brightness, in shadow too. Very dark ground would amplify its noise.
    brightness = strongest_channel(paper)
    brightness = cv2.max(brightness, np.full_like(brightness, cv2.minMaxLoc(brightness)[1] // 2 + 1))
    amount = cv2.divide(strongest_channel(cv2.subtract(paper, pixels)), brightness, scale=255)
    amount = _above(amount, quantile(amount, 0.5))
    false = np.zeros_like(amount)
    if max(amount.shape) > 2 * COARSE:
        false = _false_ink(_coarse(paper), amount.shape, light_ink=light_ink)
    amount, ruling = without_ruling(amount * (false < 255), 255 - false)
    grain = _grain(amount)
    amount *= amount > false
    return Ink(amount, 1.25 * grain, ruling)


def _ink_is_light(grey: Pixels) -> bool:
    """Strokes of any width stand out from a local median at some scale. The edge of a shadow does not."""
    light = dark = 0.0
    # Where most of the picture is nearly its lightest, there is little room for lighter ink.
    usual = quantile(grey, 0.6)
    bright = usual > 0.75 * cv2.minMaxLoc(grey)[1]
    odds = DARK_INK_ODDS * (8 if bright else 1)
    while min(grey.shape) > (1.5 if bright else 3) * COARSE:  # a pen's stroke still shows at half of that
        grey = _halved(grey)
    while min(grey.shape) >= 12:
        median = cv2.medianBlur(grey, 5)
        # The corner of a sheet stands out from the table, but is no lighter than the sheet.
        light += cv2.norm(_above(cv2.subtract(grey, median.clip(usual)), FAINTEST), cv2.NORM_L2SQR)
        dark += cv2.norm(_above(cv2.subtract(median, grey), FAINTEST), cv2.NORM_L2SQR)
        grey = _halved(grey)
    return light > odds * dark


def _halved(grey: Pixels) -> Pixels:
    return cv2.resize(grey[: len(grey) // 2 * 2, : grey.shape[1] // 2 * 2], None, fx=0.5, fy=0.5)


def _above(values: Pixels, level: float) -> Pixels:
    return cv2.subtract(values, cv2.threshold(values, level, 0, cv2.THRESH_TRUNC)[1])


def _paper(pixels: Pixels) -> Pixels:
    """The picture as it would be with no dark ink on it."""
    rows, columns = pixels.shape[:2]
    # At full size, so that the edge of a table or a hard shadow stays where it is.
    paper = _closed(pixels, max(round(STROKE * max(rows, columns) / COARSE) | 1, 9))
    coarse = _coarse(paper)
    wide = _closed(coarse, SHAPE)
    shapes = _filled_shapes(coarse, wide)
    if shapes.any():
        inside = cv2.resize(shapes, (columns, rows), interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(cv2.resize(wide, (columns, rows)), inside, paper)
    return paper


def _coarse(pixels: Pixels) -> Pixels:
    rows, columns = pixels.shape[:2]
    step = max(max(rows, columns) / COARSE, 1)
    size = (max(round(columns / step), 1), max(round(rows / step), 1))
    return cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST_EXACT)


def _closed(pixels: Pixels, width: int) -> Pixels:
    """Without dark things narrower than `width`. What reaches the rim is taken to go on beyond it."""
    half = width // 2
    padded = cv2.copyMakeBorder(pixels, half, half, half, half, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))
    return closed[half:-half, half:-half].copy()


def _filled_shapes(coarse: Pixels, wide: Pixels) -> Pixels:
    """Where the dark things are that `wide` has lost, if they have sharp edges and paper all round."""
    depth = strongest_channel(cv2.subtract(wide, coarse))
    slope = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, NEIGHBOURS)
    found = np.zeros_like(depth)
    for share in (0.7, 0.45, 0.2):  # a shape may lie within a shadow, or be fainter than one
        blots = (depth > max(share * int(depth.max()), 2 * FAINTEST)).view(np.uint8)
        for outline in cv2.findContours(blots, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            contrast = int(depth[y : y + height, x : x + width].max())
            across, down = outline[:, 0].astype(np.intp).T
            edge = np.sort(slope[down, across])
            if edge[len(edge) // 5] > SHARP_EDGE * contrast and _is_island(coarse, outline, contrast):
                cv2.drawContours(found, [outline], 0, (1,), cv2.FILLED)
    return cv2.dilate(found, np.ones((7, 7), np.uint8))


def _is_island(coarse: Pixels, outline: Ints, contrast: int) -> bool:
    """Whether a blot's colour stops short of the rim, as a table's or a shadow's does not."""
    reached = np.zeros((len(coarse) + 2, coarse.shape[1] + 2), np.uint8)
    flags = 8 | cv2.FLOODFILL_FIXED_RANGE | cv2.FLOODFILL_MASK_ONLY
    cv2.floodFill(coarse, reached, outline[0, 0].tolist(), (0,), (255,) * 3, (contrast / 4,) * 3, flags)
    return not rim(reached[1:-1, 1:-1]).any()


def _false_ink(paper: Pixels, shape: tuple[int, ...], *, light_ink: bool) -> Pixels:
    """What may look like ink at each place: a little at the corners of shadows, and anything on a table."""
    brightness = strongest_channel(paper).astype(np.float32) + 8
    change = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, NEIGHBOURS, iterations=3)
    false = cv2.convertScaleAbs(change / np.maximum(brightness, brightness.max() / 2), alpha=CORNER * 255)
    if not light_ink:
        rows, columns = brightness.shape
        middle = np.s_[rows // 4 : rows - rows // 4 : 3, columns // 4 : columns - columns // 4 : 3]
        table = brightness < 0.35 * _median(brightness[middle])
        for channel in cv2.split(paper):
            hue = (channel + np.float32(8)) / brightness
            table |= np.abs(hue - _median(hue[middle])) > OTHER_HUE
        false[cv2.dilate(table.view(np.uint8), NEIGHBOURS, iterations=2) > 0] = 255
    return np.asarray(cv2.resize(false, shape[::-1], interpolation=cv2.INTER_NEAREST))


def _median(values: Floats) -> float:
    return float(np.sort(values, axis=None)[values.size // 2])


def _grain(amount: Pixels) -> float:
    """The strongest ink in a tile that holds only paper, as many tiles do."""
    rows, columns = (max(side // TILES, 1) for side in amount.shape)
    down, across = len(amount) // rows, amount.shape[1] // columns
    tiles = amount[: down * rows, : across * columns].reshape(down, rows, across, columns)
    peaks = np.sort(tiles.max(axis=1).max(axis=2), axis=None)
    return min(float(peaks[len(peaks) // 3]), 8.0 * quantile(amount, 0.8) + 4 * FAINTEST)
