"""The share of answers that change when one drawing is shown in each everyday scene of tests/scenes.py."""

import cv2
import numpy as np

from glyphann import Recognizer
from glyphann.imaging.decode import read_picture
from glyphann.imaging.mark import find_mark
from measuring import arguments, labelled, scratch_home, share

import scenes  # isort: skip (measuring puts it on the path)

DRAWINGS = {"base": "hds-test", "digits": "photodigits-test", "letters": "latin-test"}


def drawings(archive, count, rng):
    """As ink on 0. Each is traced with a plain pen, so that all the scenes show the same strokes."""
    pairs = labelled(archive)
    marks = (find_mark(read_picture(pairs[i][1].read()).pixels) for i in rng.permutation(len(pairs))[:count])
    inks = (cv2.resize(mark.ink, None, fx=3, fy=3) for mark in marks if mark)
    solid = (cv2.divide(ink, cv2.dilate(ink, np.ones((13, 13))).clip(40), scale=255) for ink in inks)
    return [scenes.redrawn(ink, 200, 9) for ink in solid]


def main():
    parser = arguments(__doc__)
    parser.add_argument("models", nargs="*", default=list(DRAWINGS))
    parser.add_argument("--drawings", type=int, default=200)
    parser.add_argument("--photos", type=int, default=50, help="of each kind; each takes 0.2 s to make")
    options = parser.parse_args()
    for model in options.models:
        rng = np.random.default_rng(0)
        with scratch_home():
            recognizer = Recognizer(model)
        inks = drawings(options.data / f"{DRAWINGS[model]}.zip", options.drawings, rng)
        plain = [recognizer.recognize(scenes.plain(ink)).label for ink in inks]
        for scene in scenes.DRAWN + scenes.PHOTOGRAPHED:
            shown = inks if scene in scenes.DRAWN else inks[: options.photos]
            labels = [recognizer.recognize(scene(ink, rng)).label for ink in shown]
            changed = share(label != first for label, first in zip(labels, plain, strict=False))
            print(f"{model:8} {scene.__name__:11} {changed}", flush=True)


if __name__ == "__main__":
    main()
