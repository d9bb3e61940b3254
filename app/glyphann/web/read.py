"""Routes that read pages. The work is done in other processes, so `/recognize` is never held up."""

from typing import Annotated, Any

from fastapi import Query, Request, Response

from glyphann.home.layout import DEFAULT_PAGES_MODEL
from glyphann.network.model import Model
from glyphann.pages.clean import check_threshold
from glyphann.pages.details import open_model
from glyphann.pages.result import Document, Format
from glyphann.web import read_work
from glyphann.web.bodies import file_body, only_file, parts_in_memory
from glyphann.web.parameters import Name
from glyphann.web.readers import TheReaders
from glyphann.web.responses import file_answer
from glyphann.web.routers import public_router
from glyphann.web.service import service_of

MEDIA_TYPES = {"json": "application/json", "text": "text/plain", "hocr": "application/xhtml+xml"}
TEXT_ANSWERS: dict[str, Any] = {
    MEDIA_TYPES[kind]: {"schema": {"type": "string"}} for kind in ("text", "hocr")
}
PAGES = file_body("An image, a multi-page TIFF, a PDF, or a zip of them.")

router = public_router("Reading")


@router.post(
    "/read", response_model=Document, responses={200: {"content": TEXT_ANSWERS}}, openapi_extra=PAGES
)
async def read(
    request: Request,
    readers: TheReaders,
    model: Annotated[Name, Query(description="A model of pages.", examples=["print"])] = DEFAULT_PAGES_MODEL,
    format: Annotated[Format, Query(description="JSON has boxes and confidences.")] = "json",
    threshold: Annotated[
        int | None, Query(description="The lightest grey that is ink, 1 to 254. By default it is chosen.")
    ] = None,
) -> Response:
    """Read the text of printed pages. Nothing is kept. A page that cannot be read does not stop the rest:
    it has an `error` in JSON, and the header `X-Failed-Pages` lists its place.
    """
    check_threshold(threshold)
    data = await service_of(request).loaded(model, pages_model)
    async with parts_in_memory(request) as parts:
        file = only_file(parts)
        body, failed = await readers.run(
            read_work.read, data, model, bytes(file.data), file.name, format, threshold
        )
    headers = {"X-Failed-Pages": ",".join(map(str, failed))} if failed else None
    return Response(body, headers=headers, media_type=MEDIA_TYPES[format])


@router.post("/read/scan", response_class=Response, responses=file_answer("image/png"), openapi_extra=PAGES)
async def show_scan(
    request: Request,
    readers: TheReaders,
    page: Annotated[int, Query(ge=1, description="Its place among the file's pages.")] = 1,
) -> Response:
    """One page as the reader sees it, grey and upright. The boxes of `/read` are in its pixels."""
    async with parts_in_memory(request) as parts:
        return Response(
            await readers.run(read_work.scan, bytes(only_file(parts).data), page), media_type="image/png"
        )


def pages_model(model: Model, name: str) -> bytes:
    """The file of a model that reads pages. One of marks is refused, with what to use instead."""
    open_model(model, name)
    return model.data
