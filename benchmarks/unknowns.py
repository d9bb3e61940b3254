"""How often `known` is false: for what a model was taught, and for what it was not.

The doodles of animals and houses are the line drawings of the Symbola font (Debian: fonts-symbola).
"""

import zipfile
from pathlib import Path

import cv2
import numpy as np

from glyphann import Recognizer, train
from glyphann.imaging.fonts import Font
from glyphann.imaging.sources import entries
from measuring import answers, arguments, labelled, scratch_home, share

SYMBOLA = Path("/usr/share/fonts/truetype/ancient-scripts/Symbola_hint.ttf")
ANIMALS, HOUSES = range(0x1F400, 0x1F43E), range(0x1F3E0, 0x1F3F1)
MADE_UP = 200
LEFT_OUT = 5  # one class in this many


def scribble(rng):
    """The path of a pen that keeps turning."""
    heading = np.cumsum(np.repeat(rng.normal(0, 0.35, 20), 8))
    path = np.cumsum(np.c_[np.cos(heading), np.sin(heading)], axis=0)
    path = 20 + (path - path.min(axis=0)) / np.ptp(path, axis=0).max() * 200
    return cv2.polylines(np.full((240, 240), 255, np.uint8), [path.astype(np.int32)], False, 0, 3)


def doodles():
    font, rng = Font(SYMBOLA, 160), np.random.default_rng(0)
    return {
        "animals": [255 - font.draw(chr(code), margin=20)[0] for code in ANIMALS],
        "houses": [255 - font.draw(chr(code), margin=20)[0] for code in HOUSES],
        "scribbles": [scribble(rng) for _ in range(MADE_UP)],
        "noise": [rng.integers(0, 256, rng.integers(16, 200, 2), np.uint8) for _ in range(MADE_UP)],
    }


def flagged(title, given):
    print(f"{title:46} {share(not answer.known for answer in given)}", flush=True)


def leave_out(data, home, name, each):
    """Train on `each` samples of most classes, and ask about all classes."""
    pairs = labelled(data / f"{name}-train.zip")
    labels = sorted({label for label, _ in pairs})
    taught = set(labels) - set(labels[2::LEFT_OUT])
    with zipfile.ZipFile(home / "taught.zip", "w") as archive:
        for label in taught:
            for entry in [entry for own, entry in pairs if own == label][:each]:
                archive.writestr(entry.name, entry.read())
    train(home / "taught.zip", name)
    test = labelled(data / f"{name}-test.zip")
    for title, wanted in (("taught", True), ("left-out", False)):
        chosen = [pair for pair in test if (pair[0] in taught) == wanted]
        flagged(f"{name}, {each} a class: {title} classes", answers(Recognizer(name), chosen))


def main():
    data = arguments(__doc__).parse_args().data
    with scratch_home() as home:
        base = Recognizer("base")
        for name in ("hds-test", "hds-other"):
            flagged(
                f"base: {name}", (answer for _, answer in base.recognize_files(entries(data / f"{name}.zip")))
            )
        for kind, pictures in doodles().items():
            flagged(f"base: {kind}", map(base.recognize, pictures))
        for name, each in (("latin", 20), ("latin", 5), ("cyrillic", 100), ("cyrillic", 5)):
            leave_out(data, home, name, each)


if __name__ == "__main__":
    main()
