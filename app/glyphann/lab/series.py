"""The methods that are compared. Each is one curve on a chart."""

from dataclasses import dataclass

import numpy as np

from glyphann.arrays import Floats
from glyphann.network.activations import LINEAR
from glyphann.network.layers import Network, softmax


@dataclass(frozen=True, eq=False)
class Templates:
    letters: Floats  # (letters, pixels)
    name = "hamming"

    def answer(self, inputs: Floats) -> tuple[Floats, Floats]:
        """For each letter, the share of the pixels that agree with it: as its rank, and as its output.

        The squared distance is the Hamming distance on pixels of 0 and 1, and suits Gaussian noise too.
        """
        distances = (inputs**2).sum(axis=1, keepdims=True) - 2 * inputs @ self.letters.T + self.letters.sum(1)
        agreement = 1 - distances / inputs.shape[1]
        return agreement, agreement


@dataclass(frozen=True, eq=False)
class Trained:
    name: str
    network: Network
    lesson: str  # what it learned from, in plain words
    epochs: int | None = None  # of RPROP
    mse: float | None = None

    def answer(self, inputs: Floats) -> tuple[Floats, Floats]:
        """A rank for each letter, of which the highest wins, and its output from 0 to 1.

        The ranks are the last layer's sums: saturated outputs round to equal numbers, and would seem tied.
        """
        hidden, last = self.network.layers
        values = hidden.run(inputs.astype(np.float64))
        sums = values @ last.weights + last.bias
        return sums, softmax(sums) if last.activation == LINEAR else last.run(values)


Series = Templates | Trained
