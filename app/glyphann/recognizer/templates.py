"""Template matching: how far a picture is from each prototype."""

import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import INPUTS, Framing, inputs, reduced
from glyphann.imaging.warps import turns
from glyphann.recognizer.details import Prototypes

TURNS = 24  # for a model of any angle; a mark is then at most 7.5 degrees off its prototype
INKED = 0.4  # for counting differing pixels, one is ink above this share of the darkest


class Templates:
    def __init__(self, prototypes: Prototypes, framing: Framing, rotation: float) -> None:
        self.classes: Ints = prototypes.classes.astype(np.intp)
        self._framing = framing
        self._turns = turns(TURNS) if rotation >= 180 else None
        values = inputs(prototypes.pixels.reshape(-1, INPUTS), framing)
        self._grey, self._bits = _Points(values), _Points(_bits(values))

    def rms(self, master: Pixels) -> Floats:
        """The root-mean-square difference of the inputs from each prototype's."""
        return np.sqrt(self._grey.squared_distances(self._poses(master)) / INPUTS)

    def hamming(self, master: Pixels) -> Floats:
        """The number of pixels that are ink in only one of the picture and each prototype."""
        return self._bits.squared_distances(_bits(self._poses(master)))

    def _poses(self, master: Pixels) -> Floats:
        return inputs(self._turns.of_one(master) if self._turns else reduced(master[None]), self._framing)


class _Points:
    def __init__(self, rows: Floats) -> None:
        self._doubled = np.ascontiguousarray(-2 * rows.T)
        self._lengths = np.vecdot(rows, rows)

    def squared_distances(self, poses: Floats) -> Floats:
        """From each point to the nearest of the poses."""
        distances = poses @ self._doubled
        distances += np.vecdot(poses, poses)[:, None]
        nearest: Floats = np.maximum(distances.min(axis=0) + self._lengths, 0)
        return nearest


def _bits(rows: Floats) -> Floats:
    low, high = rows.min(axis=1, keepdims=True), rows.max(axis=1, keepdims=True)
    bits: Floats = (rows > low + INKED * (high - low)).astype(np.float32)
    return bits
