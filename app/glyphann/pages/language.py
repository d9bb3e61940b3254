"""How likely a word is, by a word list, letter 4-grams, and the way that text is punctuated.

Costs are negative natural logarithms of probabilities.
"""

import math
import unicodedata
from bisect import bisect_left
from functools import lru_cache

import numpy as np

from glyphann.pages.vocabulary import APOSTROPHE, ORDER, Vocabulary, fold

BACK_OFF = 12.0  # a context seen this often counts as much as the shorter one
LEAST_CHANCE = 0.002  # of any letter: names and new letters must not lose to a word that looks like them
REMEMBERED = 50_000  # costs kept for reuse
BREAK = 1.5  # the cost of a word being broken at the end of a line
ELIDED = 7.0  # the cost of a whole word after an apostrophe, as in O'Brien or l'homme

# The cost of one kind of character after another. A space stands for either end of a word.
_KINDS = (
    " aA0(.,;'-*^"  # small, capital, digit, opening, stop, comma, closing, apostrophe, dash, sign, raised
)
_AFTER = {
    #     end  a    A    0    (    .    ,    ;    '    -    *    ^
    " ": (0.0, 0.0, 1.5, 4.0, 3.5, 9.5, 10.0, 5.0, 7.5, 6.0, 6.5, 8.0),
    "a": (0.0, 0.0, 8.0, 9.0, 9.0, 2.8, 2.5, 4.5, 1.0, 4.0, 9.0, 8.0),
    "A": (0.5, 0.3, 0.7, 7.0, 9.0, 2.0, 2.8, 4.5, 1.0, 4.5, 9.0, 9.0),
    "0": (0.7, 5.5, 6.5, -0.5, 9.0, 2.0, 1.5, 4.0, 7.0, 3.5, 4.0, 8.0),
    "(": (3.0, 0.5, 0.5, 2.0, 5.0, 8.0, 9.0, 9.0, 7.0, 8.0, 7.0, 8.0),
    ".": (0.0, 7.0, 3.0, 2.5, 9.0, 4.5, 4.5, 3.0, 4.5, 4.0, 8.0, 6.0),
    ",": (0.0, 8.0, 8.0, 1.5, 9.0, 9.0, 9.0, 3.5, 5.0, 4.5, 8.0, 6.0),
    ";": (0.0, 8.0, 8.0, 6.0, 9.0, 5.0, 4.5, 3.0, 4.5, 4.0, 8.0, 6.0),
    "'": (4.0, 0.0, 1.0, 9.0, 9.0, 7.0, 7.0, 7.0, 6.0, 7.0, 9.0, 9.0),
    "-": (1.0, 0.5, 1.5, 2.0, 4.5, 8.0, 8.0, 4.5, 7.0, 4.5, 8.0, 9.0),
    "*": (1.0, 4.0, 4.0, 1.0, 7.0, 4.0, 4.0, 4.0, 8.0, 6.0, 4.0, 8.0),
    "^": (0.5, 6.0, 4.0, 7.0, 9.0, 4.0, 4.0, 5.0, 8.0, 6.0, 2.0, 2.0),
}
_COSTS = {before: dict(zip(_KINDS, row, strict=True)) for before, row in _AFTER.items()}
# What choosing a character among those of its kind adds.
_CHOICE = dict.fromkeys("0123456789‘[]", 2.0) | dict.fromkeys("’'", 1.0)
INITIAL = 4.0  # the cost of one capital before a stop
# What the start of the next word adds: sentences begin with capitals.
_NEXT = {(".", "a"): 4.5, (".", "A"): -1.5, (",", "A"): 0.3, (";", "A"): -0.8}

# A token so far: the cost of all but its last letters, the kind of its last character, and those letters.
Spelling = tuple[float, str, str]
UNBEGUN: Spelling = (0.0, " ", "")


def broken_off(spelling: Spelling) -> Spelling:
    """With a hyphen that ends the line, and not the word."""
    return spelling[0] + BREAK, "-", spelling[2]


def is_broken(spelling: Spelling) -> bool:
    return spelling[1] == "-" and bool(spelling[2])


class Language:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary.words.split()
        # The words that share a start are neighbours, so one subtraction gives their probability.
        self._below = np.append(0, np.cumsum(vocabulary.shares())).data
        self._grams = vocabulary.gram_counts()
        self._unlisted = -math.log(vocabulary.unlisted)
        remember = lru_cache(REMEMBERED)
        self.begun, self._whole = remember(self._begun), remember(self._ended)
        self.cost = remember(self._token)
        self._spelled, self._chance = remember(self._spell), remember(self._mix)

    def extend(self, spelling: Spelling, text: str) -> Spelling:
        cost, last, letters = spelling
        for character in text:
            kind, letter = _sort(character)
            if kind in "aA":
                letters += letter
            else:
                if kind == '"' or (kind == "'" and not letters):
                    kind = "(" if last in " (-" else ";"
                initial = kind == "." and last == "A" and len(letters) == 1
                cost += (INITIAL if initial else self._whole(letters)) + _CHOICE.get(character, 0)
                letters = APOSTROPHE if kind == "'" else ""
            cost += _COSTS[last][kind]
            last = kind
        return cost, last, letters

    def finish(self, spelling: Spelling, following: str = " ") -> float:
        """The cost of the whole token, given the first character of the next."""
        cost, last, letters = spelling
        if is_broken(spelling):
            return cost + self.begun(letters)
        return cost + self._whole(letters) + _COSTS[last][" "] + _NEXT.get((last, _sort(following)[0]), 0)

    def _token(self, text: str, following: str) -> float:
        return self.finish(self.extend(UNBEGUN, text), following)

    def _begun(self, letters: str) -> float:
        """The cost of any word that starts so."""
        return self._cost(letters, "\U0010ffff", "")

    def _ended(self, letters: str) -> float:
        return self._cost(letters, " ", " ")

    def _cost(self, letters: str, beyond: str, end: str) -> float:
        if letters in ("", APOSTROPHE):
            return 0.0
        first = bisect_left(self._words, letters)
        if first < len(self._words) and self._words[first] < letters + beyond:
            return -math.log(
                self._below[bisect_left(self._words, letters + beyond, first)] - self._below[first]
            )
        if letters[0] == APOSTROPHE:
            return ELIDED + self._cost(letters[1:], beyond, end)
        return self._unlisted + self._spelled(" " + letters + end)

    def _spell(self, padded: str) -> float:
        """The cost by the 4-grams of all but the first character."""
        if len(padded) < 2:
            return 0.0
        # No word is so long, and a row of noise must not exhaust the stack.
        before = self._spelled(padded[:-1]) if len(padded) < 40 else 3.0 * len(padded)
        return before - math.log(max(self._chance(padded[-ORDER:]), LEAST_CHANCE))

    def _mix(self, gram: str) -> float:
        """The probability of the last character after the others."""
        shorter = self._chance(gram[1:]) if len(gram) > 1 else 1 / 30
        return (self._grams.get(gram, 0) + BACK_OFF * shorter) / (self._grams.get(gram[:-1], 0) + BACK_OFF)


@lru_cache(4096)
def _sort(character: str) -> tuple[str, str]:
    """Its kind, and the form in which it is listed."""
    category, letter = unicodedata.category(character), fold(character)
    if letter in (APOSTROPHE, ".", ",", '"'):
        return letter, ""
    if category[0] in "LM":
        return "A" if character.isupper() else "a", letter
    if character in ";:!?":
        return ";", ""
    if unicodedata.decomposition(character).startswith("<super>"):
        return "^", ""
    kinds = {"Zs": " ", "Nd": "0", "Ps": "(", "Pi": "(", "Pe": ";", "Pf": ";", "Pd": "-"}
    return kinds.get(category, "*"), ""
