"""Finding which pieces of a page are which characters of its transcript.

Where a first reading agrees with the transcript for some characters running, those are anchors. Between two
anchors, the transcript's characters are forced through the lattice.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from glyphann.arrays import Ints
from glyphann.pages.lattice import JUNK, SPECK_CLASS, Lattice
from glyphann.pages.pieces import Pieces
from glyphann.pages.spacing import space_odds
from glyphann.pages.specimens import SPECK
from glyphann.pages.transcripts import glyph_labels, loosely

ANCHOR = 4  # characters; fewer agree by chance
LONGEST_GAP = 16  # characters between anchors; in more, the forced path would wander
LONGEST_LIGATURE = 3
# Costs are negative natural logarithms of probabilities.
UNFAMILIAR = 7.0  # for a shape that looks like some glyph, though not like the transcript's
STRANGEST = 13.0  # and for one that looks like none
CUT = 2.0  # for parting a blot, where the network has no opinion
PASSING_OVER = 5.0  # ink that is less like a speck than this is something that the transcript omits
RARELY = 0.15  # the share of a label's glyphs that may surprise the network by being slips
DUST = 0.04  # square x-heights: less ink than a full stop


@dataclass(frozen=True)
class Match:
    first: int  # piece
    end: int
    label: str
    surprise: float = 0.0  # the network's cost for it


@dataclass(frozen=True, eq=False)
class Alignment:
    stretches: list[list[Match]]  # each stands or falls as one
    agreement: float  # the share of the page, or of a shorter transcript, that lies in anchors


def align(lattice: Lattice, labels: Sequence[str], text: str) -> Alignment:
    """`labels` are those of the lattice's classes."""
    wanted = glyph_labels(text)
    path = lattice.best
    read = [
        Match(first, end, labels[number])
        for (first, end), number in zip(
            lattice.spans[path].tolist(), lattice.classes[path].tolist(), strict=True
        )
    ]
    line = np.append(lattice.pieces.line, -1)
    # A hyphen at the end of a line may or may not have been typed.
    hyphens = {match for match in read if match.label == "-" and line[match.end] != line[match.first]}
    characters = [
        (index, character)
        for index, match in enumerate(read)
        if match not in hyphens
        for character in glyph_labels(match.label)
    ]
    places: dict[int, list[int]] = {}
    typed = [loosely(label) for label in wanted]
    least = min(ANCHOR, len(wanted))
    for block in Levenshtein.opcodes([loosely(character) for _, character in characters], typed):
        if block.tag == "equal" and block.src_end - block.src_start >= least:
            for offset, (index, _) in enumerate(characters[block.src_start : block.src_end]):
                places.setdefault(index, []).append(block.dest_start + offset)
    agreement = sum(map(len, places.values())) / max(min(len(characters), len(wanted)), 1)
    anchors = [
        (index, at[0], at[-1] + 1)
        for index, at in places.items()
        if len(at) == len(glyph_labels(read[index].label))
    ]
    # An anchor beside a disagreement may be half of the glyph in question.
    firm = [
        anchor
        for before, anchor, after in zip(
            [(-1, 0, 0), *anchors], anchors, [*anchors[1:], (len(read), len(wanted), 0)], strict=False
        )
        if (before[0] + 1, before[2], after[0] - 1, after[1]) == (anchor[0], anchor[1], anchor[0], anchor[2])
    ]
    forcing = _Forcing(lattice, labels)
    stretches = [[_as_typed(read[index], wanted[start:stop], labels)] for index, start, stop in firm]
    for (before, _, start), (after, stop, _) in pairwise([(-1, 0, 0), *firm, (len(read), len(wanted), 0)]):
        if after > before + 1 and stop - start <= LONGEST_GAP:
            stretches.append(forcing.path(read[before + 1].first, read[after - 1].end, wanted[start:stop]))
    return Alignment([stretch for stretch in stretches if stretch], agreement)


def _as_typed(match: Match, typed: Sequence[str], labels: Sequence[str]) -> Match:
    """Quotes and dashes keep the form that was read. Only a form that the model lacks is taken as typed."""
    label = "".join(typed)
    return match if label in labels or len(typed) > 1 else Match(match.first, match.end, label)


class _Forcing:
    def __init__(self, lattice: Lattice, labels: Sequence[str]) -> None:
        self._lattice = lattice
        self._labels = labels
        self._forms: dict[str, list[int]] = {}
        for number, label in enumerate(labels):
            self._forms.setdefault(loosely(label), []).append(number)
        self._starts = np.searchsorted(lattice.spans[:, 0], np.arange(len(lattice.pieces) + 1))
        self._line = np.append(lattice.pieces.line, -1)
        self._opens = np.append(lattice.pieces.opens, True)

    def path(self, start: int, stop: int, wanted: Sequence[str]) -> list[Match]:
        """The cheapest way to read the pieces as the wanted characters; empty if there is none."""
        if stop - start > 4 * len(wanted) + 6:
            return []
        best: dict[int, dict[int, tuple[float, list[Match]]]] = {start: {0: (0.0, [])}}
        for candidate in range(self._starts[start], self._starts[stop]):
            first, end = self._lattice.spans[candidate].tolist()
            if end > stop:
                continue
            for done, (cost, matches) in best.get(first, {}).items():
                for used, price, match in self._steps(
                    candidate, first, end, wanted[done : done + LONGEST_LIGATURE]
                ):
                    there = best.setdefault(end, {})
                    if done + used not in there or cost + price < there[done + used][0]:
                        there[done + used] = cost + price, [*matches, match]
        return best.get(stop, {}).get(len(wanted), (0.0, []))[1]

    def _steps(
        self, candidate: int, first: int, end: int, ahead: Sequence[str]
    ) -> list[tuple[int, float, Match]]:
        """What the candidate may be: how many characters that uses, at what cost."""
        costs = self._lattice.costs[candidate]
        steps = []
        skippable = [SPECK_CLASS, *(self._forms.get("-", []) if self._line[end] != self._line[first] else [])]
        for number in skippable:
            if costs[number] < PASSING_OVER:
                steps.append((0, float(costs[number]), Match(first, end, self._labels[number])))
        for used in range(1, len(ahead) + 1):
            label, cost = "".join(ahead[:used]), np.inf
            if forms := self._forms.get(loosely(label)):
                number = min(forms, key=costs.__getitem__)
                cost = float(costs[number])
                label = self._labels[number] if cost < UNFAMILIAR else label
            price = cost
            if used == 1:
                glyph = max(1 - np.exp(-costs[JUNK]) - np.exp(-costs[SPECK_CLASS]), 1e-9)
                price = min(cost, min(UNFAMILIAR - np.log(glyph), STRANGEST) + CUT * (not self._opens[end]))
            if price < STRANGEST + 2 * CUT:
                steps.append((used, price, Match(first, end, label, cost)))
        return steps


def align_by_lengths(pieces: Pieces, text: str) -> Alignment:
    """With no network at all: the words that have as many stacks as letters, where neighbours do too."""
    stacks = pieces.stacks
    ink = np.add.reduceat(pieces.ink.areas, stacks[:, 0]) / pieces.x_height[stacks[:, 0]] ** 2
    stacks = stacks[ink > DUST]
    spaced = space_odds(pieces, stacks, np.zeros(len(stacks), np.intp)) > 0
    breaks = np.diff(np.cumsum(spaced)[stacks[:, 0]]) + np.diff(pieces.line[stacks[:, 0]])
    seen: list[Ints] = np.split(stacks, np.flatnonzero(breaks) + 1)
    typed = [glyph_labels(word) for word in text.split()]
    # Spelled out as xxx xx xxxxx, words with a broken letter still keep the two in step.
    shapes = [" ".join(["", *("x" * len(word) for word in words), ""]) for words in (seen, typed)]
    starts = [np.cumsum([0, *(len(word) + 1 for word in words)]).tolist() for words in (seen, typed)]
    seen_at, typed_at = dict(zip(starts[0], seen, strict=False)), dict(zip(starts[1], typed, strict=False))
    stretches = []
    for block in Levenshtein.opcodes(*shapes):
        for at in range(block.src_start, block.src_end) if block.tag == "equal" else ():
            word, labels = seen_at.get(at), typed_at.get(at - block.src_start + block.dest_start)
            if word is not None and labels and at + len(word) + 1 < block.src_end:
                stretches.append(
                    [
                        Match(first, end, label)
                        for (first, end), label in zip(word.tolist(), labels, strict=True)
                    ]
                )
    return Alignment(stretches, sum(map(len, stretches)) / max(len(stacks), 1))


def without_lone_surprises(alignments: Sequence[Alignment]) -> list[Alignment]:
    """For type that the network reads well: there, a known label that surprises it just once is a slip."""
    surprising = [
        [{m.label for m in stretch if UNFAMILIAR < m.surprise < np.inf} for stretch in each.stretches]
        for each in alignments
    ]
    counts = Counter(label for page in surprising for labels in page for label in labels)
    return [
        replace(each, stretches=list(compress(each.stretches, (1 not in map(counts.get, s) for s in page))))
        for each, page in zip(alignments, surprising, strict=True)
    ]


def credible(alignments: Sequence[Alignment]) -> list[list[Match]]:
    """Each page's matches, without the stretches that look like slips of the typist.

    A label that surprises the network every time is a shape to learn. One that does so rarely is a slip.
    """
    surprises: dict[str, list[bool]] = {}
    for match in (match for each in alignments for stretch in each.stretches for match in stretch):
        surprises.setdefault(match.label, []).append(match.surprise > UNFAMILIAR)
    slips = {label: sum(seen) < RARELY * len(seen) for label, seen in surprises.items()}
    return [
        sorted(
            (
                match
                for stretch in each.stretches
                if not any(m.surprise > UNFAMILIAR and slips[m.label] and m.label != SPECK for m in stretch)
                for match in stretch
            ),
            key=lambda match: match.first,
        )
        for each in alignments
    ]
