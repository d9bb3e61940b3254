"""Puts the service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial

from fastapi import FastAPI

from glyphann.home.layout import Home
from glyphann.web import (
    catalogue,
    desk_labels,
    desk_pages,
    desk_projects,
    desk_text,
    form,
    jobs,
    lab,
    models,
    monitoring,
    problems,
    read,
    recognition,
    reference,
    samples,
    site,
    training,
    trash,
    versions,
)
from glyphann.web.description import describe
from glyphann.web.guard import Guard
from glyphann.web.lab_runs import Runs
from glyphann.web.readers import Readers
from glyphann.web.service import Service

PUBLIC = (
    recognition.router,
    form.router,
    read.router,
    lab.router,
    catalogue.router,
    monitoring.router,
    reference.router,
)
ADMIN = (
    models.router,
    samples.router,
    training.router,
    jobs.router,
    versions.router,
    trash.router,
    desk_projects.router,
    desk_pages.router,
    desk_labels.router,
    desk_text.router,
)


def create_app(home: Home, *, token: str | None) -> FastAPI:
    """The service for a home. With no token it is read-only: it has no admin routes and writes nothing."""
    service = Service(home, read_only=token is None)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()
        app.state.readers.close()

    app = FastAPI(
        title="Glyphann",
        summary="Learns shapes and characters from a few pictures, and recognises them.",
        version=catalogue.release(),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,  # a redirect would lose a proxy's path prefix
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((*problems.EXPECTED, Exception), problems.handle),
    )
    app.state.service = service
    app.state.readers = Readers()
    app.state.lab_runs = Runs()
    for router in (*PUBLIC, *(ADMIN if token else ()), site.page_router(read_only=service.read_only)):
        app.include_router(router)
    app.mount("/static", site.Assets())
    app.openapi = cache(partial(describe, app))  # type: ignore[method-assign]
    app.add_middleware(Guard, token=token)
    return app
