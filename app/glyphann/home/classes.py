"""Creating, renaming and deleting classes, and moving and deleting their samples."""

from collections.abc import Sequence
from pathlib import Path

from glyphann.errors import BadInput, Conflict
from glyphann.home import history, trash
from glyphann.home.layout import Home
from glyphann.home.models import open_to_samples
from glyphann.home.moving import move
from glyphann.home.samples import Sample, class_folders, find_class, make_class, sample_path
from glyphann.labels import clean_label


def create_class(home: Home, name: str, label: str) -> None:
    with open_to_samples(home, name):
        _check_free(home, name, label)
        make_class(home, name, label)


def rename_class(home: Home, name: str, old: str, new: str) -> None:
    if clean_label(old) in history.inherited_labels(home, name):
        raise Conflict(
            f"The class {old!r} comes from the model that {name!r} continues from, so it keeps its name. "
            "To drop that model, train with `fresh`."
        )
    with open_to_samples(home, name):
        folders = find_class(home, name, old)
        if clean_label(new) != clean_label(old):
            _check_free(home, name, new)
            target = make_class(home, name, new)
            target.rmdir()  # so that the move is one rename
            for folder in folders:
                move(folder, target)


def delete_class(home: Home, name: str, label: str) -> trash.Deletion:
    with open_to_samples(home, name):
        return trash.discard(home, name, find_class(home, name, label), "class")


def move_samples(home: Home, name: str, files: Sequence[str], label: str) -> list[Sample]:
    with open_to_samples(home, name):
        paths = _paths(home, name, files)
        folder = make_class(home, name, label)
        moved = [path if path.parent == folder else move(path, folder / path.name) for path in paths]
    return [Sample(f"{folder.name}/{path.name}", clean_label(label)) for path in moved]


def delete_samples(home: Home, name: str, files: Sequence[str]) -> trash.Deletion:
    with open_to_samples(home, name):
        return trash.discard(home, name, _paths(home, name, files), "samples")


def _paths(home: Home, name: str, files: Sequence[str]) -> list[Path]:
    """All are checked before any is touched."""
    if not files:
        raise BadInput("No samples are named. List them in `files`.")
    return [sample_path(home, name, file) for file in dict.fromkeys(files)]


def _check_free(home: Home, name: str, label: str) -> None:
    if clean_label(label) in class_folders(home, name):
        raise Conflict(f"There is a class {label!r} already. To join two classes, move the samples.")
