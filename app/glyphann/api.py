"""What `from glyphann import ...` gives: the same work as the command line, with models found by name."""

import os
from pathlib import Path
from typing import Any

from glyphann.home.layout import DEFAULT_MODEL, DEFAULT_PAGES_MODEL, Home
from glyphann.home.teaching import teach
from glyphann.imaging.sources import entries
from glyphann.network.model import load_model
from glyphann.pages import reader
from glyphann.progress import Progress, silent
from glyphann.recognizer import recognizer
from glyphann.recognizer.answer import Method
from glyphann.training import evaluation
from glyphann.training.report import Evaluation, Report

PathLike = str | os.PathLike[str]


class Recognizer(recognizer.Recognizer):
    """Recognises single marks. `model` is a name in the home, a starter's name, or an .ann file's path."""

    def __init__(self, model: PathLike = DEFAULT_MODEL, *, home: PathLike | None = None) -> None:
        path = Home.at(home).locate_model(model)
        super().__init__(load_model(path), path.stem)


class Reader(reader.Reader):
    """Reads scanned pages. `model` is found as for `Recognizer`."""

    def __init__(self, model: PathLike = DEFAULT_PAGES_MODEL, *, home: PathLike | None = None) -> None:
        path = Home.at(home).locate_model(model)
        super().__init__(load_model(path), path.stem)


def train(
    source: PathLike | None = None,
    model: str = DEFAULT_MODEL,
    *,
    home: PathLike | None = None,
    fresh: bool = False,
    progress: Progress = silent,
    **settings: Any,
) -> Report:
    """Train on a folder or zip of class folders, or else on teach/MODEL, and write models/MODEL.ann.

    `settings` are hidden, trainer, learning_rate, effort, framing, rotation, distortion and seed.
    """
    path = None if source is None else Path(source)
    return teach(Home.at(home), model, source=path, changes=settings, fresh=fresh, progress=progress)


def evaluate(
    source: PathLike,
    model: PathLike = DEFAULT_MODEL,
    *,
    home: PathLike | None = None,
    method: Method = "network",
) -> Evaluation:
    """Score a model on a folder or zip of class folders."""
    return evaluation.evaluate(Recognizer(model, home=home), entries(Path(source)), method=method)
