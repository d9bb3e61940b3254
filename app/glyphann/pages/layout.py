"""From the blots of a page to its lines, in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import cv2
import numpy as np

from glyphann import limits
from glyphann.arrays import Floats, Ints, Mask
from glyphann.errors import TooLarge
from glyphann.pages.baselines import baselines, x_heights
from glyphann.pages.blots import SMALLEST_LETTER, Blots
from glyphann.pages.clean import CleanPage
from glyphann.pages.columns import blocks, margins
from glyphann.pages.pictures import sort_out, within
from glyphann.pages.ragged import enclosing, median, quantiles, starts_of

Area = tuple[int, int, int, int]  # x, y, width, height on the original page

# Lengths are in letter sizes.
SHORTEST_LETTER = 0.45  # dots and hyphens are shorter; so is nothing of 12 pixels, beside a huge title
TALLEST_LETTER = 2.6  # a taller blot is a heading's, an initial, or letters of two lines that touch
REACH = 0.55  # to either side of a letter: it bridges most spaces, and no gutter
CAPTION_LETTERS = 18  # a row of so many is text even within a picture's box
CROWDED = 4.0  # blots along each; even broken print has under two
# And these in x-heights.
MARK_ABOVE, MARK_BELOW = 2.1, 0.7  # how far from the baseline an accent or a cedilla lies
MARK_BESIDE = 2.5  # punctuation may trail a line by this much
DUST = 0.012  # square x-heights: half the smallest dot of an i


@dataclass(frozen=True, eq=False)
class TextLine:
    """In the pixels of the clean page."""

    blots: Ints  # which of the layout's
    knots: Floats  # columns at which the baseline is known
    rows: Floats  # the baseline there
    x_height: float
    other_heights: tuple[float, ...] = ()  # that the letters' sizes also allow; a reader tries each
    block: int = 0  # lines of one column of text share a number
    initial: bool = False  # a large capital that begins the next line
    row: int = 0  # what stands in the margin is a line of its own, and shares this number with its neighbour
    marginal: bool = False  # beside the text or a picture, where there is more dirt than print

    def baseline(self, x: Floats | float) -> Floats:
        return np.asarray(np.interp(x, self.knots, self.rows))


@dataclass(frozen=True, eq=False)
class Layout:
    page: CleanPage
    blots: Blots  # the page's, with those that joined two lines parted
    lines: tuple[TextLine, ...]


def find_lines(page: CleanPage, *, read: Sequence[Area] = (), skip: Sequence[Area] = ()) -> Layout:
    """The text of the page, or of the areas to `read` in their order, less the areas to `skip`."""
    blots = page.blots
    if read or skip:
        places = page.to_original(blots.boxes)
        wanted = within(places, _corners(read)) if read else np.ones(len(blots), bool)
        blots = blots.take(np.flatnonzero(wanted & ~within(places, _corners(skip))))
    size = blots.letter_size
    if not size:
        return Layout(page, blots, ())
    text, pictures = sort_out(blots)
    heights = blots.boxes[:, 3] - blots.boxes[:, 1]
    letters = text & (heights >= max(min(SHORTEST_LETTER * size, 12), SMALLEST_LETTER))
    chains, bridges, initials = _chain(blots.boxes, letters, ~text, size)
    pictured = within(blots.boxes, pictures)
    lengths = np.bincount(chains + 1)[chains + 1]
    chains[pictured & (lengths < CAPTION_LETTERS)] = -1
    chains[_crowded(blots.boxes, chains, size)] = -1
    if (chains < 0).all():
        return Layout(page, blots, ())
    members, starts = _grouped(blots.boxes, chains)
    spans = enclosing(blots.boxes[members], starts)
    if len(spans) > limits.PAGE_STRETCHES:
        raise TooLarge(
            f"The page has over {limits.PAGE_STRETCHES:,} scraps that form no lines, so it is noise or a "
            "picture. Crop it to the text, or lower the threshold."
        )
    areas = [within(page.to_original(spans), corners[None]) for corners in _corners(read)]
    area = np.argmax(areas, axis=0) if read else np.zeros(len(spans), np.intp)
    sides = margins(blots.boxes[members], starts, size)
    columns = [
        inside[block]
        for inside in (np.flatnonzero(area == number) for number in range(max(len(read), 1)))
        if len(inside)
        for block in blocks(spans[inside], sides[inside] != 0, size)
    ]
    lines = _lines(blots.boxes, members, starts, columns, initials, sides)
    marks = text & ~letters & ~pictured
    for scrap in _scraps(lines):
        marks[scrap.blots] = True
        lines.remove(scrap)
    lines = [replace(line, marginal=True) if _among(pictures, line) else line for line in lines]
    return Layout(page, *_complete(blots, lines, np.flatnonzero(marks), np.flatnonzero(bridges)))


def _corners(areas: Sequence[Area]) -> Ints:
    return np.array([(x, y, x + width, y + height) for x, y, width, height in areas], np.intp).reshape(-1, 4)


def _grouped(boxes: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The blots that have a group, by group and then from left to right, and where each group starts."""
    members = np.flatnonzero(groups >= 0)
    members = members[np.lexsort((boxes[members, 0] + boxes[members, 2], groups[members]))]
    counts = np.bincount(groups[members])
    return members, starts_of(counts[counts > 0])


def _crowded(boxes: Ints, chains: Ints, size: float) -> Ints:
    """The blots of the chains that hold far more than one row can: grain, or the dots of a halftone."""
    members, starts = _grouped(boxes, chains)
    counts = np.diff(starts)
    spans = enclosing(boxes[members], starts)
    return np.asarray(members[np.repeat(counts > 30 + CROWDED * (spans[:, 2] - spans[:, 0]) / size, counts)])


def _chain(boxes: Ints, letters: Mask, rules: Mask, size: float) -> tuple[Ints, Mask, Mask]:
    """A number for each row of letters that lie close, or -1; the blots that join two rows; the initials."""
    left, top, right, bottom = boxes.T
    heights = bottom - top
    tall = letters & (heights > TALLEST_LETTER * size)
    usual = np.flatnonzero(letters & ~tall)
    # Each letter's waist, drawn wider, runs into its neighbours' and into no other line's.
    reach, waist = REACH * np.minimum(heights, size), 0.36 * heights
    cell = np.array([size / 3, size / 8] * 2).clip(1)
    waists = (
        (np.stack([left - reach, top + waist, right + reach, bottom - waist], 1) / cell).clip(0).astype(int)
    )
    canvas = np.zeros((waists[:, 3].max() + 1, waists[:, 2].max() + 1), np.uint8)
    for x0, y0, x1, y1 in waists[usual].tolist():
        canvas[y0 : y1 + 1, x0 : x1 + 1] = 1
    # A rule between two columns parts their lines, however close they stand.
    for x0, y0, x1, y1 in (boxes[rules & (heights > 12 * (right - left))] / cell).astype(int).tolist():
        canvas[y0:y1, (x0 + x1) // 2] = 0
    count, numbers = cv2.connectedComponents(canvas, connectivity=4)
    chains = np.full(len(boxes), -1)
    chains[usual] = numbers[waists[usual, 1], (waists[usual, 0] + waists[usual, 2]) // 2]
    lengths = np.bincount(chains[usual], minlength=count)
    bridges, initials = np.zeros((2, len(boxes)), bool)
    for blot in np.flatnonzero(tall):
        x0, y0, x1, y1 = (boxes[blot] / cell).astype(int)
        met = np.flatnonzero(np.bincount(numbers[y0:y1, max(x0 - 2, 0) : x1 + 3].ravel()))
        met = met[lengths[met] > 2]
        middles = [median(bottom[chains == chain]) for chain in met]
        if len(met) > 1 and np.ptp(middles) > 1.5 * size:
            leads = not numbers[y0:y1, max(x0 - 9, 0) : x0].any()
            initials[blot] = leads and (right - left)[blot] > 1.2 * size and heights[blot] > 3.4 * size
            bridges[blot] = not initials[blot]
        if not bridges[blot]:
            chains[blot] = count + blot
    return chains, bridges, initials


def _lines(
    boxes: Ints, members: Ints, starts: Ints, columns: list[Ints], initials: Mask, sides: Ints
) -> list[TextLine]:
    """The chains of each column joined into lines, from top to bottom."""
    counts = np.diff(starts)
    chain = np.repeat(np.arange(len(counts)), counts)
    spans = enclosing(boxes[members], starts)
    heights = quantiles(boxes[members, 3] - boxes[members, 1], chain, len(counts))
    middles = (boxes[members, 1] + boxes[members, 3]) / 2
    initial = initials[members[starts[:-1]]]
    numbers = np.zeros(len(counts), np.intp)
    kinds: list[tuple[int, bool, int, bool]] = []
    for block, column in enumerate(columns):
        paths = {c: slice(starts[c], starts[c + 1]) for c in column.tolist()}
        rows = _join(
            spans, heights, {c: (boxes[members[at], 0], middles[at]) for c, at in paths.items()}, initial
        )
        for row in rows:
            number = len(kinds)
            for side, part in groupby(sorted(row, key=sides.__getitem__), sides.__getitem__):
                chains = list(part)
                numbers[chains] = len(kinds)
                kinds.append((block, bool(initial[chains[0]]), number, bool(side)))
    groups = np.full(len(boxes), -1)
    groups[members] = numbers[chain]
    members, starts = _grouped(boxes, groups)
    feet = baselines(boxes[members], starts)
    knots = (boxes[members, 0] + boxes[members, 2]) / 2
    sizes = x_heights(boxes[members], starts, feet)
    return [
        TextLine(members[a:b], knots[a:b], feet[a:b], size[0], size[1:], *kind)
        for a, b, size, kind in zip(starts, starts[1:], sizes, kinds, strict=False)
    ]


def _join(
    spans: Ints, heights: Floats, paths: dict[int, tuple[Ints, Floats]], initial: Mask
) -> list[list[int]]:
    """Chains in rows. The longest go first, and each joins the nearest one that is level with it."""
    rows: list[list[int]] = []
    levels: list[float] = []
    # For each chain that others may join: left, right, the middle row at either end, height, and its row.
    anchors = np.zeros((len(paths), 6))
    placed = 0
    for chain in sorted(paths, key=lambda c: (-len(paths[c][0]), -heights[c])):
        (left, top, right, _), height = spans[chain].tolist(), float(heights[chain])
        middles = paths[chain][1].tolist()
        first, last = (sum(end) / len(end) for end in (middles[:5], middles[-5:]))
        row = len(rows)
        if placed and not initial[chain]:
            x0, x1, y0, y1, tall, owner = anchors[:placed].T
            along = (((left + right) / 2 - x0) / (x1 - x0)).clip(0, 1)
            off = np.abs(y0 + along * (y1 - y0) - (last + along * (first - last)))
            apart = np.maximum(x0 - right, left - x1).clip(0)
            # Quotes and commas stand off the middle of their line, but never far from its letters.
            mark = (len(middles) <= 4) & (height < 1.1 * tall) & (apart < 3 * tall)
            level = off < np.where(mark, 1.25 * tall, 0.7 * np.maximum(tall, height))
            level &= (height < 3 * tall) & (mark | (tall < 3 * height))
            if level.any():
                row = int(owner[np.where(level, off + apart / 50, np.inf).argmin()])
        if row == len(rows):
            rows.append([])
            levels.append(top - height / 8 if initial[chain] else (first + last) / 2)
        if (len(middles) > 4 or not rows[row]) and not initial[chain]:
            anchors[placed] = left, right, first, last, height, row
            placed += 1
        rows[row].append(chain)
    return [rows[row] for row in np.argsort(levels)]


def _among(pictures: Ints, line: TextLine) -> bool:
    """Whether a short line is level with a picture, and so is likely to be loose strokes of it."""
    top, bottom = pictures[:, 1] - line.x_height, pictures[:, 3] + line.x_height
    return len(line.blots) < CAPTION_LETTERS and bool(((top < line.rows[0]) & (line.rows[0] < bottom)).any())


def _scraps(lines: list[TextLine]) -> list[TextLine]:
    """The rows of tails and quotes that lie within a longer line."""
    left, right, foot, unit, count = np.array(
        [(line.knots[0], line.knots[-1], line.rows.mean(), line.x_height, len(line.blots)) for line in lines]
    ).T
    scraps = []
    for at, line in enumerate(lines):
        around = (count > 2 * count[at]) & (unit > 0.6 * unit[at]) & (np.abs(foot - foot[at]) < 3 * unit)
        around &= (left - MARK_BESIDE * unit < left[at]) & (right[at] < right + MARK_BESIDE * unit)
        for other in np.flatnonzero(around).tolist():
            rise = ((lines[other].baseline(line.knots) - line.rows).mean() + unit[at] / 2) / unit[other]
            if -MARK_BELOW < rise < 1.7 and not line.initial:
                scraps.append(line)
                break
    return scraps


def _complete(
    blots: Blots, lines: list[TextLine], marks: Ints, bridges: Ints
) -> tuple[Blots, tuple[TextLine, ...]]:
    """Give each dot, accent and dash to the nearest line, and each line its part of a blot that joins two."""
    blots, parts = _part(blots, bridges, lines)
    marks = np.concatenate([marks, parts])
    x, y = (blots.boxes[marks, :2] + blots.boxes[marks, 2:]).T / 2
    half = (blots.boxes[marks, 2] - blots.boxes[marks, 0]) / 2
    nearest, owners = np.full(len(marks), np.inf), np.full(len(marks), -1)
    for number, line in enumerate(lines):
        unit = line.x_height
        rise = (line.baseline(x) - y) / unit
        beside = (np.maximum(line.knots[0] - x, x - line.knots[-1]) - half).clip(0) / unit
        distance = np.abs(rise - 0.7) + beside / 4
        near = (
            (rise < MARK_ABOVE) & (rise > -MARK_BELOW) & (beside < MARK_BESIDE + 0.5) & (distance < nearest)
        )
        near &= (blots.areas[marks] > DUST * unit**2) & (not line.initial)
        nearest[near], owners[near] = distance[near], number
    return blots, tuple(
        replace(line, blots=np.concatenate([line.blots, marks[owners == number]]))
        for number, line in enumerate(lines)
    )


def _part(blots: Blots, bridges: Ints, lines: list[TextLine]) -> tuple[Blots, Ints]:
    """The blots with the bridges' parts added, cut where descenders end; and which those parts are."""
    known = len(blots)
    runs = [(blots.x, blots.top, blots.bottom, blots.owners)]
    for bridge in bridges:
        left, top, right, bottom = blots.boxes[bridge]
        at = slice(*blots.starts[bridge : bridge + 2])
        near = (
            line
            for line in lines
            if line.knots[0] - 3 * line.x_height < right and left < line.knots[-1] + 3 * line.x_height
        )
        feet = sorted((float(line.baseline(left)), line.x_height) for line in near)
        cuts = [int(foot + 0.5 * unit) for foot, unit in feet if top + unit / 2 < foot < bottom - unit]
        for upper, lower in zip([top, *cuts], [*cuts, bottom], strict=True):
            tops, bottoms = blots.top[at].clip(upper), blots.bottom[at].clip(None, lower)
            kept = bottoms > tops
            runs.append(
                (blots.x[at][kept], tops[kept], bottoms[kept], np.full(kept.sum(), known + len(runs)))
            )
    if len(runs) > 1:
        blots = Blots.of_runs(*map(np.concatenate, zip(*runs, strict=True)))
    return blots, np.arange(known, len(blots))
