"""Storing uploads as samples. Each is named by its content, since phones call them all image.jpg."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from glyphann.errors import BadInput, GlyphannError
from glyphann.home import disk, trash
from glyphann.home.layout import Home
from glyphann.home.models import open_to_samples
from glyphann.home.pictures import ending, storable
from glyphann.home.samples import CORRECTION, Sample, class_folders, is_correction, make_class, sample_path
from glyphann.imaging.batch import each_picture
from glyphann.imaging.decode import open_image, read_file
from glyphann.imaging.mark import Box
from glyphann.imaging.sources import Entry, by_class, entries, is_litter
from glyphann.labels import clean_label, label_of
from glyphann.training.report import Skipped

NAMES = "names.json"  # beside files that go to a job: the client's name for each
STORED_AT_ONCE = 50  # pictures under one hold of the lock, so that other edits get their turn


@dataclass(frozen=True)
class Added:
    samples: list[Sample] = field(default_factory=list)  # a picture that was there already is listed too
    skipped: list[Skipped] = field(default_factory=list)


def unpack(files: Iterable[tuple[str, Path]]) -> list[Entry]:
    """The files of an upload, given with their names: each zip's contents, and the others as they are."""
    found: list[Entry] = []
    for name, path in files:
        if not any(is_litter(part) for part in name.split("/") if part.strip(".")):
            inside = entries(path)
            whole = len(inside) == 1 and inside[0].name == path.name
            found += [Entry(name or "picture", inside[0].read)] if whole else inside
    return found


def add_samples(
    home: Home, name: str, found: Sequence[Entry], *, label: str | None, crops: Sequence[Box] = ()
) -> Added:
    """Into the class `label`, or with none, each into the class that its folder names."""
    if crops and len(found) != 1:
        raise BadInput(f"Crops apply to one picture, and {len(found)} came. Send them one at a time.")
    if len(found) == 1 and label is not None:
        open_image(found[0].read())  # so that a lone picture past a limit gets that error, with its status
    if label is None:
        inside, outside = by_class(found, known=list(class_folders(home, name)))
    else:
        inside, outside = [(clean_label(label), entry) for entry in found], []
    added = Added(
        skipped=[Skipped(e.name, "It is in no class folder, and no label is given.") for e in outside]
    )
    for ready in prepared(inside, added.skipped, crops):
        with open_to_samples(home, name):
            folders = {label: make_class(home, name, label) for label in {label for label, _, _ in ready}}
            added.samples.extend(store([sample_file(folders[label], picture) for label, _, picture in ready]))
    if not added.samples:
        first = f"{added.skipped[0].file}: {added.skipped[0].reason}" if added.skipped else "No picture came."
        raise BadInput(f"Nothing was added. {first}")
    return added


def add_correction(home: Home, name: str, label: str, data: bytes) -> Sample:
    """Store a picture that must be answered `label`. What was said of it before goes to the trash."""
    [picture] = storable(data)
    with open_to_samples(home, name):
        [sample] = store([sample_file(make_class(home, name, label), picture, correction=True)])
        root, plain = home.samples_folder(name), _file_name(picture)
        copies = [*root.glob(f"*/{plain}"), *root.glob(f"*/{CORRECTION}{plain}")]
        if earlier := [path for path in copies if path != root / sample.file]:
            trash.discard(home, name, earlier, "samples")
    return sample


def crop_sample(home: Home, name: str, file: str, crops: Sequence[Box]) -> Added:
    """Replace a sample with crops of it. The whole picture goes to the trash."""
    path = sample_path(home, name, file)
    pictures = storable(read_file(path), crops)
    with open_to_samples(home, name):
        folder = make_class(home, name, label_of(file.partition("/")[0]))
        samples = store(
            [sample_file(folder, picture, correction=is_correction(file)) for picture in pictures]
        )
        if file not in (sample.file for sample in samples):
            trash.discard(home, name, [sample_path(home, name, file)], "samples")
    return Added(samples)


def prepared(
    labelled: Sequence[tuple[str, Entry]], skipped: list[Skipped], crops: Sequence[Box] = ()
) -> Iterator[list[tuple[str, Entry, bytes]]]:
    """The files as they are to be stored, some at a time. One that cannot be is added to `skipped`."""
    results = each_picture([entry for _, entry in labelled], partial(storable, crops=crops))
    ready: list[tuple[str, Entry, bytes]] = []
    for (label, _), (entry, result) in zip(labelled, results, strict=True):
        if isinstance(result, GlyphannError):
            skipped.append(Skipped(entry.name, str(result)))
        else:
            ready += [(label, entry, picture) for picture in result]
        if len(ready) >= STORED_AT_ONCE:
            yield ready
            ready = []
    if ready:
        yield ready


def sample_file(folder: Path, picture: bytes, *, correction: bool = False) -> tuple[Path, bytes]:
    return folder / (CORRECTION * correction + _file_name(picture)), picture


def store(files: Sequence[tuple[Path, bytes]]) -> list[Sample]:
    """They are on the disk when this returns."""
    disk.write_all((path, partial(bytes, picture)) for path, picture in files)
    return [Sample(f"{path.parent.name}/{path.name}", label_of(path.parent.name)) for path, _ in files]


def _file_name(picture: bytes) -> str:
    return f"{hashlib.sha256(picture).hexdigest()[:16]}.{ending(picture)}"
