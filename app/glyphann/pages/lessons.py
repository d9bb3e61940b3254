"""What the network learns from: candidates drawn as the reader draws them, each with its true label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glyphann.arrays import Floats, Ints, Pixels
from glyphann.network.layers import Relu
from glyphann.pages.blots import find_blots
from glyphann.pages.drawing import BATCH, SIDE, Easel
from glyphann.pages.lattice import JUNK, costs_of, run
from glyphann.pages.layout import TextLine
from glyphann.pages.pieces import Pieces, candidates, cut_lines
from glyphann.pages.ragged import ranges, starts_of
from glyphann.pages.specimens import NOT_A_GLYPH, SPECK
from glyphann.pages.typeset import Proof

CLEAN_CUT = 0.78  # the share of ink that a span and a glyph must have in common for it to be that glyph
NEAR_MISS = 0.93  # a span with more in common is too like the glyph to be called wrong
WRONG_SPANS = 0.2  # the share of them that is kept: they outnumber glyphs, and most are easy
VIEWS = 2  # of each glyph on a page, each with the line measured a little differently


@dataclass(frozen=True, eq=False)
class Lessons:
    inputs: Pixels  # (lessons, 256), 255 for 1
    classes: Ints

    @classmethod
    def of(cls, drawn: Floats, classes: Ints) -> "Lessons":
        return cls((drawn * 255 + 0.5).astype(np.uint8), classes)

    @classmethod
    def joined(cls, parts: Sequence["Lessons"]) -> "Lessons":
        inputs = [np.zeros((0, SIDE * SIDE), np.uint8), *(part.inputs for part in parts)]
        return cls(
            np.concatenate(inputs), np.concatenate([np.zeros(0, np.intp), *(p.classes for p in parts)])
        )

    def __len__(self) -> int:
        return len(self.classes)

    def taken(self, rows: Ints | slice) -> "Lessons":
        return Lessons(self.inputs[rows], self.classes[rows])

    def costs(self, weights: Relu) -> Floats:
        """What the network charges for each lesson's own class."""
        costs = np.empty(len(self))
        for start in range(0, len(self), BATCH):
            part = self.taken(np.s_[start : start + BATCH])
            logits, _ = run(weights, part.inputs * np.float32(1 / 255))
            costs[start : start + BATCH] = costs_of(logits)[np.arange(len(part)), part.classes]
        return costs


def proof_lessons(proof: Proof, numbers: Mapping[str, int], rng: np.random.Generator) -> Lessons:
    """The lessons of a practice line. `numbers` gives the class of each label."""
    blots = find_blots(proof.ink)
    if not len(blots):
        return Lessons.joined([])
    line = TextLine(np.arange(len(blots)), np.zeros(1), np.array([proof.baseline]), proof.x_height)
    pieces = cut_lines(blots, [line])
    ink = pieces.ink
    count = len(proof.labels) + 1
    owners = proof.owners[(ink.top + ink.bottom) // 2, ink.x] % count
    shared = np.bincount(ink.owners * count + owners, ink.bottom - ink.top, len(pieces) * count)
    classes = np.array([numbers[label] for label in (*proof.labels, SPECK)])
    return span_lessons(pieces, shared.reshape(-1, count), classes, numbers, rng)


def span_lessons(
    pieces: Pieces, shared: Floats, classes: Ints, numbers: Mapping[str, int], rng: np.random.Generator
) -> Lessons:
    """`shared` is the ink that each piece has of each glyph, and `classes` is the class of each glyph."""
    spans = candidates(pieces)
    first, end = spans.T
    speck = classes == numbers[SPECK]
    sums = np.vstack([np.zeros(len(classes)), np.cumsum(shared, axis=0)])
    held = sums[end] - sums[first]
    glyph = held.argmax(axis=1)
    common = held.max(axis=1)
    # A speck that strays into a glyph leaves it that glyph.
    foreign = held[:, ~speck].sum(axis=1) - np.where(speck[glyph], 0, common)
    likeness = common / (sums[-1, glyph] + foreign)
    owner = shared.argmax(axis=1)
    mine = np.vstack([np.zeros(len(classes)), np.cumsum(owner[:, None] == np.arange(len(classes)), axis=0)])
    complete = mine[end, glyph] - mine[first, glyph] == mine[-1, glyph]
    tight = (owner[first] == glyph) & (owner[end - 1] == glyph)
    stack = pieces.opens[first] & (np.diff(starts_of(pieces.opens)[spans], axis=1)[:, 0] == 1)
    stack &= np.append(pieces.opens, True)[end]
    right = complete & (tight | (stack & (foreign == 0))) & (likeness > CLEAN_CUT)
    wrong = ~right & (likeness < NEAR_MISS) & (stack | (rng.random(len(spans)) < WRONG_SPANS))
    wrong &= ~(complete & tight)
    labels = np.where(right, classes[glyph], numbers[NOT_A_GLYPH])
    return Lessons.of(Easel(pieces).draw(spans[right | wrong]), labels[right | wrong])


def page_lessons(pieces: Pieces, glyphs: Ints, classes: Ints, rng: np.random.Generator) -> Lessons:
    """The lessons of a real page, on which the spans `glyphs` are known to be of `classes`."""
    counts = glyphs[:, 1] - glyphs[:, 0]
    owner = np.full(len(pieces), -1)
    owner[ranges(glyphs[:, 0], counts)] = np.repeat(np.arange(len(glyphs)), counts)
    spans = candidates(pieces)
    spans = spans[np.diff(starts_of(owner < 0)[spans], axis=1)[:, 0] == 0]
    ink = starts_of(pieces.ink.areas)
    likeness = np.zeros(len(spans))
    for glyph in (glyphs[owner[spans[:, 0]]], glyphs[owner[spans[:, 1] - 1]]):
        low, high = np.minimum(ink[spans], ink[glyph]), np.maximum(ink[spans], ink[glyph])
        likeness = np.maximum(likeness, (low[:, 1] - high[:, 0]) / (high[:, 1] - low[:, 0]))
    views = []
    for _ in range(VIEWS):
        wrong = spans[(likeness < NEAR_MISS) & (rng.random(len(spans)) < WRONG_SPANS)]
        lift, growth = rng.normal(0, 0.025, (2, pieces.line[-1] + 1))[:, pieces.line] * pieces.x_height
        easel = Easel(replace(pieces, baseline=pieces.baseline + lift, x_height=pieces.x_height + growth))
        views.append(
            Lessons.of(easel.draw(np.vstack([glyphs, wrong])), np.append(classes, np.full(len(wrong), JUNK)))
        )
    return Lessons.joined(views)
