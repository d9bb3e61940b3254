"""Comparing pictures by their edges, which forgives small shifts and does not care which way ink runs."""

import numpy as np

from glyphann.arrays import Floats
from glyphann.imaging.framing import INPUTS, SIDE

PARTS = 6  # along each side
_SLOPE = np.asarray(np.gradient(np.eye(SIDE), axis=1), np.float32)
_DIRECTIONS = np.array([[1, 0], [0, 1], [0.707, 0.707], [0.707, -0.707]], np.float32)
_HALVES = np.full((1, 2), 0.49, np.float32)
_CENTRES = np.linspace(1, SIDE - 2, PARTS)
_POOL = np.exp(-0.5 * ((np.arange(SIDE)[:, None] - _CENTRES) / 1.2) ** 2).astype(np.float32)


def edges(values: Floats) -> Floats:
    """For inputs (n, 256): unit vectors of how much edge runs in four directions, in each part."""
    squares = values.reshape(-1, SIDE, SIDE)
    slopes = np.concatenate([squares @ _SLOPE, _SLOPE.T @ squares], axis=1).reshape(-1, 2, INPUTS)
    along = np.abs(_DIRECTIONS @ slopes)
    slopes *= slopes
    along -= np.sqrt(_HALVES @ slopes)  # so that an edge counts only for the directions next to its own
    parts = _POOL.T @ np.maximum(along, 0, out=along).reshape(-1, SIDE, SIDE) @ _POOL
    shares = parts.reshape(-1, len(_DIRECTIONS) * PARTS**2)
    unit: Floats = np.sqrt(shares / (shares.sum(axis=1, keepdims=True) + 1e-9))
    return unit


def edge_distances(likeness: Floats) -> Floats:
    """From the dot products of such vectors: 0 for the same edges, 1.4 for none in common."""
    distances: Floats = np.sqrt(np.maximum(2 - 2 * likeness, 0))
    return distances
