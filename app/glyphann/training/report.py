"""How good a model is. These are the JSON reports too, field for field."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """One picture's label, and what it was answered."""

    file: str
    label: str
    answer: str | None  # None where no mark was found
    confidence: float


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True)
class ClassScore:
    label: str
    total: int
    wrong: int


@dataclass(frozen=True)
class Confusion:
    label: str
    answer: str | None
    count: int


@dataclass(frozen=True)
class Score:
    total: int
    wrong: int
    error: float  # 0 to 1
    classes: list[ClassScore]
    confusions: list[Confusion]  # commonest first
    mistakes: list[Verdict]  # most confident first


@dataclass(frozen=True)
class Evaluation(Score):
    """A model's score on a separate set of class folders."""

    model: str
    method: str
    not_known: int  # answers with `known` false
    skipped: list[Skipped]


@dataclass(frozen=True)
class Report:
    """What one training did."""

    version: str
    sizes: tuple[int, ...]  # of the network's layers
    samples: dict[str, int]  # by label
    choice: str  # the framing and distortion, in plain words
    checked_by: str  # how samples were held out, in plain words
    held_out: Score | None  # None where there are too few samples to hold any out
    suspects: list[Verdict]  # the samples most likely mislabelled, likeliest first
    skipped: list[Skipped]
    conflicts: list[list[str]]  # the files of each picture that is in several classes


def score(verdicts: Sequence[Verdict]) -> Score:
    mistakes = sorted((v for v in verdicts if v.answer != v.label), key=lambda v: -v.confidence)
    totals, wrong = Counter(v.label for v in verdicts), Counter(v.label for v in mistakes)
    pairs = Counter((v.label, v.answer) for v in mistakes)
    return Score(
        total=len(verdicts),
        wrong=len(mistakes),
        error=len(mistakes) / max(len(verdicts), 1),
        classes=[ClassScore(label, total, wrong[label]) for label, total in sorted(totals.items())],
        confusions=[Confusion(*pair, count) for pair, count in pairs.most_common()],
        mistakes=mistakes,
    )
