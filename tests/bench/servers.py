"""samedeal beside its peers, each in a process of its own, taking turns in one run.

python -m tests.bench.servers [peers] [capacity] [growth] [spectators] [--chart FILE.svg]
"""

import argparse
import asyncio
import contextlib
import gc
import multiprocessing
import statistics
from pathlib import Path
from typing import NamedTuple

from samedeal_server.cli.load_clients import Crowd, Dialect, Link, in_waves
from samedeal_server.cli.load_test import winning_scripts
from samedeal_server.cli.process import event_loop_runner, make_room_for
from tests.bench.chart import growth_chart
from tests.bench.contenders import colyseus_is_installed, running
from tests.bench.stolen_time import yield_to_everyone

ROUNDS = 3
SPECTATORS = 1000
GROWTH = (100, 1000, 10_000)


class Figures(NamedTuple):
    cpu_us: float
    p50_ms: float
    p99_ms: float
    progress: float

    def __str__(self):
        latency = f"p50 {self.p50_ms:6.1f} ms, p99 {self.p99_ms:6.1f} ms"
        return f"{self.cpu_us:5.0f} µs a move, {latency}, {self.progress:.2f} progress a move"


async def timed(server, crowd, moves_each, rate):
    gc.collect()
    before = server.cpu_us()
    tally = await crowd.play(moves_each, rate)
    assert len(tally.latencies_ms) == tally.sent, "moves went unanswered"
    cpu_us = (server.cpu_us() - before) / tally.sent
    return Figures(cpu_us, tally.percentile_ms(50), tally.percentile_ms(99), tally.progress / tally.sent)


def medians(rounds):
    return Figures(*map(statistics.median, zip(*rounds, strict=True)))


@contextlib.asynccontextmanager
async def seated(name, players, scripts, **keys):
    with running(name, **keys) as server:
        crowd = Crowd(server.dialect)
        await crowd.gather(players, scripts)
        yield server, crowd
        crowd.disperse()


async def in_turn(entries, scripts):
    """Each entry is (server, players, moves each in a round, moves a second each)."""
    async with contextlib.AsyncExitStack() as stack:
        tables = [await stack.enter_async_context(seated(name, players, scripts)) for name, players, _, _ in entries]
        pairs = list(zip(tables, entries, strict=True))
        rounds = [[await timed(*table, *entry[2:]) for table, entry in pairs] for _ in range(ROUNDS)]
    return [medians(column) for column in zip(*rounds, strict=True)]


async def peers(names, scripts, _):
    print("\n500 players, 4 moves a second each")
    found = await in_turn([(name, 500, 16, 4) for name in names], scripts)
    for name, figures in zip(names, found, strict=True):
        print(f"  {name:11} {figures}; samedeal takes {found[0].cpu_us / figures.cpu_us:.2f} of its CPU")
    print("samedeal, 1 move a second each")
    few, many = await in_turn([("samedeal", 500, 4, 1), ("samedeal", 5000, 4, 1)], scripts)
    print(
        f"    500 players {few}\n  5,000 players {many}\n  ratio {many.cpu_us / few.cpu_us:.2f} (target: 1.2 at most)"
    )


async def capacity(_names, scripts, _chart):
    print("\nsamedeal with 2,000 players, ever faster")
    async with seated("samedeal", 2000, scripts) as table:
        for rate in (1, 2, 3, 4, 5):
            figures = await timed(*table, 6 * rate, rate)
            print(f"  {2000 * rate:6,} moves a second: {figures}, {figures.cpu_us * 2000 * rate / 1e6:.0%} of a core")


async def growth(names, scripts, chart):
    print("\nGrowth, at a move every 4 seconds each")
    names = [name for name in names if name in ("samedeal", "echo", "socketio", "colyseus")]
    cpu_us = {name: [] for name in names}
    for players in GROWTH:
        for name in names:
            with running(name) as server:
                warm_up, crowd = Crowd(server.dialect), Crowd(server.dialect)
                await warm_up.gather(20, scripts)
                await warm_up.play(20, 100)
                before_kib = server.resident_kib()
                await crowd.gather(players, scripts)
                figures = await timed(server, crowd, 2, 0.25)
                kib = (server.resident_kib() - before_kib) / players
                print(f"  {players:6,} {name:9} {figures}, {kib:5.1f} KiB a player")
                cpu_us[name].append(figures.cpu_us)
                crowd.disperse()
    if chart:
        Path(chart).write_text(growth_chart(GROWTH, cpu_us))
    with running("samedeal") as server:
        await idle(server, 200)
        before_kib = server.resident_kib()
        await idle(server, 2000)
        print(f"  an idle connection: {(server.resident_kib() - before_kib) / 2000:.1f} KiB (target: 6 at most)")


async def idle(server, count):
    await in_waves([server.dialect.greet] * count)


@contextlib.asynccontextmanager
async def watched_race(server, crowd, script):
    """Adds a race of two to the crowd, and yields a count of the deliveries to its spectators.

    They are in a process of their own, or the racers' answers would wait here while their messages are read.
    """
    race, racers = await server.dialect.race(script, 2)
    crowd.add(racers, script)
    context = multiprocessing.get_context("spawn")
    deliveries, are_in = context.RawValue("q"), context.Event()
    process = context.Process(target=watch, args=(server.dialect.url, race, deliveries, are_in))
    process.start()
    try:
        assert await asyncio.to_thread(are_in.wait, 60), "the spectators did not get in"
        await asyncio.sleep(0.5)
        yield deliveries
    finally:
        process.kill()


def watch(url, race, deliveries, are_in):
    def count(_message):
        deliveries.value += 1

    async def come_in():
        link = await (Dialect(url).greet() if race else Link.open(url))
        if race:
            await Dialect(url).ask(link, "view", type="watch", race=race)
        link.on_message = count

    yield_to_everyone()
    with event_loop_runner() as runner:
        runner.run(in_waves([come_in] * SPECTATORS))
        are_in.set()
        runner.run(asyncio.Event().wait())


async def spectators(_names, scripts, _chart):
    print(f"\n{SPECTATORS:,} spectators of two racers who make 2 moves a second each")
    async with contextlib.AsyncExitStack() as stack:
        stages = []
        for name in ("samedeal", "broadcast"):
            table = await stack.enter_async_context(seated(name, 0, scripts))
            stages.append((*table, await stack.enter_async_context(watched_race(*table, scripts[0]))))
        costs = [[], []]
        for _ in range(ROUNDS):
            for (server, crowd, deliveries), cost in zip(stages, costs, strict=True):
                deliveries.value = 0
                before = server.cpu_us()
                moves = (await crowd.play(8, 2)).sent
                assert deliveries.value >= 1.9 * moves * SPECTATORS, "moves or progress went undelivered"
                cost.append((server.cpu_us() - before) / deliveries.value)
    our_us, their_us = map(statistics.median, costs)
    print(f"  a delivery: {our_us:.1f} µs, by broadcast() {their_us:.1f} µs")
    print(f"  ratio {our_us / their_us:.2f} (target: 0.25 at most)")

    async with (
        seated("samedeal", 200, scripts) as quiet,
        seated("samedeal", 198, scripts, pool=10_000) as busy,
        watched_race(*busy, scripts[0]),
    ):
        rounds = [[await timed(*table, 8, 2) for table in (quiet, busy)] for _ in range(ROUNDS)]
    alone, watched = (medians(column).p99_ms for column in zip(*rounds, strict=True))
    print(f"  p99 of 200 racers: {alone:.1f} ms; {watched:.1f} ms with those spectators and the pool refilling")
    print(f"  ratio {watched / alone:.2f} (target: 3 at most)")


def main():
    parts = {part.__name__: part for part in (peers, capacity, growth, spectators)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--chart", metavar="FILE.svg")
    args = parser.parse_args()
    names = ["samedeal", "0.1 clients", "0.1", "echo", "socketio"]
    if colyseus_is_installed():
        names += "colyseus 50", "colyseus"
    else:
        print("Skipping Colyseus: it needs Node 22, and `npm install` in tests/bench/colyseus.")
    make_room_for(max(GROWTH) + 1000)
    scripts = winning_scripts(per_game=4)
    gc.disable()  # A pause here would be charged to the server as latency.
    for part in args.parts or parts:
        with event_loop_runner() as runner:
            runner.run(parts[part](names, scripts, args.chart))


if __name__ == "__main__":
    main()
