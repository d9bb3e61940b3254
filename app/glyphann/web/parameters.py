"""The parameters that several admin routes take."""

from typing import Annotated

from fastapi import Path, Query, Request
from pydantic import AfterValidator

from glyphann import limits
from glyphann.errors import BadInput, DamagedModel, NotFound, TooLarge
from glyphann.home.layout import clean_name
from glyphann.imaging.framing import Framing
from glyphann.imaging.mark import Box
from glyphann.labels import clean_label
from glyphann.recognizer.recognizer import Recognizer
from glyphann.web.service import service_of

Name = Annotated[str, AfterValidator(clean_name)]
Label = Annotated[str, AfterValidator(clean_label)]

ModelQuery = Annotated[Name, Query(description="The model's name.", examples=["shapes"])]
ModelPath = Annotated[Name, Path(description="The model's name.", examples=["shapes"])]
LabelQuery = Annotated[Label, Query(description="The class: any text.", examples=["circle"])]
FileQuery = Annotated[
    str, Query(description="A sample's `file`, as listed.", examples=["circle/3f9a1c2e5b7d8046.png"])
]
VersionQuery = Annotated[str, Query(description="A version, as listed.", examples=["3f9a1c2e"])]
OptionalVersion = Annotated[str | None, Query(description="By default, the version in service.")]
CROP = "`x,y,width,height` in the upright picture. Each crop becomes one sample."


def boxes_of(crops: list[str]) -> list[Box]:
    if len(crops) > limits.SHEET_MARKS:
        raise TooLarge(f"There are over {limits.SHEET_MARKS} crops. Send fewer at a time.")
    return [_box(crop) for crop in crops]


async def framing_of(request: Request, model: str) -> Framing:
    """How a model frames its samples, or would to begin with. A model of pages is refused."""
    try:
        return (await service_of(request).loaded(model, Recognizer)).framing
    except (NotFound, DamagedModel):
        return "upright"


def _box(crop: str) -> Box:
    try:
        x, y, width, height = map(int, crop.split(","))
    except ValueError:
        raise BadInput(f"The crop {crop[:40]!r} is not four whole numbers: x,y,width,height.") from None
    return x, y, width, height
