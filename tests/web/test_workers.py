"""Two workers of one server."""

import os
import re
import signal
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

import sketches
from serving import PATIENCE, Server, eventually

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="needs Linux")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), "--workers", "2") as server:
        yield server


@pytest.fixture
def ask_each(server):
    """Sends a request to each worker in turn, while the other one is stopped."""
    pid = server.process.pid
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    workers = [
        int(child) for child in children if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes()
    ]
    assert len(workers) == 2

    def ask(method, path, **options):
        for other in workers:
            with ExitStack() as stack:
                os.kill(other, signal.SIGSTOP)
                stack.callback(os.kill, other, signal.SIGCONT)
                eventually(lambda other=other: ") T " in Path(f"/proc/{other}/stat").read_text())
                headers = server.admin.headers
                response = httpx.request(
                    method, server.url + path, headers=headers, timeout=PATIENCE, **options
                )
            yield response

    return ask


def test_every_worker_answers_from_the_new_version_at_once(server, ask_each):
    def answers():
        responses = ask_each("POST", "/recognize?model=pair", content=sketches.png("triangle", 50))
        return [(r.json()["model"]["version"], r.json()["label"] == "triangle") for r in responses]

    server.add("pair", sketches.class_files(("circle", "cross")))
    first = server.train("pair")["version"]
    assert answers() == [(first, False)] * 2
    server.add("pair", sketches.class_files(("triangle",)))
    second = server.train("pair")["version"]
    assert answers() == [(second, True)] * 2
    server.admin.post("/admin/rollback", params={"model": "pair", "version": first})
    assert answers() == [(first, False)] * 2


def test_retrains_take_turns_and_any_worker_reports_and_cancels_them(server, ask_each):
    def state(job):
        return {response.json()["state"] for response in ask_each("GET", f"/admin/jobs/{job.json()['id']}")}

    server.add("turns", sketches.class_files(("circle", "cross")))
    long = next(ask_each("POST", "/admin/retrain?model=turns&effort=100"))
    eventually(
        lambda: (
            server.admin.get(f"/admin/jobs/{long.json()['id']}").json()["stage"]
            not in ("Waiting", "Starting")
        )
    )
    short, same = ask_each("POST", "/admin/retrain?model=turns&effort=0.05")
    assert short.json()["id"] == same.json()["id"]
    assert (state(long), state(short)) == ({"running"}, {"queued"})
    server.add("turns", sketches.class_files(("star",)))
    assert server.recognize(sketches.png("circle"))["label"] == "circle"

    cancelling = ask_each("POST", f"/admin/jobs/{long.json()['id']}/cancel")
    assert [response.status_code for response in cancelling] == [202, 202]
    assert server.finish(long)["state"] == "cancelled"
    assert server.finish(short)["report"]["samples"] == {"circle": 6, "cross": 6, "star": 6}


def test_metrics_are_summed_over_the_workers(server, ask_each):
    def counts():
        line = r'glyphann_requests_total\{method="POST",route="/recognize",status="422"\} (\S+)'
        return [re.findall(line, response.text) for response in ask_each("GET", "/metrics")]

    assert [response.status_code for response in ask_each("POST", "/recognize")] == [422, 422]
    eventually(lambda: counts() == [["2.0"], ["2.0"]])
