"""The web pages and their files. Every URL in them is relative, so they work under any path prefix."""

from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from glyphann import shipped
from glyphann.markup import TEMPLATES
from glyphann.web.service import service_of


@dataclass(frozen=True)
class Page:
    path: str  # one step below the root, so that the same relative URLs serve every page
    title: str
    admin: bool = False  # its script needs the token, so a read-only server does without it
    template: str | None = None  # in static/; None where the page has a route of its own


PAGES = (
    Page("", "Recognise"),
    Page("teach", "Teach", admin=True, template="teach/teach.html"),
    Page("read", "Read", template="read/read.html"),
    Page("desk", "Desk", admin=True, template="desk/desk.html"),
    Page("lab", "Lab", template="lab/lab.html"),
    Page("docs", "API"),
)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
        "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def render(request: Request, template: str, **values: Any) -> HTMLResponse:
    read_only = service_of(request).read_only
    html = TEMPLATES.get_template(template).render(
        pages=_pages(read_only), here=request.url.path.rpartition("/")[2], read_only=read_only, **values
    )
    return HTMLResponse(html, headers=HEADERS)


def page_router(*, read_only: bool) -> APIRouter:
    """The pages that are a template and nothing more."""
    router = APIRouter(include_in_schema=False)

    def add(path: str, template: str) -> None:
        @router.get(f"/{path}")
        def page(request: Request) -> HTMLResponse:
            return render(request, template)

    for page in _pages(read_only):
        if page.template:
            add(page.path, page.template)
    return router


def _pages(read_only: bool) -> list[Page]:
    return [page for page in PAGES if not (page.admin and read_only)]


class Assets(StaticFiles):
    """Styles, scripts and icons. A browser checks each one's date, so an upgrade never meets a stale one."""

    def __init__(self) -> None:
        super().__init__(directory=shipped.static())

    async def get_response(self, path: str, scope: Scope) -> Response:
        if not path.endswith((".css", ".js", ".svg")):
            raise HTTPException(404)
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response
