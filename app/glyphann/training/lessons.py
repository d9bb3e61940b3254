"""Training one network on framed samples, with our trainer or one of FANN's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import INPUTS, SIDE
from glyphann.network.activations import SIGMOID, SIGMOID_SYMMETRIC
from glyphann.network.layers import Layer, Network, Relu
from glyphann.network.libfann import Algorithm, FannTrainer
from glyphann.progress import Progress, Step
from glyphann.training.distortion import BATCH, Distortion, balanced, distorted
from glyphann.training.fit import Batch, Schedule, fit, random_weights, targets
from glyphann.training.settings import Settings

HIDDEN = 128
RATE = 0.015
MARGIN = 3.0  # borders then keep farther from the samples
STRANGER_SHARE = 0.1  # of each batch
FIELD = 4.0  # pixels: the radius around its own spot that a hidden neuron is drawn to look at
# The last training distorts less and less, so that it ends on samples that look real.
EASING = (1.1, 0.85, 0.6)
ECHO = 16  # batches between the two looks at one
FANN_ROWS = 64  # for each step that our own trainer would take, since FANN's are slower
FANN_EPOCH = 3  # batches
FANN_RATES = {"incremental": 0.1, "rprop": 0.7, "quickprop": 3.0}


@dataclass(frozen=True, eq=False)
class Lesson:
    masters: Pixels  # (n, 32, 32)
    classes: Ints
    count: int  # of classes; some may have no sample here
    strangers: Pixels
    distortion: Distortion

    def part(self, chosen: Ints) -> "Lesson":
        return replace(self, masters=self.masters[chosen], classes=self.classes[chosen])

    def eased(self, factor: float) -> "Lesson":
        return replace(self, distortion=replace(self.distortion, strength=self.distortion.strength * factor))

    def batches(self, rng: np.random.Generator) -> Iterator[Batch]:
        """Targets have one more column than there are classes, for strangers."""
        share = STRANGER_SHARE if len(self.strangers) else 0
        each_stranger = np.full(len(self.strangers), share / max(len(self.strangers), 1))
        chances = np.r_[balanced(self.classes) * (1 - share), each_stranger]
        classes = np.r_[self.classes, np.full(len(self.strangers), self.count)]
        masters = np.concatenate([self.masters, self.strangers])
        for values, chosen in distorted(masters, chances, self.distortion, rng):
            yield values, targets(classes[chosen], self.count + 1)


def give(
    lesson: Lesson,
    settings: Settings,
    steps: int,
    start: Network | None,
    rng: np.random.Generator,
    progress: Progress,
) -> Network:
    """A network trained on `steps` batches. It goes on from `start`, if that is given."""
    hidden = settings.hidden or HIDDEN
    if settings.trainer not in (None, "numpy"):
        return _with_fann(
            lesson, settings.trainer, hidden, settings.learning_rate, steps, start, rng, progress
        )
    weights = Relu.of(start) if start else None
    rate = (settings.learning_rate or RATE) * (0.8 if weights else 1)
    weights = with_stranger(weights) if weights else random_weights(INPUTS, hidden, lesson.count + 1, rng)
    # Local neurons help most where samples are few; with many, the network needs its whole freedom.
    locality = np.interp(
        np.log(len(lesson.classes) / lesson.count), np.log([10, 100, 1000]), [0.35, 0.12, 0.03]
    )
    schedule = Schedule(steps, rate, extra_decay=np.float32(locality) * _remoteness(hidden), margin=MARGIN)
    stages = (islice(lesson.eased(factor).batches(rng), steps // len(EASING) + 1) for factor in EASING)
    batches = chain.from_iterable(stages) if start else _twice(lesson.batches(rng))
    return without_stranger(fit(weights, batches, schedule, progress)).network()


def _twice(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Distorting a batch costs nearly as much as learning it, and a young network gains from a repeat."""
    while True:
        yield from list(islice(batches, ECHO)) * 2


def with_stranger(weights: Relu) -> Relu:
    """With a last output for "none of these", which stays at 0."""
    return replace(
        weights,
        output=np.pad(weights.output, ((0, 0), (0, 1))),
        output_bias=np.pad(weights.output_bias, (0, 1)),
    )


def without_stranger(weights: Relu) -> Relu:
    """With one output for each class, which says how much likelier that class is than "none of these"."""
    output, bias = weights.output, weights.output_bias
    return replace(weights, output=output[:, :-1] - output[:, -1:], output_bias=bias[:-1] - bias[-1])


def _remoteness(hidden: int) -> Floats:
    """How far each input (256, hidden) lies from each neuron's own spot.

    Decaying the far weights makes neurons that see parts of a mark, as a CNN's do, and parts recur.
    """
    # The R2 sequence spreads any number of spots evenly.
    spots = 1.5 + (SIDE - 4) * (np.arange(hidden)[:, None] * np.array([0.7548777, 0.5698403]) % 1)
    places = np.stack(np.divmod(np.arange(INPUTS), SIDE), axis=1)
    squares = ((places[:, None] - spots) ** 2).sum(axis=2) / FIELD**2
    return np.asarray(np.minimum(squares, 3) ** 2, np.float32)


def _with_fann(
    lesson: Lesson,
    algorithm: Algorithm,
    hidden: int,
    rate: float | None,
    steps: int,
    start: Network | None,
    rng: np.random.Generator,
    progress: Progress,
) -> Network:
    """FANN's trainers need smooth activations, and aim each output at 0 or 1; strangers at all 0."""
    batches = lesson.batches(rng)
    centre = next(batches)[0].mean(axis=0)  # they learn far sooner from centred inputs
    if start is None:
        weights = random_weights(INPUTS, hidden, lesson.count, rng)
        first = Layer(weights.hidden * 6, weights.hidden_bias, SIGMOID_SYMMETRIC, 0.5)
        start = Network((first, Layer(weights.output, weights.output_bias - 1, SIGMOID, 0.5)))
    else:
        start = _shifted(start, centre)
    rate = rate or FANN_RATES[algorithm]
    trainer = FannTrainer(start, algorithm, learning_rate=rate, error_function="tanh", largest_step=1)
    epochs = max(steps * FANN_ROWS // (BATCH * FANN_EPOCH), 1)
    for epoch in range(epochs):
        values, wanted = map(np.concatenate, zip(*islice(batches, FANN_EPOCH), strict=True))
        trainer.show(values - centre, wanted[:, :-1].round())
        progress(Step("Training", (epoch + 1) / epochs, trainer.epoch()))
    return _shifted(trainer.network(), -centre)


def _shifted(network: Network, shift: Floats) -> Network:
    """The same function, of inputs that are lower by `shift`."""
    first, *rest = network.layers
    return Network((replace(first, bias=first.bias + shift @ first.weights), *rest))
