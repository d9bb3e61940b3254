"""Learning from transcribed pages: reading, aligning and training in turns."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.network.layers import Relu
from glyphann.network.model import Model
from glyphann.pages.alignment import (
    Alignment,
    Match,
    align,
    align_by_lengths,
    credible,
    without_lone_surprises,
)
from glyphann.pages.clean import clean_page
from glyphann.pages.lattice import score
from glyphann.pages.layout import Layout, find_lines
from glyphann.pages.learning import PRACTICE_LINES, SCAN_WEAR, Pupil, compositor_of, practise
from glyphann.pages.lessons import Lessons, page_lessons
from glyphann.pages.pieces import Pieces, cut_lines
from glyphann.pages.reader import settle_heights
from glyphann.pages.specimens import SPECK, Specimen
from glyphann.pages.transcripts import Transcribed
from glyphann.progress import Progress, Step, portion

FAMILIAR = 0.6  # a parent that agrees with less than this is no better a start than the lengths of words
WELL_READ = 0.95
FAMILIAR_ROUNDS, STRANGE_ROUNDS = 1, 4  # of aligning and brief training, before the last training
BRIEF = 0.25  # the share of a whole training


@dataclass(frozen=True, eq=False)
class Sheet:
    """A file's pages, with its transcript."""

    file: str
    layouts: list[Layout]
    text: str

    @classmethod
    def of(cls, found: Transcribed, threshold: int | None) -> "Sheet":
        directions = Counter(map(unicodedata.bidirectional, found.text))
        if directions["R"] + directions["AL"] > directions["L"]:
            raise BadInput("Its text runs from right to left, and the reader goes only from left to right.")
        layouts, marks = [], 0
        for page in found.pages:
            layout = find_lines(clean_page(page.load(), threshold))
            marks += sum(len(line.blots) for line in layout.lines)
            if marks > limits.TRANSCRIPT_GLYPHS:
                raise TooLarge(
                    f"It has over {limits.TRANSCRIPT_GLYPHS:,} glyphs for one transcript. Split it."
                )
            if layout.lines:
                layouts.append(layout)
        if not layouts:
            raise BadInput("No text was found on it. Check the scan, or set the threshold by hand.")
        return cls(found.file, layouts, found.text)

    def pieces(self, weights: Relu | None) -> Pieces:
        return Pieces.joined(
            [
                cut_lines(each.blots, settle_heights(each, weights) if weights else each.lines)
                for each in self.layouts
            ]
        )


def align_sheets(
    sheets: list[Sheet], parent: Model | None, rng: np.random.Generator, progress: Progress
) -> tuple[list[Pieces], list[Alignment]]:
    """Read, align and train briefly, in turns. Each turn's network finds more for the next to learn from."""

    def read_with(pupil: Pupil, settle: bool) -> tuple[list[Pieces], list[Alignment]]:
        pieces = [sheet.pieces(pupil.weights if settle else None) for sheet in sheets]
        lattices = (score(each, pupil.weights, thorough=True) for each in pieces)
        return pieces, [
            align(lattice, pupil.labels, sheet.text) for lattice, sheet in zip(lattices, sheets, strict=True)
        ]

    progress(Step("", 0))
    agreement = 0.0
    if parent:
        pieces, alignments = read_with(Pupil.of(parent, [], rng), True)
        agreement = float(np.quantile([each.agreement for each in alignments], 0.9))
    familiar = agreement >= FAMILIAR
    sifted = without_lone_surprises if agreement >= WELL_READ else list
    if not familiar:
        pieces = [sheet.pieces(None) for sheet in sheets]
        alignments = [align_by_lengths(each, sheet.text) for each, sheet in zip(pieces, sheets, strict=True)]
    rounds = FAMILIAR_ROUNDS if familiar else STRANGE_ROUNDS
    for turn in range(rounds):
        matches = credible(sifted(alignments))
        labels = {match.label for page in matches for match in page} - {SPECK}
        if not labels:
            return pieces, [replace(each, agreement=0) for each in alignments]
        pupil = Pupil.of(parent, sorted(labels), rng)
        weights, _ = train_on(
            pupil, pieces, matches, BRIEF, rng, portion(progress, turn / rounds, (turn + 1) / rounds)
        )
        pieces, alignments = read_with(replace(pupil, weights=weights), familiar or turn > 1)
    return pieces, sifted(alignments)


def train_on(
    pupil: Pupil,
    pieces: list[Pieces],
    matches: list[list[Match]],
    effort: float,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Relu, Lessons]:
    """On the pages as they are, and on their glyphs set again in new company."""
    parts, specimens = [], []
    for page, found in zip(pieces, matches, strict=True):
        if found:
            spans = np.array([(match.first, match.end) for match in found])
            parts.append(
                page_lessons(page, spans, np.array([pupil.numbers[match.label] for match in found]), rng)
            )
            specimens += [
                Specimen.cut(
                    m.label,
                    page.ink.take(np.arange(m.first, m.end)),
                    page.baseline[m.first],
                    page.x_height[m.first],
                )
                for m in found
            ]
    lines, setting = round(effort * PRACTICE_LINES), portion(progress, 0, 0.5)
    parts.append(
        practise(
            [compositor_of(specimens)], pupil.numbers, rng, lines=lines, wear=SCAN_WEAR, progress=setting
        )
    )
    lessons = Lessons.joined(parts)
    return pupil.study(lessons, pupil.schedule(effort), rng, portion(progress, 0.5, 1)), lessons
