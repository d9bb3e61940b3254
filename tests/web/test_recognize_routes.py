import asyncio

import numpy as np
import pytest
from PIL import Image

import sketches
from glyphann import Recognizer
from glyphann.errors import BadInput
from glyphann.web.gathering import Gathering
from glyphann.web.questions import Question
from serving import problem

CIRCLE, SQUARE = sketches.png("circle"), sketches.png("square")


def batch(server, files, **query):
    return server.client.post("/recognize/batch", params=query, files=[("file", file) for file in files])


def test_an_answer_has_the_promised_fields(server):
    answer = server.recognize(CIRCLE)
    assert list(answer) == ["label", "confidence", "known", "reason", "alternatives", "box", "model"]
    assert (answer["label"], answer["known"], answer["reason"]) == ("circle", True, None)
    assert {other["label"] for other in answer["alternatives"]} == {"square", "triangle"}
    listed = {model["name"]: model for model in server.client.get("/models").json()["models"]}
    assert answer["model"] == {"name": "base", "version": listed["base"]["version"]}


@pytest.mark.parametrize(
    "picture", [SQUARE, sketches.saved(sketches.image("square", side=1500), "JPEG")], ids=len
)
def test_one_file_gets_one_answer_by_every_way_in(server, picture):
    answer = server.recognize(picture)
    # curl --data-binary calls its body a form.
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    assert server.client.post("/recognize", content=picture, headers=headers).json() == answer
    assert batch(server, [("a", picture), ("b", CIRCLE)]).json()["results"][0] == {"file": "a"} | answer
    direct = Recognizer(home=server.home).recognize(picture)
    assert [direct.label, direct.confidence, list(direct.box)] == [
        answer[k] for k in ("label", "confidence", "box")
    ]
    assert f'id="label">{answer["label"]}<' in server.client.post("/", files={"file": picture}).text


def test_pictures_that_arrive_together_each_get_their_own_answer():
    recognizer = Recognizer()
    pictures = [CIRCLE, b"no picture", sketches.blank(), SQUARE, sketches.png("star")]
    questions = [Question(), Question(only=("square",)), Question(only=("star",))]
    cases = [(question, picture) for question in questions for picture in pictures]

    def alone(question, picture):
        try:
            return question.ask(recognizer, picture)
        except BadInput as error:
            return str(error)

    async def together():
        gathering = Gathering()
        asked = [gathering.ask(question, recognizer, picture) for question, picture in cases]
        return await asyncio.gather(*asked, return_exceptions=True)

    answers = [str(found) if isinstance(found, BadInput) else found for found in asyncio.run(together())]
    assert answers == [alone(*case) for case in cases]


def test_a_blank_picture_gets_no_label_and_a_reason(server):
    answer = server.recognize(sketches.blank())
    assert (answer["label"], answer["known"], answer["box"]) == (None, False, None)
    assert "blank" in answer["reason"]


@pytest.mark.parametrize("only", ["square,triangle", "square, triangle", ["square", "triangle"]])
def test_only_limits_the_labels(server, only):
    answer = server.recognize(CIRCLE, only=only)
    assert {answer["label"], answer["alternatives"][0]["label"]} == {"square", "triangle"}
    assert len(answer["alternatives"]) == 1


@pytest.mark.parametrize("method", ["hamming", "rms"])
def test_templates_answer_too(server, method):
    direct = Recognizer(home=server.home).recognize(SQUARE, method=method)
    answer = server.recognize(SQUARE, method=method, top=1)
    assert (answer["label"], answer["confidence"], answer["alternatives"]) == (
        "square",
        direct.confidence,
        [],
    )


def test_explain_gives_the_input_that_makes_the_outputs(server):
    answer = server.client.post("/recognize?explain", content=CIRCLE).json()
    network = Recognizer(home=server.home).model.network
    assert network.run(np.float32([answer["input"]]))[0] == pytest.approx(answer["outputs"], abs=1e-3)
    assert answer["nearest"][0]["label"] == "circle"


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("model=nothing", 404, "no model 'nothing'"),
        ("model=../base", 422, "cannot be a name"),
        ("model=print", 422, "reading pages"),
        ("top=0", 422, "top"),
        ("method=magic", 422, "method"),
        ("only=star", 422, "no label 'star'"),
    ],
)
@pytest.mark.parametrize("path", ["/recognize", "/recognize/batch"])
def test_a_bad_option_is_named(server, path, query, status, cause):
    assert cause in problem(server.client.post(f"{path}?{query}", content=CIRCLE), status)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({}, "empty"),
        ({"content": b"plain text"}, "not a PNG"),
        ({"content": CIRCLE[:100]}, "cut short"),
        ({"files": {"image": CIRCLE}}, "field `file`"),
        ({"files": [("file", CIRCLE)] * 2}, "/recognize/batch"),
        ({"content": CIRCLE, "headers": {"Content-Type": "multipart/form-data"}}, "no boundary"),
        (
            {"content": b"--x\r\n", "headers": {"Content-Type": "multipart/form-data; boundary=x"}},
            "cut short",
        ),
    ],
)
def test_a_bad_body_is_named(server, request_, cause):
    assert cause in problem(server.client.post("/recognize", **request_), 422)


def test_a_batch_keeps_its_order_with_an_error_for_each_bad_item(server):
    inner = sketches.zipped({"z/ї.png": SQUARE, "z/.DS_Store": b"x", "a.png": CIRCLE})
    files = [("one.png", CIRCLE), ("notes.txt", b"x"), ("in.zip", inner), ("cut.zip", inner[:50])]
    results = batch(server, files).json()["results"]
    assert [(item["file"], item.get("label") or item["error"]["status"]) for item in results] == [
        ("one.png", "circle"),
        ("notes.txt", 422),
        ("z/ї.png", "square"),
        ("a.png", "circle"),
        ("cut.zip", 422),
    ]
    assert "zip is damaged" in problem(batch(server, files[-1:]), 422)


def test_pictures_sent_for_recognition_are_not_kept(server):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (1500, 1500), np.uint8))
    before = set(server.home.rglob("*"))
    for path in ("/", "/recognize", "/recognize/batch"):
        assert server.client.post(path, files={"file": sketches.saved(noise, "BMP")}).status_code == 200
    assert set(server.home.rglob("*")) <= before


def test_the_form_shows_a_problem_as_text(server):
    page = server.client.post("/", data={"only": "<b>x"}, files={"file": CIRCLE})
    assert page.status_code == 422
    assert "no label &#39;&lt;b&gt;x&#39;" in page.text


def test_an_unknown_route_is_a_problem_document(server):
    assert "/docs" in problem(server.client.get("/recognize"), 405)
    assert "/docs" in problem(server.client.get("/static/shell.html"), 404)
