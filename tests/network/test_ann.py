import os
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sketches
from glyphann import Recognizer, shipped
from glyphann.errors import DamagedModel
from glyphann.network import libfann
from glyphann.network.activations import ACTIVATIONS
from glyphann.network.ann import parse_ann, write_ann
from glyphann.network.layers import Layer, Network, Relu
from glyphann.network.model import Model, Origin, load_model, parse_model
from glyphann.training.fit import random_weights

needs_libfann = pytest.mark.skipif(libfann.ENGINE != "fann", reason="needs libfann")


def network(sizes, activation=3, seed=0):
    rng = np.random.default_rng(seed)
    shapes = pairwise(sizes)
    layers = [
        Layer(
            rng.standard_normal(shape, np.float32), rng.standard_normal(shape[1], np.float32), activation, 0.5
        )
        for shape in shapes
    ]
    return Network(tuple(layers))


SMALL = Model(network((3, 2, 2)), "marks", ("a", "ї"), Origin(), {}).data


def test_the_engine_is_the_one_that_is_asked_for(home, monkeypatch):
    if os.environ.get("GLYPHANN_TEST_ENGINE") != "fann":
        pytest.skip("only CI insists on libfann")
    calls, run = [], libfann.libfann.neural_net.run
    monkeypatch.setattr(libfann.libfann.neural_net, "run", lambda *given: calls.append(1) or run(*given))
    assert Recognizer("base").recognize(sketches.png("circle")).label == "circle"
    assert calls == [1]


@needs_libfann
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_numpy_and_libfann_agree_on_every_activation(activation):
    made = network((5, 4, 3), activation)
    run = libfann.runner(made)
    for values in np.random.default_rng(0).uniform(-1, 1, (20, 5)):
        assert run(values) == pytest.approx(made.precise().run(values), abs=1e-6)


@needs_libfann
@pytest.mark.parametrize("path", sorted(shipped.starter_models().glob("*.ann")), ids=lambda path: path.stem)
def test_stock_libfann_loads_each_starter_and_agrees(path):
    stock, ours = libfann.libfann.neural_net(), load_model(path).network.precise()
    assert stock.create_from_file(str(path))
    for values in np.random.default_rng(0).random((10, 256)) ** 4:
        assert stock.run(values.tolist()) == pytest.approx(ours.run(values), abs=1e-5)


def test_without_libfann_the_answers_are_the_same(home, monkeypatch):
    first = Recognizer("letters").recognize(sketches.png("zigzag"), explain=True)
    monkeypatch.setattr(libfann, "libfann", None)
    second = Recognizer("letters").recognize(sketches.png("zigzag"), explain=True)
    assert (second.label, second.confidence) == (first.label, first.confidence)
    assert second.outputs == pytest.approx(first.outputs, abs=1e-5)


@pytest.mark.parametrize("values", [np.zeros(4), np.zeros((1, 5)), np.full(5, np.nan)])
def test_a_bad_input_never_reaches_libfann(values):
    with pytest.raises(ValueError, match="5 finite"):
        libfann.runner(network((5, 2)))(values)


def test_the_exported_network_is_exactly_a_relu():
    rng = np.random.default_rng(0)
    weights, values = random_weights(256, 128, 4, rng), rng.random((50, 256), np.float32)
    expected = np.maximum(values @ weights.hidden, 0) @ weights.output
    assert weights.network().run(values) == pytest.approx(expected, abs=1e-5)
    assert (Relu.of(weights.network()).output == weights.output).all()


@given(
    st.lists(st.integers(1, 6), min_size=2, max_size=4), st.sampled_from(list(ACTIVATIONS)), st.integers(0)
)
def test_a_written_network_is_read_back_exactly(sizes, activation, seed):
    made = network(sizes, activation, seed)
    for first, second in zip(made.layers, parse_ann(write_ann(made)).layers, strict=True):
        assert (first.weights == second.weights).all()
        assert (first.bias == second.bias).all()
        assert (first.activation, first.steepness) == (second.activation, second.steepness)


def test_a_model_cut_at_any_byte_is_refused():
    for end in range(len(SMALL) - 1):
        with pytest.raises(DamagedModel):
            parse_model(SMALL[:end])


@given(st.integers(0, len(SMALL) - 2), st.integers(1, 255))
def test_a_model_with_any_byte_changed_is_refused(place, change):
    with pytest.raises(DamagedModel):
        parse_model(SMALL[:place] + bytes([SMALL[place] ^ change]) + SMALL[place + 1 :])


SCRAPS = st.sampled_from([b"nan", b"-1", b"1e99", b"0.5", b"99999999", b"\n", b"=", b")"]) | st.binary(
    max_size=3
)


@given(st.integers(1, 420), st.integers(0, 5), SCRAPS)
def test_a_damaged_bare_network_is_refused_or_runs(back, length, scrap):
    text = write_ann(network((3, 2, 2)))
    with suppress(DamagedModel):
        parsed = parse_ann(text[:-back] + scrap + text[-back:][length:])
        assert np.isfinite(libfann.runner(parsed)(np.ones(parsed.sizes[0]))).all()


def test_a_model_with_windows_line_endings_is_the_same_model():
    assert parse_model(SMALL.replace(b"\n", b"\r\n")).version == parse_model(SMALL).version


def test_a_model_of_a_later_format_asks_for_a_newer_release(monkeypatch):
    monkeypatch.setattr("glyphann.network.model.FORMAT", 0)
    with pytest.raises(DamagedModel, match="newer Glyphann"):
        parse_model(SMALL)
