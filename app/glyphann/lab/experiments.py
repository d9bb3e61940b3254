"""The two experiments, from a plan to its results."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from glyphann.arrays import Floats
from glyphann.lab.fresh import train_fresh
from glyphann.lab.logistic import GOAL, train, untrained
from glyphann.lab.noise import noisy_alphabets
from glyphann.lab.plan import Plan
from glyphann.lab.scoring import Score, credit, examine, reliability
from glyphann.lab.series import Series, Templates, Trained
from glyphann.network.layers import Network
from glyphann.progress import Progress, Step, portion, silent

NOISY_COPIES, NOISY_LEVEL = 50, 3  # what `noisy` learns from
STAGE_ALPHABETS = 10  # at each level, drawn anew for each stage of the curriculum
STARTS = 5  # sets of first weights for each hidden size: one alone may stick in a local minimum
WIDEST_SEARCH = 16  # hidden neurons; they can tell 65,536 letters apart
DRAWING = Step("Drawing the charts", 0.7)  # what follows a run, on a progress bar that covers both


@dataclass(frozen=True)
class HiddenSize:
    """How networks of one size did on the clean letters, out of STARTS."""

    hidden: int
    all_right: int  # named every letter
    learned: int  # also reached the goal
    best_mse: float


@dataclass(frozen=True)
class Answer:
    letter: int  # its place in the alphabet; in a tie, the first
    credit: float  # 1 if right, 0 if wrong, 1/n in a tie of n that holds the right one
    reliability: float
    outputs: list[float]


@dataclass(frozen=True, eq=False)
class Results:
    plan: Plan
    series: list[Series]
    scores: dict[tuple[str, int], Score]  # by series and level
    examples: dict[int, Floats]  # by level: the first trial of the test, (letters, pixels)
    search: list[HiddenSize]  # of `letters` only

    @property
    def trained(self) -> list[Trained]:
        return [series for series in self.series if isinstance(series, Trained)]

    def answers(self, series: Series, level: int) -> list[Answer]:
        """To the first trial at a level, letter by letter."""
        ranks, outputs = series.answer(self.examples[level])
        columns = ranks.argmax(axis=1), credit(ranks), reliability(outputs), outputs
        return [Answer(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def run(plan: Plan, progress: Progress = silent) -> Results:
    """The same plan gives the same results on the same machine and engine."""
    # A stream for each part: no test draws on training's noise, and more trials change no network.
    course_rng, fresh_rng, search_rng, test_rng = np.random.default_rng(plan.seed).spawn(4)
    with threadpool_limits(1):
        if plan.experiment == "letters":
            networks = _clean_and_noisy(plan, course_rng, portion(progress, 0, 0.3))
            search = _search_hidden(plan, search_rng, portion(progress, 0.3, 0.6))
        else:
            networks, search = _curriculum(plan, course_rng, portion(progress, 0, 0.6)), []
        fresh = train_fresh(plan, fresh_rng, portion(progress, 0.6, 0.85, "Training fresh"))
        series: list[Series] = [*networks, Templates(plan.alphabet.inputs), fresh]
        return Results(plan, series, *examine(plan, series, test_rng, portion(progress, 0.85, 1)), search)


def _clean_and_noisy(plan: Plan, rng: np.random.Generator, progress: Progress) -> list[Trained]:
    """Both begin with the same weights, so that only their samples differ."""
    start, clean = untrained(plan.sizes, rng), plan.alphabet.inputs[None]
    copies = noisy_alphabets(clean[0], NOISY_COPIES, plan.noise, NOISY_LEVEL, rng)
    lesson = f"the clean letters, and {NOISY_COPIES} copies of each at k = {NOISY_LEVEL}"
    return [
        _learn("clean", "the clean letters", start, clean, portion(progress, 0, 0.2)),
        _learn("noisy", lesson, start, np.concatenate([clean, copies]), portion(progress, 0.2, 1)),
    ]


def _curriculum(plan: Plan, rng: np.random.Generator, progress: Progress) -> list[Trained]:
    clean, levels = plan.alphabet.inputs, plan.course.levels
    ends = (np.arange(len(levels) + 1) / len(levels)) ** 2  # each stage has more to learn than the last
    start = untrained(plan.sizes, rng)
    networks = [_learn("net0", "the clean alphabet", start, clean[None], portion(progress, *ends[:2]))]
    for stage, level in enumerate(levels[1:], 1):
        last = networks[-1]
        strengths = map(plan.strength, levels[: stage + 1])
        drawn = [noisy_alphabets(clean, STAGE_ALPHABETS, plan.noise, strength, rng) for strength in strengths]
        interleaved = np.stack(drawn, axis=1).reshape(-1, *clean.shape)  # clean, 10%, 20%, clean, 10%, ...
        lesson = f"{STAGE_ALPHABETS} alphabets at {level}% and at each level below, going on from {last.name}"
        part = portion(progress, *ends[stage : stage + 2])
        networks.append(_learn(f"net{stage}", lesson, last.network, interleaved, part))
    return networks


def _learn(name: str, lesson: str, start: Network, alphabets: Floats, progress: Progress) -> Trained:
    fitted = train(start, alphabets, portion(progress, 0, 1, f"Training {name}"))
    return Trained(name, fitted.network, lesson, fitted.epochs, fitted.mse)


def _search_hidden(plan: Plan, rng: np.random.Generator, progress: Progress) -> list[HiddenSize]:
    """From one neuron up, until a size learns the letters from every start."""
    letters, sizes = plan.alphabet.inputs, []
    for hidden in range(1, WIDEST_SEARCH + 1):
        progress(Step("Searching for the fewest hidden neurons", hidden / WIDEST_SEARCH))
        shape = (plan.alphabet.pixels, hidden, len(letters))
        tries = [train(untrained(shape, rng), letters[None]) for _ in range(STARTS)]
        right = [one.mse for one in tries if (credit(one.network.run(letters)) == 1).all()]
        learned = sum(mse <= GOAL for mse in right)
        sizes.append(HiddenSize(hidden, len(right), learned, min(one.mse for one in tries)))
        if learned == STARTS:
            break
    return sizes
