"""Second thoughts about a page's scores, from glyphs that look alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphann.pages.drawing import SIDE
from glyphann.pages.lattice import Lattice

# In some type each first one is printed just like one of the others, so only the words around can tell.
TWINS = {"0": "oOоО", "1": "lIiІ", "I": "l1", "l": "I1", "O": "0", "О": "0", "І": "1", "3": "Зз", "З": "3"}
TWIN = 1.0  # the cost of the twin that the network did not choose
MODEL = 0.2  # a glyph read at less cost shows how this page prints its class
FEWEST_MODELS = 3
LIKENESS = 3.0  # the most that looking like a page's other glyphs can take off a cost
SPREAD = 2.0  # in usual distances from a class's mean


def with_twins(lattice: Lattice, labels: Sequence[str]) -> Lattice:
    numbers = {label: number for number, label in enumerate(labels)}
    costs = lattice.costs.copy()
    for label, twins in TWINS.items():
        for twin in twins:
            if label in numbers and twin in numbers:
                column = costs[:, numbers[label]]
                np.minimum(column, lattice.costs[:, numbers[twin]] + TWIN, out=column)
    return replace(lattice, costs=costs)


def adapted(lattice: Lattice) -> Lattice:
    """With lower costs for candidates that look like the glyphs which the network is sure of."""
    sure = lattice.best[(lattice.least[lattice.best] < MODEL) & (lattice.classes[lattice.best] > 1)]
    counts = np.bincount(lattice.classes[sure])
    classes = np.flatnonzero(counts >= FEWEST_MODELS)
    if not len(classes):
        return lattice
    inner = lattice.drawn.reshape(-1, SIDE, SIDE)[:, :, 1:-1].reshape(len(lattice.drawn), -1)
    members = (lattice.classes[sure] == classes[:, None]).astype(np.float32)
    means = members @ inner[sure] / members.sum(axis=1, keepdims=True)
    distances = np.einsum("ij,ij->i", inner, inner)[:, None] - 2 * inner @ means.T + (means**2).sum(axis=1)
    usual = np.median(distances[sure].min(axis=1)) + 0.3
    costs = lattice.costs.copy()
    costs[:, classes] += LIKENESS * (1 - np.exp(-distances / (SPREAD * usual))) - LIKENESS
    return replace(lattice, costs=costs)
