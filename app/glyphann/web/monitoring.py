"""The request log and the Prometheus metrics. Neither holds a query, a header or a body."""

import os
import sys
import time
from contextlib import suppress
from functools import cache, lru_cache
from urllib.parse import quote

import prometheus_client as prometheus
from fastapi import APIRouter, Response
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glyphann.recognizer.answer import Answer

# Where several workers keep their counts, so that any of them can report the sum.
SHARED_COUNTS = "PROMETHEUS_MULTIPROC_DIR"
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30)

REQUESTS = prometheus.Counter("glyphann_requests", "Requests answered.", ("method", "route", "status"))
SECONDS = prometheus.Histogram("glyphann_request_seconds", "Time to answer.", ("route",), buckets=BUCKETS)
ANSWERS = prometheus.Counter("glyphann_answers", "Pictures recognised.", ("model", "known"))

router = APIRouter(tags=["Service"])


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics() -> Response:
    """Counts and times of requests for Prometheus, summed over all workers."""
    registry = prometheus.REGISTRY
    if SHARED_COUNTS in os.environ:
        registry = prometheus.CollectorRegistry()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return Response(prometheus.generate_latest(registry), media_type=prometheus.CONTENT_TYPE_LATEST)


def counted(answer: Answer) -> Answer:
    _answers(answer.model.name, answer.known).inc()
    return answer


class Monitor:
    def __init__(self, app: ASGIApp, *, log: bool) -> None:
        self._app, self._log = app, log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, status = time.perf_counter(), 500

        async def watch(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, watch)
        finally:
            self._record(scope, status, time.perf_counter() - start)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # Only values from a fixed set become labels, or a client could fill the memory with them.
        method = scope["method"] if scope["method"] in METHODS else "other"
        count, times = _series(method, getattr(scope.get("route"), "path", "other"), status)
        count.inc()
        times.observe(seconds)
        if self._log:
            client = scope["client"][0] if scope.get("client") else "-"
            request = f"{method} {quote(scope['path'][:200])}"
            with suppress(OSError):  # a full disk under the log must not stop the answers
                sys.stderr.write(
                    f"{_date(int(time.time()))} {client} {request} {status} {seconds * 1000:.1f}ms\n"
                )


@cache
def _answers(model: str, known: bool) -> prometheus.Counter:
    return ANSWERS.labels(model, str(known).lower())


@cache
def _series(method: str, route: str, status: int) -> tuple[prometheus.Counter, prometheus.Histogram]:
    return REQUESTS.labels(method, route, status), SECONDS.labels(route)


@lru_cache(maxsize=1)
def _date(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
