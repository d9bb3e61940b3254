"""Rebuild the starter models base, digits and letters.

They learn from our own drawings, from the Debian fonts in PACKAGES, and from public training sets under
the MIT and CC BY licences, as zips of class folders in the data folder.
"""

import argparse
import string
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from draw_starters import SHAPES, inked, sample
from glyphann.arrays import Pixels
from glyphann.cli.terminal import progress_bar
from glyphann.files import write_whole
from glyphann.imaging.decode import read_picture
from glyphann.imaging.fonts import FONT_ENDINGS, Font
from glyphann.imaging.sight import Scene
from glyphann.imaging.sources import by_class, entries
from glyphann.network.model import Model, plain
from glyphann.recognizer.details import details_of
from glyphann.recognizer.scoring import Scorer
from glyphann.training.learn import learn
from glyphann.training.samples import Sample, Samples
from glyphann.training.settings import Settings
from handwriting import written

ROOT = Path(__file__).parents[1]
PACKAGES = [
    *("fonts-dejavu-core", "fonts-liberation", "fonts-freefont-ttf", "fonts-open-sans"),
    *("fonts-comic-neue", "fonts-humor-sans", "fonts-dkg-handwriting", "fonts-breip", "fonts-bwht"),
    *("fonts-sjfonts", "fonts-tomsontalks", "fonts-rufscript", "fonts-yusei-magic", "fonts-klee"),
    "fonts-tlwg-purisa-ttf",
]
CREDITS = {
    "base": "Trained in part on Francois Robert's Hand-drawn Shapes dataset (CC BY 4.0).",
    "digits": "Trained in part on MNIST, by LeCun, Cortes and Burges, from rasbt/mnist-pngs (MIT).",
    "letters": "Trained in part on Bishwaprotapi's Hand-Written dataset (MIT).",
}
SETTINGS = {
    "base": Settings(framing="any-angle", effort=1),
    "digits": Settings(framing="upright", rotation=12, distortion=0.9, effort=1.2),
    "letters": Settings(framing="upright", rotation=12, distortion=0.9, effort=1.5),
}

DOUBTED = 0.065  # of the drawings that base learns from; about 1.5% of the ordinary ones among them

Drawing = tuple[str, Pixels]  # a label, and dark ink on light


def drawings(name: str, data: Path, rng: np.random.Generator) -> Iterator[Drawing]:
    if name == "base":
        yield from ((shape, np.asarray(sample(shape, rng))) for shape in SHAPES for _ in range(4000))
        yield from public(data / "hds-train.zip")
        return
    characters = string.digits if name == "digits" else string.ascii_uppercase
    for character in characters * (3000 if name == "digits" else 700):
        yield character, 255 - inked(written(character, rng), 64, rng.uniform(1, 8))
    for font in fonts():
        yield from ((c, 255 - font.draw(c, margin=6)[0]) for c in characters * 3 if font.has(c))
    if name == "digits":
        yield from ((label, 255 - grey) for label, grey in public(data / "mnist-train.zip"))
    else:
        yield from list(public(data / "latin-train.zip")) * 12


def public(archive: Path) -> Iterator[Drawing]:
    return ((label, read_picture(entry.read()).grey) for label, entry in by_class(entries(archive))[0])


def fonts() -> list[Font]:
    listing = subprocess.run(["dpkg", "--listfiles", *PACKAGES], capture_output=True, text=True, check=False)
    if listing.returncode:
        raise SystemExit(f"Install the fonts first: apt-get install {' '.join(PACKAGES)}")
    return [
        Font(Path(line), 64) for line in sorted(listing.stdout.splitlines()) if line.endswith(FONT_ENDINGS)
    ]


def worn(grey: Pixels, rng: np.random.Generator) -> Pixels:
    """As it is, or with a broader pen, or as small and coarse as an icon or a distant photo."""
    if rng.random() < 0.7:
        return grey
    grey = cv2.resize(
        grey, None, fx=96 / max(grey.shape), fy=96 / max(grey.shape), interpolation=cv2.INTER_CUBIC
    )
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.integers(1, 8)),) * 2)
    grey = cv2.erode(np.pad(grey, 8, mode="edge"), pen)
    side = rng.uniform(18, 44) / max(grey.shape)
    return cv2.resize(grey, None, fx=side * rng.uniform(0.85, 1.3), fy=side, interpolation=cv2.INTER_AREA)


def stricter(model: Model, items: list[Sample]) -> Model:
    """Many training drawings are worn, or flattened almost to a line. A user's are not, so doubt more."""
    details = details_of(model)
    masters = np.array([sight.master for item in items[::8] if (sight := item.scene.sight(details.framing))])
    least = np.quantile(Scorer(model.network, details).score(masters).familiarities, DOUBTED)
    calibration = replace(details.calibration, least_familiarity=round(float(least), 3))
    return replace(model, details=plain(replace(details, calibration=calibration)))


def build(name: str, data: Path) -> None:
    rng = np.random.default_rng(0)
    items = []
    for number, (label, grey) in enumerate(drawings(name, data, rng)):
        scene = Scene(worn(grey, rng))
        scene.condense()
        items.append(Sample(f"{label}/{number}", label, scene))
    with progress_bar() as progress:
        model, _ = learn(Samples(items, []), SETTINGS[name], progress=progress)
    # Worn copies of one drawing fall on both sides of the split, so the held-out error would flatter.
    model = replace(model, origin=replace(model.origin, error=None, note=CREDITS[name]))
    if name == "base":
        model = stricter(model, items)
    write_whole(ROOT / "models" / "starter" / f"{name}.ann", model.data)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(CREDITS))
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    arguments = parser.parse_args()
    for starter in arguments.names:
        build(starter, arguments.data)
