"""Seeded pages of print with their transcripts. The default font comes with Pillow."""

import random
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps
from rapidfuzz.distance import Levenshtein

from glyphann.pages.evaluate import comparable

WORDS = """
the the the of of and and to a in that was he she it with for as had they were from this which would there
about river mountain village people morning evening window garden letter paper question answer journey quickly
quietly between through before after great little young brown heavy bright strange walked looked carried
brought thought found called opened followed remember expect seven dozen horses bridge market kitchen world
""".split()  # noqa: SIM905
DEJAVU = Path("/usr/share/fonts/truetype/dejavu")


def sentences(seed, count, words=WORDS):
    """`count` words, as sentences with capitals, commas and a few numbers."""
    rng, chosen, ended = random.Random(seed), [], True
    for _ in range(count):
        word = str(rng.randrange(10, 2000)) if rng.random() < 0.03 else rng.choice(words)
        chosen.append((word.capitalize() if ended else word) + rng.choice([""] * 14 + [",", "."]))
        ended = chosen[-1].endswith(".")
    return " ".join(chosen)


def typeface(font=None, size=40):
    return ImageFont.truetype(font, size) if font else ImageFont.load_default(size)


def draw_lines(lines, *, font=None, size=40, leading=1.45, margin=60):
    """A grey page that holds just these lines."""
    face = typeface(font, size)
    width = round(max(map(face.getlength, lines))) + 2 * margin
    page = Image.new("L", (width, round((len(lines) - 1) * leading * size + 1.25 * size) + 2 * margin), 255)
    for number, line in enumerate(lines):
        ImageDraw.Draw(page).text((margin, margin + size + number * leading * size), line, 0, face, "ls")
    return page


def printed_page(seed=0, *, lines=12, width=1100, font=None, size=40, leading=1.45, words=WORDS):
    """A grey Pillow image, and its text with a newline after each line but the last."""
    face, rows = typeface(font, size), [""]
    for word in sentences(seed, lines * width // size, words).split():
        if face.getlength(f"{rows[-1]} {word}") > width:
            if len(rows) == lines:
                break
            rows.append("")
        rows[-1] = f"{rows[-1]} {word}".strip()
    return draw_lines(rows, font=font, size=size, leading=leading), "\n".join(rows)


def write_pages(folder, count=3, *, seed=0, **options):
    """page-1.png with page-1.gt.txt, and so on. Returns the transcripts."""
    folder.mkdir(parents=True, exist_ok=True)
    texts = []
    for number in range(1, count + 1):
        page, text = printed_page(seed + number, **options)
        page.save(folder / f"page-{number}.png")
        (folder / f"page-{number}.gt.txt").write_text(text + "\n", encoding="utf-8")
        texts.append(text)
    return texts


def turned(page, degrees=3):
    """A black and white page stays so."""
    grey = page.convert("L").rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    return grey.convert("1", dither=Image.Dither.NONE) if page.mode == "1" else grey


def photographed(page, scale=2 / 3, seed=0):
    """Smaller, grey and grainy, in light that falls to half across the page."""
    grey = np.asarray(ImageOps.scale(page.convert("L"), scale, Image.Resampling.BOX))
    light = np.outer(np.linspace(0.85, 1, grey.shape[0]), np.linspace(1, 0.55, grey.shape[1]))
    values = (40 + 0.78 * cv2.GaussianBlur(grey, (0, 0), 0.5)) * light
    values += np.random.default_rng(seed).normal(0, 4, grey.shape)
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def worn(page, threshold=0.42, seed=0, specks=60):
    """Black and white, uneven and specked. Letters touch at a low threshold, and break at a high one."""
    rng = np.random.default_rng(seed)
    ink = cv2.GaussianBlur(1 - np.asarray(page.convert("L"), np.float32) / 255, (0, 0), 1)
    for grain, strength in (3, 0.14), (12, 0.08):
        coarse = rng.standard_normal((page.height // grain, page.width // grain), np.float32)
        ink *= 1 + strength * cv2.resize(coarse, page.size, interpolation=cv2.INTER_CUBIC)
    for x, y, radius in rng.integers((0, 0, 1), (*page.size, 3), (specks, 3)).tolist():
        cv2.circle(ink, (x, y), radius, 1, cv2.FILLED)
    return Image.fromarray(ink < threshold)


def error(reading, transcript):
    """The share of the transcript's characters that the reading has wrong."""
    return Levenshtein.distance(comparable(reading), comparable(transcript)) / len(comparable(transcript))
