"""Small seeded drawings of a few shapes, as files, folders and zips."""

import io
import zipfile

import numpy as np
from PIL import Image, ImageDraw

_TURN = np.linspace(0, 2 * np.pi, 25)
STROKES = {
    "circle": [np.c_[np.cos(_TURN), np.sin(_TURN)]],
    "square": [[(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]],
    "triangle": [[(0, -1), (1, 1), (-1, 1), (0, -1)]],
    "cross": [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]],
    "zigzag": [[(-1, -1), (1, -1), (-1, 1), (1, 1)]],
    "star": [np.c_[np.sin(4 * np.pi * np.arange(6) / 5), -np.cos(4 * np.pi * np.arange(6) / 5)]],
}
SHAPES = ("circle", "cross", "triangle")


def strokes(shape, seed=0):
    """The points of each stroke, within 0 to 1."""
    rng = np.random.default_rng([seed, *shape.encode()])
    warp = 0.3 * (np.eye(2) + rng.normal(0, 0.07, (2, 2)))
    return [0.5 + np.array(line) @ warp + rng.normal(0, 0.006, np.shape(line)) for line in STROKES[shape]]


def image(shape, seed=0, side=96):
    picture = Image.new("L", (side, side), 255)
    for line in strokes(shape, seed):
        ImageDraw.Draw(picture).line((line * side).ravel().tolist(), 0, max(side // 32, 2), "curve")
    return picture


def saved(picture, kind="PNG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def png(shape, seed=0, side=96):
    return saved(image(shape, seed, side))


def blank():
    return saved(Image.new("L", (64, 64), 255))


def sheet(shape, rows=4, columns=5):
    page = Image.new("L", (200 * columns, 200 * rows), 255)
    for place in range(rows * columns):
        page.paste(
            image(shape, 500 + place, 160), (20 + 200 * (place % columns), 20 + 200 * (place // columns))
        )
    return saved(page, "JPEG", quality=90)


def class_files(shapes=SHAPES, count=6, start=0):
    """The contents of class folders, by path."""
    return {f"{shape}/{n}.png": png(shape, n) for shape in shapes for n in range(start, start + count)}


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()
