"""What the reader's processes do for /read. It imports nothing of the web, so that they start soon."""

from functools import lru_cache
from itertools import islice

from glyphann import limits
from glyphann.errors import NotFound, TooLarge, UnreadablePicture
from glyphann.home.pictures import encode
from glyphann.network.model import parse_model
from glyphann.pages.documents import PageSource, list_pages
from glyphann.pages.export import render
from glyphann.pages.reader import Reader
from glyphann.pages.result import Format


def read(
    model: bytes, name: str, data: bytes, file: str, format: Format, threshold: int | None
) -> tuple[bytes, list[int]]:
    """The answer's body, and the places from 1 of the pages that could not be read."""
    reader = _reader(model, name)
    pages = [reader.read_source(source, threshold=threshold) for source in _sources(data, file)]
    failed = [place for place, page in enumerate(pages, 1) if page.error]
    if len(failed) == len(pages):
        raise UnreadablePicture(f"{pages[0].file}: {pages[0].error}")
    return "".join(render(pages, reader.model, format)).encode(), failed


def scan(data: bytes, place: int) -> bytes:
    sources = _sources(data, "")
    if place > len(sources):
        raise NotFound(f"There is no page {place}. The file has {len(sources)}.")
    return encode(sources[place - 1].load())


@lru_cache(maxsize=4)
def _reader(model: bytes, name: str) -> Reader:
    return Reader(parse_model(model), name)


def _sources(data: bytes, file: str) -> list[PageSource]:
    sources = list(islice(list_pages(data, file), limits.REQUEST_PAGES + 1))
    if len(sources) > limits.REQUEST_PAGES:
        raise TooLarge(
            f"The file has over {limits.REQUEST_PAGES} pages, the limit for one request. "
            "Split it, or use `glyphann read` or the desk."
        )
    if not sources:
        raise UnreadablePicture("The zip holds no page images or PDFs. Put some in it.")
    return sources
