"""The `serve` and `token` commands."""

import os
import stat
import subprocess
import sys

import sketches
from serving import PATIENCE, Server, eventually, problem, small_disk


def glyphann(*arguments, prefix=()):
    command = [*prefix, sys.executable, "-m", "glyphann", *arguments]
    env = os.environ | {"GLYPHANN_ADMIN_TOKEN": ""}
    return subprocess.run(command, capture_output=True, text=True, env=env, timeout=PATIENCE)


def refusal(done):
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_a_first_start_lays_out_the_home_and_keeps_the_token_secret(home):
    with Server(home, token="") as server:
        token = glyphann("token").stdout.strip()
        assert stat.S_IMODE((home / ".glyphann" / "token").stat().st_mode) == 0o600
        assert (home / "models" / "base.ann").is_file()
        assert sorted(path.name for path in home.glob("teach/base/*")) == ["circle", "square", "triangle"]
        problem(server.client.get("/admin/models", headers={"Authorization": "Bearer"}), 401)
        server.admin.headers["Authorization"] = f"Bearer {token}"
        job = server.admin.post("/admin/retrain?effort=100").json()
        eventually(
            lambda: (
                server.admin.get(f"/admin/jobs/{job['id']}").json()["stage"] not in ("Waiting", "Starting")
            )
        )
        assert server.stop() == 0
        assert token not in server.log
        assert "Traceback" not in server.log


def test_a_busy_port_gets_one_line(server, home):
    assert "already in use. Choose another --port" in refusal(glyphann("serve", "--port", str(server.port)))


def test_a_home_that_cannot_be_written_gets_one_line(home):
    with small_disk(home, "ro") as (inside, _):
        assert "serve with --read-only" in refusal(glyphann("serve", "--port", "0", prefix=inside))


def test_a_read_only_server_has_no_admin_and_writes_nothing(home):
    with Server(home, "--read-only") as server:
        assert server.recognize(sketches.png("circle"))["label"] == "circle"
        assert "read-only" in problem(server.admin.post("/admin/retrain"), 404)
        problem(server.client.get("/teach"), 404)
        page = server.client.post("/", files={"file": sketches.png("circle")}).text
        assert ">circle<" in page
        assert "Teach" not in page
        assert "/admin" not in "".join(server.client.get("/openapi.json").json()["paths"])
    assert not any(home.iterdir())


def test_a_worker_starts_without_the_heavy_libraries():
    code = "import sys, glyphann.web.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fastapi" in modules
    assert not {"scipy", "matplotlib", "pypdfium2"}.intersection(modules)
