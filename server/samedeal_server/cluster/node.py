"""What a node does to stay part of a cluster: it renews its lease, adopts the races of the dead, and reads the bus."""

import asyncio
import contextlib
from functools import partial
from typing import Final, NamedTuple

from sqlalchemy import Connection

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import Refused
from samedeal_server.api.dispatcher import Dispatcher
from samedeal_server.cluster import messages
from samedeal_server.cluster.adoption import Adoption
from samedeal_server.cluster.bus import Bus
from samedeal_server.cluster.gossip import Gossip
from samedeal_server.cluster.match_hosting import MatchHosting
from samedeal_server.cluster.membership import Membership
from samedeal_server.cluster.ownership import Ownership
from samedeal_server.cluster.postgres import PostgresCluster
from samedeal_server.cluster.relay_client import RelayClient
from samedeal_server.cluster.relay_server import RelayServer
from samedeal_server.cluster.router import ClusterRouter
from samedeal_server.rooms.deal_pool import DealPool
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.scheduler import PeriodicJob
from samedeal_server.runtime.sessions import Arrival, Session, Sessions
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.topics import Topics
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import leases
from samedeal_server.store.deals import Kind, PooledDeal

_EAGER_ROUND_SECONDS: Final = 0.05
_ROUND_SECONDS: Final = 0.25


class _Round(NamedTuple):
    roll: leases.RollCall
    series: dict[str, int]
    deals: list[PooledDeal]


class Node:
    """The background work of one node."""

    def __init__(
        self,
        membership: Membership,
        bus: Bus,
        cluster: PostgresCluster,
        ownership: Ownership,
        adoption: Adoption,
        router: ClusterRouter,
        relay_client: RelayClient,
        relay_server: RelayServer,
        gossip: Gossip,
        matches: MatchHosting,
        topics: Topics,
        dispatcher: Dispatcher,
        rooms: RoomRegistry,
        pool: DealPool,
        sessions: Sessions,
        db: Transactions,
        health: StorageHealth,
        clock: Clock,
        tasks: Tasks,
        secrets: Secrets,
    ) -> None:
        self._number, self._transport, self._bus = membership.number, membership.transport, bus
        self.cluster, self._ownership, self._router, self.gossip = cluster, ownership, router, gossip
        self._relay_client, self._relay_server, self._dispatcher = relay_client, relay_server, dispatcher
        self._rooms, self._pool, self._sessions, self._db = rooms, pool, sessions, db
        self._health, self._clock, self._tasks, self._adoption = health, clock, tasks, adoption
        self._channels = f"samedeal:{secrets.derive('bus')[:16]}:"  # Clusters that share a Redis do not meet.
        self._topics, self.matches = topics, matches
        self._others: set[int] = set()
        self._may_fence_ms = 0  # On the steady clock.

    def jobs(self) -> list[PeriodicJob]:
        return [
            PeriodicJob(250, self._relay_server.hold_races_cut_off),
            PeriodicJob(500, self._put_off_forfeits),
            PeriodicJob(1_000, lambda _: self.gossip.publish(self._others)),
            PeriodicJob(1_000, self._move_followers_on),
            PeriodicJob(5_000, lambda now_ms: self._ownership.give_up_unused(self._rooms, now_ms)),
        ]

    def start(self) -> None:
        self._tasks.spawn(self._keep_lease())
        if self._transport:
            self._tasks.spawn(self._bus.keep_listening(self._transport, self._channels, self._receive))
            self._tasks.spawn(self._bus.keep_sending(self._transport, self._channels))
            self._tasks.spawn(self._keep_in_touch())

    def storage_recovered(self) -> None:
        self._may_fence_ms = self._clock.steady_ms() + limits.LEASE_MS
        self._relay_client.break_off()

    def session_closed(self, session: Session) -> None:
        self._router.forget(session)

    def _put_off_forfeits(self, now_ms: int) -> None:
        """While a node cannot be heard, its players may not have been called to their race, and cannot join it."""
        heard_ms = [self._bus.heard_ms(node) for node in self._others]
        if any(ms is None or now_ms - ms >= limits.NODE_SILENCE_MS for ms in heard_ms):
            soon_ms = now_ms + limits.NODE_SILENCE_MS
            due = [room for room in self._rooms if room.race.forfeit_ms is not None and room.due_ms < soon_ms]
            self._rooms.resume(due, now_ms)

    def _move_followers_on(self, now_ms: int) -> None:
        for session in self._router.stranded_followers():
            self._dispatcher.submit(session, requests.Watch(), Arrival(now_ms))

    async def _keep_lease(self) -> None:
        """Looks for dead nodes and their races. Each round is a commit, and so also renews the lease."""

        def look_around(db: Connection, deals_wanted: list[Kind]) -> _Round:
            # After an outage of the database every lease has run out, and the others need a moment to renew theirs.
            may_fence = not self._health.fault and self._clock.steady_ms() >= self._may_fence_ms
            roll = leases.call_the_roll(db, may_fence=may_fence)
            series, deals = leases.adopt_series(db, self._number), leases.adopt_deals(db, self._number, deals_wanted)
            return _Round(roll, series, deals)

        while True:
            is_death_near = False
            with contextlib.suppress(Refused):
                looking = partial(look_around, deals_wanted=self._pool.wanted())
                adopting = self._db.write_and_wait(looking, then=self._take_over)
                found, _ = await asyncio.gather(adopting, self.cluster.set_codes_aside())
                if len(found.series) == leases.SERIES_AT_ONCE:
                    continue  # More are waiting.
                is_death_near = found.roll.is_death_near
            await asyncio.sleep(_EAGER_ROUND_SECONDS if is_death_near else _ROUND_SECONDS)

    def _take_over(self, found: _Round) -> None:
        self._adoption.rehearse(found.roll.late - {self._number})
        self._adoption.begin(found.series)
        for node in found.roll.fenced:
            self._adoption.release(node)
        self._pool.restock(found.deals)
        self._others = found.roll.living - {self._number}
        for node in self._bus.drop_the_dead(found.roll.living, found.roll.highest):
            self._relay_server.forget(node)
            self._relay_client.break_off(node)
            self.cluster.forget(node)

    async def _keep_in_touch(self) -> None:
        """A node that cannot save falls silent and sends its players elsewhere, since other nodes may be fine."""
        healthy_ms = self._clock.play_ms()
        while True:
            if not self._health.fault:
                healthy_ms = self._clock.play_ms()
                self._bus.keep_in_touch(self._others)
            elif self._clock.play_ms() - healthy_ms > limits.NODE_SILENCE_MS:
                for session in self._sessions:
                    session.peer.request_reconnect()
            await asyncio.sleep(_ROUND_SECONDS)

    def _receive(self, sender: int, message: messages.NodeMessage, sent_ms: int) -> None:
        match message:
            case messages.RelayMove():
                self._relay_server.receive_move(sender, message, sent_ms)
            case messages.RelayRequest():
                self._relay_server.receive(sender, message, sent_ms)
            case messages.RelayClosed():
                self._relay_server.close(sender, message)
            case messages.RelayMessages():
                self._relay_client.deliver(message)
            case messages.RelayMisdirected():
                self._relay_client.finish(message.relay, False)
            case messages.RelayDisconnect():
                self._relay_client.disconnect(message)
            case messages.NodeStatus():
                self.gossip.receive(sender, message)
            case messages.NodeNews():
                self._topics.receive(message.news)
