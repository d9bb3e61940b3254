"""What a pages model holds beside its network."""

import zlib
from dataclasses import dataclass

import numpy as np

from glyphann.errors import BadInput, DamagedModel
from glyphann.network.layers import Relu
from glyphann.network.model import Model
from glyphann.pages.drawing import SIDE
from glyphann.pages.specimens import NOT_A_GLYPH, SPECK
from glyphann.pages.vocabulary import Vocabulary

GEOMETRY = 1  # the way of drawing a glyph, in drawing.py; a network understands only the one that it learned


@dataclass(frozen=True, eq=False)
class Bank:
    """Some of the lessons that made a model. Going over them again keeps it from forgetting."""

    pixels: np.ndarray  # deflated; sixteen greys
    classes: np.ndarray

    @classmethod
    def of(cls, inputs: np.ndarray, classes: np.ndarray) -> "Bank":
        greys = ((inputs.astype(np.uint16) + 8) // 17).astype(np.uint8)
        return cls(np.frombuffer(zlib.compress(greys.tobytes(), 9), np.uint8), classes.astype("<u2"))

    def inputs(self) -> np.ndarray:
        return np.frombuffer(zlib.decompress(self.pixels.tobytes()), np.uint8).reshape(
            -1, SIDE * SIDE
        ) * np.uint8(17)


@dataclass(frozen=True, eq=False)
class Details:
    geometry: int
    vocabulary: Vocabulary
    bank: Bank


def open_model(model: Model, name: str) -> tuple[Relu, Details]:
    """The weights and details of a model, once it is known to be one that reads pages."""
    if model.kind != "pages":
        raise BadInput(
            f"The model {name!r} recognises single marks, and cannot read pages. Use `glyphann recognize` "
            "or /recognize with it; or read with `print`, `print-cyrillic` or a model from `train --pages`."
        )
    weights, details = Relu.of(model.network), model.details_as(Details)
    if details.geometry != GEOMETRY:
        raise DamagedModel(f"The model {name!r} was made by another release of Glyphann. Train it again.")
    if not weights or len(weights.hidden) != SIDE * SIDE or model.labels[:2] != (NOT_A_GLYPH, SPECK):
        raise DamagedModel(f"The model {name!r} does not have a page reader's network. Train it again.")
    details.vocabulary.check()
    return weights, details
