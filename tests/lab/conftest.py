import pytest

from serving import Server


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    """Read-only, which is the least that a student may meet."""
    with Server(tmp_path_factory.mktemp("home"), "--read-only") as server:
        yield server


@pytest.fixture
def own_alphabet(tmp_path):
    """Three letters of 3x3, whose names would act in a page, a spreadsheet or a chart's formulas."""
    path = tmp_path / "own.txt"
    path.write_text("<b>木\n###\n.#.\n.#.\n\n=1+1\n#..\n#..\n###\n\n$\\x$\n#.#\n.#.\n#.#\n", "utf-8")
    return path
