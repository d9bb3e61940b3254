import pytest

from glyphann.home.layout import Home


@pytest.fixture
def home(home):
    return Home(home)
