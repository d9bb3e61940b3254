import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphann.errors import BadInput, TooLarge
from glyphann.web.parts import parts_of

USUAL, QUOTED = "multipart/form-data; boundary=edge", 'multipart/form-data; boundary="edge"'
names = st.text(st.sampled_from("ab /.;=ї"), min_size=1, max_size=8)
contents = st.lists(st.sampled_from([b"\r\n", b"--", b"edg", b"\0", b"x", b"\r"]), max_size=8).map(b"".join)
files = st.lists(st.tuples(names, contents), min_size=1, max_size=4)


def body_of(files):
    parts = [("file", file) for file in files]
    return httpx.Request("POST", "/", files=parts, headers={"Content-Type": USUAL}).read()


@given(files)
def test_the_quick_way_and_the_parser_find_the_same_files(files):
    expected = [("file", name, data) for name, data in files]
    assert parts_of(USUAL, body_of(files), 4) == parts_of(QUOTED, body_of(files), 4) == expected


@given(files, st.data())
def test_a_body_that_is_cut_short_is_refused(files, data):
    body = body_of(files).removesuffix(b"\r\n")
    with pytest.raises(BadInput):
        parts_of(USUAL, body[: data.draw(st.integers(0, len(body) - 1))], 4)


def test_headers_may_come_in_any_order_and_case():
    body = (
        b"--edge\r\ncontent-type: image/png\r\ncontent-disposition: form-data; name=file\r\n\r\nx\r\n--edge--"
    )
    assert parts_of(USUAL, body, 1) == [("file", "", b"x")]


def test_too_many_parts_are_refused():
    with pytest.raises(TooLarge, match="over 2 parts"):
        parts_of(USUAL, body_of([("a", b"x")] * 3), 2)
