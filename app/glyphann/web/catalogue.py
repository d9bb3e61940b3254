"""Routes that say what the server is and which models it has."""

import math
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Literal

from fastapi import Request

from glyphann.errors import GlyphannError
from glyphann.network.libfann import ENGINE
from glyphann.network.model import Kind, Model
from glyphann.web.routers import public_router
from glyphann.web.service import Service, service_of

router = public_router("Service")


@dataclass(frozen=True)
class ModelSummary:
    name: str
    version: str
    kind: Kind
    labels: tuple[str, ...]
    sizes: tuple[int, ...]  # of the network's layers
    samples: int
    error: float | None  # on held-out samples, 0 to 1


@dataclass(frozen=True)
class Models:
    models: list[ModelSummary]


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]
    engine: Literal["fann", "numpy"]
    version: str
    read_only: bool


@router.get("/models")
async def list_models(request: Request) -> Models:
    """The models that can answer: the user's own and the starters. `marks` models are for `/recognize`."""
    return Models(await summaries(service_of(request)))


@router.get("/health")
async def health(request: Request) -> Health:
    """Whether the server is up, and whether libfann (`fann`) or NumPy runs the networks."""
    return Health("ok", ENGINE, release(), service_of(request).read_only)


@cache
def release() -> str:
    return version("glyphann")


async def summary_of(service: Service, name: str) -> ModelSummary:
    """All are kept, since they are small and each page lists them all."""
    return await service.loaded(name, _summarize, room=math.inf)


def _summarize(model: Model, name: str) -> ModelSummary:
    samples, error = sum(model.origin.samples.values()), model.origin.error
    return ModelSummary(name, model.version, model.kind, model.labels, model.network.sizes, samples, error)


async def summaries(service: Service) -> list[ModelSummary]:
    found = []
    for name in service.home.model_names():
        try:
            found.append(await summary_of(service, name))
        except (GlyphannError, OSError):
            continue  # a request for that model gets the reason
    return found
