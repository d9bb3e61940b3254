"""Telling text from what else is on a page: rules, frames, dark borders and pictures."""

import cv2
import numpy as np

from glyphann.arrays import Ints, Mask, Pixels
from glyphann.pages.blots import Blots

# Lengths are in letter sizes.
LARGEST_LETTER = 9.0
LONGEST_DASH = 7.0
STRAIGHT = 3.0  # ink that runs straight for this long is a rule
UNDERLINE = 5.0  # the feet of letters that touch never run straight for so long
DRAWING_SHARE = 0.3  # of the small blots' ink: with more crooked lines than this, a frame holds a picture


def sort_out(blots: Blots) -> tuple[Mask, Ints]:
    """Which blots may be text, and the boxes of the pictures."""
    size = blots.letter_size
    widths, heights = (blots.boxes[:, 2:] - blots.boxes[:, :2]).T / size
    thickness = blots.areas / size**2 / np.maximum(widths, heights)
    rules = ((widths > LONGEST_DASH) & (thickness < 0.3) & (heights < 0.7 + widths / 40)) | (
        (heights > STRAIGHT) & (heights > 12 * widths)
    )
    large = (heights > LARGEST_LETTER) | ((widths > LARGEST_LETTER) & (heights > 4))
    text = ~rules & ~large
    pictures = [box for box in blots.boxes[large & ~rules] if _holds_picture(blots, box, text)]
    return text, np.array(pictures, np.intp).reshape(-1, 4)


def erase_underlines(ink: Pixels, blots: Blots) -> bool:
    """Rub out the rules that touch letters, but for where a letter crosses. Says whether there were any."""
    size = blots.letter_size
    widths, heights = (blots.boxes[:, 2:] - blots.boxes[:, :2]).T
    erased = False
    for blot in np.flatnonzero((widths > UNDERLINE * size) & (heights > 0.8 * size) & (heights < 3 * size)):
        own, left, top = blots.take(np.array([blot])).picture()
        level, thick = (
            cv2.morphologyEx(own, cv2.MORPH_OPEN, np.ones(shape, np.uint8), borderValue=0)
            for shape in ((1, int(UNDERLINE * size) | 1), (int(0.35 * size) | 1, 1))
        )
        rule = (cv2.dilate(level, np.ones((3, 1), np.uint8)) & own) > thick
        ink[top : top + len(own), left : left + own.shape[1]][rule] = 0
        erased |= bool(rule.any())
    return erased


def within(boxes: Ints, areas: Ints) -> Mask:
    """Whether the centre of each box lies in any of the areas."""
    x, y = (boxes[:, :2] + boxes[:, 2:]).T / 2
    inside = np.zeros(len(boxes), bool)
    for left, top, right, bottom in areas.tolist():
        inside |= (left <= x) & (x < right) & (top <= y) & (y < bottom)
    return inside


def _holds_picture(blots: Blots, box: Ints, text: Mask) -> bool:
    """A frame, a table or a dark border has only straight rules in its middle. A picture has more."""
    margin = (box[2:] - box[:2]) // 8
    middle = np.concatenate([box[:2] + margin, box[2:] - margin])
    left, top, right, bottom = middle
    runs = ~text[blots.owners] & (blots.x >= left) & (blots.x < right)
    runs &= (blots.bottom > top) & (blots.top < bottom)
    if not runs.any():
        return False
    clipped = blots.top[runs].clip(top), blots.bottom[runs].clip(None, bottom)
    ink = Blots(blots.x[runs], *clipped, np.array([0, runs.sum()])).picture()[0]
    length = int(STRAIGHT * blots.letter_size)
    across, down, solid = (
        cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, length), (length, 1), (length // 4 + 1,) * 2)
    )
    drawn = cv2.countNonZero(cv2.max(cv2.subtract(ink, cv2.max(across, down)), solid))
    return bool(drawn > DRAWING_SHARE * blots.areas[text & within(blots.boxes, middle[None])].sum())
