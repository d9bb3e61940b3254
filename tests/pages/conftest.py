import pytest

from glyphann import shipped
from glyphann.network.model import load_model
from glyphann.pages.reader import Reader


@pytest.fixture(scope="session")
def starter():
    return load_model(shipped.starter_models() / "print.ann")


@pytest.fixture(scope="session")
def reader(starter):
    return Reader(starter, "print")
