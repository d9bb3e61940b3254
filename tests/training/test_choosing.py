import cv2
import numpy as np
import pytest

import sketches
from draw_starters import SHAPES, inked, strokes_of
from glyphann.imaging.sight import Scene
from glyphann.recognizer.recognizer import Recognizer
from glyphann.training.choosing import choose
from glyphann.training.learn import learn
from glyphann.training.samples import Sample, Samples
from glyphann.training.settings import Settings
from handwriting import written


def shape(name, matrix=((1, 0), (0, 1))):
    return lambda rng: [
        (line - 0.5) * 2 @ np.array(matrix) for line in sketches.strokes(name, rng.integers(999))
    ]


def lower_b(rng, side=1):
    bowl = [line * 0.6 + (0, 0.45) for line in shape("circle")(rng)]
    stem = np.array([[-0.38, -0.9], [-0.38, 0.85]]) + rng.normal(0, 0.03, (2, 2))
    return [line * (side, 1) for line in (*bowl, stem)]


PAIRS = {
    "6 and 9": (lambda rng: written("6", rng), lambda rng: [-line for line in written("6", rng)]),
    "b and d": (lower_b, lambda rng: lower_b(rng, -1)),
    "square and diamond": (shape("square"), shape("square", ((0.7, 0.7), (-0.7, 0.7)))),
    "circle and oval": (shape("circle"), shape("circle", ((1.2, 0), (0, 0.65)))),
}


def free(name):
    return lambda rng: strokes_of(name, rng, care=0.3)


def drawn(makers, count, rng):
    return [
        Sample(f"{label}/{number}", label, Scene(255 - inked(make(rng), 80, 3)))
        for label, make in makers.items()
        for number in range(count)
    ]


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("others", [{}, {"triangle": free("triangle")}], ids=["alone", "with a turned class"])
def test_two_classes_that_a_framing_could_merge_stay_apart(pair, others):
    rng = np.random.default_rng(0)
    makers = dict(zip(("first", "second"), PAIRS[pair], strict=True))
    model, _ = learn(Samples(drawn(makers | others, 6, rng), []), Settings(effort=0.15))
    recognizer, fresh = Recognizer(model, "pair"), drawn(makers, 20, rng)
    answers = recognizer.answers([sample.scene.sight(recognizer.framing) for sample in fresh])
    assert sum(answer.label != sample.label for answer, sample in zip(answers, fresh, strict=True)) <= 1


def test_free_shapes_are_learned_at_any_angle():
    rng = np.random.default_rng(0)
    choice = choose(drawn({name: free(name) for name in SHAPES}, 8, rng), Settings(), rng)
    assert (choice.framing, choice.rotation) == ("any-angle", 180)


def test_cluttered_crops_are_taken_whole():
    rng, samples = np.random.default_rng(0), []
    for number, digit in enumerate("0247" * 25):
        clutter = cv2.resize(rng.uniform(40, 200, (4, 3)), (32, 32), interpolation=cv2.INTER_NEAREST)
        ink = cv2.putText(np.zeros((32, 32), np.uint8), digit, (6, 26), cv2.FONT_HERSHEY_SIMPLEX, 1, 255, 2)
        samples.append(
            Sample(str(number), digit, Scene((clutter + ink * rng.choice([-0.2, 0.2])).clip(0, 255)))
        )
    assert choose(samples, Settings(), rng).framing == "whole"


def test_settings_override_the_choice():
    rng = np.random.default_rng(0)
    samples = drawn({name: free(name) for name in SHAPES}, 3, rng)
    choice = choose(samples, Settings(framing="slanted", rotation=5, distortion=0.2), rng)
    assert (choice.framing, choice.rotation, choice.strength) == ("slanted", 5, 0.2)
