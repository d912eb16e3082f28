"""One node of a cluster: its lease, and the parts that join its hub to the others."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial
from typing import Final

import structlog
from redis.asyncio import Redis
from sqlalchemy import Connection

from samedeal_protocol import limits
from samedeal_protocol.errors import BadInput, Refused
from samedeal_server.lobby.base.storage import Storage
from samedeal_server.lobby.hub import Hub
from samedeal_server.net.cluster import letters
from samedeal_server.net.cluster.bulletins import Bulletins
from samedeal_server.net.cluster.bus import Bus, redis_client
from samedeal_server.net.cluster.guests import Guests
from samedeal_server.net.cluster.relays import Relays
from samedeal_server.net.cluster.rooms import Rooms
from samedeal_server.net.cluster.router import Router
from samedeal_server.store import leases
from samedeal_server.store.database import StorageFault
from samedeal_server.store.deals import Kind

_TEND_SECONDS: Final = 0.25

log = structlog.get_logger()


@contextlib.asynccontextmanager
async def membership(hub: Hub, storage: Storage, redis_url: str | None) -> AsyncIterator["Node"]:
    """On leaving, the node hands everything over at once, without waiting for its lease to run out."""
    redis = await redis_client(redis_url) if redis_url else None
    number = await _enlist(storage, alone=redis is None)
    log.info("joined the cluster", node=number)
    node = Node(hub, number)
    node.start(redis)
    try:
        yield node
    finally:
        with contextlib.suppress(StorageFault):
            await storage.write(partial(leases.resign, node=number))
        if redis:
            await redis.aclose()


async def _enlist(storage: Storage, *, alone: bool) -> int:
    """Waits out the lease of a server that has just been killed."""
    for _ in range(round(1.5 * limits.LEASE_MS / 1000 / _TEND_SECONDS)):
        if number := await storage.write(partial(leases.enlist, alone=alone)):
            return number
        await asyncio.sleep(_TEND_SECONDS)
    raise BadInput(f"the database {storage.database.name} is in use by another server; to share it, give both --redis")


class Node:
    def __init__(self, hub: Hub, number: int) -> None:
        self.number = number
        self.lost = asyncio.Event()  # It must start afresh, under a new number.
        self._hub = hub
        self._loop = asyncio.get_running_loop()
        self._others: set[int] = set()
        self._bus = Bus(hub.services, number)
        self._rooms = Rooms(hub, number)
        self._bulletins = Bulletins(hub, self._bus, number)
        self._relays = Relays(hub, self._bus)
        local = dict(hub.handlers)
        self._guests = Guests(hub, self._bus, self._rooms, local)
        self._router = Router(hub, number, self._rooms, self._relays, self._bulletins, local)

        hub.handlers |= self._router.handlers()
        hub.on_disconnect.append(self._router.forget)
        hub.on_recovery.append(self._relays.break_off)
        hub.journal.node, hub.journal.stamp = number, self._stamp
        hub.identities.going_races = self._rooms.runs_of
        hub.watching.all_races = self._bulletins.races
        hub.pool.node = number
        self._bus.on_letter, self._bus.on_overflow = self._read, self.lost.set
        hub.every(250, self._guests.hold_races_cut_off)
        hub.every(1_000, lambda _: hub.services.spawn(self._bulletins.publish(self._others)))
        hub.every(1_000, lambda _: self._router.move_followers_on())
        hub.every(5_000, self._rooms.give_up_unused)

    def start(self, redis: Redis | None) -> None:
        spawn = self._hub.services.spawn
        spawn(self._keep_tending())
        if redis:
            spawn(self._bus.keep_listening(redis))
            spawn(self._bus.keep_sending(redis))
            spawn(self._keep_in_touch())

    def _stamp(self, connection: Connection, clock_ms: int, commit_number: int) -> bool:
        try:
            return leases.renew(connection, clock_ms, commit_number, node=self.number)
        except leases.Fenced:
            self._loop.call_soon_threadsafe(self.lost.set)
            raise

    async def _keep_tending(self) -> None:
        """Each round is a commit, and so also renews the lease."""

        def look_around(db: Connection, deals_wanted: list[Kind]) -> tuple[set[int], int, leases.Adopted]:
            return *leases.living(db), leases.adopt(db, self.number, deals_wanted)

        while True:
            with contextlib.suppress(Refused):
                looking = partial(look_around, deals_wanted=self._hub.pool.wanted())
                tending = self._hub.journal.apply(looking, then=lambda found: self._tend(*found))
                (_, _, adopted), _ = await asyncio.gather(tending, self._rooms.set_codes_aside())
                if len(adopted.rooms) == leases.ROOMS_AT_ONCE:
                    continue  # More are waiting.
            await asyncio.sleep(_TEND_SECONDS)

    def _tend(self, living: set[int], highest: int, adopted: leases.Adopted) -> None:
        self._others = living - {self.number}
        for node in self._bus.correspondents:
            if node <= highest and node not in living:
                self._guests.forget(node)
                self._relays.break_off(node)
                self._bulletins.forget(node)
                self._bus.forget(node)
        self._rooms.take_over(adopted)
        if adopted.journaled:
            log.info("took over races", races=len(adopted.journaled), node=self.number)

    async def _keep_in_touch(self) -> None:
        """A node that cannot save falls silent and sends its players elsewhere, since other nodes may be fine."""
        clock = self._hub.services.clock
        healthy_ms = clock.play_ms()
        while True:
            if not self._hub.journal.fault:
                healthy_ms = clock.play_ms()
                self._bus.keep_in_touch(self._others)
            elif clock.play_ms() - healthy_ms > limits.NODE_SILENCE_MS:
                for session in list(self._hub.services.sessions):
                    session.peer.ask_back()
            await asyncio.sleep(_TEND_SECONDS)

    def _read(self, sender: int, letter: letters.Letter) -> None:
        match letter:
            case letters.Forward():
                self._guests.receive(sender, letter)
            case letters.Farewell():
                self._guests.farewell(sender, letter)
            case letters.Delivery():
                self._relays.deliver(letter)
            case letters.Handled():
                self._relays.settle(letter)
            case letters.Dismissal():
                self._relays.dismiss(letter)
            case letters.Bulletin():
                self._bulletins.receive(sender, letter)
