import json
import zipfile
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from desk_pages import BOOK, drawn, saved
from glyphann.desk.scans import add_page
from glyphann.desk.store import open_project
from glyphann.errors import BadInput
from glyphann.home.layout import Home
from glyphann.labels import label_of
from glyphann.pages.documents import list_pages


@pytest.fixture
def read(desk):
    desk.read_with("print")
    return desk


def fix_every_g(desk):
    """As if g were a letter that the model lacks."""
    (change,) = desk.correct(1, desk.lines()[1].replace("g", "ȝ"))["changes"]
    assert (change["was"], change["text"]) == ("g", "ȝ")
    glyphs = desk("GET", f"/glyphs/{change['glyph']}/look-alikes")["glyphs"]
    return desk("POST", "/fixes", {"glyphs": glyphs, "text": "ȝ"})


def test_a_fix_goes_to_its_look_alikes_on_every_page_as_one_action(read):
    before = read.lines(2)
    fixed = fix_every_g(read)
    assert fixed["fixed"] == "".join(BOOK[0] + BOOK[1]).count("g") - 1
    assert read.lines(2) == [line.replace("g", "ȝ") for line in before]
    read("POST", f"/undo/{fixed['action']}")
    assert read.lines(2) == before


def test_two_tabs_fix_different_lines_but_not_the_same_one(read):
    seen = read.lines()
    read.correct(0, "the first tab")
    read("PUT", "/pages/1/lines/1", {"was": seen[1], "text": "the second tab"})
    assert read.send("PUT", "/pages/1/lines/0", {"was": seen[0], "text": "lost"}).status_code == 409
    assert read.lines()[:3] == ["the first tab", "the second tab", seen[2]]


def test_fixes_teach_the_next_training_and_survive_it_and_a_new_threshold(read, server):
    fix_every_g(read)
    read.correct(0, "the QUICK, brownfox jumps over")
    report = read.run("train", starter=True, seed=0)
    assert (report.model, report.parent) == (read.name, "print")
    unfixed = saved(drawn(["green grass grows along the edge"]))
    text = server.client.post("/read", params={"model": report.model, "format": "text"}, content=unfixed).text
    assert text == "ȝreen ȝrass ȝrows alonȝ the edȝe\n"
    read("PUT", "/pages/1/threshold", {"threshold": 120, "revision": 1})
    assert read.run("read").pages == 2
    assert read.lines()[:2] == ["the QUICK, brownfox jumps over", BOOK[0][1].replace("g", "ȝ")]
    assert read.run("read").pages == 0


def test_training_with_nothing_taught_says_what_to_do(desk):
    with pytest.raises(BadInput, match="Label some clusters"):
        desk.run("train", starter=True, seed=0)


def test_exports_hold_the_fixes_as_text(read):
    read.correct(0, "the <b>&quick brown fox jumps over")
    text = read.send("GET", "/export").text
    assert text.splitlines()[0] == "the <b>&quick brown fox jumps over"
    assert read.lines(2)[-1] in text
    assert json.loads(read.send("GET", "/export", format="json").content)["text"] + "\n" == text
    hocr = ElementTree.fromstring(read.send("GET", "/export", format="hocr").content)
    assert [word.text for word in hocr.iterfind(".//*[@class='ocrx_word']")] == text.split()


def test_glyphs_export_as_class_folders_with_fixes_over_labels(read):
    read.label_all()
    fix_every_g(read)
    with zipfile.ZipFile(BytesIO(read.send("GET", "/export", format="glyphs").content)) as archive:
        labels = [label_of(name.partition("/")[0]) for name in archive.namelist()]
    assert sorted(labels) == sorted("".join(BOOK[0] + BOOK[1]).replace(" ", "").replace("g", "ȝ"))
    with zipfile.ZipFile(BytesIO(read.send("GET", "/export", format="glyphs", most=1).content)) as archive:
        assert len(archive.namelist()) == len(set(labels))


def test_fixes_and_merges_hold_their_place_on_a_turned_page(desk):
    turned = drawn(BOOK[0]).rotate(5, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    with open_project(Home(desk.server.home), desk.name) as project:
        add_page(project, next(list_pages(turned)))
    desk.read_with("print")
    desk("POST", "/boxes/merge", {"glyphs": [box["id"] for box in desk.boxes(3)[:3]]})
    before, boxes = desk.lines(3), len(desk.boxes(3))
    desk.correct(2, "quite another line, and longer than it was", page=3)
    desk("PUT", "/pages/3/threshold", {"threshold": 140, "revision": 1})
    desk.run("read")
    assert len(desk.boxes(3)) == boxes
    assert desk.lines(3)[2] == "quite another line, and longer than it was"
    assert [len(line.split()) for line in desk.lines(3)[3:]] == [len(line.split()) for line in before[3:]]
