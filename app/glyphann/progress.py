"""How long work tells its caller where it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Step:
    stage: str  # in plain words: "Reading pictures"
    done: float  # the share of the whole work, 0 to 1
    loss: float | None = None


# A listener may raise, which stops the work: that is how a job is cancelled.
Progress = Callable[[Step], None]


def silent(step: Step) -> None:
    """The listener of a caller that does not care."""


def portion(progress: Progress, start: float, end: float, stage: str | None = None) -> Progress:
    """A listener for the part of the work that runs from `start` to `end` of the whole."""

    def listen(step: Step) -> None:
        progress(replace(step, stage=stage or step.stage, done=start + (end - start) * step.done))

    return listen
