"""Finding what is wrong with a model's samples: blanks, duplicates, conflicts and tiny classes."""

import os
import time
from collections import Counter, defaultdict
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from glyphann.errors import Conflict, GlyphannError
from glyphann.home import locks
from glyphann.home.history import state_folder
from glyphann.home.layout import Home
from glyphann.home.records import read_record, write_record
from glyphann.home.samples import Sample, class_folders, list_samples
from glyphann.imaging.framing import Framing
from glyphann.imaging.sight import Scene

Flag = Literal["unreadable", "blank", "conflict", "duplicate"]
TINY_CLASS = 5  # with fewer samples, a class is rarely learned well
TURN_SECONDS = 1.0  # of looking at new samples, in one call


@dataclass(frozen=True)
class Flagged(Sample):
    flag: Flag


@dataclass(frozen=True)
class Inspection:
    flagged: list[Flagged]  # the copies of one picture stand together
    tiny_classes: list[str]
    pending: int  # samples that have not been looked at yet


# Kept by file and stamp: the picture's fingerprint (None if it is unreadable), and whether it is blank.
Seen = tuple[str | None, bool]


def inspect(home: Home, name: str, framing: Framing) -> Inspection:
    """What is known so far. Each call looks at more of the new samples, until none is `pending`."""
    samples = list_samples(home, name)
    seen = _look(home, name, samples, framing)
    flagged: list[Flagged] = []
    copies = defaultdict(list)
    for sample, (fingerprint, blank) in seen.items():
        if fingerprint is None or blank:
            flagged.append(Flagged(sample.file, sample.label, "blank" if blank else "unreadable"))
        else:
            copies[fingerprint].append(sample)
    for group in copies.values():
        if len({sample.label for sample in group}) > 1:
            flagged += [Flagged(sample.file, sample.label, "conflict") for sample in group]
        else:  # the first is not flagged, so deleting all duplicates keeps one of each
            flagged += [Flagged(sample.file, sample.label, "duplicate") for sample in group[1:]]
    counts = Counter(sample.label for sample in samples)
    tiny = [label for label in class_folders(home, name) if counts[label] < TINY_CLASS]
    return Inspection(flagged, tiny, len(samples) - len(seen))


def _look(home: Home, name: str, samples: list[Sample], framing: Framing) -> dict[Sample, Seen]:
    root, path = str(home.samples_folder(name)), state_folder(home, name) / "inspection.json"
    before: dict[str, Seen] = {}
    with suppress(Conflict):  # it only saves time, so a damaged one is made again
        before = read_record(path, dict[str, Seen]) or {}
    keys = {sample: f"{sample.file} {_stamp(f'{root}/{sample.file}')} {framing}" for sample in samples}
    after = {key: before[key] for key in keys.values() if key in before}
    deadline = time.monotonic() + TURN_SECONDS
    for sample, key in keys.items():
        if key not in after and time.monotonic() < deadline:
            after[key] = _see(Path(root, sample.file), framing)
    if after.keys() != before.keys():
        # A full disk matters only if the next call must go on from here.
        with suppress(OSError) if len(after) == len(keys) else nullcontext(), locks.editing(home, name):
            if home.samples_folder(name).is_dir():  # and not renamed or deleted meanwhile
                write_record(path, after)
    return {sample: after[key] for sample, key in keys.items() if key in after}


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116 - making 20,000 Paths costs more than the calls
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _see(path: Path, framing: Framing) -> Seen:
    try:
        scene = Scene(path)
        return scene.fingerprint, scene.sight(framing) is None
    except (GlyphannError, OSError):
        return None, False
