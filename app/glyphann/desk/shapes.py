"""A glyph as numbers that are close for two impressions of one sort, and far apart for two sorts.

They say where the outline faces each way. That changes little with the weight of the ink, and much with the
bar that an e has and a c lacks. The last three are the glyph's width, height and place on the line.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.pages.specimens import Specimen

SIDE = 36  # pixels of the square in which a glyph is framed
CELLS = 8  # each way
DIRECTIONS = 8
LENGTH = DIRECTIONS * CELLS * CELLS + 3
LEAST_EXTENT = 0.4  # x-heights; keeps a dot or a stem from being blown up to fill its frame
CONTRAST = 0.7  # a power below 1 gives faint edges a say
GEOMETRY = 1.2  # the weight of size and place beside an outline of length 1: enough to part v from V
BATCH = 64  # glyphs at once, which stay in the processor's cache

_OFFSETS = (np.arange(SIDE) + 0.5) / SIDE * CELLS - (np.arange(CELLS)[:, None] + 0.5)
_POOLING = np.exp(-0.5 * (_OFFSETS / 0.5) ** 2).astype(np.float32)  # (cells, pixels)


def shapes_of(specimens: Sequence[Specimen]) -> Floats:
    """(specimens, LENGTH)."""
    shapes = np.zeros((len(specimens), LENGTH), np.float32)
    for start in range(0, len(specimens), BATCH):
        batch = specimens[start : start + BATCH]
        shapes[start : start + BATCH, :-3] = _outlines(np.vstack([_framed(each) for each in batch]))
        shapes[start : start + BATCH, -3:] = [GEOMETRY * _geometry(each) for each in batch]
    return shapes


def distances(shapes: Floats, others: Floats) -> Floats:
    """(shapes, others), squared."""
    squares: Floats = shapes @ others.T
    squares *= -2
    squares += np.einsum("ij,ij->i", shapes, shapes)[:, None]
    squares += np.einsum("ij,ij->i", others, others)
    return squares


def packed(shape: Floats) -> bytes:
    return shape.astype("<f2").tobytes()


def unpacked(shapes: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(shapes), "<f2").reshape(-1, LENGTH).astype(np.float32)


def _framed(specimen: Specimen) -> Pixels:
    """Centred between the middle of the box, which a burr moves, and of the ink, which a lost bar moves."""
    ink, least = specimen.ink, LEAST_EXTENT * specimen.x_height
    rows, columns = ink.shape
    moments = cv2.moments(ink, True)
    x = ((columns - 1) / 2 + moments["m10"] / moments["m00"]) / 2
    y = ((rows - 1) / 2 + moments["m01"] / moments["m00"]) / 2
    across, down = (1.15 * (extent**2 + least**2) ** 0.5 / SIDE for extent in (columns, rows))
    middle = (SIDE - 1) / 2
    transform = np.array([[across, 0, x - across * middle], [0, down, y - down * middle]])
    return cv2.warpAffine(ink, transform, (SIDE, SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _outlines(frames: Pixels) -> Floats:
    """For frames that stand one under another."""
    frames = frames.reshape(-1, SIDE, SIDE)
    apart = np.pad(frames, ((0, 0), (2, 2), (0, 0))).reshape(-1, SIDE).astype(np.float32)
    smooth = cv2.GaussianBlur(apart, (5, 5), 1.1, borderType=cv2.BORDER_CONSTANT)
    across, down = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    floor = 0.7 * cv2.magnitude(across, down)  # an edge counts for the directions within 45 degrees of it
    pooled = []
    for angle in np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS:
        facing = np.maximum(cv2.addWeighted(across, np.cos(angle), down, np.sin(angle), 0) - floor, 0)
        pooled.append(_POOLING @ (facing @ _POOLING.T).reshape(len(frames), -1, CELLS)[:, 2:-2])
    outlines = np.stack(pooled, axis=1).reshape(len(frames), -1) ** CONTRAST
    return np.asarray(outlines / np.linalg.norm(outlines, axis=1, keepdims=True).clip(1e-6))


def _geometry(specimen: Specimen) -> Floats:
    height, width = np.array(specimen.ink.shape) / specimen.x_height
    rise = specimen.baseline / specimen.x_height - height / 2
    return np.array([np.log(width + LEAST_EXTENT), np.log(height + LEAST_EXTENT), 0.8 * rise])
