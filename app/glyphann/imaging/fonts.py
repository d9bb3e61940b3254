"""Drawing text from a font file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from glyphann.arrays import Pixels
from glyphann.errors import BadInput, NotFound

FONT_ENDINGS = (".ttf", ".otf", ".ttc", ".woff")


class Font:
    def __init__(self, path: Path, size: int) -> None:
        """`size` is the em in pixels."""
        if not path.is_file():
            raise NotFound(f"There is no font file {path}.")
        try:
            with path.open("rb") as file:
                self._characters = frozenset(TTFont(file, fontNumber=0, lazy=True).getBestCmap() or ())
            self.face = ImageFont.truetype(path, size)
        except Exception as error:  # fontTools has many
            raise BadInput(f"{path} is not a TrueType or OpenType font ({error}).") from None
        self.path = path

    def has(self, text: str) -> bool:
        """Whether the font really draws the text, and not a box or nothing."""
        return all(ord(character) in self._characters for character in text) and bool(
            self.face.getmask(text).getbbox()
        )

    def draw(self, text: str, *, margin: int = 0, features: Sequence[str] = ()) -> tuple[Pixels, int]:
        """The text as ink (255) on 0, cropped to its box and a margin, and the row of its baseline."""
        options = list(features) or None
        left, top, right, bottom = map(int, self.face.getbbox(text, anchor="ls", features=options))
        image = Image.new("L", (right - left + 2 * margin, bottom - top + 2 * margin))
        at = (margin - left, margin - top)
        ImageDraw.Draw(image).text(at, text, fill=255, font=self.face, anchor="ls", features=options)
        return np.asarray(image), margin - top


def font_files(paths: Sequence[Path]) -> list[Path]:
    """The given font files, and those within the given folders."""
    found: list[Path] = []
    for path in paths:
        inside = sorted(file for file in path.rglob("*") if file.suffix.lower() in FONT_ENDINGS)
        if path.is_dir() and not inside:
            raise NotFound(f"There are no font files in {path}.")
        found += inside or [path]
    return found
