"""From samples to a model and its report."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, replace

import numpy as np
from threadpoolctl import threadpool_limits

from glyphann.arrays import Ints, Pixels
from glyphann.errors import BadInput
from glyphann.imaging.sight import NO_MARK
from glyphann.network.layers import Network
from glyphann.network.model import Model, Origin, plain
from glyphann.progress import Progress, Step, portion, silent
from glyphann.recognizer.details import Calibration, Details, Prototypes, details_of
from glyphann.recognizer.templates import Templates
from glyphann.training.choosing import choose, in_words
from glyphann.training.corrections import continued, insisting
from glyphann.training.distortion import Distortion
from glyphann.training.holding_out import hold_out
from glyphann.training.lessons import Lesson, give
from glyphann.training.prototypes import prototypes_of
from glyphann.training.report import Report, Skipped
from glyphann.training.samples import LAYOUT, Sample, Samples, conflicts
from glyphann.training.settings import Settings
from glyphann.training.strangers import strangers

# Batches in one training, by the number of samples. More still helps a little; `effort` buys that.
STEPS = {15: 2500, 200: 6000, 1000: 7000, 8000: 9000, 60_000: 45_000}
FEW_CLASSES = 10  # past this, the steps grow with the fourth root of the number of classes
CONTINUING_STEPS = 1500
STRANGERS = 2000
TOO_NEAR = 0.1  # the share of them that is left out


def learn(
    samples: Samples,
    settings: Settings,
    *,
    parent: Model | None = None,
    insist: Collection[str] = (),
    progress: Progress = silent,
) -> tuple[Model, Report]:
    """Learn all the samples, from nothing or on top of all that `parent` knows.

    The files named in `insist` are corrections: the model is made to answer them with their labels.
    """
    rng = np.random.default_rng(settings.seed or 0)
    inherited = _inheritance(parent) if parent else None
    # A correction overrules other copies of its picture.
    corrected = {sample.scene.fingerprint: sample.label for sample in samples.items if sample.file in insist}
    items = [s for s in samples.items if corrected.get(s.scene.fingerprint, s.label) == s.label]
    _check_classes(items, samples.skipped, parent)
    with threadpool_limits(1):
        progress(Step("Choosing the framing", 0))
        if inherited:
            distortion = Distortion(inherited.framing, inherited.rotation, inherited.distortion)
        else:
            distortion = choose(items, settings, rng)
        items, masters, blanks = _framed(items, distortion)
        skipped = sorted(samples.skipped + blanks, key=lambda file: file.file)
        _check_classes(items, skipped, parent)
        counts = dict(sorted(Counter(sample.label for sample in items).items()))
        labels = tuple(dict.fromkeys((*(parent.labels if parent else ()), *counts)))
        places = {label: place for place, label in enumerate(labels)}
        classes = np.array([places[sample.label] for sample in items])
        prototypes = prototypes_of(masters, classes, distortion.framing, rng)
        known = _joined(inherited.prototypes, prototypes) if inherited else prototypes
        lesson = Lesson(
            masters, classes, len(labels), _strangers(masters, known, distortion, rng), distortion
        )
        given = {name: value for name, value in asdict(settings).items() if value is not None}
        details = Details(
            distortion.framing,
            distortion.rotation,
            distortion.strength,
            in_words(distortion),
            Calibration(1),
            known,
            given,
        )

        steps = _steps(len(items), len(labels), settings, continuing=parent is not None)

        def teach(part: Lesson, steps: int, start: Network | None, listener: Progress) -> Network:
            if parent and inherited:
                return continued(parent.network, inherited, part, steps, rng, listener)
            return give(part, settings, steps, start, rng, listener)

        check = hold_out(lesson, items, labels, details, teach, steps, rng, portion(progress, 0.05, 0.97))
        network = check.network
        details = replace(details, calibration=inherited.calibration if inherited else check.calibration)
        if chosen := [number for number, sample in enumerate(items) if sample.file in insist]:
            listener = portion(progress, 0.97, 1, "Learning the corrections")
            network = insisting(network, details, lesson, np.array(chosen), rng, listener)
    error = check.score.error if check.score and not parent else None
    origin = Origin(counts, error, parent.version if parent else None, parent.origin.note if parent else "")
    model = Model(network, "marks", labels, origin, plain(details))
    twice = [[sample.file for sample in group] for group in conflicts(samples.items)]
    return model, Report(
        model.version,
        network.sizes,
        counts,
        details.choice,
        check.method,
        check.score,
        check.suspects,
        skipped,
        twice,
    )


def _inheritance(parent: Model) -> Details:
    details = details_of(parent)
    if not len(details.prototypes.classes):
        raise BadInput(
            "An imported network carries no prototypes, so it cannot learn more without forgetting. "
            "Give samples of every class, and train a new model from them."
        )
    return details


def _check_classes(items: list[Sample], skipped: list[Skipped], parent: Model | None) -> None:
    labels = {sample.label for sample in items}
    if len(labels) >= (1 if parent else 2):
        return
    why = (
        f" {len(skipped)} file(s) were skipped, such as {skipped[0].file}: {skipped[0].reason}"
        if skipped
        else ""
    )
    if not labels:
        raise BadInput(f"There are no pictures to learn from.{why} {LAYOUT}")
    raise BadInput(
        f"Only the class {labels.pop()!r} has pictures, and a model needs two to tell apart.{why} {LAYOUT}"
    )


def _framed(items: list[Sample], distortion: Distortion) -> tuple[list[Sample], Pixels, list[Skipped]]:
    """The samples that hold a mark, their masters, and the blank ones."""
    sights = [sample.scene.sight(distortion.framing) for sample in items]
    pairs = list(zip(items, sights, strict=True))
    blanks = [Skipped(sample.file, NO_MARK) for sample, sight in pairs if sight is None]
    return (
        [sample for sample, sight in pairs if sight],
        np.array([sight.master for sight in sights if sight]),
        blanks,
    )


def _joined(first: Prototypes, second: Prototypes) -> Prototypes:
    classes: Ints = np.r_[first.classes, second.classes]
    order = classes.argsort(kind="stable")
    return Prototypes(np.r_[first.pixels, second.pixels][order], classes[order])


def _strangers(
    masters: Pixels, known: Prototypes, distortion: Distortion, rng: np.random.Generator
) -> Pixels:
    """Made-up marks, without the part of them that comes nearest to the classes: those may be members."""
    made = strangers(masters, distortion, STRANGERS, rng)
    templates = Templates(known, distortion.framing, distortion.rotation)
    distances = templates.rms(made).min(axis=1)
    return made.compress(distances >= np.quantile(distances, TOO_NEAR), axis=0)


def _steps(samples: int, classes: int, settings: Settings, *, continuing: bool) -> int:
    usual = np.exp(np.interp(np.log(samples), np.log(list(STEPS)), np.log(list(STEPS.values()))))
    usual *= max(classes / FEW_CLASSES, 1) ** 0.25
    return max(round((CONTINUING_STEPS if continuing else usual) * (settings.effort or 1)), 40)
