"""Finding duplicates and look-alikes among many pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from glyphann.arrays import Floats, Pixels
from glyphann.errors import GlyphannError
from glyphann.imaging.batch import each_picture
from glyphann.imaging.decode import read_picture
from glyphann.imaging.framing import INPUTS, SIDE
from glyphann.imaging.sight import WORKING_SIDE, pixel_hash
from glyphann.imaging.sources import Entry
from glyphann.progress import Progress, Step, portion, silent

BLOCK = 256  # pictures compared with all the rest at once; 50 MB among 50,000


@dataclass(frozen=True)
class Copy:
    file: str
    difference: float  # RMS, in percent, from the first of its group


@dataclass(frozen=True)
class Likeness:
    groups: list[list[Copy]]  # the first of each has the most pixels
    unreadable: dict[str, str]


def find_similar(found: Sequence[Entry], threshold: float, progress: Progress = silent) -> Likeness:
    """Group pictures whose 16x16 reductions differ by at most `threshold` percent; at 0, identical ones.

    Every member is that near to the first of its group, so small differences do not chain.
    """
    read, unreadable = [], {}
    results = each_picture(found, _reduction if threshold else _identity, portion(progress, 0, 0.8))
    for entry, result in results:
        if isinstance(result, GlyphannError):
            unreadable[entry.name] = str(result)
        else:
            read.append((entry.name, *result))
    read.sort(key=lambda item: (-item[1], len(item[0]), item[0]))
    if threshold:
        rows = np.frombuffer(b"".join(key for *_, key in read), np.uint8).reshape(-1, INPUTS)
        groups = _near([name for name, *_ in read], rows, threshold, portion(progress, 0.8, 1))
    else:
        same: dict[bytes, list[Copy]] = {}
        for name, _, key in read:
            same.setdefault(key, []).append(Copy(name, 0))
        groups = list(same.values())
    return Likeness(sorted((g for g in groups if len(g) > 1), key=lambda group: group[0].file), unreadable)


def _identity(data: bytes) -> tuple[int, bytes]:
    picture = read_picture(data)
    return picture.width * picture.height, pixel_hash(picture).encode()


def _reduction(data: bytes) -> tuple[int, bytes]:
    picture = read_picture(data, side=WORKING_SIDE)
    small = cv2.resize(picture.grey.astype(np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    # Fine strokes fade as they shrink. At their own contrast, two drawings on white paper do not look alike.
    if (contrast := float(np.ptp(small))) > 2:
        small = (small - small.min()) * (255 / contrast)
    return picture.width * picture.height, np.rint(small).astype(np.uint8).tobytes()


def _near(names: list[str], rows: Pixels, threshold: float, progress: Progress) -> list[list[Copy]]:
    values: Floats = rows.astype(np.float32) - 128  # whole numbers, so that the sums below are exact
    lengths = np.vecdot(values, values)
    most = (threshold / 100 * 255) ** 2 * INPUTS
    free = np.ones(len(rows), bool)
    groups = []
    for start in range(0, len(rows), BLOCK):
        progress(Step("Comparing", 1 - (1 - start / len(rows)) ** 2))
        leaders = start + np.flatnonzero(free[start : start + BLOCK])
        partial = (-2 * values[leaders]) @ values[start:].T
        partial += lengths[start:]
        for leader, row in zip(leaders.tolist(), partial, strict=True):
            if free[leader]:
                members = start + np.flatnonzero(row <= most - lengths[leader])
                members = members[free[members]]
                free[members] = False
                rms = np.sqrt((row[members - start] + lengths[leader]) / INPUTS) * 100 / 255
                groups.append(
                    [Copy(names[i], round(d, 2)) for i, d in zip(members, rms.tolist(), strict=True)]
                )
    return groups
