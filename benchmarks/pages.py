"""The page reader's figures, beside Tesseract's.

Needs Debian's tesseract-ocr, tesseract-ocr-rus, tesseract-ocr-ukr and fonts-paratype.
The parts are books, worn, cyrillic, speed and scale. All of them take about six minutes.
"""

import os
import statistics
import sys
import textwrap
from functools import cache
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path

from PIL import Image

from measuring import arguments, glyphann, run, scratch_home
from printed import draw_lines, photographed, turned, worn

BOOKS = "acdfj"
UNSEEN_FONTS = [Path("/usr/share/fonts/truetype/paratype", name) for name in ("PTF55F.ttf", "PTF56F.ttf")]
WEAR = (0.3, 0.42, 0.55)  # thresholds: bold and touching, ordinary, thin and broken


def tesseract(*options):
    return lambda pages: [run("tesseract", page, "-", *options).output for page in pages]


def ours(model):
    def read(pages):
        out = Path(os.environ["GLYPHANN_HOME"], "read")
        glyphann("read", *pages, "--model", model, "--out", out)
        return [(out / f"{page.stem}.txt").read_text("utf-8") for page in pages]

    return read


@cache
def teach(book, *options):
    """The model's name, and the seconds of CPU that it took."""
    name = book.name + "".join(options)
    return name, glyphann("train", "--pages", book / "teach", "--model", name, *options).cpu_seconds


def pages_of(folder):
    return sorted(path for path in folder.iterdir() if path.suffix in (".png", ".jpg"))


def row(title, readings):
    """`readings` are pairs of a folder of transcribed pages, and a function that reads them."""
    score, totals = import_module("cer").errors_and_length, []
    for folder, read in readings:
        pages = pages_of(folder)
        transcripts = (page.with_suffix(".gt.txt").read_text("utf-8") for page in pages)
        totals.append([sum(column) for column in zip(*map(score, read(pages), transcripts), strict=True)])
    errors, length = map(sum, zip(*totals, strict=True))
    each = "  ".join(f"{wrong / count:.2%}" for wrong, count in totals) if len(totals) > 1 else ""
    print(f"{title:44} {errors / length:6.2%} ({errors:4} of {length})  {each}", flush=True)


def books(data, home):
    found = [data / "books" / name for name in BOOKS]
    row("Books a-j, Tesseract", [(book / "test", tesseract()) for book in found])
    row("Books a-j, untaught", [(book / "test", ours("print")) for book in found])
    for title, options in ("taught", ()), ("taught with no starter", ("--fresh",)):
        row(f"Books a-j, {title}", [(book / "test", ours(teach(book, *options)[0])) for book in found])
        print(f"  the slowest teaching took {max(teach(book, *options)[1] for book in found):.1f} s of CPU")


def worn_books(data, home):
    found = [data / "books" / name for name in BOOKS]
    for title, change, ending in (
        ("Turned 3 degrees", turned, ".png"),
        ("Shaded JPEG, 200 dpi", photographed, ".jpg"),
    ):
        folders = [home / title / book.name for book in found]
        for book, folder in zip(found, folders, strict=True):
            folder.mkdir(parents=True)
            for page in pages_of(book / "test"):
                change(Image.open(page)).save((folder / page.name).with_suffix(ending))
                (folder / f"{page.stem}.gt.txt").write_bytes(page.with_suffix(".gt.txt").read_bytes())
        row(f"{title}, Tesseract", [(folder, tesseract()) for folder in folders])
        row(f"{title}, untaught", [(folder, ours("print")) for folder in folders])
        row(f"{title}, taught", zip(folders, [ours(teach(book)[0]) for book in found], strict=True))


def cyrillic(data, home):
    book = data / "books" / "prereform"
    row("Pre-reform Russian, Tesseract", [(book / "test", tesseract("-l", "rus", "--psm", "7"))])
    row("Pre-reform Russian, untaught", [(book / "test", ours("print-cyrillic"))])
    row("Pre-reform Russian, taught", [(book / "test", ours(teach(book)[0]))])
    text = Path(__file__).with_name("ukrainian.txt").read_text("utf-8")
    lines = [line for paragraph in text.split("\n\n") for line in textwrap.wrap(paragraph, 64)]
    folders = [home / font.stem for font in UNSEEN_FONTS]
    for font, folder in zip(UNSEEN_FONTS, folders, strict=True):
        folder.mkdir()
        for seed, threshold in enumerate(WEAR):
            worn(turned(draw_lines(lines, font=font, size=42), 1), threshold, seed).save(
                folder / f"{seed}.png"
            )
            (folder / f"{seed}.gt.txt").write_text(text, "utf-8")
    row("Ukrainian, roman and italic, Tesseract", [(folder, tesseract("-l", "ukr")) for folder in folders])
    row("Ukrainian, roman and italic, untaught", [(folder, ours("print-cyrillic")) for folder in folders])


def speed(data, home):
    """Each program starts once for a book's six pages."""
    glyphann("read", pages_of(data / "books" / "c" / "test")[0])  # compiles the bytecode, as installing does
    totals = [0, 0]
    for name in BOOKS:
        pages = pages_of(data / "books" / name / "test")
        (home / "list").write_text("".join(f"{page}\n" for page in pages))
        theirs = run("tesseract", home / "list", "-").cpu_seconds
        own = statistics.median(glyphann("read", *pages).cpu_seconds for _ in range(3))
        totals = totals[0] + theirs, totals[1] + own
        print(f"CPU time, book {name}: Tesseract {theirs:.2f} s, ours {own:.2f} s, {theirs / own:.1f}x")
    print(f"CPU time, all: Tesseract {totals[0]:.2f} s, ours {totals[1]:.2f} s, {totals[0] / totals[1]:.1f}x")


def scale(data, home):
    pages = [page for name in BOOKS for page in pages_of(data / "books" / name / "test")]
    for count in (30, 300):
        cost = glyphann("read", *islice(cycle(pages), count))
        print(f"{count} pages: {cost.seconds:.1f} s, at most {cost.megabytes:.0f} MB in a process")


PARTS = {"books": books, "worn": worn_books, "cyrillic": cyrillic, "speed": speed, "scale": scale}


def main():
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART")
    options = parser.parse_args()
    sys.path.append(str(options.data.parent / "peers"))
    with scratch_home() as home:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(OMP_THREAD_LIMIT="1", PYTHONPYCACHEPREFIX=str(home / "bytecode"))
        for part in options.parts or PARTS:
            PARTS[part](options.data, home)


if __name__ == "__main__":
    main()
