"""Where the spaces are, judged by the page's own gaps."""

import numpy as np

from glyphann.arrays import Floats, Ints
from glyphann.pages.pieces import Pieces
from glyphann.pages.ragged import enclosing, median, quantiles, ranges, starts_of

# Lengths are in x-heights.
BODY_SHARE = 0.6  # of a gap that is measured between the baseline and the x-height, where f does not overhang
USUAL_GAP = 0.15  # between letters, where a page is too short to say
USUAL_SPACE = 0.7  # more than that
LEAST_SPACE = 0.3  # more than the gap between letters
THRESHOLD = (0.2, 0.62)  # half a line's usual space, but within these
SOFTNESS = 0.16  # of the threshold: a gap wider by this much is e times likelier to be a space
MONOSPACED = 0.8  # how well the glyphs keep to one pitch, where 1 is perfectly
NEVER = -99.0


def space_odds(pieces: Pieces, spans: Ints, classes: Ints) -> Floats:
    """The log odds of a space before each piece, given the glyphs of a first reading."""
    odds = np.full(len(pieces) + 1, NEVER)
    pairs = np.flatnonzero(np.diff(pieces.line[spans[:, 0]]) == 0)
    if not len(pairs):
        return odds
    line, unit = pieces.line[spans[pairs, 0]], pieces.x_height[spans[pairs, 0]]
    boxes, bodies = pieces.boxes(spans), _bodies(pieces, spans)
    edges = (1 - BODY_SHARE) * boxes + BODY_SHARE * bodies
    gaps = (edges[pairs + 1, 0] - edges[pairs, 2]) / unit
    gaps = _by_pitch(gaps, np.diff(boxes[:, 0] + boxes[:, 2])[pairs] / 2 / unit, line)
    extra, threshold = _measure(gaps, line)
    for _ in range(2):
        # Each letter has its own bearings, which show in the gaps within words.
        for side in (classes[pairs], classes[pairs + 1]):
            inner = extra < threshold
            bearings = np.bincount(side, extra * inner) / (np.bincount(side, inner) + 2)
            gaps, extra = gaps - bearings[side], extra - bearings[side]
        extra, threshold = _measure(gaps, line)
    # Where specks lie between two glyphs, the space goes in the widest gap among them.
    at = spans[pairs + 1, 0]
    white = pieces.ink.boxes[1:, 0] - pieces.ink.boxes[:-1, 2]
    for pair in np.flatnonzero(spans[pairs, 1] < at):
        start = spans[pairs[pair], 1]
        at[pair] = start + white[start - 1 : at[pair]].argmax()
    odds[at] = (extra / threshold - 1) / SOFTNESS
    return odds


def _bodies(pieces: Pieces, spans: Ints) -> Floats:
    """The boxes of the glyphs, narrowed to their ink between the baseline and the x-height."""
    ink = pieces.ink
    low, high = pieces.baseline[ink.owners], (pieces.baseline - pieces.x_height)[ink.owners]
    inside = (ink.top < low) & (ink.bottom > high)
    far = 1 << 30
    narrowed = ink.boxes.copy()
    narrowed[:, 0] = np.minimum.reduceat(np.where(inside, ink.x, far), ink.starts[:-1])
    narrowed[:, 2] = np.maximum.reduceat(np.where(inside, ink.x + 1, 0), ink.starts[:-1])
    counts = spans[:, 1] - spans[:, 0]
    bodies = enclosing(narrowed[ranges(spans[:, 0], counts)], starts_of(counts))
    return np.where(bodies[:, :1] < far, bodies, pieces.boxes(spans))


def _by_pitch(gaps: Floats, strides: Floats, line: Ints) -> Floats:
    """In a monospaced line a narrow glyph has wide gaps, so the stride from centre to centre counts."""
    counts = np.bincount(line)
    pitch = np.where(counts < 12, median(strides), quantiles(strides, line, len(counts)))[line].clip(0.1)
    keeping = np.cos(2 * np.pi * strides / pitch)
    # The page's own figure counts as some glyphs of each line, and doubt as one.
    overall = keeping.sum() / (len(keeping) + 1)
    fixed = (np.bincount(line, keeping) + 12 * overall) / (counts + 12) > MONOSPACED
    return np.where(fixed[line], strides - pitch + USUAL_GAP, gaps)


def _measure(gaps: Floats, line: Ints) -> tuple[Floats, Floats]:
    """How much wider each gap is than those between its line's letters, and how much makes a space."""
    count = line.max() + 1
    usual = _shrunk(quantiles(gaps, line, count, 0.4).clip(None, 1.2), np.bincount(line), USUAL_GAP, 1.5)
    extra = gaps - usual[line]
    wide = extra > LEAST_SPACE
    space = quantiles(extra[wide], line[wide], count, 0.4).clip(None, 2)
    space = _shrunk(space, np.bincount(line[wide], minlength=count), USUAL_SPACE, 1)
    return extra, (space / 2).clip(*THRESHOLD)[line]


def _shrunk(values: Floats, counts: Ints, default: float, weight: float) -> Floats:
    """Each line's value, drawn toward the page's as if that had been seen `weight` times."""
    page = median(np.append(np.repeat(values, counts), [default] * 3))
    return np.asarray((np.nan_to_num(values) * counts + page * weight) / (counts + weight))
