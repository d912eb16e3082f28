"""The threads in which SQL runs."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Final, NoReturn, TypeVar

from sqlalchemy import Connection, event

from samedeal_server.store.database import Database, StorageFault

T = TypeVar("T")

_CHECKPOINT_SECONDS: Final = 0.5
_LONGEST_YIELD_SECONDS: Final = 0.01


class Storage:
    """The database, kept off the event loop: one thread writes, and others read without waiting for it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._writer = ThreadPoolExecutor(1, "samedeal-write")
        self._readers = ThreadPoolExecutor(2, "samedeal-read")
        self._browser = ThreadPoolExecutor(1, "samedeal-browse")
        self._checkpointer = ThreadPoolExecutor(1, "samedeal-checkpoint")
        self._may_browse = threading.Event()
        self._may_browse.set()

    async def read(self, query: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._readers, self.database.read, query)

    async def browse(self, query: Callable[[Connection], T]) -> T:
        def giving_way(connection: Connection) -> T:
            event.listen(connection, "before_cursor_execute", lambda *_: self._may_browse.wait(_LONGEST_YIELD_SECONDS))
            return query(connection)

        return await asyncio.get_running_loop().run_in_executor(self._browser, self.database.read, giving_way)

    @contextlib.contextmanager
    def ahead_of_browsing(self) -> Iterator[None]:
        """Meanwhile a browsing query waits before its next statement, or it would take half of the interpreter."""
        self._may_browse.clear()
        try:
            yield
        finally:
            self._may_browse.set()

    async def write(self, change: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._writer, self.database.write, change)

    async def keep_checkpointing(self) -> NoReturn:
        """Otherwise a commit would now and then do all of it, while every racer waits."""
        while True:
            await asyncio.sleep(_CHECKPOINT_SECONDS)
            with contextlib.suppress(StorageFault):  # The commits report it.
                await self.checkpoint()

    async def checkpoint(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._checkpointer, self.database.checkpoint)

    def close(self) -> None:
        self._checkpointer.shutdown(cancel_futures=True)
        self._readers.shutdown(cancel_futures=True)
        self._browser.shutdown(cancel_futures=True)
        self._writer.shutdown()
        self.database.close()
