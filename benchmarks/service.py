"""The service beside a bare FastAPI one that only resizes and multiplies. Needs Linux, wrk and two cores.

    python benchmarks/service.py speed     pictures a second, against the plain service
    python benchmarks/service.py latency   small requests' p99 while heavy work is under way
    python benchmarks/service.py memory    idle, after 100,000 requests, and under many large pictures
    python benchmarks/service.py samples   the admin routes and the contact sheet, up to 20,000 samples

One worker with default settings is pinned to one core, and the clients to another.
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import printed
import scenes
import sketches
from serving import Server, browser_page, chromium, eventually

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
PINNED = ("taskset", "-c", str(SERVER_CORE))
SHAPES = ("circle", "square", "triangle")
BOUNDARY = "------------------------d74496d66958873e"
WRK_SCRIPT = """
local requests, turn = {}, 0
function init(args)
  for _, path in ipairs(args) do
    local type = {["Content-Type"] = "multipart/form-data; boundary=%s"}
    local file = io.open(path, "rb")
    table.insert(requests, wrk.format("POST", nil, type, file:read("*a")))
    file:close()
  end
end
function request()
  turn = turn %% #requests + 1
  return requests[turn]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format("[%%d, %%d, %%d, %%d]", summary.requests, summary.duration, latency:percentile(99),
                      e.connect + e.read + e.write + e.status + e.timeout))
end
"""


def drawing(number, side):
    return sketches.image(SHAPES[number % 3], number, 4 * side).reduce(4)


def pngs(side, count=100):
    return [sketches.saved(drawing(number, side)) for number in range(count)]


def photos(count=3):
    rng = np.random.default_rng(0)
    return [scenes.shadow(255 - np.asarray(drawing(number, 200)), rng) for number in range(count)]


def multipart(files):
    headers = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
    parts = [("file", (f"{number}.png", data)) for number, data in enumerate(files)]
    return httpx.Request("POST", "/", files=parts, headers=headers).read()


def wrk(url, bodies, seconds, connections=4):
    """Requests answered, requests a second, and the 99th percentile in milliseconds."""
    with tempfile.TemporaryDirectory() as scratch:
        files = {str(number): body for number, body in enumerate(bodies)}
        sketches.write(Path(scratch), files | {"post.lua": (WRK_SCRIPT % BOUNDARY).encode()})
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", "post.lua"]
        output = subprocess.check_output(["wrk", *options, url, "--", *files], cwd=scratch, text=True)
    count, microseconds, p99, errors = json.loads(output.splitlines()[-1])
    assert not errors, output
    return count, count / microseconds * 1e6, p99 / 1000


@contextmanager
def plain_service(peers):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [*PINNED, sys.executable, "-B", "-m", "uvicorn", "plain_service:app", "--port", str(port)]
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(command, cwd=peers, stdout=log, stderr=log)
        try:
            eventually(lambda: "running on" in Path(log.name).read_text())
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
            process.wait()


def speed(server, options):
    small, medium = pngs(70), pngs(256)
    cases = [
        (f"{side} px PNG", files, n, 1) for side, files in ((70, small), (256, medium)) for n in (1, 4, 16)
    ]
    large = photos()
    cases += [("12-megapixel JPEG", large, n, 3) for n in (1, 4)]  # longer, so that a cut-off end counts less
    print(f"{'Pictures a second':20} clients {'plain':>8} {'Glyphann':>9}  ratio")

    def show(name, clients, theirs, ours):
        print(f"{name:20} {clients:7} {theirs:8.1f} {ours:9.1f}  {ours / theirs:.2f}")

    with plain_service(options.peers) as plain:
        urls, plain_best = (f"{plain}/recognize", f"{server.url}/recognize"), 0
        for url in urls:
            wrk(url, [multipart(small[:1])], 1)
        for name, files, clients, length in cases:
            bodies, rates = [multipart([file]) for file in files], []
            for url in urls:
                rates.append(wrk(url, bodies, options.seconds * length, clients)[1])
                httpx.post(url, files={"file": files[0]}).raise_for_status()  # waits out what wrk left
            show(name, clients, *rates)
            plain_best = max(plain_best, rates[0])
    batches = wrk(f"{server.url}/recognize/batch", [multipart(small)], options.seconds, 2)[1]
    show("batch of 100, 70 px", 2, plain_best, len(small) * batches)


@contextmanager
def repeating(work, clients):
    stop = threading.Event()

    def repeat():
        while not stop.is_set():
            work()

    with ThreadPoolExecutor(clients) as pool:
        running = [pool.submit(repeat) for _ in range(clients)]
        try:
            yield
        finally:
            stop.set()
    for client in running:
        client.result()


def latency(server, options):
    small, [photo], page = pngs(70), photos(1), sketches.saved(printed.printed_page(lines=40, width=1800)[0])

    def posting(path, files):
        return lambda: server.client.post(path, files=[("file", file) for file in files]).raise_for_status()

    loads = {
        "nothing else": (lambda: time.sleep(0.1), 1),
        "a retrain": (lambda: server.finish(server.admin.post("/admin/retrain")), 1),
        "page reads": (posting("/read", [page]), 2),
        "12-megapixel photos": (posting("/recognize", [photo]), 4),
        "batches of 1,000": (posting("/recognize/batch", small * 10), 2),
        "uploads of photos": (
            lambda: server.admin.post("/admin/samples?model=new&label=a", content=photo).raise_for_status(),
            2,
        ),
    }
    bodies = [multipart([file]) for file in small]
    for path, picture in (("/recognize", small[0]), ("/read", page)):  # so that the models are loaded
        posting(path, [picture])()
    print(f"{'70 px PNGs, 2 clients, beside':30} a second  p99, ms")
    for name, (work, clients) in loads.items():
        with repeating(work, clients):
            _, rate, p99 = wrk(f"{server.url}/recognize", bodies, 2 * options.seconds, connections=2)
        print(f"{name:30} {rate:8.0f} {p99:8.1f}")


def memory(server, options):
    def show(name, field="VmRSS"):
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        print(f"{name:70} {int(status.partition(f'{field}:')[2].split()[0]) / 1024:5.0f} MB")

    server.client.get("/")
    show("idle")
    bodies, total = [multipart([file]) for file in pngs(70)], 0
    for goal in (1, 100_000):
        while total < goal:
            total += wrk(f"{server.url}/recognize", bodies, options.seconds)[0]
        show(f"after {total:,} requests")
    noise = np.random.default_rng(0).integers(0, 256, (4000, 4000, 3), np.uint8)
    floods = {
        "48 MB BMP": (40, sketches.saved(Image.fromarray(noise), "BMP")),
        "200-megapixel RGBA PNG": (3, sketches.saved(Image.new("RGBA", (14_100, 14_100)), compress_level=1)),
    }
    for name, (count, picture) in floods.items():
        with ThreadPoolExecutor(count) as pool:
            sent = [pool.submit(server.client.post, "/recognize", content=picture) for _ in range(count)]
        statuses = Counter(future.result().status_code for future in sent)
        show(f"peak, with {count} of a {name} at once: {dict(statuses)}", "VmHWM")
    time.sleep(3)
    show("3 s later")


def samples(server, options):
    def timed(name, work):
        start = time.perf_counter()
        result = work()
        print(f"  {name:44} {time.perf_counter() - start:6.2f} s")
        return result

    def call(name, method, path, **request):
        request.setdefault("params", {"model": f"m{count}"})
        return timed(name, lambda: server.admin.request(method, path, **request).raise_for_status())

    def flag_all():
        while server.admin.get(f"/admin/samples/flags?model=m{count}").json()["pending"]:
            pass

    def open_sheet():
        page.goto(f"{server.url}/teach#model=m{count}")
        page.locator(".tile img[src]").nth(11).wait_for()

    for count in (2_000, 20_000):
        print(f"{count:,} samples")
        archive = sketches.zipped({f"{n % 10}/{n}.png": sketches.png(SHAPES[n % 3], n) for n in range(count)})
        added = call("add a zip", "POST", "/admin/samples", content=archive).json()["samples"]
        timed("flag them, the first time", flag_all)
        call("list", "GET", "/admin/samples")
        with chromium() as browser, browser_page(browser) as page:
            page.goto(server.link(""))
            timed("show the contact sheet in Chromium", open_sheet)
        timed("flag them again", flag_all)
        bundle = call("export", "GET", "/admin/export").content
        call("import", "POST", "/admin/import", content=bundle, params={"model": f"copy{count}"})
        files = [sample["file"] for sample in added]
        deletion = call("delete all", "POST", "/admin/samples/delete", json={"files": files}).json()
        call("restore all", "POST", f"/admin/trash/{deletion['id']}/restore")


def main():
    trials = {"speed": speed, "latency": latency, "memory": memory, "samples": samples}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--seconds", type=int, default=2, help="for each run of wrk")
    parser.add_argument(
        "--peers", type=Path, default=Path(__file__).resolve().parents[2] / "shared" / "peers"
    )
    options = parser.parse_args()
    os.sched_setaffinity(0, {CLIENT_CORE})
    with tempfile.TemporaryDirectory() as home, Server(home, prefix=PINNED) as server:
        print("Engine:", server.client.get("/health").json()["engine"])
        trials[options.trial](server, options)


if __name__ == "__main__":
    main()
