"""Warps: the 256 places at which a master is sampled. Random ones train; fixed ones are further views."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.imaging.framing import MASTER, SIDE

_CENTRE = (MASTER - 1) / 2
_STEPS = np.arange(SIDE, dtype=np.float32) * 2 - (SIDE - 1)  # pixel centres, from the master's middle
_X, _Y = (axis.ravel() for axis in np.meshgrid(_STEPS, _STEPS))

# Standard deviations at strength 1; lengths are in master pixels.
STRETCH = 0.05
SHEAR = 0.08
SHIFT = 0.55
WOBBLE = 1.0  # a smooth field that bends strokes
SPACING = 1.2  # whole rows and columns move, as when a crossbar is drawn higher


@dataclass(frozen=True, eq=False)
class Warps:
    across: Floats  # (n, 256)
    down: Floats

    def __len__(self) -> int:
        return len(self.across)

    def __getitem__(self, which: slice) -> "Warps":
        return Warps(self.across[which], self.down[which])

    def of_all(self, masters: Pixels) -> Pixels:
        """Every master under every warp: (masters, warps, 256)."""
        return np.array([cv2.remap(master, self.across, self.down, cv2.INTER_LINEAR) for master in masters])

    def of_each(self, masters: Pixels) -> Pixels:
        """Each of n masters under its own warp, as rows (n, 256). OpenCV takes n up to 1,023."""
        down = self.down + np.arange(0, MASTER * len(masters), MASTER, dtype=np.float32)[:, None]
        return cv2.remap(masters.reshape(-1, MASTER), self.across, down, cv2.INTER_LINEAR)


def random_warps(count: int, strength: float, rotation: float, rng: np.random.Generator) -> Warps:
    """`rotation` is the largest turn each way, in degrees."""

    def normal(columns: int, deviation: float) -> Floats:
        return rng.standard_normal((count, columns), np.float32) * np.float32(deviation * strength)

    field, spacing = np.kron(_bumps(4), _bumps(4)), _bumps(5)
    x = _X * np.exp(normal(1, STRETCH)) + _Y * normal(1, SHEAR) + normal(1, SHIFT)
    y = _Y * np.exp(normal(1, STRETCH)) + _X * normal(1, SHEAR / 2) + normal(1, SHIFT)
    x += normal(len(field), WOBBLE) @ field + np.tile(normal(len(spacing), SPACING) @ spacing, SIDE)
    y += normal(len(field), WOBBLE) @ field + np.repeat(normal(len(spacing), SPACING) @ spacing, SIDE, axis=1)
    return _turned(x, y, rng.uniform(-rotation, rotation, count))


@cache
def turns(count: int, rotation: float = 180) -> Warps:
    """Evenly spaced turns within `rotation` degrees each way, starting with none."""
    degrees = np.arange(count) * 2 * rotation / count
    return _turned(_X, _Y, (degrees + rotation) % (2 * rotation) - rotation)


@cache
def views(rotation: float) -> Warps:
    """The further looks that are taken at an unclear picture."""
    if rotation >= 180:
        return turns(9)[1:]
    sign = np.array([[1, 1], [-1, 1], [1, -1], [-1, -1]] * 2, np.float32)
    zoom = np.repeat(np.array([0.96, 1.04], np.float32), 4)[:, None]
    return _turned(_X * zoom + 0.5 * sign[:, :1], _Y * zoom + 0.5 * sign[:, 1:], 4 * sign.prod(axis=1))


def _turned(x: Floats, y: Floats, degrees: Floats) -> Warps:
    angles = np.radians(degrees, dtype=np.float32)[:, None]
    cos, sin = np.cos(angles), np.sin(angles)
    across, down = ((axis + _CENTRE).clip(0, MASTER - 1) for axis in (cos * x - sin * y, sin * x + cos * y))
    return Warps(across, down)


def _bumps(count: int) -> Floats:
    """Smooth bumps (count, 16) along one axis, scaled so that a random mix has the same spread everywhere."""
    centres, spacing = np.linspace(_STEPS[0], _STEPS[-1], count, retstep=True)
    bumps = np.exp(-0.5 * ((_STEPS - centres[:, None]) / (0.6 * spacing)) ** 2)
    return np.asarray(bumps / np.linalg.norm(bumps, axis=0), np.float32)
