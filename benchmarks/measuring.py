"""What the benchmarks of single marks share: the data, a scratch home, and commands with their cost."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from glyphann.imaging.sources import by_class, entries

ROOT = Path(__file__).parents[1]
sys.path += [str(ROOT / "tests"), str(ROOT / "scripts")]


@dataclass(frozen=True)
class Cost:
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float


def arguments(description):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    return parser


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLYPHANN_HOME"] = folder
        yield Path(folder)


def run(*command):
    """A whole command, start-up included."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, command))}")
    return Cost(output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def glyphann(*words):
    return run(sys.executable, "-m", "glyphann", *words)


def labelled(archive):
    """Each (label, entry) of a zip of class folders."""
    return by_class(entries(archive))[0]


def answers(recognizer, pairs):
    return [answer for _, answer in recognizer.recognize_files([entry for _, entry in pairs])]


def share(flags):
    flags = list(flags)
    return f"{sum(flags) / len(flags):7.2%} ({sum(flags)} of {len(flags)})"
