"""Each page's `sh` and `python` blocks run, in order, in a new home beside a real server."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import printed
import sketches
from serving import Server

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def script(page):
    """One shell script, so that a variable set in one block holds in the next."""
    blocks = BLOCK.findall(page.read_text())
    return "".join(code if kind == "sh" else f"python - <<'BLOCK'\n{code}BLOCK\n" for kind, code in blocks)


@pytest.mark.parametrize("page", list(filter(script, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, home):
    sketches.write(home / "photos", sketches.class_files(("circle", "square", "triangle")))
    (home / "drawing.png").write_bytes(sketches.png("circle", 99))
    printed.write_pages(home / "scans")
    printed.printed_page(9)[0].save(home / "page.png")
    with Server(home) as server:
        env = {
            "TOKEN": server.token,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        code = "set -euo pipefail\n" + script(page).replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
        result = subprocess.run(
            ["bash", "-c", code], cwd=home, env=os.environ | env, capture_output=True, text=True, check=False
        )
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings_that_exist(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
