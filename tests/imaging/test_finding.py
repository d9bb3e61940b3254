import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw

import scenes
import sketches
from draw_starters import SHAPES, inked, strokes_of
from glyphann import Recognizer
from glyphann.imaging.framing import MARK_FRAMINGS, inputs, reduced
from glyphann.imaging.sheet import find_marks
from glyphann.imaging.sight import Scene, look, scaled_box
from handwriting import written

SMALL_PHOTO = (1200, 900)


def drawings(model, count, rng):
    if model == "base":
        return [(s, inked(strokes_of(s, rng, care=0.5), 200, 6)) for s in (SHAPES * count)[:count]]
    characters = "2356780" if model == "digits" else "AEHKMSZ"
    return [(c, inked(written(c, rng), 200, 8)) for c in (characters * count)[:count]]


@pytest.mark.parametrize("model", ["base", "digits", "letters"])
def test_a_drawing_keeps_its_answer_however_it_is_drawn(model, home):
    recognizer, rng = Recognizer(model), np.random.default_rng(1)
    for label, ink in drawings(model, 7, rng):
        answers = {scene.__name__: recognizer.recognize(scene(ink, rng)).label for scene in scenes.DRAWN}
        assert answers == dict.fromkeys(answers, label)


@pytest.mark.parametrize("scene", scenes.PHOTOGRAPHED)
def test_a_drawing_keeps_its_answer_in_a_photo(scene, home):
    rng = np.random.default_rng(2)
    for model, size in (("base", scenes.PHOTO), ("digits", SMALL_PHOTO), ("letters", SMALL_PHOTO)):
        label, ink = drawings(model, 3, rng)[rng.integers(3)]
        assert Recognizer(model).recognize(scene(ink, rng, size)).label == label


@pytest.mark.parametrize("scene", scenes.PHOTOGRAPHED)
def test_a_photo_of_empty_paper_has_no_mark(scene):
    assert look(scene(None, np.random.default_rng(3), SMALL_PHOTO)) is None


@pytest.mark.parametrize("colour", [0, 128, 255])
@pytest.mark.parametrize("side", [1, 2, 64, 900])
def test_a_blank_picture_has_no_mark_in_any_framing(colour, side):
    scene = Scene(Image.new("L", (side, side), colour))
    assert [scene.sight(framing) for framing in ("upright", "whole", "plain")] == [None] * 3


PARTS = {
    "i": [(98, 90, 104, 160), (97, 55, 105, 63)],
    "ї": [(98, 90, 104, 160), (80, 60, 87, 67), (114, 60, 121, 67)],
    "=": [(50, 75, 150, 80), (50, 120, 150, 125)],
    "open square": [(60, 40, 140, 43), (60, 157, 140, 160), (40, 60, 43, 140), (157, 60, 160, 140)],
}


@pytest.mark.parametrize("name", PARTS)
def test_a_mark_of_several_parts_stays_whole_and_a_far_speck_stays_out(name):
    picture = Image.new("L", (600, 500), 255)
    for box in [*PARTS[name], (560, 470, 562, 472)]:
        ImageDraw.Draw(picture).rectangle(box, 0)
    (left, top), (right, bottom) = np.min(PARTS[name], axis=0)[:2], np.max(PARTS[name], axis=0)[2:]
    assert look(picture).box == (left, top, right - left + 1, bottom - top + 1)


def test_filled_shapes_are_recognised(home):
    recognizer, rng = Recognizer("base"), np.random.default_rng(0)
    for shape in SHAPES:
        ink = inked(strokes_of(shape, rng, care=1), 300, 2, filled=True)
        assert {recognizer.recognize(picture).label for picture in (ink, 255 - ink)} == {shape}


def test_a_small_mark_that_was_enlarged_and_cropped_tight_stays_whole():
    rng = np.random.default_rng(0)
    for character in "034578BEH":
        ink = scenes.sized(inked(written(character, rng), 24, 2.5), 180)
        assert look(255 - ink).box == (0, 0, *ink.shape[::-1])


def test_a_picture_padded_with_bars_shows_its_own_mark():
    picture = np.zeros((300, 600), np.uint8)
    picture[:, 150:450] = sketches.image("triangle", side=300)
    x, *rest = look(picture[:, 150:450]).box
    assert look(picture).box == (x + 150, *rest)


def test_a_mark_of_two_colours_stays_whole():
    picture = np.full((120, 200, 3), 255, np.uint8)
    picture[::20] = 190
    picture[30:90, 30:110], picture[30:90, 110:170] = (0, 255, 255), (255, 255, 0)
    master = look(picture).master
    assert min(master[16, 8], master[16, 24]) > 150


@given(arrays(np.uint8, st.tuples(st.integers(1, 9), st.integers(1, 9), st.sampled_from([1, 3, 4]))))
def test_any_tiny_picture_gives_bounded_inputs_and_a_box_within_it(pixels):
    scene = Scene(pixels)
    for framing in (*MARK_FRAMINGS, "whole", "plain"):
        if sight := scene.sight(framing):
            x, y, width, height = sight.box
            assert 0 <= x < x + width <= pixels.shape[1]
            assert 0 <= y < y + height <= len(pixels)
            values = inputs(reduced(sight.master[None]), framing)
            assert 0 <= values.min() <= values.max() <= 1


@given(st.integers(0, 300), st.integers(0, 300), st.sampled_from(MARK_FRAMINGS))
def test_moving_a_mark_moves_only_its_box(x, y, framing):
    drawing, paper = sketches.image("zigzag"), Image.new("L", (400, 400), 255)
    paper.paste(drawing, (x, y))
    alone, moved = look(drawing, framing), look(paper, framing)
    assert moved.box == (alone.box[0] + x, alone.box[1] + y, *alone.box[2:])
    assert (moved.master == alone.master).all()


@given(st.tuples(*[st.integers(1, 50)] * 4), st.integers(100, 5000), st.integers(100, 5000))
def test_a_scaled_box_covers_the_same_part(box, rows, columns):
    x, y, width, height = scaled_box(box, (100, 100), (rows, columns))
    assert x <= box[0] * columns / 100 < x + 1
    assert y + height - 1 < (box[1] + box[3]) * rows / 100 <= y + height
    assert x + width <= columns


@pytest.mark.parametrize("lit", [False, True])
def test_a_sheet_is_cut_into_its_marks_in_reading_order(lit):
    paper, rng = np.full((1200, 1500), 255, np.uint8), np.random.default_rng(0)
    for place in range(20):
        top, left = 60 + 280 * (place // 5), 60 + 280 * (place % 5)
        paper[top : top + 160, left : left + 160] = 255 - inked(strokes_of("square", rng, care=0.7), 160, 4)
    if lit:
        light = cv2.resize(np.array([[0.9, 0.8], [0.75, 0.5]]), (1500, 1200))
        paper = (paper * light + rng.normal(0, 2, paper.shape)).clip(0, 255).astype(np.uint8)
    centres = [((y + h / 2) // 280, (x + w / 2) // 280) for x, y, w, h in find_marks(paper)]
    assert centres == [divmod(place, 5) for place in range(20)]


def pencilled(paper):
    ink = np.zeros(paper.shape, np.uint8)
    ink[300:460, 420:580] = inked(written("S", np.random.default_rng(0)), 160, 3)
    grain = np.random.default_rng(0).normal(0, 3, paper.shape)
    return (paper * (1 - ink / 300) + grain).clip(0, 255).astype(np.uint8), cv2.boundingRect(ink)


def test_a_fine_stroke_is_found_on_a_sheet_with_a_dark_table_all_round():
    paper = np.full((750, 1000), 40.0)
    paper[70:680, 90:910] = np.linspace(190, 235, 820)
    photo, box = pencilled(paper)
    assert look(photo).box == pytest.approx(box, abs=5)


def test_a_mark_is_found_on_finely_squared_paper():
    paper = np.full((750, 1000), 225.0)
    for offset in (0, 1):
        paper[offset::30] = paper[:, offset::30] = 160
    photo, box = pencilled(paper)
    assert look(photo).box == pytest.approx(box, abs=8)
