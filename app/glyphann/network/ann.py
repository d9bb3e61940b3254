"""FANN's text format, FANN_FLO_2.1. libfann crashes on bad files, so every file is parsed here first."""

from itertools import pairwise

import numpy as np

from glyphann.arrays import Floats
from glyphann.errors import DamagedModel
from glyphann.network.activations import ACTIVATIONS
from glyphann.network.layers import Layer, Network

VERSION = b"FANN_FLO_2.1"
NEURONS = b"neurons (num_inputs, activation_function, activation_steepness)"
CONNECTIONS = b"connections (connected_to_neuron, weight)"
LARGEST_NUMBER = 1e9  # far past any trained weight, and small enough that sums stay finite
LARGEST_SPARSE = 10_000_000  # weights of a partly connected network, once the missing ones are zeros

# libfann insists on every one of these, in this order. They are its defaults, and only its trainers use them.
_TRAINER_DEFAULTS = b"""\
learning_rate=0.700000
connection_rate=1.000000
network_type=0
learning_momentum=0.000000
training_algorithm=2
train_error_function=1
train_stop_function=0
cascade_output_change_fraction=0.010000
quickprop_decay=-0.000100
quickprop_mu=1.750000
rprop_increase_factor=1.200000
rprop_decrease_factor=0.500000
rprop_delta_min=0.000000
rprop_delta_max=50.000000
rprop_delta_zero=0.100000
cascade_output_stagnation_epochs=12
cascade_candidate_change_fraction=0.010000
cascade_candidate_stagnation_epochs=12
cascade_max_out_epochs=150
cascade_min_out_epochs=50
cascade_max_cand_epochs=150
cascade_min_cand_epochs=50
cascade_num_candidate_groups=2
bit_fail_limit=0.35
cascade_candidate_limit=1000
cascade_weight_multiplier=0.4
cascade_activation_functions_count=10
cascade_activation_functions=3 5 7 8 10 11 14 15 16 17\x20
cascade_activation_steepnesses_count=4
cascade_activation_steepnesses=0.25 0.5 0.75 1\x20"""


def write_ann(network: Network) -> bytes:
    """The network as libfann saves it. Nine digits bring a float32 back exactly."""
    sizes = network.sizes
    neurons = [b"(0, 0, 0) " * (sizes[0] + 1)]
    connections: list[bytes] = []
    first = 0
    for layer, (inputs, count) in zip(network.layers, pairwise(sizes), strict=True):
        kind = (layer.activation, layer.steepness)
        neurons += [b"(%d, %d, %.17g) " % (inputs + 1, *kind) * count, b"(0, %d, %.17g) " % kind]
        row = b"".join(b"(%d, %%.9g) " % source for source in range(first, first + inputs + 1))
        connections += (row % tuple(weights) for weights in np.vstack([layer.weights, layer.bias]).T.tolist())
        first += inputs + 1
    lines = [
        VERSION,
        b"num_layers=%d" % len(sizes),
        _TRAINER_DEFAULTS,
        b"layer_sizes=" + b"".join(b"%d " % (size + 1) for size in sizes),
        b"scale_included=0",
        NEURONS + b"=" + b"".join(neurons),
        CONNECTIONS + b"=" + b"".join(connections),
    ]
    return b"\n".join(lines) + b"\n"


def parse_ann(text: bytes) -> Network:
    """The network in a FANN file. Like libfann, this ignores the scale block and any trailing text."""
    lines = [line.strip() for line in text.splitlines()]
    if not lines or not lines[0].endswith(VERSION):
        raise DamagedModel(f"it does not start with {VERSION.decode()}, so it is not a FANN network")
    fields = {key: value for key, _, value in (line.partition(b"=") for line in lines)}
    if fields.get(b"network_type") == b"1":
        raise DamagedModel("it is a shortcut (cascade) network, and only layered ones can be run")
    sizes = _numbers(fields, b"layer_sizes", 1).ravel()
    neurons, connections = _numbers(fields, NEURONS, 3), _numbers(fields, CONNECTIONS, 2)
    if len(sizes) < 2 or sizes.min() < 2 or (sizes % 1).any() or sizes.sum() != len(neurons):
        raise DamagedModel("its layer sizes do not match its neurons")
    counts = neurons[:, 0].astype(np.intp)
    if counts.min() < 0 or counts.sum() != len(connections):
        raise DamagedModel("it is cut short, or its connections do not match its neurons")
    if (sizes[:-1] * sizes[1:]).sum() > len(connections) + LARGEST_SPARSE:
        raise DamagedModel("its layers are too large")
    targets = np.repeat(np.arange(len(neurons)), counts)
    starts = [0, *np.cumsum(sizes).astype(int).tolist()]
    layers = []
    for below, first, end in zip(starts, starts[1:], starts[2:], strict=False):
        low, high = np.searchsorted(targets, (first, end - 1))  # the last neuron of a layer is its bias
        sources = connections[low:high, 0].astype(np.intp) - below
        if ((sources < 0) | (sources >= first - below)).any():
            raise DamagedModel("a connection does not come from the layer before")
        weights = np.zeros((first - below, end - first - 1), np.float32)
        weights[sources, targets[low:high] - first] = connections[low:high, 1]
        layers.append(Layer(weights[:-1], weights[-1], *_activation(neurons[first : end - 1, 1:])))
    return Network(tuple(layers))


def _numbers(fields: dict[bytes, bytes], key: bytes, columns: int) -> Floats:
    name = key.split()[0].decode()
    value = fields.get(key, b"")
    if not value or (columns > 1 and not value.endswith(b")")):
        raise DamagedModel(f"it is cut short in its {name}")
    try:
        numbers = np.fromstring(value.translate(None, b"(,)"), sep=" ").reshape(-1, columns)
    except ValueError:
        raise DamagedModel(f"its {name} are not numbers") from None
    if not numbers.size or not (np.abs(numbers) < LARGEST_NUMBER).all():
        raise DamagedModel(f"its {name} hold a number that is not finite, or is too large")
    return numbers


def _activation(neurons: Floats) -> tuple[int, float]:
    function, steepness = neurons[0].tolist()
    if (neurons != neurons[0]).any():
        raise DamagedModel("it mixes activation functions within one layer")
    if function not in ACTIVATIONS or steepness < 1 / LARGEST_NUMBER:
        raise DamagedModel(f"FANN 2.2.0 cannot run activation {function:g} at steepness {steepness:g}")
    return int(function), steepness
