"""The one path from a picture to what the network sees."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from glyphann.arrays import Pixels
from glyphann.imaging.decode import Picture, Source, read_picture
from glyphann.imaging.framing import (
    MARK_FRAMINGS,
    MASTER,
    SIDE,
    Framing,
    frame_mark,
    frame_picture,
    reduced,
    shrunk,
)
from glyphann.imaging.ink import FAINTEST
from glyphann.imaging.mark import Box, Mark, find_mark

WORKING_SIDE = 400  # a picture is searched at one to two times this size, whatever its own
SMALL_MARK = 20  # pixels; a mark that came out smaller is looked at again, closer
NO_MARK = "No mark was found: the picture is blank, or shows only paper."


@dataclass(frozen=True, eq=False)
class Sight:
    master: Pixels  # (32, 32)
    box: Box  # in the upright picture at full size

    @property
    def thumbnail(self) -> Pixels:
        """(16, 16), dark on white."""
        return 255 - reduced(self.master[None]).reshape(SIDE, SIDE)


class Scene:
    """A picture, decoded once, that can be framed in several ways."""

    def __init__(self, source: Source | Picture) -> None:
        self._source = source
        self._picture = source if isinstance(source, Picture) else read_picture(source, side=WORKING_SIDE)
        self._whole = (0, 0, self._picture.width, self._picture.height)

    def sight(self, framing: Framing) -> Sight | None:
        """None for a picture with no mark."""
        if framing in MARK_FRAMINGS:
            return Sight(frame_mark(self._mark.ink, framing), self._mark.box) if self._mark else None
        return None if self._grey is None else Sight(frame_picture(self._grey, framing), self._whole)

    @property
    def stands_clear(self) -> bool:
        """Whether there is a mark with ground all round it."""
        if self._mark is None:
            return False
        (x, y, width, height), (_, _, columns, rows) = self._mark.box, self._whole
        return min(x, y) > 0 and x + width < columns and y + height < rows

    def condense(self) -> None:
        """Work out all that any framing needs, about 2 kB, and let go of the picture."""
        _ = self._mark, self._grey, self.fingerprint
        del self._source, self._picture

    @cached_property
    def fingerprint(self) -> str:
        return pixel_hash(self._picture)

    @cached_property
    def _grey(self) -> Pixels | None:
        grey = self._picture.grey
        darkest, lightest, *_ = cv2.minMaxLoc(grey)
        if lightest - darkest < FAINTEST:
            return None
        return cv2.resize(grey, (MASTER, MASTER), interpolation=cv2.INTER_AREA)

    @cached_property
    def _mark(self) -> Mark | None:
        picture = self._picture
        mark = find_mark(picture.pixels)
        if mark is None:
            return None
        reduced_much = picture.width > 1.5 * picture.pixels.shape[1]
        if reduced_much and max(mark.ink.shape) < SMALL_MARK and not isinstance(self._source, Picture):
            closer = read_picture(self._source, side=4 * WORKING_SIDE)
            x, y, width, height = scaled_box(mark.box, picture.pixels.shape, closer.pixels.shape)
            margin = max(width, height)
            left, top = max(x - margin, 0), max(y - margin, 0)
            around = closer.pixels[top : y + height + margin, left : x + width + margin]
            if found := find_mark(np.ascontiguousarray(around)):
                x, y, width, height = found.box
                picture, mark = closer, Mark(found.ink, (left + x, top + y, width, height))
        return Mark(
            shrunk(mark.ink), scaled_box(mark.box, picture.pixels.shape, (picture.height, picture.width))
        )


def look(source: Source | Picture, framing: Framing = "upright") -> Sight | None:
    return Scene(source).sight(framing)


def master_of_ink(ink: Pixels, framing: Framing) -> Pixels:
    """The master of a small drawing that needs no finding: ink high on a ground of 0."""
    if framing in MARK_FRAMINGS:
        return frame_mark(ink, framing)
    return frame_picture(cv2.resize(255 - ink, (MASTER, MASTER), interpolation=cv2.INTER_AREA), framing)


def fingerprint(source: Source | Picture) -> str:
    return Scene(source).fingerprint


def pixel_hash(picture: Picture) -> str:
    """Equal for pictures with the same pixels, whatever their files."""
    pixels = picture.pixels
    if pixels.ndim == 3 and (pixels[:, :, 1:] == pixels[:, :, :1]).all():
        pixels = picture.grey
    return hashlib.sha1(repr(pixels.shape).encode() + pixels.tobytes(), usedforsecurity=False).hexdigest()


def scaled_box(box: Box, shape: tuple[int, ...], new_shape: tuple[int, ...]) -> Box:
    """The box, in a picture of `shape`, that covers the same part of that picture resized to `new_shape`."""
    x, y, width, height = box
    left, top = x * new_shape[1] // shape[1], y * new_shape[0] // shape[0]
    right, bottom = -(-(x + width) * new_shape[1] // shape[1]), -(-(y + height) * new_shape[0] // shape[0])
    return left, top, right - left, bottom - top
