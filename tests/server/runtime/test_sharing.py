import asyncio

import pytest

from samedeal_protocol import limits
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.api.admission import Admission
from samedeal_server.api.route import Cost
from samedeal_server.net.connection_limits import ConnectionLimits
from samedeal_server.runtime.fair_queue import FairQueue
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.sessions import Sponsor
from samedeal_server.runtime.shared_work import SharedWork
from samedeal_server.runtime.tasks import Tasks
from tests.support.rig import FakeTime

HOG, HOUSEMATE, STRANGER = Sponsor("here", "hog"), Sponsor("here", "housemate"), Sponsor("there")


async def queued(queue, askers, served):
    async def take_turn(asker):
        async with queue.turn(asker):
            served.append(asker)

    await queue.acquire(HOG)
    tasks = [asyncio.create_task(take_turn(asker)) for asker in askers]
    await asyncio.sleep(0)
    return tasks


async def test_turns_go_round_addresses_and_then_round_their_players():
    queue, served = FairQueue("jobs"), []
    tasks = await queued(queue, [HOG] * 3 + [HOUSEMATE, STRANGER, STRANGER], served)
    queue.release()
    await asyncio.gather(*tasks)
    assert served == [HOG, STRANGER, HOUSEMATE, STRANGER, HOG, HOG]


async def test_only_the_player_with_too_much_waiting_is_refused():
    queue, served = FairQueue("jobs", most_waiting=2), []
    tasks = await queued(queue, [HOG, HOG, HOUSEMATE], served)
    with pytest.raises(Refused, match="2 jobs waiting"):
        await queue.acquire(HOG)
    queue.release()
    await asyncio.gather(*tasks)
    assert served == [HOG, HOUSEMATE, HOG]


@pytest.mark.parametrize("already_chosen", [False, True])
async def test_an_asker_who_goes_away_does_not_keep_the_turn(already_chosen):
    queue, served = FairQueue("jobs"), []
    gone, patient = await queued(queue, [HOG, STRANGER], served)
    for step in (queue.release, gone.cancel) if already_chosen else (gone.cancel, queue.release):
        step()
    await patient
    assert served == [STRANGER]


async def test_shared_work_runs_once_and_stops_when_its_last_waiter_goes():
    tasks, started = Tasks(), []
    shared = SharedWork(tasks)

    async def work():
        started.append(asyncio.current_task())
        await asyncio.Event().wait()

    waiters = [asyncio.create_task(shared.result("key", work)) for _ in range(3)]
    while not started:
        await asyncio.sleep(0)
    for waiter in waiters:
        assert not started[0].cancelling()
        waiter.cancel()
        await asyncio.wait([waiter])
    await asyncio.wait(started)
    assert [task.cancelled() for task in started] == [True]


class Socket:
    def __init__(self, admitted, address, unread):
        self.unread, self.is_aborted = unread, False
        admitted.add(self)
        admitted.count(self, address)
        admitted.note_unread(self, unread)

    def unread_bytes(self):
        return self.unread

    def abort(self):
        self.is_aborted = True


def test_when_all_outboxes_are_full_the_address_that_holds_most_loses_connections(monkeypatch):
    monkeypatch.setattr(limits, "ALL_OUTBOXES_BYTES", 1_000)
    admitted = ConnectionLimits(100, per_address=True)
    caught_up, slow = Socket(admitted, "slow", 600), Socket(admitted, "slow", 300)
    caught_up.unread = 0
    hoarders = [Socket(admitted, "hoarder", 100) for _ in range(8)]
    assert (caught_up.is_aborted, slow.is_aborted) == (False, False)
    assert sum(socket.is_aborted for socket in hoarders) == 4


async def test_shared_work_that_its_first_asker_cannot_pay_for_is_still_done_for_the_next():
    shared = SharedWork(Tasks())

    async def over_the_limit():
        raise Refused(ErrorCode.TOO_MANY, "too many replays from your address")

    async def work():
        return "replay"

    hog, stranger = [asyncio.create_task(shared.result("key", each)) for each in (over_the_limit, work)]
    assert await stranger == "replay"
    with pytest.raises(Refused):
        await hog


async def test_shared_work_that_has_only_just_finished_is_not_done_again():
    shared, runs = SharedWork(Tasks()), []

    async def work():
        runs.append(asyncio.current_task())

    first = asyncio.create_task(shared.result("key", work))
    while not runs:
        await asyncio.sleep(0)
    await shared.result("key", work)
    await first
    assert len(runs) == 1


async def test_handlers_that_waited_for_one_thing_go_on_a_turn_at_a_time(rig, monkeypatch):
    time, loaded, done, rests = FakeTime(), asyncio.Event(), [], []
    admission = Admission(RateLimits(time.clock(), enabled=True), rig.app.commits, time.clock())
    monkeypatch.setattr(asyncio.get_running_loop(), "call_later", lambda *rest: rests.append(rest))

    async def handler(name):
        try:
            await loaded.wait()
            time.advance(5)
            return name
        finally:
            done.append(name)

    async def in_turns(name):
        return await admission.in_turns(HOG, handler(name))

    first, gone, last = [asyncio.create_task(in_turns(name)) for name in ("first", "gone", "last")]
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    loaded.set()
    assert (await first, done) == ("first", ["first"])
    gone.cancel()
    await asyncio.wait([gone])
    assert (gone.cancelled(), done) == (True, ["first", "gone"])
    ((rest_seconds, end_rest),) = rests
    end_rest()
    assert (rest_seconds, await last) == (0.015, "last")


@pytest.mark.parametrize(("next_askers", "rest_seconds"), [([HOUSEMATE], 0.07), ([HOUSEMATE, STRANGER], 0.03)])
async def test_an_address_that_alone_keeps_the_queue_busy_rests_longer(rig, monkeypatch, next_askers, rest_seconds):
    time, rests = FakeTime(), []
    admission = Admission(RateLimits(time.clock(), enabled=True), rig.app.commits, time.clock())
    monkeypatch.setattr(asyncio.get_running_loop(), "call_later", lambda seconds, _: rests.append(seconds))

    async def wait_for_a_turn(asker):
        async with admission.turn(asker, Cost(1)):
            pass

    async with admission.turn(HOG, Cost(1)):
        waiting = [asyncio.create_task(wait_for_a_turn(asker)) for asker in next_askers]
        await asyncio.sleep(0)
        time.advance(10)
    for task in waiting:
        task.cancel()
    assert rests == [rest_seconds]
