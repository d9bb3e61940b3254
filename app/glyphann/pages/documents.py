"""The pages of images, multi-page TIFFs, PDFs, folders and zips. A page is decoded only when it is loaded."""

import io
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from glyphann import limits
from glyphann.arrays import Pixels
from glyphann.errors import GlyphannError, NotFound, TooLarge, UnreadablePicture
from glyphann.imaging.decode import Source, decode, open_image, read_picture
from glyphann.imaging.sources import PICTURE_ENDINGS, Entry, entries, is_zip, zip_entries

PAGE_ENDINGS = (*PICTURE_ENDINGS, ".pdf")
PDF_DPI = 300  # for a page that is not one scan
SCAN_SHARE = 0.5  # an image that covers this much of a PDF page is its scan, and sets the resolution
HEADER = 1024  # bytes within which a PDF names itself
_PDFIUM = threading.Lock()  # it must never be entered by two threads


@dataclass(frozen=True, eq=False)
class PageSource:
    file: str  # its name, or its path within the folder or zip that was given
    number: int  # within the file, from 1
    load: Callable[[], Pixels]  # the grey, upright page; raises a GlyphannError for a bad one

    def portable(self) -> "PageSource":
        """One that can be sent to another process, which an open zip cannot."""
        if not isinstance(self.load, _Zipped):
            return self
        try:
            return PageSource(self.file, self.number, self.load.unpacked())
        except GlyphannError as error:
            return PageSource(self.file, self.number, partial(_fail, error))


@dataclass(frozen=True)
class _Zipped:
    """Loads a page of a zip's entry, which stays packed until then."""

    read: Callable[[], bytes]
    page: Callable[[bytes, int], Pixels]
    index: int

    def unpacked(self) -> Callable[[], Pixels]:
        return partial(self.page, self.read(), self.index)

    def __call__(self) -> Pixels:
        return self.unpacked()()


def gather(paths: Sequence[Path]) -> list[list[PageSource]]:
    """The pages of each file among the paths. A path that is missing or holds no pages is one bad page."""
    files = []
    for path in paths:
        try:
            files += [list(file_pages(content, name)) for name, content in page_files(path)]
        except GlyphannError as error:
            files.append([PageSource(path.name, 1, partial(_fail, error))])
    return files


def list_pages(source: Source, name: str = "") -> Iterator[PageSource]:
    """The pages in natural order. A file that cannot be opened is one page, which says why when loaded."""
    if isinstance(source, bytes):
        if is_zip(source):
            for entry in _in_order(zip_entries(source)):
                yield from file_pages(entry.read, entry.name)
        else:
            yield from file_pages(source, name or "page")
    elif isinstance(source, str | os.PathLike):
        for file, content in page_files(Path(source)):
            yield from file_pages(content, file)
    else:
        yield PageSource(name or "page", 1, lambda: read_picture(source).grey)


def page_files(path: Path) -> list[tuple[str, Path | Callable[[], bytes]]]:
    """The file itself, or the images and PDFs within a folder or zip, by name in natural order."""
    found = entries(path)
    if path.is_file() and [entry.name for entry in found] == [path.name]:
        return [(os.fsencode(path.name).decode(errors="replace"), path)]
    found = _in_order(found)
    if not found:
        raise NotFound(f"There are no page images or PDFs in {path}.")
    return [(each.name, path / each.name if (path / each.name).is_file() else each.read) for each in found]


def _in_order(found: list[Entry]) -> list[Entry]:
    """The images and PDFs, with page 2 before page 10."""
    from natsort import natsorted, ns  # slow to import, and single files need no order

    pages = [entry for entry in found if entry.name.lower().endswith(PAGE_ENDINGS)]
    return natsorted(pages, lambda entry: entry.name, alg=ns.PATH | ns.IGNORECASE)


def file_pages(content: Path | bytes | Callable[[], bytes], name: str) -> Iterator[PageSource]:
    """A path is opened anew for each page, so that a long scan is never in memory."""
    try:
        data = content() if callable(content) else content
        with _opened(data) as file:
            pdf = b"%PDF-" in file.read(HEADER)
        count = _count_pdf(data) if pdf else _count_frames(data)
        if count > limits.DOCUMENT_PAGES:
            raise TooLarge(f"The file has over {limits.DOCUMENT_PAGES:,} pages. Split it.")
    except GlyphannError as error:
        yield PageSource(name, 1, partial(_fail, error))
        return
    page = _pdf_page if pdf else _frame
    for index in range(count):
        load = _Zipped(content, page, index) if callable(content) else partial(page, content, index)
        yield PageSource(name, index + 1, load)


def _fail(error: GlyphannError) -> Pixels:
    raise error


@contextmanager
def _opened(content: Path | bytes) -> Iterator[Any]:
    try:
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
            yield file
    except OSError as error:
        raise UnreadablePicture(f"The file cannot be read ({error.strerror or error}).") from None


def _count_frames(content: Path | bytes) -> int:
    """Only a TIFF's frames are pages; another format's are an animation or previews."""
    with _opened(content) as file:
        image = open_image(file)
        count = 1
        while image.format == "TIFF" and count <= limits.DOCUMENT_PAGES:
            try:
                image.seek(count)
            except EOFError:
                break
            except Exception:  # the file is cut short here, which loading that page will report
                return count + 1
            count += 1
        return count


def _frame(content: Path | bytes, index: int) -> Pixels:
    with _opened(content) as file:
        image = open_image(file)
        try:
            if index:
                image.seek(index)
        except Exception as error:  # Pillow has many
            raise UnreadablePicture(f"The TIFF is damaged or cut short ({error}). Save it again.") from None
        check_page_size(*image.size)
        return decode(image).grey


def check_page_size(width: float, height: float) -> None:
    if width * height > limits.PAGE_PIXELS:
        raise TooLarge(
            f"The page is over {limits.PAGE_PIXELS // 10**6} megapixels. Scan it at 300 to 600 dpi."
        )


@contextmanager
def _pdf(content: Path | bytes) -> Iterator[Any]:
    import pypdfium2  # slow to import, and most pages are images

    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(content)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            raise UnreadablePicture(
                f"The PDF is damaged or locked ({error}). Save it again, unlocked."
            ) from None


def _count_pdf(content: Path | bytes) -> int:
    with _pdf(content) as document:
        return len(document)


def _pdf_page(content: Path | bytes, index: int) -> Pixels:
    """Drawn at the resolution of its scan, so that no pixel is resampled."""
    with _pdf(content) as document:
        page = document[index]
        width, height = page.get_size()
        scales = []
        for image in page.get_objects(max_depth=1):
            if hasattr(image, "get_px_size"):
                left, bottom, right, top = image.get_bounds()
                area = (right - left) * (top - bottom)
                if area > SCAN_SHARE * width * height:
                    scales.append(float(np.sqrt(np.prod(image.get_px_size()) / area)))
        # A layered scan has a coarse background under its text, so a page of several images gets the usual.
        scale = scales[0] if len(scales) == 1 else max([PDF_DPI / 72, *scales])
        check_page_size(width * scale, height * scale)
        # The size is rounded up, so a hair less keeps it from gaining a pixel.
        return np.array(page.render(scale=scale * (1 - 1e-6), grayscale=True).to_numpy())
