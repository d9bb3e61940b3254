"""A small book whose every character has a known place, and a client for a project of the desk."""

import io
from bisect import bisect
from itertools import accumulate

from PIL import Image, ImageDraw, ImageFilter

from glyphann.desk import jobs
from glyphann.home.layout import Home
from glyphann.progress import silent
from printed import typeface

SIZE, LEADING, MARGIN = 40, 1.45, 60
BOOK = (
    (
        "the quick brown fox jumps over",
        "the lazy dog, and seven horses",
        "cross the bridge to the market",
        "people gather there each morning",
        "to hear the letter read aloud,",
        "and go home quietly at night.",
    ),
    (
        "the young queen looked over the",
        "garden gate, and saw the horses",
        "come back from the autumn fair",
        "she thought of the long journey,",
        "of the river and of the six dozen",
        "boxes left behind in the kitchen.",
    ),
)


def edges(line):
    """Where each character starts, and the last one ends. They stand apart, so each is one box."""
    face = typeface(size=SIZE)
    return list(accumulate((face.getlength(character) + 3 for character in line), initial=MARGIN))


def drawn(lines):
    """Soft enough that the threshold matters."""
    size = (
        round(max(edges(line)[-1] for line in lines)) + MARGIN,
        round(len(lines) * LEADING * SIZE) + 2 * MARGIN,
    )
    page, face = Image.new("L", size, 255), typeface(size=SIZE)
    for number, line in enumerate(lines):
        for character, x in zip(line, edges(line), strict=False):
            ImageDraw.Draw(page).text((x, MARGIN + SIZE + number * LEADING * SIZE), character, 0, face, "ls")
    return page.filter(ImageFilter.GaussianBlur(0.6))


def book_pages():
    return [(drawn(lines), "\n".join(lines)) for lines in BOOK]


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def character_at(lines, box):
    """What is printed at the middle of a box."""
    x, y, width, height = box
    line = lines[int((y + height / 2 - MARGIN) / (LEADING * SIZE))]
    return line[bisect(edges(line), x + width / 2) - 1]


class Client:
    def __init__(self, server, name):
        self.server, self.name = server, name

    def send(self, method, path="", json=None, **query):
        return self.server.admin.request(
            method, f"/admin/projects/{self.name}{path}", json=json, params=query
        )

    def __call__(self, method, path="", json=None, **query):
        response = self.send(method, path, json, **query)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def run(self, job, **arguments):
        """A job's work, without the start of a process."""
        return getattr(jobs, job)(Home(self.server.home), silent, name=self.name, **arguments)

    def boxes(self, page=1):
        return self("GET", f"/pages/{page}/boxes")["boxes"]

    def truths(self):
        """The character of each cluster of the book."""
        pages = enumerate(BOOK, 1)
        return {
            box["cluster"]: character_at(lines, box["box"]) for at, lines in pages for box in self.boxes(at)
        }

    def label_all(self):
        for cluster, label in self.truths().items():
            self("PUT", f"/clusters/{cluster}/label", {"label": label})

    def read_with(self, model):
        self("PATCH", "", {"model": model})
        self.run("read")

    def lines(self, page=1):
        return [line["text"] for line in self("GET", f"/pages/{page}/text")["page"]["lines"]]

    def correct(self, line, text, page=1):
        return self("PUT", f"/pages/{page}/lines/{line}", {"was": self.lines(page)[line], "text": text})
