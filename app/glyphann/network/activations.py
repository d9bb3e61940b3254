"""FANN 2.2.0's activation functions, by their numbers in a network file."""

from collections.abc import Callable

import numpy as np

from glyphann.arrays import Floats

LINEAR = 0
SIGMOID = 3
SIGMOID_SYMMETRIC = 5
LINEAR_PIECE = 12

_BREAKS = (-2.646653, -1.472219, -0.5493062, 0.5493062, 1.472219, 2.646653)
_STEPS = (0.005, 0.05, 0.25, 0.75, 0.95, 0.995)


def _stepwise(z: Floats) -> Floats:
    return np.asarray(np.interp(z, _BREAKS, _STEPS, left=0, right=1), z.dtype)


# Each takes z, the weighted sum times the steepness. 18 and 19 are absent: FANN 2.2.0 runs them as 0.
ACTIVATIONS: dict[int, Callable[[Floats], Floats]] = {
    LINEAR: lambda z: z,
    1: lambda z: (z >= 0).astype(z.dtype),
    2: lambda z: 2 * (z >= 0).astype(z.dtype) - 1,
    SIGMOID: lambda z: (np.tanh(z) + 1) / 2,
    4: _stepwise,
    SIGMOID_SYMMETRIC: np.tanh,
    6: lambda z: 2 * _stepwise(z) - 1,
    7: lambda z: np.exp(-z * z),
    8: lambda z: 2 * np.exp(-z * z) - 1,
    9: np.zeros_like,
    10: lambda z: z / (2 * (1 + np.abs(z))) + 0.5,
    11: lambda z: z / (1 + np.abs(z)),
    LINEAR_PIECE: lambda z: z.clip(0, 1),
    13: lambda z: z.clip(-1, 1),
    14: np.sin,
    15: np.cos,
    16: lambda z: np.sin(z) / 2 + 0.5,
    17: lambda z: np.cos(z) / 2 + 0.5,
}
