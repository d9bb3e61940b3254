"""A model and a picture give an answer."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, get_args

import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.errors import BadInput, GlyphannError
from glyphann.imaging.batch import each_picture
from glyphann.imaging.decode import Picture, Source
from glyphann.imaging.sight import NO_MARK, Sight, look
from glyphann.imaging.sources import Entry
from glyphann.network import libfann
from glyphann.network.layers import softmax
from glyphann.network.model import Model
from glyphann.progress import Progress, silent
from glyphann.recognizer.answer import Alternative, Answer, ExplainedAnswer, Method, ModelId, Neighbour
from glyphann.recognizer.details import details_of
from glyphann.recognizer.scoring import RUN, Scorer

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
        self._blank = Answer(None, 0.0, False, NO_MARK, [], None, self.id)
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
        sight = look(source, self.framing)
        return self.answers([sight], top=top, only=only, method=method, explain=explain)[0]

    def recognize_files(
        self, found: Sequence[Entry], progress: Progress = silent, **options: Any
    ) -> Iterator[tuple[Entry, Answer | GlyphannError]]:
        """Each file in order, with its answer or why it has none. The options are those of `recognize`."""
        seen = each_picture(found, partial(look, framing=self.framing), progress)
        while run := list(islice(seen, RUN)):
            answers = iter(
                self.answers([sight for _, sight in run if not isinstance(sight, GlyphannError)], **options)
            )
            yield from (
                (entry, sight if isinstance(sight, GlyphannError) else next(answers)) for entry, sight in run
            )

    def answers(
        self,
        sights: Sequence[Sight | None],
        *,
        top: int = 3,
        only: Collection[str] | None = None,
        method: Method = "network",
        explain: bool = False,
    ) -> list[Answer]:
        """The answers for pictures that are already framed in this model's way."""
        self._check(top, method)
        places = self._allowed(only) if only else None
        answers = [self._blank] * len(sights)
        marked = [(number, sight) for number, sight in enumerate(sights) if sight]
        if not marked:
            return answers
        masters = np.array([sight.master for _, sight in marked])
        scores = self._scorer.score(masters)
        distances = self._distances(masters, method) if explain or method != "network" else None
        if distances is not None and method != "network":
            logits = self._match(distances)
        else:
            logits = scores.averaged / self._calibration.temperature
        labels = [self.labels[place] for place in places] if places else self.labels
        shares = softmax(logits[:, places] if places else logits)
        ranks = (-shares).argsort(kind="stable")[:, : top + 1].tolist()
        for row, (number, sight) in enumerate(marked):
            best = [Alternative(labels[i], round(shares.item(row, i), 4)) for i in ranks[row]]
            reason = self._doubt(best, scores.familiarities.item(row))
            fields = (
                best[0].label,
                best[0].confidence,
                reason is None,
                reason,
                best[1:top],
                sight.box,
                self.id,
            )
            if explain and distances is not None:
                shown = (
                    scores.inputs[row].tolist(),
                    scores.outputs[row].round(9).tolist(),
                    self._nearest(distances[row]),
                )
                answers[number] = ExplainedAnswer(*fields, *shown)
            else:
                answers[number] = Answer(*fields)
        return answers

    def _doubt(self, best: list[Alternative], familiarity: float) -> str | None:
        least = self._calibration.least_familiarity
        if least is not None and familiarity < least:
            return UNFAMILIAR
        if len(best) > 1 and best[0].confidence < TOO_CLOSE * best[1].confidence:
            return f"{best[0].label!r} and {best[1].label!r} are too close to call."
        return None

    def _nearest(self, distances: Floats) -> list[Neighbour]:
        return [
            Neighbour(self.labels[self.prototypes.classes[i]], round(distances.item(i), 4), i)
            for i in distances.argsort(kind="stable")[:NEIGHBOURS].tolist()
        ]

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

    def _distances(self, masters: Pixels, method: Method) -> Floats:
        templates = self._scorer.templates
        return templates.hamming(masters) if method == "hamming" else templates.rms(masters)

    def _match(self, distances: Floats) -> Floats:
        """Logits (pictures, classes), from each class's nearest prototype."""
        nearest = np.full((len(self.labels), len(distances)), np.inf)
        np.minimum.at(nearest, self._scorer.templates.classes, distances.T)
        logits: Floats = -MATCH_SHARPNESS * nearest / (nearest.min(axis=0) + 1e-3)
        return logits.T
