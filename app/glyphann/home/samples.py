"""A model's samples: the class folders in teach/NAME. Nothing is indexed, so the folders are the truth."""

import os
from dataclasses import dataclass
from pathlib import Path

from glyphann import limits
from glyphann.errors import NotFound, TooLarge
from glyphann.files import make_folder
from glyphann.home.layout import Home
from glyphann.imaging.sources import PICTURE_ENDINGS, entries, is_litter
from glyphann.labels import clean_label, folder_name, label_of

CORRECTION = "correction-"  # the start of the name of a sample that the model must answer rightly


@dataclass(frozen=True)
class Sample:
    file: str  # within teach/NAME, with forward slashes
    label: str


def is_correction(file: str) -> bool:
    return file.rpartition("/")[2].startswith(CORRECTION)


def class_folders(home: Home, name: str) -> dict[str, list[Path]]:
    """By label. Folders made by hand can give a label more than one, such as `a` and `%61`."""
    folders: dict[str, list[Path]] = {}
    for folder in subfolders(home.samples_folder(name)):
        folders.setdefault(label_of(_printable(folder.name)), []).append(folder)
    return dict(sorted(folders.items()))


def find_class(home: Home, name: str, label: str) -> list[Path]:
    if folders := class_folders(home, name).get(clean_label(label)):
        return folders
    raise NotFound(f"The model {name!r} has no class folder for {label!r}.")


def make_class(home: Home, name: str, label: str) -> Path:
    """The folder of a class, new if need be. The caller holds the model's editing lock."""
    root = home.samples_folder(name)
    beside = [folder.name for folder in subfolders(root)]
    folder = root / folder_name(clean_label(label), beside)
    if folder.name not in beside and len(beside) >= limits.CLASSES:
        raise TooLarge(f"The model {name!r} has {limits.CLASSES:,} classes, the limit. Start another model.")
    make_folder(folder)
    return folder


def list_samples(home: Home, name: str, label: str | None = None) -> list[Sample]:
    return [
        Sample(f"{_printable(folder.name)}/{entry.name}", found)
        for found, folders in class_folders(home, name).items()
        if label in (None, found)
        for folder in folders
        for entry in entries(folder)
    ]


def sample_path(home: Home, name: str, file: str) -> Path:
    """The path of a sample that a client names. It cannot lead out of the model's folder."""
    parts = file.split("/")
    plain = len(parts) > 1 and all(part and not is_litter(part) and Path(part).name == part for part in parts)
    path = home.samples_folder(name).joinpath(*parts)
    if not (plain and path.is_file()):
        raise NotFound(f"The model {name!r} has no sample {file[:200]!r}. It may have been moved or deleted.")
    return path


def stray_class_folders(home: Home) -> list[Path]:
    """Folders of pictures that lie straight in teach/, where a model's folder is expected."""
    models = home.model_names()
    return [
        folder
        for folder in subfolders(home.root / "teach")
        if folder.name not in models
        and not subfolders(folder)
        and any(path.name.lower().endswith(PICTURE_ENDINGS) for path in folder.iterdir())
    ]


def subfolders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    with os.scandir(folder) as listing:
        return [
            folder / name for name in sorted(i.name for i in listing if i.is_dir() and not is_litter(i.name))
        ]


def _printable(name: str) -> str:
    """As training reads a name that is not UTF-8."""
    return os.fsencode(name).decode(errors="replace")
