"""How well a reader reads pages whose transcripts are known."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from glyphann.pages.reader import Reader
from glyphann.pages.result import Document, ModelName
from glyphann.pages.transcripts import LeftOut, loosely, nothing_usable, tidy, transcribed_pages
from glyphann.progress import Progress, Step, silent

CONFUSIONS = 20
LONGEST_CONFUSION = 4  # characters; a longer difference is a passage that one side omits


@dataclass(frozen=True)
class PageScore:
    file: str
    errors: int  # characters to insert, delete or change
    characters: int  # of the transcript


@dataclass(frozen=True)
class Confusion:
    expected: str
    read: str
    count: int


@dataclass(frozen=True)
class PageEvaluation:
    model: ModelName
    error: float  # errors over characters
    errors: int
    characters: int
    pages: list[PageScore]
    confusions: list[Confusion]  # the commonest first
    left_out: list[LeftOut]


def evaluate_pages(
    reader: Reader,
    folder: str | os.PathLike[str],
    *,
    threshold: int | None = None,
    progress: Progress = silent,
) -> PageEvaluation:
    found, left_out = transcribed_pages(Path(folder))
    scores = []
    confusions: Counter[tuple[str, str]] = Counter()
    for done, each in enumerate(found):
        progress(Step("Reading pages", done / len(found)))
        document = Document.of(
            (reader.read_source(page, threshold=threshold) for page in each.pages), reader.model
        )
        if error := next(filter(None, (page.error for page in document.pages)), None):
            left_out.append(LeftOut(each.file, error))
            continue
        expected, read = comparable(each.text), comparable(document.text)
        scores.append(PageScore(each.file, Levenshtein.distance(expected, read), len(expected)))
        blocks = Levenshtein.opcodes(expected, read).as_matching_blocks()
        at = (0, 0)
        for block in blocks:
            pair = expected[at[0] : block.a], read[at[1] : block.b]
            confusions[pair] += 0 < max(map(len, pair)) <= LONGEST_CONFUSION
            at = block.a + block.size, block.b + block.size
    if not scores:
        raise nothing_usable(Path(folder), left_out[::-1])
    errors, characters = sum(score.errors for score in scores), sum(score.characters for score in scores)
    commonest = [Confusion(*pair, count) for pair, count in (+confusions).most_common(CONFUSIONS)]
    return PageEvaluation(
        reader.model, errors / max(characters, 1), errors, characters, scores, commonest, left_out
    )


def comparable(text: str) -> str:
    """Without what typists change: line breaks, hyphens, the style of quotes and the space before a colon."""
    text = loosely(tidy(text)).replace("''", '"')
    return " ".join(re.sub(r"-(\s*\n\s*)?|\s+(?=[;:!?])", "", text).split())
