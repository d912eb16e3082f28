"""What a move, a race and a takeover cost a cluster, beside one server on SQLite.

python -m tests.bench.cluster [moves] [races] [takeover] [largest]
"""

import asyncio
import contextlib
import gc
import itertools
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import msgpack
import psycopg

from samedeal_protocol import limits
from samedeal_protocol.codec import Encoding
from samedeal_server.cli.load_clients import Crowd, Dialect, Link, Measurements, in_waves
from samedeal_server.cli.load_test import winning_scripts
from samedeal_server.cli.process import event_loop_runner, make_room_for
from samedeal_server.store.postgres import PostgresDatabase
from tests.bench.contenders import cpu_us_of
from tests.support.orphans import leave_orphan, offer_orphans
from tests.support.releases import old_environment
from tests.support.services import Postgres, Redis
from tests.support.serving import ServerProcess

ROUNDS = 9
PLAYERS, MOVES_PER_SECOND_EACH = 2000, 1
RACES = 200
ORPHANS, ORPHAN_MOVES = 3000, 100
BYSTANDERS = 200


class Balanced(Dialect):
    """Opens connections at these nodes in turn."""

    def __init__(self, *nodes):
        self._urls = itertools.cycle([f"ws://{node.address}/ws" for node in nodes])

    async def greet(self):
        link = await Link.open(next(self._urls), Encoding.MSGPACK.value)
        await self.ask(link, "welcome", type="hello", name="Bench", features=self.features)
        return link


class Site:
    """Two nodes with their PostgreSQL and Redis, or one server on SQLite."""

    def __init__(self, stack, *, clustered, environment=None):
        server = partial(
            ServerProcess, Path(stack.enter_context(tempfile.TemporaryDirectory())), environment=environment
        )
        self._postgres = self._redis = None
        servers = [server()]
        if clustered:
            self._postgres, self._redis = stack.enter_context(Postgres(syncs=True)), stack.enter_context(Redis())
            self.url = self._postgres.new_database()
            servers = [server("--redis", self._redis.url, db=self.url, name=name) for name in "ab"]
        self.nodes = [*map(stack.enter_context, servers)]

    def stock(self, deals):
        """Gives each node this many, so that neither has to search. A batch goes to whichever looks first."""
        rows = "SELECT md5(random()::text) || md5(n::text), 'josephine', 'easy' FROM generate_series(1, 40) n"
        while len(self.sql(f"SELECT node FROM pool GROUP BY node HAVING count(node) >= {deals}")) < len(self.nodes):
            self.sql(f"INSERT INTO pool {rows} RETURNING 1")
            time.sleep(0.3)

    def sql(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            return connection.execute(statement).fetchall()

    async def cpu_us_of(self, work):
        """What the nodes, PostgreSQL and Redis spend on it."""
        before = self._cpu_us()
        outcome = await work
        return [now - then for now, then in zip(self._cpu_us(), before, strict=True)], outcome

    def _cpu_us(self):
        pids = [[node.process.pid for node in self.nodes]]
        pids += [self._postgres.pids(), [self._redis.pid]] if self._postgres else [[], []]
        return [sum(map(cpu_us_of, group)) for group in pids]


async def seat(crowd, scripts, players, *ways):
    """Each way is the nodes of a race's two players; the first owns it."""

    async def pair(nodes, script):
        crowd.add(await Balanced(*nodes).seat(script), script)

    races = zip(itertools.cycle(ways), itertools.cycle(scripts))
    await in_waves([partial(pair, *race) for race in itertools.islice(races, players // 2)])


async def moves(stack, scripts):
    print(f"{PLAYERS:,} players, {MOVES_PER_SECOND_EACH} move a second each, on one owner; CPU in µs a move")
    alone, cluster = Site(stack, clustered=False), Site(stack, clustered=True)
    (only,), (one, two) = alone.nodes, cluster.nodes
    cases = {
        "SQLite": (alone, (only, only), Crowd(Balanced())),
        "cluster, none relayed": (cluster, (one, one), Crowd(Balanced())),
        "cluster, half relayed": (cluster, (one, two), Crowd(Balanced())),
    }
    for _, way, crowd in cases.values():
        await seat(crowd, scripts, PLAYERS, way)
    rounds = {name: [] for name in cases}
    for _, (name, (site, _, crowd)) in itertools.product(range(ROUNDS), cases.items()):
        spent, tally = await site.cpu_us_of(crowd.play(5, MOVES_PER_SECOND_EACH))
        assert len(tally.latencies_ms) == tally.sent, "moves went unanswered"
        rounds[name].append([*(us / tally.sent for us in spent), tally.percentile_ms(50), tally.percentile_ms(99)])
    for name, found in rounds.items():
        nodes, postgres, redis, p50, p99 = map(statistics.median, zip(*found, strict=True))
        print(f"  {name:22} nodes {nodes:4.0f}, PostgreSQL {postgres:3.0f}, Redis {redis:3.0f};", end=" ")
        print(f"p50 {p50:.1f} ms, p99 {p99:.1f} ms")
    # Each round is compared with its neighbour, since the machine's speed drifts.
    ratios = sorted(relayed[0] / near[0] for _, near, relayed in zip(*rounds.values(), strict=True))
    print(f"  half relayed against none: {statistics.median(ratios):.2f} (target: 1.3 at most);", end=" ")
    print(f"from {ratios[0]:.2f} to {ratios[-1]:.2f}")


async def races(stack, _scripts):
    print(f"{RACES} quick matches, from two new players' hellos to the rated result; CPU in ms a race")
    site = Site(stack, clustered=True)
    site.stock(RACES)
    dialect = Balanced(*site.nodes)
    dealt = "SELECT count(*) FROM pool GROUP BY node ORDER BY node"
    stocked = site.sql(dealt)

    async def seek(delay_seconds):
        await asyncio.sleep(delay_seconds)
        link = await dialect.greet()
        await dialect.ask(link, "view", type="match", game="josephine")
        link.send(dialect.move(1, "d"))
        link.send(msgpack.packb({"type": "stop"}))
        await dialect.ask(link, "result")
        link.transport.close()

    spent, _ = await site.cpu_us_of(asyncio.gather(*(seek(player / 40) for player in range(2 * RACES))))
    assert site.sql("SELECT count(*) FROM results WHERE ranked") == [(2 * RACES,)]
    print("  nodes {:.1f}, PostgreSQL {:.1f}, Redis {:.2f}".format(*(us / RACES / 1000 for us in spent)))
    hosted = [before - left for (before,), (left,) in zip(stocked, site.sql(dealt), strict=True)]
    print(f"  the busier node had {max(hosted) / sum(hosted):.0%} of them (target: 60% at most)")


async def takeover(_stack, scripts):
    print(f"A node is killed with {ORPHANS:,} players, each {ORPHAN_MOVES} moves in; seconds beyond its lease")
    ours, theirs = [await seconds_to_resume(scripts, environment) for environment in (None, old_environment())]
    print(f"  until all go on elsewhere: {ours:.2f}, in 0.1 {theirs:.2f}; ratio {ours / theirs:.2f} (target: 0.5)")


async def seconds_to_resume(scripts, environment):
    with contextlib.ExitStack() as stack:
        site, crowd = Site(stack, clustered=True, environment=environment), Crowd(Balanced())
        doomed = site.nodes[0]
        await seat(crowd, scripts, ORPHANS, (doomed, doomed))
        await crowd.play(ORPHAN_MOVES, 2)
        ((owner, rooms),) = site.sql("SELECT node, count(*) FROM leases GROUP BY node")
        doomed.kill()
        ((expires,),) = site.sql(f"SELECT expires FROM nodes WHERE id = {owner}")
        with psycopg.connect(site.url, autocommit=True) as connection:
            resumed = f"SELECT count(*), clock_timestamp() FROM leases WHERE node <> {owner} AND stopped_ms IS NULL"
            while (found := connection.execute(resumed).fetchone())[0] < rooms:
                await asyncio.sleep(0.05)
        return (found[1] - expires).total_seconds()


async def largest(stack, scripts):
    print(
        f"A node with {BYSTANDERS} players adopts three races of {limits.SEATS} runs of {limits.MOVES_PER_RUN:,} moves"
    )
    site, crowd = Site(stack, clustered=True), Crowd(Balanced())
    site.nodes.pop().kill()
    database = stack.enter_context(contextlib.closing(PostgresDatabase(site.url)))
    orphans = [leave_orphan(database, letter, limits.SEATS, limits.MOVES_PER_RUN - 1) for letter in "abc"]
    await seat(crowd, scripts, BYSTANDERS, site.nodes * 2)
    members, quiet, busy = site.sql("SELECT min(id) FROM nodes"), await crowd.play(10, 2), Measurements()
    offer_orphans(database, *orphans)
    offered_at = time.perf_counter()
    while site.sql("SELECT 1 FROM leases WHERE stopped_ms IS NOT NULL"):
        busy.latencies_ms += (await crowd.play(2, 2)).latencies_ms
    assert site.sql("SELECT id FROM nodes") == members, "the adopter lost its lease"
    print(f"  all three go on after {time.perf_counter() - offered_at:.0f} s")
    for name, answers in (("before", quiet), ("meanwhile", busy)):
        p50, p99, worst = answers.percentile_ms(50), answers.percentile_ms(99), max(answers.latencies_ms)
        print(f"  the others' moves {name}: p50 {p50:.1f} ms, p99 {p99:.1f} ms, slowest {worst:.0f} ms")


def main():
    make_room_for(ORPHANS + 3 * PLAYERS)
    scripts = winning_scripts(per_game=4)
    gc.disable()  # A pause here would be charged to the server as latency.
    parts = {part.__name__: part for part in (moves, races, takeover, largest)}
    for name in sys.argv[1:] or parts:
        with contextlib.ExitStack() as stack, event_loop_runner() as runner:
            runner.run(parts[name](stack, scripts))


if __name__ == "__main__":
    main()
