import math

import pytest

from glyphann.pages.language import Language
from glyphann.pages.vocabulary import NO_WORDS, Vocabulary, count_grams

SHARES = {"the": 0.05, "then": 0.002, "modern": 0.001, "don": 0.001, "'t": 0.003}


@pytest.fixture
def language():
    return Language(Vocabulary.of(SHARES, count_grams(dict.fromkeys(SHARES, 50))))


def test_a_listed_word_costs_its_probability_and_a_start_that_of_all_its_words(language):
    assert language.cost("then", " ") == pytest.approx(-math.log(0.002), abs=0.07)
    assert language.begun("th") == pytest.approx(-math.log(0.052), abs=0.07)


@pytest.mark.parametrize(
    ("likely", "unlikely"),
    [
        ("modern", "rnodern"),
        ("thern", "xqzrn"),
        ("The", "tHe"),
        ("don’t", "don’the"),
        ("1900", "19o0"),
        ("the,", ",the"),
    ],
)
def test_text_costs_less_than_its_misreading(language, likely, unlikely):
    assert language.cost(likely, " ") < language.cost(unlikely, " ") - 2


def test_the_next_word_tells_a_stop_from_a_comma(language):
    assert language.cost("then.", "T") < language.cost("then,", "T")
    assert language.cost("then,", "t") < language.cost("then.", "t")


def test_transcripts_add_their_words():
    before, after = Language(NO_WORDS), Language(NO_WORDS.with_text("Λόγος και λόγος."))
    assert after.cost("λόγος", " ") < before.cost("λόγος", " ") - 10


def test_a_row_of_noise_has_a_cost(language):
    assert 1000 < language.cost("il" * 2000, " ") < math.inf
