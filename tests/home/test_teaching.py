import subprocess

import pytest

import sketches
from chores import add
from glyphann import Recognizer
from glyphann.errors import BadInput
from glyphann.home import history, models, uploads
from glyphann.home.teaching import own_samples, teach

QUICK = {"effort": 0.05}


def test_class_folders_straight_in_teach_get_the_exact_move(home):
    sketches.write(home.root / "teach", {"my ring/1.png": sketches.png("circle")})
    with pytest.raises(BadInput, match="not straight in teach") as error:
        teach(home, "base")
    subprocess.run(str(error.value).partition("run: ")[2], shell=True, cwd=home.root, check=True)
    assert [entry.name for entry in own_samples(home, "base")] == ["my ring/1.png"]


def test_settings_are_remembered_until_they_are_handed_back(home):
    add(home, "m", sketches.class_files(count=2))
    changes = [QUICK | {"hidden": 20}, {}, {"hidden": "auto"}]
    assert [teach(home, "m", changes=change).sizes[1] for change in changes] == [20, 20, 128]


def test_corrections_continue_from_one_frozen_parent_until_a_fresh_start(home):
    models.create(home, "m", copy_of="digits")
    parent = history.current_model(home, "m").version
    for shape in ("star", "triangle"):
        uploads.add_correction(home, "m", shape, sketches.png(shape))
        teach(home, "m", changes=QUICK)
        assert history.current_model(home, "m").origin.parent == parent
        assert Recognizer("m").recognize(sketches.png(shape)).label == shape
    with pytest.raises(BadInput, match="`hidden` cannot change"):
        teach(home, "m", changes={"hidden": 20})
    teach(home, "m", fresh=True)
    assert Recognizer("m").labels == ("star", "triangle")
    assert history.inherited_labels(home, "m") == ()


def test_a_correction_of_a_model_trained_elsewhere_keeps_its_classes_and_adds_no_others(home, tmp_path):
    teach(
        home,
        "base",
        source=sketches.write(tmp_path / "own", sketches.class_files(("cross", "zigzag"))),
        changes=QUICK,
    )
    uploads.add_correction(home, "base", "star", sketches.png("star"))
    teach(home, "base")
    assert Recognizer().labels == ("cross", "zigzag", "star")
