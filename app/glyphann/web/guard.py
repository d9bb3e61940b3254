"""The token check. It covers every path under /admin, before any route or body is looked at.

No cookie is ever accepted, so another site's page cannot act as a signed-in browser.
"""

import hashlib
import hmac

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from glyphann.web.problems import problem_response

PREFIX = "/admin"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        """With no token, as on a read-only server, nobody is let in."""
        self._app = app
        self._digest = _digest(token) if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" and is_admin(scope) else None
        await (problem_response(refusal) if refusal else self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> HTTPException | None:
        if self._digest is None:
            return HTTPException(404, "This server is read-only: it has no admin routes.")
        scheme, _, token = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(_digest(token.strip()), self._digest):
            return None
        detail = "The token is missing or wrong. Send `Authorization: Bearer TOKEN`; see `glyphann token`."
        return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def is_admin(scope: Scope) -> bool:
    path: str = scope["path"]
    return path.startswith((PREFIX, scope.get("root_path", "") + PREFIX))


def _digest(token: str) -> bytes:
    """Of one length, so that the comparison's time says nothing about the token's."""
    return hashlib.sha256(token.encode()).digest()
