"""Fuzz the .ann parser, and run all that it accepts through libfann. Needs `pip install atheris`.

python scripts/fuzz_ann.py -max_total_time=180
"""

import sys
import tempfile
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["glyphann"]):
    from glyphann.errors import DamagedModel
    from glyphann.network.ann import parse_ann
    from glyphann.network.libfann import runner
    from glyphann.network.model import Model, Origin, parse_model
    from glyphann.training.fit import random_weights


def attempt(data: bytes) -> None:
    try:
        network = parse_ann(data)
        if not np.isfinite(runner(network)(np.ones(network.sizes[0]))).all():
            raise AssertionError("An accepted network gave an output that is not finite.")
        parse_model(data)
    except DamagedModel:
        pass


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        network = random_weights(2, 2, 2, np.random.default_rng(0)).network()
        (Path(corpus) / "seed").write_bytes(Model(network, "marks", ("a", "b"), Origin(), {}).data)
        atheris.Setup([*sys.argv, corpus], attempt)
        atheris.Fuzz()
