"""Batches of freshly distorted samples."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import INPUTS, MARK_FRAMINGS, MASTER, SIDE, Framing, inputs
from glyphann.imaging.warps import random_warps

BATCH = 256
BANK = 2048  # ready-made warps and noise; each batch takes a run of them at a random place
RUN = 64  # batches drawn at once
NOISE = 0.06  # on each input, at strength 1
FADING = 0.35  # how much the contrast of a whole picture varies from place to place, as a logarithm
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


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
    fading = _fading(distortion.strength, rng) if distortion.framing == "whole" else None
    while True:
        # Drawing by chances and shuffling gives the same rows as drawing each row, in a third of the time.
        picks = np.repeat(np.arange(len(masters)), rng.multinomial(RUN * BATCH, chances))
        rng.shuffle(picks)
        places = rng.integers(BANK, size=(RUN, 2)).tolist()
        for chosen, (warp, grain) in zip(picks.reshape(RUN, BATCH), places, strict=True):
            batch = masters.take(chosen, axis=0)
            if distortion.framing in MARK_FRAMINGS and distortion.strength:
                _vary_pens(batch, 4 if distortion.framing == "any-angle" else 0, rng)
            rows = warps[warp : warp + BATCH].of_each(batch)
            values = inputs(rows, distortion.framing)
            if fading is not None:
                values -= 0.5
                values *= fading[grain : grain + BATCH]
                values += 0.5
            values += noise[grain : grain + BATCH]
            yield values, chosen


def _vary_pens(masters: Pixels, smeared: int, rng: np.random.Generator) -> None:
    """Of eight parts of the batch, one gets a thicker pen, one a finer pen, and one is blurred.

    `smeared` more parts are smeared one way, as a narrow mark is when stretched to even proportions.
    """
    thick, fine, blurred, *rest = masters.reshape(8, -1, MASTER)
    cv2.dilate(thick, CROSS, dst=thick)
    cv2.multiply(fine, fine, dst=fine, scale=1 / 255)
    cv2.blur(blurred, (3, 3), dst=blurred)
    for part in rest[:smeared]:
        x, y = rng.integers(-2, 3, 2).tolist()
        cv2.dilate(part, cv2.line(np.zeros((5, 5), np.uint8), (2 - x, 2 - y), (2 + x, 2 + y), (1,)), dst=part)


def _fading(strength: float, rng: np.random.Generator) -> Floats:
    """Factors for a whole picture's contrast. Half are negative, as nothing has told ink from ground."""
    fields = rng.standard_normal((BANK + BATCH, 4, 4), np.float32) * np.float32(FADING * min(strength, 1))
    factors = np.exp([cv2.resize(field, (SIDE, SIDE)).ravel() for field in fields])
    factors[::2] *= -1
    return np.asarray(factors)
