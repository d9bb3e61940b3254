import json
import signal
import subprocess
import sys
from dataclasses import asdict

import numpy as np
import pytest
from PIL import Image

import printed
import sketches
from glyphann import Recognizer, shipped
from glyphann.network import libfann
from glyphann.network.ann import write_ann
from glyphann.network.layers import Layer, Network


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_train_evaluate_and_recognize(glyphann, home):
    sketches.write(home / "photos", sketches.class_files())
    trained = glyphann("train", "photos", "--effort", 0.1)
    assert "Held-out error: 0.00% (0 of 18 wrong)" in trained.stdout
    assert "Training" in trained.stderr
    sketches.write(home / "photos", {"circle/odd.png": sketches.png("cross", 9)})
    report = glyphann("evaluate", "photos").stdout
    assert "1 of 19 wrong" in report
    assert "circle taken for cross" in report
    assert "circle/odd.png" in report
    compared = lines(glyphann("evaluate", "photos", "--method", "all", "--json"))
    assert [(each["method"], each["wrong"]) for each in compared] == [
        ("network", 1),
        ("hamming", 1),
        ("rms", 1),
    ]
    (answer,) = lines(glyphann("recognize", "photos/cross/0.png", "--json", "--explain"))
    expected = asdict(Recognizer().recognize(home / "photos/cross/0.png", explain=True))
    assert answer == json.loads(json.dumps({"file": "photos/cross/0.png"} | expected))


def test_one_bad_file_does_not_stop_the_rest(glyphann, home):
    (home / "all.zip").write_bytes(sketches.zipped({"a.png": b"no", "b.png": sketches.png("circle")}))
    bad, good = lines(glyphann("recognize", "all.zip", "--json", status=1))
    assert "not a PNG" in bad["error"]
    assert (good["file"], good["label"]) == ("all.zip/b.png", "circle")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["recognize", "gone.png"], "no file or folder gone.png"),
        (["recognize", "a.png", "--model", "cut"], "cut short"),
        (["recognize", "a.png", "--model", "nobody"], "no model 'nobody'"),
        (["train", ".", "--hidden", "0"], "hidden"),
        (["train", "--model", "nobody"], "no samples"),
        (["font", "a.png", "--characters", "A", "--out", "x"], "not a TrueType"),
    ],
)
def test_an_error_is_one_line(glyphann, home, words, cause):
    cut = (shipped.starter_models() / "base.ann").read_bytes()[:-500]
    sketches.write(home, {"a.png": sketches.png("circle"), "models/cut.ann": cut})
    (line,) = glyphann(*words, status=1).stderr.splitlines()
    assert cause in line


def test_ctrl_c_leaves_the_old_model(glyphann, home):
    sketches.write(home / "photos", sketches.class_files())
    glyphann("train", "photos", "--effort", 0.05)
    before = (home / "models/base.ann").read_bytes()
    command = [sys.executable, "-m", "glyphann", "train", "photos", "--effort", "50"]
    with subprocess.Popen(command, cwd=home, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "Checking" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode
    assert [path.read_bytes() for path in (home / "models").iterdir()] == [before]


@pytest.mark.parametrize(("options", "label"), [([], "bottom"), (["--ink-high"], "top")])
def test_a_network_from_another_program_is_imported_with_plain_framing(glyphann, home, options, label):
    halves = np.repeat(np.eye(2, dtype=np.float32), 128, axis=0) / 128
    (home / "other.ann").write_bytes(write_ann(Network((Layer(halves, np.zeros(2, np.float32), 0, 1),))))
    assert "glyphann import" in glyphann("recognize", ".", "--model", "other.ann", status=1).stderr
    glyphann("import", "other.ann", "--labels", "top, bottom", "--model", "other", *options)
    dark_above = np.repeat(np.array([0, 255], np.uint8), 512).reshape(32, 32)
    answer = Recognizer("other").recognize(dark_above, explain=True)
    assert (answer.label, sorted(answer.outputs)) == (label, pytest.approx([0, 1]))


def test_the_public_foreign_network_is_imported(glyphann, data):
    glyphann("import", data / "foreign-256-3-3.ann", "--labels", "a,b,c", "--model", "other")
    assert Recognizer("other").recognize(sketches.png("circle")).label in {"a", "b", "c"}


@pytest.mark.skipif(libfann.ENGINE != "fann", reason="needs libfann")
def test_exported_samples_are_a_training_file_that_libfann_reads(glyphann, home):
    sketches.write(home / "photos", sketches.class_files(["circle", "square"], 2))
    glyphann("export", "photos", "--out", "shapes.data")
    rows = libfann.libfann.training_data()
    assert rows.read_train_from_file(str(home / "shapes.data"))
    assert (rows.length_train_data(), rows.num_input_train_data()) == (4, 256)
    _, first, wanted, *_ = (home / "shapes.data").read_text().splitlines()
    seen = Recognizer().recognize(home / "photos/circle/0.png", explain=True).input
    assert (list(map(float, first.split())), wanted) == (pytest.approx(seen, abs=1e-5), "1 0 0")
    assert "exists" in glyphann("export", "photos", "--out", "shapes.data", status=1).stderr


def test_an_alphabet_is_taught_from_fonts_and_a_missing_character_is_reported(glyphann, home):
    fonts = [printed.DEJAVU / "DejaVuSans.ttf", printed.DEJAVU / "DejaVuSerif.ttf"]
    (drawn,) = lines(glyphann("font", *fonts, "--characters", "Ґї/?漢", "--model", "mine", "--json"))
    assert (drawn["drawn"], drawn["missing"]) == (8, {font.name: ["漢"] for font in fonts})
    glyphann("train", "--model", "mine", "--effort", 0.2)
    for character in "Ґї/?":
        picture = printed.draw_lines([character], font=printed.DEJAVU / "DejaVuSansMono.ttf")
        assert Recognizer("mine").recognize(picture).label == character


def test_similar_groups_copies_and_deletes_only_when_asked(glyphann, home):
    first = sketches.image("star", side=400)
    files = {
        "a.png": sketches.saved(first),
        "same.bmp": sketches.saved(first, "BMP"),
        "small.jpg": sketches.saved(first.resize((150, 150), Image.LANCZOS), "JPEG", quality=60),
    }
    folder = sketches.write(home / "pile", files | sketches.class_files(["star"], 5, start=1))

    def groups(*options):
        (found,) = lines(glyphann("similar", folder, "--json", *options))
        return [[copy["file"] for copy in group] for group in found["groups"]]

    assert groups("--threshold", 0) == [["a.png", "same.bmp"]]
    assert groups("--threshold", 5) == groups("--delete") == [list(files)]
    assert sorted(path.name for path in folder.iterdir()) == ["a.png", "star"]
