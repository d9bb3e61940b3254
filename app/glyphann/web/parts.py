"""Cutting a request's body into its fields. A body that is not multipart is itself the field `file`."""

import io
import re
from collections.abc import Callable
from typing import NamedTuple

from python_multipart import MultipartParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import parse_options_header

from glyphann.errors import BadInput, TooLarge

FILE = "file"
# What browsers, curl and HTTP libraries write.
USUAL_TYPE = re.compile(r"multipart/form-data; ?boundary=([\w-]+)")
USUAL_HEADERS = re.compile(
    rb'\r\nContent-Disposition: form-data; name="(\w+)"(?:; filename="([^"\\\r\n]*)")?\r\n'
    rb"(?:Content-Type: [^\r\n]*\r\n)?\r\n"
)

Write = Callable[[bytes], object]


class Part(NamedTuple):
    field: str
    name: str  # the file name that the client gave, or ""
    data: bytes


def parts_of(content_type: str, body: bytes, most: int) -> list[Part]:
    """The fields of a whole body."""
    if parts := _usual_parts(content_type, body, most):
        return parts
    buffers: list[tuple[str, str, io.BytesIO]] = []

    def begin(field: str, name: str) -> Write:
        buffers.append((field, name, io.BytesIO()))
        return buffers[-1][2].write

    splitter = Splitter(content_type, begin, most)
    splitter.write(body)
    splitter.finish()
    return [Part(field, name, buffer.getvalue()) for field, name, buffer in buffers]


def _usual_parts(content_type: str, body: bytes, most: int) -> list[Part] | None:
    """None for any other form of body. The parser would add a fifth to a small picture's time."""
    if not (usual := USUAL_TYPE.fullmatch(content_type)):
        return None
    boundary = b"--" + usual[1].encode("latin-1")
    parts: list[Part] = []
    at = 0 if body.startswith(boundary) else len(body)
    while len(parts) < most and (headers := USUAL_HEADERS.match(body, at + len(boundary))):
        end = body.find(b"\r\n" + boundary, headers.end())
        if end < 0:
            return None
        name = (headers[2] or b"").decode(errors="replace")
        parts.append(Part(headers[1].decode(), name, body[headers.end() : end]))
        at = end + 2
    return parts if body.startswith(b"--", at + len(boundary)) else None


class Splitter:
    """Cuts a body as it arrives. `begin(field, file_name)` says where each field's bytes go."""

    def __init__(self, content_type: str, begin: Callable[[str, str], Write], most: int) -> None:
        self._begin, self._most, self._count = begin, most, 0
        self._header = self._disposition = b""
        kind, options = parse_options_header(content_type)
        self._whole = kind.lower() != b"multipart/form-data"
        self._parser: MultipartParser | None = None
        if self._whole:
            self._write = begin(FILE, "")
            return
        try:
            self._parser = MultipartParser(
                options[b"boundary"],
                {
                    "on_header_value": self._add_to_header,
                    "on_header_end": self._end_header,
                    "on_headers_finished": self._begin_part,
                    "on_part_data": self._add_to_part,
                    "on_end": self._end,
                },
            )
        except (KeyError, FormParserError):
            raise BadInput(
                "The Content-Type has no boundary. Let your HTTP client set that header."
            ) from None

    def write(self, piece: bytes) -> None:
        try:
            (self._parser.write if self._parser else self._write)(piece)
        except FormParserError as error:
            raise BadInput(f"The multipart body is damaged ({error}). Send it again.") from None

    def finish(self) -> None:
        self._parser = None  # it refers back to this object, and the cycle would hold the last part
        if not self._whole:
            raise BadInput("The multipart body is cut short. Send it again.")

    def _add_to_header(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def _end_header(self) -> None:
        if self._header.lower().startswith(b"form-data"):
            self._disposition = self._header
        self._header = b""

    def _begin_part(self) -> None:
        self._count += 1
        if self._count > self._most:
            raise TooLarge(f"The request has over {self._most:,} parts. Send fewer at a time.")
        options = parse_options_header(self._disposition)[1]
        self._disposition = b""
        field, name = (options.get(key, b"").decode(errors="replace") for key in (b"name", b"filename"))
        self._write = self._begin(field, name)

    def _add_to_part(self, data: bytes, start: int, end: int) -> None:
        self._write(data[start:end])

    def _end(self) -> None:
        self._whole = True
