"""Saving and sending: changes are saved in groups, and a message waits for every change before it.

Handlers never wait for the database. Through `Journal`, `Transactions` and `Outbox` they add events, changes and
messages to the open group, and return. Every few milliseconds that group is sealed and a new one is opened. The
writer's thread commits the sealed group in one transaction, and only then are its messages sent. So nothing that a
player has been told can be lost in a crash.

If a commit fails, the same group is tried again until it lands. Meanwhile nothing is sent, requests are refused, and
races stand still.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, Protocol

import structlog
from sqlalchemy import Connection

from samedeal_protocol import limits
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.race.events import Event, pack_events
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.health import UNAVAILABLE, StorageHealth
from samedeal_server.runtime.metrics import Metrics
from samedeal_server.runtime.sessions import OutgoingMessage, Peer
from samedeal_server.runtime.storage import Storage
from samedeal_server.store import journal as stored
from samedeal_server.store import tail
from samedeal_server.store.database import StorageFault, is_storage_fault, savepoint

Change = Callable[[Connection], object]
# Opens a commit, given the play clock and the commit's number. It returns False if that commit has landed before.
Stamp = Callable[[Connection, int, int], bool]

# From the start of one commit to the next. A commit, like a packet to another node, costs as much CPU as several moves.
# So a quiet server answers at once, and the busier it has lately been, the longer each group is left to fill.
_LEAST_PERIOD_MS: Final = 1
_PERIOD_PER_REQUEST_MS: Final = 0.007  # For each request in the last `_LATELY_MS`.
_NODE_PERIOD_PER_REQUEST_MS: Final = 0.018  # A commit to PostgreSQL costs more than twice as much as one to SQLite.
_MOST_PERIOD_MS: Final = 12
_LATELY_MS: Final = 100
_COMMITS_PER_COMPACTION: Final = 512  # Enough that a race files many moves at once, and few to read after a crash.
_ROWS_COMPACTED_PER_COMMIT: Final = 20
_RETRY_SECONDS: Final = 0.5
_STALLED_MS: Final = 2_000
_REMINDER_MS: Final = 60_000

log = structlog.get_logger()


@dataclass
class Group:
    """Everything that one commit saves, and then sends."""

    openings: list[tuple[str, bytes]] = field(default_factory=list)
    events: dict[str, tuple[int, list[Event]]] = field(default_factory=dict)  # By race, with the first one's number.
    changes: list[Change] = field(default_factory=list)
    messages: defaultdict[Peer, list[OutgoingMessage]] = field(default_factory=lambda: defaultdict(list))
    waiters: list[asyncio.Future[None]] = field(default_factory=list)
    afterwards: list[Callable[[], None]] = field(default_factory=list)
    needs_commit: bool = False
    moves: int = 0
    reads: int = 0  # From sockets.
    relayed: int = 0  # Moves that were passed on to other nodes.
    begun_ms: int | None = None  # When it was first added to, on the play clock.
    sealed_ms: int = 0  # When it was closed to additions, on the play clock.

    async def released(self) -> None:
        """Returns once this group has been committed and its messages sent."""
        waiter = asyncio.get_running_loop().create_future()
        self.waiters.append(waiter)
        await waiter


class CommitListener(Protocol):
    """What the rest of the server does around commits."""

    def before_commit(self) -> None:
        """Is called just before a group is sealed, and may still add to it."""

    def storage_failed(self) -> None: ...

    def storage_recovered(self, since_ms: int) -> None: ...


class GroupCommit:
    """Commits one group after another."""

    def __init__(
        self,
        storage: Storage,
        health: StorageHealth,
        clock: Clock,
        metrics: Metrics,
        listener: CommitListener,
        node: int,
        stamp: Stamp,
    ) -> None:
        self._storage, self._health, self._clock, self._metrics = storage, health, clock, metrics
        self._listener, self._node, self._stamp = listener, node, stamp
        self._open = Group()
        self._sealed: Group | None = None
        self._work = asyncio.Event()
        self._commits = 0
        self._fault_logged_ms = 0
        self._compaction: tail.Compaction | None = None

    def open_group(self) -> Group:
        """Returns the group that is being filled, and has it sealed soon."""
        if self._open.begun_ms is None:
            self._open.begun_ms = self._clock.play_ms()
            self._work.set()
        return self._open

    @property
    def changes_waiting(self) -> int:
        return len(self._open.changes)

    def has_messages_for(self, peer: Peer) -> bool:
        return peer in self._open.messages or (self._sealed is not None and peer in self._sealed.messages)

    def heartbeat(self) -> None:
        """Has the next group committed even if it is empty, which saves the play clock."""
        self.open_group().needs_commit = True

    async def wait_committed(self) -> None:
        """Returns once everything so far is committed."""
        if self._health.fault:
            raise Refused(ErrorCode.UNAVAILABLE, UNAVAILABLE)
        if group := self._open if self._open.needs_commit else self._sealed:
            await group.released()

    async def run(self) -> None:
        lately, began_ms = 0.0, self._clock.steady_ms()  # A count of requests, in which the older weigh less.
        per_request_ms = _PERIOD_PER_REQUEST_MS if self._node == tail.NO_NODE else _NODE_PERIOD_PER_REQUEST_MS
        while True:
            await self._work.wait()
            group, earlier_ms, began_ms = self._open, began_ms, self._clock.steady_ms()
            while not await self.flush():
                await asyncio.sleep(_RETRY_SECONDS)
            load = max(group.moves, group.reads) + 2 * group.relayed  # Two nodes pay for their packet.
            lately = load + lately * math.exp((earlier_ms - began_ms) / _LATELY_MS)
            if load > 1 or group.needs_commit:
                period_ms = min(_LEAST_PERIOD_MS + per_request_ms * lately, _MOST_PERIOD_MS)
                await asyncio.sleep((began_ms + period_ms - self._clock.steady_ms()) / 1000)

    async def flush(self) -> bool:
        """Commits one group and sends its messages. If that fails, the same group is next."""
        with self._storage.ahead_of_browsing():
            return await self._flush()

    def check_for_stall(self, now_ms: int) -> None:
        if self._health.is_slow(now_ms, _STALLED_MS) and not self._health.fault:
            self._fail("a commit is taking too long")

    async def _flush(self) -> bool:
        if self._sealed is None:
            self._listener.before_commit()
            self._sealed, self._open = self._open, Group()
            self._sealed.sealed_ms = self._health.committing_since_ms = self._clock.play_ms()
            self._work.clear()
        group = self._sealed
        if group.needs_commit:
            try:
                await self._commit(group)
            except Exception as error:
                self._fail(str(error) if isinstance(error, StorageFault) else f"{type(error).__name__} in a commit")
                return False
        self._sealed = self._health.committing_since_ms = None
        self._release(group)
        if self._health.fault:
            log.info("storage is back")
            self._health.fault = None
            self._listener.storage_recovered(group.sealed_ms)
        for follow_up in group.afterwards:
            try:
                follow_up()
            except Exception:
                log.exception("what follows a commit failed")
        return True

    async def _commit(self, group: Group) -> None:
        number, events = self._commits + 1, pack_events(group.events)
        compaction, self._compaction = self._compaction, None  # It goes on only if this commit lands.
        if compaction is None and not number % _COMMITS_PER_COMPACTION:
            compaction = tail.Compaction(self._node, _ROWS_COMPACTED_PER_COMMIT)

        def write(connection: Connection) -> None:
            if not self._stamp(connection, group.sealed_ms, number):
                return
            if group.openings:
                stored.begin(connection, group.openings)
            if group.events:
                tail.append(connection, self._node, number, events)
            for change in group.changes:
                _apply_alone(connection, change)
            if compaction:
                compaction.step(connection)

        began_ms = self._clock.steady_ms()
        await self._storage.write(write)
        self._commits, self._compaction = number, compaction if compaction and not compaction.is_done else None
        self._metrics.journal_lag.observe((self._clock.steady_ms() - began_ms) / 1000)

    def _release(self, group: Group) -> None:
        for peer, messages in group.messages.items():
            try:
                if len(messages) > limits.QUEUED_MESSAGES:
                    self._metrics.refusals.labels("slow-reader").inc()
                    peer.request_reconnect()
                else:
                    peer.deliver(messages)
            except Exception:
                log.exception("a message could not be sent")
        for waiter in group.waiters:
            if not waiter.done():
                waiter.set_result(None)
        if group.moves and group.begun_ms is not None:
            self._metrics.moves.inc(group.moves)
            self._metrics.answer.observe((self._clock.play_ms() - group.begun_ms) / 1000)

    def _fail(self, cause: str) -> None:
        is_news, self._health.fault = self._health.fault is None, cause
        if is_news or self._clock.steady_ms() - self._fault_logged_ms >= _REMINDER_MS:
            self._fault_logged_ms = self._clock.steady_ms()
            log.error("storage has failed; races are paused", cause=cause)
        if is_news:
            self._listener.storage_failed()


def _apply_alone(connection: Connection, change: Change) -> None:
    """Applies a change in a savepoint, and drops it if it has a bug. Retrying it would stop every race."""
    try:
        with savepoint(connection):
            change(connection)
    except Exception as error:
        if is_storage_fault(error):
            raise
        log.exception("a change could not be stored")
