"""Testing every series on the same noisy letters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glyphann.arrays import Floats
from glyphann.lab.noise import noisy_alphabets
from glyphann.lab.plan import Plan
from glyphann.lab.series import Series
from glyphann.progress import Progress, Step

Z = 1.959964  # for 95% intervals
CHUNK_VALUES = 500_000  # in one layer at once, so that memory does not grow with the trials


@dataclass(frozen=True)
class Rate:
    """A percentage, and its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Score:
    """Of one series at one level of noise."""

    right: Floats  # (letters,): how many trials were right; a tie of n that holds the right one counts 1/n
    reliability: Floats  # (letters,): the mean
    trials: int
    exact: bool  # without noise all trials are alike, and nothing is left to chance

    @property
    def samples(self) -> int:
        return self.trials * len(self.right)

    @property
    def error(self) -> Rate:
        return self._rate(self.samples - float(self.right.sum()), self.samples)

    @property
    def shares_right(self) -> list[Rate]:
        return [self._rate(right, self.trials) for right in self.right.tolist()]

    def _rate(self, count: float, total: int) -> Rate:
        """Wilson's interval, which stays honest near 0% and 100%."""
        z = 0 if self.exact else Z
        share = min(max(count / total, 0), 1)
        middle = (count + z**2 / 2) / (total + z**2)
        half = z * (total * share * (1 - share) + z**2 / 4) ** 0.5 / (total + z**2)
        low, high = min(max(middle - half, 0), share), max(min(middle + half, 1), share)
        return Rate(100 * share, 100 * low, 100 * high)


def credit(ranks: Floats) -> Floats:
    """For `ranks` (..., letters shown, letters): 1 if right, 0 if wrong, and 1/n in a tie of n."""
    winners = ranks == ranks.max(axis=-1, keepdims=True)
    shares: Floats = winners.diagonal(axis1=-2, axis2=-1) / winners.sum(axis=-1)
    return shares


def reliability(outputs: Floats) -> Floats:
    """The winner's lead over the runner-up, along the last axis."""
    best = np.sort(outputs, axis=-1)
    lead: Floats = best[..., -1] - best[..., -2]
    return lead


def examine(
    plan: Plan, series: Sequence[Series], rng: np.random.Generator, progress: Progress
) -> tuple[dict[tuple[str, int], Score], dict[int, Floats]]:
    """The scores by series and level, and for each level the first trial's letters (letters, pixels)."""
    levels, letters = plan.course.levels, len(plan.alphabet)
    chunk = max(CHUNK_VALUES // (letters * max(plan.sizes)), 1)
    scores = {}
    examples: dict[int, Floats] = {}
    for place, level in enumerate(levels):
        strength = plan.strength(level)
        trials = plan.trials if strength else 1
        right, lead = np.zeros((2, len(series), letters))
        for done in range(0, trials, chunk):
            progress(Step("Testing on new noise", (place + done / trials) / len(levels)))
            noisy = noisy_alphabets(
                plan.alphabet.inputs, min(chunk, trials - done), plan.noise, strength, rng
            )
            examples.setdefault(level, noisy[0].copy())
            for row, one in enumerate(series):
                ranks, outputs = one.answer(noisy.reshape(-1, plan.alphabet.pixels))
                right[row] += credit(ranks.reshape(-1, letters, letters)).sum(axis=0)
                lead[row] += reliability(outputs).reshape(-1, letters).sum(axis=0)
        for row, one in enumerate(series):
            counts = right[row] * (plan.trials // trials)
            scores[one.name, level] = Score(counts, lead[row] / trials, plan.trials, exact=not strength)
    return scores, examples
