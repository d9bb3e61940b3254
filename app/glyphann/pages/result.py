"""What was read: a tree of document, page, line, word and glyph. All of it encodes as JSON as it is."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec

Box = tuple[int, int, int, int]  # x, y, width, height on the original, upright page
Format = Literal["text", "json", "hocr"]


@dataclass(frozen=True, slots=True)
class Glyph:
    text: str
    box: Box
    confidence: float  # 0 to 1
    doubtful: bool


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: Box
    confidence: float  # its least sure glyph's
    doubtful: bool
    glyphs: tuple[Glyph, ...]


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    confidence: float  # the mean of its glyphs'
    paragraph: int  # counted from 0 on each page
    words: tuple[Word, ...]


@dataclass(frozen=True)
class Page:
    file: str
    number: int  # within the file, from 1
    text: str = ""  # lines as they are printed, with an empty one between paragraphs
    width: int = 0
    height: int = 0
    confidence: float = 0.0  # the mean of its glyphs'
    threshold: int | None = None
    angle: float = 0.0  # degrees of skew that were undone
    lines: tuple[Line, ...] = ()
    error: str | None = None  # why the page could not be read


@dataclass(frozen=True)
class ModelName:
    name: str
    version: str


@dataclass(frozen=True)
class Document:
    text: str  # with an empty line between pages
    model: ModelName
    pages: tuple[Page, ...]

    @classmethod
    def of(cls, pages: Iterable[Page], model: ModelName) -> "Document":
        pages = tuple(pages)
        return cls("\n\n".join(page.text for page in pages if page.text), model, pages)

    def json(self) -> str:
        return msgspec.json.encode(self).decode()

    def hocr(self) -> str:
        return self.render("hocr")

    def render(self, format: Format) -> str:
        """As the text of a file."""
        from glyphann.pages.export import render

        return "".join(render(self.pages, self.model, format))
