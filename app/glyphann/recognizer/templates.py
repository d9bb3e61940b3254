"""Template matching: how far a picture is from each prototype."""

import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import INPUTS, Framing, enlarged, inputs, reduced
from glyphann.imaging.warps import turns
from glyphann.recognizer.details import Prototypes
from glyphann.recognizer.edges import edge_distances, edges

TURNS = 24  # for a model of any angle; a mark is then at most 7.5 degrees off its prototype
INKED = 0.4  # for counting differing pixels, one is ink above this share of the darkest


class Templates:
    def __init__(self, prototypes: Prototypes, framing: Framing, rotation: float) -> None:
        self.classes: Ints = prototypes.classes.astype(np.intp)
        self._framing = framing
        self._turns = turns(TURNS) if rotation >= 180 else None
        self._rows = prototypes.pixels.reshape(-1, INPUTS)
        values = inputs(self._rows, framing)
        self._grey, self._bits = _Points(values), _Points(_bits(values))
        self._edges: dict[int, Floats] = {}

    def strangeness(self, values: Floats, classes: Ints) -> Floats:
        """By their edges, how far each of the inputs (n, 256) is from the nearest prototype of its class."""
        pairs = zip(edges(values), classes.tolist(), strict=True)
        return edge_distances(np.array([(self._edges_of(own) @ row).max(initial=0) for row, own in pairs]))

    def rms(self, masters: Pixels) -> Floats:
        """The root-mean-square difference (masters, prototypes) between their inputs."""
        return np.sqrt(self._grey.squared_distances(self._poses(masters)) / INPUTS)

    def hamming(self, masters: Pixels) -> Floats:
        """The number of pixels (masters, prototypes) that are ink in only one of the two."""
        return self._bits.squared_distances(_bits(self._poses(masters)))

    def _poses(self, masters: Pixels) -> Floats:
        rows = self._turns.of_all(masters) if self._turns else reduced(masters)[:, None]
        return inputs(rows, self._framing)

    def _edges_of(self, number: int) -> Floats:
        """Of one class's prototypes in every pose. They are worked out when first needed."""
        if number not in self._edges:
            rows = self._rows[self.classes == number]
            if self._turns and len(rows):
                rows = self._turns.of_all(enlarged(rows))
            self._edges[number] = edges(inputs(rows, self._framing))
        return self._edges[number]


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
