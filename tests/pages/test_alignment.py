import random
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphann import shipped
from glyphann.errors import BadInput
from glyphann.network.model import load_model
from glyphann.pages.alignment import align, align_by_lengths, credible
from glyphann.pages.clean import clean_page
from glyphann.pages.details import open_model
from glyphann.pages.lattice import score
from glyphann.pages.layout import find_lines
from glyphann.pages.pieces import cut_lines
from glyphann.pages.transcripts import glyph_labels, parse_transcript
from printed import DEJAVU, draw_lines, sentences

STARTER = load_model(shipped.starter_models() / "print.ann")
HEAD = "THE RIVER 12"
PRINTED = [
    "The people of the village walked be-",
    "tween the garden and the bridge, and",
    "thought about the strange letter that",
    "a young horseman had carried through",
    "the evening. Seven of them would re-",
    "member the question, and the answer.",
]


@cache
def page():
    """Its lattice, and the true label of each span. The letters of this font do not touch."""
    picture = draw_lines([HEAD, *PRINTED], font=DEJAVU / "DejaVuSansMono.ttf")
    layout = find_lines(clean_page(np.asarray(picture)))
    pieces = cut_lines(layout.blots, layout.lines)
    truth = dict(zip(map(tuple, pieces.stacks.tolist()), glyph_labels(HEAD + "".join(PRINTED)), strict=True))
    return score(pieces, open_model(STARTER, "print")[0], thorough=True), truth


@settings(max_examples=30)
@given(
    st.booleans(), st.booleans(), st.sampled_from([" ", "\n", "\r\n", "  "]), st.integers(0, 5), st.integers()
)
def test_a_transcript_as_people_type_it_labels_the_right_glyphs(head, rejoined, space, slips, seed):
    lattice, truth = page()
    rng = random.Random(seed)
    text = "\n".join([HEAD] * head + PRINTED)
    typed = list(space.join((text.replace("-\n", "") if rejoined else text).split()))
    for _ in range(slips):
        at = rng.randrange(len(typed))
        typed[at] = rng.choice(["", "e", typed[at] * 2])
    alignment = align(lattice, STARTER.labels, parse_transcript("".join(typed).encode("utf-8-sig"), "a.txt"))
    [matches] = credible([alignment])
    right = sum(truth.get((match.first, match.end)) == match.label for match in matches)
    assert alignment.agreement > 0.85
    assert right >= len(truth) - 14 - 8 * slips
    assert len(matches) - right <= slips
    assert all(one.end <= other.first for one, other in pairwise(matches))


@given(st.text(min_size=1).filter(str.split))
def test_any_text_gives_matches_that_lie_on_the_page(text):
    lattice, _ = page()
    for alignment in align(lattice, STARTER.labels, text), align_by_lengths(lattice.pieces, text):
        assert 0 <= alignment.agreement <= 1
        assert all(0 <= match.first < match.end <= len(lattice.pieces) for match in credible([alignment])[0])


def test_another_pages_transcript_hardly_agrees():
    assert align(page()[0], STARTER.labels, sentences(1, 40)).agreement < 0.3


def test_word_lengths_alone_label_most_glyphs_rightly():
    lattice, truth = page()
    [matches] = credible([align_by_lengths(lattice.pieces, " ".join(PRINTED).replace("- ", ""))])
    right = sum(truth[match.first, match.end] == match.label for match in matches)
    assert right > 0.6 * len(truth)
    assert right > 0.95 * len(matches)


def test_a_transcript_has_one_spelling_for_each_thing():
    typed = "\ufeffcafe\u0301 -- ﬁne\u00ad\u200b…".encode()
    assert parse_transcript(typed, "a.txt") == "café — fine..."
    assert glyph_labels("а\u0301 б") == ["а\u0301", "б"]


@pytest.mark.parametrize(
    ("data", "message"),
    [("café".encode("cp1252"), "not UTF-8"), ("cafe".encode("utf-16-le"), "not UTF-8"), (b" \r\n", "empty")],
)
def test_a_transcript_that_cannot_be_used_says_why(data, message):
    with pytest.raises(BadInput, match=f"a.txt.* {message}"):
        parse_transcript(data, "a.txt")
