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

CLEAR_LEAD = 3.0  # a first look that leads by this much (odds of 20 to 1) needs no second
DISTANCE_WEIGHT = 30.0  # of the nearest prototype's RMS distance, against the strongest output


@dataclass(frozen=True, eq=False)
class Scores:
    input: Floats  # (256,) of the first look
    outputs: Floats  # for that input
    averaged: Floats  # over all looks
    familiarity: float  # high for a picture that is like those taught


class Scorer:
    def __init__(
        self, network: Network, details: Details, run: Callable[[Floats], Floats] | None = None
    ) -> None:
        """`run` takes the first look at each picture; further looks go through NumPy in one batch."""
        self.templates = Templates(details.prototypes, details.framing, details.rotation)
        self._network, self._run, self._framing = network, run or network.run, details.framing
        # A network that was not trained on distorted pictures is asked only about the picture itself.
        self._views = views(details.rotation) if details.distortion else None

    def first_looks(self, masters: Pixels) -> Floats:
        """The outputs (n, classes) for many masters at once."""
        runs = [masters[start : start + 4096] for start in range(0, len(masters), 4096)]
        return np.concatenate([self._network.run(inputs(reduced(run), self._framing)) for run in runs])

    def score(self, master: Pixels) -> Scores:
        first = inputs(reduced(master[None]), self._framing)[0]
        outputs = averaged = self._run(first)
        ranked = np.sort(outputs)
        if self._views and len(ranked) > 1 and ranked[-1] - ranked[-2] < CLEAR_LEAD:
            rows = self._views.of_one(master)
            if self._framing == "whole":  # light on dark must mean the same as dark on light
                rows = np.concatenate([rows, 255 - rows])
            further = self._network.run(inputs(rows, self._framing))
            averaged = (outputs + further.sum(axis=0)) / (1 + len(further))
        best = averaged.argmax()
        distances = self.templates.rms(master)[self.templates.classes == best]
        familiarity = float(averaged[best]) - DISTANCE_WEIGHT * float(distances.min(initial=1))
        return Scores(first, outputs, averaged, familiarity)
