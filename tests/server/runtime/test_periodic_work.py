"""Work that recurs is done in pieces that racers hardly feel."""

import asyncio
import gc
import weakref

import pytest

from samedeal_server.net.connection_limits import ConnectionLimits
from samedeal_server.net.listener import Listener
from samedeal_server.runtime import collector
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.scheduler import PeriodicJob, Scheduler
from samedeal_server.runtime.tasks import Tasks
from tests.support.rig import FakeTime


def sweeping(time, visited, name, steps):
    def sweep(_now_ms):
        for _ in range(steps):
            time.advance(1)
            visited.append(name)
            yield

    return PeriodicJob(1, sweep)


def test_sweeps_share_a_moment_of_each_tick_and_none_begins_again_before_it_has_ended():
    time, visited, ticks = FakeTime(), [], []
    jobs = [sweeping(time, visited, "a", 3), sweeping(time, visited, "b", 2)]
    scheduler = Scheduler(jobs, StorageHealth(), time.clock(), Tasks())
    for now_ms in range(4):
        scheduler.run_due(now_ms)
        ticks.append("".join(visited))
        visited.clear()
    assert ticks == ["aa", "ab", "ba", "aa"]


def test_a_sweep_stands_still_while_storage_is_failing():
    time, visited, health = FakeTime(), [], StorageHealth()
    scheduler = Scheduler([sweeping(time, visited, "a", 4)], health, time.clock(), Tasks())
    scheduler.run_due(0)
    health.fault = "the disk is full"
    scheduler.run_due(1)
    assert visited == ["a", "a"]


def test_a_sweep_that_fails_does_not_stop_the_others(logs):
    time, visited = FakeTime(), []
    jobs = [PeriodicJob(1, lambda _: (1 // 0 for _ in "a")), sweeping(time, visited, "b", 1)]
    Scheduler(jobs, StorageHealth(), time.clock(), Tasks()).run_due(0)
    assert visited == ["b"]
    assert [entry["event"] for entry in logs] == ["a periodic job failed"]
    logs.clear()


async def test_many_connections_are_each_checked_once_a_second_in_several_turns(monkeypatch):
    checked_at, slept = {}, []

    class Socket:
        def check(self, _now_ms):
            checked_at.setdefault(self, []).append(len(slept))

    async def sleep(seconds):
        if sum(slept) > 0.999:
            raise asyncio.CancelledError
        slept.append(seconds)

    admitted = ConnectionLimits(1_000, per_address=False)
    for _ in range(450):
        admitted.add(Socket())
    with monkeypatch.context() as patch:
        patch.setattr(asyncio, "sleep", sleep)
        with pytest.raises(asyncio.CancelledError):
            await Listener(None, admitted, FakeTime().clock()).keep_checking()
    assert sorted(checked_at.values()) == [[turn] for turn in range(1, 6) for _ in range(90)]


async def test_young_garbage_is_collected_at_once_and_old_garbage_when_the_heap_has_grown(monkeypatch):
    class Circle:
        def __init__(self):
            self.itself = self

    async def collections(count):
        for _ in range(count):
            await asyncio.sleep(0)

    blocks, thresholds = [100], gc.get_threshold()
    monkeypatch.setattr(collector, "_YOUNG_EVERY_SECONDS", 0)
    monkeypatch.setattr(collector, "_YOUNG_PER_LOOK", 1)
    monkeypatch.setattr(collector.sys, "getallocatedblocks", lambda: blocks[0])
    collecting = asyncio.create_task(collector.keep_collecting())
    try:
        await collections(1)
        kept = Circle()
        young, old = weakref.ref(Circle()), weakref.ref(kept)
        await collections(2)
        del kept
        await collections(2)
        assert (young(), old() is None) == (None, False)
        blocks[0] *= 4
        await collections(2)
        assert old() is None
    finally:
        collecting.cancel()
        gc.unfreeze()
        gc.set_threshold(*thresholds)
