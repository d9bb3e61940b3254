"""The likeliest readings of one token, which is what lies between two certain spaces."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp
from operator import itemgetter
from typing import Any, NamedTuple

from glyphann.pages.language import UNBEGUN, Language, Spelling, broken_off, is_broken

# Costs are negative natural logarithms of probabilities.
LANGUAGE_WEIGHT = 0.85
BEAM = 6  # readings kept at each place
BEAM_COST = 7.0  # and how much dearer than the best they may be
RIVAL = 5.0  # a reading that is dearer than the best by more casts no doubt on it
CERTAIN = 3.5  # log odds of a space past which the other choice is not tried
COMPOUND = 2.0  # the cost of a hyphen at the end of a line being the word's own

# A choice of glyph: the piece after its last, its label ("" for a speck), its cost, and its number.
Edge = tuple[int, str, float, int]
# The cost so far, the same without this word's language, the word, and the edges as a list linked backwards.
_State = tuple[float, float, Spelling, Any]
_COST = itemgetter(0)


class Token(NamedTuple):
    choices: list[
        tuple[int, bool, float]
    ]  # an edge's number, if it starts a word, and its share of the belief
    surprise: float  # the language's cost
    carried: Spelling  # the start of a word that the end of the line broke


class Beam:
    def __init__(self, edges: Mapping[int, list[Edge]], odds: Sequence[float], language: Language) -> None:
        """`edges` go by their first piece, and `odds` are those of a space before each piece."""
        self._edges, self._odds, self._language = edges, odds, language

    def read(self, start: int, stop: int, carried: Spelling, following: str, ends_line: bool) -> Token:
        extend, begun = self._language.extend, self._language.begun
        reached: dict[int, list[_State]] = {start: [(0.0, 0.0, carried, None)]}
        if carried != UNBEGUN:
            apart = LANGUAGE_WEIGHT * (COMPOUND + self._language.finish(carried))
            reached[start].append((0.0, apart, UNBEGUN, None))
        for at in range(start, stop):
            if at not in reached or at not in self._edges:
                continue
            states = reached.pop(at)
            if at > start and self._odds[at] > -CERTAIN:
                states = self._with_space(states, self._odds[at])
            if len(states) > 1:
                states = _best_of(states)
            for end, label, price, number in self._edges[at]:
                there = reached.setdefault(end, [])
                breaks = ends_line and end == stop and label == "-"
                for _, ink, before, path in states:
                    word = broken_off(before) if breaks and before[2] else extend(before, label)
                    ink += price
                    cost = ink + LANGUAGE_WEIGHT * (word[0] + begun(word[2]))
                    there.append((cost, ink, word, (number, path)))
        return _verdict(sorted(self._finished(reached[stop], following), key=_COST))

    def _finished(self, states: list[_State], following: str = " ") -> Iterator[_State]:
        finish = self._language.finish
        return (
            (ink + LANGUAGE_WEIGHT * finish(word, following), ink, word, path)
            for _, ink, word, path in states
        )

    def _with_space(self, states: list[_State], odds: float) -> list[_State]:
        cost, _, _, path = min(self._finished(states), key=_COST)
        cost, more = cost + max(-odds, 0), max(odds, 0)
        unspaced = [(total + more, ink + more, word, path) for total, ink, word, path in states]
        return [(cost, cost, UNBEGUN, (None, path)), *unspaced]


def _best_of(states: list[_State]) -> list[_State]:
    states.sort(key=_COST)
    ceiling = states[0][0] + BEAM_COST
    kept: dict[Spelling, _State] = {}
    for state in states:
        if state[0] > ceiling or len(kept) == BEAM:
            break
        kept.setdefault(state[2], state)
    return list(kept.values())


def _verdict(ends: list[_State]) -> Token:
    best, ink, word, path = ends[0]
    rivals = [(exp(best - end[0]), set(_steps(end[3]))) for end in ends[1:4] if end[0] < best + RIVAL]
    total = 1 + sum(weight for weight, _ in rivals)
    choices, opens = [], True
    for number in _steps(path):
        if number is not None:
            against = sum(weight for weight, steps in rivals if number not in steps) if rivals else 0
            choices.append((number, opens, 1 - against / total))
        opens = number is None
    return Token(choices, (best - ink) / LANGUAGE_WEIGHT, (0.0, "a", word[2]) if is_broken(word) else UNBEGUN)


def _steps(path: Any) -> list[int | None]:
    """The numbers of the edges from the first, with None for a space."""
    steps = []
    while path:
        number, path = path
        steps.append(number)
    return steps[::-1]
