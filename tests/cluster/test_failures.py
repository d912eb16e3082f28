"""Real processes, killed and frozen. Leases and countdowns run on real time here, so each test takes some seconds."""

import asyncio
import signal

from samedeal_client import Link
from samedeal_protocol import messages
from tests.support.games import winning_line
from tests.support.serving import eventually, http

LINE = winning_line()


async def play(client, first, last):
    for move in LINE[first:last]:
        client.move(move)
    await client.until(lambda: client.board.n == last)


async def finish_with(cluster, moves, *clients):
    await asyncio.gather(*(client.stop() for client in clients))
    results = [await client.result() for client in clients]
    replay = await clients[0].replay(results[0].race)
    assert [run.moves for run in replay.record.players] == [LINE[:moves]] * 2
    assert results[0] == results[1]
    assert cluster.sql("SELECT count(*) FROM results") == [(2,)]


async def test_a_killed_owners_race_goes_on_elsewhere_with_its_clock_where_it_was(cluster):
    near, far = await cluster.race()
    await asyncio.gather(play(near, 0, 10), play(far, 0, 10))
    ms_left = far.ms_left
    for move in LINE[10:20]:
        far.move(move)
    cluster.one.kill()
    await far.until(lambda: far.race.resuming)
    assert ms_left - far.race.ms_left < 3000, "the five seconds of the lease were charged to the players"
    moved = await cluster.player(cluster.two, token=near.me.token)
    await moved.join(moved.me.race)
    await moved.until(lambda: moved.board)
    await asyncio.gather(play(moved, 10, 30), play(far, 20, 20 + 10))
    await finish_with(cluster, 30, moved, far)


async def test_an_owner_that_was_frozen_cannot_write_when_it_wakes(cluster):
    near, far = await cluster.race()
    await play(near, 0, 5)
    cluster.one.process.send_signal(signal.SIGSTOP)
    for move in LINE[5:10]:
        near.move(move)  # These wait in the frozen node's socket.
    await far.until(lambda: far.race.resuming)
    cluster.one.process.send_signal(signal.SIGCONT)
    await asyncio.gather(play(near, 10, 15), play(far, 0, 15))
    await finish_with(cluster, 15, near, far)
    assert cluster.one.log.read_text().count("joined the cluster") == 2
    assert (await http(cluster.one.port, "/healthz"))[0] == 200


async def test_a_draining_node_hands_over_before_it_exits_so_a_rolling_upgrade_ends_no_race(cluster):
    near, far = await cluster.race()
    for node, first in ((cluster.one, 0), (cluster.two, 10)):
        await asyncio.gather(play(near, first, first + 10), play(far, first, first + 10))
        node.process.terminate()
        assert await asyncio.to_thread(node.process.wait) == 0
        assert cluster.sql("SELECT count(*) FROM nodes") == [(1,)]
        node.kill()
        await asyncio.to_thread(node.start)
    await asyncio.gather(play(near, 20, 25), play(far, 20, 25))
    await finish_with(cluster, 25, near, far)


async def test_losing_redis_holds_the_race_and_delays_messages_but_loses_no_move(cluster):
    near, far = await cluster.race()
    events = far.events()
    cluster.redis.stop()
    playing = asyncio.create_task(play(far, 0, 10))
    await near.until(lambda: near.race.resuming)
    assert far.board.n == 0
    cluster.redis.start()
    await asyncio.gather(playing, play(near, 0, 10))
    await finish_with(cluster, 10, near, far)
    async for event in events:
        assert event is not Link.RECONNECTING
        if isinstance(event, messages.Result):
            break


async def test_a_restart_of_postgresql_loses_nothing_and_costs_no_node_its_lease(cluster):
    near, far = await cluster.race()
    playing = asyncio.gather(play(near, 0, 40), play(far, 0, 40))
    await far.until(lambda: far.board.n >= 3)
    cluster.postgres.stop()
    try:
        for node in (cluster.one, cluster.two):

            async def says_so(node=node):
                return (await http(node.port, "/healthz"))[0] == 503

            await eventually(says_so)
    finally:
        cluster.postgres.start()
    await playing
    await near.until(lambda: near.race.state == "running")
    await finish_with(cluster, 40, near, far)
    assert cluster.sql("SELECT id FROM nodes ORDER BY id") == [(1,), (2,)]


async def test_a_node_cut_off_from_the_database_sends_its_players_away_before_its_races_go_on(cluster):
    near, far = await cluster.race()
    cluster.sql(f"ALTER ROLE {cluster.role} NOLOGIN")
    cluster.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = %s", cluster.role)
    await near.until(lambda: near.link is Link.RECONNECTING)
    moved = await cluster.player(cluster.two, token=near.me.token)
    assert (await moved.join(moved.me.race)).resuming
    await moved.until(lambda: moved.board)
    await asyncio.gather(play(moved, 0, 5), play(far, 0, 5))
    await finish_with(cluster, 5, moved, far)
