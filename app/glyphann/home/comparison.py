"""Two versions of a model side by side, on the samples that are there now."""

import math
from dataclasses import dataclass
from functools import partial

from glyphann.home import history
from glyphann.home.layout import Home
from glyphann.home.samples import Sample, list_samples
from glyphann.imaging.decode import read_file
from glyphann.imaging.sources import Entry
from glyphann.recognizer.answer import Answer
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
    samples = samples[:: math.ceil(len(samples) / MOST_SAMPLES)]
    one, other = (Recognizer(history.load_version(home, name, version), name) for version in (first, second))
    found = [
        Entry(sample.file, partial(read_file, home.samples_folder(name) / sample.file)) for sample in samples
    ]
    both = zip(samples, one.recognize_files(found, top=1), other.recognize_files(found, top=1), strict=True)
    answered = [
        Difference(sample.file, sample.label, (before.label, after.label))
        for sample, (_, before), (_, after) in both
        if isinstance(before, Answer) and isinstance(after, Answer)  # the contact sheet flags the unreadable
    ]
    wrong = [sum(sample.answers[side] != sample.label for sample in answered) for side in (0, 1)]
    differences = [sample for sample in answered if sample.answers[0] != sample.answers[1]]
    return Comparison(versions, len(answered), (wrong[0], wrong[1]), differences)
