"""Training a project's model on its labels and fixes, and testing it on lines that were held out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, groupby

import msgspec
import numpy as np

from glyphann import limits
from glyphann.desk.examples import Example, Lesson, lesson_of
from glyphann.desk.labelling import NOT_A_GLYPH, coverage
from glyphann.desk.overview import Training
from glyphann.desk.readings import read_as, read_page
from glyphann.desk.store import Project
from glyphann.errors import BadInput
from glyphann.home import history, locks, models
from glyphann.network.model import Model, load_model
from glyphann.pages.evaluate import CONFUSIONS, Confusion
from glyphann.pages.learning import teach_glyphs
from glyphann.pages.reader import Reader
from glyphann.pages.specimens import SPECK, Specimen
from glyphann.pages.teach import choose_parent
from glyphann.progress import Progress, Step, portion

HELD_OUT_LINES = 8  # one line in so many, on the pages that are tested
TESTED_GLYPHS = 12_000  # pages are tested until they have had so many
KEPT = 400  # specimens of a label, beside those that a rare cluster or a correction adds
OF_EACH_CLUSTER = 4
CORRECTION_WEIGHT = 0.1  # corrections get at least this share of their label's specimens
DIRT = 0.3  # x-heights: ink that is no glyph and is larger than this may be a part of one
ENOUGH_LABELS = 0.5  # with a smaller share of glyphs labelled, what was surely read is learned too
MOST_WORDS = 100_000


@dataclass
class _Syllabus:
    """Gathers examples page by page, in memory that does not grow with the book."""

    rng: np.random.Generator
    seen: Counter[str] = field(default_factory=Counter)  # by label
    corrections: Counter[str] = field(default_factory=Counter)
    clusters: Counter[int] = field(default_factory=Counter)
    drawn: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    rare: list[Example] = field(default_factory=list)
    held_out: dict[int, list[Example]] = field(default_factory=dict)  # by page
    words: list[str] = field(default_factory=list)

    def add(self, example: Example) -> None:
        self.clusters[example.row["cluster"]] += 1
        if example.origin == "corrected" and self.corrections[example.label] < KEPT:
            self.corrections[example.label] += 1
            self.rare.append(example)
            return
        self.seen[example.label] += 1
        drawn = self.drawn[example.label]
        if len(drawn) < KEPT:
            drawn.append(example)
        elif self.clusters[example.row["cluster"]] <= OF_EACH_CLUSTER:
            self.rare.append(example)
        elif (at := self.rng.integers(self.seen[example.label])) < KEPT:
            drawn[at] = example


def train(project: Project, progress: Progress, *, starter: bool, seed: int) -> Training:
    """Puts the model into service, and makes it the one that the project reads with."""
    syllabus = _syllabus(project, np.random.default_rng(seed), portion(progress, 0, 0.1))
    specimens = list(_specimens(syllabus))
    labels = Counter(specimen.label for specimen in specimens if specimen.label != SPECK)
    if not labels:
        raise BadInput("There is nothing to learn from yet. Label some clusters, or correct some text.")
    parent_name, parent = _parent(project, "".join(labels.elements())) if starter else (None, None)
    print(f"Learning {len(labels)} labels from {labels.total():,} glyphs. Parent: {parent_name or 'none'}.")
    name = project.settings["trained"] or _free_name(project)
    with locks.training(project.home, name, progress):
        text = " ".join(syllabus.words)
        model = teach_glyphs(
            specimens, parent=parent, text=text, seed=seed, progress=portion(progress, 0.1, 0.9)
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


def _syllabus(project: Project, rng: np.random.Generator, progress: Progress) -> _Syllabus:
    syllabus, covered = _Syllabus(rng), coverage(project)
    self_taught = covered.covered < ENOUGH_LABELS * covered.glyphs
    pages = rng.permutation([row["id"] for row in project.rows("SELECT id FROM pages")]).tolist()
    passed = 0
    for done, page in enumerate(pages):
        progress(Step("Gathering labelled glyphs", done / len(pages)))
        lesson = lesson_of(project, page)
        testing = passed < TESTED_GLYPHS
        passed += len(lesson.examples)
        held = {
            row["line"] for row in lesson.glyphs if testing and (row["line"] + done) % HELD_OUT_LINES == 3
        }
        for example in lesson.examples:
            # A shape is tested only once it has been taught, and a correction is always taught.
            spare = example.origin in ("label", "confirmed") and syllabus.clusters[example.row["cluster"]]
            if example.row["line"] in held and spare and example.label != NOT_A_GLYPH:
                syllabus.held_out.setdefault(page, []).append(example)
            elif example.origin != "reading" or self_taught:
                syllabus.add(example)
        if len(syllabus.words) < MOST_WORDS:
            syllabus.words += _words(lesson, held)
    return syllabus


def _words(lesson: Lesson, held: set[int]) -> Iterator[str]:
    """Those that are wholly labelled, for the reader's sense of the language."""
    yield from lesson.checked_words
    labels = {example.row["id"]: example.label for example in lesson.examples if example.origin == "label"}
    for line, rows in groupby(lesson.glyphs, lambda row: row["line"]):
        text = "".join(" " * row["spaced"] + labels.get(row["id"], "\0") for row in rows)
        yield from (word for word in text.split() if line not in held and "\0" not in word)


def _specimens(syllabus: _Syllabus) -> Iterator[Specimen]:
    examples = [example for drawn in syllabus.drawn.values() for example in drawn] + syllabus.rare
    corrected = [example for example in examples if example.origin == "corrected"]
    # Where a correction brings a new label, its uncorrected fellows were misread too.
    read = {example.label for example in examples if example.origin == "reading"}
    misread = {example.row["reading"] for example in corrected if example.label not in read}
    for example in examples:
        cut, label, times = example.cut, example.label, 1
        if example.origin == "corrected":
            times = max(
                round(CORRECTION_WEIGHT * len(syllabus.drawn.get(label, ())) / syllabus.corrections[label]), 3
            )
        elif (example.origin == "reading" and label in misread) or (
            label == NOT_A_GLYPH and _is_part(example)
        ):
            continue
        yield from [cut.specimen(label or SPECK)] * times


def _is_part(example: Example) -> bool:
    """Whether ink that is not a glyph may be half of a broken one, which the reader must not pass over."""
    cut = example.cut
    stands = cut.top < cut.baseline and cut.top + len(cut.ink) > cut.baseline - cut.x_height
    return stands and max(cut.ink.shape) > DIRT * cut.x_height and cut.ink.shape[1] < 1.2 * cut.x_height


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
