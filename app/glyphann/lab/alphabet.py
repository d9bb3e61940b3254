"""An alphabet of small bitmaps, and ways to choose letters from it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from glyphann.arrays import Floats, Ints, Mask
from glyphann.errors import BadInput
from glyphann.labels import clean_label


@dataclass(frozen=True, eq=False)
class Alphabet:
    names: tuple[str, ...]
    bitmaps: Mask  # (letters, height, width); True is ink

    def __len__(self) -> int:
        return len(self.names)

    @property
    def pixels(self) -> int:
        return int(self.bitmaps[0].size)

    @property
    def inputs(self) -> Floats:
        """(letters, pixels), row by row, as the networks take them: 1 is ink and 0 is paper."""
        return self.bitmaps.reshape(len(self), -1).astype(np.float32)

    def distances(self) -> Ints:
        """(letters, letters): in how many pixels each pair differs."""
        counts: Ints = (self.bitmaps[:, None] != self.bitmaps).sum(axis=(2, 3))
        return counts

    def in_a_row(self, start: str, count: int) -> "Alphabet":
        """After the last letter comes the first again."""
        if count > len(self):
            raise BadInput(f"The alphabet has only {len(self)} letters, so the count cannot be {count}.")
        first = self._place(start)
        return self._at([(first + step) % len(self) for step in range(count)])

    def named(self, text: str) -> "Alphabet":
        """The letters in a text such as `AEIOU`, or `alpha,beta` where names are longer."""
        names = text.split(",") if "," in text else unicodedata.normalize("NFC", text)
        places = [self._place(name) for name in islice(filter(str.strip, names), len(self) + 1)]
        if len(set(places)) < max(len(places), 2):
            raise BadInput(f"The letters {text[:60]!r} must be two or more, each named once, as in AEIOU.")
        return self._at(places)

    def _place(self, name: str) -> int:
        name = clean_label(name)
        for spelling in (name, name.upper()):
            if spelling in self.names:
                return self.names.index(spelling)
        raise BadInput(f"The alphabet has no letter {name!r}. Choose from {', '.join(self.names)}.")

    def _at(self, places: Sequence[int]) -> "Alphabet":
        return Alphabet(tuple(self.names[place] for place in places), self.bitmaps[list(places)])
