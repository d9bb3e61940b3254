import json
import subprocess

import sketches
from serving import Server, eventually


def test_the_whole_story(server, tmp_path):
    sketches.write(tmp_path, sketches.class_files(count=8))
    held_out = sketches.class_files(count=5, start=50)
    sketches.write(tmp_path, {"star.png": sketches.png("star"), "test.zip": sketches.zipped(held_out)})

    def curl(path, *options, to=server):
        command = ["curl", "-sS", "--fail-with-body", "--noproxy", "*", "--oauth2-bearer", to.token]
        done = subprocess.run([*command, *options, to.url + path], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout or "null")

    def report_of(job):
        eventually(lambda: curl(f"/admin/jobs/{job['id']}")["state"] not in ("queued", "running"))
        ended = curl(f"/admin/jobs/{job['id']}")
        assert ended["state"] == "done", ended["error"]
        return ended["report"]

    def answers(to=server):
        files = ["-F", "file=@star.png", "-F", "file=@test.zip"]
        return curl("/recognize/batch?model=marks", *files, to=to)["results"]

    curl("/admin/models/marks", "-X", "POST")
    for shape in sketches.SHAPES:
        curl(f"/admin/classes?model=marks&label={shape}", "-X", "POST")
        files = [f"-Ffile=@{path};filename=image.jpg" for path in (tmp_path / shape).iterdir()]
        assert len(curl(f"/admin/samples?model=marks&label={shape}", *files)["samples"]) == 8
    first = report_of(curl("/admin/retrain?model=marks&effort=0.2", "-X", "POST"))
    assert first["samples"] == dict.fromkeys(sketches.SHAPES, 8)
    assert first["held_out"]["total"] == 24
    star, *others = before = answers()
    assert star["label"] in sketches.SHAPES
    assert [answer["label"] for answer in others] == [name.split("/")[0] for name in held_out]

    second = report_of(curl("/admin/corrections?model=marks&label=star", "--data-binary", "@star.png"))
    assert [answer["label"] for answer in answers()] == ["star", *(answer["label"] for answer in others)]
    listed = curl("/admin/versions?model=marks")["versions"]
    assert [version["version"] for version in listed] == [second["version"], first["version"]]
    compared = curl(f"/admin/compare?model=marks&first={first['version']}&second={second['version']}")
    assert [sample["answers"] for sample in compared["differences"]] == [[star["label"], "star"]]

    curl(f"/admin/rollback?model=marks&version={first['version']}", "-X", "POST")
    assert answers() == before

    curl("/admin/export?model=marks", "-o", "marks.zip")
    with Server(tmp_path / "empty") as other:
        assert curl("/admin/import", "-F", "file=@marks.zip", to=other)["name"] == "marks"
        assert answers(other) == before
        assert curl("/admin/samples?model=marks", to=other) == curl("/admin/samples?model=marks")
