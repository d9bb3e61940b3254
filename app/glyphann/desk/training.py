"""Training a project's model on its labels and fixes, and testing it on lines that were held out."""

from collections import Counter
from itertools import count

import msgspec
import numpy as np

from glyphann import limits
from glyphann.desk.examples import Example
from glyphann.desk.overview import Training
from glyphann.desk.readings import read_as, read_page
from glyphann.desk.store import Project
from glyphann.desk.syllabus import draw_up, renamed, specimens_of
from glyphann.errors import BadInput
from glyphann.home import history, locks, models
from glyphann.network.model import Model, load_model
from glyphann.pages.evaluate import CONFUSIONS, Confusion
from glyphann.pages.learning import teach_glyphs
from glyphann.pages.reader import Reader
from glyphann.pages.specimens import SPECK
from glyphann.pages.teach import choose_parent
from glyphann.progress import Progress, Step, portion


def train(project: Project, progress: Progress, *, starter: bool, seed: int) -> Training:
    """Puts the model into service, and makes it the one that the project reads with."""
    syllabus = draw_up(project, np.random.default_rng(seed), portion(progress, 0, 0.1))
    specimens = list(specimens_of(syllabus))
    labels = Counter(specimen.label for specimen in specimens if specimen.label != SPECK)
    if not labels:
        raise BadInput("There is nothing to learn from yet. Label some clusters, or correct some text.")
    parent_name, parent = _parent(project, "".join(labels.elements())) if starter else (None, None)
    print(f"Learning {len(labels)} labels from {labels.total():,} glyphs. Parent: {parent_name or 'none'}.")
    name = project.settings["trained"] or _free_name(project)
    with locks.training(project.home, name, progress):
        text, without = " ".join(syllabus.words), renamed(syllabus, parent, labels) if parent else ()
        model = teach_glyphs(
            specimens,
            parent=parent,
            without=without,
            text=text,
            seed=seed,
            progress=portion(progress, 0.1, 0.9),
        )
        tested, confusions = _test(project, Reader(model, name), syllabus.held_out, portion(progress, 0.9, 1))
        history.publish(project.home, name, model)
    fixes = project.value("SELECT count(*) FROM fixes")
    commonest = [Confusion(*pair, times) for pair, times in confusions.most_common(CONFUSIONS)]
    report = Training(
        name,
        model.version,
        parent_name,
        dict(labels.most_common()),
        fixes,
        tested,
        confusions.total(),
        commonest,
    )
    project.set(model=name, trained=name, training=msgspec.json.encode(report))
    print(f"Saved {name}, version {model.version}. It misread {report.wrong} of {tested:,} held-out glyphs.")
    for each in commonest:
        print(f"{each.count} of {each.expected!r} read as {each.read!r}")
    return report


def _parent(project: Project, text: str) -> tuple[str | None, Model | None]:
    """The model that the user chose, or else a starter. Not the last training, whose mistakes would stay."""
    if name := project.settings["parent"]:
        return name, load_model(project.home.find_model(name))
    return choose_parent(text)


def _free_name(project: Project) -> str:
    taken = {name.casefold() for name in models.all_names(project.home)}
    names = (
        f"{project.name[: limits.NAME_LENGTH - 6]}-{number}" if number > 1 else project.name
        for number in count(1)
    )
    return next(name for name in names if name.casefold() not in taken)


def _test(
    project: Project, reader: Reader, held_out: dict[int, list[Example]], progress: Progress
) -> tuple[int, Counter[tuple[str, str]]]:
    """Reads the pages as the next step will. Returns the number of glyphs, and the mistakes among them."""
    tested, confusions = 0, Counter[tuple[str, str]]()
    for done, (page, examples) in enumerate(held_out.items()):
        progress(Step("Reading the held-out lines", done / len(held_out)))
        texts = read_as(
            read_page(project, reader, project.row("pages", page)), [each.cut.box for each in examples]
        )
        tested += len(examples)
        confusions.update(
            (each.label, text) for each, text in zip(examples, texts, strict=True) if text != each.label
        )
    return tested, confusions
