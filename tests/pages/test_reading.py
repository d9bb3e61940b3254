import textwrap
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from glyphann import shipped
from glyphann.errors import BadInput, DamagedModel
from glyphann.network.model import load_model
from glyphann.pages import reader as reading
from glyphann.pages.reader import Reader
from printed import DEJAVU, draw_lines, error, photographed, printed_page, sentences, turned, typeface, worn

SERIF, MONO = DEJAVU / "DejaVuSerif.ttf", DEJAVU / "DejaVuSansMono.ttf"
CHANGES = {
    "clean": lambda page: page,
    "one bit": lambda page: page.convert("1", dither=Image.Dither.NONE),
    "turned": turned,
    "turned far the other way": lambda page: turned(page, -14),
    "shaded, at 200 dpi": photographed,
    "shaded, at 150 dpi": lambda page: photographed(page, 0.5),
    "600 dpi": lambda page: ImageOps.scale(page, 2),
    "white on black": ImageOps.invert,
    "blue on yellow": lambda page: ImageOps.colorize(page, "navy", "khaki"),
    "faint": lambda page: page.point(lambda grey: 170 + grey // 5),
    "dark border": lambda page: ImageOps.expand(page, 70, 0),
    "letters touch": lambda page: worn(page, 0.22),
    "letters break": lambda page: worn(page, 0.68),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_page_is_read_however_it_was_scanned(reader, change):
    page, text = printed_page(1, font=SERIF)
    assert error(reader.read(CHANGES[change](page)).text, text) < 0.012


def test_typescript_keeps_its_spaces_and_is_one_column(reader):
    page, text = printed_page(2, lines=30, font=MONO)
    assert error(reader.read(page).text, text) < 0.005


@pytest.mark.parametrize(
    "text",
    [
        "004817",
        "7",
        "hello",
        "Oslo, so COOL; it's Sam's.",
        "Où est le café, señor Müller?",
        "Total: £12.50 (½ paid) or €9",
        "“Why,” she said, “not?”",
    ],
)
def test_a_single_line_is_read_exactly(reader, text):
    assert reader.read(draw_lines([text], font=SERIF, margin=8)).text == text


def test_the_cyrillic_starter_reads_ukrainian_and_russian():
    lines = ["Їхній ґанок, є чимало пісень.", "Съешь этих мягких булок, да выпей чаю."]
    cyrillic = Reader(load_model(shipped.starter_models() / "print-cyrillic.ann"), "print-cyrillic")
    assert cyrillic.read(draw_lines(lines, font=SERIF)).text.split() == " ".join(lines).split()


def test_columns_are_read_in_order_between_a_heading_and_a_page_number(reader):
    lines = textwrap.wrap(sentences(3, 200), 30)[:24]
    page = Image.new("L", (1700, 1100), 255)
    page.paste(draw_lines(["THE MORNING CHRONICLE"], font=SERIF, size=70, margin=10), (330, 30))
    for left, column in (60, lines[:12]), (860, lines[12:]):
        page.paste(draw_lines(column, font=SERIF, margin=10), (left, 190))
    page.paste(draw_lines(["17"], font=SERIF, margin=10), (800, 980))
    assert reader.read(page).text.split() == " ".join(["THE MORNING CHRONICLE", *lines, "17"]).split()


def test_a_picture_and_rules_are_passed_over_and_the_caption_is_read(reader):
    above, text = printed_page(4, lines=5, font=SERIF)
    page = Image.new("L", (above.width, 1150), 255)
    page.paste(above)
    grain = np.random.default_rng(0).integers(0, 200, (40, 60), np.uint8)
    page.paste(Image.fromarray(grain).resize((720, 480), Image.Resampling.BICUBIC), (240, 480))
    ImageDraw.Draw(page).line((60, 420, 1100, 420), 0, 3)
    page.paste(draw_lines(["Fig. 3. The old mill."], font=SERIF, size=30, margin=5), (440, 1000))
    assert reader.read(page).text.split() == f"{text} Fig. 3. The old mill.".split()


def test_an_underline_does_not_swallow_its_letters(reader):
    page, text = printed_page(5, lines=4, font=SERIF)
    ImageDraw.Draw(page).line((60, 159, 900, 159), 0, 3)
    assert error(reader.read(page).text, text) < 0.01


def test_a_large_initial_begins_its_word(reader):
    lines = [
        "HERE was once a man who lived by",
        "the side of the road, and who was",
        "known to all the village.",
    ]
    page = ImageOps.expand(draw_lines(lines, font=SERIF), (150, 0, 0, 0), 255)
    ImageDraw.Draw(page).text((60, 216), "T", 0, typeface(SERIF, 200), "ls")
    assert reader.read(page).text.startswith("THERE was once a man who lived by\n")


def test_an_indent_starts_a_paragraph(reader):
    lines = [
        "the river ran between the garden and",
        "the bridge.",
        "     Then the horses were brought from",
        "the market.",
    ]
    assert reader.read(draw_lines(lines, font=SERIF)).text.count("\n\n") == 1
    assert "bridge.\n\nThen" in reader.read(draw_lines(lines, font=SERIF)).text


def test_only_the_areas_asked_for_are_read(reader):
    page = np.asarray(draw_lines(["first line", "second line", "third line"], font=SERIF))
    middle = (0, 118, page.shape[1], 56)
    assert reader.read_page(page, read=[middle]).text == "second line"
    assert reader.read_page(page, skip=[middle]).text.split() == ["first", "line", "third", "line"]


def test_a_threshold_set_by_hand_decides_what_is_ink(reader):
    page = draw_lines(["dark words here"], font=SERIF, margin=90)
    ImageDraw.Draw(page).text((90, 190), "pale words", 170, typeface(SERIF), "ls")
    assert reader.read(page, threshold=110).text == "dark words here"
    assert "pale words" in reader.read(page, threshold=210).text
    with pytest.raises(BadInput, match="1 to 254"):
        reader.read(page, threshold=255)


def test_a_blot_among_the_letters_is_marked_and_not_dropped(reader):
    page = draw_lines(["the village people walked through the garden"], font=SERIF)
    target = reader.read(page).pages[0].lines[0].words[3]
    x, y, width, height = target.glyphs[1].box
    ImageDraw.Draw(page).rectangle((x, y - 8, x + width, y + height + 8), 0)
    words = reader.read(page).pages[0].lines[0].words
    assert [word.doubtful for word in words] == [False, False, False, True, False, False, False]
    assert len(words[3].text) >= len(target.text)


@pytest.mark.parametrize(
    "page",
    [
        Image.new("L", (1, 1)),
        Image.new("L", (900, 700), 255),
        Image.new("L", (900, 700), 0),
        photographed(Image.new("L", (900, 700), 255)),
        Image.fromarray(np.random.default_rng(0).random((700, 900)) < 0.5),
    ],
    ids=["one pixel", "white", "black", "shaded", "noise"],
)
def test_a_page_with_no_print_has_no_text(reader, page):
    [result] = reader.read(page).pages
    assert (result.text, result.error) == ("", None)


def test_a_crowded_page_is_read_in_parts_with_the_same_result(reader, monkeypatch):
    page, text = printed_page(6, font=SERIF)
    monkeypatch.setattr(reading, "BLOTS_AT_ONCE", 150)
    assert reader.read(page).text.split() == text.split()


def test_a_marks_model_says_what_to_use():
    with pytest.raises(BadInput, match="read with `print`"):
        Reader(load_model(shipped.starter_models() / "base.ann"), "base")


def test_a_word_list_that_lacks_its_costs_is_refused(starter):
    vocabulary = starter.details["vocabulary"] | {"words": "one two"}
    with pytest.raises(DamagedModel, match="word list"):
        Reader(replace(starter, details=starter.details | {"vocabulary": vocabulary}), "print")


def test_real_scans_are_read_untaught(reader, data):
    for scan in sorted((data / "books" / "d" / "teach").glob("*.png")):
        assert error(reader.read(scan).text, scan.with_suffix(".gt.txt").read_text("utf-8")) < 0.006


def test_a_cyrillic_line_with_few_tall_letters_is_not_taken_for_capitals():
    lines = ["они имеют нечто общее с вином, и не только с ним", "она сама тихо сказала", "ПОСЛЕДНЯЯ ГЛАВА"]
    cyrillic = Reader(load_model(shipped.starter_models() / "print-cyrillic.ann"), "print-cyrillic")
    assert (
        cyrillic.read(worn(draw_lines(lines, font=SERIF), specks=0)).text.split() == " ".join(lines).split()
    )


def test_a_heading_in_small_capitals_is_read_as_capitals(reader):
    body, text = printed_page(7, lines=5, font=SERIF)
    page = ImageOps.expand(body, (0, 80, 0, 0), 255)
    page.paste(draw_lines(["THE BOY AND THE HORSES"], font=SERIF, size=29, margin=10), (350, 30))
    assert reader.read(page).text.split() == f"THE BOY AND THE HORSES {text}".split()


def test_two_single_quotes_are_one_double(reader):
    assert reader.read(draw_lines(["he said ‘‘good morning’’ to her"], font=MONO)).text.count("“") == 1
