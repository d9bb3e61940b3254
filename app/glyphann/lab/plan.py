"""What one run is to do: the experiment's own numbers, and the user's choices among them."""

from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.lab.alphabet import Alphabet
from glyphann.lab.alphabet_file import parse_alphabet
from glyphann.lab.noise import Noise

Experiment = Literal["letters", "curriculum"]
SEEDS = 2**32


@dataclass(frozen=True)
class Course:
    """An experiment as the course sets it."""

    font: str
    count: int
    hidden: int
    trials: int
    noise: Noise
    levels: tuple[int, ...]  # of noise in the test
    in_percent: bool  # whether a level is a share of the pixels, or a number of them
    pictured: tuple[int, ...]  # the levels at which single answers are shown

    def alphabet(self) -> Alphabet:
        return parse_alphabet(files("glyphann.lab").joinpath(self.font).read_bytes(), self.font)


COURSES: dict[Experiment, Course] = {
    "letters": Course("5x7.txt", 10, 10, 1000, "added", (0, 1, 2, 3, 4, 5), False, (5,)),
    "curriculum": Course("7x9.txt", 16, 32, 500, "flipped", (0, 10, 20, 30, 40, 50), True, (20, 30)),
}


@dataclass(frozen=True)
class Choices:
    """What is left at None is as the course sets it."""

    start: str | None = None  # the first of `count` letters in a row
    count: int | None = None
    letters: str | None = None  # or the letters by name: "AEIOU"
    hidden: int | None = None
    trials: int | None = None  # noisy copies of each letter at each level of the test
    noise: Noise | None = None
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Plan:
    experiment: Experiment
    alphabet: Alphabet
    hidden: int
    trials: int
    noise: Noise
    seed: int

    @property
    def course(self) -> Course:
        return COURSES[self.experiment]

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.alphabet.pixels, self.hidden, len(self.alphabet)

    @property
    def chance_error(self) -> float:
        """Of guessing, in percent."""
        return 100 - 100 / len(self.alphabet)

    def strength(self, level: int) -> int:
        """A level in pixels. Half a pixel is rounded up."""
        return (level * self.alphabet.pixels + 50) // 100 if self.course.in_percent else level

    def level_name(self, level: int) -> str:
        return f"{level}%" if self.course.in_percent else f"k = {level}"


def make_plan(experiment: Experiment, choices: Choices, alphabet: Alphabet | None = None) -> Plan:
    """Of the user's own `alphabet`, every letter takes part unless `choices` names a part of it."""
    course = COURSES[experiment]
    if not 0 <= choices.seed < SEEDS:
        raise BadInput(f"The seed must be from 0 to {SEEDS - 1:,}.")
    return Plan(
        experiment,
        _letters(choices, alphabet, course),
        _number("hidden neurons", choices.hidden, course.hidden, 1, limits.LAB_HIDDEN_NEURONS),
        _number("trials", choices.trials, course.trials, 1, limits.LAB_TRIALS),
        choices.noise or course.noise,
        choices.seed,
    )


def _letters(choices: Choices, own: Alphabet | None, course: Course) -> Alphabet:
    alphabet = own or course.alphabet()
    if choices.letters is not None:
        if choices.start is not None or choices.count is not None:
            raise BadInput("Give either the letters, or a start and a count.")
        return alphabet.named(choices.letters)
    usual = len(own) if own and choices.start is None else min(course.count, len(alphabet))
    count = _number("letters", choices.count, usual, 2, limits.LAB_LETTERS)
    return alphabet.in_a_row(choices.start or alphabet.names[0], count)


def _number(what: str, value: int | None, usual: int, least: int, most: int) -> int:
    if value is None:
        return usual
    if not least <= value <= most:
        kind = TooLarge if value > most else BadInput
        raise kind(f"The number of {what} must be from {least} to {most:,}.")
    return value
