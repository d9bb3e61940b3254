"""One worker's runs of the lab: a few at once, each in a process of its own, with a bounded queue.

A run belongs to its request. Nothing is stored, so it needs no token, and works on a read-only server.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from glyphann import limits
from glyphann.errors import Busy
from glyphann.web.lab_work import line

KEPT_RESULTS = 4  # a class that runs the same experiment waits for it once
KEPT_BYTES = 5 * limits.MB  # each; a usual one has 1 MB
LONGEST_LINE = 200 * limits.MB  # never reached within the limits; asyncio's own is 64 kB
NEWS_SECONDS = 1  # between lines to a waiting client, which also keep a proxy from hanging up
# -P: the current folder may be a home, and nothing in it is to be imported.
COMMAND = (sys.executable, "-P", "-m", "glyphann.web.lab_work")

Say = Callable[[bytes], None]


class Runs:
    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[None]] = []  # in order of arrival; the first LAB_RUNS are running
        self._kept: dict[bytes, list[bytes]] = {}  # by order

    def start(self, order: bytes) -> AsyncIterator[bytes]:
        """The events of a run, as lines of JSON. It is stopped as soon as nobody listens."""
        if len(self._tasks) >= limits.LAB_RUNS + limits.LAB_WAITING_RUNS:
            raise Busy(f"{limits.LAB_WAITING_RUNS} experiments are waiting already. Try again in a moment.")
        # With a queue between, a slow reader holds up nobody's turn.
        lines: asyncio.Queue[bytes] = asyncio.Queue()
        task = asyncio.create_task(self._take_turn(order, lines.put_nowait))
        self._tasks.append(task)
        task.add_done_callback(self._tasks.remove)
        task.add_done_callback(lambda _: lines.put_nowait(b""))

        async def events() -> AsyncIterator[bytes]:
            try:
                while event := await lines.get():
                    yield event
            finally:
                task.cancel()

        return events()

    async def _take_turn(self, order: bytes, say: Say) -> None:
        while order not in self._kept:
            ahead = self._tasks[: self._tasks.index(asyncio.current_task())]  # type: ignore[arg-type]
            if len(ahead) < limits.LAB_RUNS:
                await self._run(order, say)
                return
            say(line("progress", stage=f"Waiting for {len(ahead)} other runs", done=0))
            await asyncio.wait(ahead, timeout=NEWS_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        for event in self._kept[order]:
            say(event)

    async def _run(self, order: bytes, say: Say) -> None:
        try:
            async with asyncio.timeout(limits.LAB_SECONDS):
                events = await _in_a_process(order, say)
        except TimeoutError:
            remedy = "Make it smaller, or use the command `glyphann lab`."
            say(line("failed", detail=f"The run passed the limit of {limits.LAB_SECONDS} s. {remedy}"))
        except OSError:
            say(line("failed", detail="The run was stopped, or broke down: see the server's log."))
        else:
            if sum(map(len, events)) <= KEPT_BYTES:
                self._kept = dict([*self._kept.items(), (order, events)][-KEPT_RESULTS:])


async def _in_a_process(order: bytes, say: Say) -> list[bytes]:
    """Pass on each line as it comes, and return them all."""
    pipe, events = asyncio.subprocess.PIPE, []
    process = await asyncio.create_subprocess_exec(*COMMAND, stdin=pipe, stdout=pipe, limit=LONGEST_LINE)
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(order)
        process.stdin.close()
        async for event in process.stdout:
            if event.endswith(b"\n"):  # a process that is killed may leave half a line
                say(event)
                events.append(event)
        if await process.wait():
            raise ChildProcessError
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    return events
