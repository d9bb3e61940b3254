"""Draw the starter samples in teach/base: wobbly, stretched, open and filled, as people draw them."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

SHAPES = ("circle", "square", "triangle")
EACH = 200
SIDE = 64
SUPERSAMPLED = 4

Stroke = NDArray[np.float64]  # (points, 2)


def strokes_of(shape: str, rng: np.random.Generator, *, care: float = 0) -> list[Stroke]:
    """One drawing, centred and within -1 to 1. `care` runs from 0, any hand, to 1, a ruler."""
    slip = (1 - care) * rng.choice([0.1, 0.6, 1.0, 1.5], p=[0.12, 0.28, 0.4, 0.2])
    if shape == "circle":
        strokes = [_ring(slip, rng)]
    else:
        corners = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
        if shape == "triangle":
            corners = np.array([[rng.uniform(-1.2, 1.2), -1], [1, 1], [-1, 1]])
        strokes = _sides(np.roll(corners, rng.integers(4), axis=0), slip, rng)
    narrowness = rng.choice([rng.uniform(0.7, 1), rng.uniform(0.35, 0.7), rng.uniform(0.12, 0.35)])
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.5 else rng.integers(4) * np.pi / 2
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    skew = np.array([[1, 0], [rng.normal(0, 0.06 * slip), max(narrowness, care)]])
    return centred([stroke @ skew @ turn for stroke in strokes])


def centred(strokes: list[Stroke]) -> list[Stroke]:
    points = np.concatenate(strokes)
    middle, half = (points.max(axis=0) + points.min(axis=0)) / 2, np.ptp(points, axis=0).max() / 2
    return [(stroke - middle) / half for stroke in strokes]


def _ring(slip: float, rng: np.random.Generator) -> Stroke:
    along = np.linspace(0, 1, 80)
    angles = rng.uniform(0, 7) + along * 2 * np.pi * (1 + slip * rng.uniform(-0.08, 0.2))
    radii = 1 + slip * (rng.normal(0, 0.1) * along + _wave(along, rng, 7) * 0.035)
    if rng.random() < 0.3 * slip:  # one end begins well inside the ring
        radii *= 1 - rng.uniform(0.2, 0.6) * (1 - along / rng.uniform(0.08, 0.25)).clip(0) ** 2
    points = radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    points[:, 1] *= 1 + slip * rng.normal(0, 0.12) * points[:, 0]  # egg-shaped
    for _ in range(2):  # the pen may land, and leave, along a tangent
        points = points[::-1]
        if rng.random() < 0.33 * slip:
            points = np.r_[
                points, points[-1] + np.arange(1, rng.integers(3, 13))[:, None] * (points[-1] - points[-2])
            ]
    return points


def _sides(corners: Stroke, slip: float, rng: np.random.Generator) -> list[Stroke]:
    corners = corners + rng.normal(0, (0.11 if len(corners) == 4 else 0.09) * slip, corners.shape)
    along = np.linspace(0, 1, 20)[:, None]
    lifted = rng.random(len(corners)) < rng.choice([0, 0.3, 1], p=[0.55, 0.3, 0.15])
    strokes: list[Stroke] = []
    for number, (start, end) in enumerate(zip(corners, np.roll(corners, -1, axis=0), strict=True)):
        run = end - start
        if number == 0 or lifted[number]:  # a new stroke misses the corner, short or long
            start = start + slip * (run * rng.normal(0.02, 0.09) + rng.normal(0, 0.05, 2))
            strokes.append(np.empty((0, 2)))
        if number == len(corners) - 1 or lifted[number + 1]:
            end = end + slip * (run * rng.laplace(0, 0.08) + rng.normal(0, 0.06, 2))
        bow = rng.normal(0, 0.04) * np.sin(np.pi * along) + 0.01 * _wave(along[:, 0], rng, 5)[:, None]
        strokes[-1] = np.r_[strokes[-1], start + along * (end - start) + slip * bow * (-run[1], run[0])]
    rounding = 1 + 2 * int(slip * rng.uniform(0, 2.6))
    return [cv2.blur(stroke, (1, rounding), borderType=cv2.BORDER_REPLICATE) for stroke in strokes]


def _wave(along: Stroke, rng: np.random.Generator, count: int) -> Stroke:
    """A smooth random wobble of about unit size."""
    speeds = np.arange(1, count + 1)[:, None]
    waves = np.sin(np.pi * speeds * along + rng.uniform(0, 7, speeds.shape))
    return np.asarray(rng.normal(0, 1.4 / np.sqrt(count), count) @ waves)


def inked(strokes: list[Stroke], side: int, pen: float, *, filled: bool = False) -> NDArray[np.uint8]:
    """Ink (255) on 0, with a pen that many pixels wide."""
    large = side * SUPERSAMPLED
    lines = [
        np.rint(large / 2 + stroke * (0.46 * large - pen * SUPERSAMPLED / 2)).astype(np.int32)
        for stroke in strokes
    ]
    canvas = np.zeros((large, large), np.uint8)
    cv2.polylines(canvas, lines, False, (255,), max(round(pen * SUPERSAMPLED), 1))
    if filled:
        cv2.fillPoly(canvas, [np.concatenate(lines)], (255,))
    return np.asarray(cv2.resize(canvas, (side, side), interpolation=cv2.INTER_AREA))


def sample(shape: str, rng: np.random.Generator) -> Image.Image:
    filled = rng.random() < 0.17
    strokes = strokes_of(shape, rng, care=rng.uniform(0.3, 1) if filled else 0)
    narrow = np.linalg.svd(np.concatenate(strokes), compute_uv=False)
    pen = rng.uniform(0.7, 2.5 if narrow[1] < 0.4 * narrow[0] else 5.5)
    ink = inked(strokes, SIDE, pen, filled=filled)
    if filled and rng.random() < 0.4:  # a tint within a darker outline
        ink = np.maximum(np.rint(ink * rng.uniform(0.25, 0.7)).astype(np.uint8), inked(strokes, SIDE, pen))
    return Image.fromarray(255 - ink // 17 * 17)


def main() -> None:
    rng = np.random.default_rng(0)
    for shape in SHAPES:
        folder = Path(__file__).parents[1] / "teach" / "base" / shape
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(EACH):
            sample(shape, rng).save(folder / f"starter-{number:03}.png", optimize=True)


if __name__ == "__main__":
    main()
