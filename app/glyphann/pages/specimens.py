"""Single glyphs with their place on the line, taken from a font or cut from a page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import features

from glyphann.arrays import Pixels
from glyphann.pages.baselines import CAPITAL, x_heights
from glyphann.pages.blots import Blots

NOT_A_GLYPH = ""  # the label of part of a glyph, or of parts of several
SPECK = " "  # the label of ink that is no text

X_HEIGHT = 28  # pixels: the size at which specimens are set
EM = 128  # pixels: fonts are drawn large, and reduced
BEARING = 0.07  # x-heights of paper to either side of a glyph, where nothing better is known


@dataclass(frozen=True, eq=False)
class Specimen:
    label: str
    ink: Pixels  # 255 on 0, cropped
    baseline: float  # in rows from the top of `ink`
    x_height: float  # of its line, in pixels
    before: float = BEARING  # x-heights; negative where it overhangs its neighbour
    after: float = BEARING

    @classmethod
    def cut(cls, label: str, ink: Blots, baseline: float, x_height: float) -> "Specimen":
        """From its ink on a page, and the page's row of its baseline."""
        pixels, _, top = ink.picture()
        return cls(label, pixels, float(baseline - top), float(x_height))

    def scaled(self, across: float, down: float) -> "Specimen":
        """The ink at another size, on a line of the same x-height."""
        rows, columns = self.ink.shape
        shape = max(round(columns * across), 1), max(round(rows * down), 1)
        ink = cv2.resize(self.ink, shape, interpolation=cv2.INTER_AREA if down < 1 else cv2.INTER_LINEAR)
        return replace(self, ink=ink, baseline=self.baseline * shape[1] / rows)

    def standard(self) -> "Specimen":
        """At the size at which specimens are set."""
        scale = X_HEIGHT / self.x_height
        return replace(self.scaled(scale, scale), x_height=X_HEIGHT)


# The specimens that may share a line, at the standard size, by label.
Face = dict[str, list[Specimen]]


def face_of(specimens: Sequence[Specimen]) -> Face:
    face: Face = {}
    for specimen in specimens:
        face.setdefault(specimen.label, []).append(specimen.standard())
    return face


def font_faces(path: Path, labels: Sequence[str]) -> list[Face]:
    """What the font has of the labels; then the same with old-style digits, and with small capitals."""
    from glyphann.imaging.fonts import Font  # fontTools is slow to import, and reading does not need it

    font = Font(path, EM)

    def drawn(label: str, *feature: str) -> Specimen:
        ink, baseline = font.draw(label, features=feature)
        x, y, width, height = cv2.boundingRect(ink)
        before = font.face.getbbox(label, anchor="ls", features=list(feature) or None)[0] + x
        after = font.face.getlength(label, features=list(feature) or None) - before - width
        return Specimen(label, ink[y : y + height, x : x + width], baseline - y, 1, before, after)

    def measured(raw: Specimen) -> Specimen:
        return replace(raw, x_height=unit, before=raw.before / unit, after=raw.after / unit)

    plain = [drawn(label) for label in labels if font.has(label)]
    if not plain:
        return []
    unit = _x_height(plain)
    face = face_of([measured(raw) for raw in plain])
    faces = [face]
    if features.check("raqm"):
        faces.append(face | face_of([measured(drawn(label, "onum")) for label in face if label.isdecimal()]))
    capitals = {label.lower(): face[label][0] for label in face if label.isupper() and label.lower() in face}
    if capitals:
        shrink = 1.04 * X_HEIGHT / float(np.median([capital.baseline for capital in capitals.values()]))
        small = {
            label: [replace(c.scaled(1.1 * shrink, shrink), label=label)] for label, c in capitals.items()
        }
        faces.append({label: face[label] for label in face if not label.islower()} | small)
    return faces


def _x_height(specimens: Sequence[Specimen]) -> float:
    """As a line of these glyphs would be measured on a page."""
    short = [
        specimen.baseline for specimen in specimens if specimen.label in set("acemnorsuvxzаеиконстαεκνο")
    ]
    if short:
        return float(np.median(short))
    letters = [specimen for specimen in specimens if specimen.label.isalnum()] or specimens
    if all(specimen.label.isupper() or specimen.label.isdecimal() for specimen in letters):
        return float(np.median([specimen.baseline for specimen in letters])) / CAPITAL
    boxes = np.array([(0, -each.baseline, 1, len(each.ink) - each.baseline) for each in letters])
    return x_heights(boxes, np.array([0, len(boxes)]), np.zeros(len(boxes)))[0][0]
