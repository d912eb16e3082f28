import asyncio
import itertools
import json
import sqlite3

import pytest

from samedeal_client import connect
from samedeal_protocol import limits
from samedeal_protocol.messages import Done
from samedeal_protocol.records import read_record
from samedeal_server.engine.verify import check_runs
from samedeal_server.net.http import HttpRoutes
from samedeal_server.store import deals
from tests.support.games import JOSEPHINE, WON, line_to
from tests.support.rig import TODAY
from tests.support.serving import LiveServer, eventually, http

SEED = WON[JOSEPHINE].seed


async def test_a_record_is_served_from_the_moment_of_the_result(live):
    async with connect(live.address, "North") as client:
        race = await client.create(JOSEPHINE, seats=1, countdown=0, seed=SEED, target=2)
        await client.ready()
        status, early = await http(live.port, f"/api/races/{race.race}")
        assert (status, SEED in early) == (403, False)
        for move in line_to(2):
            client.move(move)
        await client.result()
        status, text = await http(live.port, f"/api/races/{race.race}")
        assert check_runs(read_record(text.encode()))[0].score == 2
        assert f"samedeal_moves_total {len(line_to(2))}.0" in (await http(live.port, "/metrics"))[1]


async def test_leaderboards_days_and_players_are_json(live):
    live.storage.database.write(lambda db: deals.add_daily(db, deals.DailyDeal(JOSEPHINE, TODAY, SEED, "easy", False)))
    async with connect(live.address, "<b>x</b>") as client:
        await client.daily(JOSEPHINE)
        await client.stop()

        async def get(path):
            return json.loads((await http(live.port, f"/api/{path}"))[1])

        assert (await get(f"leaderboards/josephine/daily?date={TODAY}&limit=5"))["rows"][0]["name"] == "<b>x</b>"
        assert (await get(f"players/{client.me.player}"))["careers"][0]["streak"] == 1
        assert (await get("daily/josephine")).keys() == {"type", "game", "date", "next_in_ms", "commitment", "deal"}


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/healthz", 200),
        ("/api/games", 200),
        ("/api/races", 200),
        ("/api/races/%00%ff", 404),
        ("/api/players/nobody", 404),
        ("/api/daily/snap", 400),
        ("/api/daily/josephine?date=0001-01-01", 200),
        ("/api/leaderboards/josephine/best", 400),
        ("/api/leaderboards/josephine/daily?limit=101", 400),
        ("/api/nothing", 404),
        ("/../pyproject.toml", 404),
        ("/" + "x" * 9_000, 414),
    ],
    ids=lambda value: str(value)[:45],
)
async def test_every_path_gets_a_plain_answer(live, path, status):
    assert (await http(live.port, path))[0] == status


async def test_a_request_has_a_limit_of_size(live):
    assert (await http(live.port, "/healthz", *["Cookie: " + "x" * 1000] * 17))[0] == 431


async def test_head_and_other_methods(live):
    assert await http(live.port, "/healthz", method="HEAD") == (200, "")
    assert (await http(live.port, "/healthz", method="DELETE"))[0] == 405


@pytest.mark.parametrize("key", ["sesame", "sésame 芝麻 à"])
async def test_a_closed_servers_key_covers_its_api_and_metrics(tmp_path, logs, key):
    async with LiveServer(tmp_path, key=key) as server:
        for path in ("/metrics", "/api/races", "/%61pi/races"):
            assert (await http(server.port, path))[0] == 401
            assert (await http(server.port, path, "Authorization: Bearer wrong"))[0] == 401
            assert (await http(server.port, path, f"Authorization: Bearer {key}"))[0] == 200
        assert (await http(server.port, "/healthz"))[0] == 200


async def test_requests_are_limited_but_health_checks_are_not(tmp_path, logs, monkeypatch):
    monkeypatch.setattr(limits, "HTTP_REQUESTS", (2, 1.0))
    async with LiveServer(tmp_path, limits=True) as server:
        assert [(await http(server.port, "/api/games"))[0] for _ in range(3)] == [200, 200, 429]
        assert (await http(server.port, "/healthz"))[0] == 200


def lock(server):
    other = sqlite3.connect(server.path, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    return other.close


def take_away(server):
    elsewhere = server.path.rename(server.path.with_name("elsewhere"))
    return lambda: elsewhere.rename(server.path)


def fill(server):
    """SQLite reports a page limit as it does a full disk."""
    database, write = server.storage.database, server.storage.database.write

    def write_when_full(change):
        def limited(connection):
            connection.exec_driver_sql("PRAGMA max_page_count = 1")
            try:
                connection.exec_driver_sql("INSERT INTO analyses VALUES ('filler', 0, zeroblob(1000000))")
            finally:
                connection.exec_driver_sql("PRAGMA max_page_count = 1000000")

        return write(limited)

    database.write = write_when_full
    return lambda: delattr(database, "write")


@pytest.mark.parametrize(("spoil", "cause"), [(lock, "locked"), (take_away, "gone"), (fill, "full")])
async def test_a_storage_fault_is_told_and_play_goes_on_after_it(live, logs, spoil, cause):
    async with connect(live.address, "North") as client:
        await client.create(JOSEPHINE, seats=1, countdown=0)
        await client.ready()
        await live.app.db.wait_committed()
        mend = spoil(live)
        client.move("d")
        await eventually(lambda: live.app.health.fault)
        client.move("d")
        status, text = await http(live.port, "/healthz")
        assert (status, cause in text, client.board.n) == (503, True, 0)
        mend()
        await client.until(lambda: client.race.state == "countdown")
        await live.advance(limits.RESUME_COUNTDOWN_MS)
        await client.until(lambda: client.board.n == 2)
        assert (await http(live.port, "/healthz"))[0] == 200
    logs.clear()


async def test_requests_that_waited_for_one_thing_go_on_a_turn_at_a_time(tmp_path, logs, monkeypatch):
    loaded, waiting, went_on_at = asyncio.Event(), [], []

    async def slow_once_loaded(*_):
        waiting.append(1)
        await loaded.wait()
        went_on_at.append(asyncio.get_running_loop().time())
        live.time.advance(5)
        return Done(0)

    monkeypatch.setattr(HttpRoutes, "_look_up", slow_once_loaded)
    async with LiveServer(tmp_path, limits=True) as live:
        answers = asyncio.gather(*(http(live.port, "/api/games") for _ in range(3)))
        await eventually(lambda: len(waiting) == 3)
        loaded.set()
        assert [status for status, _ in await answers] == [200] * 3
    assert all(later - earlier > 0.01 for earlier, later in itertools.pairwise(went_on_at))
