import re
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from glyphann import limits
from glyphann.errors import BadInput, TooLarge
from glyphann.lab.alphabet import Alphabet
from glyphann.lab.alphabet_file import parse_alphabet, write_alphabet
from glyphann.lab.plan import COURSES, Choices, make_plan

TWO = "T\n###\n.#.\n\nL\n#..\n###\n"


def same(one, other):
    return one.names == other.names and np.array_equal(one.bitmaps, other.bitmaps)


@st.composite
def alphabets(draw):
    name = st.text("AbЖ木é<\"'=$/", min_size=1, max_size=4) | st.sampled_from("01#.,;x-")
    names = draw(st.lists(name, min_size=2, max_size=5, unique=True))
    shape = (len(names), draw(st.integers(1, 5)), draw(st.integers(1, 5)))
    return Alphabet(tuple(names), draw(arrays(bool, shape)))


@given(alphabets(), st.sampled_from(["\n", "\r\n", "\r", " \t\n"]), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_any_alphabet_comes_back_from_its_file_however_lines_end(alphabet, ending, encoding):
    text = write_alphabet(alphabet).decode().replace("\n", ending)
    assert same(parse_alphabet(text.encode(encoding)), alphabet)


@given(alphabets(), st.data())
def test_a_stray_character_in_any_row_is_refused_at_its_line(alphabet, data):
    lines = write_alphabet(alphabet).decode().splitlines()
    letters, height, _ = alphabet.bitmaps.shape
    place = data.draw(st.integers(0, letters - 1)) * (height + 2) + data.draw(st.integers(1, height))
    lines[place] = "?" + lines[place][1:]
    with pytest.raises(BadInput, match=f"^own.txt, line {place + 1}: '\\?' is not a pixel"):
        parse_alphabet("\n".join(lines).encode(), "own.txt")


@given(
    st.integers(0, len(TWO)), st.integers(0, 4), st.binary(max_size=4) | st.text("#., \nA").map(str.encode)
)
def test_a_damaged_file_is_refused_clearly_or_gives_a_whole_alphabet(start, cut, patch):
    refusal = None
    try:
        alphabet = parse_alphabet(TWO.encode()[:start] + patch + TWO.encode()[start + cut :])
    except BadInput as error:
        refusal = str(error)
    if refusal:
        assert re.match(r"The alphabet(, line \d+:| needs two)", refusal)
    else:
        assert same(parse_alphabet(write_alphabet(alphabet)), alphabet)


@pytest.mark.parametrize(
    "text",
    [
        "\n\nT\n\n###\n.#.\n\n\nL\n\n#..\n###",
        "T\n1 1 1;\n0 1 0;\n\nL\n1 0 0;\n1 1 1;\n",
        "T,,\n1,1,1\n0,1,0\n,,\nL,,\n1,0,0\n1,1,1\n",
        "T\t\t\n1\t1\t1\n0\t1\t0\n\t\t\nL\t\t\n1\t0\t0\n1\t1\t1\n",
        "T\n   1.000e+00   1.000e+00   1.000e+00\n0.0 1.0 0.0\n\nL\n1.0,0.0,0.0\n1, 1, 1\n",
        "  T\n  XXX\n  -X-\n\n  L\n  X--\n  XXX\n",
    ],
)
def test_letters_from_matlab_a_spreadsheet_or_an_editor_are_the_same(text):
    assert same(parse_alphabet(text.encode()), parse_alphabet(TWO.encode()))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"T\n###\n.#\n", "line 3: this row is 2 wide"),
        (b"T\n###\n.#.\n\nL\n#..\n", "line 5: 'L' is 1 rows high"),
        (b"T\n###\n.#.\n\nT\n#..\n###\n", "line 5: the name 'T' is taken"),
        (b"###\n.#.\n\n#..\n###\n", "line 1: these pixels have no name"),
        (b"T\n###\n.#.\nL\n#..\n###\n", "line 4: 'L' is not a pixel"),
        (b"T\n###\n.#.\n\nL\n", "line 5: the name 'L' has no pixels"),
        (b"U\n#  #\n####\n", "line 2: spaces are not pixels"),
        (b"U\n## ##\n## ##\n", "line 2: '##' is not a pixel"),
        (b"U\nx,,x\nx,,x\n", "line 2: an empty cell is not a pixel"),
        (b"U\n1.0 0.1\n", "line 2: '0.1' is not a pixel"),
        (TWO.replace("L", "É").encode("cp1252"), "line 5: this is not UTF-8"),
        (TWO.encode("utf-16"), "line 1: this is not UTF-8"),
        (b"", "needs two or more letters"),
    ],
)
def test_a_fault_is_named_with_its_line(data, message):
    with pytest.raises(BadInput, match=message):
        parse_alphabet(data)


def test_files_past_a_limit_are_refused():
    many = "".join(f"n{number}\n#.\n\n" for number in range(limits.LAB_LETTERS + 1))
    wide = "A\n" + "#" * (limits.LAB_LETTER_PIXELS + 1)
    for text in (many, wide, " " * (limits.LAB_ALPHABET_BYTES + 1)):
        with pytest.raises(TooLarge, match="limit"):
            parse_alphabet(text.encode())


@pytest.mark.parametrize(
    ("experiment", "names", "shape"),
    [
        ("letters", string.ascii_uppercase, (7, 5)),
        ("curriculum", string.digits + string.ascii_uppercase, (9, 7)),
    ],
)
def test_our_alphabets_are_whole_and_no_two_letters_are_alike(experiment, names, shape):
    alphabet = COURSES[experiment].alphabet()
    assert (alphabet.names, alphabet.bitmaps.shape[1:]) == (tuple(names), shape)
    assert np.count_nonzero(alphabet.distances() == 0) == len(names)


@pytest.mark.parametrize(
    ("experiment", "choices", "names"),
    [
        ("letters", Choices(), "ABCDEFGHIJ"),
        ("letters", Choices(start="v"), "VWXYZABCDE"),
        ("letters", Choices(letters="a e i"), "AEI"),
        ("letters", Choices(letters="Q, O"), "QO"),
        ("curriculum", Choices(), "0123456789ABCDEF"),
        ("curriculum", Choices(start="8", count=4), "89AB"),
    ],
)
def test_letters_are_chosen_in_a_row_or_by_name(experiment, choices, names):
    assert make_plan(experiment, choices).alphabet.names == tuple(names)


def test_all_of_an_own_alphabet_takes_part():
    assert len(make_plan("letters", Choices(), COURSES["curriculum"].alphabet()).alphabet) == 36
