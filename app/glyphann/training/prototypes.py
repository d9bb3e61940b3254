"""A bounded set of typical pictures for each class."""

import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import SIDE, Framing, inputs, reduced
from glyphann.recognizer.details import Prototypes

MOST = 640  # in a model, or one for each class if there are more classes
MOST_IN_CLASS = 32
CLUSTERED = 1500  # samples of one class are enough to find its kinds
ROUNDS = 8
AVERAGED = 4  # a class with this many samples to a prototype keeps only averages, and no single sample


def prototypes_of(masters: Pixels, classes: Ints, framing: Framing, rng: np.random.Generator) -> Prototypes:
    present = np.unique(classes)
    count = min(max(MOST // len(present), 1), MOST_IN_CLASS)
    groups = []
    for number in present:
        rows = reduced(masters[rng.permutation(np.flatnonzero(classes == number))[:CLUSTERED]])
        groups.append(rows if len(rows) <= count else _averages(rows, inputs(rows, framing), count))
    owners = np.repeat(present, [len(group) for group in groups])
    return Prototypes(np.concatenate(groups).reshape(-1, SIDE, SIDE), owners.astype(np.uint16))


def _averages(rows: Pixels, values: Floats, count: int) -> Pixels:
    """k-means on `values`, which come shuffled, and the average of each cluster's `rows`."""
    centres = values[:count]
    for _ in range(ROUNDS):
        nearest = (np.vecdot(centres, centres) - 2 * values @ centres.T).argmin(axis=1)
        members = (nearest == np.unique(nearest)[:, None]).astype(np.float32)
        sizes = members.sum(axis=1, keepdims=True)
        centres = members @ values / sizes
    kept = sizes[:, 0] >= (2 if len(rows) >= AVERAGED * count else 1)
    averages: Pixels = np.rint(members @ rows / sizes)[kept].astype(np.uint8)
    return averages
