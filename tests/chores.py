"""Small things for the tests of the home: samples, models that differ, and tasks for jobs."""

import os
import time
from dataclasses import replace
from functools import cache

from glyphann.errors import BadInput
from glyphann.progress import Step


def add(home, name, files, **options):
    from glyphann.home.uploads import add_samples
    from glyphann.imaging.sources import Entry

    found = [Entry(path, lambda data=data: data) for path, data in files.items()]
    return add_samples(home, name, found, **{"label": None} | options)


@cache
def model(number):
    """A model of its own version for each number, with no training."""
    from glyphann import shipped
    from glyphann.network.model import load_model

    base = load_model(shipped.starter_models() / "base.ann")
    return replace(base, origin=replace(base.origin, note=f"Number {number}"))


def echo(home, progress, *, text, files=None):
    progress(Step("Echoing", 0.5, loss=2.0))
    return {"text": text, "files": files and sorted(path.name for path in files.iterdir())}


def refuse(home, progress):
    raise BadInput("Not like that.")


def crash(home, progress):
    os._exit(9)


def hang(home, progress):
    progress(Step("Hanging", 0.1))
    time.sleep(600)
