import csv
import re
import subprocess
import sys

import pytest
from PIL import Image

from glyphann.cli.app import run
from glyphann.lab.alphabet_file import read_alphabet
from glyphann.network.ann import parse_ann
from glyphann.network.libfann import runner

WITHOUT_LIBFANN = "import sys; sys.modules['fann2'] = None; from glyphann.__main__ import main; main()"


@pytest.fixture
def lab(home, tmp_path, monkeypatch):
    """Runs the command, and returns its exit status or its message."""
    monkeypatch.chdir(tmp_path)

    def lab(*words):
        monkeypatch.setattr(sys, "argv", ["glyphann", "lab", *map(str, words)])
        with pytest.raises(SystemExit) as end:
            run()
        return end.value.code

    return lab


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_letters_leaves_a_csv_charts_a_report_and_networks(lab, tmp_path, home, capsys):
    out = tmp_path / "week 3" / "out"
    assert lab("letters", "--out", out, "--start", "K", "--trials", 100) == 0
    assert "noisy beats clean" in capsys.readouterr().out
    assert not list(home.iterdir())

    table = rows(out / "results.csv")
    assert list(table[0])[:3] == ["series", "noise", "error_percent"]
    assert [(row["series"], row["noise"]) for row in table] == [
        (series, noise) for series in ("clean", "noisy", "hamming", "fresh") for noise in "012345"
    ]
    assert all(
        float(row["ci95_low"]) <= float(row["error_percent"]) <= float(row["ci95_high"]) for row in table
    )
    for name in ("errors", "by-letter", "characters-5"):
        with Image.open(out / f"{name}.png") as chart:
            assert chart.width > 1000

    report = (out / "report.html").read_text("utf-8")
    assert {address[:22] for address in re.findall(r'(?:src|href)="([^"]*)"', report)} == {
        "data:image/png;base64,"
    }
    for words in ("35-10-10", "Pairwise Hamming distances", "reliability = ", "best that any method can do"):
        assert words in report

    alphabet = read_alphabet(out / "letters-used.txt")
    assert "".join(alphabet.names) == "KLMNOPQRST"
    for name in ("clean", "noisy", "fresh"):
        answer = runner(parse_ann((out / f"{name}.ann").read_bytes()))
        assert [answer(letter).argmax() for letter in alphabet.inputs] == list(range(10))


def test_the_curriculum_runs_on_an_own_alphabet_without_libfann(own_alphabet, tmp_path, home):
    words = [
        "lab",
        "curriculum",
        "--alphabet",
        own_alphabet,
        "--hidden",
        "4",
        "--trials",
        "10",
        "--out",
        tmp_path,
    ]
    done = subprocess.run([sys.executable, "-c", WITHOUT_LIBFANN, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    assert {row["noise"] for row in rows(tmp_path / "results.csv")} == {"0", "10", "20", "30", "40", "50"}
    assert parse_ann((tmp_path / "net5.ann").read_bytes()).sizes == (9, 4, 3)
    assert [row["letter"] for row in rows(tmp_path / "by-letter.csv")[:3]] == ["<b>木", "'=1+1", "$\\x$"]
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "RPROP in NumPy" in report
    assert "&lt;b&gt;木" in report
    assert "<b>" not in report


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--start 7", "no letter '7'"),
        ("--count 27", "only 26 letters"),
        ("--letters AA", "each named once"),
        ("--letters AB --start C", "either the letters"),
        ("--hidden 0", "from 1 to 256"),
        ("--trials 1000000", "from 1 to 10,000"),
        ("--seed -1", "The seed must be"),
        ("--alphabet none.txt", "No such file or directory: none.txt"),
        ("--alphabet bad.txt", "bad.txt, line 3"),
        ("--out bad.txt", "needs a folder"),
        ("--out home/models", "served models"),
        ("--alphabet letters-used.txt --out .", "would write over"),
    ],
)
def test_a_bad_option_gets_one_line_and_leaves_nothing(lab, tmp_path, own_alphabet, words, message):
    (tmp_path / "bad.txt").write_text("A\n##\n#\n")
    own_alphabet.rename(tmp_path / "letters-used.txt")
    before = sorted(tmp_path.rglob("*"))
    said = lab("letters", "--out", "out", *words.split())
    assert message in said
    assert "\n" not in said
    assert sorted(tmp_path.rglob("*")) == before
