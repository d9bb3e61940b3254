import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import ImageOps

from glyphann import Reader
from glyphann.pages.blots import find_blots
from glyphann.pages.clean import clean_page
from glyphann.pages.drawing import Easel
from glyphann.pages.layout import TextLine
from glyphann.pages.pieces import candidates, cut_lines
from printed import DEJAVU, printed_page, turned

READER = Reader()
INK = arrays(bool, st.tuples(st.integers(1, 30), st.integers(1, 60)), fill=st.nothing()).filter(np.any)


def pieces_of(ink, x_height=10.0):
    blots = find_blots(ink.astype(np.uint8) * 255)
    return cut_lines(blots, [TextLine(np.arange(len(blots)), np.zeros(1), np.array([20.0]), x_height)])


@given(INK, st.floats(3, 30))
def test_cutting_keeps_every_pixel_once_and_leaves_a_way_through(ink, x_height):
    pieces = pieces_of(ink, x_height)
    picture, left, top = pieces.ink.picture()
    assert pieces.ink.areas.sum() == ink.sum()
    assert np.array_equal(np.argwhere(picture) + np.array([top, left]), np.argwhere(ink))
    spans = set(map(tuple, candidates(pieces).tolist()))
    assert spans >= {(at, at + 1) for at in range(len(pieces))} | set(map(tuple, pieces.stacks.tolist()))


@given(INK, st.integers(1, 500))
def test_a_glyph_draws_alike_anywhere_along_its_line(ink, shift):
    here, there = pieces_of(ink), pieces_of(np.pad(ink, ((0, 0), (shift, 0))))
    drawn = Easel(here).draw(candidates(here))
    assert 0 <= drawn.min() <= drawn.max() <= 1
    assert np.allclose(drawn, Easel(there).draw(candidates(there)), atol=0.03)


@settings(max_examples=12)
@given(st.floats(-15, 15), st.floats(0.55, 1.4), st.integers(0, 99))
def test_boxes_cover_the_ink_of_the_page_as_it_was_given(angle, scale, seed):
    page, text = printed_page(seed, lines=4, width=800, font=DEJAVU / "DejaVuSerif.ttf")
    grey = np.asarray(turned(ImageOps.scale(page, scale), angle))
    result = READER.read_page(grey)
    assert abs(result.angle + angle) < 1
    words = [word for line in result.lines for word in line.words]
    assert len(words) == len(text.split())
    covered = np.zeros(grey.shape, bool)
    for x, y, width, height in (glyph.box for word in words for glyph in word.glyphs):
        assert (grey[y : y + height, x : x + width] < 200).any()
        covered[y : y + height, x : x + width] = True
    assert covered[grey < 100].mean() > 0.97


def test_a_point_comes_back_from_the_clean_page_to_where_it_was():
    clean = clean_page(np.asarray(turned(printed_page(0, size=22, width=700)[0], 7)))
    points = np.tile(np.random.default_rng(0).integers(0, 400, (50, 2)), 2)
    moved = np.tile(np.c_[points[:, :2], np.ones(50)] @ clean.transform.T, 2).round().astype(int)
    assert np.abs(moved - points).max() > 50
    assert np.abs(clean.to_original(moved) - points).max() <= 1
