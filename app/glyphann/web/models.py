"""Routes for models and their classes."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request

from glyphann.errors import DamagedModel, NotFound
from glyphann.home import classes, history, models, starters
from glyphann.home.layout import DEFAULT_MODEL, Home
from glyphann.home.samples import class_folders, list_samples
from glyphann.home.trash import Deletion
from glyphann.network.model import Model
from glyphann.training.settings import Settings
from glyphann.web.catalogue import ModelSummary, summary_of
from glyphann.web.parameters import Label, LabelQuery, ModelPath, ModelQuery, Name, framing_of
from glyphann.web.routers import admin_router
from glyphann.web.service import TheHome, service_of

MODEL = "/models/{model:path}"  # so that a name with a slash is refused as a name, not as a route

router = admin_router("Models and classes")


@dataclass(frozen=True)
class Names:
    models: list[str]


@dataclass(frozen=True)
class ClassState:
    label: str
    samples: int
    inherited: bool  # from the frozen model that this one continues from


@dataclass(frozen=True)
class ModelState:
    name: str
    starter: bool  # a model of this name comes with Glyphann
    trained: ModelSummary | None  # the version in service
    problem: str | None  # why its file cannot be used
    classes: list[ClassState]
    settings: Settings  # those that a retrain reuses


@router.get("/models")
def list_all_models(home: TheHome) -> Names:
    """Every model's name, with those that are not trained yet."""
    return Names(models.all_names(home))


@router.get(MODEL)
async def get_model(request: Request, home: TheHome, model: ModelPath) -> ModelState:
    """A model's classes with their counts, its version in service, and the settings that it remembers."""
    service = service_of(request)
    trained, problem, settings = None, None, Settings()
    try:
        trained = await summary_of(service, model)
        settings = await service.loaded(model, _settings)
    except NotFound:
        models.require(home, model)
    except DamagedModel as error:
        problem = str(error)
    found = await asyncio.to_thread(_classes, home, model)
    return ModelState(model, models.is_starter(model), trained, problem, found, settings)


@router.post(MODEL, status_code=201)
def create_model(
    home: TheHome,
    model: ModelPath,
    copy: Annotated[
        Name | None, Query(description="Start as a copy of this model, such as `digits`.")
    ] = None,
) -> Names:
    """Make an empty model, or a copy of another with its samples."""
    models.create(home, model, copy_of=copy)
    return list_all_models(home)


@router.patch(MODEL)
def rename_model(
    home: TheHome,
    model: ModelPath,
    to: Annotated[Name, Query(description="The new name.", examples=["signs"])],
) -> Names:
    """Rename a model, with its samples and versions."""
    models.rename(home, model, to)
    return list_all_models(home)


@router.delete(MODEL)
def delete_model(home: TheHome, model: ModelPath) -> Deletion:
    """Move a model to the trash, with its samples and versions. A starter of that name answers again."""
    return models.delete(home, model)


@router.post("/classes", status_code=201)
async def create_class(
    request: Request, home: TheHome, label: LabelQuery, model: ModelQuery = DEFAULT_MODEL
) -> ClassState:
    """Make an empty class. Adding samples makes one too."""
    await framing_of(request, model)
    await asyncio.to_thread(classes.create_class, home, model, label)
    return ClassState(label, 0, inherited=False)


@router.patch("/classes", status_code=204)
def rename_class(
    home: TheHome,
    label: LabelQuery,
    to: Annotated[Label, Query(description="The new label.", examples=["ring"])],
    model: ModelQuery = DEFAULT_MODEL,
) -> None:
    """Rename a class. The model answers with the new label after its next training."""
    classes.rename_class(home, model, label, to)


@router.delete("/classes")
def delete_class(home: TheHome, label: LabelQuery, model: ModelQuery = DEFAULT_MODEL) -> Deletion:
    """Move a class and its samples to the trash."""
    return classes.delete_class(home, model, label)


def _classes(home: Home, name: str) -> list[ClassState]:
    counts = Counter(sample.label for sample in list_samples(home, name))
    inherited = set(history.inherited_labels(home, name))
    labels = sorted(inherited.union(class_folders(home, name)))
    return [ClassState(label, counts[label], label in inherited) for label in labels]


def _settings(model: Model, name: str) -> Settings:
    return starters.settings_of(model) if model.kind == "marks" else Settings()
