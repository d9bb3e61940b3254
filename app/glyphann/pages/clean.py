"""From a grey page to level ink: even out the light, threshold, and undo the skew."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from glyphann import limits
from glyphann.arrays import Floats, Ints, Pixels
from glyphann.errors import BadInput
from glyphann.pages.blots import Blots, find_blots
from glyphann.pages.pictures import erase_underlines

THUMBNAIL = 400  # pixels along the longer side of the copy on which the light is measured
PAPER_REACH = 15  # thumbnail pixels: wider than any stroke, narrower than a shadow
FAINTEST_INK = 225  # on paper of 255; anything lighter shows through from behind
GRAIN = 6.0  # ink is darker than the paper by this many times the paper's own unevenness
HAIRLINE_BIAS = 0.1  # of the way from Otsu's threshold to the paper: thin strokes are paler than stems
SMALL_LETTERS = 19  # pixels; below this, enlarging before the threshold keeps what the greys know
ENLARGED_LETTERS = 26
MOST_SKEW = 20.0  # degrees
HARMLESS_SKEW = 0.6  # degrees; baselines follow this much, and turning costs sharpness


@dataclass(frozen=True, eq=False)
class CleanPage:
    ink: Pixels  # 255 for ink, 0 for paper; level, and perhaps enlarged
    blots: Blots
    threshold: int  # greys up to this are ink, once the paper is evened out to 255
    angle: float  # degrees by which the page was turned anticlockwise
    transform: Floats  # (2, 3), from the original page's x, y, 1 to x, y in `ink`
    width: int  # of the original page
    height: int

    def to_original(self, boxes: Ints) -> Ints:
        """Rows of left, top, right, bottom in `ink`, as the boxes around them on the original page."""
        moved = _moved(boxes, cv2.invertAffineTransform(self.transform))
        return moved.clip(0, [self.width, self.height] * 2)


def clean_page(grey: Pixels, threshold: int | None = None) -> CleanPage:
    """The ink of a page of either polarity. The threshold, 1 to 254, is chosen unless it is given."""
    check_threshold(threshold)
    height, width = grey.shape
    even = even_out(grey)
    threshold = threshold or automatic_threshold(even)
    ink = ink_of(even, threshold)
    blots = find_blots(ink)
    angle, size = skew(blots), blots.letter_size
    angle = angle if abs(angle) > HARMLESS_SKEW else 0.0
    scale = ENLARGED_LETTERS / size if 0 < size < SMALL_LETTERS and not _two_tone(even) else 1.0
    scale = max(min(scale, 3, math.sqrt(limits.PAGE_PIXELS / 4 / grey.size)), 1)
    transform = cv2.getRotationMatrix2D((0, 0), angle, scale)
    if angle or scale > 1:
        left, top, right, bottom = _moved(np.array([[0, 0, width, height]]), transform)[0].tolist()
        transform[:, 2] = -left, -top
        shape = (right - left, bottom - top)
        ink = ink_of(
            cv2.warpAffine(even, transform, shape, flags=cv2.INTER_CUBIC, borderValue=255), threshold
        )
        blots = find_blots(ink)
    if erase_underlines(ink, blots):
        blots = find_blots(ink)
    return CleanPage(ink, blots, threshold, angle, transform, width, height)


def check_threshold(threshold: int | None) -> None:
    if threshold is not None and not 1 <= threshold <= 254:
        raise BadInput(f"The threshold {threshold} is not a grey. Give 1 to 254; higher finds more ink.")


def ink_of(even: Pixels, threshold: int) -> Pixels:
    return cv2.threshold(even, threshold, 255, cv2.THRESH_BINARY_INV)[1]


def even_out(grey: Pixels) -> Pixels:
    """The page as dark ink on paper of 255, whatever the light and the paper's colour."""
    if _two_tone(grey) and grey[::4, ::4].mean() > 170:
        return grey
    # A strip of one line has strokes as wide as a good part of its height.
    step = max(max(grey.shape) / THUMBNAIL, min(min(grey.shape) / PAPER_REACH, 6), 1)
    shape = (math.ceil(grey.shape[1] / step), math.ceil(grey.shape[0] / step))
    small = cv2.resize(grey, shape, interpolation=cv2.INTER_AREA)
    if _light_on_dark(grey, small):
        grey, small = 255 - grey, 255 - small
    if _two_tone(grey):
        return grey
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((PAPER_REACH, PAPER_REACH), np.uint8))
    # The dark of a picture or of the table under the page is not paper, and must not be lifted to white.
    paper = np.maximum(cv2.blur(paper, (3, 3)), np.uint8(paper.max() // 4 + 1))
    return cv2.divide(grey, cv2.resize(paper, grey.shape[::-1]), scale=255)


def automatic_threshold(even: Pixels) -> int:
    if _two_tone(even):
        return 127
    otsu = cv2.threshold(even[::2, ::2], 0, 255, cv2.THRESH_OTSU)[0]
    below = np.cumsum(np.bincount(even[::4, ::4].ravel()))
    dull, paper = np.searchsorted(below, np.array([0.4, 0.7]) * below[-1])
    grain = (paper - dull + 1) / 0.78  # the standard deviation that those two quantiles imply
    return int(min(otsu + HAIRLINE_BIAS * (255 - otsu), FAINTEST_INK, max(paper - GRAIN * grain, 160)))


def skew(blots: Blots) -> float:
    """The angle, in degrees, at which the feet of the letters line up best."""
    size = blots.letter_size
    left, top, right, bottom = blots.boxes.T
    letters = np.flatnonzero((bottom - top > 0.7 * size) & (bottom - top < 2.5 * size))
    if len(letters) < 8 or not size:
        return 0.0
    letters = letters[:: len(letters) // 1000 + 1]
    x, y = (left + right)[letters] / 2, bottom[letters]

    def sharpness(angle: float, row: float) -> float:
        rows = (y * math.cos(math.radians(angle)) - x * math.sin(math.radians(angle))) / row
        counts = np.bincount((rows - rows.min()).astype(np.intp), minlength=2)
        counts = counts[1:] + counts[:-1]
        return float(counts @ counts)

    rough = max(np.arange(-MOST_SKEW, MOST_SKEW, 0.5).tolist(), key=lambda angle: sharpness(angle, size / 3))
    best = max((rough + np.arange(-5, 6) / 10).tolist(), key=lambda angle: sharpness(angle, size / 8))
    # A few letters line up at some angle by chance.
    chance = 1 + 5 / len(letters)
    return round(float(best), 1) if sharpness(best, size / 8) > chance * sharpness(0, size / 8) else 0.0


def _two_tone(grey: Pixels) -> bool:
    sample = grey[::5, ::5]
    return not ((sample > 0) & (sample < 255)).any()


def _light_on_dark(grey: Pixels, small: Pixels) -> bool:
    """Ink is the minority that departs from its surroundings."""
    around = cv2.resize(cv2.medianBlur(small, 2 * PAPER_REACH + 1), grey[::2, ::2].shape[::-1])
    departure = np.subtract(grey[::2, ::2], around, dtype=np.float32)
    return float((departure * np.abs(departure)).sum()) >= 0.2 * float((departure**2).sum())


def _moved(boxes: Ints, transform: Floats) -> Ints:
    corners = boxes[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] @ transform[:, :2].T + transform[:, 2]
    return np.hstack([corners.min(axis=1), corners.max(axis=1)]).round().astype(np.intp)
