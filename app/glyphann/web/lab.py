"""The routes of the noise lab. They are public, and store nothing."""

from dataclasses import dataclass, replace

import msgspec
from fastapi import Request
from starlette.responses import StreamingResponse

from glyphann import limits
from glyphann.lab.alphabet_file import parse_alphabet, write_alphabet
from glyphann.lab.noise import Noise
from glyphann.lab.plan import COURSES, Experiment
from glyphann.web.bodies import file_body, only_file, parts_in_memory
from glyphann.web.lab_runs import Runs
from glyphann.web.lab_work import Letters, Order
from glyphann.web.responses import file_answer
from glyphann.web.routers import public_router
from glyphann.web.service import service_of

EVENTS = "application/x-ndjson"
EXAMPLE = {
    "requestBody": {"content": {"application/json": {"example": {"experiment": "letters", "start": "K"}}}}
}

router = public_router("Lab")


@dataclass(frozen=True)
class Setup:
    """An experiment's own alphabet and settings."""

    alphabet: Letters
    count: int
    hidden: int
    trials: int
    noise: Noise


@dataclass(frozen=True)
class LabLimits:
    """Of a run on the server. `size` is letters x pixels x hidden neurons; `test_pixels`, x trials."""

    letters: int = limits.LAB_LETTERS
    pixels: int = limits.LAB_LETTER_PIXELS
    hidden: int = limits.LAB_HIDDEN_NEURONS
    trials: int = limits.LAB_TRIALS
    size: int = limits.LAB_PAGE_SIZE
    test_pixels: int = limits.LAB_PAGE_TEST_PIXELS
    seconds: int = limits.LAB_SECONDS


@dataclass(frozen=True)
class Experiments:
    experiments: dict[Experiment, Setup]
    limits: LabLimits


@router.get("/lab/experiments")
def list_experiments() -> Experiments:
    """The two experiments' alphabets and usual settings, and the limits of a run."""
    setups = {
        name: Setup(Letters.of(course.alphabet()), course.count, course.hidden, course.trials, course.noise)
        for name, course in COURSES.items()
    }
    return Experiments(setups, LabLimits())


@router.post("/lab/alphabet", openapi_extra=file_body("An alphabet as a text file."))
async def check_alphabet(request: Request) -> Letters:
    """The letters in an alphabet file, or an error that names the line."""
    async with parts_in_memory(request) as parts:
        file = only_file(parts)
        alphabet = await service_of(request).quick.run(parse_alphabet, file.data, file.name or "The alphabet")
    return Letters.of(alphabet)


@router.post(
    "/lab/runs", response_class=StreamingResponse, responses=file_answer(EVENTS), openapi_extra=EXAMPLE
)
async def run_experiment(request: Request, order: Order) -> StreamingResponse:
    """Run an experiment, and stream one line of JSON for each `event`. Hanging up stops it.

    The body takes the options of `glyphann lab`; `alphabet` is the text of an alphabet file.
    `progress` has `stage` and `done`. `trained` has the `letters` and the `networks`' weights. The last is
    `done`, with `report` (HTML), `csv` and `zip` (every file, in base64), or `failed`, with `detail`.
    """
    runs: Runs = request.app.state.lab_runs
    events = runs.start(await service_of(request).quick.run(_checked, order))
    # nginx would hold the lines back until the end.
    return StreamingResponse(events, media_type=EVENTS, headers={"X-Accel-Buffering": "no"})


def _checked(order: Order) -> bytes:
    """The order with only the letters that take part, so that a waiting run holds little memory."""
    letters = write_alphabet(order.plan().alphabet).decode()
    return msgspec.json.encode(replace(order, alphabet=letters, start=None, count=None, letters=None))
