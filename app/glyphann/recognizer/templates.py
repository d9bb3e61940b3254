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

    def rms(self, masters: Pixels) -> Floats:
        """The root-mean-square difference (masters, prototypes) between their inputs."""
        return np.sqrt(self._grey.squared_distances(self._poses(masters)) / INPUTS)

    def hamming(self, masters: Pixels) -> Floats:
        """The number of pixels (masters, prototypes) that are ink in only one of the two."""
        return self._bits.squared_distances(_bits(self._poses(masters)))

    def _poses(self, masters: Pixels) -> Floats:
        return inputs(
            self._turns.of_all(masters) if self._turns else reduced(masters)[:, None], self._framing
        )


class _Points:
    def __init__(self, rows: Floats) -> None:
        self._doubled = np.ascontiguousarray(-2 * rows.T)
        self._lengths = np.vecdot(rows, rows)

    def squared_distances(self, poses: Floats) -> Floats:
        """From each point to the nearest of each picture's poses (pictures, poses, 256)."""
        distances = (poses.reshape(-1, INPUTS) @ self._doubled).reshape(*poses.shape[:2], -1)
        distances += np.vecdot(poses, poses)[..., None]
        nearest: Floats = np.maximum(distances.min(axis=1) + self._lengths, 0)
        return nearest


def _bits(rows: Floats) -> Floats:
    low, high = rows.min(axis=-1, keepdims=True), rows.max(axis=-1, keepdims=True)
    bits: Floats = (rows > low + INKED * (high - low)).astype(np.float32)
    return bits
