"""Routes that train, correct and test a model of marks. Each starts a job."""

import asyncio
from dataclasses import asdict, dataclass
from typing import Annotated, Any, get_args

from fastapi import Depends, Query, Request

from glyphann.errors import BadInput
from glyphann.home import models, uploads
from glyphann.home.jobs import Job
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.home.records import write_record
from glyphann.home.runner import submit
from glyphann.imaging.framing import Framing
from glyphann.imaging.sight import NO_MARK, look
from glyphann.recognizer.answer import Method
from glyphann.recognizer.recognizer import Recognizer
from glyphann.training.settings import Settings, Trainer
from glyphann.web.bodies import file_body, files_on_disk, only_file, parts_in_memory
from glyphann.web.parameters import LabelQuery, ModelQuery, framing_of
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome, service_of

# Named, not imported: a worker never loads the trainer.
RETRAIN = "glyphann.home.marks_jobs:retrain"
SCORE_TEST_SET = "glyphann.home.marks_jobs:score_test_set"

router = admin_router("Training")


@dataclass(frozen=True)
class Changes:
    """As text, since each may also be `auto`. Settings checks them."""

    hidden: Annotated[str | None, Query(description="Hidden neurons.")] = None
    trainer: Annotated[str | None, Query(description=f"One of: {', '.join(get_args(Trainer))}.")] = None
    learning_rate: Annotated[str | None, Query(description="The trainer's step size.")] = None
    effort: Annotated[str | None, Query(description="Times the usual amount of training.")] = None
    framing: Annotated[str | None, Query(description=f"One of: {', '.join(get_args(Framing))}.")] = None
    rotation: Annotated[str | None, Query(description="Degrees each way that a mark may be turned.")] = None
    distortion: Annotated[str | None, Query(description="Times the usual distortion.")] = None
    seed: Annotated[str | None, Query(description="Makes the training repeat exactly.")] = None


@dataclass(frozen=True, kw_only=True)
class Correcting(Job):
    file: str  # the stored sample


@router.post("/retrain", status_code=202)
async def retrain(
    request: Request,
    home: TheHome,
    changes: Annotated[Changes, Depends()],
    model: ModelQuery = DEFAULT_MODEL,
    fresh: Annotated[
        bool, Query(description="Learn the samples alone, and drop what was inherited.")
    ] = False,
) -> Job:
    """Train a model on its samples, in another process. The old version answers until the new one is ready.
    A setting is remembered for later trainings; `auto` hands it back to the trainer.
    """
    given = {name: value for name, value in asdict(changes).items() if value}
    Settings().updated(given)
    await framing_of(request, models.require(home, model))
    return await asyncio.to_thread(_start_training, home, model, given, fresh)


@router.post(
    "/corrections", status_code=202, openapi_extra=file_body("The picture that was answered wrongly.")
)
async def correct(
    request: Request, home: TheHome, label: LabelQuery, model: ModelQuery = DEFAULT_MODEL
) -> Correcting:
    """Say what a picture was; the class may be new. It is stored as a sample, and a training starts, after
    which that picture is answered so.
    """
    framing = await framing_of(request, models.require(home, model))
    async with parts_in_memory(request) as parts:
        return await service_of(request).slow.run(
            _correct, home, model, label, only_file(parts).data, framing
        )


@router.post(
    "/evaluate",
    status_code=202,
    openapi_extra=file_body("A zip of class folders, or files named `LABEL/NAME`.", many=True),
)
async def evaluate(
    request: Request,
    home: TheHome,
    model: ModelQuery = DEFAULT_MODEL,
    method: Annotated[Method, Query(description="The network, or the nearest prototype.")] = "network",
) -> Job:
    """Score a model on a separate test set, which is not learned. The job's report has the error, the
    confusions and thumbnails of the mistakes.
    """
    await service_of(request).loaded(model, Recognizer)
    async with files_on_disk(request) as files:
        folder = files[0].path.parent
        names = {file.path.name: file.name for file in files}
        await asyncio.to_thread(write_record, folder / uploads.NAMES, names)
        arguments = {"model": model, "method": method}
        return await asyncio.to_thread(
            submit, home, SCORE_TEST_SET, kind="evaluate", subject=model, arguments=arguments, files=folder
        )


def _correct(home: Home, model: str, label: str, data: bytes, framing: Framing) -> Correcting:
    if look(data, framing) is None:
        raise BadInput(f"{NO_MARK} Crop it closer, or take it again.")
    sample = uploads.add_correction(home, model, label, data)
    return Correcting(**vars(_start_training(home, model, {}, fresh=False)), file=sample.file)


def _start_training(home: Home, model: str, changes: dict[str, Any], fresh: bool) -> Job:
    arguments = {"model": model, "changes": changes, "fresh": fresh}
    return submit(home, RETRAIN, kind="retrain", subject=model, arguments=arguments)
