"""Reading pages with a model: clean, find the lines, score the candidates, search."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from glyphann.arrays import Ints, Pixels
from glyphann.errors import GlyphannError
from glyphann.imaging.decode import Source
from glyphann.network.layers import Relu
from glyphann.network.model import Model
from glyphann.pages.clean import check_threshold, clean_page
from glyphann.pages.details import open_model
from glyphann.pages.documents import PageSource, list_pages
from glyphann.pages.language import WORD, Language
from glyphann.pages.lattice import SPECK_CLASS, Lattice, score
from glyphann.pages.layout import Area, Layout, TextLine, find_lines
from glyphann.pages.likeness import adapted, with_twins
from glyphann.pages.pieces import cut_lines
from glyphann.pages.result import Document, ModelName, Page
from glyphann.pages.search import SPACE, Search
from glyphann.pages.spacing import space_odds
from glyphann.pages.words import ReadLine, compose

OTHER_HEIGHT = 0.15  # the cost, for each stack, of an x-height that the layout thought less likely
PASSED_OVER = 1.0  # and of calling a stack a speck, which is easy at the wrong size
PIECES_AT_ONCE = 20_000  # bounds the memory that a crowded page takes
CONVINCING = 0.8  # the confidence of a glyph that is surely text


class Reader:
    """Reads pages with one model. It keeps nothing from page to page, and threads may share it."""

    def __init__(self, model: Model, name: str) -> None:
        self._weights, details = open_model(model, name)
        self._labels = model.labels
        self._language = Language(details.vocabulary)
        self.model = ModelName(name, model.version)

    def read(self, source: Source, *, name: str = "", threshold: int | None = None) -> Document:
        """Every page of a file, folder, bytes, Pillow image or array. A bad page has its `error` set."""
        return Document.of(self.pages(source, name=name, threshold=threshold), self.model)

    def pages(self, source: Source, *, name: str = "", threshold: int | None = None) -> Iterator[Page]:
        """The same, a page at a time."""
        return (self.read_source(page, threshold=threshold) for page in list_pages(source, name))

    def read_source(self, source: PageSource, *, threshold: int | None = None) -> Page:
        check_threshold(threshold)
        try:
            return self.read_page(source.load(), source.file, source.number, threshold=threshold)
        except GlyphannError as error:
            return Page(source.file, source.number, error=str(error))

    def read_page(
        self,
        grey: Pixels,
        file: str = "page",
        number: int = 1,
        *,
        threshold: int | None = None,
        read: Sequence[Area] = (),
        skip: Sequence[Area] = (),
    ) -> Page:
        return self.read_layout(find_lines(clean_page(grey, threshold), read=read, skip=skip), file, number)

    def read_layout(self, layout: Layout, file: str = "page", number: int = 1) -> Page:
        return compose(layout, self.read_lines(layout), file, number)

    def read_lines(self, layout: Layout) -> list[ReadLine]:
        """The glyphs of each line that holds text, in the pixels of the clean page."""
        lines = settle_heights(layout, self._weights)
        if not lines:
            return []
        lattice = with_twins(adapted(score(cut_lines(layout.blots, lines), self._weights)), self._labels)
        glyphs = lattice.best[lattice.classes[lattice.best] != SPECK_CLASS]
        odds = space_odds(lattice.pieces, lattice.spans[glyphs], lattice.classes[glyphs])
        search = Search(lattice, odds, self._labels, self._language)
        read, carried = [], ""
        for number, line in enumerate(lines):
            choices = np.array(
                [choice for choice in search.read(number, carried) if choice[1] != SPECK_CLASS], np.intp
            )
            found = self._line(line, lattice, choices.reshape(-1, 2))
            if found:
                read.append(found)
                carried = _broken_word(found)
        return _text_only(read)

    def _line(self, line: TextLine, lattice: Lattice, choices: Ints) -> ReadLine | None:
        glyphs = np.flatnonzero(choices[:, 0] != SPACE[0])
        if not len(glyphs):
            return None
        candidates, classes = choices[glyphs].T
        return ReadLine(
            line,
            [self._labels[number] for number in classes.tolist()],
            lattice.pieces.boxes(lattice.spans[candidates]),
            np.exp(-lattice.costs[candidates, classes]),
            (np.diff(glyphs, prepend=glyphs[0]) > 1).tolist(),
        )


def settle_heights(layout: Layout, weights: Relu) -> list[TextLine]:
    """The lines, each with the x-height at which the network reads it best."""
    lines = list(layout.lines)
    trials = [
        (number, replace(line, x_height=height, other_heights=()))
        for number, line in enumerate(lines)
        if line.other_heights
        for height in (line.x_height, *line.other_heights)
    ]
    if trials:
        lattice = score(cut_lines(layout.blots, [line for _, line in trials]), weights)
        path = lattice.best
        costs = lattice.least[path] + PASSED_OVER * (lattice.classes[path] == SPECK_CLASS)
        totals = np.bincount(lattice.pieces.line[lattice.spans[path, 0]], costs)
        least: dict[int, float] = {}
        for (number, line), total in zip(trials, totals.tolist(), strict=True):
            total += OTHER_HEIGHT * len(line.blots) * (number in least)
            if total < least.get(number, np.inf):
                least[number], lines[number] = total, line
    return lines


def _broken_word(line: ReadLine) -> str:
    start = max(at for at, spaced in enumerate(line.spaced) if spaced or not at)
    last = "".join(line.labels[start:])
    return last[:-1] if last.endswith("-") and WORD.fullmatch(last[:-1]) else ""


def _text_only(read: list[ReadLine]) -> list[ReadLine]:
    """Without the rows of dirt, and the scraps of drawings, that the layout took for lines."""
    if len(read) < 2:
        return read
    body = np.median(np.repeat([line.line.x_height for line in read], [len(line.labels) for line in read]))

    def is_text(line: ReadLine) -> bool:
        letters = np.array([label.isalnum() for label in line.labels])
        sure = int((letters & (line.confidences > CONVINCING)).sum())
        size = line.line.x_height / body
        if len(line.labels) >= 12 and 0.7 < size < 1.4 and letters.mean() > 0.6:
            return True
        return sure >= 0.45 * len(line.labels) and (size > 0.55 or sure >= 4)

    return [line for line in read if is_text(line)]
