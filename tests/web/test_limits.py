import re
import socket
import struct
import zlib
from contextlib import contextmanager
from pathlib import Path

import pytest

import sketches
from glyphann import limits
from serving import PATIENCE, Server, eventually, problem

CIRCLE = sketches.png("circle")
LOWERED = {
    "STALL_SECONDS": 2,
    "WAITING_BYTES": limits.MB,
    "UPLOAD_FILES": 5,
    "ZIP_ENTRIES": 10,
    "ZIP_UNPACKED_BYTES": limits.MB,
    "CLASSES": 3,
    "QUEUED_JOBS": 0,
}


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), limits=LOWERED) as server:
        yield server


@contextmanager
def begun(server, path, length, start=b""):
    """A connection on which a request has sent its headers and the start of its body."""
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as connection:
        headers = f"Host: test\r\nAuthorization: Bearer {server.token}\r\nContent-Length: {length}"
        connection.sendall(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode() + start)
        yield connection


def status_on(connection):
    return int(connection.recv(4096).split()[1])


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("/", limits.PICTURE_BYTES),
        ("/recognize", limits.PICTURE_BYTES),
        ("/recognize/batch", limits.PICTURE_BYTES),
        ("/admin/samples", limits.UPLOAD_BYTES),
        ("/admin/import", limits.UPLOAD_BYTES),
        ("/admin/samples/delete", limits.JSON_BYTES),
    ],
)
def test_a_body_past_its_limit_is_refused_before_it_is_sent(server, path, limit):
    with begun(server, path, limit + 1) as connection:
        assert status_on(connection) == 413


def test_a_chunked_body_meets_the_same_limit(server):
    response = server.client.post("/recognize", content=(bytes(limits.MB) for _ in range(51)))
    assert "50 MB" in problem(response, 413)


@pytest.mark.parametrize("path", ["/recognize", "/admin/samples?model=huge&label=a", "/admin/sheet"])
def test_too_many_pixels_are_refused_from_the_header(server, path):
    header = b"IHDR" + struct.pack(">II", 15_000, 15_000) + CIRCLE[24:29]
    picture = CIRCLE[:12] + header + zlib.crc32(header).to_bytes(4) + CIRCLE[33:]
    assert "200 megapixels" in problem(server.admin.post(path, content=picture), 413)


def test_a_batch_has_a_limit(server):
    archive = sketches.zipped({str(number): b"" for number in range(limits.BATCH_ITEMS + 1)})
    assert "10,000" in problem(server.client.post("/recognize/batch", content=archive), 413)


@pytest.mark.parametrize("path", ["/recognize/batch", "/admin/samples?model=zipped", "/admin/import"])
@pytest.mark.parametrize(
    ("files", "cause"),
    [({f"a/{n}.png": b"" for n in range(11)}, "10 entries"), ({"a/b.png": bytes(limits.MB + 1)}, "1 MB")],
)
def test_a_zip_has_limits_on_entries_and_unpacked_size(cramped, path, files, cause):
    assert cause in problem(cramped.admin.post(path, content=sketches.zipped(files)), 413)


def test_files_and_classes_have_limits(cramped):
    many = cramped.admin.post("/admin/samples?model=many&label=a", files=[("file", CIRCLE)] * 6)
    assert "5 parts" in problem(many, 413)
    cramped.add("many", {f"{label}/1.png": CIRCLE for label in "abc"})
    assert "3 classes" in problem(cramped.admin.post("/admin/classes?model=many&label=d"), 413)


def test_a_full_queue_of_jobs_says_when_to_try_again(cramped):
    response = cramped.admin.post("/admin/retrain")
    assert "cancel some" in problem(response, 429)
    assert int(response.headers["Retry-After"]) > 0


def test_large_uploads_past_the_memory_get_a_503_and_small_ones_an_answer(cramped):
    large = sketches.saved(sketches.image("circle", side=800), "BMP")

    def refused():
        with begun(cramped, "/recognize", limits.MB, bytes(limits.MB // 2)):
            assert cramped.recognize(CIRCLE)["label"] == "circle"
            response = cramped.client.post("/recognize", content=large)
        return response.status_code != 200 and [response]

    [response] = eventually(refused)
    assert "Try again" in problem(response, 503)
    assert int(response.headers["Retry-After"]) > 0
    eventually(lambda: cramped.client.post("/recognize", content=large).status_code == 200)


def test_stalled_and_broken_uploads_leave_nothing_behind(cramped):
    path, staging = "/admin/samples?model=broken&label=a", cramped.home / ".glyphann" / "staging"
    with begun(cramped, path, len(CIRCLE) + 1, CIRCLE) as stalled:
        with begun(cramped, path, len(CIRCLE) + 1, CIRCLE):
            pass
        assert status_on(stalled) == 408
    eventually(lambda: not any(staging.iterdir()))
    assert not (cramped.home / "teach" / "broken").exists()
    assert "Traceback" not in cramped.log


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,]+)( MB)? \| `(\w+)`", manual)
    stated = {name: int(number.replace(",", "")) * (limits.MB if unit else 1) for number, unit, name in rows}
    names = [name for name in vars(limits) if name.isupper() and name != "MB" and not name.startswith("LAB_")]
    assert stated == {name: getattr(limits, name) for name in names}
