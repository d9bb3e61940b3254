import numpy as np
import pytest

import sketches
from glyphann import Recognizer, evaluate
from glyphann.errors import BadInput
from glyphann.imaging.sight import look

SHAPES = ("circle", "square", "triangle")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return Recognizer("base", home=tmp_path_factory.mktemp("home"))


@pytest.mark.parametrize("method", ["network", "hamming", "rms"])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_method_answers_with_ranked_confidences(base, shape, method):
    answer = base.recognize(sketches.png(shape), method=method)
    assert (answer.label, answer.known, answer.reason) == (shape, True, None)
    confidences = [answer.confidence, *(other.confidence for other in answer.alternatives)]
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) == pytest.approx(1, abs=1e-3)


def test_a_blank_picture_gets_no_label_and_a_reason(base):
    answer = base.recognize(sketches.blank())
    assert (answer.label, answer.known, answer.box) == (None, False, None)
    assert "blank" in answer.reason


def test_what_was_never_taught_is_not_known(base):
    bars = np.zeros((80, 80), np.uint8)
    bars[[30, 31, 50, 51], 10:70] = 255
    noise = np.random.default_rng(0).integers(0, 256, (60, 60), np.uint8)
    pictures = [sketches.png("star"), sketches.png("cross"), sketches.png("zigzag"), bars, noise]
    assert [base.recognize(picture).known for picture in pictures] == [False] * 5


def test_only_limits_the_labels(base):
    answer = base.recognize(sketches.png("circle"), only=["square", "triangle"])
    assert {answer.label, *(other.label for other in answer.alternatives)} == {"square", "triangle"}
    with pytest.raises(BadInput, match=r"no label 'oval'.*circle, square, triangle"):
        base.recognize(sketches.png("circle"), only=["oval"])


def test_explain_gives_the_input_that_makes_its_outputs(base):
    answer = base.recognize(sketches.png("square"), explain=True)
    assert base.model.network.precise().run(np.array(answer.input)) == pytest.approx(answer.outputs, abs=1e-5)
    distances = [neighbour.distance for neighbour in answer.nearest]
    assert distances == sorted(distances)
    assert answer.nearest[0].label == "square"


def test_a_picture_gets_the_same_answer_alone_and_among_others(base):
    pictures = [sketches.blank(), *(sketches.png(shape, n) for shape in sketches.STROKES for n in range(5))]
    together = base.answers([look(picture, base.framing) for picture in pictures])
    assert together == [base.recognize(picture) for picture in pictures]


def test_a_pages_model_says_what_to_use(home):
    with pytest.raises(BadInput, match="glyphann read"):
        Recognizer("print")


@pytest.mark.parametrize(
    ("model", "name", "most"),
    [
        ("base", "hds", 0.005),
        ("base", "sketches", 0.02),
        ("base", "quickdraw", 0.04),
        ("base", "clipart", 1 / 13),
        ("digits", "photodigits", 0.04),
        ("digits", "usps", 0.025),
        ("letters", "latin", 0.03),
    ],
)
def test_the_starters_hold_on_public_sets(home, data, model, name, most):
    assert evaluate(data / f"{name}-test.zip", model).error <= most
