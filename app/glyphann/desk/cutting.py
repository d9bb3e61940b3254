"""From the lines of a page to its glyphs, before anything is labelled.

Where a model can read the type, it says which blots are one letter and which are two. Where none can, each
blot with its accents is a glyph, and the page's whole letters show which neighbours are a broken one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

import numpy as np

from glyphann.arrays import Ints, Mask
from glyphann.desk.clustering import AT_ONCE, Clusters, gather
from glyphann.desk.cuts import Cut, joined
from glyphann.desk.shapes import shapes_of
from glyphann.network.layers import Relu
from glyphann.network.model import Model
from glyphann.pages.details import open_model
from glyphann.pages.lattice import SPECK_CLASS, Lattice, score
from glyphann.pages.layout import Layout
from glyphann.pages.pieces import Pieces, cut_lines
from glyphann.pages.ragged import starts_of
from glyphann.pages.reader import settle_heights
from glyphann.pages.spacing import space_odds

SURE = 0.35  # the cost of a glyph that a model has surely read
FITTING = 0.7  # the share of a page's ink that a model must surely read, to guide the cutting
FITTING_WELL = 0.88  # so that no other is tried
WIDEST_CRACK = 0.16  # x-heights between the parts of a broken letter
MOST_PARTS = 3
FEWEST_WHOLE = 2  # impressions of a sort, to show what it looks like
WHOLE_SHARE = 0.25  # and as a share of the impressions of its rarest part


@dataclass(frozen=True, eq=False)
class Guide:
    weights: Relu
    labels: tuple[str, ...]

    @classmethod
    def of(cls, model: Model, name: str) -> "Guide":
        return cls(open_model(model, name)[0], model.labels)


def cut_page(layout: Layout, guides: Sequence[Guide]) -> list[Cut]:
    """The glyphs in reading order, by the guide that fits the page best, if any does."""
    if not layout.lines:
        return []
    trials = []
    for guide in guides:
        lattice = score(cut_lines(layout.blots, settle_heights(layout, guide.weights)), guide.weights)
        trials.append((_fit(lattice), lattice, guide))
        if trials[-1][0] >= FITTING_WELL:
            break
    if trials and (best := max(trials, key=itemgetter(0)))[0] >= FITTING:
        return _guided(layout, *best[1:])
    pieces = cut_lines(layout.blots, layout.lines)
    cuts = _cuts(layout, pieces, pieces.stacks, [""] * len(pieces.stacks))
    return [cut for start in range(0, len(cuts), AT_ONCE) for cut in _mended(cuts[start : start + AT_ONCE])]


def _sure(lattice: Lattice) -> Mask:
    """For each glyph of the best reading."""
    return np.asarray((lattice.least[lattice.best] < SURE) & (lattice.classes[lattice.best] != SPECK_CLASS))


def _fit(lattice: Lattice) -> float:
    ink = starts_of(lattice.pieces.ink.areas)
    return float(np.diff(ink[lattice.spans[lattice.best[_sure(lattice)]]], axis=1).sum() / ink[-1])


def _guided(layout: Layout, lattice: Lattice, guide: Guide) -> list[Cut]:
    """A blot is parted only between two sure glyphs: else it may be one letter that the guide lacks."""
    firsts, sure = lattice.spans[lattice.best, 0], _sure(lattice)
    kept = np.flatnonzero(lattice.pieces.opens[firsts] | (sure & np.roll(sure, 1)))
    edges = np.append(firsts[kept], len(lattice.pieces))
    alone = np.diff(kept, append=len(firsts)) == 1
    guesses = np.where(sure[kept] & alone, np.array(guide.labels)[lattice.classes[lattice.best[kept]]], "")
    return _cuts(layout, lattice.pieces, np.stack([edges[:-1], edges[1:]], axis=1), guesses.tolist())


def _cuts(layout: Layout, pieces: Pieces, spans: Ints, guesses: list[str]) -> list[Cut]:
    spaced = space_odds(pieces, spans, np.unique(guesses, return_inverse=True)[1])[spans[:, 0]] > 0
    boxes = layout.page.to_original(pieces.boxes(spans))
    boxes[:, 2:] = (boxes[:, 2:] - boxes[:, :2]).clip(1)
    return [
        Cut(
            *pieces.ink.take(np.arange(first, end)).picture(),
            float(pieces.baseline[first]),
            float(pieces.x_height[first]),
            int(pieces.line[first]),
            tuple(box),
            space,
            guess,
        )
        for (first, end), box, space, guess in zip(
            spans.tolist(), boxes.tolist(), spaced.tolist(), guesses, strict=True
        )
    ]


def _mended(cuts: list[Cut]) -> list[Cut]:
    """With close neighbours joined, where together they look like a sort that the page has whole."""
    close = [
        one.line == other.line and other.left - one.right <= WIDEST_CRACK * one.x_height
        for one, other in pairwise(cuts)
    ]
    spans = [
        (first, first + count)
        for count in range(2, MOST_PARTS + 1)
        for first in range(len(cuts) - count + 1)
        if all(close[first : first + count - 1])
    ]
    wholes = [joined(cuts[first:end]) for first, end in spans]
    parts = _singly(cuts)
    sorts = gather(parts)
    counts = sorts.weights[parts.distances(sorts).argmin(axis=1)]
    # Two common letters that sometimes touch are not the parts of a broken one.
    needed = np.array([max(counts[first:end].min() * WHOLE_SHARE, FEWEST_WHOLE) for first, end in spans])
    ratios = (
        _singly(wholes).remoteness(sorts).min(axis=1, initial=np.inf, where=sorts.weights >= needed[:, None])
    )
    mended: list[Cut | None] = list(cuts)
    for at in np.argsort(ratios)[: np.count_nonzero(ratios < 1)].tolist():
        first, end = spans[at]
        if mended[first:end] == cuts[first:end]:
            mended[first:end] = [wholes[at], *[None] * (end - first - 1)]
    return [cut for cut in mended if cut]


def _singly(cuts: Sequence[Cut]) -> Clusters:
    return Clusters.singly(shapes_of([cut.specimen() for cut in cuts]), [""] * len(cuts))
