"""Second thoughts about a page's scores, from glyphs that look alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from glyphann.pages.lattice import SPECK_CLASS, Lattice
from glyphann.pages.ragged import median

# In some type each first one is printed just like one of the others, so only the words around can tell.
TWINS = {"0": "oOоО", "1": "lIiІ", "I": "l1", "l": "I1", "O": "0", "О": "0", "І": "1", "3": "Зз", "З": "3"}
TWIN = 1.0  # the cost of the twin that the network did not choose
LEAST_SPREAD = 0.03  # of the variance between classes; in a picture drawn from a font, glyphs do not vary
MODEL = 0.5  # a glyph read at less cost shows how this page prints its class
FEWEST_MODELS = 3
LIKENESS = 3.5  # the most that looking like a page's other glyphs can take off a cost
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
    """With lower costs for candidates that look, to the hidden layer, like the glyphs that it is sure of."""
    read = lattice.classes[lattice.best]
    costs = lattice.costs.copy()
    sure = lattice.best[(lattice.least[lattice.best] < MODEL) & (read != SPECK_CLASS)]
    classes = np.flatnonzero(np.bincount(lattice.classes[sure]) >= FEWEST_MODELS)
    if len(classes):
        hidden = lattice.hidden
        members = (lattice.classes[sure] == classes[:, None]).astype(np.float32)
        means = members @ hidden[sure] / members.sum(axis=1, keepdims=True)
        distances = (
            np.einsum("ij,ij->i", hidden, hidden)[:, None] - hidden @ (2 * means.T) + (means**2).sum(axis=1)
        )
        usual = median(distances[sure].min(axis=1)) + LEAST_SPREAD * means.var(axis=0).sum() + 1e-3
        costs[:, classes] -= LIKENESS * np.exp(-np.minimum(distances.clip(0) / (SPREAD * usual), 20))
    return replace(lattice, costs=costs)
