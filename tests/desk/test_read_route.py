import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import pytest

from desk_pages import book_pages, drawn, saved
from glyphann import limits

LINE = "seven horses cross the bridge"
PAGE = saved(drawn([LINE]))


def reader_processes(server):
    children = (
        path.read_text().split() for path in Path(f"/proc/{server.process.pid}/task").glob("*/children")
    )
    return [
        int(pid)
        for pids in children
        for pid in pids
        if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text()
    ]


needs_proc = pytest.mark.skipif(
    not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs /proc"
)


def test_a_page_is_read_from_a_file_part_or_the_body(server):
    answer = server.client.post("/read", files={"file": ("strip.png", PAGE)}).json()
    assert (answer["text"], answer["model"]["name"], answer["pages"][0]["file"]) == (
        LINE,
        "print",
        "strip.png",
    )
    word = answer["pages"][0]["lines"][0]["words"][0]
    assert word["text"] == "seven"
    assert 55 < word["box"][0] < 70
    assert 0.5 < word["confidence"] <= 1
    assert server.client.post("/read?format=text", content=PAGE).text == LINE + "\n"
    hocr = ElementTree.fromstring(server.client.post("/read?format=hocr", content=PAGE).content)
    assert [word.text for word in hocr.iterfind(".//*[@class='ocrx_word']")] == LINE.split()


def test_a_bad_page_does_not_stop_the_rest(server):
    first, second = (image for image, _ in book_pages())
    tiff = saved(first, "TIFF", save_all=True, append_images=[second])
    response = server.client.post("/read", content=tiff[:-20_000])
    assert [bool(page["error"]) for page in response.json()["pages"]] == [False, True]
    assert response.headers["X-Failed-Pages"] == "2"


@pytest.mark.parametrize(
    ("query", "body", "status", "words"),
    [
        ("?model=base", PAGE, 422, "/recognize"),
        ("?model=absent", PAGE, 404, "no model"),
        ("?format=docx", PAGE, 422, "format"),
        ("?threshold=0", PAGE, 422, "1 to 254"),
        ("", b"words", 422, "picture"),
        ("/scan?page=2", PAGE, 404, "no page 2"),
    ],
    ids=["marks model", "no model", "format", "threshold", "no picture", "no page"],
)
def test_a_bad_request_says_what_to_do(server, query, body, status, words):
    response = server.client.post(f"/read{query}", content=body)
    assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text


def test_too_many_pages_are_refused_with_the_limit(server):
    page = drawn(["a"])
    tiff = saved(page, "TIFF", save_all=True, append_images=[page] * limits.REQUEST_PAGES)
    response = server.client.post("/read", content=tiff)
    assert response.status_code == 413
    assert str(limits.REQUEST_PAGES) in response.json()["detail"]


@needs_proc
def test_recognition_answers_while_a_reading_is_stuck_and_a_dead_reader_is_replaced(server):
    server.client.post("/read", content=PAGE)
    readers = reader_processes(server)
    assert readers
    with ThreadPoolExecutor() as threads:
        try:
            for pid in readers:
                os.kill(pid, signal.SIGSTOP)
            reading = threads.submit(server.client.post, "/read", content=PAGE)
            assert server.client.post("/recognize", content=saved(drawn(["O"]))).status_code == 200
            assert not reading.done()
        finally:
            for pid in readers:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        assert reading.result().json()["text"] == LINE
