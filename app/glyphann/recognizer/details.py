"""What a marks model stores beside its network."""

from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from glyphann.errors import BadInput, DamagedModel
from glyphann.imaging.framing import INPUTS, SIDE, Framing
from glyphann.network.model import Model


@dataclass(frozen=True, eq=False)
class Prototypes:
    """Typical pictures of each class: averages, or the samples themselves where a class is small."""

    pixels: np.ndarray  # (n, 16, 16) uint8, ink high
    classes: np.ndarray  # (n,) the place of each one's label, ascending


@dataclass(frozen=True)
class Calibration:
    temperature: Annotated[float, Meta(ge=1e-3, le=1e3)]  # confidence is the softmax of the outputs over this
    least_familiarity: float | None = None  # below this, a picture is unlike all that was taught


@dataclass(frozen=True, eq=False)
class Details:
    framing: Framing
    rotation: Annotated[float, Meta(ge=0, le=180)]  # degrees each way that training covered
    distortion: Annotated[float, Meta(ge=0, le=3)]
    choice: str  # the above in plain words
    calibration: Calibration
    prototypes: Prototypes
    settings: dict[str, Any] = field(default_factory=dict)  # those that the user gave


def details_of(model: Model, name: str = "This") -> Details:
    if model.kind != "marks":
        raise BadInput(
            f"{name} is a model for reading pages. Use `glyphann read` or POST /read with it, "
            "or choose a model of single marks, such as base, digits or letters."
        )
    details = model.details_as(Details)
    pixels, classes = details.prototypes.pixels, details.prototypes.classes
    shaped = classes.ndim == 1 and pixels.shape == (len(classes), SIDE, SIDE)
    typed = pixels.dtype == np.uint8 and classes.dtype == np.uint16
    if not (shaped and typed and (classes < len(model.labels)).all() and model.network.sizes[0] == INPUTS):
        raise DamagedModel(f"{name} has a network or prototypes of the wrong shape. Train it again.")
    return details
