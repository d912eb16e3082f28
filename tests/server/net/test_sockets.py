import asyncio
import contextlib
import json
import socket
import sys
from ipaddress import ip_network

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed, InvalidStatus

from samedeal_client import connect
from samedeal_protocol import limits
from samedeal_server.api.route import Cost, Urgency
from samedeal_server.net.addresses import client_address
from tests.support.games import JOSEPHINE
from tests.support.large_races import PYSOL_NUMBER, endless_moves
from tests.support.serving import LiveServer, eventually, http

JSON = "samedeal.v1.json"


def raw(server, subprotocols=(JSON,), **keys):
    return open_socket(f"ws://{server.address}/ws", subprotocols=subprotocols, proxy=None, ping_interval=None, **keys)


async def ask(link, kind, **keys):
    await link.send(json.dumps({"type": kind, **keys}))
    return json.loads(await link.recv())


async def refusal(opening):
    with pytest.raises(InvalidStatus) as refused:
        await opening
    return refused.value.response.status_code, refused.value.response.body.decode()


async def test_a_bad_frame_leaves_the_connection_open_and_a_large_one_closes_it(live):
    async with raw(live) as link:
        await link.send("{")
        assert json.loads(await link.recv())["code"] == "bad-message"
        await link.send(['{"type":', '"games"}'.ljust(limits.FRAME_BYTES - 8)])
        assert json.loads(await link.recv())["type"] == "games"
        await link.send("x" * (limits.FRAME_BYTES + 1))
        await link.wait_closed()
        assert link.close_code == 1009


@pytest.mark.parametrize("offered", [["samedeal.v0.json"], None])
async def test_a_version_that_we_do_not_speak_is_told_to_update(live, offered):
    status, text = await refusal(raw(live, offered))
    assert (status, "please update" in text) == (426, True)


async def test_a_page_may_connect_only_from_here_or_a_named_origin(tmp_path, logs):
    async with LiveServer(tmp_path, origin=("https://club.example",)) as server:
        for origin in (f"http://{server.address}", "https://club.example"):
            await (await raw(server, origin=origin)).close()
        for origin in ("https://other.example", "null", "http://["):
            assert (await refusal(raw(server, origin=origin)))[0] == 403


async def test_pings_keep_a_quiet_connection_alive_and_a_dead_one_is_dropped(live):
    async with raw(live) as quiet, raw(live) as dead:
        for link in (quiet, dead):
            await ask(link, "games")
        dead.transport.pause_reading()
        heard = []
        quiet.process_event, process = lambda event: (heard.append(event), process(event)), quiet.process_event
        for pings in range(1, 5):
            await live.advance(limits.PING_MS)
            await eventually(lambda: len(heard) >= pings)  # noqa: B023
            await (await quiet.ping())  # Its answer comes after the server has read the pong.
            heard[:] = heard[:pings]
        assert len(live.app.sessions) == 1
        assert (await ask(quiet, "games"))["type"] == "games"
        dead.transport.abort()


async def test_a_handshake_and_a_hello_must_come_in_time(live):
    reader, writer = await asyncio.open_connection("127.0.0.1", live.port)
    async with raw(live) as silent:
        await live.advance(limits.HANDSHAKE_MS)
        with contextlib.suppress(ConnectionResetError):
            assert await reader.read() == b""
        await live.advance(limits.HELLO_MS - limits.HANDSHAKE_MS)
        assert "no hello within 30 seconds" in await silent.recv()
    writer.close()


async def test_a_spectator_who_stops_reading_is_dropped_and_the_racer_plays_on(live, monkeypatch):
    monkeypatch.setattr(limits, "OUTBOX_BYTES", 20_000)
    async with connect(live.address, "Racer") as racer:
        race = await racer.create(JOSEPHINE, seats=1, countdown=0)
        await racer.ready()
        tight = socket.socket()
        tight.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        tight.connect(("127.0.0.1", live.port))
        fan = await raw(live, sock=tight)
        await ask(fan, "watch", race=race.code)
        fan.transport.pause_reading()
        await live.advance(500)
        await racer.until(lambda: racer.watching)
        while racer.watching:
            with contextlib.suppress(ConnectionClosed):
                for _ in range(200):
                    await fan.send(json.dumps({"type": "games"}))
            live.time.advance(limits.TICK_MS)
            await racer.races()
        racer.move("d")
        await racer.until(lambda: racer.board.n == 1)
        assert 'refusals_total{code="slow-reader"} 1' in (await http(live.port, "/metrics"))[1]
        fan.transport.abort()


async def test_connections_are_limited_by_address_and_in_all(tmp_path, logs, monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS_PER_ADDRESS", 2)
    proxies = ("127.0.0.1",)
    async with LiveServer(tmp_path, limits=True, trusted_proxy=proxies, most_connections=4) as server:

        def via_proxy(address):
            return raw(server, additional_headers={"X-Forwarded-For": address})

        async with via_proxy("192.0.2.1"), via_proxy("192.0.2.1"), via_proxy("192.0.2.2"):
            assert await refusal(via_proxy("192.0.2.1")) == (429, "your address already has 2 connections\n")
            await eventually(lambda: len(server.app.listener._admitted.sockets) == 3)
            async with via_proxy("192.0.2.3"):
                assert "the server is full" in (await refusal(via_proxy("192.0.2.4")))[1]


@pytest.mark.parametrize(
    ("peer", "forwarded", "believed"),
    [
        ("198.51.100.9", "192.0.2.1", "198.51.100.9"),
        ("10.0.0.2", "203.0.113.5, 192.0.2.1", "192.0.2.1"),
        ("::ffff:10.0.0.2", "192.0.2.1, 10.0.0.3", "192.0.2.1"),
        ("10.0.0.2", "nonsense", "10.0.0.2"),
        ("2001:db8::1:2", "", "2001:db8::/64"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_named_proxy(peer, forwarded, believed):
    assert client_address(peer, Headers({"X-Forwarded-For": forwarded}), [ip_network("10.0.0.0/8")]) == believed


async def seated_alone(live, link):
    await ask(link, "hello", name="Racer")
    await ask(link, "create", game=JOSEPHINE, seats=1, countdown=0, deal={"pysol_number": PYSOL_NUMBER})
    await link.send('{"type":"ready"}')
    while json.loads(await link.recv())["type"] != "view":
        pass
    *_, room = live.app.rooms
    return room.race.runs[0]


@pytest.fixture
def stalled_commits(live, monkeypatch):
    """Call it to hold every later commit until the test ends."""
    write, unblocked, entered = live.storage.write, asyncio.Event(), asyncio.Event()

    async def stalled(change):
        entered.set()
        await unblocked.wait()
        return await write(change)

    async def stall():
        monkeypatch.setattr(live.storage, "write", stalled)
        live.app.commits.heartbeat()
        await entered.wait()

    yield stall
    unblocked.set()


async def test_a_move_is_timed_as_it_arrived_however_long_it_waited(live, stalled_commits, monkeypatch):
    async with raw(live) as link:
        run = await seated_alone(live, link)
        await stalled_commits()
        tick = live.app.tick
        monkeypatch.setattr(live.app, "tick", lambda: None)
        for n in (1, 2):
            live.time.advance(7)
            await link.send(json.dumps({"type": "move", "n": n, "move": "d"}))
            await eventually(lambda n=n: len(live.app.input_batch._reads) == n)
        live.time.advance(7)
        tick()
        assert [played.ms for played in run.plays] == [7, 14]


@pytest.mark.parametrize("goodbye", [b"", b"\x88\x80\0\0\0\0"], ids=["silently", "with a close frame"])
async def test_moves_sent_just_before_hanging_up_count(live, stalled_commits, monkeypatch, goodbye):
    async with raw(live) as link:
        run = await seated_alone(live, link)
        await stalled_commits()
        monkeypatch.setattr(live.app, "tick", lambda: None)
        await link.send('{"type":"move","n":1,"move":"d"}')
        await eventually(lambda: live.app.input_batch._reads)
        await link.send('{"type":"move","n":2,"move":"d"}')
        link.transport.write(goodbye)
        link.transport.close()
        await eventually(lambda: not live.app.sessions)
        assert run.n == 2


async def test_a_bug_while_frames_are_taken_in_drops_their_senders_and_not_the_server(live, logs, monkeypatch):
    async with raw(live) as unlucky, raw(live) as other:
        await ask(other, "games")  # Its answer to the first ping must not come in with the unlucky frame.
        with monkeypatch.context() as patch:
            patch.setattr(live.app.dispatcher, "receive", lambda *_: 1 / 0)
            await unlucky.send('{"type":"games"}')
            await unlucky.wait_closed()
        assert (await ask(other, "games"))["type"] == "games"
    assert logs.pop()["event"] == "frames could not be taken in"


async def test_a_flood_of_frames_that_are_not_requests_closes_the_connection(live):
    async with raw(live) as link:
        await ask(link, "games")
        for _ in range(1_000):
            link.protocol.send_pong(b"")
        link.send_data()
        await eventually(lambda: not live.app.sessions)
        await live.advance(limits.CLOSE_MS + 1_000)
        await link.wait_closed()
        assert link.close_code == 1008


async def test_a_connection_that_is_being_closed_cannot_stay_by_sending_pings(live):
    async with raw(live) as link:
        await ask(link, "games")
        link.transport.pause_reading()
        (connection,) = sockets = live.app.listener._admitted.sockets
        connection.request_reconnect()
        await live.advance(limits.CLOSE_MS - 2_000)
        connection._heard = False
        await link.ping()
        await eventually(lambda: connection._heard)
        await live.advance(3_000)
        try:
            await eventually(lambda: not sockets)
        finally:
            link.transport.abort()


async def test_a_burst_is_taken_in_a_little_at_a_time_and_holds_up_nobody_at_its_address(tmp_path, logs, monkeypatch):
    async with LiveServer(tmp_path, limits=True) as live, raw(live) as hasty, raw(live) as calm:
        runs = await seated_alone(live, hasty), await seated_alone(live, calm)
        tick, moves = live.app.tick, endless_moves(150)
        monkeypatch.setattr(live.app, "tick", lambda: None)
        live.time.advance(7)
        for n, move in enumerate(moves, 1):
            await hasty.send(json.dumps({"type": "move", "n": n, "move": move}))
        await eventually(lambda: runs[0].n)
        await calm.send('{"type":"move","n":1,"move":"d"}')
        await eventually(lambda: runs[1].n)
        assert runs[0].n < 40
        live.time.advance(500)
        monkeypatch.setattr(live.app, "tick", tick)
        await eventually(lambda: runs[0].n == len(moves))
        assert {played.ms for played in runs[0].plays} == {7}


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
async def test_a_burst_of_new_sockets_takes_turns_and_another_address_goes_ahead_of_it(tmp_path, logs, monkeypatch):
    monkeypatch.setattr("samedeal_server.api.admission._SOCKET_COST", Cost(100, Urgency.CONNECTING))
    answered = []

    async def send(address):
        reader, writer = await asyncio.open_connection("127.0.0.1", live.port, local_addr=(address, 0))
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
        return address, reader, writer

    async def receive(address, reader, writer):
        with contextlib.closing(writer):
            assert (await reader.read()).startswith(b"HTTP/1.1 200")
        answered.append(address)

    async with LiveServer(tmp_path, limits=True) as live:
        sent = await asyncio.gather(*(send("127.0.0.2") for _ in range(150)))
        sent.append(await send("127.0.0.3"))
        await asyncio.gather(*(receive(*one) for one in sent))
    assert answered.index("127.0.0.3") < 100
