"""From a master to the network's verdict. Training holds samples out through this too."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.imaging.framing import inputs, reduced
from glyphann.imaging.warps import views
from glyphann.network.layers import Network
from glyphann.recognizer.details import Details
from glyphann.recognizer.templates import Templates

CLEAR_LEAD = 4.0  # a first look that leads by this much needs no second
STRONGEST = 8.0  # a stronger output is no better sign; far from all samples, a network can give any
STRANGENESS = 40.0  # its weight against the strongest output; the two then vary equally within a class
FEW = 32  # more pictures than this are bulk work, for which NumPy is far quicker than libfann
RUN = 256  # masters scored at once


@dataclass(frozen=True, eq=False)
class Scores:
    inputs: Floats  # (n, 256) of the first look
    outputs: Floats  # (n, classes) for those inputs, in float64
    averaged: Floats  # over all looks
    familiarities: Floats  # (n,) high for a picture that is like those taught


class Scorer:
    def __init__(
        self, network: Network, details: Details, run_one: Callable[[Floats], Floats] | None = None
    ) -> None:
        """`run_one` takes the first look at each of a few pictures. All else goes through NumPy at once."""
        self.templates = Templates(details.prototypes, details.framing, details.rotation)
        self._network, self._run_one, self._framing = network.precise(), run_one, details.framing
        # A network that was not trained on distorted pictures is asked only about the picture itself.
        self._views = views(details.rotation) if details.distortion and network.sizes[-1] > 1 else None

    def score(self, masters: Pixels) -> Scores:
        """For up to RUN masters."""
        first = inputs(reduced(masters), self._framing)
        one_by_one = self._run_one if len(first) <= FEW else None
        outputs = np.array([one_by_one(row) for row in first]) if one_by_one else self._network.run(first)
        averaged, ranked = outputs, np.sort(outputs)
        strongest = ranked[:, -1]
        if self._views and len(unclear := (strongest - ranked[:, -2] < CLEAR_LEAD).nonzero()[0]):
            rows = self._views.of_all(masters[unclear])
            if self._framing == "whole":  # light on dark must mean the same as dark on light
                rows = np.hstack([rows, 255 - rows])
            further = self._network.run(inputs(rows, self._framing))
            averaged = outputs.copy()
            averaged[unclear] = (outputs[unclear] + further.sum(axis=1)) / (1 + rows.shape[1])
            strongest = averaged.max(axis=1)
        strangeness = self.templates.strangeness(first, averaged.argmax(axis=1))
        return Scores(first, outputs, averaged, np.minimum(strongest, STRONGEST) - STRANGENESS * strangeness)
