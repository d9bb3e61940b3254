"""The three kinds of noise. The strength of each is a number of pixels."""

from typing import Literal

import numpy as np

from glyphann.arrays import Floats, Ints

Noise = Literal["added", "flipped", "gaussian"]


def with_noise(inputs: Floats, kind: Noise, strength: int | Ints, rng: np.random.Generator) -> Floats:
    """Noisy copies of `inputs` (rows, pixels), where 1 is ink. `strength` is for all rows, or for each.

    `added` inks that many distinct places, and `flipped` inverts them. `gaussian` moves every pixel,
    unclipped, by as much in the mean square as that many flips would.
    """
    pixels = inputs.shape[1]
    counts = np.reshape(strength, (-1, 1))
    if kind == "gaussian":
        deviation = np.sqrt(counts / pixels).astype(np.float32)
        noisy: Floats = inputs + deviation * rng.standard_normal(inputs.shape, np.float32)
        return noisy
    places = rng.permuted(np.broadcast_to(np.arange(pixels), inputs.shape), axis=1) < counts
    return np.where(places, 1 if kind == "added" else 1 - inputs, inputs)


def noisy_alphabets(
    letters: Floats, copies: int, kind: Noise, strength: int, rng: np.random.Generator
) -> Floats:
    """(copies, letters, pixels), each letter with noise of its own."""
    return with_noise(np.tile(letters, (copies, 1)), kind, strength, rng).reshape(copies, *letters.shape)
