import numpy as np
import pytest

from glyphann.lab import logistic
from glyphann.lab.noise import noisy_alphabets
from glyphann.lab.plan import Choices, make_plan
from glyphann.lab.rprop import NumpyRprop
from glyphann.lab.scoring import Score, credit, reliability
from glyphann.lab.series import Templates, Trained
from glyphann.network import libfann
from glyphann.network.activations import SIGMOID
from glyphann.network.layers import Layer, Network

LETTERS = make_plan("letters", Choices()).alphabet.inputs


def noisy(letters, kind, strength):
    return noisy_alphabets(letters, 300, kind, strength, np.random.default_rng(0))


def test_added_noise_inks_distinct_places_evenly_and_takes_no_ink_away():
    on_paper = noisy(np.zeros_like(LETTERS), "added", 5)
    assert (on_paper.sum(axis=2) == 5).all()
    assert on_paper.mean(axis=(0, 1)) == pytest.approx(np.full(35, 5 / 35), abs=0.03)
    assert (noisy(LETTERS, "added", 5) == np.maximum(LETTERS, on_paper)).all()


def test_flips_change_exactly_the_rounded_share_of_the_pixels():
    plan = make_plan("curriculum", Choices())
    letters = plan.alphabet.inputs
    for level, flips in {0: 0, 10: 6, 20: 13, 30: 19, 40: 25, 50: 32}.items():
        assert (np.abs(noisy(letters, "flipped", plan.strength(level)) - letters).sum(axis=2) == flips).all()


def test_gaussian_noise_is_as_strong_as_that_many_flips():
    assert ((noisy(LETTERS, "gaussian", 4) - LETTERS) ** 2).sum(axis=2).mean() == pytest.approx(4, rel=0.03)


def test_a_tie_between_templates_is_shared_among_them():
    templates = Templates(np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32))
    ranks, outputs = templates.answer(np.array([[1, 1, 0], [0, 1, 0], [1, 1, 0]], np.float32))
    assert credit(ranks).tolist() == [0.5, 1, 0]
    assert reliability(outputs) == pytest.approx([0, 2 / 3, 0])


def test_outputs_that_all_round_to_zero_still_have_a_winner():
    hidden = Layer(np.zeros((1, 1), np.float32), np.zeros(1, np.float32), SIGMOID, 0.5)
    last = Layer(np.zeros((1, 2), np.float32), np.array([-90, -80], np.float32), SIGMOID, 0.5)
    ranks, _ = Trained("saturated", Network((hidden, last)), "").answer(np.ones((2, 1)))
    assert credit(ranks).tolist() == [0, 1]


@pytest.mark.parametrize(("right", "interval"), [(90, (10, 5.523, 17.437)), (100, (0, 0, 3.699))])
def test_the_interval_is_wilsons(right, interval):
    error = Score(np.array([right]), np.zeros(1), 100, exact=False).error
    assert (error.value, error.low, error.high) == pytest.approx(interval, abs=0.001)


@pytest.mark.skipif(libfann.ENGINE != "fann", reason="needs libfann")
def test_numpy_rprop_takes_the_steps_that_libfann_takes():
    rng = np.random.default_rng(0)
    start, inputs = logistic.untrained((35, 10, 10), rng), rng.uniform(-1, 1, (10, 35)).astype(np.float32)
    courses = []
    for trainer in (logistic.rprop(start), NumpyRprop(start)):
        trainer.show(inputs, np.eye(10, dtype=np.float32))
        courses.append([trainer.epoch() for _ in range(20)])
    assert courses[1] == pytest.approx(courses[0], rel=0.001)


def test_a_trained_network_takes_plain_pixels_and_meets_the_goal():
    fitted = logistic.train(logistic.untrained((35, 10, 10), np.random.default_rng(0)), LETTERS[None])
    outputs = np.array(list(map(libfann.runner(fitted.network), LETTERS)))
    assert fitted.epochs < logistic.EPOCHS
    assert np.mean((outputs - np.eye(10)) ** 2) == pytest.approx(fitted.mse, rel=0.01)
    assert fitted.mse <= logistic.GOAL


def test_a_pixel_that_no_letter_inks_gets_no_outsize_weight():
    fitted = logistic.train(logistic.untrained((35, 10, 10), np.random.default_rng(0)), LETTERS[None])
    weights, used = np.abs(fitted.network.layers[0].weights), LETTERS.any(axis=0)
    assert weights[~used].mean() < weights[used].mean()
