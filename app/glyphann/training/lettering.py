"""Samples drawn from font files, so that an alphabet can be taught with no pictures."""

import io
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from glyphann.errors import BadInput
from glyphann.files import write_whole
from glyphann.imaging.fonts import Font, font_files
from glyphann.labels import clean_label, folder_name
from glyphann.progress import Progress, Step, silent

EM = 96  # pixels
MARGIN = 12


@dataclass(frozen=True)
class Lettering:
    drawn: int
    classes: int
    missing: dict[str, list[str]]  # by font file: the characters that it lacks


def characters_in(text: str) -> list[str]:
    """The distinct characters of a text, without spaces. A combining accent stays with its letter."""
    characters: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if characters and unicodedata.category(character).startswith("M"):
            characters[-1] += character
        elif not character.isspace() and unicodedata.category(character) != "Cf":
            characters.append(character)
    if not characters:
        raise BadInput("There are no characters to draw. Give them as one text, such as ABC123.")
    return [clean_label(character) for character in dict.fromkeys(characters)]


def draw_classes(fonts: Sequence[Path], text: str, folder: Path, progress: Progress = silent) -> Lettering:
    """Write one picture for each font into the class folder of each character."""
    characters, files = characters_in(text), font_files(fonts)
    faces = [Font(file, EM) for file in files]
    beside = [path.name for path in folder.glob("*")]
    folders, missing, drawn = {}, {}, 0
    for number, font in enumerate(faces):
        progress(Step("Drawing", number / len(faces)))
        if lacking := [character for character in characters if not font.has(character)]:
            missing[font.path.name] = lacking
        for character in (character for character in characters if character not in lacking):
            if character not in folders:
                folders[character] = folder_name(character, beside)
                beside.append(folders[character])
            picture = io.BytesIO()
            Image.fromarray(255 - font.draw(character, margin=MARGIN)[0]).save(picture, "PNG")
            write_whole(folder / folders[character] / f"font-{font.path.name}.png", picture.getvalue())
            drawn += 1
    if not drawn:
        raise BadInput(
            f"None of the fonts has any of the characters {''.join(characters)}. Choose another font."
        )
    return Lettering(drawn, len(folders), missing)
