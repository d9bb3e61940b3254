"""The desk's figures, from a script that drives the real routes. Its labels are script-labelled.

python benchmarks/desk.py labels BOOK...   each BOOK holds teach/ and test/: pages with transcripts
python benchmarks/desk.py scale BOOK       200 of its pages, repeated with fresh noise (Linux only)
"""

import argparse
import io
import os
import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from natsort import natsorted
from PIL import Image
from rapidfuzz.distance import Levenshtein

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from glyphann.pages.evaluate import comparable
from glyphann.pages.reader import Reader
from glyphann.pages.teach import teach_pages
from glyphann.pages.transcripts import loosely
from scripted_archivist import answers, printed_characters
from serving import Server

GOAL = 0.98  # the share of glyphs to label at first
MOST_LABELS = 250
HEADINGS = "Book | Glyphs | Purity | Labels for 98% | Guessed | Error | No starter | All labels | No starter"


def call(server, method, path, **options):
    response = server.admin.request(method, f"/admin/projects/{path}", **options)
    assert response.is_success, response.text
    return response.json()


def finish(server, job, watch=lambda: None):
    while job["state"] in ("queued", "running"):
        watch()
        time.sleep(0.2)
        job = server.admin.get(f"/admin/jobs/{job['id']}").json()
    assert job["state"] == "done", job["error"]
    return job["report"]


def transcript(scan):
    return scan.with_suffix(".gt.txt").read_text(encoding="utf-8")


def true_labels(server, name, scans):
    """What the transcripts say of each cluster's members."""
    reader = Reader(teach_pages(scans[0].parent)[0], "transcripts")
    truths = defaultdict(list)
    for scan, page in zip(scans, call(server, "GET", f"{name}/pages")["pages"], strict=True):
        boxes = call(server, "GET", f"{name}/pages/{page['id']}/boxes")["boxes"]
        printed = printed_characters(reader.read(scan).pages[0], transcript(scan))
        for box, label in zip(boxes, answers(*printed, [box["box"] for box in boxes]), strict=True):
            truths[box["cluster"]].append(label)
    return truths


def character_error(server, model, folder):
    errors = length = 0
    for scan in folder.glob("*.png"):
        read = server.client.post(
            "/read", params={"model": model, "format": "text"}, content=scan.read_bytes()
        )
        read.raise_for_status()
        errors += Levenshtein.distance(comparable(read.text), comparable(transcript(scan)))
        length += len(comparable(transcript(scan)))
    return errors / length


def label_until(server, name, truths, enough):
    """Each cluster gets its commonest true label, as it comes. Returns the coverage, and the good guesses."""
    guessed = 0
    while (now := call(server, "GET", f"{name}/next"))["cluster"] and not enough(now["coverage"]):
        cluster = now["cluster"]
        label = Counter(truths[cluster["id"]]).most_common(1)[0][0]
        guessed += cluster["guess"] == label
        call(server, "PUT", f"{name}/clusters/{cluster['id']}/label", json={"label": label})
    return now["coverage"], guessed


def measure_labels(server, book):
    """No stray is removed, and no box is changed."""
    name, scans = book.name, natsorted((book / "teach").glob("*.png"))
    call(server, "POST", name)
    files = [("file", (scan.name, scan.read_bytes())) for scan in scans]
    finish(server, call(server, "POST", f"{name}/pages", files=files))

    def error(starter):
        report = finish(server, call(server, "POST", f"{name}/train", params={"starter": starter}))
        return f"{character_error(server, report['model'], book / 'test'):.2%}"

    truths = true_labels(server, name, scans)
    first, guessed = label_until(server, name, truths, lambda now: now["covered"] >= GOAL * now["glyphs"])
    purity = sum(max(Counter(map(loosely, each)).values()) for each in truths.values()) / first["glyphs"]
    row = [
        name,
        f"{first['glyphs']:,}",
        f"{purity:.2%}",
        first["labelled"],
        guessed,
        error(True),
        error(False),
    ]
    last, _ = label_until(server, name, truths, lambda now: now["labelled"] >= MOST_LABELS)
    print("|", " | ".join(map(str, [*row, last["labelled"], error(False)])), "|", flush=True)


def noisy(scan, rng):
    """The page as if it were printed and scanned again: shifted, inked differently, with ragged edges."""
    grey = np.asarray(Image.open(scan).convert("L"), np.float32)
    shift = np.array([[1, 0, rng.random()], [0, 1, rng.random()]])
    grey = cv2.GaussianBlur(cv2.warpAffine(grey, shift, grey.shape[::-1], borderValue=255), (0, 0), 0.7)
    file = io.BytesIO()
    Image.fromarray(grey + 18 * rng.standard_normal(grey.shape, np.float32) > rng.uniform(120, 150)).save(
        file, "PNG"
    )
    return file.getvalue()


def job_seconds(server):
    """The processor time of the server's finished jobs."""
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def job_megabytes(server):
    """The most memory that any running job has held."""
    peaks = [0]
    with suppress(OSError):  # a job or its thread ends at any moment
        for children in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
            for child in children.read_text().split():
                peaks += map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text()))
    return max(peaks) / 1024


def next_milliseconds(server, name, times=30):
    """From sending a label to having the next cluster. Each label is then undone."""
    spans, actions, cluster = [], [], call(server, "GET", f"{name}/next")["cluster"]
    for _ in range(times):
        started = time.perf_counter()
        label = {"label": cluster["guess"] or "?"}
        actions.append(call(server, "PUT", f"{name}/clusters/{cluster['id']}/label", json=label)["action"])
        cluster = call(server, "GET", f"{name}/next")["cluster"]
        spans.append(1000 * (time.perf_counter() - started))
    for action in actions:
        server.admin.post(f"/admin/projects/{name}/undo/{action}").raise_for_status()
    return np.median(spans), max(spans)


def measure_scale(server, book, pages, rounds=4):
    """With the book's three fullest pages."""
    scans = cycle(sorted(book.glob("*/*.png"), key=lambda scan: -len(transcript(scan)))[:3])
    rng, name, peaks = np.random.default_rng(0), "scale", []
    call(server, "POST", name)
    print(
        "| Pages | Glyphs | Clusters | CPU so far | Peak memory | Next cluster, median and worst |\n"
        + "|---" * 6
        + "|"
    )
    for _ in range(rounds):
        files = [("file", (f"{number}.png", noisy(next(scans), rng))) for number in range(pages // rounds)]
        finish(
            server,
            call(server, "POST", f"{name}/pages", files=files),
            lambda: peaks.append(job_megabytes(server)),
        )
        median, worst = next_milliseconds(server, name)
        now = call(server, "GET", name)
        print(
            f"| {now['pages']} | {now['coverage']['glyphs']:,} | {now['coverage']['clusters']:,} "
            f"| {job_seconds(server):.0f} s | {max(peaks):.0f} MB | {median:.0f} ms, {worst:.0f} ms |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["labels", "scale"])
    parser.add_argument("books", nargs="+", type=Path)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--home", type=Path, help="keep the projects here, to look at them afterwards")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Server(options.home or scratch) as server:
        if options.what == "scale":
            measure_scale(server, options.books[0], options.pages)
            return
        print(f"| {HEADINGS} |\n" + "|---" * 9 + "|")
        for book in options.books:
            measure_labels(server, book)


if __name__ == "__main__":
    main()
