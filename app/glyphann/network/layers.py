"""A layered network, and the NumPy forward pass that gives libfann's outputs."""

import math
from dataclasses import dataclass, replace

import numpy as np

from glyphann.arrays import Floats
from glyphann.network.activations import ACTIVATIONS, LINEAR, LINEAR_PIECE

FANN_CLAMP = 150.0  # libfann holds z within this, over the steepness


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # (inputs, neurons)
    bias: Floats  # (neurons,)
    activation: int
    steepness: float

    def run(self, inputs: Floats) -> Floats:
        z = inputs @ self.weights
        z += self.bias
        z *= self.steepness
        bound = FANN_CLAMP / self.steepness
        return ACTIVATIONS[self.activation](z.clip(-bound, bound, out=z))


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]

    @property
    def sizes(self) -> tuple[int, ...]:
        """Neurons in each layer, inputs first, without biases: (256, 128, 3)."""
        return (len(self.layers[0].weights), *(len(layer.bias) for layer in self.layers))

    def precise(self) -> "Network":
        """In float64, as libfann computes."""
        return Network(
            tuple(replace(layer, weights=layer.weights.astype(np.float64)) for layer in self.layers)
        )

    def run(self, inputs: Floats) -> Floats:
        """Outputs for one input or for rows of them."""
        for layer in self.layers:
            inputs = layer.run(inputs)
        return inputs


@dataclass(frozen=True, eq=False)
class Relu:
    """The weights of a network with one ReLU layer and linear outputs."""

    hidden: Floats  # (inputs, hidden)
    hidden_bias: Floats
    output: Floats  # (hidden, outputs)
    output_bias: Floats

    def network(self) -> Network:
        """The same function in FANN's terms, exact for inputs within -1 to 1.

        FANN 2.2.0 has no ReLU. LINEAR_PIECE clips to 0..1, so the hidden sums are scaled down until they
        cannot reach 1, and the next layer scales them up again. A power of two loses no bits.
        """
        largest = float((np.abs(self.hidden).sum(axis=0) + np.abs(self.hidden_bias)).max())
        scale = 2.0 ** math.ceil(math.log2(max(largest, 1)))
        hidden = Layer(self.hidden, self.hidden_bias, LINEAR_PIECE, 1 / scale)
        return Network((hidden, Layer(self.output * scale, self.output_bias, LINEAR, 1.0)))

    @classmethod
    def of(cls, network: Network) -> "Relu | None":
        """The weights back from `network()`, or None for any other kind of network."""
        if [layer.activation for layer in network.layers] != [LINEAR_PIECE, LINEAR]:
            return None
        hidden, output = network.layers
        scale = hidden.steepness * output.steepness
        return cls(hidden.weights, hidden.bias, output.weights * scale, output.bias * output.steepness)


def softmax(logits: Floats) -> Floats:
    """Probabilities along the last axis."""
    powers: Floats = np.exp(logits - logits.max(axis=-1, keepdims=True))
    powers /= powers.sum(axis=-1, keepdims=True)
    return powers
