"""The series `fresh`: our own trainer, which never sees the same noise twice."""

from collections.abc import Iterator

import numpy as np

from glyphann.lab.noise import with_noise
from glyphann.lab.plan import Plan
from glyphann.lab.series import Trained
from glyphann.progress import Progress
from glyphann.training.fit import Batch, Schedule, fit, random_weights, targets

STEPS = 1500
BATCH = 256
STRONGEST_PERCENT = 40  # beyond this, flipped letters hold next to nothing to learn from


def train_fresh(plan: Plan, rng: np.random.Generator, progress: Progress) -> Trained:
    course, letters = plan.course, plan.alphabet.inputs
    top = STRONGEST_PERCENT if course.in_percent else course.levels[-1]
    strongest = plan.strength(top)

    def batches() -> Iterator[Batch]:
        while True:
            classes = rng.integers(len(letters), size=BATCH)
            # The larger of two draws: weak noise is soon learned, and the mistakes are at the strong end.
            strengths = rng.integers(strongest + 1, size=(2, BATCH)).max(axis=0)
            yield with_noise(letters[classes], plan.noise, strengths, rng), targets(classes, len(letters), 0)

    weights = fit(random_weights(*plan.sizes, rng), batches(), Schedule(STEPS), progress)
    lesson = f"{STEPS:,} batches of {BATCH} letters, each with new noise of up to {plan.level_name(top)}"
    return Trained("fresh", weights.network(), lesson)
