import cv2
import numpy as np
import pytest

from desk_pages import character_at, drawn
from glyphann.desk import clustering
from glyphann.desk.clustering import Clusters, sort_into
from glyphann.desk.cutting import cut_page
from glyphann.desk.shapes import LENGTH, shapes_of
from glyphann.pages.clean import clean_page
from glyphann.pages.layout import find_lines

TWINS = ["the Old Queen left, and the child's echo faded.", "Vivid Sails held the bold ocean's Quiet, Oh"] * 4


def cuts_of(grey):
    """With no model to guide the cutting, as for an alphabet that none knows."""
    return cut_page(find_lines(clean_page(grey)), [])


def worn(lines, seed):
    grey = np.asarray(drawn(lines), np.float32)
    return (grey + np.random.default_rng(seed).normal(0, 12, grey.shape)).clip(0, 255).astype(np.uint8)


def singly(cuts):
    return Clusters.singly(shapes_of([cut.specimen() for cut in cuts]), [cut.guess for cut in cuts])


@pytest.fixture(scope="module")
def cuts():
    return cuts_of(worn(TWINS, 0))


def test_look_alike_characters_stay_apart_and_duplicates_join(cuts):
    glyphs = singly(cuts)
    clusters, owners = sort_into(glyphs[:0], glyphs)
    truths = [character_at(TWINS, cut.box) for cut in cuts]
    assert set("ceoOQ,'.sSvV") <= set(truths)
    assert len(set(zip(owners.tolist(), truths, strict=True))) == len(clusters)
    assert len(clusters) <= 1.3 * len(set(truths))


def test_a_later_page_joins_the_clusters_that_are_known(cuts):
    first, later = singly(cuts), singly(cuts_of(worn(TWINS, 1)))
    known = sort_into(first[:0], first)[0]
    clusters, owners = sort_into(known, later)
    assert (owners < len(known)).mean() > 0.98
    assert clusters.weights.sum() == len(first) + len(later)


def test_glyphs_that_were_read_differently_never_join():
    glyphs = Clusters.singly(np.ones((5, LENGTH), np.float32), ["c", "e", "", "c", "e"])
    c, e, unsure, other_c, other_e = sort_into(glyphs[:0], glyphs)[1]
    assert c == other_c != e == other_e
    assert unsure in (c, e)


def test_a_crowded_page_is_sorted_in_parts(cuts, monkeypatch):
    glyphs = singly(cuts)
    whole = sort_into(glyphs[:0], glyphs)[0]
    monkeypatch.setattr(clustering, "AT_ONCE", 100)
    assert abs(len(sort_into(glyphs[:0], glyphs)[0]) - len(whole)) <= 2


def test_a_cracked_letter_is_one_glyph_where_the_page_has_it_whole():
    lines = ["many men mend the mill", "some came home from market"] * 2
    grey = np.array(drawn(lines))
    whole = cuts_of(grey)
    x, y, width, height = whole[0].box
    cv2.line(grey, (x + width // 4, y), (x + width // 4, y + height), 255)
    assert len(clean_page(grey).blots) > len(clean_page(np.array(drawn(lines))).blots)
    assert [cut.box for cut in cuts_of(grey)] == [cut.box for cut in whole]


def test_a_blank_page_has_no_glyphs():
    assert cuts_of(np.full((300, 300), 255, np.uint8)) == []
