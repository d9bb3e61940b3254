"""The lab's claims over several seeds, and its speed at the usual size and at ten times it.

python benchmarks/lab.py claims [--seeds N]
python benchmarks/lab.py speed
python benchmarks/lab.py classroom
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from glyphann import shipped
from glyphann.lab.experiments import run
from glyphann.lab.plan import COURSES, Choices, make_plan
from glyphann.network import libfann

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from serving import Server, browser_page, chromium

# Each is the first series' error less the second's, in points.
GAPS = {
    "letters": [("clean", "noisy", 5)],
    "curriculum": [
        ("net0", "net3", 20),
        ("net0", "net3", 30),
        ("net5", "net3", 30),
        *(("fresh", "hamming", level) for level in (10, 20, 30)),
    ],
}
STUDENTS = 12


def claims(seeds):
    for engine in sorted({libfann.ENGINE, "numpy"}):
        libfann.ENGINE = engine
        print(f"{engine}, seeds 0 to {seeds - 1}: least, mean, most")
        for experiment, gaps in GAPS.items():
            runs = [run(make_plan(experiment, Choices(seed=seed))) for seed in range(seeds)]
            errors = [{key: score.error.value for key, score in results.scores.items()} for results in runs]
            for one, other, level in gaps:
                spread(f"{one} - {other} at {level}", [e[one, level] - e[other, level] for e in errors])
            for level in (0, 50) if experiment == "curriculum" else ():
                spread(f"any series at {level}", [e[key] for e in errors for key in e if key[1] == level])


def spread(name, values):
    print(f"  {name:24}{min(values):7.1f}{np.mean(values):7.1f}{max(values):7.1f}")


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def over_http(server, **order):
    assert b'"event":"done"' in server.client.post("/lab/runs", json=order, timeout=600).content


def in_the_page(page, server, experiment):
    page.goto(f"{server.url}/lab#{experiment}")
    page.get_by_label("Seed").fill("1")  # the server keeps the results of seed 0

    def work():
        page.click("#run")
        page.wait_for_selector("#report article")

    return seconds(work)


def speed(server):
    print(f"{'seconds':28}{'Python':>9}{'command':>9}{'HTTP':>9}{'page':>9}")
    with chromium() as browser, tempfile.TemporaryDirectory() as out:
        for experiment, course in COURSES.items():
            for trials in (course.trials, 10 * course.trials):
                command = [sys.executable, "-m", "glyphann", "lab", experiment, f"--trials={trials}"]
                times = [
                    seconds(partial(run, make_plan(experiment, Choices(trials=trials)))),
                    seconds(
                        partial(subprocess.run, [*command, "--out", out], check=True, capture_output=True)
                    ),
                    seconds(partial(over_http, server, experiment=experiment, trials=trials)),
                ]
                if trials == course.trials:
                    with browser_page(browser) as page:
                        times.append(in_the_page(page, server, experiment))
                print(f"{f'{experiment}, {trials:,} trials':28}" + "".join(f"{t:9.1f}" for t in times))


def classroom(server):
    """Students run `letters` at once, each with a seed of their own, while a client posts small pictures."""
    recognize = partial(server.client.post, "/recognize", content=shipped.starter_samples()[0].read_bytes())
    recognize().raise_for_status()
    start, waits = time.perf_counter(), []
    with ThreadPoolExecutor(STUDENTS) as students:
        runs = [students.submit(over_http, server, seed=seed) for seed in range(STUDENTS)]
        while not all(one.done() for one in runs):
            waits.append(1000 * seconds(recognize))
            time.sleep(0.01)
    for one in runs:
        one.result()
    print(f"{STUDENTS} students on {os.cpu_count()} cores: all done in {time.perf_counter() - start:.1f} s")
    print(f"/recognize meanwhile: median {np.median(waits):.1f} ms, p99 {np.percentile(waits, 99):.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["claims", "speed", "classroom"])
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    if options.what == "claims":
        claims(options.seeds)
    else:
        with tempfile.TemporaryDirectory() as home, Server(home, "--read-only") as server:
            {"speed": speed, "classroom": classroom}[options.what](server)


if __name__ == "__main__":
    main()
