"""The network's scores for the candidate glyphs of a page, and the readings that they leave open."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphann.arrays import Floats, Ints, Mask
from glyphann.network.layers import Relu
from glyphann.pages.drawing import BATCH, Easel
from glyphann.pages.pieces import Pieces, candidates
from glyphann.pages.ragged import sums_over

JUNK, SPECK_CLASS = 0, 1  # the classes of NOT_A_GLYPH and SPECK, in every model
# Costs are negative natural logarithms of probabilities.
WHOLE = 3.0  # a stack is not cut if being no glyph costs more than this,
UNSURE = 0.7  # and being some glyph costs less than this
HOPELESS = 9.0  # a cut or a join that is no glyph by this much is forgotten
SPECK_SIZE = 20.0  # the cost of passing over ink, for each square x-height: a comma has a tenth
MOST_LABELS = 10  # kept for one candidate


@dataclass(frozen=True, eq=False)
class Lattice:
    pieces: Pieces
    spans: Ints  # (candidates, 2): the first piece and the one after the last, in rising order
    costs: Floats  # (candidates, classes)
    hidden: Floats  # (candidates, hidden neurons)

    @cached_property
    def classes(self) -> Ints:
        """The likeliest class of each candidate, if it is anything."""
        return np.asarray(self.costs[:, 1:].argmin(axis=1) + 1)

    @cached_property
    def least(self) -> Floats:
        return np.asarray(self.costs[np.arange(len(self.costs)), self.classes])

    @cached_property
    def regrets(self) -> Floats:
        """For each candidate, how much dearer the best path through it is than the best of all."""
        edges = list(zip(*self.spans.T.tolist(), self.least.tolist(), strict=True))
        count = len(self.pieces)
        ahead, behind = [0.0] + [np.inf] * count, [np.inf] * count + [0.0]
        for first, end, cost in edges:
            if ahead[first] + cost < ahead[end]:
                ahead[end] = ahead[first] + cost
        for first, end, cost in reversed(edges):
            if behind[end] + cost < behind[first]:
                behind[first] = behind[end] + cost
        through = np.array(ahead)[self.spans[:, 0]] + self.least + np.array(behind)[self.spans[:, 1]]
        return np.asarray(through - ahead[-1])

    @cached_property
    def best(self) -> Ints:
        """The candidates on the cheapest path through all the pieces."""
        near = np.flatnonzero(self.regrets < 1e-6)
        path, at = [], 0
        for candidate, (first, end) in zip(near.tolist(), self.spans[near].tolist(), strict=True):
            if first == at:
                path.append(candidate)
                at = end
        return np.array(path, np.intp)

    def choices(self, margins: Floats) -> tuple[Ints, Ints]:
        """The pairs of candidate and class whose best path is within the candidate's margin of the best."""
        near = np.flatnonzero(self.regrets < margins)
        ceiling = (self.least + margins - self.regrets)[near].astype(np.float32)
        rows, classes = np.divmod(
            np.flatnonzero(self.costs[near, 1:] < ceiling[:, None]), self.costs.shape[1] - 1
        )
        order = np.lexsort((self.costs[near[rows], classes + 1], rows))
        kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < MOST_LABELS]
        return near[rows[kept]], classes[kept] + 1


def run(weights: Relu, inputs: Floats) -> tuple[Floats, Floats]:
    """The outputs and the hidden layer."""
    hidden = inputs @ weights.hidden
    hidden += weights.hidden_bias
    logits = np.maximum(hidden, 0, out=hidden) @ weights.output
    logits += weights.output_bias
    return logits, hidden


def costs_of(logits: Floats) -> Floats:
    costs: Floats = logits.max(axis=1, keepdims=True) - logits
    # Numbers too small for a float32 are very slow.
    costs += np.log(np.exp(np.maximum(-costs, -60)).sum(axis=1, keepdims=True))
    return costs


def score(pieces: Pieces, weights: Relu, *, thorough: bool = False) -> Lattice:
    """Whole stacks are scored first. Unless `thorough`, cuts and joins follow only where one is in doubt."""
    easel, stacks = Easel(pieces), pieces.stacks
    logits, hidden = run(weights, easel.draw(stacks))
    costs = costs_of(logits)
    doubtful = (costs[:, JUNK] < WHOLE) | (costs[:, 2:].min(axis=1) > UNSURE) | thorough
    others = _cuts_and_joins(pieces, doubtful)
    parts = [(stacks, costs, hidden)]
    for start in range(0, len(others), BATCH):
        spans = others[start : start + BATCH]
        logits, hidden = run(weights, easel.draw(spans))
        kept = (logits[:, JUNK] - logits[:, 1:].max(axis=1) < HOPELESS) | thorough
        parts.append((spans[kept], costs_of(logits[kept]), hidden[kept]))
    spans, costs, hidden = map(np.concatenate, zip(*parts, strict=True))
    left, _, right, _ = pieces.boxes(spans).T
    unit = pieces.x_height[spans[:, 0]]
    # A wide candidate stands in for several narrow ones, and so does the doubt about it.
    costs *= ((right - left) / unit).clip(1).astype(np.float32)[:, None]
    costs[:, SPECK_CLASS] += SPECK_SIZE * (sums_over(pieces.ink.areas, spans) / unit**2 - 0.04).clip(0)
    order = np.lexsort(spans.T[::-1])
    return Lattice(pieces, spans[order], costs[order], hidden[order])


def _cuts_and_joins(pieces: Pieces, doubtful: Mask) -> Ints:
    """The candidates that hold part of a doubtful stack, and cut no other."""
    doubtful = np.repeat(doubtful, np.diff(pieces.stacks)[:, 0])
    spans = candidates(pieces)
    opens, may_part = np.append(pieces.opens, True), np.append(pieces.opens | doubtful, True)
    whole = opens[spans].all(axis=1) & (sums_over(pieces.opens, spans) == 1)
    wanted = may_part[spans].all(axis=1) & (sums_over(doubtful, spans) > 0) & ~whole
    return np.asarray(spans[wanted & (sums_over(pieces.opens & ~doubtful, spans) <= 1)])
