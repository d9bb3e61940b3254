import pytest

from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.network.model import parse_model
from glyphann.pages.reader import Reader
from glyphann.pages.teach import teach_fonts, teach_pages
from printed import DEJAVU, WORDS, draw_lines, error, printed_page, sentences, worn, write_pages

SERIF = DEJAVU / "DejaVuSerif.ttf"
GEORGIAN = str.maketrans("abcdefghijklmnopqrstuvwxyz", "აბცდეფგჰიჯკლმნოპქრსტუვწხყზ")
THORNY = [word.replace("th", "þ") for word in WORDS]


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """From two good pages with a letter that the starter lacks, and three that cannot be used."""
    folder = tmp_path_factory.mktemp("scans")
    write_pages(folder, 5, font=SERIF, words=THORNY)
    (folder / "page-2.gt.txt").rename(folder / "page-2.txt")
    (folder / "page-3.gt.txt").write_text(sentences(99, 100))
    (folder / "page-4.gt.txt").unlink()
    (folder / "page-5.png").write_bytes(b"not a picture")
    model, report = teach_pages(folder)
    return Reader(parse_model(model.data), "mine"), report


def test_a_new_letter_is_learned(taught, reader):
    page, text = printed_page(50, font=SERIF, words=THORNY)
    assert "þ" in taught[1].new_labels
    assert error(taught[0].read(page).text, text) < 0.004
    assert error(reader.read(page).text, text) > 0.015


def test_characters_absent_from_the_pages_are_still_known(taught):
    text = "Zoë & Max paid £5 (why?)"
    assert not set("Zë&£(?") & set(taught[1].labels)
    assert taught[0].read(draw_lines([text], font=SERIF)).text == text


def test_pages_that_cannot_be_used_are_named_and_left_out(taught):
    report = taught[1]
    reasons = {each.file: each.reason for each in report.left_out}
    assert [page.file for page in report.pages] == ["page-1.png", "page-2.png"]
    assert "does not match" in reasons["page-3.png"]
    assert "page-4.gt.txt" in reasons["page-4.png"]
    assert "not a PNG" in reasons["page-5.png"]


def test_an_alphabet_that_no_starter_knows_is_learned(tmp_path):
    options = {"font": DEJAVU / "DejaVuSans.ttf", "words": [word.translate(GEORGIAN) for word in WORDS]}
    for seed in range(3):
        page, text = printed_page(seed, lines=16, **options)
        worn(page, seed=seed).save(tmp_path / f"{seed}.png")
        (tmp_path / f"{seed}.txt").write_text(" ".join(text.split()), "utf-8")
    model, report = teach_pages(tmp_path)
    page, text = printed_page(50, **options)
    assert report.parent is None
    assert error(Reader(model, "mine").read(worn(page)).text, text) < 0.015


def test_a_font_teaches_just_the_characters_asked_for():
    model, _ = teach_fonts([SERIF], "αβγδεζηθ0123")
    assert set(model.labels[2:]) == set("αβγδεζηθ0123")
    assert Reader(model, "mine").read(draw_lines(["αβγ δεζ ηθα 2031"], font=SERIF)).text == "αβγ δεζ ηθα 2031"


def test_a_font_that_lacks_the_characters_says_which():
    with pytest.raises(BadInput, match="漢"):
        teach_fonts([SERIF], "ab漢")


def test_a_folder_with_no_transcripts_says_how_to_name_them(tmp_path):
    draw_lines(["hello"]).save(tmp_path / "scan.png")
    with pytest.raises(BadInput, match=r"scan\.gt\.txt"):
        teach_pages(tmp_path)


@pytest.mark.parametrize("limit", ["TEACHING_CHARACTERS", "TRANSCRIPT_GLYPHS", "TRANSCRIPT_CHARACTERS"])
def test_too_much_to_learn_from_is_refused_with_the_limit(tmp_path, monkeypatch, limit):
    write_pages(tmp_path, 1)
    monkeypatch.setattr(limits, limit, 123)
    with pytest.raises((TooLarge, BadInput), match="over 123 "):
        teach_pages(tmp_path)


def test_text_from_right_to_left_is_refused_by_name(tmp_path):
    draw_lines(["hello"]).save(tmp_path / "scan.png")
    (tmp_path / "scan.txt").write_text("שלום", "utf-8")
    with pytest.raises(BadInput, match="right to left"):
        teach_pages(tmp_path)
