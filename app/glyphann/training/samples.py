"""Reading class folders into samples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from glyphann import limits
from glyphann.errors import BadInput, GlyphannError, TooLarge
from glyphann.imaging.batch import each_picture
from glyphann.imaging.sight import Scene
from glyphann.imaging.sources import Entry, by_class
from glyphann.progress import Progress, silent
from glyphann.training.report import Skipped

LAYOUT = "Put the pictures of each class in a folder named for it, such as circle/ and square/."


@dataclass(frozen=True, eq=False)
class Sample:
    file: str
    label: str
    scene: Scene


@dataclass(frozen=True, eq=False)
class Samples:
    items: list[Sample]  # in order of file name, so that a folder and its zip train alike
    skipped: list[Skipped]


def labelled(
    found: Sequence[Entry], known: Sequence[str] = ()
) -> tuple[list[tuple[str, Entry]], list[Skipped]]:
    """The files within class folders, each with its label, and those outside."""
    inside, outside = by_class(found, known=known)
    if not inside:
        what = f"{len(outside)} file(s), but no class folders" if outside else "no pictures"
        raise BadInput(f"The samples hold {what}. {LAYOUT}")
    if len({label for label, _ in inside}) > limits.CLASSES:
        raise TooLarge(f"The samples have over {limits.CLASSES:,} classes. Split them among several models.")
    inside.sort(key=lambda pair: pair[1].name)
    return inside, [Skipped(entry.name, "It is not in a class folder.") for entry in outside]


def load_samples(
    found: Sequence[Entry], progress: Progress = silent, *, known: Sequence[str] = ()
) -> Samples:
    """`known` are labels that a lone top folder may stand for, so that it is not taken for a wrapper."""
    inside, skipped = labelled(found, known)
    items = []
    results = each_picture([entry for _, entry in inside], _condensed, progress)
    for (label, _), (entry, scene) in zip(inside, results, strict=True):
        if isinstance(scene, GlyphannError):
            skipped.append(Skipped(entry.name, str(scene)))
        else:
            items.append(Sample(entry.name, label, scene))
    return Samples(items, skipped)


def conflicts(items: Sequence[Sample]) -> list[list[Sample]]:
    """The copies of each picture that is in more than one class."""
    copies = defaultdict(list)
    for sample in items:
        copies[sample.scene.fingerprint].append(sample)
    return [group for group in copies.values() if len({sample.label for sample in group}) > 1]


def _condensed(data: bytes) -> Scene:
    scene = Scene(data)
    scene.condense()
    return scene
