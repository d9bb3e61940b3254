"""How likely a word is, by a word list, letter 4-grams, and the way that text is punctuated.

Costs are negative natural logarithms of probabilities.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

ORDER = 4
WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
BANDS_PER_NAT = 2  # words are stored in bands of equal cost
BACK_OFF = 12.0  # a context seen this often counts as much as the shorter one
UNLISTED = 0.08  # the share of words that a long list lacks
LONG_LIST = 20_000  # words; a shorter list lacks more
OWN_SHARE = 0.3  # of a taught model's word probabilities, that comes from its transcripts
OWN_WEIGHT = 4  # a word of the transcripts counts as so many of the starter's, in the 4-grams
REMEMBERED = 100_000  # costs kept for reuse

# The cost of one kind of character after another. A space stands for either end of a word.
_KINDS = " aA0(.;'-*"  # small, capital, digit, opening, stop, other closing, apostrophe, dash, the rest
_AFTER = {
    #      end  a    A    0    (    .    ;    '    -    *
    " ": (0.0, 0.0, 1.5, 2.5, 3.0, 6.0, 3.5, 6.0, 5.0, 5.0),
    "a": (0.0, 0.0, 8.0, 9.0, 9.0, 1.5, 3.0, 4.0, 3.5, 8.0),
    "A": (0.5, 0.3, 0.7, 7.0, 9.0, 1.5, 3.5, 4.0, 4.0, 8.0),
    "0": (0.7, 5.5, 6.0, 0.0, 8.0, 1.5, 3.0, 6.0, 3.0, 3.0),
    "(": (3.0, 0.5, 0.5, 2.0, 4.0, 7.0, 8.0, 7.0, 7.0, 6.0),
    ".": (0.0, 7.0, 4.0, 2.5, 8.0, 4.5, 2.5, 4.0, 3.5, 7.0),
    ";": (0.0, 8.0, 8.0, 6.0, 8.0, 3.5, 2.5, 4.0, 3.5, 7.0),
    "'": (1.5, 0.5, 3.0, 4.0, 8.0, 3.0, 3.0, 5.0, 6.0, 8.0),
    "-": (1.0, 0.5, 1.5, 2.0, 4.0, 7.0, 4.0, 6.0, 4.0, 7.0),
    "*": (1.0, 4.0, 4.0, 1.0, 6.0, 3.0, 3.0, 7.0, 5.0, 3.0),
}
DIGIT = 2.0  # the cost of choosing among digits
SIGN = 1.0  # and among the marks of one kind
_LAST_LETTERS = re.compile(r"(?:[^\W\d_]'?)+$")
_APOSTROPHES = str.maketrans("’ʼ", "''")


@dataclass(frozen=True)
class Vocabulary:
    """What a model stores of a language. Everything is in small letters."""

    bands: list[str] = field(default_factory=list)  # words with spaces between, the commonest band first
    grams: dict[str, int] = field(default_factory=dict)  # counts of one to four letters; a space ends a word

    @classmethod
    def of(cls, shares: Mapping[str, float], grams: Mapping[str, int]) -> "Vocabulary":
        """From the probability of each word."""
        bands: dict[int, list[str]] = {}
        for word, share in shares.items():
            bands.setdefault(round(-math.log(share) * BANDS_PER_NAT), []).append(word)
        return cls([" ".join(bands.get(band, ())) for band in range(max(bands, default=-1) + 1)], dict(grams))

    def costs(self) -> dict[str, float]:
        costs: dict[str, float] = {}
        for band, words in enumerate(self.bands):
            costs.update(dict.fromkeys(words.split(), band / BANDS_PER_NAT))
        return costs

    def with_text(self, text: str) -> "Vocabulary":
        """With the words of some transcripts too."""
        counts = Counter(WORD.findall(fold(text)))
        shares = {word: (1 - OWN_SHARE) * math.exp(-cost) for word, cost in self.costs().items()}
        total = counts.total() + 1000  # in a short text, a word is not as common as it seems
        for word, count in counts.items():
            shares[word] = shares.get(word, 0) + OWN_SHARE * count / total
        own = count_grams({word: OWN_WEIGHT * math.sqrt(count) for word, count in counts.items()})
        return Vocabulary.of(shares, Counter(self.grams) + Counter(own))


def fold(text: str) -> str:
    return text.lower().translate(_APOSTROPHES)


def count_grams(weights: Mapping[str, float]) -> dict[str, int]:
    counts: dict[str, float] = {}
    for word, weight in weights.items():
        padded = f" {word} "
        for end in range(2, len(padded) + 1):
            for start in range(max(end - ORDER, 0), end + 1):
                counts[padded[start:end]] = counts.get(padded[start:end], 0) + weight
    return {gram: round(count) for gram, count in counts.items() if round(count)}


class Language:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._grams = vocabulary.grams
        self._words = vocabulary.costs()
        self._unlisted = max(UNLISTED, 0.6 * (1 - len(self._words) / LONG_LIST))
        remember = lru_cache(REMEMBERED)
        self.step, self.finish, self._chance = (
            remember(self._step),
            remember(self._finish),
            remember(self._mix),
        )

    def _step(self, tail: str, label: str) -> float:
        """The cost of the label after `tail`, the last characters so far. A space ends the word."""
        cost = 0.0
        for character in label:
            kind, context = _kind(character), _context(tail)
            cost += _AFTER[_kind(tail[-1:] or " ")][_KINDS.index(kind)]
            if kind in "aA":
                cost -= math.log(self._chance(context, character.lower()))
            else:
                cost += DIGIT if kind == "0" else 0 if kind == " " else SIGN
                # A hyphen or an apostrophe may come anywhere in a word.
                if kind not in "'-" and context[-1] not in " '":
                    cost -= math.log(self._chance(context, " "))
            tail += character
        return cost

    def _finish(self, token: str) -> float:
        """What ending the token adds to the cost of its steps: less, for the words that are listed."""
        words = WORD.findall(fold(token))
        listed = sum(map(self._listed, words[:-1] if token.endswith("-") else words))
        return self.step(token[1 - ORDER :], " ") + listed

    def _listed(self, word: str) -> float:
        """The cost of a word by the list and the 4-grams together, less its cost by the 4-grams alone."""
        cost = self._words.get(word)
        if cost is None:
            parts = word.split("'")
            return self._listed(max(parts, key=len)) if len(parts) > 1 else -math.log(self._unlisted)
        padded = f" {word} "
        for end in range(1, len(padded)):
            if padded[end] == "'":
                cost -= _AFTER["a"][_KINDS.index("'")] + SIGN
            else:
                cost += math.log(self._chance(padded[max(end + 1 - ORDER, 0) : end], padded[end]))
        return -math.log(self._unlisted + (1 - self._unlisted) * math.exp(min(-cost, 30)))

    def _mix(self, context: str, letter: str) -> float:
        shorter = self._chance(context[1:], letter) if context else 1 / 30
        seen = self._grams.get(context, 0)
        return (self._grams.get(context + letter, 0) + BACK_OFF * shorter) / (seen + BACK_OFF)


@lru_cache(REMEMBERED)
def _context(tail: str) -> str:
    """The letters that end the tail, after a space if they start a word."""
    letters = _LAST_LETTERS.search(fold(tail))
    return (" " + (letters[0] if letters else ""))[1 - ORDER :]


@lru_cache(4096)
def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character in "'’ʼ":
        return "'"
    if category[0] in "LM":
        return "A" if character.isupper() else "a"
    if character in ".,":
        return "."
    if character in ";:!?":
        return ";"
    return {"Zs": " ", "Nd": "0", "Ps": "(", "Pi": "(", "Pe": ";", "Pf": ";", "Pd": "-"}.get(category, "*")
