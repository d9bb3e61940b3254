import json
import subprocess
import sys

import pytest

from printed import DEJAVU, draw_lines

SERIF = DEJAVU / "DejaVuSerif.ttf"


@pytest.fixture
def glyphann(home):
    def run(*words):
        command = [sys.executable, "-m", "glyphann", *words]
        return subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8", check=False)

    for name, text in ("a/scan.png", "the first page"), ("b/scan.png", "the second page"):
        (home / name).parent.mkdir()
        draw_lines([text], font=SERIF).save(home / name)
    return run


def test_text_goes_to_stdout_and_a_bad_page_to_stderr(glyphann):
    result = glyphann("read", "a/scan.png", "missing.png", "b")
    assert (result.returncode, result.stdout) == (1, "the first page\n\nthe second page\n")
    assert "glyphann: missing.png: There is no file" in result.stderr
    assert "Traceback" not in result.stderr


def test_two_inputs_with_one_stem_do_not_collide_and_can_be_read_again(glyphann, home):
    for _ in range(2):
        assert glyphann("read", "a", "b", "--out", "out").returncode == 0
        written = {path.name: path.read_text() for path in (home / "out").glob("*.txt")}
        assert written == {"scan.txt": "the first page\n", "scan-2.txt": "the second page\n"}


def test_out_keeps_a_transcript_and_a_corrected_reading(glyphann, home):
    (home / "a" / "scan.txt").write_text("typed")
    glyphann("read", "b", "--out", "b")
    (home / "b" / "scan.txt").write_text("typed")
    for folder in "ab":
        result = glyphann("read", folder, "--out", folder)
        assert result.returncode == 1
        assert "scan.txt is there already" in result.stderr
        assert (home / folder / "scan.txt").read_text() == "typed"


def test_evaluate_counts_errors_and_names_confusions(glyphann, home):
    (home / "a" / "scan.gt.txt").write_text("the first\npaye")
    result = json.loads(glyphann("evaluate", "--pages", "a", "--json").stdout)
    assert (result["errors"], result["characters"]) == (1, 14)
    assert result["confusions"] == [{"expected": "y", "read": "g", "count": 1}]
    assert "7.14%" in glyphann("evaluate", "--pages", "a").stdout


def test_a_model_taught_from_single_lines_is_found_by_name(glyphann, home):
    (home / "a" / "scan.gt.txt").write_text("the first page")
    assert "Saved models/mine.ann" in glyphann("train", "--pages", "a", "--model", "mine").stdout
    result = json.loads(glyphann("read", "b", "--model", "mine", "--format", "json").stdout)
    assert (result["model"]["name"], result["text"]) == ("mine", "the second page")


def test_each_kind_of_model_says_which_command_it_is_for(glyphann):
    assert "`glyphann recognize`" in glyphann("read", "a", "--model", "base").stderr
    assert "`glyphann read`" in glyphann("recognize", "a", "--model", "print").stderr
