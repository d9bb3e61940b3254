"""Reading pages with a model: clean, find the lines, score the candidates, search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter

import numpy as np

from glyphann.arrays import Mask, Pixels
from glyphann.errors import GlyphannError
from glyphann.imaging.decode import Source
from glyphann.network.layers import Relu
from glyphann.network.model import Model
from glyphann.pages.clean import check_threshold, clean_page
from glyphann.pages.confidence import confidences
from glyphann.pages.details import open_model
from glyphann.pages.dirt import body_height, text_only
from glyphann.pages.documents import PageSource, list_pages
from glyphann.pages.language import Language
from glyphann.pages.lattice import SPECK_CLASS, score
from glyphann.pages.layout import Area, Layout, TextLine, find_lines
from glyphann.pages.likeness import adapted, with_twins
from glyphann.pages.pieces import cut_lines
from glyphann.pages.result import Document, ModelName, Page
from glyphann.pages.search import best_reading
from glyphann.pages.words import ReadLine, compose

OTHER_HEIGHT = 0.15  # the cost, for each blot up to ten, of an x-height that the layout thought less likely
OTHER_SIZE = 1.5  # for a line, of type that is e times larger or smaller than the body's
PASSED_OVER = 1.0  # and of calling a stack a speck, which is easy at the wrong size
BLOTS_AT_ONCE = 6_000
LEGIBLE = 0.7  # a glyph that costs less is surely text


class Reader:
    """Reads pages with one model. It keeps nothing from page to page, and threads may share it."""

    def __init__(self, model: Model, name: str) -> None:
        self._weights, details = open_model(model, name)
        self._labels = model.labels
        self._language = Language(details.vocabulary)
        self.model = ModelName(name, model.version)
        # Once glibc has seen a block this large freed, it keeps its heap from page to page: 7% sooner.
        np.empty(31 << 20, np.uint8)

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
        return text_only([read for group in _groups(lines) for read in self._read(layout, group)])

    def _read(self, layout: Layout, lines: list[TextLine]) -> Iterator[tuple[ReadLine, Mask]]:
        """Each line that has glyphs, and which of them the network alone found legible."""
        scored = score(cut_lines(layout.blots, lines), self._weights)
        reading = best_reading(with_twins(adapted(scored), self._labels), self._labels, self._language)
        spans = scored.spans[reading.candidates]
        labels = [self._labels[number] for number in reading.classes.tolist()]
        boxes, opens = scored.pieces.boxes(spans), reading.opens.tolist()
        sureness = confidences(reading, scored.costs[reading.candidates, reading.classes], labels)
        legible = scored.costs[reading.candidates, 2:].min(axis=1) < LEGIBLE
        starts = np.searchsorted(scored.pieces.line[spans[:, 0]], np.arange(len(lines) + 1)).tolist()
        for line, a, b in zip(lines, starts, starts[1:], strict=False):
            if b > a:
                spaced = [False, *opens[a + 1 : b]]
                yield ReadLine(line, labels[a:b], boxes[a:b], sureness[a:b], spaced), legible[a:b]


def _groups(lines: list[TextLine]) -> list[list[TextLine]]:
    """A page of a book is one group. A newspaper's is several, which bounds the memory that it takes."""
    numbers = np.cumsum([len(line.blots) for line in lines], dtype=np.intp) // BLOTS_AT_ONCE
    pairs = groupby(zip(numbers.tolist(), lines, strict=True), itemgetter(0))
    return [[line for _, line in group] for _, group in pairs]


def settle_heights(layout: Layout, weights: Relu) -> list[TextLine]:
    """The lines, each with the x-height at which the network reads it best."""
    trials = [
        replace(line, x_height=height, other_heights=())
        for line in layout.lines
        if line.other_heights
        for height in (line.x_height, *line.other_heights)
    ]
    totals: list[float] = []
    for group in _groups(trials):
        lattice = score(cut_lines(layout.blots, group), weights)
        path = lattice.best
        costs = lattice.least[path] + PASSED_OVER * (lattice.classes[path] == SPECK_CLASS)
        totals += np.bincount(lattice.pieces.line[lattice.spans[path, 0]], costs).tolist()
    body = body_height(layout.lines) if trials else 0
    costs = np.array([OTHER_SIZE * abs(math.log(line.x_height / body)) for line in trials]) + totals
    tried = zip(costs.tolist(), trials, strict=True)
    lines = []
    for line in layout.lines:
        if line.other_heights:
            (first, likeliest), *others = islice(tried, 1 + len(line.other_heights))
            line = min(
                (first - OTHER_HEIGHT * min(len(line.blots), 10), likeliest), *others, key=itemgetter(0)
            )[1]
        lines.append(line)
    return lines
