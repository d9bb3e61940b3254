import base64
import io
from urllib.parse import quote

import pytest
from PIL import Image

import sketches
from serving import problem

AWKWARD = ["../x", "<script>", "CON", "=1+1", "a", "A", "/", "ї", ".", "a,b", "100%", "%41"]


def test_awkward_labels_stay_text_from_upload_to_answer(server):
    shapes = list(sketches.STROKES)
    for number, label in enumerate(AWKWARD):
        files = [("file", sketches.png(shapes[number % 6], number + seed)) for seed in (0, 100)]
        response = server.admin.post("/admin/samples", params={"model": "odd", "label": label}, files=files)
        assert [sample["label"] for sample in response.json()["samples"]] == [label] * 2
    folders = [path.name.casefold() for path in (server.home / "teach" / "odd").iterdir()]
    assert len(set(folders)) == len(AWKWARD)
    assert not (server.home / "teach" / "x").exists()
    assert server.train("odd", effort=0.02)["samples"] == dict.fromkeys(AWKWARD, 2)

    bundle = server.admin.get("/admin/export?model=odd").content
    assert server.admin.post("/admin/import?model=odder", content=bundle).json()["samples"] == 24
    classes = server.admin.get("/admin/models/odder").json()["classes"]
    assert {found["label"]: found["samples"] for found in classes} == dict.fromkeys(AWKWARD, 2)
    picture = sketches.png("circle")
    assert [server.recognize(picture, model="odder", only=label)["label"] for label in AWKWARD] == AWKWARD
    page = server.client.post("/", data={"model": "odder", "only": "<script>"}, files={"file": picture}).text
    assert 'id="label">&lt;script&gt;<' in page
    assert "<script>" not in page


@pytest.mark.parametrize("label", ["", " ", "a\nb", "\0", "x" * 61])
def test_an_impossible_label_is_refused(server, label):
    response = server.admin.post("/admin/classes", params={"model": "refused", "label": label})
    assert "label" in problem(response, 422)


@pytest.mark.parametrize("name", ["../x", "<script>", "CON", "=1+1", "/", ".", "x" * 61])
def test_an_awkward_model_name_is_refused(server, name):
    response = server.admin.post("/admin/samples", params={"model": name, "label": "a"}, content=b"")
    assert "cannot be a name" in problem(response, 422)
    assert "cannot be a name" in problem(server.admin.post(f"/admin/models/{quote(name, safe='')}%20"), 422)


def test_a_model_name_may_be_cyrillic_but_not_differ_only_by_case(server):
    assert "Її" in server.admin.post("/admin/models/Її").json()["models"]
    assert "only by case" in problem(server.admin.post("/admin/models/її"), 409)
    assert "%D0%87%D1%97.zip" in server.admin.get("/admin/export?model=Її").headers["Content-Disposition"]


def test_a_zip_cannot_write_outside_the_model(server):
    archive = sketches.zipped({"a/1.png": sketches.png("circle"), "../../out/2.png": sketches.png("cross")})
    for path in ("/admin/samples?model=slip", "/admin/import?model=slip"):
        assert "outside the zip" in problem(server.admin.post(path, content=archive), 422)
    assert not list(server.home.parent.glob("**/out"))


def test_a_sheet_becomes_twenty_samples(server):
    sheet = sketches.sheet("star")
    boxes = server.admin.post("/admin/sheet", content=sheet).json()["boxes"]
    query = {"model": "stars", "label": "star", "crop": [",".join(map(str, box)) for box in boxes]}
    samples = server.admin.post("/admin/samples", params=query, content=sheet).json()["samples"]
    assert len({sample["file"] for sample in samples}) == 20
    shown = server.admin.get("/admin/samples/picture", params={"model": "stars"} | samples[0]).json()
    assert [shown["width"], shown["height"]] == boxes[0][2:]
    assert Image.open(io.BytesIO(base64.b64decode(shown["seen"].partition(",")[2]))).size == (16, 16)


@pytest.mark.parametrize("file", ["../base/circle", "a/../../../.glyphann/token", "/etc/hostname", "a/\0"])
def test_a_sample_is_looked_for_only_in_its_model(server, file):
    assert "no sample" in problem(server.admin.get("/admin/samples/picture", params={"file": file}), 404)
    assert "no sample" in problem(server.admin.post("/admin/samples/delete", json={"files": [file]}), 404)


def test_a_class_added_by_hand_is_learned_and_a_failed_retrain_changes_nothing(server):
    server.add("hand", sketches.class_files(("circle", "cross")))
    sketches.write(server.home / "teach" / "hand", sketches.class_files(("triangle",)))
    report = server.train("hand")
    answer = server.recognize(sketches.png("triangle", 50), model="hand")
    assert (answer["label"], answer["model"]["version"]) == ("triangle", report["version"])

    for label in ("circle", "cross"):
        server.admin.delete("/admin/classes", params={"model": "hand", "label": label})
    job = server.finish(server.admin.post("/admin/retrain?model=hand"))
    assert (job["state"], job["report"]) == ("failed", None)
    assert "needs two" in job["error"]
    assert job["error"] in server.admin.get(f"/admin/jobs/{job['id']}/log").text
    assert server.recognize(sketches.png("triangle", 50), model="hand") == answer


def test_a_correction_of_a_starter_keeps_what_it_knew(server):
    assert server.admin.post("/admin/models/numbers?copy=digits").status_code == 201
    star, ring = sketches.png("star"), sketches.png("circle")
    before = server.recognize(ring, model="numbers")["label"]
    job = server.finish(server.admin.post("/admin/corrections?model=numbers&label=star", content=star))
    assert job["state"] == "done", job["error"]
    assert [server.recognize(p, model="numbers")["label"] for p in (star, ring)] == ["star", before]
    assert server.recognize(star, model="digits")["label"] != "star"


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/admin/retrain?model=nothing", 404, "no model"),
        ("/admin/retrain?hidden=0", 422, "hidden"),
        ("/admin/retrain?model=print", 422, "reading pages"),
        ("/admin/corrections?label=a", 422, "blank"),
        ("/admin/samples?model=loose", 422, "no label is given"),
        ("/admin/samples?model=loose&label=a&crop=900,0,5,5", 422, "outside the picture"),
        ("/admin/rollback?version=0", 404, "no version"),
        ("/admin/import?model=junk", 422, "cannot be used"),
        ("/admin/jobs/0/cancel", 404, "no job"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(server, path, status, cause):
    assert cause in problem(server.admin.post(path, content=sketches.blank()), status)


def test_a_model_damaged_by_hand_goes_on_answering_and_can_be_rolled_back(server):
    server.admin.post("/admin/models/torn?copy=base")
    answer, path = server.recognize(sketches.png("circle"), model="torn"), server.home / "models" / "torn.ann"
    whole = path.read_bytes()
    path.write_bytes(whole[:1000])
    assert server.recognize(sketches.png("circle"), model="torn") == answer
    server.admin.post("/admin/rollback", params={"model": "torn", "version": answer["model"]["version"]})
    assert server.admin.get("/admin/download?model=torn").content == path.read_bytes() == whole
