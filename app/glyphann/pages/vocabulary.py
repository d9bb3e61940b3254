"""What a model stores of a language: a word list, and letter 4-grams for the words that it lacks."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from glyphann.arrays import Floats
from glyphann.errors import DamagedModel

ORDER = 4
APOSTROPHE = "'"
# "Don't" is two words, so that an ending is listed once.
WORD = re.compile(r"(?:(?<=[^\W\d_])')?(?:[^\W\d_]|[\u0300-\u036f])+")
STEPS_PER_NAT = 8  # in which a word's cost is stored
LEAST_UNLISTED = 0.03  # the share of words that even a long list lacks
OWN_SHARE = 0.3  # of a taught model's word probabilities, that comes from its transcripts
OWN_WEIGHT = 20  # a word of the transcripts counts as so many of the starter's, in the 4-grams
# Old letters count as the ones that replaced them.
_FOLDED = str.maketrans("’ʼſѣѳё", "''sефе")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """In small letters. Two long strings load ten times sooner than two tables."""

    words: str  # sorted, with spaces between
    costs: np.ndarray  # of each word
    grams: str  # of up to four letters, with commas between; a space stands for either end of a word
    counts: np.ndarray  # of each gram
    unlisted: float  # the share of a text's words that are not in the list

    @classmethod
    def of(
        cls, shares: Mapping[str, float], grams: Mapping[str, int], unlisted: float = LEAST_UNLISTED
    ) -> "Vocabulary":
        """From the probability of each word."""
        words = sorted(shares)
        costs = -np.log([shares[word] for word in words]) * STEPS_PER_NAT
        counts = np.array(list(grams.values()), "<i4")
        return cls(
            " ".join(words), costs.round().clip(0, 200).astype(np.uint8), ",".join(grams), counts, unlisted
        )

    def shares(self) -> Floats:
        """The probability of each word."""
        return np.asarray(np.exp(self.costs / -STEPS_PER_NAT))

    def gram_counts(self) -> dict[str, int]:
        return dict(zip(self.grams.split(","), self.counts.tolist(), strict=False))

    def check(self) -> None:
        matching = self.costs.shape == (self.words.count(" ") + bool(self.words),)
        if not (matching and self.counts.ndim == 1 and (self.counts >= 0).all() and 0 < self.unlisted <= 1):
            raise DamagedModel("The model's word list is damaged. Train it again.")

    def with_text(self, text: str) -> "Vocabulary":
        """With the words of some transcripts too."""
        counts = Counter(WORD.findall(fold(text)))
        listed = dict(zip(self.words.split(), self.shares().tolist(), strict=True))
        new = [count for word, count in counts.items() if word not in listed]
        # A list of another language matches a few short words by chance, and deserves little trust.
        trust = (1 - OWN_SHARE) * (1 - sum(new) / (counts.total() + 10)) ** 2
        shares = {word: trust * share for word, share in listed.items()}
        # Had a new word that came once been on another page, it would have been unlisted.
        unlisted = (new.count(1) + self.unlisted) / (counts.total() + 1)
        total = counts.total() + 1000  # in a short text, a word is not as common as it seems
        for word, count in counts.items():
            shares[word] = shares.get(word, 0) + OWN_SHARE * count / total
        own = count_grams({word: OWN_WEIGHT * math.sqrt(count) for word, count in counts.items()})
        return Vocabulary.of(
            shares, Counter(self.gram_counts()) + Counter(own), max(unlisted, LEAST_UNLISTED)
        )


NO_WORDS = Vocabulary.of({}, {}, 1.0)


def fold(text: str) -> str:
    return text.lower().translate(_FOLDED)


def count_grams(weights: Mapping[str, float]) -> dict[str, int]:
    counts: dict[str, float] = {}
    for word, weight in weights.items():
        padded = f" {word} "
        for end in range(2, len(padded) + 1):
            for start in range(max(end - ORDER, 0), end + 1):
                counts[padded[start:end]] = counts.get(padded[start:end], 0) + weight
    return {gram: round(count) for gram, count in counts.items() if round(count)}
