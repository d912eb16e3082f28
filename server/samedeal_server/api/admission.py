"""Decides whether a request runs now, waits for its turn, or is refused, from what its route says that it costs.

Each connection and each address has a budget of points. A request that a racer needs runs at once, as long as its
sender and their address have spent little. Every other request waits in a fair queue, which rests after each for three
times as long as it may have taken, and so gets at most a quarter of the event loop, in short slices. One address that
browses alone gets half of that. Each `Urgency` has a queue of its own, so that racing never waits behind browsing, nor
coming back behind the filing of results. A client that repeats such requests waits with browsing. A connection that
has used its budget up is refused. So is a heavy user at an address that has, but never a light one.
"""

import contextlib
import types
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Iterator
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import Any, Final, TypeVar, cast

from samedeal_protocol import limits
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.api.route import Cost, Urgency
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.fair_queue import FairQueue
from samedeal_server.runtime.group_commit import GroupCommit
from samedeal_server.runtime.rate_limits import Bucket, RateLimits
from samedeal_server.runtime.sessions import Asker, Session, Sponsor

T = TypeVar("T")

_POINTS_PER_MS: Final = 10
_REST_PER_MS: Final = 3
_REST_PER_MS_ALONE: Final = 7  # One address gets only half of what browsing may take.
_USUAL_RACING_COST: Final = 0.2  # Of the stated worst. It lets a thousand racers come back within a countdown.
_SOCKET_COST: Final = Cost(10, Urgency.CONNECTING)
_LIGHT_USE: Final = 0.1  # Of a connection's budget.


class Admission:
    """The budgets and the queues."""

    def __init__(self, rate_limits: RateLimits, commits: GroupCommit, clock: Clock) -> None:
        self._rate_limits, self._commits, self._clock = rate_limits, commits, clock
        self._queues = {urgency: FairQueue("requests") for urgency in Urgency}

    def count_message(self, session: Session, rate: Bucket) -> bool:
        """Returns whether a message is within the rate. While its address sends too many, it counts ten times."""
        now_ms = self._clock.steady_ms()
        if not rate.take(now_ms):
            return False
        return self._rate_limits.messages.bucket(session.address).take(now_ms) or rate.take(now_ms, 9)

    def floods(self, session: Session) -> bool:
        """Counts a message that was over the rate, and returns whether there have been too many of those."""
        now_ms = self._clock.steady_ms()
        session.excess = session.excess or Bucket(*limits.FLOOD, now_ms)
        return not session.excess.take(now_ms)

    def charge(self, session: Session, cost: Cost) -> Cost | None:
        """Returns the cost of the turn to wait for, or None to run at once. A relayed request has been charged."""
        if not self._rate_limits.enabled or session.is_remote:
            return None
        now_ms = self._clock.steady_ms()
        own = session.budget = session.budget or Bucket(*limits.WORK_PER_CONNECTION, now_ms)
        shared_limit = self._rate_limits.racing_work if cost.is_racing else self._rate_limits.other_work
        shared = shared_limit.bucket(session.address)
        is_light = own.left(now_ms) >= (1 - _LIGHT_USE) * limits.WORK_PER_CONNECTION[0]
        address_can_pay = shared.take(now_ms, cost.points)
        if not (address_can_pay or is_light) or not own.take(now_ms, cost.points):
            raise Refused(ErrorCode.TOO_MANY, "you are asking more of the server than your share; wait a little")
        session.racing_budget = session.racing_budget or Bucket(*limits.RACING_WORK_PER_CONNECTION, now_ms)
        if not cost.is_racing or not session.racing_budget.take(now_ms, cost.points):
            return Cost(cost.points)
        return None if self._rate_limits.urgent_work.bucket(session.address).take(now_ms, cost.points) else cost

    @contextlib.asynccontextmanager
    async def turn(self, asker: Asker, cost: Cost) -> AsyncIterator[None]:
        """What runs inside must not wait for anything. If it takes longer than its cost says, the rest is longer."""
        queue = self._queues[cost.urgency]
        await queue.acquire(asker)
        stated_ms = cost.points / _POINTS_PER_MS * (_USUAL_RACING_COST if cost.is_racing else 1)
        with self._resting_after(queue, asker, stated_ms):
            yield

    @types.coroutine
    def in_turns(self, asker: Asker, work: Awaitable[T]) -> Generator[Any, None, T]:
        """Awaits a handler, and has it take a turn each time it goes on.

        Otherwise all the handlers that waited for one thing, such as a large race, would go on in a single slice.
        """
        steps, queue = work.__await__(), self._queues[Urgency.OTHER]
        awaited: object = None  # What the handler waits for. At first that is only the event loop's next round.
        while True:
            try:
                yield awaited
                yield from queue.acquire(asker).__await__()
            except BaseException as error:  # A failure or a cancellation reaches the handler at once.
                try:
                    awaited = steps.throw(error)
                except StopIteration as end:
                    return cast(T, end.value)
                continue
            with self._resting_after(queue, asker):
                try:
                    awaited = next(steps)
                except StopIteration as end:
                    return cast(T, end.value)

    @contextlib.contextmanager
    def _resting_after(self, queue: FairQueue, asker: Asker, stated_ms: float = 0) -> Iterator[None]:
        began_ms, changes = self._clock.steady_ms(), self._commits.changes_waiting
        try:
            yield
        finally:
            is_hogged = queue is self._queues[Urgency.OTHER] and queue.is_awaited_only_by(asker.address)
            took_ms = max(stated_ms, self._clock.steady_ms() - began_ms)
            rest = partial(queue.release_after, took_ms * (_REST_PER_MS_ALONE if is_hogged else _REST_PER_MS))
            if self._commits.changes_waiting > changes:
                # Every answer waits for the commit, so it carries the changes of only one turn of each queue.
                self._commits.open_group().afterwards.append(rest)
            else:
                rest()

    async def run_http(self, asker: Asker, cost: Cost, work: Callable[[], Awaitable[T]]) -> T:
        """An HTTP request has no connection to charge, so only its address pays."""
        if not self._rate_limits.enabled:
            return await work()
        self._rate_limits.http_work.spend(asker.address, cost.points)
        async with self.turn(asker, cost):
            pass
        return await self.in_turns(asker, work())

    def turn_for_socket(self, address: str) -> AbstractAsyncContextManager[None] | None:
        """Returns None if a new socket may be read at once. Otherwise a racer's would wait behind a burst of them."""
        if self._rate_limits.prompt_sockets.bucket(address).take(self._clock.steady_ms()):
            return None
        return self.turn(Sponsor(address), _SOCKET_COST)
