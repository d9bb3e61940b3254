import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from desk_pages import BOOK, Client, book_pages, drawn, saved
from glyphann.desk.store import FILE, FORMAT


def load(desk, files):
    parts = [("file", part) for part in files.items()]
    return desk.server.finish(desk.server.admin.post(f"/admin/projects/{desk.name}/pages", files=parts))


def test_pages_of_every_kind_load_in_natural_order_and_bad_ones_are_named(server):
    desk = Client(server, "Книга 1")
    assert desk("POST")["step"] == "load"
    pages = [drawn([f"this is page {word}"]) for word in ("one", "two", "three", "four", "five", "six")]
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("scans/last.jpg", saved(pages[5], "JPEG"))
    files = {
        "10.pdf": saved(pages[3], "PDF", save_all=True, append_images=pages[4:5]),
        "11.zip": archive.getvalue(),
        "2.tif": saved(pages[1], "TIFF", save_all=True, append_images=pages[2:3]),
        "1.png": saved(pages[0]),
        "3.png": b"not a picture",
        "4.png": saved(pages[0]),
        "5.png": saved(Image.new("L", (200, 200), 255)),
        ".DS_Store": b"litter",
    }
    report = load(desk, files)["report"]
    assert [each["file"] for each in report["skipped"]] == ["3.png", "4.png"]
    assert "already, from 1.png" in report["skipped"][1]["reason"]
    listed = [(page["file"], page["number"], page["glyphs"] > 0) for page in desk("GET", "/pages")["pages"]]
    assert listed == [
        ("1.png", 1, True),
        ("2.tif", 1, True),
        ("2.tif", 2, True),
        ("5.png", 1, False),
        ("10.pdf", 1, True),
        ("10.pdf", 2, True),
        ("scans/last.jpg", 1, True),
    ]
    assert desk.name in server.admin.get("/admin/projects").json()["projects"]


def test_a_load_with_no_good_page_fails_with_the_reason(desk):
    job = load(desk, {"notes.txt": b"some notes"})
    assert job["state"] == "failed"
    assert "notes.txt" in job["error"]


def test_the_scan_is_kept_exactly(desk):
    scan = Image.open(BytesIO(desk.send("GET", "/pages/1/picture").content))
    assert scan.tobytes() == book_pages()[0][0].tobytes()


def test_the_desk_needs_the_token(desk, server):
    assert server.client.get(f"/admin/projects/{desk.name}/pages/1/picture").status_code == 401


def test_a_name_is_taken_once_whatever_its_case(desk):
    assert Client(desk.server, desk.name.upper()).send("POST").status_code == 409


def test_a_project_of_another_format_is_refused_untouched(desk):
    with closing(sqlite3.connect(desk.server.home / "projects" / desk.name / FILE)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT + 1}")
    response = desk.send("PUT", "/clusters/1/label", {"label": "a"})
    assert response.status_code == 409
    assert f"format {FORMAT + 1}" in response.json()["detail"]


def test_a_damaged_project_says_so_and_can_be_deleted(desk):
    folder = desk.server.home / "projects" / desk.name
    (folder / FILE).write_bytes(b"rubbish" * 1000)
    assert "damaged" in desk.send("GET").json()["detail"]
    desk("DELETE")
    assert not folder.exists()


def test_removing_a_page_takes_its_glyphs_and_keeps_the_labels(desk):
    desk.label_all()
    desk("DELETE", "/pages/2")
    coverage = desk("GET")["coverage"]
    assert coverage["glyphs"] == coverage["covered"] == len("".join(BOOK[0]).replace(" ", ""))


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("GET", "/pages/9/boxes", None, 404, "no page 9"),
        ("GET", f"/clusters/{10**30}", None, 422, "cluster"),
        ("PUT", "/pages/1/threshold", {"threshold": 255, "revision": 1}, 422, "1 to 254"),
        (
            "PUT",
            "/pages/1/areas",
            {"areas": [{"kind": "skip", "box": [0, 0, 10**30, 5]}], "revision": 1},
            422,
            "page",
        ),
        ("PUT", "/clusters/1/label", {"label": "a b"}, 422, "space"),
        ("PUT", "/clusters/1/label", {"label": "a" * 99}, 422, "longer than"),
        ("POST", "/boxes/merge", {"glyphs": [1, 100]}, 422, "one line"),
        ("POST", "/boxes/split", {"glyph": 1, "x": 900}, 422, "Cut within it"),
        ("POST", "/undo/7", None, 404, "no action"),
        ("PATCH", "", {"model": "base"}, 422, "cannot read pages"),
        ("POST", "/read", None, 422, "no model"),
        ("GET", "/pages/1/text", None, 409, "not been read"),
        ("GET", "/export", None, 409, "Read the project first"),
    ],
)
def test_a_bad_request_gets_its_cause(desk, method, path, body, status, words):
    response = desk.send(method, path, body)
    assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
