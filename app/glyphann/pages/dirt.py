"""Telling lines of text from the rows of dirt, and the scraps of drawings, that the layout took for lines."""

from collections.abc import Sequence

import numpy as np

from glyphann.arrays import Mask
from glyphann.pages.layout import TextLine
from glyphann.pages.ragged import median
from glyphann.pages.words import ReadLine

RUNNING = 12  # so many letters in the size of the body are text, however badly they read
LESS_SURE, FAR_LESS_SURE = 0.88, 0.72  # times the page's usual confidence


def body_height(lines: Sequence[TextLine]) -> float:
    """The x-height of most of the page."""
    return median(np.repeat([line.x_height for line in lines], [len(line.blots) for line in lines]))


def text_only(read: Sequence[tuple[ReadLine, Mask]]) -> list[ReadLine]:
    """Each line comes with which of its glyphs the network alone found legible."""
    if len(read) < 2:
        return [line for line, _ in read]
    body = body_height([line.line for line, _ in read])
    usual = float(np.concatenate([line.confidences for line, _ in read]).mean())
    return [line for line, legible in read if _is_text(line, legible, line.line.x_height / body, usual)]


def _is_text(line: ReadLine, legible: Mask, size: float, usual: float) -> bool:
    letters = np.array([label.isalnum() for label in line.labels])
    count, sure = letters.sum(), (letters & legible).sum()
    if count >= RUNNING and 0.75 < size < 1.3 and letters.mean() > 0.7:
        return True
    if line.confidences.mean() < FAR_LESS_SURE * usual:
        return False
    if line.line.marginal and not line.line.initial:
        tidy = len(line.line.blots) <= 1.6 * len(letters)
        tidy &= line.confidences.mean() > LESS_SURE * usual
        return bool(tidy and 0.6 < size < 1.6 and letters.mean() >= 0.5 and sure >= 0.8 * count)
    marks = sum(label in ".,-" for label in line.labels)
    return bool(sure >= max(0.45 * (len(letters) - marks), marks / 3, 1) and (size > 0.55 or sure >= 3))
