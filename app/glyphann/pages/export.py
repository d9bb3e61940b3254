"""Pages as text, JSON or hOCR, given out a page at a time so that a long book is never held whole."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

import msgspec

from glyphann.pages.result import Box, Format, Line, ModelName, Page

ENDINGS: dict[Format, str] = {"text": ".txt", "json": ".json", "hocr": ".hocr"}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_HEAD = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title>Read with {model}</title>
<meta http-equiv="Content-Type" content="text/html; charset=utf-8"/>
<meta name="ocr-system" content="glyphann"/>
<meta name="ocr-capabilities" content="ocr_page ocr_par ocr_line ocrx_word ocrp_wconf"/>
</head>
<body>
"""


def render(pages: Iterable[Page], model: ModelName, format: Format) -> Iterator[str]:
    """The parts of one file."""
    return {"text": _text, "json": _json, "hocr": _hocr}[format](pages, model)


def _text(pages: Iterable[Page], model: ModelName) -> Iterator[str]:
    for index, text in enumerate(page.text for page in pages if page.text):
        yield ("\n" if index else "") + text + "\n"


def _json(pages: Iterable[Page], model: ModelName) -> Iterator[str]:
    """A `Document`, with its text last."""
    texts = []
    yield f'{{"model":{_encoded(model)},"pages":['
    for index, page in enumerate(pages):
        texts.append(page.text)
        yield ("," if index else "") + _encoded(page)
    yield '],"text":' + _encoded("\n\n".join(filter(None, texts))) + "}\n"


def _encoded(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _hocr(pages: Iterable[Page], model: ModelName) -> Iterator[str]:
    yield _HEAD.format(model=_xml(model.name))
    for index, page in enumerate(pages):
        # hOCR has no way to quote these within a property.
        image = _xml(page.file.replace('"', "'").replace(";", ","))
        title = f"image &quot;{image}&quot;; bbox 0 0 {page.width} {page.height}; ppageno {index}"
        parts = [f'<div class="ocr_page" id="page_{index + 1}" title="{title}">\n']
        for _, group in groupby(page.lines, lambda line: line.paragraph):
            lines = list(group)
            parts += [f'<p class="ocr_par" title="{_bbox(*(line.box for line in lines))}">\n']
            parts += [*map(_hocr_line, lines), "</p>\n"]
        yield "".join(parts) + "</div>\n"
    yield "</body>\n</html>\n"


def _hocr_line(line: Line) -> str:
    words = " ".join(
        f'<span class="ocrx_word" title="{_bbox(word.box)}; x_wconf {round(100 * word.confidence)}">'
        f"{_xml(word.text)}</span>"
        for word in line.words
    )
    return f'<span class="ocr_line" title="{_bbox(line.box)}">{words}</span>\n'


def _bbox(*boxes: Box) -> str:
    left, top, right, bottom = zip(
        *((x, y, x + width, y + height) for x, y, width, height in boxes), strict=True
    )
    return f"bbox {min(left)} {min(top)} {max(right)} {max(bottom)}"


def _xml(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))
