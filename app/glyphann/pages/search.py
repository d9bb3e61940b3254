"""The best reading of each line: the network's scores, the gaps and the language together."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from glyphann.arrays import Floats
from glyphann.pages.language import ORDER, Language
from glyphann.pages.lattice import SPECK_CLASS, Lattice
from glyphann.pages.ragged import starts_of

LANGUAGE_WEIGHT = 0.5
GLYPH_CREDIT = 1.0  # offsets the language's cost of a character, which would favour reading fewer
SPECK_SIZE = 30.0  # the cost of passing over ink, for each square x-height: a comma has a tenth
BEAM = 12  # readings of a word kept at each place
BEAM_COST = 9.0  # and how much dearer than the best they may be
CERTAIN = 7.0  # log odds of a space past which the other choice is not tried

Choice = tuple[int, int]  # a candidate of the lattice and its class
SPACE: Choice = (-1, -1)
# The cost so far, the word so far, and the choices as a linked list from the last to the first.
_State = tuple[float, str, Any]
_COST = itemgetter(0)


class Search:
    def __init__(self, lattice: Lattice, odds: Floats, labels: Sequence[str], language: Language) -> None:
        self._language = language
        self._odds: list[float] = odds.tolist()
        self._starts: list[int] = np.searchsorted(
            lattice.pieces.line, np.arange(lattice.pieces.line[-1] + 2)
        ).tolist()
        self._edges: dict[int, list[tuple[int, str, float, Choice]]] = {}
        candidates, classes = lattice.choices()
        firsts, ends = lattice.spans[candidates].T
        ink = starts_of(lattice.pieces.ink.areas)
        size = ((ink[ends] - ink[firsts]) / lattice.pieces.x_height[firsts] ** 2).clip(None, 0.15)
        costs = lattice.costs[candidates, classes] + np.where(
            classes == SPECK_CLASS, SPECK_SIZE * size, -GLYPH_CREDIT
        )
        # A glyph that straddles a space forgoes it.
        forgone = np.cumsum(odds.clip(0))
        costs = costs + forgone[ends - 1] - forgone[firsts]
        columns = (array.tolist() for array in (firsts, ends, costs, candidates, classes))
        for first, end, cost, candidate, number in zip(*columns, strict=True):
            label = "" if number == SPECK_CLASS else labels[number]
            self._edges.setdefault(first, []).append((end, label, cost, (candidate, number)))

    def read(self, line: int, carried: str = "") -> list[Choice]:
        """The glyphs and spaces of a line. `carried` is the start of a word that the last line broke."""
        start, stop = self._starts[line : line + 2]
        step, tail = self._language.step, 1 - ORDER
        reached: dict[int, dict[str, _State]] = {start: {carried: (0.0, carried, None)}}
        for at in range(start, stop):
            if at not in reached or at not in self._edges:
                continue
            states = list(reached.pop(at).values())
            odds = self._odds[at]
            if odds > -CERTAIN:
                cost, _, path = self._finished(states)
                spaced = (cost + max(-odds, 0), "", (SPACE, path))
                unspaced = [
                    (cost + max(odds, 0), word, path) for cost, word, path in states if odds < CERTAIN
                ]
                states = [spaced, *unspaced]
            if len(states) > 1:
                states.sort(key=_COST)
                states = [state for state in states[:BEAM] if state[0] < states[0][0] + BEAM_COST]
            for end, label, price, choice in self._edges[at]:
                there = reached.setdefault(end, {})
                for cost, word, path in states:
                    cost += price + LANGUAGE_WEIGHT * step(word[tail:], label)
                    word += label
                    if word not in there or cost < there[word][0]:
                        there[word] = (cost, word, (choice, path))
        path = self._finished(list(reached[stop].values()))[2]
        choices = []
        while path:
            choice, path = path
            choices.append(choice)
        return choices[::-1]

    def _finished(self, states: list[_State]) -> _State:
        finish = self._language.finish
        return min(
            ((cost + LANGUAGE_WEIGHT * finish(word), word, path) for cost, word, path in states), key=_COST
        )
