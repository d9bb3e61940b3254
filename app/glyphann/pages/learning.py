"""Training a pages model: from lessons, and from specimens that are first set as practice lines."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.network.layers import Relu
from glyphann.network.model import Model, Origin, plain
from glyphann.pages.details import GEOMETRY, Bank, Details, open_model
from glyphann.pages.drawing import SIDE
from glyphann.pages.lattice import JUNK, run
from glyphann.pages.lessons import Lessons, proof_lessons
from glyphann.pages.specimens import NOT_A_GLYPH, SPECK, Specimen, face_of
from glyphann.pages.typeset import Compositor
from glyphann.pages.vocabulary import NO_WORDS, Vocabulary
from glyphann.progress import Progress, Step, portion, silent
from glyphann.training.fit import Batch, Schedule, fit, random_weights, targets

HIDDEN = 128  # enough for one typeface
BATCH = 256
SMOOTHING = 0.002  # slight: the search needs to know how unlikely the other readings are
FRESH = Schedule(steps=2500, rate=0.006, decay=0.03)
ONWARD = Schedule(steps=1400, rate=0.0012, decay=0.01)  # from a parent's weights
REHEARSED = 0.4  # the share of each batch that comes from the parent's bank
PRACTICE_LINES = 450
SCAN_WEAR = 0.5
EVENNESS = 0.6  # a label is set in proportion to this power of its count, so rare ones get practice
TEMPERS = (0.5, 0.65, 0.8)  # shares of the way from a parent's weights to the trained ones
LOSS = 0.06  # the rise in the lessons' cost that this may bring
CLASS_LOSS = (1.3, 0.05)  # and in that of one class: the parent's, or a new one that no word list helps
MASTERED = 0.03  # the cost below which a lesson has little left to teach
BANK_LESSONS = 2_000


@dataclass(frozen=True, eq=False)
class Pupil:
    """A network on its way to being a model."""

    labels: tuple[str, ...]
    weights: Relu
    vocabulary: Vocabulary
    rehearsal: Lessons  # the parent's bank
    parent: str | None
    new: int = 0  # how many of the last labels the parent lacks

    @classmethod
    def of(
        cls, parent: Model | None, labels: Sequence[str], rng: np.random.Generator, hidden: int = HIDDEN
    ) -> "Pupil":
        """One that knows what the parent does, and has an output for each of the labels too."""
        known = parent.labels if parent else (NOT_A_GLYPH, SPECK)
        every = (*known, *sorted(set(labels) - set(known)))
        if len(every) > limits.CLASSES:
            raise TooLarge(f"There are {len(every):,} different glyphs, and the limit is {limits.CLASSES:,}.")
        if not parent:
            weights = random_weights(SIDE * SIDE, hidden, len(every), rng)
            return cls(every, weights, NO_WORDS, Lessons.joined([]), None)
        old, details = open_model(parent, "parent")
        new = len(every) - len(known)
        # A new output starts as the average of the old ones, which is never the answer.
        output = np.hstack([old.output, old.output.mean(axis=1, keepdims=True).repeat(new, axis=1)])
        bias = np.append(old.output_bias, old.output_bias.mean().repeat(new))
        bank = Lessons(details.bank.inputs(), details.bank.classes.astype(np.intp))
        return cls(
            every,
            Relu(old.hidden, old.hidden_bias, output, bias),
            details.vocabulary,
            bank,
            parent.version,
            new,
        )

    def keeping(self, labels: Sequence[str]) -> "Pupil":
        """One with outputs for only these labels."""
        kept = np.array([0, 1, *sorted(self.numbers[label] for label in labels)])
        weights = replace(
            self.weights, output=self.weights.output[:, kept], output_bias=self.weights.output_bias[kept]
        )
        rows = np.isin(self.rehearsal.classes, kept)
        rehearsal = Lessons(self.rehearsal.inputs[rows], np.searchsorted(kept, self.rehearsal.classes[rows]))
        return replace(
            self, labels=tuple(self.labels[number] for number in kept), weights=weights, rehearsal=rehearsal
        )

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}

    def schedule(self, effort: float = 1) -> Schedule:
        usual = ONWARD if self.parent else FRESH
        return replace(usual, steps=round(effort * usual.steps))

    def study(
        self, lessons: Lessons, schedule: Schedule, rng: np.random.Generator, progress: Progress
    ) -> Relu:
        """The weights after the lessons. The pupil itself stays as it is."""
        rehearsed = round(REHEARSED * BATCH) if len(self.rehearsal) else 0
        sources = (lessons, BATCH - rehearsed), (self.rehearsal, rehearsed)

        def batches() -> Iterator[Batch]:
            while True:
                picks = [
                    (source, rng.integers(len(source), size=count)) for source, count in sources if count
                ]
                inputs = np.concatenate([source.inputs[rows] for source, rows in picks])
                classes = np.concatenate([source.classes[rows] for source, rows in picks])
                yield inputs * np.float32(1 / 255), targets(classes, len(self.labels), SMOOTHING)

        if not self.parent:
            return fit(self.weights, batches(), schedule, progress)
        start = _imprinted(self.weights, lessons, self.new)
        return _tempered(start, fit(start, batches(), schedule, progress), lessons, self.new)

    def model(
        self,
        weights: Relu,
        vocabulary: Vocabulary,
        lessons: Lessons,
        origin: Origin,
        bank: int = BANK_LESSONS,
    ) -> Model:
        """With a bank of about so many lessons, in which rare classes have more than their share."""
        lessons = Lessons.joined([lessons, self.rehearsal]) if len(self.rehearsal) else lessons
        counts = np.bincount(lessons.classes)
        shares = np.cumsum(counts[lessons.classes] ** -0.35)
        rows = np.unique(np.searchsorted(shares, np.linspace(0, shares[-1], bank, endpoint=False)))
        rows = rows[np.argsort(lessons.classes[rows], kind="stable")]
        details = Details(GEOMETRY, vocabulary, Bank.of(lessons.inputs[rows], lessons.classes[rows]))
        return Model(weights.network(), "pages", self.labels, origin, plain(details))


def _imprinted(weights: Relu, lessons: Lessons, new: int) -> Relu:
    """Each new output starts as the one that its glyphs are mistaken for, leaving the difference to learn."""
    output, bias = weights.output.copy(), weights.output_bias.copy()
    for number in range(len(bias) - new, len(bias)):
        inputs = lessons.inputs[lessons.classes == number][:200]
        if len(inputs):
            logits, _ = run(weights, inputs * np.float32(1 / 255))
            rival = logits[:, 1 : len(bias) - new].mean(axis=0).argmax() + 1
            output[:, number], bias[number] = output[:, rival], bias[rival]
    return replace(weights, output=output, output_bias=bias)


def _tempered(old: Relu, new: Relu, lessons: Lessons, added: int) -> Relu:
    """The weights nearest to the old that still know the lessons. They read what was not taught better."""
    sample = lessons.taken(np.s_[:: len(lessons) // 10_000 + 1])
    counts, least = np.bincount(sample.classes).clip(1), sample.costs(new)
    tolerated = np.where(np.arange(len(counts)) < len(new.output_bias) - added, *CLASS_LOSS)
    for share in TEMPERS:
        blend = Relu(
            *(a + share * (b - a) for a, b in zip(vars(old).values(), vars(new).values(), strict=True))
        )
        lost = sample.costs(blend) - least
        if lost.mean() < LOSS and (np.bincount(sample.classes, lost) / counts < tolerated).all():
            return blend
    return new


def still_hard(lessons: Lessons, weights: Relu, rng: np.random.Generator) -> Lessons:
    """The lessons that the network has not mastered, and enough of the rest for it to keep those."""
    costs = lessons.costs(weights)
    kept = (costs > MASTERED) | (rng.random(len(lessons)) < np.where(lessons.classes == JUNK, 0.1, 0.3))
    return lessons.taken(kept)


def practise(
    compositors: Sequence[Compositor],
    numbers: Mapping[str, int],
    rng: np.random.Generator,
    *,
    lines: int,
    wear: float,
    progress: Progress = silent,
) -> Lessons:
    """The lessons of so many practice lines, from each compositor in turn."""
    parts = []
    for line, compositor in zip(range(lines), cycle(compositors)):
        if line % 20 == 0:
            progress(Step("Setting practice lines", line / lines))
        parts.append(proof_lessons(compositor.proof(rng, wear), numbers, rng))
    return Lessons.joined(parts)


def compositor_of(specimens: Sequence[Specimen]) -> Compositor:
    counts = Counter(specimen.label for specimen in specimens)
    return Compositor(face_of(specimens), {label: count**EVENNESS for label, count in counts.items()})


def teach_glyphs(
    specimens: Sequence[Specimen],
    *,
    parent: Model | None = None,
    text: str = "",
    without: Collection[str] = (),
    seed: int = 0,
    progress: Progress = silent,
) -> Model:
    """A model from labelled glyphs, with no transcript. Any `text` adds to the words that it knows.

    NOT_A_GLYPH and SPECK both mark ink that is to be passed over. The practice lines supply broken and
    touching glyphs by themselves. The parent's labels that are `without` are forgotten.
    """
    glyphs = [replace(each, label=each.label or SPECK) for each in specimens]
    counts = Counter(glyph.label for glyph in glyphs if glyph.label != SPECK)
    if not counts:
        raise BadInput("There are no labelled glyphs to learn from. Label some first.")
    rng = np.random.default_rng(seed)
    pupil = Pupil.of(parent, list(counts), rng)
    pupil = pupil.keeping([label for label in pupil.labels[2:] if label in counts or label not in without])
    setting = portion(progress, 0, 0.5)
    lessons = practise(
        [compositor_of(glyphs)], pupil.numbers, rng, lines=PRACTICE_LINES, wear=SCAN_WEAR, progress=setting
    )
    weights = pupil.study(lessons, pupil.schedule(), rng, portion(progress, 0.5, 1))
    origin = Origin(dict(counts), parent=pupil.parent, note="Taught from labelled glyphs.")
    return pupil.model(weights, pupil.vocabulary.with_text(text), lessons, origin)
