"""Taking the lines of ruled or squared paper out of a photograph's ink."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.imaging.ink import FAINTEST, quantile

SMALLEST = 48  # pixels; a smaller picture shows no ruling
ROOMY = 240  # pixels; in a smaller one, many broken lines run through a mark's strokes by chance
ACROSS = 0.9  # a line that is inked this share of the way crosses the sheet
PARALLEL = 5  # this many lines in one direction are ruling, even if they are as dark as the mark
MANY = 8  # and this many are ruling even where they fade out
FAINTER = 0.6  # a line is not part of the mark if it is weaker than this share of it
CANDIDATES = 400  # the likeliest lines; squared paper has under 100, but each is found several times


@dataclass(frozen=True, eq=False)
class _Line:
    strength: float
    angle: float
    ends: Floats  # (2, 2)
    coverage: float  # the share of the way across the sheet that is inked


def without_ruling(amount: Pixels, sheet: Pixels) -> tuple[Pixels, float]:
    """The ink without the thin straight lines that cross the sheet, and their strength, or 0 for none.

    `sheet` is 0 where there is no paper. Darker ink that crosses the lines stays.
    """
    if min(amount.shape) < SMALLEST:
        return amount, 0
    level, peak = max(3 * quantile(amount, 0.7), FAINTEST), quantile(amount, 0.9995)
    lines = _lines(cv2.dilate(amount, np.ones((2, 2), np.uint8))[::2, ::2], sheet[::2, ::2], level)
    if not lines:
        return amount, 0
    angles = [line.angle for line in lines]
    alike = np.abs(np.sin(np.subtract.outer(angles, angles))) < 0.15
    parallels, across = alike.sum(axis=1), np.array([line.coverage > ACROSS for line in lines])
    plainly_ruled = (alike & (across | (min(amount.shape) >= ROOMY))).sum(axis=1).max() >= PARALLEL
    usual = float(np.median([line.strength for line in lines]))

    def is_ruling(line: _Line, parallel: int) -> bool:
        if line.strength >= FAINTER * peak and not plainly_ruled:
            return False
        # A line that stops short of the rim may be the side of a drawn square, or mere chance.
        if line.coverage > ACROSS:
            return True
        if parallel >= MANY:
            return line.strength < 1.4 * usual
        return line.strength < FAINTER * peak / 2 or (
            parallels.max() >= MANY and line.strength < FAINTER * peak
        )

    lines = [line for line, parallel in zip(lines, parallels, strict=True) if is_ruling(line, parallel)]
    ceiling = np.zeros_like(amount)
    for line in sorted(lines, key=lambda line: line.strength):
        start, end = (2 * line.ends + 0.5).round().astype(int).tolist()
        cv2.line(ceiling, start, end, (min(1.35 * line.strength + level / 2, 255),), 7)
    return amount * (amount > ceiling), usual if len(lines) > 2 else 0


def _lines(half: Pixels, sheet: Pixels, level: int) -> list[_Line]:
    thin: Pixels = (half > level).view(np.uint8)
    thin = cv2.morphologyEx(thin, cv2.MORPH_TOPHAT, np.ones((5, 5), np.uint8))
    # Every other pixel, as on a chessboard, is enough to vote. Ruling has ink in the outskirts too.
    thin[::2, ::2] = thin[1::2, 1::2] = 0
    rows, columns = thin.shape
    middle = thin[rows // 5 : -(rows // 5), columns // 5 : -(columns // 5)]
    if cv2.countNonZero(thin) - cv2.countNonZero(middle) < min(rows, columns) / 4:
        return []
    found = cv2.HoughLines(thin, 1, math.pi / 180, int(0.17 * min(rows, columns)))
    if found is None or not len(found):
        return []
    distances, angles = found.reshape(len(found), -1)[:CANDIDATES, :2].T
    along = np.arange(-math.hypot(*half.shape), math.hypot(*half.shape), 3, dtype=np.float32)
    cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
    x, y = distances[:, None] * cos - along * sin, distances[:, None] * sin + along * cos
    inside = cv2.remap(sheet, x, y, cv2.INTER_NEAREST) > 0
    samples = cv2.remap(cv2.dilate(half, np.ones((3, 3), np.uint8)), x, y, cv2.INTER_NEAREST)
    inked = inside & (samples > level)
    coverage = inked.sum(axis=1) / np.maximum(inside.sum(axis=1), 1)
    # Lines across and lines down are kept apart: in a fine grid, either kind covers most of the other.
    claims, lines = np.zeros((2, *half.shape), np.uint8), []
    for number in np.flatnonzero(coverage > 0.5):
        claimed = claims[int(sin[number, 0] > 0.707)]
        xs, ys = x[number, inside[number]], y[number, inside[number]]
        if np.count_nonzero(claimed[ys.astype(int), xs.astype(int)]) > 0.6 * len(xs):
            continue
        values = np.sort(samples[number, inked[number]])
        line = _Line(
            float(values[len(values) * 2 // 5]), float(angles[number]), _ends(xs, ys), coverage[number]
        )
        start, end = line.ends.round().astype(int).tolist()
        cv2.line(claimed, start, end, (1,), 5)
        lines.append(line)
    return lines


def _ends(xs: Floats, ys: Floats) -> Floats:
    ends = np.array([[xs[0], ys[0]], [xs[-1], ys[-1]]])
    ends += (ends - ends[::-1]) * 0.02
    return ends
