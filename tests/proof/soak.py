"""A crowd races on loopback while the server is killed again and again; then its memory is watched. Linux only.

python -m tests.proof.soak [--players 1000] [--kills 20]
"""

import argparse
import asyncio
import contextlib
import gc
import json
import random
import resource
import socket
import sys
import tempfile
from collections import Counter
from pathlib import Path

from websockets.asyncio.client import connect as open_socket

from samedeal_client import connect
from samedeal_protocol import limits, messages
from samedeal_server.cli.process import event_loop_runner
from tests.support.games import JOSEPHINE
from tests.support.large_races import PYSOL_NUMBER, endless_moves
from tests.support.serving import ServerProcess

LINE = endless_moves(limits.MOVES_PER_RUN)
STALLED_SPECTATORS = 20
RACES_PER_WAVE = 300
MOVES_PER_SECOND = 1000  # Of the whole crowd, which is one process and can follow little more.


def resident_mib(server):
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return pages * resource.getpagesize() / 2**20


async def pair_up(host, guest):
    race = await host.create(JOSEPHINE, countdown=0, seconds=3600, pysol_number=PYSOL_NUMBER)
    await guest.join(race.race)
    await asyncio.gather(host.ready(), guest.ready())
    await asyncio.gather(host.until(lambda: host.board), guest.until(lambda: guest.board))


class Crowd:
    def __init__(self, clients):
        self.clients, self.sent, self.acknowledged, self.lost = clients, Counter(), Counter(), 0

    async def play(self, client):
        """At most a move a second, whether or not there is a server to answer."""
        pause_seconds = max(1, len(self.clients) / MOVES_PER_SECOND)
        while self.sent[client] < len(LINE) - 1:
            await asyncio.sleep(random.uniform(0.5, 1.5) * pause_seconds)
            client.move(LINE[self.sent[client]])
            self.sent[client] += 1

    async def listen(self, client):
        async for event in client.events():
            if isinstance(event, messages.View | messages.Moved):
                self.lost += max(self.acknowledged[client] - event.n, 0)
                self.acknowledged[client] = event.n

    async def caught_up(self):
        wanted = self.sent.copy()
        for client in self.clients:
            await client.until(lambda client=client: self.acknowledged[client] >= wanted[client])

    async def check_records(self):
        await asyncio.gather(*(client.stop() for client in self.clients))
        for client in self.clients:
            replay = await client.replay((await client.result()).race)
            recorded = replay.record.players[replay.seat].moves
            assert recorded == LINE[: len(recorded)], "a move was played twice or out of order"
            self.lost += self.sent[client] - len(recorded)


async def stalled_spectator(server, race):
    """Asks for far more than it reads."""
    tight = socket.socket()
    tight.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    tight.connect(("127.0.0.1", server.port))
    link = await open_socket(
        f"ws://{server.address}/ws", sock=tight, subprotocols=["samedeal.v1.json"], ping_interval=None
    )
    link.transport.pause_reading()
    for _ in range(100):
        await link.send(json.dumps({"type": "watch", "race": race}))
    return link


async def survive_kills(server, clients, kills):
    await asyncio.gather(*map(pair_up, clients[::2], clients[1::2]))
    crowd = Crowd(clients)
    listening = [asyncio.create_task(crowd.listen(client)) for client in clients]
    playing = [asyncio.create_task(crowd.play(client)) for client in clients]
    for kill in range(1, kills + 1):
        stalled = [await stalled_spectator(server, client.race.race) for client in clients[:STALLED_SPECTATORS]]
        await asyncio.sleep(random.uniform(0.5, 1.5))
        server.kill()
        for link in stalled:
            link.transport.abort()
        await asyncio.to_thread(server.start)
        await crowd.caught_up()
        print(f"kill {kill}: {crowd.acknowledged.total():,} moves acknowledged, {crowd.lost} lost", flush=True)
    for task in playing:
        task.cancel()
    await crowd.check_records()
    for task in listening:
        task.cancel()
    print(f"{len(clients):,} players, {kills} kills, {crowd.sent.total():,} moves; moves lost: {crowd.lost}")
    return crowd.lost


async def race_briefly(host, guest):
    await pair_up(host, guest)
    for client in (host, guest):
        for move in LINE[:20]:
            client.move(move)
    await asyncio.gather(host.stop(), guest.stop())


async def watch_memory(server, clients):
    """Waves are spaced so that finished races leave memory at the rate that they enter it."""
    clients = clients[: 2 * RACES_PER_WAVE]
    seen = {}
    for wave in range(1, 31):
        await asyncio.gather(*map(race_briefly, clients[::2], clients[1::2]), asyncio.sleep(limits.FINISHED_MS / 2000))
        if wave in (3, 30):
            seen[wave] = resident_mib(server)
            print(f"after {wave * len(clients) // 2:,} races: {seen[wave]:.0f} MiB resident", flush=True)
    print(f"memory after ten times as many races: {seen[30] / seen[3]:.2f} times")


async def soak(players, kills):
    with tempfile.TemporaryDirectory() as folder, ServerProcess(Path(folder)) as server:
        async with contextlib.AsyncExitStack() as stack:
            clients = [
                await stack.enter_async_context(connect(server.address, f"P{n}")) for n in range(players // 2 * 2)
            ]
            lost = await survive_kills(server, clients, kills)
            await watch_memory(server, clients)
    return lost


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=20)
    args = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    gc.set_threshold(200_000)  # Otherwise thousands of clients spend their time being scanned.
    with event_loop_runner() as runner:
        sys.exit(bool(runner.run(soak(args.players, args.kills))))
