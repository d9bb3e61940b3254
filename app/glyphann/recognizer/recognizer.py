"""A model and a picture give an answer."""

import unicodedata
from collections.abc import Collection
from typing import get_args

import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.errors import BadInput
from glyphann.imaging.decode import Picture, Source
from glyphann.imaging.sight import NO_MARK, Sight, look
from glyphann.network import libfann
from glyphann.network.layers import softmax
from glyphann.network.model import Model
from glyphann.recognizer.answer import Alternative, Answer, ExplainedAnswer, Method, ModelId, Neighbour
from glyphann.recognizer.details import details_of
from glyphann.recognizer.scoring import Scorer

METHODS = get_args(Method)
UNFAMILIAR = "The picture is unlike all that the model was taught."
TOO_CLOSE = 1.25  # the winner must be this many times likelier than the runner-up
MATCH_SHARPNESS = 20  # a template's confidence falls by e for each 5% that it is farther than the nearest
NEIGHBOURS = 5


class Recognizer:
    """Safe to share between threads."""

    def __init__(self, model: Model, name: str) -> None:
        details = details_of(model, name)
        self.model, self.labels, self.id = model, model.labels, ModelId(name, model.version)
        self.framing, self.prototypes = details.framing, details.prototypes
        self._calibration = details.calibration
        self._scorer = Scorer(model.network, details, libfann.runner(model.network))
        self._places = {label: place for place, label in enumerate(self.labels)}

    def recognize(
        self,
        source: Source | Picture,
        *,
        top: int = 3,
        only: Collection[str] | None = None,
        method: Method = "network",
        explain: bool = False,
    ) -> Answer:
        """The answer for a path, bytes, a Pillow image or an array.

        `top` counts the label with its alternatives, and `only` names the labels that may be answered.
        """
        return self.answer(look(source, self.framing), top=top, only=only, method=method, explain=explain)

    def answer(
        self,
        sight: Sight | None,
        *,
        top: int = 3,
        only: Collection[str] | None = None,
        method: Method = "network",
        explain: bool = False,
    ) -> Answer:
        """The answer for a picture that is already framed in this model's way."""
        self._check(top, method)
        places = self._allowed(only) if only else range(len(self.labels))
        if sight is None:
            return Answer(None, 0.0, False, NO_MARK, [], None, self.id)
        scores = self._scorer.score(sight.master)
        if method == "network":
            logits = scores.averaged / self._calibration.temperature
        else:
            logits = self._match(sight.master, method)
        shares = softmax(logits[places] if only else logits)
        best = [(self.labels[places[i]], shares.item(i)) for i in (-shares).argsort(kind="stable")[: top + 1]]
        least = self._calibration.least_familiarity
        reason = None
        if least is not None and scores.familiarity < least:
            reason = UNFAMILIAR
        elif len(best) > 1 and best[0][1] < TOO_CLOSE * best[1][1]:
            reason = f"{best[0][0]!r} and {best[1][0]!r} are too close to call."
        others = [Alternative(label, round(share, 4)) for label, share in best[1:top]]
        fields = (best[0][0], round(best[0][1], 4), reason is None, reason, others, sight.box, self.id)
        if not explain:
            return Answer(*fields)
        distances = self._distances(sight.master, method)
        nearest = [
            Neighbour(self.labels[self.prototypes.classes[i]], round(distances.item(i), 4), i)
            for i in distances.argsort(kind="stable")[:NEIGHBOURS].tolist()
        ]
        return ExplainedAnswer(*fields, scores.input.tolist(), scores.outputs.tolist(), nearest)

    def _check(self, top: int, method: Method) -> None:
        if top < 1:
            raise BadInput(f"top is {top}, but must be 1 or more.")
        if method not in METHODS:
            raise BadInput(f"There is no method {method!r}. Use one of: {', '.join(METHODS)}.")
        if method != "network" and not len(self.prototypes.classes):
            raise BadInput(f"{self.id.name} was imported and has no prototypes. Use the method network.")

    def _allowed(self, only: Collection[str]) -> list[int]:
        labels = {
            unicodedata.normalize("NFC", label) for label in ([only] if isinstance(only, str) else only)
        }
        if strangers := sorted(labels - self._places.keys()):
            shown = ", ".join(self.labels[:40]) + (", ..." if len(self.labels) > 40 else "")
            raise BadInput(f"{self.id.name} has no label {strangers[0]!r}. Its labels are: {shown}")
        return sorted(self._places[label] for label in labels)

    def _distances(self, master: Pixels, method: Method) -> Floats:
        templates = self._scorer.templates
        return templates.hamming(master) if method == "hamming" else templates.rms(master)

    def _match(self, master: Pixels, method: Method) -> Floats:
        """Logits by class, from each class's nearest prototype."""
        distances = self._distances(master, method)
        nearest = np.full(len(self.labels), 2 * distances.max() + 1, np.float64)
        np.minimum.at(nearest, self._scorer.templates.classes, distances)
        logits: Floats = -MATCH_SHARPNESS * nearest / (nearest.min() + 1e-3)
        return logits
