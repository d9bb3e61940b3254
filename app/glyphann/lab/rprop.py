"""FANN's RPROP in NumPy, for logistic networks where libfann is not installed.

It is iRPROP- (Igel and Hüsken, 2000) with libfann's constants but for the largest step.
"""

from dataclasses import replace

import numpy as np

from glyphann.arrays import Floats
from glyphann.network.layers import Layer, Network

FIRST_STEP, SMALLEST_STEP = 0.1, 0.0001
LARGEST_STEP = 1.0  # at libfann's 50, about one training in twenty drives its weights to the limit and sticks
GROWTH, SHRINKAGE = 1.2, 0.5
LARGEST_WEIGHT = 1500.0
FLAT_SPOT = 0.01  # an output counts as this far from 0 and 1, so that a saturated neuron still has a slope


class NumpyRprop:
    """Used as `FannTrainer` is."""

    def __init__(self, start: Network) -> None:
        self._layers = start.layers
        # For each layer, (inputs + 1, neurons): the last row is the bias.
        self._weights = [np.vstack([layer.weights, layer.bias]).astype(np.float64) for layer in start.layers]
        self._steps = [np.full_like(weights, FIRST_STEP) for weights in self._weights]
        self._slopes = [np.zeros_like(weights) for weights in self._weights]

    def show(self, inputs: Floats, targets: Floats) -> None:
        self._inputs, self._targets = inputs.astype(np.float64), targets

    def epoch(self) -> float:
        """Learn the rows once, and return the mean squared error from before the change."""
        layers = self._with(self._weights)
        values = [self._inputs]
        for layer in layers:
            values.append(layer.run(values[-1]))
        error = self._targets - values[-1]
        mse = float(np.mean(error**2))
        for place in reversed(range(len(layers))):
            outputs = values[place + 1].clip(FLAT_SPOT, 1 - FLAT_SPOT)
            error = error * 2 * layers[place].steepness * outputs * (1 - outputs)
            slopes = np.vstack([values[place].T @ error, error.sum(axis=0)])
            if place:
                error = error @ layers[place].weights.T
            self._step(place, slopes)
        return mse

    def network(self) -> Network:
        return Network(self._with([weights.astype(np.float32) for weights in self._weights]))

    def _with(self, weights: list[Floats]) -> tuple[Layer, ...]:
        pairs = zip(self._layers, weights, strict=True)
        return tuple(replace(layer, weights=rows[:-1], bias=rows[-1]) for layer, rows in pairs)

    def _step(self, place: int, slopes: Floats) -> None:
        steady = self._slopes[place] * slopes >= 0
        steps = np.maximum(self._steps[place], SMALLEST_STEP) * np.where(steady, GROWTH, SHRINKAGE)
        self._steps[place] = steps.clip(max=LARGEST_STEP)
        self._slopes[place] = slopes * steady
        # Like libfann, and unlike the paper, this steps up where the slope is 0.
        self._weights[place] += np.where(self._slopes[place] < 0, -1, 1) * self._steps[place]
        self._weights[place].clip(-LARGEST_WEIGHT, LARGEST_WEIGHT, out=self._weights[place])
