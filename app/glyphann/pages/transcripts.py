"""Pages with their transcripts, as people type and save them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from glyphann import limits
from glyphann.errors import BadInput, GlyphannError, NotFound, TooLarge
from glyphann.imaging.sources import entries
from glyphann.pages.documents import PageSource, file_pages, page_files

ENDINGS = (".gt.txt", ".txt")
# Forms of one thing that depend on the keyboard, and not on the page.
_TYPED = str.maketrans(
    {"…": "...", "‐": "-", "‑": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_LOOK_ALIKES = str.maketrans("‘’ʼ`´“”„—–−⁄⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "'''''\"\"\"---/" + "0123456789" * 2)


@dataclass(frozen=True, eq=False)
class Transcribed:
    file: str
    pages: list[PageSource]  # several, for a TIFF or PDF
    text: str


@dataclass(frozen=True)
class LeftOut:
    file: str
    reason: str


def transcribed_pages(folder: Path) -> tuple[list[Transcribed], list[LeftOut]]:
    """The files of a folder or zip that have a STEM.gt.txt or STEM.txt, and those that cannot be used."""
    texts = {entry.name.lower(): entry for entry in entries(folder) if entry.name.lower().endswith(".txt")}
    found, left_out = [], []
    for file, content in page_files(folder):
        stem = str(PurePosixPath(file).with_suffix(""))
        # Some tools name a page `a.bin.png` and its transcript `a.gt.txt`; some name that `a.png.txt`.
        stems = (stem, file, re.sub(r"\.(bin|nrm)$", "", stem))
        entry = next(
            filter(None, (texts.get((each + end).lower()) for each in stems for end in ENDINGS)), None
        )
        try:
            if not entry:
                raise NotFound(f"It has no transcript. Save one as {stem}.gt.txt.")
            pages = list(file_pages(content, file))
            found.append(Transcribed(file, pages, parse_transcript(entry.read(), entry.name, len(pages))))
        except GlyphannError as error:
            left_out.append(LeftOut(file, str(error)))
    if not found:
        raise nothing_usable(folder, left_out)
    return found, left_out


def nothing_usable(folder: Path, left_out: list[LeftOut]) -> BadInput:
    reasons = " ".join(f"{each.file}: {each.reason}" for each in left_out[:3])
    return BadInput(f"No page in {folder} has a transcript that can be used. {reasons}")


def parse_transcript(data: bytes, name: str, pages: int = 1) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise BadInput(f"{name} is not UTF-8 text. Save it again with the encoding UTF-8.")
    if len(text) > limits.TRANSCRIPT_CHARACTERS * pages:
        raise TooLarge(f"{name} has over {limits.TRANSCRIPT_CHARACTERS:,} characters for a page. Split it.")
    if not text.strip():
        raise BadInput(f"{name} is empty. Type the page's text into it.")
    return tidy(text)


def tidy(text: str) -> str:
    """NFC, without what is invisible, and with one spelling for dashes, dots and ligatures."""
    text = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cc", "Cf"))
    return unicodedata.normalize("NFC", re.sub("-{2,3}", "—", text.translate(_TYPED)))


def glyph_labels(text: str) -> list[str]:
    """Each character with the accents that follow it, and no spaces."""
    labels: list[str] = []
    for character in "".join(text.split()):
        if labels and unicodedata.category(character)[0] == "M":
            labels[-1] += character
        else:
            labels.append(character)
    return labels


def loosely(text: str) -> str:
    """Blind to the style of quotes, dashes and raised digits, which transcripts seldom keep."""
    return text.translate(_LOOK_ALIKES)
