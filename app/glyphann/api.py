"""What `from glyphann import ...` gives: the same work as the command line, with models found by name."""

import os
from pathlib import Path
from typing import Any

from glyphann.home.history import publish
from glyphann.home.layout import DEFAULT_MODEL, DEFAULT_PAGES_MODEL, Home, clean_name
from glyphann.home.teaching import teach
from glyphann.imaging.sources import entries
from glyphann.network.model import load_model
from glyphann.pages import evaluate as page_evaluation
from glyphann.pages import reader
from glyphann.pages.teach import TeachingReport, teach_pages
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


def train_pages(
    folder: PathLike,
    model: str,
    *,
    home: PathLike | None = None,
    fresh: bool = False,
    threshold: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> TeachingReport:
    """Teach a page reader from page images, each with STEM.gt.txt or STEM.txt, and write models/MODEL.ann."""
    name = clean_name(model)
    made, report = teach_pages(
        Path(folder), parent=None if fresh else "auto", threshold=threshold, seed=seed, progress=progress
    )
    publish(Home.at(home), name, made)
    return report


def evaluate_pages(
    folder: PathLike, model: PathLike = DEFAULT_PAGES_MODEL, *, home: PathLike | None = None
) -> page_evaluation.PageEvaluation:
    """The character error of a page reader on page images with transcripts."""
    return page_evaluation.evaluate_pages(Reader(model, home=home), Path(folder))


def evaluate(
    source: PathLike,
    model: PathLike = DEFAULT_MODEL,
    *,
    home: PathLike | None = None,
    method: Method = "network",
) -> Evaluation:
    """Score a model on a folder or zip of class folders."""
    return evaluation.evaluate(Recognizer(model, home=home), entries(Path(source)), method=method)
