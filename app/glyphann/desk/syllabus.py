"""Which of a project's examples are taught, and which are held out for the test."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from glyphann.desk.examples import Example, Lesson, lesson_of
from glyphann.desk.labelling import NOT_A_GLYPH, coverage
from glyphann.desk.store import Project
from glyphann.network.model import Model
from glyphann.pages.specimens import SPECK, Specimen
from glyphann.progress import Progress, Step

HELD_OUT_LINES = 8  # one line in so many, on the pages that are tested
TESTED_GLYPHS = 12_000  # pages are tested until they have had so many
KEPT = 400  # specimens of a label, beside those that a rare cluster or a correction adds
OF_EACH_CLUSTER = 4
CORRECTION_WEIGHT = 0.1  # corrections get at least this share of their label's specimens
DIRT = 0.3  # x-heights: ink that is no glyph and is larger than this may be a part of one
ENOUGH_LABELS = 0.5  # with a smaller share of glyphs labelled, what was surely read is learned too
RENAMING = 5  # glyphs
MOST_WORDS = 100_000


@dataclass
class Syllabus:
    """Gathers examples page by page, in memory that does not grow with the book."""

    rng: np.random.Generator
    seen: Counter[str] = field(default_factory=Counter)  # by label
    corrections: Counter[str] = field(default_factory=Counter)
    clusters: Counter[int] = field(default_factory=Counter)
    drawn: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    rare: list[Example] = field(default_factory=list)
    held_out: dict[int, list[Example]] = field(default_factory=dict)  # by page
    words: list[str] = field(default_factory=list)

    @property
    def examples(self) -> list[Example]:
        return [example for drawn in self.drawn.values() for example in drawn] + self.rare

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


def draw_up(project: Project, rng: np.random.Generator, progress: Progress) -> Syllabus:
    """Pages are taken in a random order, so that the tested ones come from all over the book."""
    syllabus, covered = Syllabus(rng), coverage(project)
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


def specimens_of(syllabus: Syllabus) -> Iterator[Specimen]:
    examples = syllabus.examples
    corrected = [example for example in examples if example.origin == "corrected"]
    # Where a correction brings a new label, its uncorrected fellows were misread too.
    read = {example.label for example in examples if example.origin == "reading"}
    misread = {example.read for example in corrected if example.label not in read}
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


def renamed(syllabus: Syllabus, parent: Model, taught: Counter[str]) -> set[str]:
    """The parent's letters that this book has only under a new name. Its word list would bring them back."""
    new = {label for label in taught if len(label) == 1} - set(parent.labels)
    counts = Counter(example.read for example in syllabus.examples if example.label in new)
    return {label for label, times in counts.items() if times >= RENAMING and label not in taught}
