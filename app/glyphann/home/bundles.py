"""A model with its samples as one zip, to move it to another home."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from glyphann import limits
from glyphann.errors import BadInput, Conflict, TooLarge
from glyphann.files import make_folder
from glyphann.home import history, models
from glyphann.home.layout import Home, clean_name
from glyphann.home.records import decode_record, encode_record
from glyphann.home.samples import Sample, class_folders, is_correction, list_samples
from glyphann.home.staging import staging
from glyphann.home.uploads import prepared, sample_file, store
from glyphann.imaging.sources import Entry, entries, is_zip
from glyphann.labels import clean_label, folder_name, label_of
from glyphann.network.model import Model, parse_model, read_model_file
from glyphann.recognizer.details import details_of
from glyphann.training.report import Skipped

MANIFEST, MODEL, FOUNDATION, SAMPLES = "glyphann.json", "model.ann", "foundation.ann", "samples"


@dataclass(frozen=True)
class Manifest:
    name: str
    classes: list[str]  # the empty ones too
    model: str | None  # its file in the zip; None if it is not trained yet
    foundation: str | None  # the file of the model that a retrain continues from


@dataclass(frozen=True)
class Imported:
    name: str
    version: str | None
    samples: int
    skipped: list[Skipped]


def export_bundle(home: Home, name: str, file: IO[bytes]) -> None:
    name = models.require(home, name)
    with models.open_to_samples(home, name), zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        model = history.current_model(home, name)
        foundation = history.foundation_of(home, name, model) if model else None
        base = None if foundation is None else MODEL if foundation is model else FOUNDATION
        manifest = Manifest(name, list(class_folders(home, name)), MODEL if model else None, base)
        archive.writestr(MANIFEST, encode_record(manifest))
        for member, held in {manifest.model: model, base: foundation}.items():
            if member and held:
                archive.writestr(member, held.data, zipfile.ZIP_DEFLATED)
        for sample in list_samples(home, name):
            archive.write(home.samples_folder(name) / sample.file, f"{SAMPLES}/{sample.file}")


def import_bundle(home: Home, path: Path, name: str | None, *, replace: bool) -> Imported:
    """An exported zip, or a lone .ann file. Nothing in the home changes until all of it has been read."""
    with path.open("rb") as file:
        zipped = is_zip(file.read(4))
    if zipped:
        found = _unwrapped(entries(path))
        manifest = _manifest(found[MANIFEST])
        model, foundation = (_model_in(found, member) for member in (manifest.model, manifest.foundation))
    else:
        found, manifest = {}, Manifest("", [], None, None)
        model = foundation = _checked(read_model_file(path), "The uploaded file")
    if not (name or manifest.name):
        raise BadInput("An .ann file does not say what it is called. Give a name in `model`.")
    name = clean_name(name or manifest.name)
    with staging(home) as draft:
        count, skipped = _store_samples(draft / SAMPLES, found, manifest.classes)
        models.install(home, name, draft / SAMPLES, model, foundation, replace=replace)
    return Imported(name, model.version if model else None, count, skipped)


def _unwrapped(found: Sequence[Entry]) -> dict[str, Entry]:
    """By path from the manifest's folder, which is one down where a bundle was unzipped and zipped again."""
    manifests = [entry.name for entry in found if entry.name.rpartition("/")[2] == MANIFEST]
    if not manifests:
        raise BadInput(
            f"The zip has no {MANIFEST}, so it is not an exported model. "
            "To add a zip of class folders, send it to /admin/samples."
        )
    prefix = min(manifests, key=len).removesuffix(MANIFEST)
    return {entry.name.removeprefix(prefix): entry for entry in found if entry.name.startswith(prefix)}


def _manifest(entry: Entry) -> Manifest:
    try:
        return decode_record(entry.read(), Manifest, MANIFEST)
    except Conflict as error:
        raise BadInput(str(error)) from None


def _model_in(found: dict[str, Entry], member: str | None) -> Model | None:
    if member is None:
        return None
    if member not in found:
        raise BadInput(f"The zip lacks its {member[:80]}. Export the model again.")
    return _checked(found[member].read(), member)


def _checked(data: bytes, name: str) -> Model:
    model = parse_model(data, name)
    if model.kind == "marks":
        details_of(model, name)
    return model


def _store_samples(root: Path, found: dict[str, Entry], classes: list[str]) -> tuple[int, list[Skipped]]:
    """No name from the zip becomes a path: folders are made from labels, and files named by content."""
    paths = ((name.split("/"), entry) for name, entry in found.items())
    inside = [(clean_label(label_of(p[1])), entry) for p, entry in paths if p[0] == SAMPLES and len(p) > 2]
    labels = sorted({*map(clean_label, classes), *(label for label, _ in inside)})
    if len(labels) > limits.CLASSES:
        raise TooLarge(f"The zip has over {limits.CLASSES:,} classes.")
    folders: dict[str, str] = {}
    for label in labels:
        folders[label] = folder_name(label, folders.values())
        make_folder(root / folders[label])
    skipped: list[Skipped] = []
    stored: set[Sample] = set()
    for ready in prepared(inside, skipped):
        files = [
            sample_file(root / folders[label], picture, correction=is_correction(entry.name))
            for label, entry, picture in ready
        ]
        stored.update(store(files))
    return len(stored), skipped
