"""The course's networks: logistic units, trained by RPROP until they reach a goal."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from glyphann.arrays import Floats
from glyphann.lab.rprop import LARGEST_STEP, NumpyRprop
from glyphann.network import libfann
from glyphann.network.activations import SIGMOID
from glyphann.network.layers import Layer, Network
from glyphann.progress import Progress, Step, silent

EPOCHS = 500
GOAL = 1e-4  # mean squared error
STEEPNESS = 0.5  # makes FANN's sigmoid 1 / (1 + exp(-x))
FIRST_WEIGHTS = 0.1  # FANN's own range, either side of 0


@dataclass(frozen=True, eq=False)
class Fitted:
    network: Network
    epochs: int
    mse: float


def untrained(sizes: tuple[int, ...], rng: np.random.Generator) -> Network:
    """Drawn here, since libfann's random numbers take no seed."""
    drawn = (
        rng.uniform(-FIRST_WEIGHTS, FIRST_WEIGHTS, (inputs + 1, neurons)).astype(np.float32)
        for inputs, neurons in pairwise(sizes)
    )
    return Network(tuple(Layer(rows[:-1], rows[-1], SIGMOID, STEEPNESS) for rows in drawn))


def rprop(start: Network) -> libfann.FannTrainer | NumpyRprop:
    if libfann.ENGINE == "fann":
        return libfann.FannTrainer(start, "rprop", largest_step=LARGEST_STEP)
    return NumpyRprop(start)


def train(start: Network, alphabets: Floats, progress: Progress = silent) -> Fitted:
    """Go on from `start` with `alphabets` (copies, letters, pixels)."""
    copies, letters, pixels = alphabets.shape
    inputs, targets = alphabets.reshape(-1, pixels), np.tile(np.eye(letters, dtype=np.float32), (copies, 1))
    # The trainer sees paper as -1, as in MATLAB. A pixel that is always 0 would give its weights no slope,
    # and libfann's RPROP drives such weights to their limit: one speck there would then decide the answer.
    trainer = rprop(_taking(start, 0.5, 0.5))
    trainer.show(2 * inputs - 1, targets)

    def fitted(epochs: int) -> Fitted:
        network = _taking(trainer.network(), 2, -1)
        return Fitted(network, epochs, float(np.mean((network.run(inputs) - targets) ** 2)))

    for epoch in range(1, EPOCHS + 1):
        before = trainer.epoch()
        progress(Step("Training", epoch / EPOCHS, before))
        # An epoch reports the error from before its change, which may have overshot.
        if before <= GOAL and (result := fitted(epoch)).mse <= GOAL:
            return result
    return fitted(EPOCHS)


def _taking(network: Network, scale: float, shift: float) -> Network:
    """The network that answers x as this one answers scale * x + shift."""
    first, *rest = network.layers
    bias = first.bias + shift * first.weights.sum(axis=0)
    return Network((replace(first, weights=scale * first.weights, bias=bias), *rest))
