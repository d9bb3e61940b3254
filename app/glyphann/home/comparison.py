"""Two versions of a model side by side, on the samples that are there now."""

import math
from contextlib import suppress
from dataclasses import dataclass

from glyphann.errors import GlyphannError
from glyphann.home import history
from glyphann.home.layout import Home
from glyphann.home.samples import Sample, list_samples
from glyphann.imaging.sight import Scene
from glyphann.recognizer.recognizer import Recognizer

MOST_SAMPLES = 500  # spread evenly over the classes; enough to show a change, and seconds even for photos


@dataclass(frozen=True)
class Difference(Sample):
    answers: tuple[str | None, str | None]


@dataclass(frozen=True)
class Comparison:
    versions: tuple[history.Version, history.Version]
    compared: int  # samples shown to both
    wrong: tuple[int, int]
    differences: list[Difference]


def compare(home: Home, name: str, first: str, second: str) -> Comparison:
    versions = history.find_version(home, name, first), history.find_version(home, name, second)
    samples = list_samples(home, name)
    if not samples:
        return Comparison(versions, 0, (0, 0), [])
    one, other = (Recognizer(history.load_version(home, name, version), name) for version in (first, second))
    answered = []
    for sample in samples[:: math.ceil(len(samples) / MOST_SAMPLES)]:
        with suppress(GlyphannError):  # the contact sheet flags an unreadable sample
            scene = Scene(home.samples_folder(name) / sample.file)
            answered.append(Difference(sample.file, sample.label, (_label(one, scene), _label(other, scene))))
    wrong = [sum(sample.answers[side] != sample.label for sample in answered) for side in (0, 1)]
    differences = [sample for sample in answered if sample.answers[0] != sample.answers[1]]
    return Comparison(versions, len(answered), (wrong[0], wrong[1]), differences)


def _label(recognizer: Recognizer, scene: Scene) -> str | None:
    return recognizer.answer(scene.sight(recognizer.framing), top=1).label
