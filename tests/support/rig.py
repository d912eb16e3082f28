"""The real app, journal and SQLite, driven step by step: an injected clock, and no sockets, threads or workers."""

import asyncio
import functools
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import msgspec
import pytest
from sqlalchemy import update

from samedeal_client.state import State
from samedeal_protocol import limits, messages
from samedeal_protocol.codec import Encoding, decode_message, encode
from samedeal_protocol.records import read_record
from samedeal_server.app import App
from samedeal_server.config import Config
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.sessions import Arrival, Sponsor
from samedeal_server.runtime.storage import Storage
from samedeal_server.runtime.workers import Workers
from samedeal_server.store import deals, schema
from samedeal_server.store.database import StorageFault
from samedeal_server.store.postgres import PostgresDatabase
from samedeal_server.store.sqlite import SqliteDatabase
from tests.support.games import JOSEPHINE, WON

NOON = datetime(2031, 3, 14, 12, tzinfo=UTC)
TODAY = NOON.date().isoformat()


class FakeTime:
    def __init__(self):
        self.steady_ms = 10**9
        self.wall = NOON.timestamp()

    def clock(self):
        return Clock(lambda: self.steady_ms * 1_000_000, lambda: self.wall)

    def advance(self, ms):
        self.steady_ms += ms
        self.wall += ms / 1000


@functools.cache
def _empty_database():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "empty.db")
        path.touch()
        database = SqliteDatabase(path)
        database.write(lambda db: db.execute(update(schema.server).values(secret=b"a secret for tests")))
        database.close()
        return path.read_bytes()


def new_database(path):
    path.write_bytes(_empty_database())
    return path


class InlineStorage(Storage):
    failing = False

    async def read(self, query):
        return self.database.read(query)

    browse = read

    async def write(self, change):
        def change_then_fail(connection):
            change(connection)
            raise StorageFault("database or disk is full")

        return self.database.write(change_then_fail if self.failing else change)

    async def checkpoint(self):
        pass  # A thread would make runs differ, and the commits see to it by themselves.


class InlineWorkers(Workers):
    async def run(self, lane, job, *args, **kwargs):
        await asyncio.sleep(0)
        return job(*args, **kwargs)


class Wire:
    """One connection. Everything it hears has been through the codec."""

    def __init__(self, rig, address="192.0.2.1"):
        self.rig, self.app = rig, rig.app
        self.heard, self.state = [], State()
        self.session = rig.app.sessions.open(self, address)

    def deliver(self, parcels):
        for parcel in parcels if self.session else ():
            message = decode_message(encode(parcel.message, Encoding.MSGPACK), Encoding.MSGPACK)
            self.heard.append(message)
            self.state.receive(message, self.rig.time.steady_ms)

    def close_with_error(self, error):
        self.heard.append(error)
        self.drop()

    def drop(self):
        self.app.sessions.close(self.session)
        self.session = None

    def send(self, kind, arrival=None, **keys):
        frame = msgspec.json.encode({"type": kind, **keys})
        self.app.dispatcher.receive(self.session, frame, Encoding.JSON, arrival or Arrival(self.rig.clock.play_ms()))

    async def ask(self, kind, **keys):
        """Everything heard from the request until the server is quiet again."""
        before = len(self.heard)
        self.send(kind, **keys)
        await self.rig.settle()
        return self.heard[before:]

    async def do(self, kind, **keys):
        heard = await self.ask(kind, **keys)
        assert not of_kind(heard, messages.Error), heard
        return heard

    async def refusal(self, kind, **keys):
        (error,) = of_kind(await self.ask(kind, **keys), messages.Error)
        return error.code

    async def play(self, *moves):
        n = self.board.n
        for number, move in enumerate(moves, n + 1):
            self.send("move", n=number, move=move)
        await self.rig.settle()
        assert self.board.n == n + len(moves), self.all(messages.Error)

    def all(self, kind):
        return of_kind(self.heard, kind)

    def last(self, kind):
        return self.all(kind)[-1]

    id = property(lambda self: self.state.player)
    token = property(lambda self: self.state.welcome.token)
    race = property(lambda self: self.state.race)
    board = property(lambda self: self.state.board)
    boards = property(lambda self: self.state.boards)
    result = property(lambda self: self.state.result)


def of_kind(heard, kind):
    return [message for message in heard if isinstance(message, kind)]


class Rig:
    def __init__(self, folder, seed=0, url=None, limits=False, **config):
        self.url, self.path = url, new_database(folder / "server.db")
        self.time, self.entropy = FakeTime(), Random(seed)
        self.config = Config(**{"pool": 0, "no_limits": not limits} | config)
        self.boot()

    def boot(self, membership=None):
        self.storage = InlineStorage(PostgresDatabase(self.url) if self.url else SqliteDatabase(self.path))
        self.clock = self.time.clock()
        self.app = App(
            self.config, self.storage, InlineWorkers(), self.clock, membership=membership, entropy=self.entropy
        )
        self.app.recover(self.storage.database)

    async def crash(self):
        """Like kill -9: whatever is not committed is gone."""
        await self.app.tasks.cancel_all()
        self.storage.close()

    async def restart(self, down_ms=0):
        await self.crash()
        self.time.advance(down_ms)
        self.boot()
        await self.settle()

    async def settle(self):
        app = self.app
        while app.tasks.running or app.commits._sealed or app.commits._work.is_set():
            if not await app.commits.flush():
                return
            await asyncio.sleep(0)

    async def advance(self, ms, step_ms=limits.CLOCK_STEP_MS):
        while ms > 0:
            self.time.advance(min(ms, step_ms))
            ms -= step_ms
            self.app.tick()
            await self.settle()

    async def tick(self):
        await self.advance(limits.TICK_MS)

    async def player(self, name="Player", address="192.0.2.1", **keys):
        wire = Wire(self, address)
        await wire.do("hello", name=name, **keys)
        return wire

    async def again(self, old, race=None):
        """The same player on a new connection, back in `race` if one is given."""
        wire = await self.player(old.state.welcome.name, token=old.token)
        if race:
            await wire.do("join", race=race)
        return wire

    async def lobby(self, players=2, game=JOSEPHINE, **settings):
        wires = [await self.player(f"Player {number + 1}") for number in range(players)]
        settings = {"seats": players, "countdown": 0, "deal": {"seed": WON[game].seed}} | settings
        await wires[0].do("create", game=game, **settings)
        for wire in wires[1:]:
            await wire.do("join", race=wires[0].race.code)
        return wires

    async def race(self, players=2, game=JOSEPHINE, **settings):
        wires = await self.lobby(players, game, **settings)
        for wire in wires:
            await wire.do("ready")
        return wires

    async def record(self, race):
        """The race's record, as HTTP would serve it."""
        asking = asyncio.create_task(self.app.replays.record(Sponsor(""), race))
        await self.settle()
        return read_record(bytes(await asking))

    def set_daily(self, day=TODAY, game=JOSEPHINE, seed=None, for_bots=False):
        deal = deals.DailyDeal(
            deals.daily_name(game, for_bots=for_bots), day, seed or WON[game].seed, "easy", published=False
        )
        self.storage.database.write(lambda db: deals.add_daily(db, deal))

    async def stock_pool(self, *seeds, game=JOSEPHINE, difficulty="easy"):
        for seed in seeds:
            deal = deals.PooledDeal(seed, game, difficulty)
            self.storage.database.write(functools.partial(deals.add_to_pool, deal=deal))
        await self.restart()


on_both_databases = pytest.mark.parametrize("rig", ["sqlite", "postgresql"], indirect=True)
