"""Teaching a reader from pages with transcripts, or from fonts. Nothing here writes a file."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from glyphann import limits, shipped
from glyphann.errors import BadInput, GlyphannError, TooLarge
from glyphann.imaging.fonts import font_files
from glyphann.network.model import Model, Origin, load_model
from glyphann.pages.alignment import credible
from glyphann.pages.clean import check_threshold
from glyphann.pages.learning import Pupil, practise
from glyphann.pages.specimens import SPECK, font_faces
from glyphann.pages.transcripts import (
    LeftOut,
    glyph_labels,
    nothing_usable,
    tidy,
    transcribed_pages,
)
from glyphann.pages.tutoring import Sheet, align_sheets, train_on
from glyphann.pages.typeset import Compositor
from glyphann.progress import Progress, Step, portion, silent

Parent = Model | Literal["auto"] | None

STARTERS = ("print", "print-cyrillic")
KNOWN_LETTERS = 0.7  # the share of a text's letters that a starter must know to be of use
MATCHING = 0.45  # the least agreement between a page and its own transcript
USUAL_GLYPHS = 5_000  # on three pages; more get a longer training
USUAL_CHARACTERS = 100  # of a font, likewise
FONT_LINES = 900


@dataclass(frozen=True)
class TaughtPage:
    file: str
    glyphs: int  # that were matched with the transcript and learned from
    agreement: float  # 0 to 1, between the transcript and the page as it was read before the last training


@dataclass(frozen=True)
class TeachingReport:
    labels: dict[str, int]  # how many specimens of each were learned from
    new_labels: list[str]  # that the parent did not have
    parent: str | None  # a starter's name, or another model's version
    pages: list[TaughtPage]
    fonts: list[str]
    left_out: list[LeftOut]
    seconds: float


def choose_parent(text: str) -> tuple[str, Model] | tuple[None, None]:
    """The starter that knows the text's alphabet, with its name."""
    letters = Counter(character for character in text if character.isalpha())
    for name in STARTERS:
        model = load_model(shipped.starter_models() / f"{name}.ann")
        if sum(letters[label] for label in model.labels) >= KNOWN_LETTERS * letters.total():
            return name, model
    return None, None


def teach_pages(
    folder: str | os.PathLike[str],
    *,
    parent: Parent = "auto",
    threshold: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Model, TeachingReport]:
    """A model from a folder or zip of pages, each with STEM.gt.txt or STEM.txt."""
    started, rng = time.perf_counter(), np.random.default_rng(seed)
    check_threshold(threshold)
    found, left_out = transcribed_pages(Path(folder))
    if sum(len(each.text) for each in found) > limits.TEACHING_CHARACTERS:
        raise TooLarge(
            f"The transcripts have over {limits.TEACHING_CHARACTERS:,} characters. "
            "Teach from fewer pages: ten are plenty for one typeface."
        )
    sheets = []
    for done, each in enumerate(found):
        progress(Step("Finding lines", 0.1 * done / len(found)))
        try:
            sheets.append(Sheet.of(each, threshold))
        except GlyphannError as error:
            left_out.append(LeftOut(each.file, str(error)))
    if not sheets:
        raise nothing_usable(Path(folder), left_out)
    name, parent = _resolve(parent, " ".join(sheet.text for sheet in sheets))
    pieces, alignments = align_sheets(
        sheets, parent, rng, portion(progress, 0.1, 0.45, "Matching pages with transcripts")
    )
    kept = [
        index
        for index, alignment in enumerate(alignments)
        if alignment.agreement >= MATCHING and alignment.stretches
    ]
    for index in sorted(set(range(len(sheets))) - set(kept)):
        share = alignments[index].agreement
        reason = f"Its transcript does not match it: {share:.0%} agrees. Check that it is this page's."
        left_out.append(LeftOut(sheets[index].file, reason))
    matches = credible([alignments[index] for index in kept])
    counts = Counter(match.label for page in matches for match in page if match.label != SPECK)
    if not counts:
        raise nothing_usable(Path(folder), left_out[::-1])
    pupil = Pupil.of(parent, list(counts), rng)
    effort = float(np.clip(np.sqrt(counts.total() / USUAL_GLYPHS), 0.25, 4))
    weights, lessons = train_on(
        pupil, [pieces[index] for index in kept], matches, effort, rng, portion(progress, 0.45, 1)
    )
    vocabulary = pupil.vocabulary.with_text("\n".join(sheets[index].text for index in kept))
    origin = Origin(dict(counts), parent=pupil.parent, note=f"Taught from {len(kept)} transcribed pages.")
    pages = [
        TaughtPage(
            sheets[index].file,
            sum(match.label != SPECK for match in page),
            round(alignments[index].agreement, 3),
        )
        for index, page in zip(kept, matches, strict=True)
    ]
    report = TeachingReport(
        dict(counts.most_common()),
        _new(counts, parent),
        name,
        pages,
        [],
        left_out,
        time.perf_counter() - started,
    )
    return pupil.model(weights, vocabulary, lessons, origin), report


def teach_fonts(
    fonts: Sequence[str | os.PathLike[str]],
    characters: str = "",
    *,
    parent: Parent = "auto",
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Model, TeachingReport]:
    """A model that reads the characters, and no others, in the fonts. With none, it reads the parent's."""
    started, rng = time.perf_counter(), np.random.default_rng(seed)
    name, parent = _resolve(parent, characters)
    known = parent.labels[2:] if parent else ()
    labels = list(dict.fromkeys(glyph_labels(tidy(characters)))) or list(known)
    if not labels:
        raise BadInput("Say which characters to learn from the font, as in --characters 0123456789.")
    labels += [
        label for label in known if len(label) > 1 and set(label) <= set(labels) and label not in labels
    ]
    paths = font_files([Path(font) for font in fonts])
    by_font = {path: font_faces(path, labels) for path in paths}
    counts = Counter(label for faces in by_font.values() if faces for label in faces[0])
    missing = [label for label in labels if label not in counts and len(label) == 1]
    if not counts or (characters.strip() and missing):
        raise BadInput(
            f"No font given has the characters {' '.join(missing[:20])}. Add one, or leave them out."
        )
    left_out = [
        LeftOut(path.name, "It has none of the characters.") for path, faces in by_font.items() if not faces
    ]
    pupil = Pupil.of(parent, list(counts), rng)
    pupil = pupil.keeping(list(counts)) if characters.strip() else pupil
    # Small letters are most of any text.
    shares = {
        label: 4.0 if label in ".," or (label.islower() and (label.isascii() or bool(characters))) else 1.0
        for label in counts
    }
    compositors = [
        Compositor(face, shares) for faces in by_font.values() for face in faces[:1] * 6 + faces[1:]
    ]
    effort = float(np.clip(np.sqrt(len(counts) / USUAL_CHARACTERS), 0.25, 4))
    lines = max(round(effort * FONT_LINES), 2 * len(compositors))
    lessons = practise(
        compositors, pupil.numbers, rng, lines=lines, wear=1, progress=portion(progress, 0, 0.6)
    )
    weights = pupil.study(lessons, pupil.schedule(effort), rng, portion(progress, 0.6, 1))
    used = [path.name for path, faces in by_font.items() if faces]
    origin = Origin(dict(counts), parent=pupil.parent, note=f"Taught from the fonts {', '.join(used)}.")
    report = TeachingReport(
        dict(counts), _new(counts, parent), name, [], used, left_out, time.perf_counter() - started
    )
    return pupil.model(weights, pupil.vocabulary, lessons, origin), report


def _resolve(parent: Parent, text: str) -> tuple[str | None, Model | None]:
    if isinstance(parent, str):
        return choose_parent(text)
    return parent.version if parent else None, parent


def _new(counts: Counter[str], parent: Model | None) -> list[str]:
    return sorted(set(counts) - set(parent.labels if parent else ()))
