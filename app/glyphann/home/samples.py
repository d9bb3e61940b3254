"""A model's samples: the class folders in teach/NAME."""

from pathlib import Path

from glyphann.home.layout import Home
from glyphann.imaging.sources import PICTURE_ENDINGS, is_litter
from glyphann.labels import label_of

CORRECTION = "correction-"  # the start of the name of a sample that the model must answer rightly


def is_correction(file: str) -> bool:
    return file.rpartition("/")[2].startswith(CORRECTION)


def class_folders(home: Home, name: str) -> dict[str, Path]:
    """By label."""
    return {label_of(folder.name): folder for folder in _subfolders(home.samples_folder(name))}


def stray_class_folders(home: Home) -> list[Path]:
    """Folders of pictures that lie straight in teach/, where a model's folder is expected."""
    models = home.model_names()
    return [
        folder
        for folder in _subfolders(home.root / "teach")
        if folder.name not in models
        and not _subfolders(folder)
        and any(path.name.lower().endswith(PICTURE_ENDINGS) for path in folder.iterdir())
    ]


def _subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*/") if not is_litter(path.name))
