"""The options of a recognition request, from a query or a form."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any
from urllib.parse import parse_qsl

import msgspec
from msgspec import Meta

from glyphann.errors import BadInput
from glyphann.home.layout import DEFAULT_MODEL
from glyphann.recognizer.answer import Answer, Method
from glyphann.recognizer.recognizer import Recognizer
from glyphann.web import monitoring


@dataclass(frozen=True)
class Question:
    model: Annotated[str, Meta(description="The model's name.", examples=[DEFAULT_MODEL])] = DEFAULT_MODEL
    top: Annotated[int, Meta(ge=1, description="How many labels to give, the winner among them.")] = 3
    only: Annotated[tuple[str, ...], Meta(description="Answer only these labels, such as `0,1,2`.")] = ()
    method: Annotated[Method, Meta(description="The network, or the nearest prototype.")] = "network"
    explain: Annotated[bool, Meta(description="Add `input`, `outputs` and `nearest`.")] = False

    def options(self, recognizer: Recognizer) -> dict[str, Any]:
        """As the recognizer takes them."""
        only = [label for text in self.only for label in _labels(text, recognizer.labels)]
        return {"top": self.top, "only": only, "method": self.method, "explain": self.explain}

    def ask(self, recognizer: Recognizer, picture: bytes) -> Answer:
        return monitoring.counted(recognizer.recognize(picture, **self.options(recognizer)))


def question_of(fields: Iterable[tuple[str, str]]) -> Question:
    """A field that is left empty keeps its default."""
    given = [(name, value) for name, value in fields if value]
    values = dict(given) | {"only": [value for name, value in given if name == "only"]}
    try:
        return msgspec.convert(values, Question, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"An option is not valid: {str(error).replace('$.', '')}. See /docs.") from None


@lru_cache(maxsize=256)
def question_in(query: bytes) -> Question:
    """A bare `?explain` means true."""
    pairs = parse_qsl(query.decode(errors="replace"), keep_blank_values=True)
    return question_of((name, value or ("true" if name == "explain" else "")) for name, value in pairs)


def openapi_parameters() -> list[dict[str, Any]]:
    fields = msgspec.json.schema(Question)["$defs"]["Question"]["properties"]
    return [
        {"name": name, "in": "query", "description": shape["description"], "schema": shape}
        for name, shape in fields.items()
    ]


def _labels(text: str, known: tuple[str, ...]) -> list[str]:
    """A list with commas, unless the text is itself a label."""
    if text in known:
        return [text]
    return [label.strip() for label in text.split(",") if label.strip()] or [text]
