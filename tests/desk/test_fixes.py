from hypothesis import given, settings
from hypothesis import strategies as st

from glyphann.desk.fixes import Cell, TextRow, fixed_rows, page_of
from glyphann.desk.retyping import fixes_for
from glyphann.pages.result import Glyph, Page

WIDTH = 20  # of a character's place


def reading(*lines):
    """A page that was read so. `_` is ink that was passed over, and `m+` is one glyph over two places."""
    rows = []
    for number, line in enumerate(lines):
        cells = []
        for at, character in enumerate(line):
            if character not in " _+":
                box = 50 + WIDTH * at, 100 * number, WIDTH * (1 + (line[at + 1 : at + 2] == "+")) - 4, 30
                cells.append(Cell(Glyph(character, box, 0.5, True), line[:at].rstrip("_")[-1:] in " "))
        rows += [TextRow(0, cells)] * bool(cells)
    return page_of(Page("page", 1), rows)


def fix(page, text, earlier=(), line=0, confirmed=()):
    return [*earlier, *fixes_for(fixed_rows(page, earlier)[line], text, confirmed)]


def text_of(page, fixes):
    return page_of(page, fixed_rows(page, fixes)).text


lines = st.lists(st.text("abc.", min_size=1, max_size=5), min_size=1, max_size=5).map(" ".join)


@settings(max_examples=300)
@given(lines, st.lists(lines, min_size=1, max_size=3))
def test_a_line_becomes_whatever_is_typed(read, edits):
    page, fixes = reading("above", read, "below"), []
    for typed in edits:
        fixes = fix(page, typed, fixes, line=1)
        assert text_of(page, fixes) == f"above\n{typed}\nbelow"


def test_a_fix_fits_a_reading_that_cuts_the_word_differently():
    fixes = fix(reading("the com+ field"), "the corn field")
    assert text_of(reading("tho corn fiold"), fixes) == "tho corn fiold"
    assert text_of(reading("the cern field"), fixes) == "the corn field"


def test_an_added_stop_is_not_doubled_by_a_reading_that_finds_it():
    fixes = fix(reading("the end_ now"), "the end. now")
    assert text_of(reading("the end. now"), fixes) == "the end. now"


def test_deleted_dirt_stays_deleted():
    fixes = fix(reading("one ; two"), "one two")
    assert text_of(reading("one : two"), fixes) == "one two"
    assert text_of(reading("one _ two"), fixes) == "one two"


def test_a_line_can_be_deleted():
    page = reading("one", "~~", "two")
    assert text_of(page, fix(page, " ", line=1)) == "one\ntwo"


def test_a_fix_is_kept_where_a_later_reading_lacks_its_line():
    fixes = fix(reading("one", "l2", "two"), "12", line=1)
    assert text_of(reading("one", "", "two"), fixes) == "one\n12\ntwo"
    assert text_of(reading(), fixes) == "12"


def test_a_confirmed_word_is_no_longer_doubtful():
    page = reading("one two")
    words = page_of(page, fixed_rows(page, fix(page, "one two", confirmed=[1]))).lines[0].words
    assert [(word.text, word.doubtful) for word in words] == [("one", True), ("two", False)]


def test_only_characters_with_ink_of_their_own_are_taught():
    (only,) = fix(reading("cam+e_"), "earne,")
    cells = [(cell.glyph.text, cell.was) for cell in only.cells if cell.exact]
    assert cells == [("e", "c"), ("a", None), ("rn", "m"), ("e", None)]
