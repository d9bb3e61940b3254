"""Teaching a trained network a few more pictures without wearing down what it knows."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.imaging.framing import INPUTS, enlarged, inputs, reduced
from glyphann.network.layers import Network, Relu, softmax
from glyphann.progress import Progress, portion
from glyphann.recognizer.details import Details
from glyphann.recognizer.scoring import CLEAR_LEAD
from glyphann.training.distortion import BATCH, Distortion, balanced, distorted
from glyphann.training.fit import Batch, Schedule, fit, random_weights, targets
from glyphann.training.lessons import HIDDEN, RATE, Lesson, with_stranger, without_stranger

GENTLE_RATE = 0.002
# Rows of each batch, up to half of it. A few odd samples that filled more would move the parent's borders.
NEW_CLASS_ROWS = 8.0  # times the root of a new class's samples
SAMPLES_A_ROW = 10  # of classes that the parent knows
INSISTING_STEPS = 60
INSISTING_ROUNDS = 8


def continued(
    parent: Network,
    details: Details,
    lesson: Lesson,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Network:
    """The parent, taught the lesson. The lesson's classes begin with the parent's.

    The parent's samples are gone, so its prototypes stand in, with its own answers as their targets.
    """
    weights = Relu.of(parent)
    added = lesson.count - parent.sizes[-1]
    if weights:
        bias = np.pad(weights.output_bias, (0, added), constant_values=-4)
        weights = with_stranger(
            replace(weights, output=np.pad(weights.output, ((0, 0), (0, added))), output_bias=bias)
        )
        schedule = Schedule(steps, GENTLE_RATE, decay=0)
    else:  # one of FANN's trainers made it, so its answers are all that can be kept
        weights, schedule = random_weights(INPUTS, HIDDEN, lesson.count + 1, rng), Schedule(2 * steps, RATE)
    rehearsal = _rehearsal(parent, details, lesson, rng)
    own = replace(lesson, strangers=lesson.strangers[:0]).batches(rng)
    known, new = np.split(np.bincount(lesson.classes, minlength=lesson.count), [parent.sizes[-1]])
    rows = min(math.ceil(known.sum() / SAMPLES_A_ROW + NEW_CLASS_ROWS * np.sqrt(new).sum()), BATCH // 2)
    batches = (_mixed(next(own), rows, batch) for batch in rehearsal)
    return without_stranger(fit(weights, batches, schedule, progress)).network()


def insisting(
    network: Network,
    details: Details,
    lesson: Lesson,
    chosen: Ints,
    rng: np.random.Generator,
    progress: Progress,
) -> Network:
    """The network, nudged until it answers the `chosen` samples with their classes at the first look."""
    values, classes = inputs(reduced(lesson.masters[chosen]), details.framing), lesson.classes[chosen]
    rehearsal = _rehearsal(network, details, lesson, rng)
    for turn in range(INSISTING_ROUNDS):
        outputs = network.run(values)
        own = outputs[np.arange(len(classes)), classes].copy()
        outputs[np.arange(len(classes)), classes] = -np.inf
        unlearned = np.flatnonzero(own - outputs.max(axis=1) < CLEAR_LEAD)
        if not len(unlearned):
            break
        rows = np.resize(unlearned, min(len(unlearned) * 3**turn, BATCH // 2))
        exact = values[rows], targets(classes[rows], lesson.count + 1, smoothing=0)
        batches = (_mixed(exact, len(rows), batch) for batch in rehearsal)
        weights = Relu.of(network)
        if weights is None:
            weights, steps = random_weights(INPUTS, network.sizes[1], lesson.count + 1, rng), 3000
        else:
            weights, steps = with_stranger(weights), INSISTING_STEPS * (turn + 1)
        listener = portion(progress, turn / INSISTING_ROUNDS, (turn + 1) / INSISTING_ROUNDS)
        network = without_stranger(fit(weights, batches, Schedule(steps, GENTLE_RATE, 0), listener)).network()
    return network


def _rehearsal(
    teacher: Network, details: Details, lesson: Lesson, rng: np.random.Generator
) -> Iterator[Batch]:
    """Distorted and blended prototypes and strangers, with what `teacher` says of them."""
    prototypes = enlarged(details.prototypes.pixels)
    masters: Pixels = np.concatenate([prototypes, lesson.strangers])
    chances = np.r_[
        9 * balanced(details.prototypes.classes),
        np.full(len(lesson.strangers), 1 / max(len(lesson.strangers), 1)),
    ]
    distortion = Distortion(details.framing, details.rotation, max(details.distortion, 1))
    is_relu = Relu.of(teacher) is not None
    for values, _ in distorted(masters, chances / chances.sum(), distortion, rng):
        # Blends lie near the borders between classes, which are what must not move.
        blend: Floats = values[: BATCH // 4]
        blend += (values[-len(blend) :] - blend) * rng.uniform(0, 0.5, (len(blend), 1)).astype(np.float32)
        logits = np.full((BATCH, lesson.count + 1), -30, np.float32)
        outputs = teacher.run(values)
        logits[:, : outputs.shape[1]] = (
            outputs if is_relu else (outputs - 0.3) / details.calibration.temperature
        )
        logits[:, -1] = 0
        yield values, softmax(logits)


def _mixed(first: Batch, rows: int, second: Batch) -> Batch:
    return np.r_[first[0][:rows], second[0][rows:]], np.r_[first[1][:rows], second[1][rows:]]
