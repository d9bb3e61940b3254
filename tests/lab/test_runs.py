"""The queue, with a small script in place of an experiment. The order is its source."""

import asyncio
import json
import os
import sys

import pytest

from glyphann import limits
from glyphann.errors import Busy
from glyphann.web import lab_runs
from glyphann.web.lab_runs import Runs

QUICK = b"import os; print(os.getpid(), flush=True)"
ENDLESS = QUICK + b"; import time; time.sleep(600)"


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.setattr(lab_runs, "COMMAND", (sys.executable, "-S", "-"))
    monkeypatch.setattr(limits, "LAB_RUNS", 1)
    monkeypatch.setattr(limits, "LAB_WAITING_RUNS", 1)


async def all_of(events):
    return [json.loads(event) async for event in events]


def test_runs_wait_their_turn_and_one_that_is_left_gives_way():
    async def scene():
        runs = Runs()
        first, second = runs.start(ENDLESS), runs.start(QUICK)
        process = int(await anext(first))
        assert b"Waiting for 1 " in await anext(second)
        with pytest.raises(Busy):
            runs.start(QUICK)
        await first.aclose()
        assert isinstance((await all_of(second))[-1], int)
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)

    asyncio.run(scene())


def test_the_same_order_is_run_once():
    async def scene():
        runs = Runs()
        return [await all_of(runs.start(order)) for order in (QUICK, QUICK, QUICK + b"\n")]

    first, again, other = asyncio.run(scene())
    assert first == again != other


@pytest.mark.parametrize(
    ("order", "seconds", "words"),
    [(ENDLESS, 0.2, "limit of 0.2 s"), (b"print('{\"half', end=''); 1 / 0", 60, "broke down")],
)
def test_a_run_that_overruns_or_dies_says_so(monkeypatch, order, seconds, words):
    monkeypatch.setattr(limits, "LAB_SECONDS", seconds)

    async def scene():
        return await all_of(Runs().start(order))

    assert words in asyncio.run(scene())[-1]["detail"]
