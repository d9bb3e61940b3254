"""The one place where an error becomes an HTTP answer: an RFC 9457 problem document."""

import errno
from dataclasses import dataclass
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from glyphann import errors
from glyphann.home import disk
from glyphann.home.runner import QueueFull
from glyphann.web.responses import Json

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2
STATUSES = {
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    QueueFull: 429,
    errors.Busy: 503,
}
# What a request can cause without a fault in Glyphann.
EXPECTED = (errors.GlyphannError, HTTPException, RequestValidationError, ClientDisconnect, OSError)


@dataclass(frozen=True)
class Problem:
    """An error. `detail` names the cause and the remedy."""

    type: str
    title: str
    status: int
    detail: str


def problem_of(error: Exception) -> Problem:
    status, detail = _explain(error)
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail)


def problem_response(error: Exception) -> Response:
    problem = problem_of(error)
    headers = dict(error.headers or {}) if isinstance(error, HTTPException) else {}
    if isinstance(error, errors.Busy):
        headers["Retry-After"] = str(RETRY_SECONDS)
    return Json(problem, problem.status, headers, MEDIA_TYPE)


async def handle(request: Request, error: Exception) -> Response:
    return problem_response(error)


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case errors.GlyphannError():
            status = next((code for kind, code in STATUSES.items() if isinstance(error, kind)), 422)
            return status, str(error)
        case RequestValidationError():
            first = error.errors()[0]
            return 422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}."
        case HTTPException(detail="Not Found" | "Method Not Allowed"):
            return error.status_code, "There is no such route, or it takes another method. See /docs."
        case HTTPException():
            return error.status_code, error.detail
        case ClientDisconnect():
            return 400, "The upload was broken off. Send it again."
        case OSError(errno=errno.ENAMETOOLONG):
            return 422, "A name is too long for a file. Shorten it."
        case OSError():
            return 507 if disk.is_full(error) else 500, disk.trouble(error)
    return 500, "The server broke down on this request. Its log has the details."
