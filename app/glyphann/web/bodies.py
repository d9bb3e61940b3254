"""Reading a request's body within the limits on size and time: as `file` parts, or as the file itself."""

import asyncio
import io
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from glyphann import limits
from glyphann.errors import BadInput, Busy, TooLarge
from glyphann.home.staging import staging
from glyphann.web.parts import FILE, Part, Splitter, Write, parts_of
from glyphann.web.service import service_of

SMALL_BYTES = 256 * 1024  # a body of this size is let in however many large ones are waiting
NO_FILE = "No file came. Send it as the multipart field `file`, or as the body itself."


@dataclass(frozen=True)
class Upload:
    name: str  # the file name that the client gave, which may hold folders; never use it as a path
    path: Path


async def read_body(request: Request, limit: int, write: Write) -> None:
    """Pass each piece of the body to `write`."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal():
        _check_size(int(declared), limit)
    clock = asyncio.get_running_loop().time
    size, start, more = 0, clock(), True
    while more:
        deadline = min(clock(), start + size / limits.SLOWEST_UPLOAD) + limits.STALL_SECONDS
        try:
            async with asyncio.timeout_at(deadline):
                message = await request.receive()
        except TimeoutError:
            detail = f"The upload stalled for {limits.STALL_SECONDS} s, or is too slow. Send it again."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        if message["type"] != "http.request":
            raise ClientDisconnect
        piece, more = message.get("body", b""), message.get("more_body", False)
        size += len(piece)
        _check_size(size, limit)
        write(piece)


@asynccontextmanager
async def parts_in_memory(request: Request, *, most: int = limits.BATCH_ITEMS) -> AsyncIterator[list[Part]]:
    """Every field of a body of up to PICTURE_BYTES. They count against the worker's memory in the block."""
    service, held = service_of(request), 0
    body = io.BytesIO()  # one block, which goes back to the system whole

    def hold(piece: bytes) -> None:
        nonlocal held
        held += len(piece)
        service.waiting_bytes += len(piece)
        if held > SMALL_BYTES and service.waiting_bytes > limits.WAITING_BYTES:
            raise Busy("Too many large uploads are waiting. Try again in a moment.")
        body.write(piece)

    try:
        await read_body(request, limits.PICTURE_BYTES, hold)
        parts = parts_of(request.headers.get("content-type", ""), body.getvalue(), most)
        body.close()
        yield parts
    finally:
        service.waiting_bytes -= held
        body.close()


def files_of(parts: list[Part]) -> list[Part]:
    files = [part for part in parts if part.field == FILE]
    if not files:
        raise BadInput(NO_FILE)
    return files


def only_file(parts: list[Part]) -> Part:
    files = files_of(parts)
    if len(files) > 1:
        raise BadInput(f"{len(files)} files came, and this route takes one. See /recognize/batch.")
    return files[0]


@asynccontextmanager
async def files_on_disk(request: Request) -> AsyncIterator[list[Upload]]:
    """The files of a body of up to UPLOAD_BYTES, in one folder that is removed when the block ends."""
    uploads: list[Upload] = []
    file: BinaryIO = io.BytesIO()

    def begin(field: str, name: str) -> Write:
        nonlocal file
        file.close()
        if field != FILE:
            return lambda piece: None
        uploads.append(Upload(name, folder / str(len(uploads))))
        file = uploads[-1].path.open("xb")
        return file.write

    with staging(service_of(request).home) as folder:
        try:
            splitter = Splitter(request.headers.get("content-type", ""), begin, limits.UPLOAD_FILES)
            await read_body(request, limits.UPLOAD_BYTES, splitter.write)
            splitter.finish()
        finally:
            file.close()
        if not uploads:
            raise BadInput(NO_FILE)
        yield uploads


def file_body(description: str, *, many: bool = False) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its files with this module."""
    file = {"type": "string", "format": "binary"}
    field = {"type": "array", "items": file, "minItems": 1} if many else file
    form = {"type": "object", "properties": {FILE: field}, "required": [FILE]}
    content = {"multipart/form-data": {"schema": form}, "application/octet-stream": {"schema": file}}
    return {"requestBody": {"required": True, "description": description, "content": content}}


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"The request is over {limit // limits.MB} MB, the limit here. Send less at a time.")
