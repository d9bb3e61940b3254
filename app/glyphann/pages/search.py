"""The best reading of a page: the network's scores, the gaps and the language together.

The network's first reading of most words is so likely that no other could win. Only the rest are searched.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glyphann.arrays import Floats, Ints, Mask
from glyphann.pages.beam import CERTAIN, LANGUAGE_WEIGHT, Beam, Edge
from glyphann.pages.language import UNBEGUN, Language, Spelling
from glyphann.pages.lattice import SPECK_CLASS, Lattice
from glyphann.pages.spacing import space_odds

# Costs are negative natural logarithms of probabilities.
GLYPH_CREDIT = 1.8  # offsets the language's cost of a character, which would favour reading fewer
LIKELY_WORD = 5.0  # few words cost less, so the language can gain only what a reading costs beyond this
MARGINS = (1.5, 9.0)  # the least and the most by which a choice may be dearer than the first reading


@dataclass(frozen=True, eq=False)
class Reading:
    """The glyphs of a page, in order."""

    candidates: Ints
    classes: Ints
    opens: Mask  # whether each starts a word
    shares: Floats  # of the belief in the likely readings of its word, that goes to those with this glyph
    surprises: Floats  # the language's cost for its word


class Tokens:
    """The network's first reading, parted at the certain spaces."""

    def __init__(self, lattice: Lattice, labels: Sequence[str], language: Language) -> None:
        path = lattice.best
        firsts, classes = lattice.spans[path, 0], lattice.classes[path]
        glyphs = classes != SPECK_CLASS
        self.odds = space_odds(lattice.pieces, lattice.spans[path[glyphs]], classes[glyphs])
        line_starts = np.diff(lattice.pieces.line, prepend=-1, append=-1) != 0
        opens = (line_starts | (self.odds >= CERTAIN))[firsts]
        self.bounds = np.append(firsts[opens], len(lattice.pieces))  # in pieces
        self.of_piece = np.repeat(np.arange(opens.sum()), np.diff(self.bounds))
        self.end_lines = line_starts[self.bounds[1:]]
        read = [labels[number].strip() for number in classes.tolist()]
        texts = ["".join(read[a:b]) for a, b in pairwise([*np.flatnonzero(opens).tolist(), None])]
        self.following = [text[:1] or " " for text in (*texts[1:], "")]
        self.surprises = np.array(list(map(language.cost, texts, self.following)))
        self.broken = self.end_lines & [text.endswith("-") for text in texts]
        own = self.of_piece[firsts]
        self.reading = Reading(path, classes, opens, np.ones(len(path)), self.surprises[own])


def best_reading(lattice: Lattice, labels: Sequence[str], language: Language) -> Reading:
    tokens = Tokens(lattice, labels, language)
    candidates, classes, doubtful = _open_choices(lattice, tokens)
    beam = Beam(_edges(lattice, candidates, classes, labels, tokens.odds), tokens.odds.tolist(), language)
    bounds, end_lines = tokens.bounds.tolist(), tokens.end_lines.tolist()
    found: list[tuple[float, ...]] = []
    carried: dict[int, Spelling] = {}
    for at in np.flatnonzero(doubtful).tolist():
        before = carried.get(at, UNBEGUN)
        choices, surprise, carried[at + 1] = beam.read(
            bounds[at], bounds[at + 1], before, tokens.following[at], end_lines[at]
        )
        found += [(*choice, surprise) for choice in choices]
    numbers, *rest = np.reshape(found, (-1, 4)).T
    searched = candidates[numbers.astype(np.intp)], classes[numbers.astype(np.intp)], *rest
    settled = ~doubtful[tokens.of_piece[lattice.spans[lattice.best, 0]]]
    chosen, classes, opens, shares, surprises = (
        np.append(first[settled], second)
        for first, second in zip(vars(tokens.reading).values(), searched, strict=True)
    )
    order = np.argsort(chosen)
    glyphs = classes[order] != SPECK_CLASS
    # The space before a speck goes to the glyph after it.
    opens = np.diff(np.cumsum(opens[order])[glyphs], prepend=0) > 0
    order = order[glyphs]
    return Reading(chosen[order], classes[order], opens, shares[order], surprises[order])


def _open_choices(lattice: Lattice, tokens: Tokens) -> tuple[Ints, Ints, Mask]:
    """The candidates and classes that the language may yet prefer, and which tokens have any."""
    margins = (LANGUAGE_WEIGHT * (tokens.surprises - LIKELY_WORD)).clip(*MARGINS)
    first, last = tokens.of_piece[lattice.spans - [0, 1]].T
    candidates, classes = lattice.choices(np.where(first == last, margins[first], 0))
    count = len(margins)
    doubtful = np.bincount(first[candidates], minlength=count) > np.bincount(first[lattice.best])
    doubtful[tokens.of_piece[np.abs(tokens.odds[:-1]) < CERTAIN]] = True
    doubtful |= tokens.broken | np.roll(tokens.broken, 1)
    kept = doubtful[first[candidates]]
    return candidates[kept], classes[kept], doubtful


def _edges(
    lattice: Lattice, candidates: Ints, classes: Ints, labels: Sequence[str], odds: Floats
) -> dict[int, list[Edge]]:
    firsts, ends = lattice.spans[candidates].T
    costs = lattice.costs[candidates, classes] - GLYPH_CREDIT * (classes != SPECK_CLASS)
    # A glyph that straddles a space forgoes it.
    forgone = np.cumsum(odds.clip(0))
    costs = costs + forgone[ends - 1] - forgone[firsts]
    edges: dict[int, list[Edge]] = {}
    columns = zip(firsts.tolist(), ends.tolist(), classes.tolist(), costs.tolist(), strict=True)
    for number, (first, end, kind, cost) in enumerate(columns):
        edges.setdefault(first, []).append((end, labels[kind].strip(), cost, number))
    return edges
