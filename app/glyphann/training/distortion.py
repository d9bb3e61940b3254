"""Batches of freshly distorted samples."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import INPUTS, MARK_FRAMINGS, MASTER, Framing, inputs
from glyphann.imaging.warps import random_warps

BATCH = 256
BANK = 2048  # ready-made warps and noise; each batch takes a run of them at a random place
NOISE = 0.06  # on each input, at strength 1
PEN_SHARE = 8  # one sample in this many gets a thicker pen, one a finer pen, and one is blurred
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
PENS = (CROSS, CROSS, np.ones((3, 3), np.uint8), np.ones((1, 3), np.uint8), np.ones((3, 1), np.uint8))


@dataclass(frozen=True)
class Distortion:
    framing: Framing
    rotation: float  # degrees each way
    strength: float


def balanced(classes: Ints) -> Floats:
    """The chance of each sample, if each class is drawn equally often."""
    chances: Floats = 1 / np.bincount(classes)[classes]
    chances /= chances.sum()
    return chances


def distorted(
    masters: Pixels, chances: Floats, distortion: Distortion, rng: np.random.Generator
) -> Iterator[tuple[Floats, Ints]]:
    """Without end: inputs (BATCH, 256), and which master each came from."""
    warps = random_warps(BANK + BATCH, distortion.strength, distortion.rotation, rng)
    noise = rng.standard_normal((BANK + BATCH, INPUTS), np.float32)
    noise *= NOISE * min(distortion.strength, 1)
    while True:
        for chosen in rng.choice(len(masters), (64, BATCH), p=chances):
            warp, grain, pen = rng.integers((BANK, BANK, len(PENS))).tolist()
            batch = masters.take(chosen, axis=0)
            if distortion.framing in MARK_FRAMINGS and distortion.strength:
                _vary_pens(batch, PENS[pen])
            rows = warps[warp : warp + BATCH].of_each(batch)
            if distortion.framing == "whole":  # nothing has told ink from ground, so teach both ways
                rows[::2] = 255 - rows[::2]
            values = inputs(rows, distortion.framing)
            values += noise[grain : grain + BATCH]
            yield values, chosen


def _vary_pens(masters: Pixels, pen: Pixels) -> None:
    thick, fine, blurred = masters.reshape(PEN_SHARE, -1, MASTER)[:3]
    cv2.dilate(thick, pen, dst=thick)
    cv2.multiply(fine, fine, dst=fine, scale=1 / 255)
    cv2.blur(blurred, (3, 3), dst=blurred)
