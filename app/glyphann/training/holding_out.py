"""Training with samples held out, to score and calibrate the model; then with all of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glyphann.arrays import Ints
from glyphann.network.layers import Network, softmax
from glyphann.progress import Progress, portion
from glyphann.recognizer.details import Calibration, Details
from glyphann.recognizer.scoring import RUN, Scorer
from glyphann.training.calibration import calibrate
from glyphann.training.lessons import Lesson
from glyphann.training.prototypes import prototypes_of
from glyphann.training.report import Score, Verdict, score
from glyphann.training.samples import Sample

# Trains on a lesson for so many steps, going on from a network if one is given.
Teacher = Callable[[Lesson, int, Network | None, Progress], Network]

FOLDS = 4
LARGE = 2000  # samples; from here one held-out part is big enough to judge by
HELD_OUT = 8  # one in this many, in a large set
SUSPECTS = 50


@dataclass(frozen=True, eq=False)
class Check:
    network: Network  # trained on all samples
    calibration: Calibration
    method: str
    score: Score | None
    suspects: list[Verdict]


def hold_out(
    lesson: Lesson,
    samples: Sequence[Sample],
    labels: Sequence[str],
    details: Details,
    teach: Teacher,
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Check:
    """Samples are split before they are distorted, and copies of a picture stay together."""
    large = len(samples) >= LARGE
    places = _dealt(samples, lesson.classes, HELD_OUT if large else FOLDS, rng)
    folds = [0] if large else [fold for fold in range(FOLDS) if (places == fold).any()]
    # Of all the steps, each check takes this share. The final training goes on from the last check.
    share = 0.4 if large else 0.11
    outputs, familiarities = np.zeros((len(samples), lesson.count)), np.zeros(len(samples))
    network = None
    for turn, fold in enumerate(folds):
        part = lesson.part(np.flatnonzero(places != fold))
        listener = portion(progress, turn * share, (turn + 1) * share, "Checking on held-out samples")
        # Only the last check is trained further, so only its loss belongs on the curve.
        listener = listener if fold == folds[-1] else _without_loss(listener)
        network = teach(part, max(round(steps * share), 10), None, listener)
        prototypes = prototypes_of(part.masters, part.classes, details.framing, rng)
        scorer = Scorer(network, replace(details, prototypes=prototypes))
        # In a large set, the network has not learned a wrong label by heart, so it can judge them all.
        judged = np.flatnonzero((places == fold) | large)
        for run in np.split(judged, range(RUN, len(judged), RUN)):
            scores = scorer.score(lesson.masters[run])
            outputs[run], familiarities[run] = scores.averaged, scores.familiarities
    held = np.isin(places, folds)
    calibration = calibrate(outputs[held], familiarities[held], lesson.classes[held])
    done = share * len(folds)
    network = teach(
        lesson, round(steps * (1 - done)), network, portion(progress, done, 1, "Training on all samples")
    )

    shares = softmax(outputs / calibration.temperature)
    answers = shares.argmax(axis=1)

    def verdicts(numbers: Ints) -> list[Verdict]:
        return [
            Verdict(samples[i].file, samples[i].label, labels[answers[i]], round(float(shares[i].max()), 4))
            for i in numbers
        ]

    doubted = np.flatnonzero((held | large) & (answers != lesson.classes))
    # A wrong label is on a picture that is plainly something else. A scrawl is like nothing.
    excuses = outputs[doubted, lesson.classes[doubted]] - familiarities[doubted]
    suspects = verdicts(doubted[excuses.argsort(kind="stable")][:SUSPECTS])
    if not held.any():
        return Check(
            network, calibration, "No class has two different samples, so none could be held out.", None, []
        )
    method = f"One sample in {HELD_OUT} was held out." if large else f"Cross-validated in {len(folds)} folds."
    return Check(network, calibration, method, score(verdicts(np.flatnonzero(held))), suspects)


def _without_loss(progress: Progress) -> Progress:
    return lambda step: progress(replace(step, loss=None))


def _dealt(samples: Sequence[Sample], classes: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """A fold for each sample, dealt evenly in each class. A class's only picture gets -1, for none."""
    _, first, pictures = np.unique(
        [sample.scene.fingerprint for sample in samples], return_index=True, return_inverse=True
    )
    order = np.lexsort((rng.random(len(first)), classes[first]))
    places = np.empty(len(first), np.intp)
    places[order] = np.arange(len(first)) % folds
    places[np.bincount(classes[first])[classes[first]] == 1] = -1
    dealt: Ints = places[pictures]
    return dealt
