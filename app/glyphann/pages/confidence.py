"""The chance that each glyph of a reading is right."""

from collections.abc import Sequence

import numpy as np

from glyphann.arrays import Floats
from glyphann.pages.search import Reading

# The log odds of a mistake: a logistic regression on 50,000 glyphs of clean and worn pages.
BASE = 0.5
NETWORK = 0.75  # times the logarithm of the network's cost
RIVALS = 0.56  # times the logarithm of the share of other readings
STRANGENESS = 0.14  # times the language's cost beyond what a word of that length usually has
LETTER = -1.9  # the language checks letters, and says little of digits and marks


def confidences(reading: Reading, costs: Floats, labels: Sequence[str]) -> Floats:
    """`costs` are the network's own for the glyphs, and `labels` what they were read as."""
    word = np.cumsum(reading.opens)
    odds = (
        BASE
        + NETWORK * np.log(costs.clip(0.01))
        + RIVALS * np.log((1 - reading.shares).clip(0.003))
        + STRANGENESS * (reading.surprises - 7 - np.bincount(word)[word]).clip(0, 15)
        + LETTER * np.array([label.isalpha() for label in labels])
    )
    return np.asarray(1 / (1 + np.exp(odds)))
