import pytest

from serving import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared, so a test changes only models that it has named itself."""
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server
