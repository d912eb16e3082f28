"""Bad neighbours: 200 honest racers, while another address repeats one kind of request, as large and fast as it may.

python -m tests.bench.neighbours [--seconds S] [KIND ...]

The server has its ordinary limits. The kinds come from its route table. It fails if the racers' p99 answer or
reconnect is more than 3 times its quiet figure, or if the server's memory grows by more than 100 MiB.

A shared machine's speed drifts, so quiet rounds alternate with the others. But a neighbour leaves races and work
behind. So a round is compared with the lower of two medians: of the three nearest quiet rounds, and of three before any
neighbour. The kinds are taken ten to a server. One stall is enough to spoil a round's p99, so a kind that is over the
limit then gets a server to itself, and the median of three rounds counts. Each round has a new neighbour, with whole
budgets. On a virtual machine, a round of which the host has taken more than 1% is played again.
"""

import argparse
import asyncio
import contextlib
import itertools
import json
import multiprocessing
import re
import shutil
import socket
import statistics
import struct
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from samedeal_protocol import limits
from samedeal_protocol.codec import Encoding
from samedeal_server.cli.load_clients import Crowd, Dialect, Link, Script
from samedeal_server.cli.process import event_loop_runner, make_room_for
from samedeal_server.store.sqlite import SqliteDatabase
from tests.bench import leaderboards
from tests.bench.neighbour_kinds import (
    BY_REQUEST,
    HTTP_PATHS,
    LEADERBOARD_ROWS,
    NAME,
    NEW_TOURNAMENT,
    OTHERS,
    SOLO,
    Scene,
    endless,
)
from tests.bench.stolen_time import MOST_STOLEN, Stolen, yield_to_everyone
from tests.support.games import JOSEPHINE
from tests.support.large_races import archive_large_race, endless_moves, journal_large_night
from tests.support.rig import Rig
from tests.support.serving import ServerProcess
from tests.support.tournaments import store_largest_tournament, store_season

RACERS, MOVES_PER_SECOND = 200, 4
RETURNERS, BAD_CONNECTIONS = 8, 20
MOST_RATIO, MOST_GROWTH_MIB = 3, 100
PATIENCE_SECONDS = 300  # For the host to leave the machine alone again.
SPARE_ROUNDS = 4  # Of one kind, in case some are void.
KINDS_PER_SERVER = 10
QUIET_SECONDS = 4
MOVES = endless_moves(limits.MOVES_PER_RUN)


def routed_requests():
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        rig.storage.close()
        return [request.__struct_config__.tag for request in rig.app.dispatcher.routes]


# The neighbour, in a process of its own


async def neighbour(port, address, name, scene, pipe):
    kind = BY_REQUEST.get(name) or OTHERS.get(name)
    links, welcomes = [], []

    async def ask(link, answer, **request):
        await link.send(json.dumps(request))
        while (message := json.loads(await link.recv()))["type"] != answer:
            assert message["type"] != "error", message
        return message

    async def read_all(link):
        with contextlib.suppress(ConnectionClosed):
            while True:
                await link.recv(decode=False)

    async def at_the_limit(send):
        """A burst, and then the steady rate."""
        began = time.perf_counter()
        with contextlib.suppress(ConnectionClosed):
            for sent in range(10**9):
                await asyncio.sleep(
                    began + (sent - limits.MESSAGE_BURST) / limits.MESSAGES_PER_SECOND - time.perf_counter()
                )
                await send()

    async def fetch(path):
        with contextlib.suppress(OSError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port, local_addr=(address, 0))
            # With a reset, the server drops what a killed neighbour had asked for, and the next kind starts clean.
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            writer.write(f"GET {path} HTTP/1.1\r\nHost: neighbour\r\n\r\n".encode())
            await reader.read()
            writer.close()

    async with asyncio.TaskGroup() as tasks:
        for number in range(limits.SEATS if kind and kind.place == "night" else BAD_CONNECTIONS):
            keys = {"subprotocols": [Encoding.JSON.value], "max_size": None, "ping_interval": None, "proxy": None}
            link = await connect(f"ws://127.0.0.1:{port}/ws", local_addr=(address, 0), **keys)
            links.append(link)
            welcomes.append(await ask(link, "welcome", type="hello", name=NAME))
            if kind and kind.place == "night":
                await ask(link, "race", type="join", race=scene.night)
            elif kind and kind.place == "solo":
                await ask(link, "race", **SOLO)
                await ask(link, "view", type="ready")
            if number >= BAD_CONNECTIONS or not kind or kind.reads:
                tasks.create_task(read_all(link))
        if name.startswith("practice_"):
            async with connect(f"ws://127.0.0.1:{port}/ws", **keys) as link:
                start = await ask(link, "practice", type="practice", game=SOLO["game"], deal=SOLO["deal"])
            scene = scene._replace(bookmark=start["board"]["bookmark"])
        if name.endswith(("_tournament", "_entrant", "_result")) or name in ("enter", "withdraw"):
            async with connect(f"ws://127.0.0.1:{port}/ws", **keys) as link:
                await ask(link, "welcome", type="hello", name=NAME, token=welcomes[0]["token"])
                scene = scene._replace(tournament=(await ask(link, "tournament", **NEW_TOURNAMENT))["tournament"])
            for link in links:
                await link.send(json.dumps({"type": "enter", "tournament": scene.tournament}))
        if name == "edit_season":
            async with connect(f"ws://127.0.0.1:{port}/ws", **keys) as link:
                await ask(link, "welcome", type="hello", name=NAME, token=welcomes[0]["token"])
                scene = scene._replace(season=(await ask(link, "season", type="create_season", title=NAME))["season"])
        members = [welcome["player"] for welcome in welcomes]
        scenes = [scene._replace(number=n, token=w["token"], members=members) for n, w in enumerate(welcomes)]
        pipe.send("ready")
        if kind:
            for link, own in zip(links[:BAD_CONNECTIONS], scenes, strict=False):
                requests = map(json.dumps, endless(kind, own))
                tasks.create_task(at_the_limit(lambda link=link, requests=requests: link.send(next(requests))))
        else:
            for sent in range(10**9):  # 400 at once, and then the steady rate.
                tasks.create_task(fetch(HTTP_PATHS[name](scenes[sent % BAD_CONNECTIONS])))
                await asyncio.sleep(0 if sent < 400 else 1 / limits.HTTP_REQUESTS[1])


def run_neighbour(*arguments):
    yield_to_everyone()
    with event_loop_runner() as runner:
        runner.run(neighbour(*arguments))


# The honest side


class Returner:
    """Racers who lose their connection again and again, and come back to their boards."""

    def __init__(self, dialect):
        self._dialect, self._racers = dialect, []

    async def seat(self):
        for _ in range(RETURNERS):
            link = await Link.open(self._dialect.url, Encoding.MSGPACK.value)
            token = (await self._dialect.ask(link, "welcome", type="hello", name="Returner"))["token"]
            race = await self._dialect.ask(link, "race", **SOLO, seconds=limits.RACE_SECONDS)
            await self._dialect.ask(link, "view", type="ready")
            link.transport.close()
            self._racers.append((token, race["race"]))

    async def reconnect_ms(self, seconds):
        async def keep_returning(token, race):
            while time.perf_counter() < until:
                began = time.perf_counter()
                link = await Link.open(self._dialect.url, Encoding.MSGPACK.value)
                await self._dialect.ask(link, "welcome", type="hello", name="Returner", token=token)
                await self._dialect.ask(link, "view", type="join", race=race)
                took_ms.append((time.perf_counter() - began) * 1000)
                link.transport.close()
                await asyncio.sleep(0.2)

        until, took_ms = time.perf_counter() + seconds, []
        await asyncio.gather(*(keep_returning(*racer) for racer in self._racers))
        return statistics.quantiles(took_ms, n=100, method="inclusive")[98]


def memory_mib(pid, key):
    return int(re.search(rf"{key}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def medians(rounds):
    return map(statistics.median, zip(*rounds, strict=True))


class Harm(NamedTuple):
    """The racers' p99 against its quiet figure, and what the server's memory grew by."""

    answer: float
    reconnect: float
    growth_mib: float

    @property
    def holds(self):
        return max(self.answer, self.reconnect) <= MOST_RATIO and self.growth_mib <= MOST_GROWTH_MIB


async def measure(server, scenes, seconds, rounds_each):
    dialect = Dialect(f"ws://{server.address}/ws")
    crowd, returner, pid = Crowd(dialect), Returner(dialect), server.process.pid
    await crowd.gather(RACERS, [Script(JOSEPHINE, "1", MOVES)])
    await returner.seat()

    async def one_round(seconds):
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # This resets the peak of its memory.
        before_mib = memory_mib(pid, "VmRSS")
        played, reconnect_ms = await asyncio.gather(
            crowd.play(seconds * MOVES_PER_SECOND, MOVES_PER_SECOND), returner.reconnect_ms(seconds)
        )
        assert len(played.latencies_ms) == played.sent, "a move went unanswered"
        return played.percentile_ms(99), reconnect_ms, memory_mib(pid, "VmHWM") - before_mib

    async def undisturbed(measure_round):
        """A round is void if the host took too much of it. Quiet rounds then tell when that has passed."""
        while True:
            stolen = Stolen()
            figures = await measure_round()
            if stolen.share() <= MOST_STOLEN:
                return figures
            print(f"  (the host took {stolen.share():.0%} of a round, which is void)", flush=True)
            for _ in range(PATIENCE_SECONDS // 4):
                stolen = Stolen()
                await crowd.play(4, 1)
                if stolen.share() <= MOST_STOLEN:
                    break
            stolen.require_little()

    quiet_round = partial(undisturbed, partial(one_round, QUIET_SECONDS))
    quiet = [await quiet_round() for _ in range(3)]
    addresses = (f"127.0.{number // 250}.{number % 250 + 2}" for number in itertools.count())

    async def beside(name):
        scene = next(scenes[name], None)
        assert scene, f"too many rounds of {name} were void"
        ours, theirs = multiprocessing.Pipe()
        arguments = server.port, next(addresses), name, scene, theirs
        process = multiprocessing.get_context("spawn").Process(target=run_neighbour, args=arguments)
        process.start()
        try:
            assert await asyncio.to_thread(ours.poll, 60), f"the neighbour for {name} did not start"
            figures = await one_round(seconds)
            assert process.is_alive() or not process.exitcode, f"the neighbour for {name} failed"
        finally:
            process.kill()
        return figures

    async def against_quiet(name):
        answer_ms, reconnect_ms, growth_mib = await undisturbed(partial(beside, name))
        quiet.append(await quiet_round())
        quiet_answer_ms, quiet_reconnect_ms, _ = map(min, medians(quiet[:3]), medians(quiet[-3:]))
        return answer_ms / quiet_answer_ms, reconnect_ms / quiet_reconnect_ms, growth_mib

    harms = {}
    for name in scenes:
        rounds = [await against_quiet(name) for _ in range(rounds_each)]
        answers, reconnects, growths_mib = zip(*rounds, strict=True)
        harm = harms[name] = Harm(statistics.median(answers), statistics.median(reconnects), max(growths_mib))
        remarks = "" if harm.holds else "  too much"
        if len(rounds) > 1:
            remarks += "  (" + ", ".join(f"{one[0]:.1f} and {one[1]:.1f}" for one in rounds) + ")"
        print(f"  {name:20}{harm.answer:6.1f}{harm.reconnect:11.1f}{harm.growth_mib:6.0f}{remarks}", flush=True)
    print("  (quiet at first: p99 answer {:.0f} ms, p99 reconnect {:.0f} ms)".format(*medians(quiet[:3])))
    crowd.disperse()
    return harms


def prepare(path):
    """Makes a database with the largest of everything. Returns the scene that names it all."""
    day = leaderboards.DAYS[0]
    leaderboards.filled(path, LEADERBOARD_ROWS, [day]).close()
    with contextlib.closing(SqliteDatabase(path)) as database:
        largest = archive_large_race(database, "largest", limits.SEATS)
        large = archive_large_race(database, "large", 10)
        store_largest_tournament(database)
        store_season(database, limits.SEASON_ENTRIES // limits.SEASON_TOURNAMENTS, limits.SEASON_TOURNAMENTS)
    return Scene(0, "", [], "", largest, large, day, MOVES)


def on_a_new_server(prepared, scene, names, seconds, rounds_each):
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copy(prepared, Path(folder, "child.db"))
        with contextlib.closing(SqliteDatabase(path)) as database:
            numbers = itertools.count()

            def scenes_for(name):
                """One for each round. A neighbour that comes into a race night spoils it for the next."""
                spoils = (kind := BY_REQUEST.get(name) or OTHERS.get(name)) and kind.place == "night"
                count = rounds_each + SPARE_ROUNDS if spoils else 1
                nights = [journal_large_night(database, f"n{next(numbers):03}night") for _ in range(count)]
                scenes = [scene._replace(night=night) for night in nights]
                return iter(scenes) if spoils else itertools.cycle(scenes)

            scenes = {name: scenes_for(name) for name in names}
        with ServerProcess(Path(folder), limits=True) as server, event_loop_runner() as runner:
            harms = runner.run(measure(server, scenes, seconds, rounds_each))
            errors = [line for line in server.log.read_text().splitlines() if '"level": "error"' in line]
    assert not errors, errors[:5]
    return harms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=8, help="for each round")
    parser.add_argument("kinds", nargs="*", default=[*routed_requests(), *OTHERS, *HTTP_PATHS])
    args = parser.parse_args()
    if unknown := set(args.kinds) - {*BY_REQUEST, *OTHERS, *HTTP_PATHS}:
        parser.error(f"neighbour_kinds.py does not say how to make the most of: {', '.join(unknown)}")
    make_room_for(5_000)
    print(f"  {'kind':18}{'answer':>8}{'reconnect':>11}{'MiB':>6}")
    with tempfile.TemporaryDirectory() as folder:
        prepared, harms = Path(folder, "prepared.db"), {}
        run = partial(on_a_new_server, prepared, prepare(prepared), seconds=args.seconds)
        for first in range(0, len(args.kinds), KINDS_PER_SERVER):
            harms |= run(args.kinds[first : first + KINDS_PER_SERVER], rounds_each=1)
        for name, harm in list(harms.items()):
            if not harm.holds and harm.growth_mib <= MOST_GROWTH_MIB:
                harms |= run([name], rounds_each=3)
    failed = [name for name, harm in harms.items() if not harm.holds]
    print(f"too much: {', '.join(failed)}" if failed else "every kind holds")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
