"""What the course expects, held against what a run measured."""

from dataclasses import dataclass
from typing import Literal

from glyphann.lab.experiments import STARTS, WIDEST_SEARCH, Results

Verdict = Literal["as expected", "against expectation", "too close to call"]
NEAR_POINTS = 2  # `fresh` beside `hamming`
CHANCE_POINTS = 10  # either side of the error of guessing


@dataclass(frozen=True)
class Finding:
    expectation: str
    verdict: Verdict
    evidence: str


def findings(results: Results) -> list[Finding]:
    if results.plan.experiment == "letters":
        return [_beats(results, "noisy", "clean", 5), _remembers(results), _near_hamming(results, (3, 4, 5))]
    found = [
        _beats(results, "net3", "net0", 20),
        _beats(results, "net3", "net0", 30),
        _beats(results, "net5", "net3", 30),
        _remembers(results),
        _near_hamming(results, (10, 20, 30)),
    ]
    return [*found, _at_chance(results)] if results.plan.noise == "flipped" else found


def fewest_hidden(results: Results) -> str:
    """What the search for the smallest network found, in words."""
    learned = next((size for size in results.search if size.learned), None)
    if learned is None:
        return f"No network of up to {WIDEST_SEARCH} hidden neurons learned the clean letters."
    words = f"Fewest hidden neurons that learn the clean letters: {learned.hidden}"
    return f"{words} (from {learned.learned} of {STARTS} random starts)."


def _beats(results: Results, better: str, worse: str, level: int) -> Finding:
    """Only intervals that do not overlap decide."""
    one, other = results.scores[better, level].error, results.scores[worse, level].error
    decided = one.high < other.low or other.high < one.low
    return Finding(
        f"{better} beats {worse} at {results.plan.level_name(level)}",
        _verdict(one.value < other.value) if decided else "too close to call",
        f"Their errors are {one.value:.1f}% and {other.value:.1f}%"
        + ("." if decided else ", and their intervals overlap."),
    )


def _remembers(results: Results) -> Finding:
    errors = {series.name: results.scores[series.name, 0].error.value for series in results.trained}
    wrong = ", ".join(f"{name} {error:.1f}%" for name, error in errors.items() if error)
    evidence = f"Errors without noise: {wrong}." if wrong else "None makes a mistake without noise."
    return Finding("Every network knows the clean letters", _verdict(not wrong), evidence)


def _near_hamming(results: Results, levels: tuple[int, ...]) -> Finding:
    scores, name = results.scores, results.plan.level_name
    gaps = {
        level: scores["fresh", level].error.value - scores["hamming", level].error.value for level in levels
    }
    listed = ", ".join(f"{gap:+z.1f} at {name(level)}" for level, gap in gaps.items())
    return Finding(
        f"fresh is at most {NEAR_POINTS} points behind hamming",
        _verdict(max(gaps.values()) <= NEAR_POINTS),
        f"Its error less hamming's: {listed}.",
    )


def _at_chance(results: Results) -> Finding:
    chance = results.plan.chance_error
    errors = [results.scores[series.name, 50].error.value for series in results.series]
    evidence = f"Errors run from {min(errors):.1f}% to {max(errors):.1f}%, and guessing gives {chance:.1f}%."
    if max(errors) > chance + NEAR_POINTS:
        evidence += (
            " Worse than guessing is real: the number of flips is exact, so the right letter is always half"
            " the pixels away, and some other letter is nearly always closer."
        )
    near = all(abs(error - chance) <= CHANCE_POINTS for error in errors)
    return Finding(
        f"Every series is within {CHANCE_POINTS} points of chance at 50%", _verdict(near), evidence
    )


def _verdict(holds: bool) -> Verdict:
    return "as expected" if holds else "against expectation"
