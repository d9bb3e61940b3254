"""Test error of `glyphann train` with no options, as the mean of three seeds, beside the peers'.

The peers' errors are those published with the data. With --cnn, a Python that has PyTorch, the CNN is also
trained here, to compare CPU time. PyTorch is needed for nothing else.
"""

import json
import re

import numpy as np

from glyphann import Recognizer
from measuring import answers, arguments, glyphann, labelled, run, scratch_home

SETS = {"hds5": "hds"} | {name: name for name in ("korean5", "latin", "cyrillic", "meter", "usps", "mnist")}
PEERS = ("article", "svc", "transfer", "cnn")
BINS = 15


def published(data, name):
    """The peers' columns in the data's README."""
    row = re.search(rf"^\| {name}\b[^|]*\|[^|]*\|(.*)", (data / "README.md").read_text(), re.MULTILINE)
    return [cell.strip() or "-" for cell in row[1].split("|")[: len(PEERS)]]


def calibration_error(confidences, right):
    bins = np.minimum((confidences * BINS).astype(int), BINS - 1)
    return np.abs(np.bincount(bins, confidences - right)).sum() / len(right)


def trial(train, test, seed):
    cost = glyphann("train", train, "--model", "trial", "--seed", seed, "--json")
    recognizer = Recognizer("trial")
    given = answers(recognizer, test)
    right = np.array([answer.label == label for answer, (label, _) in zip(given, test, strict=True)])
    ece = calibration_error(np.array([answer.confidence for answer in given]), right)
    held_out = json.loads(cost.output)["held_out"]["error"]
    known = np.mean([answer.known for answer in given])
    return recognizer.framing, (1 - right.mean(), held_out, ece, known, cost.cpu_seconds, cost.megabytes)


def main():
    parser = arguments(__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cnn", metavar="PYTHON")
    options = parser.parse_args()
    print(
        f"{'':9}", *(f"{peer:>8}" for peer in PEERS), "    ours  held out    ECE  known  CPU s    MB  framing"
    )
    for name in options.sets:
        train, test = options.data / f"{name}-train.zip", options.data / f"{SETS[name]}-test.zip"
        with scratch_home():
            trials = [trial(train, labelled(test), seed) for seed in range(options.seeds)]
        error, held_out, ece, known, seconds, memory = np.mean([figures for _, figures in trials], axis=0)
        print(
            f"{name:9}",
            *(f"{cell:>8}" for cell in published(options.data, name)),
            f"{100 * error:8.2f} {100 * held_out:9.2f} {ece:6.3f} {known:6.1%} {seconds:6.1f} {memory:5.0f} ",
            ", ".join(sorted({framing for framing, _ in trials})),
            flush=True,
        )
        if options.cnn:
            peer = run(options.cnn, options.data.parent / "peers" / "classifiers.py", "cnn", train, test)
            ratio = peer.cpu_seconds / seconds
            print(f"  {peer.output.strip()}; {peer.cpu_seconds:.1f} s in all, {ratio:.1f} times ours")


if __name__ == "__main__":
    main()
