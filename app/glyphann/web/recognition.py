"""The recognition routes. They read their own query and body: FastAPI's way costs as much as the answer."""

import asyncio
import struct
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from glyphann import limits
from glyphann.errors import BadInput, GlyphannError, TooLarge
from glyphann.imaging.decode import open_image
from glyphann.imaging.sources import Entry, is_zip, zip_entries
from glyphann.progress import Progress, Step
from glyphann.recognizer.answer import Alternative, Answer, ExplainedAnswer, ModelId
from glyphann.recognizer.recognizer import Recognizer
from glyphann.web import monitoring
from glyphann.web.bodies import SMALL_BYTES, file_body, files_of, only_file, parts_in_memory
from glyphann.web.parts import Part
from glyphann.web.problems import EXPECTED, Problem, problem_of, problem_response
from glyphann.web.questions import Question, openapi_parameters, question_in
from glyphann.web.responses import Json
from glyphann.web.routers import public_router
from glyphann.web.service import service_of

PATH = "/recognize"
INLINE_PIXELS = 300_000  # about 2 ms of work; a smaller picture is answered sooner without a thread
EXAMPLE = Answer(
    label="circle",
    confidence=0.993,
    known=True,
    reason=None,
    alternatives=[Alternative("square", 0.005)],
    box=(812, 640, 1020, 998),
    model=ModelId("base", "3f9a1c2e"),
)

router = public_router("Recognition")


@dataclass(frozen=True)
class BatchAnswer(Answer):
    file: str


@dataclass(frozen=True)
class BatchError:
    file: str
    error: Problem


@dataclass(frozen=True)
class Batch:
    results: list[BatchAnswer | BatchError]


def _described(body: dict[str, Any], example: object) -> dict[str, Any]:
    answer = {"200": {"content": {"application/json": {"example": example}}}}
    return body | {"parameters": openapi_parameters(), "responses": answer}


@router.post(
    PATH,
    response_model=Answer | ExplainedAnswer,
    openapi_extra=_described(
        file_body("The picture, as the field `file` or as the body itself."), asdict(EXAMPLE)
    ),
)
async def recognize(request: Request) -> Response:
    """What one picture shows. `label` is null only where no mark is found. `known` is false, with a
    `reason`, for a picture unlike all that was taught or too close to call. `box` is x, y, width, height.
    """
    service, question = service_of(request), question_in(request.scope["query_string"])
    recognizer = await service.loaded(question.model, Recognizer)
    async with parts_in_memory(request) as parts:
        picture = only_file(parts).data
        if _is_small(picture):
            return Json(await service.gathering.ask(question, recognizer, picture))
        return Json(await service.quick.run(question.ask, recognizer, picture))


class Shortcut:
    """Takes a request straight to `recognize`. FastAPI's routing would add half to a small picture's time."""

    def __init__(self, app: FastAPI) -> None:
        self._app, self._route = app, router.routes[0]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != PATH or scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        scope.update(app=self._app, route=self._route)
        try:
            response = await recognize(Request(scope, receive))
        except EXPECTED as error:
            response = problem_response(error)
        except Exception as error:
            await problem_response(error)(scope, receive, send)
            raise
        return await response(scope, receive, send)


@router.post(
    f"{PATH}/batch",
    response_model=Batch,
    openapi_extra=_described(
        file_body("Many `file` parts, or a zip.", many=True),
        {"results": [{"file": "drawing.png"} | asdict(EXAMPLE)]},
    ),
)
async def recognize_batch(request: Request) -> Response:
    """The answers for many pictures, in order, all from one version of the model. A bad item has an
    `error` in place of its answer.
    """
    service, question = service_of(request), question_in(request.scope["query_string"])
    recognizer = await service.loaded(question.model, Recognizer)
    async with parts_in_memory(request) as parts:
        gone = asyncio.ensure_future(request.receive())  # after the body, only a disconnection can come

        def stop_if_gone(step: Step) -> None:
            if gone.done():
                raise ClientDisconnect

        try:
            return await service.batches.run(_answer_all, question, recognizer, files_of(parts), stop_if_gone)
        finally:
            gone.cancel()


def _is_small(data: bytes) -> bool:
    if len(data) > SMALL_BYTES:
        return False
    if data[12:16] == b"IHDR" and len(data) >= 24:  # a PNG's size, without the cost of opening it twice
        width, height = struct.unpack_from(">II", data, 16)
        return bool(width * height <= INLINE_PIXELS)
    image = open_image(data)
    return image.format not in ("AVIF", "HEIF") and image.width * image.height <= INLINE_PIXELS


def _answer_all(question: Question, recognizer: Recognizer, files: list[Part], progress: Progress) -> Json:
    answers = recognizer.recognize_files(_unpacked(files), progress, **question.options(recognizer))
    results = [
        BatchError(entry.name, problem_of(answer))
        if isinstance(answer, GlyphannError)
        else {"file": entry.name, **vars(monitoring.counted(answer))}
        for entry, answer in answers
    ]
    return Json({"results": results})


def _unpacked(files: list[Part]) -> list[Entry]:
    found: list[Entry] = []
    for file in files:
        whole = [Entry(file.name, partial(bytes, file.data))]
        try:
            found += zip_entries(file.data) if is_zip(file.data) else whole
        except BadInput:
            if len(files) == 1:
                raise
            found += whole  # among others, a damaged zip is one bad item
        if len(found) > limits.BATCH_ITEMS:
            raise TooLarge(f"The batch has over {limits.BATCH_ITEMS:,} pictures. Send it in several parts.")
    return found
