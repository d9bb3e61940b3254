"""From a mark to its master, a 32x32 picture that can be distorted; and from a master to the 256 inputs."""

import math
from typing import Literal

import cv2
import numpy as np

from glyphann.arrays import Floats, Pixels

Framing = Literal["upright", "slanted", "any-angle", "whole", "plain", "plain-inverted"]
# These frame the mark. The others take the picture as it is.
MARK_FRAMINGS = ("upright", "slanted", "any-angle")

SIDE = 16
INPUTS = SIDE * SIDE
MASTER = 2 * SIDE
DETAIL = 80  # a mark is halved until it has fewer pixels along it than this
SPREAD = 7.0  # master pixels to one standard deviation of the ink
STEEPEST = 1.0  # the most slant that is removed, as a tangent
BLUR = cv2.getGaussianKernel(5, 0.65, cv2.CV_32F)  # so that a 16x16 sample of the master misses no stroke
# Half of the ink round about is taken off each pixel. That keeps the gaps between close strokes open.
SURROUND = cv2.getGaussianKernel(11, 2.1, cv2.CV_32F) * math.sqrt(0.5)
LENGTH = 4.0  # of the input vector, which evens out stroke weight
LIFT = np.rint(255 * np.linspace(0, 1, 256) ** 0.7).astype(np.uint8)  # of thin strokes against thick ones
NEIGHBOURS = np.ones((5, 5), np.uint8)
EVENING = np.linspace(59, 255, 256).astype(np.uint8)  # divisors by nearby ink; the faintest ink stays faint


def shrunk(ink: Pixels) -> Pixels:
    """A mark's ink with no more detail than a master can use."""
    if max(ink.shape) < DETAIL:
        return ink
    while max(ink.shape) >= DETAIL:  # halving is far quicker than any other step
        ink = _halved(cv2.copyMakeBorder(ink, 0, len(ink) % 2, 0, ink.shape[1] % 2, cv2.BORDER_CONSTANT))
    return _stretched(ink)


def frame_mark(ink: Pixels, framing: Framing) -> Pixels:
    """The master of a shrunk mark: centred on its ink and scaled by the ink's spread, with ink high."""
    # A pen presses harder in some strokes than in others. That should not move the frame.
    even = cv2.divide(ink, cv2.LUT(cv2.dilate(ink, NEIGHBOURS), EVENING), scale=255)
    moments = cv2.moments(even)
    mass = moments["m00"] or 1
    # Each pixel has a spread of its own, and a line is given some width so that it is not blown up.
    least = 1 / 12 + 0.004 * (moments["mu20"] + moments["mu02"]) / mass
    xx, xy, yy = moments["mu20"] / mass + least, moments["mu11"] / mass, moments["mu02"] / mass + least
    # Sampled at twice the master's size, so that no hairline falls between the samples.
    a, b, c, d = (value / (2 * SPREAD) for value in _axes(xx, xy, yy, framing))
    middle = MASTER - 0.5
    x, y = moments["m10"] / mass - (a + b) * middle, moments["m01"] / mass - (c + d) * middle
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    doubled = cv2.warpAffine(even, np.array([[a, b, x], [c, d, y]]), (2 * MASTER, 2 * MASTER), flags=flags)
    sharp = _halved(doubled)
    master: Floats = cv2.sepFilter2D(sharp, cv2.CV_32F, BLUR, BLUR, borderType=cv2.BORDER_CONSTANT)
    master -= cv2.sepFilter2D(sharp, cv2.CV_32F, SURROUND, SURROUND, borderType=cv2.BORDER_REPLICATE)
    return cv2.LUT(_stretched(master), LIFT)


def _halved(pixels: Pixels) -> Pixels:
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _stretched(values: Floats) -> Pixels:
    """With the largest value at 255, and negative ones at 0."""
    return cv2.addWeighted(values, 255 / max(cv2.minMaxLoc(values)[1], 1e-3), values, 0, 0, dtype=cv2.CV_8U)


def _axes(xx: float, xy: float, yy: float, framing: Framing) -> tuple[float, float, float, float]:
    """The matrix, row by row, from standard deviations in the master to pixels of the mark."""
    if framing == "any-angle":  # the square root of the covariance
        root = math.sqrt(xx * yy - xy * xy)
        scale = 1 / math.sqrt(xx + yy + 2 * root)
        return (xx + root) * scale, xy * scale, xy * scale, (yy + root) * scale
    if framing == "slanted":  # by the longest axis, so that turning the mark does not change its size
        longest = math.sqrt((xx + yy) / 2 + math.hypot((xx - yy) / 2, xy))
        return longest, 0, 0, longest
    slant = max(-STEEPEST, min(xy / yy, STEEPEST))
    width, height = math.sqrt(xx - 2 * slant * xy + slant * slant * yy), math.sqrt(yy)
    # A narrow mark is widened, but stays narrower than a wide one, so that 1 differs from 0.
    kept = math.sqrt(math.sin(math.pi / 2 * min(width, height) / max(width, height)))
    width, height = (width / kept, height) if width < height else (width, height / kept)
    return width, slant * height, 0, height


def frame_picture(grey: Pixels, framing: Framing) -> Pixels:
    """The master of a whole picture, which is given at 32x32."""
    if framing == "whole":
        return _without_lighting(grey)
    return grey if framing == "plain" else 255 - grey


def _without_lighting(grey: Pixels) -> Pixels:
    """Local detail at an even contrast; 128 is flat."""
    values = grey.astype(np.float32)
    detail = cv2.GaussianBlur(values, (0, 0), 0.8) - cv2.GaussianBlur(values, (0, 0), 2)
    local = cv2.sqrt(cv2.GaussianBlur(detail * detail, (0, 0), 5))
    detail /= local + 0.05 * local.mean() + 0.1
    return np.asarray(128 + 120 * np.tanh(0.8 * detail), np.uint8)


def reduced(masters: Pixels) -> Pixels:
    """Masters (n, 32, 32) at 16x16, as rows (n, 256)."""
    return _halved(masters.reshape(-1, MASTER)).reshape(-1, INPUTS)


def enlarged(rows: Pixels) -> Pixels:
    """Rows (n, 256) as masters (n, 32, 32)."""
    squares = rows.reshape(-1, SIDE, SIDE)
    return np.stack(
        [cv2.resize(square, (MASTER, MASTER), interpolation=cv2.INTER_LANCZOS4) for square in squares]
    )


def inputs(rows: Pixels, framing: Framing) -> Floats:
    """Rows (..., 256) as the network takes them, within 0 to 1."""
    values: Floats = rows.astype(np.float32)
    if framing not in MARK_FRAMINGS:
        values *= 1 / 255
        return values
    values *= (LENGTH / np.sqrt(np.vecdot(values, values) + 1))[..., None]
    return np.minimum(values, 1, out=values)
