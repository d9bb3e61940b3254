"""What a user gets who installs the package and never sees the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import sketches
from serving import Server

ROOT = Path(__file__).parents[1]
PRIVATE = [
    "teach/base/circle/mine.png",
    "teach/mine/a/1.png",
    "models/base.ann",
    ".glyphann/token",
    "projects/a/b",
]


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of this one that has been used as a home."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path_factory.mktemp("checkout")
    for name in output("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=ROOT).split("\0")[:-1]:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    output("git", "init", cwd=copy)
    output("git", "add", ".", cwd=copy)
    return sketches.write(copy, dict.fromkeys(PRIVATE, b"private"))


def test_a_users_files_stay_out_of_git(checkout):
    assert output("git", "ls-files", "--others", "--exclude-standard", cwd=checkout) == ""


def test_the_wheel_holds_no_users_files_and_serves_from_any_folder(checkout, tmp_path, home):
    output(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, checkout)
    (wheel,) = tmp_path.glob("*-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert b"private" not in map(archive.read, archive.namelist())
        archive.extractall(tmp_path / "site")
    env = {"PYTHONPATH": str(tmp_path / "site")}
    where = "import glyphann.shipped as s; print(s.__file__, s.static(), s.starter_models(), sep='\\n')"
    places = output(sys.executable, "-c", where, env=os.environ | env, cwd=home).splitlines()
    assert all(place.startswith(str(tmp_path / "site")) for place in places)
    with Server(home, env=env) as server:
        for page in ("/", "/teach", "/read", "/desk", "/lab", "/docs", "/static/lib/base.css"):
            assert server.client.get(page).status_code == 200
        assert server.recognize(sketches.png("square"))["label"] == "square"
    assert len(list(home.glob("teach/base/*/*.png"))) == len(list(ROOT.glob("teach/base/*/starter-*.png")))
