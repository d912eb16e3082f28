"""Real nodes in one thread, on a clock that moves only when it is told to.

Each machine has an event loop of its own, which runs only when the cluster steps it, so a frozen machine is one that
is not stepped. The nodes share one SQLite file that has been given the PostgreSQL functions which the leases use.
Its transactions run one after another, so PostgreSQL's row locks are left to the tests on the real thing.
"""

import asyncio
import heapq
import itertools
from collections import deque
from random import Random
from unittest import mock

from sqlalchemy import event, select

from samedeal_client.state import State
from samedeal_protocol import messages, requests
from samedeal_protocol.codec import Encoding, decode_message, encode
from samedeal_server.app import App
from samedeal_server.cluster.membership import join_cluster
from samedeal_server.config import Config
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.sessions import Arrival
from samedeal_server.store import leases, schema
from samedeal_server.store.database import StorageFault
from samedeal_server.store.sqlite import SqliteDatabase
from tests.support.rig import NOON, InlineStorage, InlineWorkers, new_database


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, cluster):
        super().__init__()
        self._cluster = cluster
        self.set_exception_handler(lambda _, context: cluster.failures.append(context))

    def time(self):
        return self._cluster.now_ms / 1000

    def run_until_idle(self):
        for _ in range(10_000):
            self.stop()
            self.run_forever()
            if not self._ready:
                return
        raise AssertionError("a node never fell idle")


class _Database(SqliteDatabase):
    def __init__(self, path, cluster):
        super().__init__(path)

        def add_functions(connection, _):
            connection.create_function("clock_timestamp", 0, lambda: cluster.now_ms / 1000)
            connection.create_function("make_interval", 7, lambda *parts: parts[-1])
            connection.create_function("pg_try_advisory_xact_lock", 1, lambda _: not cluster.happens("lock"))

        event.listen(self._engine, "connect", add_functions)
        self._keeper = self._engine.raw_connection()  # Without it, closing the others would remove the WAL file.
        self._keeper.detach()
        super().close()

    def close(self):
        super().close()
        self._keeper.close()


class MachineStorage(InlineStorage):
    """One machine's way to the database."""

    def __init__(self, machine):
        super().__init__(machine.cluster.database)
        self._machine, self._cluster = machine, machine.cluster

    async def read(self, query):
        await self._travel()
        self._require_connection()
        found = self.database.read(query)
        await self._travel()
        return found

    browse = read

    async def write(self, change):
        await self._travel()
        self._require_connection()
        self.failing = self._cluster.happens("failed commit")
        outcome = await super().write(change)
        self._cluster.on_commit(self._machine)
        await self._travel()
        if self._cluster.happens("lost answer"):
            raise StorageFault("the connection broke during the commit")
        return outcome

    async def _travel(self):
        await asyncio.sleep(0.001 if self._machine.loop and self._cluster.happens("slow query") else 0)

    def _require_connection(self):
        if not self._machine.loop or self._cluster.now_ms < self._machine.cut_off_until_ms:
            raise StorageFault("connection refused")


class _Transport:
    def __init__(self, machine):
        self._machine, self._cluster = machine, machine.cluster

    async def publish(self, channel, packet):
        if self._machine.loop:
            self._cluster.carry(channel, packet)
        await asyncio.sleep(0)

    async def listen(self, channel, receive, expects_packets):
        inbox = self._cluster.inboxes[channel] = asyncio.Queue()
        self._cluster.loops[channel] = asyncio.get_running_loop()
        try:
            while True:
                receive(await inbox.get())
        finally:
            del self._cluster.inboxes[channel], self._cluster.loops[channel]


class Link:
    """A client's connection. What the server sends waits in `down`, having been through the codec."""

    def __init__(self, machine, address="192.0.2.1", on_delivery=lambda _: None):
        self.machine, self.down, self.is_open = machine, deque(), machine.app is not None
        self._app, self._on_delivery, self._session = machine.app, on_delivery, None
        if self.is_open:
            machine.links.append(self)
            self._session = self._app.sessions.open(self, address)

    def send(self, request):
        if self.is_open:
            self.machine.loop.call_soon(self._arrive, encode(request, Encoding.MSGPACK))

    def close(self):
        if self.is_open:
            self.is_open = False
            self.machine.links.remove(self)
            self.machine.loop.call_soon(self._app.sessions.close, self._session)

    def _arrive(self, frame):
        if self.is_open and not self._app.input_batch.is_closed:
            self._app.dispatcher.receive(self._session, frame, Encoding.MSGPACK, Arrival(self.machine.clock.play_ms()))

    # The server's `Peer`

    def deliver(self, outgoing):
        for each in outgoing if self.is_open else ():
            self.down.append(decode_message(encode(each.message, Encoding.MSGPACK), Encoding.MSGPACK))
            self._on_delivery(self.down[-1])

    def close_with_error(self, error):
        self.machine.cluster.failures.append(f"a connection was closed with {error}")
        self.close()

    request_reconnect = close


class Visitor(Link):
    """A client for tests that tell one story."""

    def __init__(self, machine, address="192.0.2.1"):
        super().__init__(machine, address)
        self._state, self.heard = State(), []

    @property
    def state(self):
        while self.down:
            self.heard.append(self.down.popleft())
            self._state.receive(self.heard[-1], 0)
        return self._state

    def begin(self, kind, *arguments, **keys):
        """Sends a request, and returns a function that gives its `done` or `error` once that has come."""
        ref = next(self.state.refs)
        self.send(kind(*arguments, **keys, ref=ref))
        return lambda: self.state and next((each for each in self.heard if getattr(each, "ref", None) == ref), None)

    def do(self, kind, *arguments, **keys):
        answer = self.machine.cluster.run_until(self.begin(kind, *arguments, **keys), step_ms=5)
        assert isinstance(answer, messages.Done), answer
        return self


class Machine:
    """Runs one node after another, as `samedeal-server run` does, and is started again if its process ends."""

    def __init__(self, cluster):
        self.cluster, self.links = cluster, []
        self.loop = self.app = self.number = None
        self.frozen_until_ms = self.cut_off_until_ms = self.down_until_ms = 0

    def step(self):
        if self.loop is None and self.cluster.now_ms >= self.down_until_ms:
            self.loop = _Loop(self.cluster)
            self._process = self.loop.create_task(self._serve())
        if self.loop and self.cluster.now_ms >= self.frozen_until_ms:
            self.loop.run_until_idle()
            if self._process.done():
                if not isinstance(self._process.exception(), StorageFault):
                    self._process.result()
                self.kill()

    def player(self, token=None, address="192.0.2.1"):
        return Visitor(self, address).do(requests.Hello, "Player", token, features=["layouts"])

    def restart_node(self):
        """Like SIGTERM and a new start: the node drains, and hands its races over."""
        if self.app:
            self.loop.call_soon(self._membership.lost.set)

    def kill(self):
        if self.loop:
            self._close_links()
            loop, self.loop, self.app, self.frozen_until_ms = self.loop, None, None, 0
            while tasks := asyncio.all_tasks(loop):
                for task in tasks:
                    task.cancel()
                loop.run_until_idle()
            loop.close()

    async def _serve(self):
        cluster, storage = self.cluster, MachineStorage(self)
        origin_ms = cluster.chance.randrange(10**9)  # No two machines have the same steady clock.
        while True:
            async with join_cluster(storage, _Transport(self)) as self._membership:
                self.clock = Clock(lambda: (origin_ms + cluster.now_ms) * 1_000_000, cluster.wall)
                entropy = Random(cluster.chance.random())
                app = App(
                    cluster.config, storage, InlineWorkers(), self.clock, membership=self._membership, entropy=entropy
                )
                app.listener = NO_LISTENER
                await app.start(None)
                self.app, self.number = app, self._membership.number
                await self._membership.lost.wait()
                await app.drain()
                self.app = None
            self._close_links()

    def _close_links(self):
        for link in list(self.links):
            link.close()


NO_LISTENER = mock.Mock(start=lambda _: asyncio.sleep(0), keep_checking=lambda: asyncio.sleep(0))


class VirtualCluster:
    """Machines, their database and the network between them. `odds` says how often each small fault happens."""

    def __init__(self, folder, machines=2, seed=0, *, limits=False, on_commit=lambda _: None):
        self.chance, self.now_ms, self.on_commit = Random(f"cluster {seed}"), 1_000_000, on_commit
        self.config = Config(pool=0, no_limits=not limits)
        self.odds, self.happened, self.failures = {}, [], []
        self.bus_down_until_ms = self.bus_delay_ms = 0
        self.inboxes, self.loops, self._packets, self._order = {}, {}, [], itertools.count()
        self.database = _Database(new_database(folder / "cluster.db"), self)
        self.machines = [Machine(self) for _ in range(machines)]

    def __enter__(self):
        self.run_for(300)
        return self

    def __exit__(self, *_):
        self.odds = {}
        for machine in self.machines:
            machine.kill()
        self.database.close()

    def wall(self):
        return NOON.timestamp() + self.now_ms / 1000

    def happens(self, fault):
        if happens := fault in self.odds and self.chance.random() < self.odds[fault]:
            self.happened.append(fault)
        return happens

    def carry(self, channel, packet):
        if self.now_ms >= self.bus_down_until_ms and not self.happens("lost packet"):
            for repeat in range(1 + self.happens("repeated packet")):
                late_ms = self.chance.randrange(8_000) if repeat or self.happens("late packet") else self.bus_delay_ms
                heapq.heappush(self._packets, (self.now_ms + late_ms, next(self._order), channel, packet))

    def step(self, ms):
        self.now_ms += ms
        for machine in self.chance.sample(self.machines, len(self.machines)):
            while self._packets and self._packets[0][0] <= self.now_ms:
                _, _, channel, packet = heapq.heappop(self._packets)
                if channel in self.inboxes:
                    self.loops[channel].call_soon(self.inboxes[channel].put_nowait, packet)
            machine.step()
        assert not self.failures, self.failures[0]

    def run_for(self, ms, step_ms=50):
        for _ in range(ms // step_ms):
            self.step(step_ms)

    def run_until(self, condition, step_ms=20, within_ms=30_000):
        for _ in range(within_ms // step_ms):
            if value := condition():
                return value
            self.step(step_ms)
        raise AssertionError("the cluster never got there")

    def run_on(self, machine, work):
        task = machine.loop.create_task(work)
        self.run_until(task.done)
        return task.result()

    def rows(self, *columns):
        return self.database.read(lambda db: [tuple(row) for row in db.execute(select(*columns))])

    def members(self):
        """The machines whose nodes still have their lease."""
        rows = self.rows(schema.nodes.c.id, schema.nodes.c.commits)
        living = [node for node, commits in rows if commits != leases.FENCED]
        return [machine for machine in self.machines if machine.app and machine.number in living]
