import shutil
from itertools import count

import pytest

from desk_pages import Client, book_pages
from glyphann.desk.scans import add_page
from glyphann.desk.segmenting import segment
from glyphann.desk.store import create_project, folder_of, open_project
from glyphann.home.layout import Home
from glyphann.pages.documents import list_pages
from glyphann.progress import silent
from serving import Server

_numbers = count(1)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home")) as server:
        yield server


@pytest.fixture(scope="package")
def loaded(tmp_path_factory):
    """The folder of a project with the book's two pages."""
    home = Home(tmp_path_factory.mktemp("loaded"))
    create_project(home, "book")
    with open_project(home, "book") as project:
        for number, (image, _) in enumerate(book_pages(), 1):
            add_page(project, next(list_pages(image, f"page-{number}.png")))
        segment(project, silent)
    return folder_of(home, "book")


@pytest.fixture
def desk(server, loaded):
    """A copy of that project on the server."""
    name = f"book {next(_numbers)}"
    shutil.copytree(loaded, server.home / "projects" / name)
    return Client(server, name)
