import base64
import io
import json
import zipfile
from pathlib import Path

import pytest

from glyphann.lab.experiments import run
from glyphann.lab.plan import Choices, make_plan
from glyphann.lab.sheets import sheets
from serving import eventually

USUAL = {"experiment": "letters"}


def test_a_run_needs_no_token_stores_nothing_and_gives_the_commands_results(lab_server):
    events = [json.loads(line) for line in lab_server.client.post("/lab/runs", json=USUAL).iter_lines()]
    done = [event["done"] for event in events if event["event"] == "progress"]
    assert len(done) > 10
    assert done == sorted(done)
    assert events[-1]["csv"].encode() == sheets(run(make_plan("letters", Choices())))["results.csv"]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(events[-1]["zip"]))) as archive:
        assert {"report.html", "results.csv", "errors.png", "noisy.ann"} <= set(archive.namelist())
    assert not list(lab_server.home.iterdir())


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux")
def test_hanging_up_stops_the_run(lab_server):
    children = Path(f"/proc/{lab_server.process.pid}/task/{lab_server.process.pid}/children")
    long = {"experiment": "curriculum", "count": 36, "hidden": 200, "trials": 8000}
    with lab_server.client.stream("POST", "/lab/runs", json=long) as response:
        lines = response.iter_lines()
        assert "Training" in next(lines)
        assert children.read_text()
        assert lab_server.client.get("/health").is_success
    eventually(lambda: not children.read_text(), 10)


@pytest.mark.parametrize(
    ("order", "status", "words"),
    [
        ({"experiment": "other"}, 422, "experiment"),
        ({"trails": 5}, 422, "trails"),
        ({"hidden": 10**30}, 413, "from 1 to 256"),
        ({"seed": 2**64}, 422, "seed"),
        ({"start": "\ud800"}, 422, "UTF-8"),
        ({"letters": "AB" * 100_000}, 422, "each named once"),
        ({"alphabet": "A\n#.\n\n\ud800\n.#"}, 422, "line 4"),
        ({"experiment": "curriculum", "count": 36, "hidden": 256}, 413, "500,000"),
        ({"experiment": "curriculum", "count": 36, "trials": 10_000}, 413, "20,000,000"),
    ],
)
def test_a_bad_order_is_refused_before_any_work(lab_server, order, status, words):
    headers = {"Content-Type": "application/json"}
    response = lab_server.client.post("/lab/runs", content=json.dumps(order), headers=headers)
    assert response.status_code == status
    assert words in response.json()["detail"]


def test_an_alphabet_file_is_checked(lab_server):
    good = lab_server.client.post("/lab/alphabet", content=b"A\n#.\n\nB\n.#\n")
    assert good.json() == {"names": ["A", "B"], "width": 2, "bitmaps": [[1, 0], [0, 1]]}
    bad = lab_server.client.post("/lab/alphabet", files={"file": ("mine.txt", b"A\n#.\n#\n")})
    assert bad.json()["detail"].startswith("mine.txt, line 3")
