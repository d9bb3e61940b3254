"""The one way that the command line, Python and the service train a model of marks."""

import shlex
from pathlib import Path
from typing import Any

from glyphann import shipped
from glyphann.errors import BadInput
from glyphann.home import history, locks, starters
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.home.samples import class_folders, is_correction, stray_class_folders
from glyphann.imaging.sources import Entry, entries
from glyphann.network.model import Model
from glyphann.progress import Progress, portion, silent
from glyphann.training.learn import learn
from glyphann.training.report import Report
from glyphann.training.samples import load_samples
from glyphann.training.settings import Settings

READING = 0.2  # the share of the progress bar that reading the pictures gets
INHERITED = ("hidden", "trainer", "framing")  # settings that a parent model fixes


def teach(
    home: Home,
    name: str,
    *,
    source: Path | None = None,
    changes: dict[str, Any] | None = None,
    fresh: bool = False,
    progress: Progress = silent,
) -> Report:
    """Train NAME from `source` alone, or else from teach/NAME, and put it into service.

    The settings are those that the model remembers, with `changes`. A model whose own samples are not in
    teach/NAME continues from a frozen copy, so that it keeps what it knew, unless `fresh` is set.
    """
    folder = home.samples_folder(name)
    with locks.training(home, name, progress):
        current = history.current_model(home, name)
        remembered = starters.settings_of(current) if current else Settings()
        settings = remembered.updated(changes or {})
        if source:
            found, parent, known = entries(source), None, []
        else:
            found = own_samples(home, name)
            parent = None if fresh or not current else _parent(home, name, current, found)
            if parent:
                _check_inherited(name, remembered, settings)
            if parent and current and name == starters.WITH_SAMPLES:
                found = _without_starter_classes(found, current)
            known = list(class_folders(home, name))
        model, report = learn(
            load_samples(found, portion(progress, 0, READING), known=known),
            settings,
            parent=parent,
            insist={entry.name for entry in found if is_correction(entry.name)},
            progress=portion(progress, READING, 1),
        )
        outside = source is not None and source.resolve() != folder.resolve()
        history.publish_taught(home, name, model, foundation=model if outside else parent, report=report)
    return report


def _parent(home: Home, name: str, current: Model, found: list[Entry]) -> Model | None:
    # Corrections alone mean that the samples were taken away, not that the model should forget them.
    only_corrections = all(is_correction(entry.name) for entry in found)
    return history.foundation_of(home, name, current) or (current if only_corrections else None)


def _check_inherited(name: str, remembered: Settings, wanted: Settings) -> None:
    for setting in INHERITED:
        if getattr(wanted, setting) not in (None, getattr(remembered, setting)):
            raise BadInput(
                f"{name!r} continues from a model whose samples are not here, so `{setting}` cannot change. "
                "Leave it out, or train with `fresh` to learn the samples that are here alone."
            )


def _without_starter_classes(found: list[Entry], current: Model) -> list[Entry]:
    """Where `base` was trained on something else, a correction must not bring the drawn shapes back."""
    drawn = {f"{path.parent.name}/{path.name}" for path in shipped.starter_samples()}
    own = {entry.name.partition("/")[0] for entry in found if entry.name not in drawn}
    wanted = own | set(current.labels)
    return [entry for entry in found if entry.name.partition("/")[0] in wanted] if own else found


def own_samples(home: Home, name: str) -> list[Entry]:
    folder = home.samples_folder(name)
    strays = stray_class_folders(home)
    if strays and (name == DEFAULT_MODEL or not class_folders(home, name)):
        moves = " && ".join(_move(stray, folder, home.root) for stray in strays)
        raise BadInput(
            f"Class folders go in teach/{name}/, not straight in teach/. In {home.root}, run: "
            f"mkdir -p {shlex.quote(f'teach/{name}')} && {moves}"
        )
    if name == starters.WITH_SAMPLES:
        starters.lay_out(home)
    found = entries(folder) if folder.is_dir() else []
    if not found:
        raise BadInput(
            f"The model {name!r} has no samples to learn. Add some, or put pictures in {folder}/LABEL/."
        )
    return found


def _move(stray: Path, folder: Path, root: Path) -> str:
    """A shell command. Where the class exists, the folder goes inside it, which joins the two."""
    old, new = (shlex.quote(path.relative_to(root).as_posix()) for path in (stray, folder / stray.name))
    return f"mv {old} {new}"
