import os
from pathlib import Path

import pytest
from hypothesis import settings

from serving import chromium

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def data():
    """The folder of public data sets. A test that asks for it is skipped where it is absent."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets")
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, which is also GLYPHANN_HOME."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("GLYPHANN_HOME", str(folder))
    return folder
