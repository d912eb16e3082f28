"""Garbage collection in short pauses. Every racer waits while it runs.

Python collects when allocations outnumber deallocations. On a busy server they balance, so young objects pile up
unscanned for seconds and are then scanned in one long pause. Here the clock decides instead.
"""

import asyncio
import gc
import sys
from typing import Final, NoReturn

_YOUNG_EVERY_SECONDS: Final = 0.05
_YOUNG_PER_LOOK: Final = 200  # Collections of the young, between two looks at the size of the heap.
# Scanning all objects takes a tenth of a second for a thousand players, and finds little, since races and connections
# are freed by their reference counts. So it waits until there are this many times more than after the last scan.
_GROWTH: Final = 3
_BURST: Final = 50_000  # New objects that start a collection by themselves, however soon they come.
_NEVER: Final = 2**31 - 1


async def keep_collecting() -> NoReturn:
    gc.freeze()  # What importing made lives for ever, and need not be scanned again.
    gc.set_threshold(_BURST, 0, _NEVER)
    blocks = sys.getallocatedblocks()
    while True:
        for _ in range(_YOUNG_PER_LOOK):
            await asyncio.sleep(_YOUNG_EVERY_SECONDS)
            gc.collect(1)
        if sys.getallocatedblocks() > _GROWTH * blocks:
            gc.collect()
            blocks = sys.getallocatedblocks()
