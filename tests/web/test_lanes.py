import asyncio
import threading

import pytest

from glyphann import limits
from glyphann.errors import Busy
from glyphann.web.lanes import Lane


def test_work_waits_its_turn_until_the_queue_is_full():
    async def crowd():
        lane, gate = Lane("test"), threading.Event()
        waiting = [asyncio.create_task(lane.run(gate.wait)) for _ in range(limits.WAITING_REQUESTS)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(Busy):
                await asyncio.wait_for(lane.run(int), 10)
        finally:
            gate.set()
        assert all(await asyncio.gather(*waiting))
        assert await lane.run(int, "7") == 7
        lane.close()

    asyncio.run(crowd())
