import numpy as np
import pytest
from PIL import Image

import sketches
from draw_starters import inked
from glyphann import Recognizer, evaluate, train
from glyphann.errors import BadInput
from glyphann.home.layout import Home
from glyphann.home.uploads import add_correction
from glyphann.network import libfann
from handwriting import written

QUICK = {"effort": 0.1}


@pytest.fixture
def photos(tmp_path):
    return sketches.write(tmp_path / "photos", sketches.class_files())


@pytest.fixture
def unseen(tmp_path):
    return sketches.write(tmp_path / "unseen", sketches.class_files(count=10, start=100))


def test_a_few_samples_teach_a_model_that_knows_its_classes_and_no_others(home, photos, unseen):
    report = train(photos, "mine", effort=0.4)
    assert report.sizes == (256, 128, 3)
    assert (report.held_out.total, report.held_out.wrong) == (18, 0)
    result = evaluate(unseen, "mine")
    assert result.wrong == 0
    assert result.not_known <= 1
    for stranger in ("star", "zigzag"):
        answer = Recognizer("mine").recognize(sketches.png(stranger))
        assert answer.label
        assert not answer.known
        assert "unlike" in answer.reason


def test_a_seed_repeats_exactly_from_a_folder_or_its_zip(home, photos, tmp_path):
    (tmp_path / "photos.zip").write_bytes(sketches.zipped(dict(reversed(sketches.class_files().items()))))
    runs = [(photos, 1), (tmp_path / "photos.zip", 1), (photos, 2)]
    first, again, other = (
        train(source, f"m{n}", seed=seed, **QUICK).version for n, (source, seed) in enumerate(runs)
    )
    assert first == again != other


def test_bad_and_blank_files_are_listed_and_a_picture_in_two_classes_is_reported(home, photos):
    twin = (photos / "circle/0.png").read_bytes()
    sketches.write(
        photos, {"cross/bad.png": b"no", "cross/blank.png": sketches.blank(), "cross/twin.png": twin}
    )
    report = train(photos, "mine", **QUICK)
    assert [file.file for file in report.skipped] == ["cross/bad.png", "cross/blank.png"]
    assert report.conflicts == [["circle/0.png", "cross/twin.png"]]


def test_a_planted_wrong_label_is_the_first_suspect(home, photos):
    sketches.write(photos, {"circle/planted.png": sketches.png("triangle", 77)})
    suspect = train(photos, "mine", effort=0.2).suspects[0]
    assert (suspect.file, suspect.answer) == ("circle/planted.png", "triangle")


def test_copies_of_a_picture_stay_on_one_side_of_the_split(home, tmp_path):
    rng = np.random.default_rng(0)
    noise = [sketches.saved(Image.fromarray(rng.integers(0, 256, (8, 8), np.uint8))) for _ in range(24)]
    files = {f"{n % 2}/{n}-{copy}.png": data for n, data in enumerate(noise) for copy in range(4)}
    report = train(
        sketches.write(tmp_path / "noise", files), "noise", framing="plain", distortion=0, effort=0.2
    )
    assert report.held_out.error > 0.25


def test_a_class_of_one_sample_is_learned_beside_a_large_one(home, tmp_path):
    files = sketches.class_files(["circle"], 80) | sketches.class_files(["triangle"], 1)
    train(sketches.write(tmp_path / "uneven", files), "mine", **QUICK)
    assert {Recognizer("mine").recognize(sketches.png("triangle", n)).label for n in range(9)} == {"triangle"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"1.png": sketches.png("circle")}, "no class folders"),
        (sketches.class_files(["circle"]), "needs two"),
        ({"a/1.png": sketches.blank(), "b/1.png": sketches.blank()}, "no pictures"),
    ],
)
def test_too_few_classes_get_the_remedy(home, tmp_path, files, cause):
    with pytest.raises(BadInput, match=f"{cause}.*Put the pictures of each class"):
        train(sketches.write(tmp_path / "photos", files), "mine")


def test_settings_are_remembered_until_they_are_handed_back(home, photos):
    assert train(photos, "mine", hidden=20, **QUICK).sizes == (256, 20, 3)
    assert train(photos, "mine").sizes == (256, 20, 3)
    assert train(photos, "mine", hidden="auto").sizes == (256, 128, 3)


@pytest.mark.skipif(libfann.ENGINE != "fann", reason="needs libfann")
@pytest.mark.parametrize("trainer", ["incremental", "rprop", "quickprop"])
def test_fanns_own_trainers_learn_and_can_be_corrected(home, unseen, trainer):
    sketches.write(home / "teach/mine", sketches.class_files())
    train(model="mine", trainer=trainer, hidden=16, framing="upright", effort=0.3)
    assert evaluate(unseen, "mine").wrong <= 1
    add_correction(Home(home), "mine", "cross", sketches.png("circle", 50))
    train(model="mine")
    assert Recognizer("mine").recognize(sketches.png("circle", 50)).label == "cross"


def test_corrections_to_a_starter_are_obeyed_and_wear_nothing_down(home):
    rng = np.random.default_rng(5)
    digits = [(digit, 255 - inked(written(digit, rng), 64, 4)) for digit in "0123456789" * 15]

    def wrong():
        recognizer = Recognizer("digits")
        return sum(recognizer.recognize(picture).label != digit for digit, picture in digits)

    before, told = wrong(), {"★": sketches.png("star"), "7": sketches.png("zigzag")}
    for label, picture in told.items():
        add_correction(Home(home), "digits", label, picture)
    train(model="digits")
    assert [Recognizer("digits").recognize(picture).label for picture in told.values()] == list(told)
    assert wrong() <= before + 1


@pytest.mark.parametrize(("name", "test", "most"), [("hds5", "hds", 0.025), ("latin", "latin", 0.035)])
def test_public_sets_are_learned_with_no_options(home, data, name, test, most):
    train(data / f"{name}-train.zip", name)
    assert evaluate(data / f"{test}-test.zip", name).error <= most
