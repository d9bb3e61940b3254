"""A real server in a process group of its own, and a real browser."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import sync_playwright

TOKEN = "token-of-the-tests"
PATIENCE = 60  # seconds; only a hang ever takes this long
WITH_LIMITS = "from glyphann import __main__, limits; vars(limits).update({}); __main__.main()"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def eventually(condition, seconds=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return value


class Server:
    """`glyphann serve` on a free port. `client` has no token, and `admin` has it.

    `limits` are lower values for names in `glyphann.limits`.
    """

    def __init__(self, home, *options, port=0, token=TOKEN, env=None, prefix=(), limits=None):
        self.home, self.token, self.port = Path(home), token, port
        program = ["-c", WITH_LIMITS.format(limits)] if limits else ["-m", "glyphann"]
        self._command = [*prefix, sys.executable, *program, "serve", *options]
        self._env = os.environ | {"GLYPHANN_HOME": str(home), "GLYPHANN_ADMIN_TOKEN": token} | (env or {})

    def __enter__(self):
        self._scratch = tempfile.TemporaryDirectory()
        self._log = Path(self._scratch.name) / "server.log"
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.kill()
        self._scratch.cleanup()

    def start(self):
        """After `kill` or `stop`, it comes back on the same port."""
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                env=self._env | {"TMPDIR": self._scratch.name},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.client, self.admin = httpx.Client(timeout=PATIENCE), httpx.Client(timeout=PATIENCE)
        self.port = int(eventually(self._announced)[1])
        self.url = self.client.base_url = self.admin.base_url = f"http://127.0.0.1:{self.port}"
        self.admin.headers["Authorization"] = f"Bearer {self.token}"
        self.client.get("/health")

    def _announced(self):
        assert self.process.poll() is None, self.log
        return re.search(r"http://127\.0\.0\.1:(\d+)\n", self.log)

    def stop(self):
        """As Ctrl-C does."""
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE)

    def kill(self):
        """kill -9 of the whole process group."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.client.close()
        self.admin.close()

    @property
    def log(self):
        return self._log.read_text()

    def link(self, page="teach"):
        """The address that opens a page signed in."""
        return f"{self.url}/{page}#token={self.token}"

    def finish(self, response):
        """The job that a 202 started, once it has ended."""
        assert response.status_code == 202, response.text
        return self.ended(response.json()["id"])

    def ended(self, id):
        def over():
            job = self.admin.get(f"/admin/jobs/{id}").json()
            return job["state"] not in ("queued", "running") and job

        return eventually(over)

    def add(self, model, files):
        """Store samples, given by their paths in class folders."""
        parts = [("file", item) for item in files.items()]
        response = self.admin.post("/admin/samples", params={"model": model}, files=parts)
        assert response.status_code == 201, response.text
        return response.json()

    def train(self, model, **settings):
        """The report of a short training."""
        query = {"model": model, "effort": 0.1} | settings
        job = self.finish(self.admin.post("/admin/retrain", params=query))
        assert job["state"] == "done", job["error"]
        return job["report"]

    def recognize(self, picture, **query):
        response = self.client.post("/recognize", params=query, files={"file": picture})
        assert response.status_code == 200, response.text
        return response.json()


def problem(response, status):
    """The detail of a problem document with that status."""
    assert response.status_code == status, response.text
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]


@contextmanager
def small_disk(folder, options):
    """Mounts a tmpfs over `folder`, in a namespace of its own.

    Gives the prefix of a command that sees it there, and the path by which this process does.
    """
    script = 'mount -t tmpfs -o "$0" tmpfs "$1" && echo mounted && cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, options, folder]
    if not shutil.which("unshare"):
        pytest.skip("needs unshare")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs user namespaces")
        inside = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield inside, Path(f"/proc/{holder.pid}/root{folder}")


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[*QUIET, *flags])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def browser_page(browser, **context_options):
    """A page in a new profile. A script error or a breach of the content policy fails the test."""
    errors = []
    with browser.new_context(**context_options) as context:
        context.set_default_timeout(PATIENCE * 1000 / 2)
        context.on("weberror", lambda event: errors.append(event.error.stack))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
        )
        try:
            yield context.new_page()
        finally:
            assert not errors
