"""The recognition routes. They read their own query and body: FastAPI's way costs as much as the answer."""

import struct
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from fastapi import Request
from msgspec import Meta
from starlette.requests import ClientDisconnect

from glyphann import limits
from glyphann.errors import BadInput, TooLarge, UnreadablePicture
from glyphann.home.layout import DEFAULT_MODEL
from glyphann.imaging.decode import open_image
from glyphann.imaging.sources import Entry, is_zip, zip_entries
from glyphann.recognizer.answer import Alternative, Answer, ExplainedAnswer, Method, ModelId
from glyphann.recognizer.recognizer import Recognizer
from glyphann.web import monitoring
from glyphann.web.bodies import SMALL_BYTES, Part, file_body, files_of, only_file, parts_in_memory
from glyphann.web.problems import Problem, problem_of
from glyphann.web.responses import Json
from glyphann.web.routers import public_router
from glyphann.web.service import Service, service_of

INLINE_PIXELS = 300_000  # about 2 ms of work; a smaller picture is answered sooner without a thread
TURN_SECONDS = 0.1  # after this long, a batch lets other waiting requests use its thread

T = TypeVar("T")
router = public_router("Recognition")


@dataclass(frozen=True)
class Question:
    model: Annotated[str, Meta(description="The model's name.", examples=[DEFAULT_MODEL])] = DEFAULT_MODEL
    top: Annotated[int, Meta(ge=1, description="How many labels to give, the winner among them.")] = 3
    only: Annotated[tuple[str, ...], Meta(description="Answer only these labels, such as `0,1,2`.")] = ()
    method: Annotated[Method, Meta(description="The network, or the nearest prototype.")] = "network"
    explain: Annotated[bool, Meta(description="Add `input`, `outputs` and `nearest`.")] = False

    def asker(self, recognizer: Recognizer) -> Callable[[bytes], Answer]:
        """The function that puts this question to a picture."""
        only = [label for text in self.only for label in _labels(text, recognizer.labels)]

        def ask(data: bytes) -> Answer:
            answer = recognizer.recognize(
                data, top=self.top, only=only, method=self.method, explain=self.explain
            )
            monitoring.answers(answer.model.name, answer.known).inc()
            return answer

        return ask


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
    fields = msgspec.json.schema(Question)["$defs"]["Question"]["properties"]
    parameters = [
        {"name": name, "in": "query", "description": shape["description"], "schema": shape}
        for name, shape in fields.items()
    ]
    answer = {"200": {"content": {"application/json": {"example": example}}}}
    return body | {"parameters": parameters, "responses": answer}


EXAMPLE = asdict(
    Answer(
        "circle",
        0.993,
        True,
        None,
        [Alternative("square", 0.005)],
        (812, 640, 1020, 998),
        ModelId("base", "3f9a1c2e"),
    )
)


@router.post(
    "/recognize",
    response_model=Answer | ExplainedAnswer,
    openapi_extra=_described(file_body("The picture, as the field `file` or as the body itself."), EXAMPLE),
)
async def recognize(request: Request) -> Json:
    """What one picture shows. `label` is null only where no mark is found. `known` is false, with a
    `reason`, for a picture unlike all that was taught or too close to call. `box` is x, y, width, height.
    """
    service, question = service_of(request), _question_in(request.scope["query_string"])
    ask = question.asker(await service.loaded(question.model, Recognizer))
    async with parts_in_memory(request) as parts:
        return Json(await promptly(service, ask, only_file(parts).data))


@router.post(
    "/recognize/batch",
    response_model=Batch,
    openapi_extra=_described(
        file_body("Many `file` parts, or a zip.", many=True), {"results": [{"file": "drawing.png"} | EXAMPLE]}
    ),
)
async def recognize_batch(request: Request) -> Json:
    """The answers for many pictures, in order, all from one version of the model. A bad item has an
    `error` in place of its answer.
    """
    service, question = service_of(request), _question_in(request.scope["query_string"])
    ask = question.asker(await service.loaded(question.model, Recognizer))
    async with parts_in_memory(request) as parts:
        found = await service.quick.run(_unpack, files_of(parts))
        pending = iter(found)
        results: list[object] = []
        while len(results) < len(found):
            if results and await request.is_disconnected():
                raise ClientDisconnect
            results += await service.quick.resume(_answer_some, ask, pending)
        return Json({"results": results})


def question_of(fields: Iterable[tuple[str, str]]) -> Question:
    """From a query or a form. A field that is left empty keeps its default."""
    given = [(name, value) for name, value in fields if value]
    values = dict(given) | {"only": [value for name, value in given if name == "only"]}
    try:
        return msgspec.convert(values, Question, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"An option is not valid: {str(error).replace('$.', '')}. See /docs.") from None


async def promptly(service: Service, work: Callable[[bytes], T], picture: bytes) -> T:
    """At once for a small picture. A large one goes to a thread, so that it holds up no other request."""
    return work(picture) if _is_small(picture) else await service.quick.run(work, picture)


@lru_cache(maxsize=256)
def _question_in(query: bytes) -> Question:
    # A bare `?explain` means true.
    pairs = parse_qsl(query.decode(errors="replace"), keep_blank_values=True)
    return question_of((name, value or ("true" if name == "explain" else "")) for name, value in pairs)


def _labels(text: str, known: tuple[str, ...]) -> list[str]:
    """A list with commas, unless the text is itself a label."""
    return (
        [text] if text in known else [label.strip() for label in text.split(",") if label.strip()] or [text]
    )


def _is_small(data: bytes) -> bool:
    if len(data) > SMALL_BYTES:
        return False
    if data[12:16] == b"IHDR" and len(data) >= 24:  # a PNG's size, without the cost of opening it twice
        width, height = struct.unpack_from(">II", data, 16)
        return bool(width * height <= INLINE_PIXELS)
    image = open_image(data)
    return image.format not in ("AVIF", "HEIF") and image.width * image.height <= INLINE_PIXELS


def _unpack(files: list[Part]) -> list[Entry]:
    found: list[Entry] = []
    for file in files:
        found += (
            zip_entries(file.data) if is_zip(file.data) else [Entry(file.name, partial(bytes, file.data))]
        )
        if len(found) > limits.BATCH_ITEMS:
            raise TooLarge(f"The batch has over {limits.BATCH_ITEMS:,} pictures. Send it in several parts.")
    return found


def _answer_some(ask: Callable[[bytes], Answer], pending: Iterator[Entry]) -> list[object]:
    results: list[object] = []
    deadline = time.monotonic() + TURN_SECONDS
    for entry in pending:
        try:
            results.append({"file": entry.name, **vars(ask(entry.read()))})
        except (UnreadablePicture, TooLarge) as error:
            results.append(BatchError(entry.name, problem_of(error)))
        if time.monotonic() > deadline:
            break
    return results
