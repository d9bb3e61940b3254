"""A seeded generator of the scenes in which people really show a drawing.

A drawing is an array of ink (255) on 0. A scene takes one and a random generator, and returns a file.
"""

import io
from functools import cache

import cv2
import numpy as np
from PIL import Image

PHOTO = (4000, 3000)
INKS = [(25, 25, 30), (20, 40, 140), (170, 30, 35), (95, 95, 100)]  # black, blue, red, pencil


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def cropped(ink):
    x, y, width, height = cv2.boundingRect((ink > 100).view(np.uint8))
    return ink[y : y + height, x : x + width]


def sized(ink, side):
    ink = cropped(ink)
    scale = side / max(ink.shape)
    size = [max(round(length * scale), 1) for length in ink.shape[::-1]]
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def centre_line(ink, side):
    """The ridge of the strokes, one or two pixels wide, with the drawing scaled to `side`."""
    solid = np.pad(sized(ink, 160) > 110, 2)
    for _ in range(40):  # Zhang and Suen's thinning
        before = solid.sum()
        for turn in (0, 1):
            ring = [
                np.roll(solid, shift, (0, 1))
                for shift in ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))
            ]
            count = np.sum(ring, axis=0)
            rises = np.sum([~a & b for a, b in zip(ring, ring[1:] + ring[:1], strict=True)], axis=0)
            north, east, south, west = ring[::2] if turn == 0 else ring[4::2] + ring[:4:2]
            solid &= ~((count >= 2) & (count <= 6) & (rises == 1) & ~(east & south & (north | west)))
        if solid.sum() == before:
            break
    scale = side / max(solid.shape)
    canvas = np.zeros([round(length * scale) + 1 for length in solid.shape], np.uint8)
    outlines = cv2.findContours(solid.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    return cv2.polylines(canvas, [np.rint(line * scale).astype(np.int32) for line in outlines], True, 255)


def redrawn(ink, side, pen):
    """The same strokes with a round pen that many pixels wide."""
    line = np.pad(centre_line(ink, side), pen)
    return cv2.dilate(line, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pen, pen)))


def painted(ink, colour, ground):
    share = ink[..., None] / np.float32(255)
    return np.rint(share * np.float32(colour) + (1 - share) * np.float32(ground)).astype(np.uint8)


def plain(ink, rng=None):
    return encoded(255 - np.pad(sized(ink, 200), 28))


def inverted(ink, rng):
    return encoded(np.pad(sized(ink, 200), 28))


def coloured(ink, rng):
    pairs = [
        ((255, 235, 0), (255, 255, 255)),
        ((230, 0, 0), (0, 118, 0)),
        ((255, 255, 255), (20, 60, 160)),
        ((0, 90, 200), (250, 220, 120)),
    ]
    return encoded(painted(np.pad(sized(ink, 200), 28), *pairs[rng.integers(len(pairs))]))


def faint(ink, rng):
    return encoded(
        painted(np.pad(sized(ink, 200), 28), [rng.integers(215, 236)] * 3, [248] * 3), "JPEG", quality=85
    )


def hairline(ink, rng):
    return encoded(255 - np.pad(centre_line(ink, rng.integers(300, 900)), 40))


def marker(ink, rng):
    return encoded(255 - np.pad(redrawn(ink, 200, int(rng.integers(14, 21))), 20))


def tight(ink, rng):
    return encoded(255 - cropped(sized(ink, rng.integers(48, 300))))


def off_centre(ink, rng):
    mark = sized(ink, rng.integers(40, 80))
    return encoded(255 - _placed(mark, (600, 800), rng, reach=0.95))


def shadow(ink, rng, size=PHOTO):
    return _photo(ink, rng, size, _shadow)


def ruled(ink, rng, size=PHOTO):
    return _photo(ink, rng, size, _ruling)


def squared(ink, rng, size=PHOTO):
    return _photo(ink, rng, size, lambda paper, rng: _ruling(paper, rng, squared=True))


def specks(ink, rng, size=PHOTO):
    return _photo(ink, rng, size, _specks)


def table(ink, rng, size=PHOTO):
    return _photo(ink, rng, size, _table)


def everything(ink, rng, size=PHOTO):
    return _photo(ink, rng, size, _ruling, _specks, _table, _shadow)


DRAWN = (inverted, coloured, faint, hairline, marker, tight, off_centre)
PHOTOGRAPHED = (shadow, ruled, squared, specks, table, everything)


def _placed(mark, shape, rng, reach):
    canvas = np.zeros(shape, np.uint8)
    room = np.subtract(shape, mark.shape)
    y, x = (room * (0.5 + reach * rng.uniform(-0.5, 0.5, 2))).astype(int)
    canvas[y : y + mark.shape[0], x : x + mark.shape[1]] = mark
    return canvas


def _photo(ink, rng, size, *troubles):
    """A phone's JPEG of a drawing on paper, or of empty paper where `ink` is None."""
    width, height = 1600, 1200
    paper = np.full((height, width, 3), rng.uniform(200, 240) * rng.uniform(0.94, 1, 3), np.float32)
    if ink is not None:
        side = int(rng.uniform(0.14, 0.5) * height)
        mark = redrawn(ink, side, max(int(side * rng.uniform(0.01, 0.045)), 3))
        tint = np.float32(INKS[rng.integers(len(INKS))]) / 255
        paper *= 1 - _placed(mark, (height, width), rng, reach=0.35)[..., None] / np.float32(255) * (1 - tint)
    for trouble in troubles:
        trouble(paper, rng)
    paper *= cv2.resize(
        rng.uniform(0.78, 1, (2, 3)).astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC
    )[..., None]
    pixels = cv2.resize(cv2.convertScaleAbs(cv2.blur(paper, (2, 2))), size)
    pixels = cv2.add(pixels, _grain(size), dtype=cv2.CV_8U)
    return encoded(pixels, "JPEG", quality=88)


@cache
def _grain(size):
    noise = np.random.default_rng(0).normal(0, 3, (size[1] // 2, size[0] // 2, 3))
    return cv2.resize(noise, size).round().astype(np.int8)


def _beyond(paper, angle, distance):
    """How far each pixel lies past a straight edge that is `distance` picture sizes from the middle."""
    height, width = paper.shape[:2]
    y, x = np.ogrid[:height, :width]
    across, down = np.float32((x - width / 2) * np.cos(angle)), np.float32((y - height / 2) * np.sin(angle))
    return across + down - np.float32(distance * np.hypot(width * np.cos(angle), height * np.sin(angle)))


def _shadow(paper, rng):
    """Of an arm, across the sheet; or of the phone, reaching in from one side."""
    angle = rng.uniform(0, 2 * np.pi)
    depth = _beyond(paper, angle, rng.uniform(-0.1, 0.3))
    if rng.random() < 0.5:
        depth = np.minimum(
            depth, rng.uniform(150, 350) - np.abs(_beyond(paper, angle + np.pi / 2, rng.uniform(-0.2, 0.2)))
        )
    paper *= (
        1
        - np.float32(rng.uniform(0.25, 0.55))
        * (depth / np.float32(rng.uniform(15, 150)) + 0.5).clip(0, 1)[..., None]
    )


def _ruling(paper, rng, *, squared=False):
    height, width = paper.shape[:2]
    lines = np.zeros((height, width), np.uint8)
    spacing, tilt, fan = rng.uniform(45, 170), rng.uniform(-0.12, 0.12), rng.uniform(-0.04, 0.04)
    thickness = int(rng.integers(2, 5))
    for place in np.arange(-400 + rng.uniform(0, spacing), width + 400, spacing):
        far = place * (1 + fan)
        cv2.line(lines, (0, int(place)), (width, int(far + tilt * width)), 255, thickness, cv2.LINE_AA)
        if squared:
            cv2.line(lines, (int(place), 0), (int(far - tilt * height), height), 255, thickness, cv2.LINE_AA)
    paper *= 1 - lines[..., None] * np.float32(rng.uniform(0.6, 1.3) * np.array([0.36, 0.26, 0.1]) / 255)
    if not squared and rng.random() < 0.5:  # a red margin
        margin = np.abs(_beyond(paper, tilt, rng.uniform(-0.42, -0.33))) < 2
        paper[margin] *= (0.95, 0.5, 0.5)


def _specks(paper, rng):
    height, width = paper.shape[:2]
    for _ in range(rng.integers(5, 60)):
        centre = int(rng.integers(width)), int(rng.integers(height))
        cv2.circle(paper, centre, int(rng.integers(1, 6)), [float(rng.uniform(30, 150))] * 3, cv2.FILLED)


def _table(paper, rng):
    """A wooden table beside one, two or all four edges of the sheet."""
    height, width = paper.shape[:2]
    grain = cv2.resize(rng.normal(1, 0.06, (150, 6)).astype(np.float32), (width, height))
    wood = np.float32([(120, 80, 50), (50, 42, 38), (175, 135, 90)][rng.integers(3)]) * grain[..., None]
    first = rng.integers(4) * np.pi / 2 + rng.uniform(-0.12, 0.12)
    for side in range(rng.choice([1, 1, 2, 4])):
        np.copyto(
            paper,
            wood,
            where=_beyond(paper, first + side * np.pi / 2, rng.uniform(0.38, 0.45))[..., None] > 0,
        )
