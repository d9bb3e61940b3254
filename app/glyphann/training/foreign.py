"""Networks from other FANN programs, and samples for them."""

from collections.abc import Iterator, Sequence

import numpy as np

from glyphann.errors import BadInput, DamagedModel
from glyphann.imaging.framing import INPUTS, SIDE, Framing, inputs, reduced
from glyphann.labels import clean_label
from glyphann.network.ann import parse_ann
from glyphann.network.model import Model, Origin, plain
from glyphann.recognizer.details import Calibration, Details, Prototypes
from glyphann.training.choosing import WORDS
from glyphann.training.samples import Sample

TEMPERATURE = 0.15  # makes outputs of 1 and 0 into near certainty; there are no samples to calibrate on


def imported(data: bytes, name: str, labels: Sequence[str], *, inverted: bool) -> Model:
    """A model around a bare FANN network that takes a 16x16 grey picture, row by row, from 0 to 1."""
    try:
        network = parse_ann(data)
    except DamagedModel as error:
        raise DamagedModel(f"{name} cannot be imported: {error}.") from None
    takes, *_, outputs = network.sizes
    if takes != INPUTS:
        raise BadInput(f"{name} takes {takes} inputs. Only a network of {INPUTS} (16x16) can be imported.")
    cleaned = tuple(map(clean_label, labels))
    if not len(cleaned) == len(set(cleaned)) == outputs:
        raise BadInput(f"{name} has {outputs} outputs. Give as many different labels, in their order.")
    framing: Framing = "plain-inverted" if inverted else "plain"
    none = Prototypes(np.zeros((0, SIDE, SIDE), np.uint8), np.zeros(0, np.uint16))
    details = Details(
        framing, 0, 0, f"{WORDS[framing]}.", Calibration(TEMPERATURE), none, {"framing": framing}
    )
    return Model(
        network, "marks", cleaned, Origin(note="Imported from another FANN program."), plain(details)
    )


def training_file(samples: Sequence[Sample], labels: Sequence[str], framing: Framing) -> Iterator[bytes]:
    """The lines of a FANN training file, with one output for each of `labels`. Blank samples are left out."""
    seen = [(sample.label, sight) for sample in samples if (sight := sample.scene.sight(framing))]
    yield b"%d %d %d\n" % (len(seen), INPUTS, len(labels))
    numbers = b" ".join([b"%.6g"] * INPUTS) + b"\n"
    for label, sight in seen:
        yield numbers % tuple(inputs(reduced(sight.master[None]), framing)[0].tolist())
        yield b" ".join(b"1" if label == other else b"0" for other in labels) + b"\n"
