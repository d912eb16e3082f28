import asyncio
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from websockets.asyncio.server import serve

from samedeal_client import BadInput, Link, Refused, Unreachable, connect, session
from samedeal_client.address import Address, parse_address, parse_invitation
from samedeal_protocol import limits, messages, requests
from samedeal_protocol.codec import Encoding, encode
from tests.support.games import CASTLE, JOSEPHINE, WON, winning_line
from tests.support.large_races import PYSOL_NUMBER, endless_moves
from tests.support.serving import LiveServer

ROOT = Path(__file__).parents[2]


async def solo(client, game=JOSEPHINE):
    await client.create(game, seats=1, countdown=0, seed=WON[game].seed)
    await client.ready()


def cut(client):
    client._session._socket.transport.abort()


async def test_moves_that_are_refused_as_too_fast_are_sent_again(tmp_path, logs):
    moves = endless_moves(limits.MESSAGE_BURST + 20)
    async with LiveServer(tmp_path, limits=True) as live, connect(live.address, "North") as client:
        await client.create(JOSEPHINE, seats=1, countdown=0, pysol_number=PYSOL_NUMBER)
        await client.ready()
        events = client.events()
        for move in moves:
            client.move(move)
        await anext(event async for event in events if isinstance(event, messages.Error) and event.code == "too-fast")
        await live.advance(2_000)
        await client.until(lambda: client.board.n == len(moves))


async def test_moves_go_out_without_waiting_and_a_refused_one_costs_only_itself(live):
    async with connect(live.address, "North") as client:
        await solo(client, CASTLE)
        events = client.events()
        for move in winning_line(CASTLE)[:40]:
            client.move(move)
            client.move("d")
        await client.stop()
        assert client.board.n == 40
    errors = [event async for event in events if isinstance(event, messages.Error)]
    assert [error.code for error in errors] == ["illegal-move"] * 40


async def test_moves_and_a_stop_made_during_breaks_arrive_once_each(live):
    async with connect(live.address, "North") as client:
        await solo(client)
        for number, move in enumerate(winning_line()[:90], 1):
            client.move(move)
            if number % 30 == 0:
                await asyncio.sleep(0)
                cut(client)
                await client.until(lambda: client.link is Link.RECONNECTING)
                if number < 90:
                    await client.until(lambda: client.link is Link.CONNECTED)
        await client.stop()
        assert (await client.replay((await client.result()).race)).record.players[0].moves == winning_line()[:90]


async def test_moves_past_the_rate_limit_are_sent_again(tmp_path, logs):
    async with LiveServer(tmp_path, limits=True) as server, connect(server.address, "North") as client:
        await solo(client)
        for move in winning_line():
            client.move(move)
        async for event in client.events():
            if isinstance(event, messages.Error) and event.n == len(winning_line()):
                break
        await server.advance(4000)
        assert (await client.result()).standings[0].score == 104


async def test_clients_come_back_by_themselves_after_a_restart(tmp_path, logs):
    server = await LiveServer(tmp_path).__aenter__()
    async with connect(server.address, "North") as racer, connect(server.address, "Fan") as fan:
        await solo(racer)
        await fan.watch(racer.race.code)
        racer.move("d")
        await racer.until(lambda: racer.board.n == 1)
        await server.__aexit__()
        racer.move("d")
        async with server:
            await racer.until(lambda: racer.race.resuming)
            await server.advance(limits.RESUME_COUNTDOWN_MS)
            await fan.until(lambda: fan.boards[racer.me.player].n == 2)


async def test_a_resume_that_is_refused_for_now_is_tried_again_and_a_stop_waits_for_it(live):
    join, refusals = live.app.dispatcher.routes[requests.Join], [Refused("unavailable", "not now")]

    def join_at_the_second_try(connection, request):
        if refusals:
            raise refusals.pop()
        return join.handler(connection, request)

    live.app.dispatcher.routes[requests.Join] = join._replace(handler=join_at_the_second_try)
    async with connect(live.address, "North") as client:
        await solo(client)
        cut(client)
        await client.stop()
        assert (await client.result()).standings[0].ended == "stopped"
    assert not refusals


async def test_a_replaced_client_does_not_fight_back(live):
    async with connect(live.address, "North") as old:
        await solo(old)
        async with connect(live.address, "North", token=old.me.token) as new:
            await new.join(new.me.race)
            await old.until(lambda: old.race is None)
            cut(old)
            await old.until(lambda: old.link is Link.RECONNECTING)
            await old.games()
            new.move("d")
            await new.until(lambda: new.board.n == 1)
            assert old.race is None


async def test_refusals_are_raised_with_their_code(live):
    with pytest.raises(Refused, match="token"):
        await connect(live.address, "North", token="wrong").__aenter__()
    async with connect(live.address, "North") as client:
        with pytest.raises(Refused) as refusal:
            await client.create(JOSEPHINE, seats=0)
        assert refusal.value.code == "bad-message"
        with pytest.raises(BadInput, match="at most 4096 bytes"):
            await client.join("x" * 5000)
        with pytest.raises(Refused, match="no run going"):
            client.move("d")


async def test_events_are_not_collected_for_an_iterator_that_was_dropped_unread(live):
    async with connect(live.address, "North") as client:
        kept = client.events()
        client.events()
        await client.games()
        assert len(client._session._listeners) == 1
        assert isinstance(await anext(kept), messages.Games)


async def test_a_server_that_is_down_is_one_clear_error(tmp_path, logs):
    async with LiveServer(tmp_path) as server:
        pass
    with pytest.raises(Unreachable, match="is the server running"):
        await connect(server.address, "North").__aenter__()


async def test_a_server_that_accepts_and_closes_is_met_with_backoff_and_please_update_ends_the_tries(monkeypatch):
    tries, waits, backoff_seconds = [], [], session.backoff_seconds

    def no_real_wait():
        for wait in backoff_seconds():
            waits.append(wait)
            yield 0

    async def welcome_and_close(link):
        await link.recv()
        await link.send(encode(messages.Welcome("p", "North", "t"), Encoding.MSGPACK))

    def gate(link, _request):
        tries.append(link)
        return link.respond({3: 429, 8: 426}[len(tries)], "no") if len(tries) in (3, 8) else None

    monkeypatch.setattr(session, "backoff_seconds", no_real_wait)
    monkeypatch.setattr(session, "now_ms", lambda: 0)
    async with serve(welcome_and_close, "127.0.0.1", 0, process_request=gate) as server:
        async with connect(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", "North") as client:
            with pytest.raises(Unreachable, match="426"):
                await client.until(lambda: False)
        assert (len(tries), waits[0] <= 0.2, waits[-1] >= 1.5) == (8, True, True)


@pytest.mark.parametrize("game", [JOSEPHINE, CASTLE, "klondike-3"])
async def test_the_example_bot_in_the_docs_finishes_a_race(live, game):
    example = ROOT / "examples/bot.py"
    assert example.read_text() in (ROOT / "docs/bots.md").read_text()
    async with connect(live.address, "Host") as host:
        race = await host.create(game, seats=1, countdown=0, sit_out=True, pysol_number="1")
        bot = await asyncio.create_subprocess_exec(sys.executable, example, live.address, race.code, stdout=-1)
        printed, _ = await bot.communicate()
        (row,) = (await host.result()).standings
    assert (printed.decode(), row.bot, row.score > 0) == (f"1 Example {row.score}\n", True, True)


@pytest.mark.parametrize(
    ("text", "address", "race"),
    [
        ("kfh4rw", None, "kfh4rw"),
        (" 192.0.2.1:9000/KFH4RW ", Address("192.0.2.1", 9000), "KFH4RW"),
        ("example.org/KFH4RW", Address("example.org", 8765), "KFH4RW"),
        ("https://Example.org/r/KFH4RW/", Address("example.org", 443, True), "KFH4RW"),
        ("[::1]:9000/KFH4RW", Address("::1", 9000), "KFH4RW"),
        ("KFH4RW.", None, "KFH4RW"),
        ("<https://example.org/r/KFH4RW>,", Address("example.org", 443, True), "KFH4RW"),
        ("“example.org/KFH4RW?utm_source=a/b”!", Address("example.org"), "KFH4RW"),
    ],
)
def test_invitations(text, address, race):
    assert parse_invitation(text) == (address, race)
    assert address is None or parse_address(str(address)) == address


@pytest.mark.parametrize(
    "text", ["", "example.org:8765", "http://example.org", "ftp://x/CODE", "a b/CODE", "x:99999/C"]
)
def test_what_is_no_invitation_is_refused(text):
    with pytest.raises(BadInput):
        parse_invitation(text)


async def test_after_the_device_has_slept_the_clock_is_the_servers(live, monkeypatch):
    async with connect(live.address, "North") as client:
        await solo(client)
        await client.until(lambda: client.board)
        await live.advance(15_000)
        assert client.ms_left > 290_000
        wall_clock = SimpleNamespace(
            time=lambda: time.time() + 15, monotonic=time.monotonic, monotonic_ns=time.monotonic_ns
        )
        monkeypatch.setattr(session, "time", wall_clock)
        async with asyncio.timeout(10):
            await client.until(lambda: client.ms_left <= 285_000)
