"""Made-up marks of no class. A network that has seen them can say when it does not know."""

import cv2
import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.imaging.framing import MARK_FRAMINGS, MASTER
from glyphann.imaging.sight import master_of_ink
from glyphann.training.distortion import Distortion

CANVAS = 48  # pixels
FINE = 16  # OpenCV draws at sixteenths of a pixel


def strangers(masters: Pixels, distortion: Distortion, count: int, rng: np.random.Generator) -> Pixels:
    """Masters (count, 32, 32): doodles, and the samples in `masters` put together wrongly."""
    makers = [_scribble, _polygon, _silhouette, _figures, _scattered, _noise, _spliced, _paired, _marked]
    makers += [_polygon, _silhouette] if distortion.rotation >= 180 else [_turned, _turned, _spliced]
    framing = distortion.framing
    made = []
    for number in rng.integers(len(makers), size=count):
        first, second = masters[rng.integers(len(masters), size=2)]
        ink = makers[number](first, second, rng)
        ready = framing not in MARK_FRAMINGS and ink.shape == first.shape
        made.append(ink if ready else master_of_ink(ink, framing))
    return np.stack(made)


def _scribble(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    return _drawn([_curve(rng, 10) for _ in range(rng.integers(1, 4))], rng)


def _polygon(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    """Closed outlines with corners or lobes: pentagons, stars, hearts, arrows."""
    corners = int(rng.integers(5, 13 if rng.random() < 0.6 else 7))
    angles = (np.arange(corners) + rng.normal(0, 0.08, corners)) * 2 * np.pi / corners + rng.uniform(0, 7)
    radii = np.ones(corners)
    if corners > 6 or rng.random() < 0.4:
        radii[:: rng.choice([2, 3, corners])] = rng.uniform(0.1, 0.6)
    points = 0.5 + 0.45 * radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    points = np.r_[points, points[:1]]
    return _drawn([_smooth(points) if radii.min() < 1 and rng.random() < 0.5 else points], rng)


def _figures(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    """A few lines, boxes and rings together, as houses, faces and animals are made."""
    return _drawn([_figure(0.08, 0.42, rng) for _ in range(rng.integers(2, 6))], rng)


def _scattered(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    """One small figure, repeated here and there."""
    figure = _figure(0.03, 0.3, rng)
    low, high = -figure.min(axis=0), 1 - figure.max(axis=0)
    return _drawn([figure + rng.uniform(low, high) for _ in range(rng.integers(2, 5))], rng)


def _silhouette(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    """The outline of a figure with others joined to it or bitten from it, often the same on both sides."""
    solid = np.zeros((CANVAS, CANVAS), np.uint8)
    for ink in (1, *rng.integers(2, size=rng.integers(1, 3)).tolist()):
        cv2.fillPoly(solid, [(_figure(0.2, 0.42, rng, lines=False) * CANVAS).astype(np.int32)], (ink,))
    if rng.random() < 0.5:
        solid |= solid[:, ::-1]
    outlines = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    strokes = [np.r_[line, line[:1]].reshape(-1, 2) / CANVAS for line in outlines]
    return _drawn(strokes or [_curve(rng, 5)], rng)


def _figure(smallest: float, largest: float, rng: np.random.Generator, *, lines: bool = True) -> Floats:
    """A line, a triangle, a box or a ring, with radii in that range."""
    corners = rng.choice([2, 2, 3, 4, 24] if lines else [3, 4, 24, 24])
    angles = np.linspace(0, 2 * np.pi, corners + 1) + rng.uniform(0, 7)
    radii = rng.uniform(smallest, largest, 2)
    points: Floats = rng.uniform(radii, 1 - radii) + radii * np.c_[np.cos(angles), np.sin(angles)]
    return points


def _noise(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    grain = rng.integers(4, CANVAS)
    field = cv2.resize(rng.standard_normal((grain, grain), np.float32), (CANVAS, CANVAS))
    return (255 * (field - rng.uniform(-1, 0.8))).clip(1, 255).astype(np.uint8)


def _turned(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    """A sample on its side or mirrored has the strokes of its alphabet, but is seldom one of its letters."""
    way = int(rng.integers(1, 8))
    return np.ascontiguousarray(np.rot90(first.T if way > 3 else first, way % 4))


def _spliced(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    cut = rng.integers(MASTER * 3 // 8, MASTER * 5 // 8)
    if rng.random() < 0.5:
        return np.vstack([first[:cut], second[cut:]])
    return np.hstack([first[:, :cut], second[:, cut:]])


def _paired(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    canvas = np.zeros((CANVAS, CANVAS), np.uint8)
    for master in (first, second):
        side = int(rng.integers(CANVAS // 3, CANVAS))
        x, y = rng.integers(CANVAS - side + 1, size=2)
        part = canvas[y : y + side, x : x + side]
        np.maximum(part, cv2.resize(master, (side, side)), out=part)
    return canvas


def _marked(first: Pixels, second: Pixels, rng: np.random.Generator) -> Pixels:
    """A sample with a stroke too many."""
    return np.maximum(cv2.resize(first, (CANVAS, CANVAS)), _drawn([_curve(rng, 5)], rng))


def _curve(rng: np.random.Generator, most: int) -> Floats:
    bends = rng.integers(most // 3 + 1, most)
    points = rng.uniform(0.05, 0.95, (bends, 2))
    while np.ptp(points, axis=0).max() < 0.5:
        points = rng.uniform(0.05, 0.95, (bends, 2))
    return _smooth(points) if rng.random() < 0.6 else points


def _smooth(points: Floats) -> Floats:
    """Chaikin's corner cutting."""
    for _ in range(2):
        cut = np.stack(
            [0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1
        )
        points = np.r_[points[:1], cut.reshape(-1, 2), points[-1:]]
    return points


def _drawn(strokes: list[Floats], rng: np.random.Generator) -> Pixels:
    """Strokes, with coordinates from 0 to 1, as ink on a canvas."""
    canvas = np.zeros((CANVAS, CANVAS), np.uint8)
    lines = [(stroke * (CANVAS - 1) * FINE).astype(np.int32) for stroke in strokes]
    return cv2.polylines(canvas, lines, False, (255,), int(rng.choice([1, 1, 1, 2, 2, 3])), cv2.LINE_AA, 4)
