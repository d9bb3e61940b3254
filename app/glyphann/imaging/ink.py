"""Ink on an even ground: how far each pixel is from the ground's colour, whichever is the darker."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from glyphann.arrays import Ints, Pixels

FAINTEST = 6  # grey levels; less than this is rounding or compression, not ink
FLAT = 0.12  # a ground is flat while it strays by less than this share of the ink's contrast
EDGE = 0.26  # ink rises by this share of its contrast across three pixels ...
COARSE = 28  # ... of a copy this small, on which even an enlarged icon is sharp
SEAM = 4  # pixels over which compression blurs a bar into the picture
NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class Ink:
    amount: Pixels  # (rows, columns); 0 is bare ground
    noise: float  # what bare ground may reach
    ruling: float = 0  # the strength of the paper's lines, which have been taken out


def strongest_channel(pixels: Pixels) -> Pixels:
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(pixels)
    return cv2.max(cv2.max(red, green), blue)


def quantile(values: Pixels, share: float, where: Pixels | None = None) -> int:
    # Of a large picture, some rows tell enough; more of them where only a few pixels lie above the share.
    step = 1 if where is not None else max(values.size // (25_000 if share < 0.9 else 80_000), 1)
    counts = cv2.calcHist([values[::step]], [0], where, [256], [0, 256]).ravel().cumsum()
    return int(counts.searchsorted(share * counts[-1]))


def rim(pixels: Pixels) -> Pixels:
    """The outermost pixels, as (count,) or (count, 3)."""
    rows, columns = pixels.shape[:2]
    return pixels.reshape(rows * columns, *pixels.shape[2:]).take(_rim_places(rows, columns), axis=0)


def on_bare_rim(pixels: Pixels) -> Ink | None:
    """The ink of a picture whose rim is all ground, or None where something else reaches the rim."""
    if pixels.shape[:2] == (1, 1):  # OpenCV would take it for a number
        return Ink(np.zeros((1, 1), np.uint8), 0)
    edge = np.sort(rim(pixels), axis=0, kind="stable")
    low, ground, high = edge.reshape(len(edge), -1).take((0, len(edge) // 2, -1), axis=0).tolist()
    stray = max(
        max(middle - least, most - middle) for least, middle, most in zip(low, ground, high, strict=True)
    )
    if stray > FLAT * 255:
        return None
    amount = _away_from(pixels, ground)
    peak = cv2.minMaxLoc(amount)[1]
    if stray > FLAT * peak and peak >= FAINTEST:
        return None
    return Ink(amount, stray)


def of_two_tones(pixels: Pixels) -> Ink | None:
    """The ink of a picture that is cropped into its mark, or None where the ground is not flat."""
    grey = _one_channel(pixels)
    _, light = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    darkest, lightest, *_ = cv2.minMaxLoc(grey)
    if darkest == lightest or _edge(grey, light) < EDGE * (lightest - darkest):
        return None
    dark = 1 - light
    # Seen as if the ink were light, the ground is the lower tone.
    values, ground = (grey, dark) if _inkiness(light) > _inkiness(dark) else (255 - grey, light)
    low, middle = quantile(values, 0.05, ground), quantile(values, 0.4, ground)
    amount = np.maximum(values, middle) - np.uint8(middle)
    if middle - low > max(FLAT * int(amount.max()), FAINTEST / 2):
        return None
    if pixels.ndim == 3:  # ink of a second colour may not show in the one channel
        amount = _away_from(pixels, [quantile(channel, 0.5, ground) for channel in cv2.split(pixels)])
    return Ink(amount, 1.5 * (middle - low))


def between_bars(pixels: Pixels) -> tuple[slice, slice] | None:
    """The part between two plain bars, as where a photo was padded to a square or shown on a screen."""
    for turned, lines in enumerate((pixels, pixels.swapaxes(0, 1))):
        if np.abs(lines[[0, -1], ::8] - lines[0, 0].astype(np.int16)).max() > FAINTEST:
            continue
        apart = np.atleast_3d(cv2.absdiff(lines, np.full_like(lines, lines[0, 0]))).max(axis=2) > 4 * FAINTEST
        across = np.flatnonzero(apart.any(axis=1))[SEAM:-SEAM]
        if len(across) > len(lines) / 4 and apart[across[[0, -1]]].all():
            inner, whole = slice(int(across[0]), int(across[-1]) + 1), slice(0, lines.shape[1])
            return (whole, inner) if turned else (inner, whole)
    return None


def _away_from(pixels: Pixels, ground: list[int]) -> Pixels:
    return strongest_channel(cv2.absdiff(pixels, (*ground, 0, 0, 0)[:4]))  # type: ignore[call-overload]


def _edge(grey: Pixels, light: Pixels) -> float:
    """The rise along most of the border between two tones. Uneven light splits too, but with no edge."""
    step = max(grey.shape) // COARSE + 1
    slope, border = (
        cv2.morphologyEx(plane[::step, ::step], cv2.MORPH_GRADIENT, NEIGHBOURS) for plane in (grey, light)
    )
    return quantile(slope, 0.25, border)


def _inkiness(tone: Pixels) -> float:
    """How much one tone (1 on 0) looks like the mark and not the ground.

    Ink keeps off the rim, is thinner, and is in fewer pieces than the ground that it divides. The weights
    come from a logistic fit to tightly cropped letters, digits and shapes.
    """
    edge = rim(tone)
    thickness = int(cv2.distanceTransform(tone, cv2.DIST_L1, 3, dstType=cv2.CV_8U).max())
    pieces = min(cv2.connectedComponents(tone)[0] - 1, 4)
    return -4.2 * int(edge.sum()) / len(edge) - 0.9 * math.log(thickness + 1) - 4.4 * math.log(pieces)


def _one_channel(pixels: Pixels) -> Pixels:
    """Grey, or else the colour channel that varies much more than grey does."""
    if pixels.ndim == 2:
        return pixels
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    spreads = cv2.meanStdDev(pixels[::3])[1].ravel()
    if spreads.max() < 2 * cv2.meanStdDev(grey[::3])[1].item():
        return grey
    return cv2.extractChannel(pixels, int(spreads.argmax()))


@lru_cache(maxsize=64)
def _rim_places(rows: int, columns: int) -> Ints:
    across, down = np.arange(columns), np.arange(1, rows - 1) * columns
    return np.concatenate([across, down, down + columns - 1, across + (rows - 1) * columns])
