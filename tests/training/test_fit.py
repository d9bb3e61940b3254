from dataclasses import astuple
from itertools import repeat

import numpy as np
import pytest

from glyphann.errors import BadInput
from glyphann.network.layers import Relu, softmax
from glyphann.training.calibration import calibrate
from glyphann.training.fit import Schedule, fit, gradients, random_weights, targets


def problem():
    rng = np.random.default_rng(0)
    return random_weights(5, 4, 3, rng), rng.random((8, 5), np.float32), targets(rng.integers(3, size=8), 3)


@pytest.mark.parametrize("margin", [0, 3])
def test_gradients_match_finite_differences(margin):
    weights, values, wanted = problem()
    arrays = [array.astype(float) for array in astuple(weights)]

    def loss():
        return -(wanted * np.log(gradients(Relu(*arrays), values, wanted, margin)[1])).sum() / len(values)

    for array, slope in zip(arrays, gradients(Relu(*arrays), values, wanted, margin)[0], strict=True):
        for place in np.ndindex(array.shape):
            before = loss()
            array[place] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(slope[place], abs=1e-5)


def test_the_first_update_moves_each_weight_by_the_rate_against_its_slope():
    weights, values, wanted = problem()
    slope = gradients(weights, values, wanted)[0][3]
    moved = fit(weights, repeat((values, wanted)), Schedule(1, rate=0.01, decay=0))
    assert moved.output_bias == pytest.approx(-0.01 * np.sign(slope), abs=1e-6)


def test_a_rate_that_runs_away_is_named():
    weights, values, wanted = problem()
    with pytest.raises(BadInput, match="learning rate"):
        fit(weights, repeat((values, wanted)), Schedule(200, rate=1e4))


def test_calibration_finds_the_temperature_that_made_the_labels():
    rng = np.random.default_rng(0)
    outputs = rng.normal(0, 4, (5000, 5))
    classes = (softmax(outputs / 2).cumsum(axis=1) < rng.random((len(outputs), 1))).sum(axis=1)
    familiarities = rng.normal(0, 5, len(outputs))
    calibration = calibrate(outputs, familiarities, classes)
    assert calibration.temperature == pytest.approx(2, rel=0.12)
    assert 0.01 < (familiarities < calibration.least_familiarity).mean() < 0.03
