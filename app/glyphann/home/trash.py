"""Where deleted samples, classes and models wait. Only the user empties it."""

import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from glyphann.errors import Conflict, NotFound
from glyphann.home import locks
from glyphann.home.history import state_folder
from glyphann.home.layout import Home
from glyphann.home.moving import move
from glyphann.home.records import read_record, write_record
from glyphann.home.samples import make_class, subfolders
from glyphann.imaging.sources import entries
from glyphann.labels import label_of


@dataclass(frozen=True)
class Deletion:
    id: str
    date: datetime
    kind: Literal["samples", "class", "model"]
    model: str
    labels: list[str]  # of the samples in it
    samples: int


def parts_of(home: Home, name: str) -> dict[str, Path]:
    """All that belongs to a model. The file comes last: moved in this order, it serves until the end."""
    return {
        "state": state_folder(home, name),
        "samples": home.samples_folder(name),
        "model.ann": home.model_path(name),
    }


def discard(home: Home, name: str, paths: Sequence[Path], kind: Literal["samples", "class"]) -> Deletion:
    """Samples or class folders of a model whose editing lock the caller holds."""
    inside = [path.relative_to(home.samples_folder(name)) for path in paths]
    labels = sorted({label_of(path.parts[0]) for path in inside})
    deletion = _begin(home, kind, name, labels, sum(len(entries(p)) if p.is_dir() else 1 for p in paths))
    for path, relative in zip(paths, inside, strict=True):
        move(path, _folder(home, deletion.id) / "samples" / relative)
    return deletion


def discard_model(home: Home, name: str) -> Deletion:
    """The caller holds the model idle."""
    folders = subfolders(home.samples_folder(name))
    labels = [label_of(folder.name) for folder in folders]
    deletion = _begin(home, "model", name, labels, sum(len(entries(folder)) for folder in folders))
    for part, path in parts_of(home, name).items():
        if path.exists():
            move(path, _folder(home, deletion.id) / part)
    return deletion


def deletions(home: Home) -> list[Deletion]:
    """Newest first."""
    records = (read_record(path, Deletion) for path in home.state.glob("trash/*/deletion.json"))
    return sorted(filter(None, records), key=lambda deletion: deletion.date, reverse=True)


def restore(home: Home, id: str) -> Deletion:
    name = _find(home, id).model
    with locks.editing(home, name):
        deletion, folder = _find(home, id), _folder(home, id)
        if deletion.kind == "model":
            _restore_model(home, name, folder)
        for class_folder in subfolders(folder / "samples"):
            move(class_folder, make_class(home, name, label_of(class_folder.name)))
        shutil.rmtree(folder)
    return deletion


def erase(home: Home, id: str) -> None:
    """For good."""
    with locks.editing(home, _find(home, id).model):
        shutil.rmtree(_folder(home, _find(home, id).id))


def follow_rename(home: Home, old: str, new: str) -> None:
    """So that a renamed model's samples are restored to it."""
    for deletion in deletions(home):
        if deletion.model == old and deletion.kind != "model":
            write_record(_folder(home, deletion.id) / "deletion.json", replace(deletion, model=new))


def _restore_model(home: Home, name: str, folder: Path) -> None:
    parts = parts_of(home, name)
    # A deletion that a crash cut short has moved only some of the parts.
    moved = {part: path for part, path in parts.items() if (folder / part).exists()}
    if any(path.exists() for path in moved.values()):
        raise Conflict(f"There is a model {name!r} again. Rename or delete that one, then restore this.")
    for part, path in moved.items():
        move(folder / part, path)


def _begin(
    home: Home, kind: Literal["samples", "class", "model"], name: str, labels: list[str], samples: int
) -> Deletion:
    """The record comes before the files, so that whatever a crash leaves in the trash can be restored."""
    deletion = Deletion(secrets.token_hex(6), datetime.now(UTC), kind, name, labels, samples)
    write_record(_folder(home, deletion.id) / "deletion.json", deletion)
    return deletion


def _find(home: Home, id: str) -> Deletion:
    deletion = read_record(_folder(home, id) / "deletion.json", Deletion) if id.isalnum() else None
    if deletion is None:
        raise NotFound(f"The trash holds nothing with the id {id[:40]!r}. It may have been restored.")
    return deletion


def _folder(home: Home, id: str) -> Path:
    return home.state / "trash" / id
