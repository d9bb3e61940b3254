"""kill -9 and a full disk, with real processes."""

import itertools
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

import sketches
from serving import Server, eventually, problem, small_disk

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="needs Linux")


def trainers(home):
    """The live processes that were given this home."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path.parent.name] * (os.fsencode(home) in path.read_bytes().split(b"\0"))
    return found


def assert_whole(server, model, stored):
    """All that was stored is there, and nothing that is listed is half written."""
    listed = server.admin.get("/admin/samples", params={"model": model}).json()["samples"]
    assert stored <= {sample["file"] for sample in listed}

    def inspected():
        found = server.admin.get("/admin/samples/flags", params={"model": model}).json()
        return not found["pending"] and found

    assert eventually(inspected)["flagged"] == []
    assert {job["state"] for job in server.admin.get("/admin/jobs").json()["jobs"]}.isdisjoint(
        {"running", "queued"}
    )
    versions = server.admin.get("/admin/versions", params={"model": model}).json()
    assert server.recognize(sketches.png("cross"), model=model)["model"]["version"] == versions["current"]
    for kept in versions["versions"]:
        assert server.admin.get(
            "/admin/download", params={"model": model, "version": kept["version"]}
        ).is_success


def test_kill_9_at_any_moment_loses_nothing(home):
    seeds, stored, rollbacks = itertools.count(100), set(), []

    def upload(server):
        added = server.add("kept", {f"cross/{n}.png": sketches.png("cross", next(seeds)) for n in range(3)})
        stored.update(sample["file"] for sample in added["samples"])

    def swap(server):
        query = {"model": "kept", "version": versions[len(rollbacks) % 2]}
        rollbacks.append(server.admin.post("/admin/rollback", params=query).raise_for_status())

    def until_killed(work, server):
        with suppress(httpx.TransportError):
            while True:
                work(server)

    with Server(home) as server, ThreadPoolExecutor(3) as pool:
        server.add("kept", sketches.class_files())
        versions = [server.train("kept", seed=seed, effort=0.05)["version"] for seed in (0, 1)]
        for more in (1, 3, 6):
            job = server.admin.post("/admin/retrain?model=kept&effort=100").json()
            server.admin.post("/admin/retrain?model=kept&effort=99")
            eventually(lambda: trainers(home))
            busy = [pool.submit(until_killed, work, server) for work in (upload, upload, swap)]
            goal = len(stored) + more, len(rollbacks) + more
            eventually(lambda goal=goal: len(stored) >= goal[0] and len(rollbacks) >= goal[1])
            os.killpg(server.process.pid, signal.SIGKILL)
            for client in busy:
                client.result()
            server.kill()
            eventually(lambda: not trainers(home))
            server.start()
            assert_whole(server, "kept", stored)
            assert "server stopped" in server.admin.get(f"/admin/jobs/{job['id']}").json()["error"]
            assert not any((home / ".glyphann" / "staging").iterdir())
        assert server.train("kept", effort=0.05)["skipped"] == []


def test_a_trainer_ends_with_a_server_that_is_killed_alone(home):
    with Server(home) as server:
        server.admin.post("/admin/retrain?effort=100")
        eventually(lambda: trainers(home))
        server.process.kill()
        eventually(lambda: not trainers(home))


def test_a_full_disk_loses_nothing_and_the_server_recovers(home):
    with small_disk(home, "size=16m") as (inside, view), Server(home, prefix=inside) as server:
        stored = {sample["file"] for sample in server.add("kept", sketches.class_files())["samples"]}
        version = server.train("kept", effort=0.05)["version"]

        def fill(spare):
            disk = os.statvfs(view)
            with (view / "filler").open("ab") as filler:
                filler.write(bytes(disk.f_bavail * disk.f_frsize - spare))

        fill(spare=200_000)  # room for a job, and none for its model
        job = server.finish(server.admin.post("/admin/retrain?model=kept&seed=1"))
        assert job["state"] == "failed"
        assert "disk is full" in job["error"]
        for seed in itertools.count(100):
            response = server.admin.post(
                "/admin/samples?model=kept&label=cross", content=sketches.png("cross", seed)
            )
            if response.status_code != 201:
                break
            stored.add(response.json()["samples"][0]["file"])
        assert "disk is full" in problem(response, 507)
        fill(spare=0)
        problem(server.admin.post("/admin/retrain?model=kept"), 507)
        problem(server.admin.delete("/admin/classes?model=kept&label=cross"), 507)

        server.kill()
        server.start()
        assert_whole(server, "kept", stored)
        assert server.recognize(sketches.png("cross"), model="kept")["model"]["version"] == version
        (view / "filler").unlink()
        assert sum(server.train("kept")["samples"].values()) == len(stored)
