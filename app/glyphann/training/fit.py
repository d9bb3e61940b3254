"""The NumPy trainer: softmax cross-entropy and AdamW, on a network with one ReLU layer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from threadpoolctl import threadpool_limits

from glyphann.arrays import Floats, Ints
from glyphann.errors import BadInput
from glyphann.network.layers import Relu, softmax
from glyphann.progress import Progress, Step, silent

# Inputs (rows, inputs) within -1 to 1, and target probabilities (rows, classes); both float32.
Batch = tuple[Floats, Floats]

MOMENTUM = 0.9
VARIANCE_MEMORY = 0.99
WARM_UP = 0.03  # the share of the steps over which the rate rises, so that early steps kill no neurons
DECAY_EVERY = 4  # steps; the extra decay is too slight to be worth a pass over the weights each time
REPORTS = 50  # progress reports in one training


@dataclass(frozen=True, eq=False)
class Schedule:
    steps: int
    rate: float = 0.01  # falls to 0
    decay: float = 0.03
    # More decay for each hidden weight (inputs, hidden), where some weights are less wanted than others.
    extra_decay: Floats | None = None
    margin: float = 0  # the right output is trained as if it were this much lower, so it must lead by more


def targets(classes: Ints, count: int, smoothing: float = 0.02) -> Floats:
    """One row of probabilities for each class number, with `smoothing` spread over all classes."""
    rows = np.full((len(classes), count), smoothing / count, np.float32)
    rows[np.arange(len(classes)), classes] += 1 - smoothing
    return rows


def random_weights(inputs: int, hidden: int, outputs: int, rng: np.random.Generator) -> Relu:
    return Relu(
        rng.standard_normal((inputs, hidden), np.float32) / np.float32(math.sqrt(inputs)),
        np.zeros(hidden, np.float32),
        rng.standard_normal((hidden, outputs), np.float32) / np.float32(math.sqrt(hidden)),
        np.zeros(outputs, np.float32),
    )


def gradients(
    weights: Relu, inputs: Floats, wanted: Floats, margin: float = 0
) -> tuple[list[Floats], Floats]:
    """The gradients of the mean cross-entropy, in the order of Relu's fields, and the probabilities."""
    hidden = inputs @ weights.hidden
    hidden += weights.hidden_bias
    np.maximum(hidden, 0, out=hidden)
    logits = (weights.output.T @ hidden.T).T  # by columns, along which NumPy sums short rows far sooner
    logits += weights.output_bias - margin * wanted
    probabilities = softmax(logits)
    error = (probabilities - wanted) / len(inputs)
    back = error @ weights.output.T
    back *= hidden > 0
    return [inputs.T @ back, back.sum(axis=0), hidden.T @ error, error.sum(axis=0)], probabilities


def fit(start: Relu, batches: Iterator[Batch], schedule: Schedule, progress: Progress = silent) -> Relu:
    """Go on from `start`, which stays as it is, with one batch a step."""
    first = next(batches)
    # Centred inputs learn faster. The shift goes into the bias, so the network takes inputs as they are.
    centre = first[0].mean(axis=0)
    values = [start.hidden, start.hidden_bias + centre @ start.hidden, start.output, start.output_bias]
    values = [np.array(value, np.float32) for value in values]
    weights = Relu(*values)
    means, variances = ([np.zeros_like(value) for value in values] for _ in range(2))
    every = max(schedule.steps // REPORTS, 1)
    # Threads only slow products this small, and would make a seeded run depend on the machine.
    with threadpool_limits(1), np.errstate(over="ignore", invalid="ignore"):
        for step, (inputs, wanted) in enumerate(islice(chain([first], batches), schedule.steps), 1):
            slopes, probabilities = gradients(weights, inputs - centre, wanted, schedule.margin)
            done = step / schedule.steps
            rate = schedule.rate * min(done / WARM_UP, 1 - done + 1 / schedule.steps)
            for value, slope, mean, variance in zip(values, slopes, means, variances, strict=True):
                if value.ndim == 2:
                    value *= 1 - rate * schedule.decay
                value -= _adam(slope, mean, variance, step, rate)
            if schedule.extra_decay is not None and step % DECAY_EVERY == 0:
                values[0] /= 1 + DECAY_EVERY * rate * schedule.extra_decay
            if step % every == 0:
                loss = -float((wanted * np.log(probabilities + 1e-9)).sum()) / len(wanted)
                progress(Step("Training", done, loss))
    if not all(np.abs(value).max() < 1e3 for value in values):
        raise BadInput(f"Training ran away at the learning rate {schedule.rate:g}. Choose a lower one.")
    return Relu(values[0], values[1] - centre @ values[0], values[2], values[3])


def _adam(slope: Floats, mean: Floats, variance: Floats, step: int, rate: float) -> Floats:
    """The change for one array, written over `slope`. `mean` and `variance` are running sums."""
    mean *= MOMENTUM
    mean += slope
    # A dead neuron's sums would decay into denormal numbers, which are very slow.
    mean += 1e-20
    slope *= slope
    slope += 1e-18
    variance *= VARIANCE_MEMORY
    variance += slope
    np.divide(mean, np.sqrt(variance, out=slope), out=slope)
    slope *= (
        rate
        * (1 - MOMENTUM)
        / (1 - MOMENTUM**step)
        * math.sqrt((1 - VARIANCE_MEMORY**step) / (1 - VARIANCE_MEMORY))
    )
    return slope
