"""The baseline and x-height of every line at once, from the boxes of its letters."""

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.pages.ragged import median, quantiles

WINDOW = 13  # letters that settle the baseline at one place: enough to outvote descenders, and still bend
ON_BASELINE = 0.14  # of a letter's height
STIFFNESS = 25.0  # against bending, as a page does toward its spine
CAPITAL = 1.45  # the usual height of capitals and digits, in x-heights
SMALL = (0.54, 0.85)  # the height of small letters, as a share of the tall ones'
SAME_SIZE = 0.1  # x-heights that differ by less are of one type
FEW_LETTERS = 12  # too few to trust their sizes


def baselines(boxes: Ints, starts: Ints) -> Floats:
    """The row of the baseline under each letter. Letters go by line, then from left to right."""
    counts = np.diff(starts)
    line = np.repeat(np.arange(len(counts)), counts)
    x, bottom = (boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 3]
    height = quantiles(boxes[:, 3] - boxes[:, 1], line, len(counts))
    first = (np.arange(len(x)) - starts[line] - WINDOW // 2).clip(0, (counts - WINDOW).clip(0)[line])
    window = starts[line, None] + (first[:, None] + np.arange(WINDOW)) % counts[line, None]
    # The second term of each slope's divisor keeps a short line level, and a straight one straight.
    offset = x - (np.bincount(line, x) / counts)[line]
    general = (np.bincount(line, offset * bottom) / (np.bincount(line, offset**2) + 300 * height**2))[line]
    along, down = x[window] - x[:, None], bottom[window].astype(float)
    slope, unit = general, height[line]
    for laxness in (5, 2.5, 1.5, 0):
        feet = down - slope[:, None] * along
        level = np.sort(feet, axis=1)[:, WINDOW // 2 - 1]
        off = (feet - level[:, None]) / (ON_BASELINE * unit[:, None])
        if laxness:
            trust = 1 / (1 + (off / laxness) ** 2) ** 2
            centred = along - ((along * trust).sum(axis=1) / trust.sum(axis=1))[:, None]
            pull = (trust * centred * (down - general[:, None] * along)).sum(axis=1)
            slope = general + pull / ((trust * centred**2).sum(axis=1) + STIFFNESS * unit**2)
    near = np.abs(off) <= 1
    rows: Floats = (feet * near).sum(axis=1) / near.sum(axis=1)
    return rows


def x_heights(boxes: Ints, starts: Ints, rows: Floats) -> list[tuple[float, ...]]:
    """For each line the likeliest x-height, and then any others that its letters allow.

    Where the letters are all of one height, they may be capitals or small letters.
    """
    count = len(starts) - 1
    line = np.repeat(np.arange(count), np.diff(starts))
    heights = (rows - boxes[:, 1]).clip(1)
    standing = boxes[:, 3] > rows - 0.25 * heights
    tall = np.fmax(quantiles(heights[standing], line[standing], count, 0.88), 1)
    small = standing & (heights > SMALL[0] * tall[line]) & (heights < SMALL[1] * tall[line])
    high = standing & (heights >= SMALL[1] * tall[line])
    smalls, highs = (np.bincount(line[kind], minlength=count) for kind in (small, high))
    low, top = (_typical(heights[kind], line[kind], count) for kind in (small, high))
    mixed = smalls > 0.4 * highs
    # Many letters of one height, few rising or hanging, are capitals even at the size of the small ones.
    outliers = (heights > 1.25 * top[line]) | (~standing & (heights > 0.8 * top[line]))
    even = highs >= 8 + 8 * np.bincount(line, outliers, count) ** 2
    usual = np.where(mixed, low, top)
    body = median(np.repeat(usual, (smalls + highs + 1) * np.where(mixed, 4, 1)))
    choices = []
    for index in range(count):
        few = smalls[index] + highs[index] < FEW_LETTERS
        if mixed[index]:
            options = [low[index], *([top[index], body] if few else [])]
        else:
            options = [top[index] / CAPITAL, top[index], *([low[index]] if smalls[index] > 1 else [])]
            options += [body] if few and 0.6 < top[index] / body < 2 else []
            if abs(top[index] / body - 1) < SAME_SIZE and not even[index]:
                options.insert(0, top[index])
        distinct: list[float] = []
        for option in options:
            option = body if few and abs(option / body - 1) < SAME_SIZE else max(float(option), 3)
            if all(abs(option / other - 1) > SAME_SIZE for other in distinct):
                distinct.append(option)
        choices.append(tuple(distinct))
    return choices


def _typical(heights: Floats, line: Ints, count: int) -> Floats:
    """The mean of the heights near each line's median, which is finer than a pixel."""
    near = np.abs(heights / quantiles(heights, line, count)[line] - 1) < SAME_SIZE
    return np.asarray(np.bincount(line, heights * near, count) / np.bincount(line, near, count).clip(1)).clip(
        1
    )
