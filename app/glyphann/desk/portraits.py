"""Pictures of glyphs for the user to look at, drawn from their stored ink, so that no scan is opened."""

from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Pixels
from glyphann.desk.cuts import Cut, joined
from glyphann.desk.glyphs import cut_of, line_glyphs
from glyphann.desk.store import Project, Row
from glyphann.home.pictures import data_url, encode
from glyphann.pages.result import Box

# Lengths are in x-heights.
ABOVE, BELOW = 2.0, 0.8  # the baseline
MARGIN = 0.2
CONTEXT = 22  # to either side of a glyph
LARGEST_X_HEIGHT = 40  # pixels; larger type is shown reduced


@dataclass(frozen=True)
class Member:
    id: int
    page: int
    picture: str  # a data URL


@dataclass(frozen=True)
class Context:
    """A glyph in its line."""

    glyph: int
    page: int
    picture: str  # a data URL
    width: int
    height: int
    box: Box  # of the glyph, in the picture
    scan_box: Box  # and on its page
    before: str  # the labels so far, with a dot for each glyph that has none
    after: str


def member(row: Row) -> Member:
    return Member(row["id"], row["page"], _url(cut_of(row)))


def context(project: Project, glyph: Row) -> Context:
    own, reach = cut_of(glyph), CONTEXT * glyph["x_height"]
    near = [row for row in line_glyphs(project, glyph) if abs(row["ink_left"] - own.left) < reach]
    line = joined([cut_of(row) for row in near])
    pixels, left, top = on_its_line(line)
    texts = [" " * row["spaced"] + ("·" if row["label"] is None else row["label"]) for row in near]
    at = [row["id"] for row in near].index(glyph["id"])
    box = own.left - left, own.top - top, own.ink.shape[1], own.ink.shape[0]
    before, after = "".join(texts[:at]) + " " * own.spaced, "".join(texts[at + 1 :])
    return Context(
        glyph["id"], glyph["page"], _url(line), pixels.shape[1], len(pixels), box, own.box, before, after
    )


def on_its_line(cut: Cut) -> tuple[Pixels, int, int]:
    """Black on white, with paper up to the line's full height; and the picture's corner on the clean page."""
    margin = round(MARGIN * cut.x_height) + 1
    above = max(cut.top - round(cut.baseline - ABOVE * cut.x_height), 1)
    below = max(round(cut.baseline + BELOW * cut.x_height) - cut.top - len(cut.ink), 1)
    pixels = np.pad(255 - cut.ink, ((above, below), (margin, margin)), constant_values=255)
    return pixels, cut.left - margin, cut.top - above


def _url(cut: Cut) -> str:
    pixels, shrink = on_its_line(cut)[0], LARGEST_X_HEIGHT / cut.x_height
    if shrink < 1:
        pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    return data_url(encode(pixels))
