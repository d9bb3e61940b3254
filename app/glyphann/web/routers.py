"""The routers on which every route is declared."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message

from glyphann import limits
from glyphann.web.bodies import read_body
from glyphann.web.guard import PREFIX


class _Route(APIRoute):
    """Holds a JSON body, which FastAPI reads by itself, to the same limits as any other."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def limited(request: Request) -> Response:
            body = bytearray()
            await read_body(request, limits.JSON_BYTES, body.extend)

            async def receive() -> Message:
                return {"type": "http.request", "body": bytes(body)}

            return await handler(Request(request.scope, receive))

        return limited if self.body_field else handler


def public_router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=_Route)


def admin_router(tag: str) -> APIRouter:
    """Its routes are under /admin, and so behind the token."""
    return APIRouter(prefix=PREFIX, tags=[tag], route_class=_Route)
