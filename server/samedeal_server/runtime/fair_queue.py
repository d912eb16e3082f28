"""Sharing something that serves one asker at a time: a worker process, a database thread, or the event loop."""

import asyncio
import contextlib
from collections import deque
from collections.abc import AsyncIterator
from typing import Final

from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.runtime.sessions import Asker

_Waiters = deque[asyncio.Future[None]]
_SHORTEST_REST_MS: Final = 3  # Timers are too coarse for less, so small rests are added up.


class FairQueue:
    """A lock whose turns go round the addresses that are waiting, and within each address round its players.

    So however much one client asks for, another waits for at most one of its turns. All the anonymous clients at an
    address count as one player, since they cost nothing to make.
    """

    def __init__(self, what: str, most_waiting: int | None = None) -> None:
        """A player with `most_waiting` turns in the queue is refused another. `what` names them in the refusal."""
        self._what, self._most_waiting = what, most_waiting
        self._waiting: dict[str, dict[str | None, _Waiters]] = {}  # By address, then by player, the next first.
        self._is_taken = False
        self._rest_owed_ms = 0.0

    @contextlib.asynccontextmanager
    async def turn(self, asker: Asker) -> AsyncIterator[None]:
        await self.acquire(asker)
        try:
            yield
        finally:
            self.release()

    async def acquire(self, asker: Asker) -> None:
        if not self._is_taken:
            self._is_taken = True
            return
        waiters = self._waiting.setdefault(asker.address, {}).setdefault(asker.player_id, deque())
        if len(waiters) == self._most_waiting:
            raise Refused(ErrorCode.TOO_MANY, f"you already have {len(waiters)} {self._what} waiting; try again soon")
        waiters.append(waiter := asyncio.get_running_loop().create_future())
        try:
            await waiter
        except asyncio.CancelledError:
            if not waiter.cancelled():  # It was given the turn just before.
                self.release()
            elif waiter in waiters:
                waiters.remove(waiter)
            raise

    def is_awaited_only_by(self, address: str) -> bool:
        return len(self._waiting) == 1 and address in self._waiting

    def release_after(self, rest_ms: float) -> None:
        """Ends a turn, and rests before it gives the next."""
        self._rest_owed_ms += rest_ms
        if self._rest_owed_ms < _SHORTEST_REST_MS:
            self.release()
        else:
            asyncio.get_running_loop().call_later(self._rest_owed_ms / 1000, self.release)
            self._rest_owed_ms = 0

    def release(self) -> None:
        while self._waiting:
            address = next(iter(self._waiting))
            players = self._waiting.pop(address)
            player = next(iter(players))
            waiters = players.pop(player)
            waiter = waiters.popleft() if waiters else None
            if waiters:
                players[player] = waiters
            if players:
                self._waiting[address] = players
            if waiter and not waiter.cancelled():
                waiter.set_result(None)
                return
        self._is_taken = False
