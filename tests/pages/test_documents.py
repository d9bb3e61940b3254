import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from glyphann import limits
from glyphann.pages import parallel
from glyphann.pages.documents import gather
from printed import DEJAVU, draw_lines

TEXTS = ["the first page", "the second page", "the tenth page"]


@pytest.fixture
def pages():
    return [draw_lines([text], font=DEJAVU / "DejaVuSerif.ttf") for text in TEXTS]


@pytest.fixture
def folder(tmp_path, pages):
    folder = tmp_path / "scans"
    folder.mkdir()
    for name, page in zip(["p1.png", "P2.jpg", "p10.tif"], pages, strict=True):
        page.save(folder / name)
    (folder / "notes.txt").write_text("not a page")
    return folder


def texts(pages):
    return [page.text for page in pages]


def test_a_folder_or_zip_is_read_in_natural_order(reader, folder):
    assert texts(reader.read(folder).pages) == TEXTS
    assert texts(reader.read(shutil.make_archive(folder, "zip", folder)).pages) == TEXTS


@pytest.mark.parametrize("name", ["book.tif", "book.pdf"])
def test_every_page_of_a_file_is_read_at_its_own_size(reader, tmp_path, pages, name):
    pages[0].save(tmp_path / name, save_all=True, append_images=pages[1:], resolution=300)
    for source in tmp_path / name, (tmp_path / name).read_bytes():
        read = reader.read(source).pages
        assert [(page.number, page.text) for page in read] == list(enumerate(TEXTS, 1))
        assert [(page.width, page.height) for page in read] == [page.size for page in pages]


@pytest.mark.parametrize("content", [b"", b"%PDF-1.4 cut short", b"\x89PNG\r\n\x1a\n"])
def test_a_bad_page_does_not_stop_the_rest(reader, folder, content):
    (folder / "p3.png").write_bytes(content)
    read = reader.read(folder).pages
    assert texts(read) == [*TEXTS[:2], "", TEXTS[2]]
    assert [bool(page.error) for page in read] == [False, False, True, False]


@pytest.mark.parametrize("limit", ["DOCUMENT_PAGES", "PAGE_PIXELS", "PAGE_MARKS", "PAGE_STRETCHES"])
def test_a_file_past_a_limit_is_refused(reader, tmp_path, pages, monkeypatch, limit):
    pages[0].save(tmp_path / "book.tif", save_all=True, append_images=pages[1:])
    monkeypatch.setattr(limits, limit, 0)
    assert " over " in reader.read(tmp_path / "book.tif").pages[0].error


def test_several_processes_keep_the_order(starter, folder, monkeypatch):
    monkeypatch.setattr(parallel, "PAGES_PER_WORKER", 1)
    files = gather([folder, folder / "missing.png", Path(shutil.make_archive(folder, "zip", folder))])
    read = list(parallel.read_all(starter, "print", [page for file in files for page in file]))
    assert texts(read) == [*TEXTS, "", *TEXTS]


def test_json_is_the_same_whole_or_streamed(reader, folder):
    document = reader.read(folder)
    assert json.loads(document.render("json")) == json.loads(document.json())
    assert json.loads(document.json())["text"] == "\n\n".join(TEXTS)


def test_hocr_is_xml_with_a_box_for_each_word_whatever_the_names(reader):
    page = draw_lines(["Smith & Sons"], font=DEJAVU / "DejaVuSerif.ttf")
    document = reader.read(page, name='<a>";\x01.png')
    nodes = [node for node in ElementTree.fromstring(document.hocr()).iter() if node.get("class")]
    assert [node.get("class") for node in nodes] == ["ocr_page", "ocr_par", "ocr_line", *["ocrx_word"] * 3]
    assert [node.text for node in nodes[3:]] == ["Smith", "&", "Sons"]
    x, y, width, height = document.pages[0].lines[0].words[0].box
    assert re.fullmatch(rf"bbox {x} {y} {x + width} {y + height}; x_wconf (100|\d\d)", nodes[3].get("title"))
