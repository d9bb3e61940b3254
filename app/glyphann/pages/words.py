"""From the chosen glyphs of each line to the words, lines and paragraphs of a page."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.pages.layout import Layout, TextLine
from glyphann.pages.ragged import enclosing, median, starts_of
from glyphann.pages.result import Box, Glyph, Line, Page, Word

DOUBTFUL = 0.93  # less sure glyphs are one in a hundred on worn pages, and hold most of the mistakes
# Older printers set a thin space within these, which nobody types.
CLOSING = re.compile(r"[,;:!?”)\]]+[.,’]*|\.[”’)]+")
OPENING = re.compile(r"[“‘„(\[]+")
RISING_OR_HANGING = frozenset("bdfhklgpqyбруф")  # where these are short, they are small capitals
DOUBLED = {"‘": "“", "’": "”", "'": '"'}
# Lengths are in x-heights.
INDENT = 1.2
SHORT_LINE = 6.0  # a line that ends so far before its neighbours ends a paragraph
PARAGRAPH_LEADING = 1.45  # times the page's usual


@dataclass(frozen=True, eq=False)
class ReadLine:
    """In the pixels of the clean page."""

    line: TextLine  # with the x-height that read best
    labels: list[str]
    boxes: Ints  # left, top, right, bottom
    confidences: Floats
    spaced: list[bool]  # whether a space comes before each glyph


def compose(layout: Layout, read: Sequence[ReadLine], file: str, number: int) -> Page:
    page = layout.page
    read = [_with_double_quotes(_in_capitals(line)) for line in _whole_lines(read)]
    lines = []
    if read:
        boxes = page.to_original(np.concatenate([line.boxes for line in read]))
        sureness = np.concatenate([line.confidences for line in read]).astype(float).round(3)
        labels = [label for line in read for label in line.labels]
        glyphs = list(map(Glyph, labels, _boxes(boxes), sureness.tolist(), (sureness < DOUBTFUL).tolist()))
        line_starts = starts_of(np.array([len(line.labels) for line in read]))
        firsts = [
            [start + at for at in _word_starts(line)]
            for start, line in zip(line_starts.tolist(), read, strict=False)
        ]
        starts = np.array([*(at for line in firsts for at in line), len(glyphs)])
        least = np.minimum.reduceat(sureness, starts[:-1]).tolist()
        words = (
            Word(_joined(labels[a:b]), box, low, low < DOUBTFUL, tuple(glyphs[a:b]))
            for a, b, box, low in zip(
                starts.tolist(), starts[1:].tolist(), _boxes(enclosing(boxes, starts)), least, strict=False
            )
        )
        for line, own, box, paragraph in zip(
            read, firsts, _boxes(enclosing(boxes, line_starts)), _paragraphs(read), strict=True
        ):
            members = tuple(next(words) for _ in own)
            text = " ".join(word.text for word in members)
            lines.append(Line(text, box, round(float(line.confidences.mean()), 3), paragraph, members))
    confidence = round(float(sureness.mean()), 3) if read else 0.0
    return Page(
        file,
        number,
        page_text(lines),
        page.width,
        page.height,
        confidence,
        page.threshold,
        page.angle,
        tuple(lines),
    )


def page_text(lines: Sequence[Line]) -> str:
    """The lines as they are printed, with an empty one between paragraphs."""
    paragraphs = groupby(lines, lambda line: line.paragraph)
    return "\n\n".join("\n".join(line.text for line in paragraph) for _, paragraph in paragraphs)


def _boxes(corners: Ints) -> list[Box]:
    return list(map(tuple, np.hstack([corners[:, :2], corners[:, 2:] - corners[:, :2]]).tolist()))


def _joined(labels: Sequence[str]) -> str:
    return unicodedata.normalize("NFC", "".join(labels))


def _whole_lines(read: Sequence[ReadLine]) -> list[ReadLine]:
    """A large initial belongs to the line that it begins, and a number in the margin to the one beside it."""
    lines: list[ReadLine] = []
    for line in read:
        last = lines[-1].line if lines else None
        if last and (last.row == line.line.row or (last.initial and last.block == line.line.block)):
            before = lines.pop()
            line = ReadLine(
                last if line.line.marginal else line.line,
                before.labels + line.labels,
                np.vstack([before.boxes, line.boxes]),
                np.append(before.confidences, line.confidences),
                [*before.spaced, not last.initial, *line.spaced[1:]],
            )
        lines.append(line)
    return lines


def _in_capitals(line: ReadLine) -> ReadLine:
    """Small capitals with no large ones among them stand for capitals, as in a running head."""
    tall = line.boxes[:, 3] - line.boxes[:, 1] > 1.25 * line.line.x_height
    telling = [label in RISING_OR_HANGING for label in line.labels]
    if sum(telling) < 2 or (tall & [label.isalpha() for label in line.labels]).any():
        return line
    return replace(line, labels=[label.upper() for label in line.labels])


def _with_double_quotes(line: ReadLine) -> ReadLine:
    """Printers made a double quote of two single ones, often too far apart to look like one glyph."""
    labels, boxes, kept = list(line.labels), line.boxes.copy(), [0]
    for at in range(1, len(labels)):
        if labels[at] in DOUBLED and labels[at] == labels[kept[-1]] and not line.spaced[at]:
            labels[kept[-1]], boxes[kept[-1], 2] = DOUBLED[labels[at]], boxes[at, 2]
        else:
            kept.append(at)
    spaced = [line.spaced[at] for at in kept]
    return ReadLine(line.line, [labels[at] for at in kept], boxes[kept], line.confidences[kept], spaced)


def _word_starts(line: ReadLine) -> list[int]:
    starts = [at for at, spaced in enumerate(line.spaced) if spaced or not at]
    texts = ["".join(line.labels[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    return [0] + [
        start
        for start, before, text in zip(starts[1:], texts, texts[1:], strict=False)
        if not CLOSING.fullmatch(text) and not OPENING.fullmatch(before)
    ]


def _paragraphs(read: Sequence[ReadLine]) -> list[int]:
    """The number of each line's paragraph, by indents, short lines, leading and size."""
    left, right, foot, unit, block = np.array(
        [(r.boxes[0, 0], r.boxes[-1, 2], median(r.line.rows), r.line.x_height, r.line.block) for r in read]
    ).T
    if len(read) == 1:
        return [0]
    leading = np.diff(foot) / unit[1:]
    indented = np.diff(left) > INDENT * unit[1:]
    # Under a hanging indent, it is the line that sticks out which starts the paragraph.
    indented[:-1] &= (np.diff(left)[1:] < -INDENT * unit[2:]) | (
        np.abs(np.diff(right))[1:] > SHORT_LINE * unit[2:]
    )
    # In ragged text a line is short only if the next one's first word would have fitted.
    first_word = np.array([r.boxes[[*r.spaced[1:], True].index(True), 2] - r.boxes[0, 0] for r in read])
    widest = np.array([right[block == number].max() for number in block])
    short = (widest - right)[:-1] > first_word[1:] + SHORT_LINE * unit[1:]
    short &= [not line.labels[0].islower() for line in read[1:]]
    apart = (leading > PARAGRAPH_LEADING * median(leading)) | (np.diff(block) != 0)
    resized = np.abs(np.diff(np.log(unit))) > 0.2
    return list(starts_of(indented | short | apart | resized).tolist())
