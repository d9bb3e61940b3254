"""What recognition returns. These are the JSON answers too, field for field."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["network", "hamming", "rms"]


@dataclass(frozen=True)
class Alternative:
    label: str
    confidence: float


@dataclass(frozen=True)
class ModelId:
    name: str
    version: str


@dataclass(frozen=True)
class Neighbour:
    label: str
    distance: float
    prototype: int  # its place among the model's prototypes


@dataclass(frozen=True)
class Answer:
    label: str | None  # None only for a picture with no mark
    confidence: float
    known: bool
    reason: str | None  # why it is not known
    alternatives: list[Alternative]
    box: tuple[int, int, int, int] | None  # x, y, width, height in the upright picture
    model: ModelId


@dataclass(frozen=True)
class ExplainedAnswer(Answer):
    input: list[float]  # 256 numbers, row by row, as the network takes them
    outputs: list[float]  # the network's raw outputs for that input, in the order of the model's labels
    nearest: list[Neighbour]
