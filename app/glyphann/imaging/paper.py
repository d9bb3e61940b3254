"""Ink in a photograph: what is left once light, shadows, the table and the paper's ruling are taken away."""

import math

import cv2
import numpy as np

from glyphann.arrays import Pixels
from glyphann.imaging.ink import FAINTEST, Ink, strongest_channel

COARSE = 96  # pixels along the copy on which the lighting is judged
STROKE = 9  # on that copy: anything narrower is a stroke, anything wider a filled shape or a shadow
SHAPE = 61  # on that copy: the widest filled shape
DARK_INK_ODDS = 1.5  # light ink must outweigh dark ink by this, since most ink is dark
SHARP_EDGE = 0.45  # a filled shape reaches this share of its contrast within two pixels; a shadow is softer
TILES = 6  # along each side, for the paper's grain
RULING = 4  # this many lines in one direction are ruling, even if they are as dark as the mark


def ink_on_paper(pixels: Pixels) -> tuple[Ink, bool]:
    """The ink of a photograph, and whether the paper was ruled."""
    if _ink_is_light(pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)):
        pixels = 255 - pixels
    paper = _paper(pixels)
    # Ink darkens paper by a share of its brightness, in shadow too. Very dark ground would amplify its noise.
    brightness = np.maximum(strongest_channel(paper), int(paper.max()) // 2 + 1)
    amount = cv2.divide(strongest_channel(cv2.subtract(paper, pixels)), brightness, scale=255)
    amount -= np.minimum(amount, _quantile(amount, 0.5))
    amount, ruled = _without_ruling(amount)
    return Ink(amount, 1.25 * _grain(amount)), ruled


def _ink_is_light(grey: Pixels) -> bool:
    """Strokes of any width stand out from a local median at some scale. Edges of shadows and tables do not."""
    light = dark = 0.0
    while min(grey.shape) >= 12:
        median = cv2.medianBlur(grey, 5)
        light += cv2.norm(np.maximum(cv2.subtract(grey, median), FAINTEST) - FAINTEST, cv2.NORM_L2SQR)
        dark += cv2.norm(np.maximum(cv2.subtract(median, grey), FAINTEST) - FAINTEST, cv2.NORM_L2SQR)
        grey = cv2.resize(grey[: len(grey) // 2 * 2, : grey.shape[1] // 2 * 2], None, fx=0.5, fy=0.5)
    return light > DARK_INK_ODDS * dark


def _paper(pixels: Pixels) -> Pixels:
    """The picture as it would be with no dark ink on it."""
    rows, columns = pixels.shape[:2]
    step = max(max(rows, columns) / COARSE, 1)
    # At full size, so that the edge of a table or a hard shadow stays where it is.
    paper = _closed(cv2.blur(pixels, (2, 2)) if step < 2 else pixels, max(round(STROKE * step) | 1, 7))
    size = (max(round(columns / step), 1), max(round(rows / step), 1))
    coarse = cv2.resize(paper, size, interpolation=cv2.INTER_NEAREST_EXACT)
    wide = _closed(coarse, SHAPE)
    shapes = _filled_shapes(strongest_channel(cv2.subtract(wide, coarse)))
    if shapes.any():
        inside = cv2.resize(shapes, (columns, rows), interpolation=cv2.INTER_NEAREST)
        cv2.copyTo(cv2.resize(wide, (columns, rows)), inside, paper)
    return paper


def _closed(pixels: Pixels, width: int) -> Pixels:
    """Without dark things narrower than `width`. What reaches the rim is taken to go on beyond it."""
    half = width // 2
    padded = cv2.copyMakeBorder(pixels, half, half, half, half, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((width, width), np.uint8))
    return closed[half:-half, half:-half].copy()


def _filled_shapes(depth: Pixels) -> Pixels:
    """Where the wide dark things are that have a sharp edge and lie clear of the rim."""
    slope = cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    found = np.zeros_like(depth)
    for share in (0.7, 0.45, 0.2):  # a shape may lie within a shadow, or be fainter than one
        level = max(share * int(depth.max()), 2 * FAINTEST)
        blots = (depth > level).view(np.uint8)
        for outline in cv2.findContours(blots, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            clear = min(x, y) > 0 and x + width < depth.shape[1] and y + height < depth.shape[0]
            contrast = int(depth[y : y + height, x : x + width].max())
            if clear and np.median(slope[outline[:, 0, 1], outline[:, 0, 0]]) > SHARP_EDGE * contrast:
                cv2.drawContours(found, [outline], 0, 1, cv2.FILLED)
    return cv2.dilate(found, np.ones((5, 5), np.uint8))


def _without_ruling(amount: Pixels) -> tuple[Pixels, bool]:
    """Clear the thin straight lines that run across the picture, but not the darker ink that crosses them."""
    if min(amount.shape) < 48:
        return amount, False
    level = max(3 * _quantile(amount, 0.7), FAINTEST)
    half = cv2.dilate(amount, np.ones((2, 2), np.uint8))[::2, ::2]
    faint = (half > level).view(np.uint8)
    faint -= cv2.morphologyEx(faint, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    found = cv2.HoughLines(faint, 1, math.pi / 360, int(0.45 * min(faint.shape)))
    if found is None or not len(found):
        return amount, False
    widened = cv2.dilate(half, np.ones((3, 3), np.uint8))
    distances, angles = found.reshape(len(found), -1)[:400, :2].T
    along = np.arange(-math.hypot(*half.shape), math.hypot(*half.shape), 2, dtype=np.float32)
    cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
    x, y = distances[:, None] * cos - along * sin, distances[:, None] * sin + along * cos
    inside = (x >= 0) & (x <= half.shape[1] - 1) & (y >= 0) & (y <= half.shape[0] - 1)
    samples = cv2.remap(widened, x, y, cv2.INTER_NEAREST)
    ceiling, claimed = np.zeros_like(amount), np.zeros_like(half)
    directions: list[float] = []
    peak = _quantile(amount, 0.9995)
    strengths = []
    for values, xs, ys, within, angle in zip(samples, x, y, inside, angles.tolist(), strict=True):
        values, xs, ys = values[within], xs[within], ys[within]
        inked = values[values > level]
        if len(inked) < 0.55 * len(values) or not len(inked):
            continue
        if claimed[ys.astype(int), xs.astype(int)].mean() > 0.7:
            continue
        strength = float(np.sort(inked)[len(inked) // 2])
        # A line that stops short of the rim may be the side of a drawn square, unless it is the fainter.
        if len(inked) < 0.9 * len(values) and strength > 0.6 * peak:
            continue
        ends = np.array([[xs[0], ys[0]], [xs[-1], ys[-1]]])
        ends += (ends - ends[::-1]) * 0.02
        cv2.line(claimed, *ends.round().astype(int).tolist(), 1, 3)
        strengths.append((strength, (2 * ends + 0.5).round().astype(int).tolist()))
        directions.append(angle)
    turns = np.subtract.outer(directions, directions)
    ruled = bool(len(directions)) and (np.abs(np.sin(turns)) < 0.2).sum(axis=1).max() >= RULING
    for strength, ends in sorted(strengths):
        if ruled or strength < 0.6 * peak:
            cv2.line(ceiling, *ends, min(1.35 * strength + level / 2, 255), 7)
    return amount * (amount > ceiling), bool(ruled or ceiling.any())


def _grain(amount: Pixels) -> float:
    """The strongest ink in a tile that holds only paper, as most tiles do."""
    rows, columns = (max(side // TILES, 1) for side in amount.shape)
    down, across = len(amount) // rows, amount.shape[1] // columns
    tiles = amount[: down * rows, : across * columns].reshape(down, rows, across, columns)
    peaks = np.sort(tiles.max(axis=1).max(axis=2), axis=None)
    return min(float(peaks[len(peaks) // 3]), 8.0 * _quantile(amount, 0.8) + 4 * FAINTEST)


def _quantile(values: Pixels, share: float) -> int:
    counts = cv2.calcHist([values], [0], None, [256], [0, 256]).ravel().cumsum()
    return int(np.searchsorted(counts, share * counts[-1]))
