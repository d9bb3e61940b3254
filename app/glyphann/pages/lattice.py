"""The network's scores for the candidate glyphs of a page, and the readings that they leave open."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.network.layers import Relu
from glyphann.pages.drawing import Easel
from glyphann.pages.pieces import Pieces, candidates
from glyphann.pages.ragged import starts_of

JUNK, SPECK_CLASS = 0, 1  # the classes of NOT_A_GLYPH and SPECK, in every model
# Costs are negative natural logarithms of probabilities.
SURE = 0.02  # a stack that is one glyph at less than this cost is not cut
MARGIN = 9.0  # the language cannot make up for more
MOST_LABELS = 5  # kept for one candidate


@dataclass(frozen=True, eq=False)
class Lattice:
    pieces: Pieces
    spans: Ints  # (candidates, 2): the first piece and the one after the last, in rising order
    costs: Floats  # (candidates, classes)
    drawn: Floats  # (candidates, 256)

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

    def choices(self) -> tuple[Ints, Ints]:
        """The pairs of candidate and class that are near enough to the best path for language to matter."""
        near = np.flatnonzero(self.regrets < MARGIN)
        ceiling = (self.least + MARGIN - self.regrets)[near].astype(np.float32)
        rows, classes = np.divmod(
            np.flatnonzero(self.costs[near, 1:] < ceiling[:, None]), self.costs.shape[1] - 1
        )
        order = np.lexsort((self.costs[near[rows], classes + 1], rows))
        kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < MOST_LABELS]
        return near[rows[kept]], classes[kept] + 1


def class_costs(weights: Relu, inputs: Floats) -> Floats:
    hidden = inputs @ weights.hidden
    hidden += weights.hidden_bias
    logits = np.maximum(hidden, 0, out=hidden) @ weights.output
    logits += weights.output_bias
    costs: Floats = np.subtract(logits.max(axis=1, keepdims=True), logits, out=logits)
    # Numbers too small for a float32 are very slow.
    costs += np.log(np.exp(-np.minimum(costs, 60)).sum(axis=1, keepdims=True))
    return costs


def score(pieces: Pieces, weights: Relu, *, sure: float = SURE) -> Lattice:
    """Whole stacks are scored first. Only where one is in doubt are its cuts and joins scored too."""
    easel, stacks = Easel(pieces), pieces.stacks
    drawn = easel.draw(stacks)
    costs = class_costs(weights, drawn)
    doubtful = np.repeat(costs[:, 2:].min(axis=1) >= sure, stacks[:, 1] - stacks[:, 0])
    spans = candidates(pieces)
    first, end = spans.T
    may_part = np.append(pieces.opens | doubtful, True)
    opens = np.append(pieces.opens, True)
    doubts, opened = starts_of(doubtful), starts_of(pieces.opens)
    whole = opens[first] & opens[end] & (opened[end] - opened[first] == 1)
    spans = spans[may_part[first] & may_part[end] & (doubts[end] > doubts[first]) & ~whole]
    drawn = np.concatenate([drawn, easel.draw(spans)])
    costs = np.concatenate([costs, class_costs(weights, drawn[len(stacks) :])])
    spans = np.concatenate([stacks, spans])
    order = np.lexsort(spans.T[::-1])
    return Lattice(pieces, spans[order], costs[order], drawn[order])
