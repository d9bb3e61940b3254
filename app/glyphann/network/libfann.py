"""The only module that touches libfann, which checks nothing and crashes on misuse."""

import math
import os
import tempfile
from collections.abc import Callable
from typing import Any, BinaryIO, Literal

import numpy as np

from glyphann.arrays import Floats
from glyphann.errors import BadInput, DamagedModel
from glyphann.network.ann import parse_ann, write_ann
from glyphann.network.layers import Network

try:
    from fann2 import libfann
except ImportError:
    libfann = None

ENGINE: Literal["fann", "numpy"] = "fann" if libfann else "numpy"

Algorithm = Literal["incremental", "rprop", "quickprop"]
_ALGORITHMS = {"incremental": 0, "rprop": 2, "quickprop": 3}
_ERROR_FUNCTIONS = {"linear": 0, "tanh": 1}


def runner(network: Network) -> Callable[[Floats], Floats]:
    """A function from one input to float64 outputs: through libfann where it is installed, else NumPy."""
    inputs = network.sizes[0]
    net, precise = _load(network) if libfann else None, network.precise()

    def run(values: Floats) -> Floats:
        # libfann reads past a short input, and turns NaN into a plausible answer.
        if values.shape != (inputs,) or not math.isfinite(values.dot(values)):
            raise ValueError(f"The network takes {inputs} finite numbers.")
        return np.array(net.run(values.tolist())) if net else precise.run(values)

    return run


class FannTrainer:
    """One of FANN's own trainers, going on from the weights of `start`. An epoch holds the GIL."""

    def __init__(
        self,
        start: Network,
        algorithm: Algorithm,
        *,
        learning_rate: float = 0.7,
        error_function: Literal["linear", "tanh"] = "linear",
        largest_step: float = 50,
    ) -> None:
        if not libfann:
            raise BadInput(
                f"The {algorithm} trainer needs libfann, which is not installed. "
                "Run scripts/install, or use the default trainer."
            )
        self._sizes = start.sizes
        self._net = _load(start)
        self._net.set_training_algorithm(_ALGORITHMS[algorithm])
        self._net.set_train_error_function(_ERROR_FUNCTIONS[error_function])
        self._net.set_learning_rate(learning_rate)
        self._net.set_rprop_delta_max(largest_step)
        self._data: Any = None

    def show(self, inputs: Floats, targets: Floats) -> None:
        """Set the rows that the next epochs learn from."""
        shapes = (len(inputs), self._sizes[0]), (len(inputs), self._sizes[-1])
        if (inputs.shape, targets.shape) != shapes or not len(inputs):
            raise ValueError(f"Training data must have the shapes {shapes}.")
        if not (np.isfinite(inputs).all() and np.isfinite(targets).all()):
            raise ValueError("Training data must be finite.")
        self._data = libfann.training_data()
        self._data.set_train_data(inputs.tolist(), targets.tolist())

    def epoch(self) -> float:
        """Learn the rows once, and return the mean squared error."""
        if self._data is None:
            raise ValueError("Call show() before epoch().")
        return float(self._net.train_epoch(self._data))

    def network(self) -> Network:
        with _nameless_file() as file:
            self._net.save(_path(file))
            file.seek(0)
            return parse_ann(file.read())


def _load(network: Network) -> Any:
    """libfann sees only text that `write_ann` made from checked weights, never a user's file."""
    net = libfann.neural_net()
    with _nameless_file() as file:
        file.write(write_ann(network))
        file.flush()
        file.seek(0)
        if not net.create_from_file(_path(file)):
            raise DamagedModel("libfann could not load the network. It needs LC_NUMERIC to stay at C.")
    return net


def _nameless_file() -> BinaryIO:
    """In memory where the system can, so that a read-only server writes nothing."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("network"), "w+b")
    return tempfile.TemporaryFile()


def _path(file: BinaryIO) -> str:
    """Always short: libfann overflows a buffer when it reports a failure at a long path."""
    return f"/dev/fd/{file.fileno()}"
