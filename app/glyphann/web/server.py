"""Running the service under uvicorn, in one worker or several."""

import os
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from glyphann.errors import BadInput
from glyphann.home.layout import Home
from glyphann.web import memory

# A small request gives up the GIL dozens of times, and beside a busy thread each time costs this long.
SWITCH_SECONDS = 0.0002
SHUTDOWN_SECONDS = 5  # for requests under way to end


@dataclass(frozen=True)
class Worker:
    """Makes the application, in each worker's own process."""

    home: Home
    token: str | None
    log: bool

    def __call__(self) -> ASGIApp:
        from glyphann.web.app import create_app
        from glyphann.web.monitoring import Monitor
        from glyphann.web.recognition import Shortcut

        sys.setswitchinterval(SWITCH_SECONDS)
        memory.keep_between_requests()
        return Monitor(Shortcut(create_app(self.home, token=self.token)), log=self.log)


def serve(worker: Worker, *, host: str, port: int, workers: int, announce: Callable[[int], None]) -> None:
    """Until Ctrl-C. `announce` is given the port, once it is open."""
    config = uvicorn.Config(
        worker,
        factory=True,
        workers=workers,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=60,
    )
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listener = stack.enter_context(_listen(host, port, config.backlog))
        announce(listener.getsockname()[1])
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            # Read by prometheus_client when a worker imports it.
            counts = stack.enter_context(tempfile.TemporaryDirectory(prefix="glyphann-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = counts
            Multiprocess(config, [listener]).run()


def _listen(host: str, port: int, backlog: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=backlog)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise BadInput(
            f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
