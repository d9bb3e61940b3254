from dataclasses import replace

import numpy as np
import pytest

from glyphann.lab import experiments, logistic
from glyphann.lab.alphabet_file import parse_alphabet
from glyphann.lab.experiments import run
from glyphann.lab.findings import fewest_hidden, findings
from glyphann.lab.noise import noisy_alphabets
from glyphann.lab.plan import Choices, make_plan
from glyphann.lab.sheets import sheets
from glyphann.network import libfann


@pytest.fixture(scope="module", params=sorted({libfann.ENGINE, "numpy"}))
def engine(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(libfann, "ENGINE", request.param)
        yield


@pytest.fixture(scope="module")
def letters(engine):
    return run(make_plan("letters", Choices()))


@pytest.fixture(scope="module")
def lessons():
    """Each training of the curriculum: its first network, its samples and its result."""
    return []


@pytest.fixture(scope="module")
def curriculum(engine, lessons):
    def watched(start, alphabets, progress, train=experiments.train):
        lessons.append((start, alphabets, train(start, alphabets, progress)))
        return lessons[-1][2]

    lessons.clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiments, "train", watched)
        return run(make_plan("curriculum", Choices()))


def error(results, series, level):
    return results.scores[series, level].error


def test_noisy_beats_clean_at_five_pixels(letters):
    assert error(letters, "noisy", 5).high < error(letters, "clean", 5).low
    assert [error(letters, series.name, 0).value for series in letters.series] == [0, 0, 0, 0]
    assert {series.network.sizes for series in letters.trained} == {(35, 10, 10)}


def test_no_start_leaves_training_stuck(engine):
    letters = make_plan("letters", Choices()).alphabet.inputs
    for seed in range(40):
        rng = np.random.default_rng(seed)
        start = logistic.untrained((35, 10, 10), rng)
        assert logistic.train(start, noisy_alphabets(letters, 50, "added", 3, rng)).mse < 10 * logistic.GOAL


def test_the_search_ends_at_a_size_that_always_learns(letters):
    assert letters.search[0].learned == 0
    assert letters.search[-1].learned == experiments.STARTS
    assert fewest_hidden(letters).split(": ")[1][0] in "34"


def test_the_same_seed_gives_the_same_sheets_and_another_does_not(letters):
    assert sheets(run(letters.plan)) == sheets(letters)
    assert sheets(run(replace(letters.plan, seed=1)))["results.csv"] != sheets(letters)["results.csv"]


def test_a_result_against_the_course_is_reported_as_it_is(letters):
    clean, noisy = letters.scores["clean", 5], letters.scores["noisy", 5]

    def verdict(changes):
        return findings(replace(letters, scores=letters.scores | changes))[0].verdict

    assert verdict({}) == "as expected"
    assert verdict({("clean", 5): noisy, ("noisy", 5): clean}) == "against expectation"
    assert verdict({("clean", 5): noisy}) == "too close to call"


def test_net3_beats_net0_and_no_network_forgets_the_clean_alphabet(curriculum):
    for level in (20, 30):
        assert error(curriculum, "net3", level).high < error(curriculum, "net0", level).low
    assert [error(curriculum, f"net{stage}", 0).value for stage in range(6)] == [0] * 6


def test_fresh_is_within_two_points_of_hamming(curriculum):
    for level in (10, 20, 30):
        assert abs(error(curriculum, "fresh", level).value - error(curriculum, "hamming", level).value) < 2


def test_no_series_beats_chance_at_half_the_pixels(curriculum):
    assert min(error(curriculum, series.name, 50).value for series in curriculum.series) > 92


def test_each_stage_goes_on_from_the_last_with_interleaved_levels(curriculum, lessons):
    clean = curriculum.plan.alphabet.inputs
    for stage, (start, alphabets, _) in enumerate(lessons[1:], 1):
        assert start is lessons[stage - 1][2].network
        flips = np.abs(alphabets - clean).sum(axis=2)
        assert flips[:, 0].tolist() == [0, 6, 13, 19, 25, 32][: stage + 1] * 10
    taught = {row.tobytes() for _, alphabets, _ in lessons for row in alphabets.reshape(-1, 63)}
    assert taught.isdisjoint(row.tobytes() for level in (10, 30, 50) for row in curriculum.examples[level])


def test_letters_drawn_alike_are_half_right_and_never_learned(monkeypatch):
    monkeypatch.setattr(experiments, "WIDEST_SEARCH", 2)
    twins = parse_alphabet(b"O\n##\n#.\n\n0\n##\n#.\n")
    results = run(make_plan("letters", Choices(trials=5, noise="gaussian"), twins))
    assert [error(results, "hamming", level).value for level in range(6)] == [50] * 6
    assert fewest_hidden(results).startswith("No network")
    assert findings(results)[1].verdict == "against expectation"
