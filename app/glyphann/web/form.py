"""The page at /. Its script posts the same form, so one template shows the answer with or without it."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request
from starlette.responses import HTMLResponse

from glyphann.errors import BadInput, GlyphannError
from glyphann.home.layout import DEFAULT_MODEL
from glyphann.home.pictures import data_url, encode, preview
from glyphann.imaging.decode import read_picture
from glyphann.imaging.framing import SIDE
from glyphann.recognizer.answer import Answer, ExplainedAnswer
from glyphann.recognizer.recognizer import Recognizer
from glyphann.web.bodies import only_file, parts_in_memory
from glyphann.web.catalogue import summaries
from glyphann.web.parts import FILE
from glyphann.web.problems import problem_of
from glyphann.web.questions import Question, question_of
from glyphann.web.service import service_of
from glyphann.web.site import render

PREVIEW_SIDE = 480
TOP = 4
FIELDS = 16  # more than the form has
OUTPUTS_SHOWN = 10

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Shown:
    answer: Answer
    picture: str  # a data URL
    width: int
    height: int
    seen: str | None = None  # the network's input, as a data URL
    outputs: tuple[tuple[float, str], ...] = ()  # the highest, each with its label


@router.get("/")
async def show_form(request: Request, model: Annotated[str, Query()] = DEFAULT_MODEL) -> HTMLResponse:
    return await _page(request, Question(model))


@router.post("/")
async def answer_form(request: Request) -> HTMLResponse:
    service, question = service_of(request), Question()
    try:
        async with parts_in_memory(request, most=FIELDS) as parts:
            fields = [
                (part.field, part.data.decode(errors="replace")) for part in parts if part.field != FILE
            ]
            question = question_of([*request.query_params.multi_items(), *fields])
            file = only_file(parts)
            if not file.data and not file.name:
                raise BadInput("Choose a picture first.")
            recognizer = await service.loaded(question.model, Recognizer)
            shown = await service.quick.run(_show, question, recognizer, file.data)
    except GlyphannError as error:
        page = await _page(request, question, problem=str(error))
        page.status_code = problem_of(error).status
        return page
    return await _page(request, question, shown=shown)


async def _page(
    request: Request, question: Question, *, shown: Shown | None = None, problem: str | None = None
) -> HTMLResponse:
    models = [model for model in await summaries(service_of(request)) if model.kind == "marks"]
    return render(
        request, "recognize/recognize.html", models=models, question=question, shown=shown, problem=problem
    )


def _show(question: Question, recognizer: Recognizer, data: bytes) -> Shown:
    answer = replace(question, top=TOP, explain=True).ask(recognizer, data)
    picture = read_picture(data, side=PREVIEW_SIDE)
    shown = Shown(answer, data_url(preview(picture, PREVIEW_SIDE)), picture.width, picture.height)
    if not isinstance(answer, ExplainedAnswer):
        return shown
    ink = np.reshape(answer.input, (SIDE, SIDE))
    seen = np.rint(255 - 255 * ink / (ink.max() or 1)).astype(np.uint8)
    outputs = sorted(zip(answer.outputs, recognizer.labels, strict=True), reverse=True)
    return replace(shown, seen=data_url(encode(seen)), outputs=tuple(outputs[:OUTPUTS_SHOWN]))
