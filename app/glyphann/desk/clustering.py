"""Sorting shapes into the clusters that are known, and into new ones.

One glyph is a noisy sample of its sort, and the mean of a hundred is not. So two lone glyphs may join across
a distance that keeps two large clusters, such as c and e, apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glyphann.arrays import Floats, Ints, Mask
from glyphann.desk.shapes import distances

# Distances are squared.
SAME_SORT = 0.025  # between the true means of one sort, as the inking varies from page to page
NOISE = 0.125  # of one glyph from its sort's mean, in worn print
LEAST_NOISE = 0.03  # and in the cleanest
SPREAD = 2.5  # the noise of some pages, over the distance within which most glyphs there have a neighbour
CERTAIN = 0.3  # a remoteness at which the order of joining makes no difference
AT_ONCE = 3_000  # shapes that are compared with one another, which keeps the work linear


@dataclass(frozen=True, eq=False)
class Clusters:
    means: Floats  # (clusters, shape)
    weights: Floats  # how many shapes made each mean
    guesses: NDArray[np.str_]  # what a model read it as, or "". Two that were read differently never join.

    @classmethod
    def singly(cls, shapes: Floats, guesses: Sequence[str]) -> "Clusters":
        return cls(shapes, np.ones(len(shapes), np.float32), np.array(guesses, str))

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: slice | Mask) -> "Clusters":
        return Clusters(self.means[rows], self.weights[rows], self.guesses[rows])

    def __add__(self, others: "Clusters") -> "Clusters":
        return Clusters(*map(np.concatenate, zip(vars(self).values(), vars(others).values(), strict=True)))

    def distances(self, others: "Clusters") -> Floats:
        """(these, others)."""
        squares = distances(self.means, others.means)
        guesses = np.concatenate([[""], self.guesses, others.guesses])
        kinds = np.unique(guesses, return_inverse=True)[1][1:].astype(np.int16)
        mine, theirs = kinds[: len(self), None], kinds[len(self) :]
        np.putmask(squares, (mine != theirs) & (mine > 0) & (theirs > 0), np.inf)
        return squares

    def remoteness(self, others: "Clusters", noise: float = NOISE) -> Floats:
        """(these, others): below 1 where two are of one sort."""
        ratios = self.distances(others)
        ratios /= (SAME_SORT + noise / self.weights)[:, None] + noise / others.weights
        return ratios

    def pooled(self, owners: Ints) -> "Clusters":
        """Those with one owner as one cluster. Owners count from 0, with none left out."""
        order = np.argsort(owners, kind="stable")
        firsts = np.flatnonzero(np.diff(owners[order], prepend=-1))
        weights = np.add.reduceat(self.weights[order], firsts)
        means = self.means[order[firsts]]
        for cluster in np.flatnonzero(np.diff(firsts, append=len(order)) > 1).tolist():
            members = np.flatnonzero(owners == cluster)
            means[cluster] = self.weights[members] @ self.means[members] / weights[cluster]
        guesses, guessed = self.guesses[order[firsts]], self.guesses != ""
        guesses[owners[guessed]] = self.guesses[guessed]
        return Clusters(means, weights, guesses)


def sort_into(known: Clusters, glyphs: Clusters) -> tuple[Clusters, Ints]:
    """The known clusters with the glyphs added, followed by new ones; and each glyph's cluster."""
    owners = [np.zeros(0, np.intp)]
    for start in range(0, len(glyphs), AT_ONCE):
        part = glyphs[start : start + AT_ONCE]
        owners.append(_choose(known, part))
        known = (known + part).pooled(np.append(np.arange(len(known)), owners[-1]))
    return known, np.concatenate(owners)


def gather(clusters: Clusters, noise: float = NOISE) -> Clusters:
    """Joins them in rounds, until no two are of one sort."""
    while len(clusters):
        ratios = clusters.remoteness(clusters, noise)
        np.fill_diagonal(ratios, np.inf)
        partners = _partners(ratios)
        owners = np.unique(partners, return_inverse=True)[1]
        if owners.max() + 1 == len(clusters):
            break
        clusters = clusters.pooled(owners)
    return clusters


def _noise(shapes: Floats) -> float:
    """Clean print is clustered more strictly than worn, and so keeps a Q with a small tail from an O."""
    sample = np.arange(0, len(shapes), len(shapes) // 300 + 1)
    apart = distances(shapes[sample], shapes)
    apart[np.arange(len(sample)), sample] = np.inf
    # Not the median: a compressed scan repeats many glyphs exactly.
    return float(np.clip(SPREAD * np.quantile(apart.min(axis=1), 0.85, method="lower"), LEAST_NOISE, NOISE))


def _partners(ratios: Floats) -> Ints:
    """Pairs those that are each other's nearest; and, to save rounds, others that are surely of one sort."""
    partners, nearest = np.arange(len(ratios)), ratios.argmin(axis=1)
    least = ratios[partners, nearest]
    taken = np.zeros(len(ratios), np.float32)  # infinite once it has a partner
    likely = np.flatnonzero((least < CERTAIN) | ((least < 1) & (nearest[nearest] == partners)))
    for one in likely[np.argsort(least[likely])].tolist():
        free = ratios[one] + taken
        other = free.argmin()
        if not taken[one] and (free[other] < CERTAIN or free[other] == least[one]):
            partners[other], taken[[one, other]] = one, np.inf
    return partners


def _choose(known: Clusters, glyphs: Clusters) -> Ints:
    """A cluster for each glyph. New ones are numbered on from the known."""
    noise = _noise(glyphs.means)
    own = gather(glyphs, noise)
    fresh = own[own.remoteness(known, noise).min(axis=1, initial=np.inf) >= 1]
    # Each glyph then goes to the nearest mean, which mends an early and wrong joining.
    ratios = glyphs.distances(known + fresh)
    chosen: Ints = ratios.argmin(axis=1)
    # One that is far even from that stands alone.
    astray = np.flatnonzero(ratios.min(axis=1) > 2 * noise + SAME_SORT)
    chosen[astray] = ratios.shape[1] + astray
    new = chosen >= len(known)
    chosen[new] = len(known) + np.unique(chosen[new], return_inverse=True)[1]
    return chosen
