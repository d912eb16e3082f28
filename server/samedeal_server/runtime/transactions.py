"""Reading and writing the database, in order with everything else that is committed."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Final, TypeVar

import structlog
from sqlalchemy import Connection

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput, ErrorCode, Refused
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.fair_queue import FairQueue
from samedeal_server.runtime.group_commit import Change, GroupCommit
from samedeal_server.runtime.health import FAILED
from samedeal_server.runtime.sessions import Asker
from samedeal_server.runtime.storage import Storage
from samedeal_server.store.database import StorageFault, savepoint

T = TypeVar("T")
R = TypeVar("R")

_LONGEST_REST_MS: Final = 20  # A slower query is mostly the database's work.
_ROWS_PER_PIECE: Final = 200  # About two milliseconds of work.

log = structlog.get_logger()


class Transactions:
    """Adds SQL changes to the next commit, and runs queries once earlier changes are committed."""

    def __init__(self, commits: GroupCommit, storage: Storage, clock: Clock) -> None:
        self._commits, self._storage, self._clock = commits, storage, clock
        self._browsing = FairQueue("look-ups", limits.JOBS_WAITING)
        self.wait_committed = commits.wait_committed

    def write(self, change: Change) -> None:
        """Queues a change. It runs in the writer's thread, in one transaction with the events around it."""
        self._commits.heartbeat()
        self._commits.open_group().changes.append(change)

    async def write_and_wait(self, change: Callable[[Connection], T], then: Callable[[T], None] = lambda _: None) -> T:
        """Returns a change's result. `then` gets it as soon as it is committed, even if the caller was cancelled."""
        results: list[T] = []
        self.write(lambda connection: results.append(change(connection)))
        group = self._commits.open_group()
        group.afterwards.append(lambda: then(results[-1]))
        await group.released()
        if not results:
            raise Refused(ErrorCode.SERVER_ERROR, FAILED)
        return results[-1]

    async def write_or_refuse(self, change: Callable[[Connection], T]) -> T:
        """For a change that checks its own conditions. If it refuses, none of it is stored, and the caller is told."""

        def attempt(connection: Connection) -> T | Refused | BadInput:
            try:
                with savepoint(connection):
                    return change(connection)
            except (Refused, BadInput) as refusal:
                return refusal

        if isinstance(outcome := await self.write_and_wait(attempt), Refused | BadInput):
            raise outcome
        return outcome

    async def read(self, query: Callable[[Connection], T]) -> T:
        """Runs a query that sees every change made so far. Racers wait for these, so it must be a quick look-up."""
        await self.wait_committed()
        return await self._readable(self._storage.read(query))

    async def browse(self, asker: Asker, query: Callable[[Connection], T]) -> T:
        """Runs a query whose cost grows with the database. Such queries take turns in a thread of their own."""
        await self.wait_committed()
        await self._browsing.acquire(asker)
        began_ms = self._clock.steady_ms()
        try:
            return await self._readable(self._storage.browse(query))
        finally:
            # That thread shares the interpreter with the races, so after quick queries it rests as long as it worked.
            self._browsing.release_after(min(self._clock.steady_ms() - began_ms, _LONGEST_REST_MS))

    async def in_pieces(self, asker: Asker, work: Callable[[Sequence[T]], Iterable[R]], rows: Sequence[T]) -> list[R]:
        """Works through a long list in many short turns at the browsing thread, which slows the races while it runs."""
        made: list[R] = []
        for start in range(0, len(rows), _ROWS_PER_PIECE):
            await self.browse(
                asker, partial(lambda piece, _: made.extend(work(piece)), rows[start : start + _ROWS_PER_PIECE])
            )
        return made

    async def _readable(self, reading: Awaitable[T]) -> T:
        try:
            return await reading
        except StorageFault as fault:
            log.error("storage cannot be read", cause=str(fault))
            raise Refused(ErrorCode.UNAVAILABLE, "the server cannot read its database right now") from None
