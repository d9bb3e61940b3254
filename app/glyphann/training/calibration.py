"""Making confidence and `known` mean what they say, from samples that were held out."""

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.network.layers import softmax
from glyphann.recognizer.details import Calibration

TEMPERATURES = np.geomspace(0.04, 4, 81)
DOUBTED = 0.02  # the share of a model's own kind of picture that may be called unfamiliar
# A few samples show little of a class's variety, so the threshold is lowered by these,
# over the root of the number of all samples, and of those in a class.
CAUTION, CLASS_CAUTION = 15.0, 4.0
FEWEST = 4  # held-out samples that say anything


def calibrate(outputs: Floats, familiarities: Floats, classes: Ints) -> Calibration:
    """From the outputs (n, classes) and familiarities of held-out samples."""
    if len(classes) < FEWEST:
        return Calibration(1.0)
    # As in Platt's scaling, a few right answers are not taken as proof that no answer is ever wrong.
    doubt = 0.5 / (len(classes) + 2)
    losses = []
    for temperature in TEMPERATURES:
        shares = softmax(outputs / temperature)
        right = shares.argmax(axis=1) == classes
        confidence = shares.max(axis=1).clip(1e-6, 1 - 1e-6)
        wanted = np.where(right, 1 - doubt, doubt)
        losses.append(-(wanted * np.log(confidence) + (1 - wanted) * np.log(1 - confidence)).mean())
    recognised = familiarities[right] if right.sum() >= FEWEST else familiarities
    caution = (CAUTION + CLASS_CAUTION * np.sqrt(outputs.shape[1])) / np.sqrt(len(classes))
    least = np.quantile(recognised, DOUBTED) - caution
    return Calibration(round(float(TEMPERATURES[np.argmin(losses)]), 4), round(float(least), 3))
