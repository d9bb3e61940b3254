"""Arithmetic on many short lists at once, each a stretch of one flat array."""

import numpy as np

from glyphann.arrays import Floats, Ints


def starts_of(counts: Ints) -> Ints:
    """Where each list starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.intp)


def ranges(firsts: Ints, counts: Ints) -> Ints:
    """`range(first, first + count)` for each pair, end to end."""
    starts = starts_of(counts)
    return np.asarray(np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], counts))


def sums_over(values: Floats, spans: Ints) -> Floats:
    """The sum of the values in each span, which is a row of the first index and the one after the last."""
    sums = np.concatenate([[0], np.cumsum(values)])
    return np.asarray(sums[spans[:, 1]] - sums[spans[:, 0]])


def enclosing(boxes: Ints, starts: Ints) -> Ints:
    """The box around each list of boxes. All are rows of left, top, right, bottom; no list is empty."""
    return np.hstack(
        [np.minimum.reduceat(boxes[:, :2], starts[:-1]), np.maximum.reduceat(boxes[:, 2:], starts[:-1])]
    )


def median(values: Floats) -> float:
    """The upper of the middle two. NumPy's own is slow for a few values, and imports its masked arrays."""
    return float(np.sort(values)[len(values) // 2])


def quantiles(values: Floats, groups: Ints, count: int, share: float = 0.5) -> Floats:
    """A quantile of the values in each of `count` groups; NaN for an empty group."""
    sizes = np.bincount(groups, minlength=count)
    ordered = np.append(values[np.lexsort((values, groups))], np.nan)
    return ordered[np.where(sizes, starts_of(sizes)[:-1] + (sizes * share).astype(np.intp), -1)]
