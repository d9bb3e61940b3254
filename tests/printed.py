"""Seeded pages of print with their transcripts. The default font comes with Pillow."""

import random
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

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
