"""Cutting a photo of a sheet into its marks."""

import numpy as np

from glyphann import limits
from glyphann.arrays import Ints
from glyphann.errors import TooLarge
from glyphann.imaging.decode import Source, read_picture
from glyphann.imaging.ink import FAINTEST, on_bare_rim, quantile
from glyphann.imaging.mark import CLEAR, FRINGE, SHEET, Box
from glyphann.imaging.paper import ink_on_paper
from glyphann.imaging.parts import FAINT_PART, find_parts, gaps, sizes_of
from glyphann.imaging.sight import scaled_box

SHEET_SIDE = 900  # pixels at which a sheet is searched
JOINED = 0.4  # parts nearer than this share of a usual mark's size are one mark ...
LARGEST = 1.6  # ... unless together they are this many times that size
DUST = 0.3  # what stays smaller than this share of it is dirt
MARGIN = 0.2  # of a mark's size, where its neighbours leave room


def find_marks(source: Source) -> list[Box]:
    """A crop around each mark, row by row, in the pixels of the upright picture."""
    picture = read_picture(source, side=SHEET_SIDE)
    ink = on_bare_rim(picture.pixels)
    # Against a table, the whole sheet would be one blot.
    if ink is None or quantile(ink.amount, 1 - SHEET) > max(ink.noise, FAINTEST):
        ink = ink_on_paper(picture.pixels)
    level = max(ink.noise, FRINGE * int(ink.amount.max()), FAINTEST - 1)
    parts = find_parts(ink.amount, (ink.amount > level).view(np.uint8))
    kept = (parts.strengths >= CLEAR * ink.noise) & ~parts.touch_rim()
    if not kept.any():
        return []
    sizes = sizes_of(parts.boxes)
    # By ink, the usual part is a mark, however much dust there is.
    usual, strength = (
        np.quantile(values[kept], 0.5, weights=parts.masses[kept], method="inverted_cdf")
        for values in (sizes, parts.strengths)
    )
    kept &= (parts.strengths >= FAINT_PART * strength) & (sizes > 0.03 * usual)
    if np.count_nonzero(kept & (sizes > DUST * usual)) > 4 * limits.SHEET_MARKS:
        raise _too_many()
    largest_first = np.flatnonzero(kept)[np.argsort(-sizes[kept], kind="stable")]
    boxes = _joined(parts.boxes[largest_first], usual)
    if len(boxes) > limits.SHEET_MARKS:
        raise _too_many()
    shape = picture.pixels.shape
    crops = [_with_margin(box, boxes, shape) for box in _in_rows(boxes)]
    return [scaled_box(crop, shape, (picture.height, picture.width)) for crop in crops]


def _joined(boxes: Ints, usual: float) -> Ints:
    """Each part, largest first, joins the nearest mark or begins a new one."""
    marks = boxes[:1].copy()
    for box in boxes[1:]:
        unions = np.c_[np.minimum(marks[:, :2], box[:2]), np.maximum(marks[:, 2:], box[2:])]
        apart = gaps(marks, box)
        grown, own = sizes_of(unions), sizes_of(marks)
        # Two flat bars lie farther apart than the parts of a letter, and still fill only one mark's room.
        fits = ((apart < JOINED * usual) & (grown < np.maximum(LARGEST * usual, 1.1 * own))) | (
            grown < 1.2 * usual
        )
        if fits.any():
            nearest = np.where(fits, apart, np.inf).argmin()
            marks[nearest] = unions[nearest]
        elif sizes_of(box) > DUST * usual:
            marks = np.r_[marks, box[None]]
    return marks


def _in_rows(boxes: Ints) -> list[Ints]:
    """In reading order. A row is followed from mark to mark, so it may slope."""
    rows: list[list[Ints]] = []
    reach = np.median(sizes_of(boxes))
    for box in boxes[boxes[:, 0].argsort(kind="stable")]:
        offsets = [abs(int(row[-1][1::2].sum() - box[1::2].sum())) / 2 for row in rows]
        if offsets and min(offsets) < 0.6 * reach:
            rows[offsets.index(min(offsets))].append(box)
        else:
            rows.append([box])
    return [box for row in sorted(rows, key=lambda row: np.mean(row, axis=0)[1]) for box in row]


def _with_margin(box: Ints, boxes: Ints, shape: tuple[int, ...]) -> Box:
    apart = gaps(boxes, box)
    margin = int(min(MARGIN * sizes_of(box) + 2, 0.7 * apart[apart > 0].min(initial=np.inf)))
    left, top = np.maximum(box[:2] - margin, 0).tolist()
    right, bottom = np.minimum(box[2:] + margin, shape[1::-1]).tolist()
    return left, top, right - left, bottom - top


def _too_many() -> TooLarge:
    return TooLarge(f"The sheet holds over {limits.SHEET_MARKS} marks. Photograph it in parts.")
