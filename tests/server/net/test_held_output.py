import pytest

from samedeal_client import connect
from samedeal_protocol import limits
from samedeal_server.net.held_output import HeldOutput
from tests.support.games import JOSEPHINE
from tests.support.rig import FakeTime
from tests.support.serving import eventually


class Socket:
    def __init__(self):
        self.writes = []
        self.write = self.writes.append


def test_news_waits_for_an_answer_or_for_its_time_and_keeps_its_place():
    time, quiet, busy = FakeTime(), Socket(), Socket()
    held = HeldOutput(time.clock())
    for news in (b"a", b"b"):
        for socket in (quiet, busy):
            held.write(socket, news, can_wait=True)
        time.advance(limits.BATCHING_MS // 2 - 1)
        held.write_due()
    held.write(busy, b"c", can_wait=False)
    held.write(busy, b"d", can_wait=True)
    assert (quiet.writes, busy.writes) == ([], [b"abc"])
    time.advance(2)
    held.write_due()
    assert (quiet.writes, busy.writes) == ([b"ab"], [b"abc"])


def test_much_news_does_not_wait():
    socket, held = Socket(), HeldOutput(FakeTime().clock())
    for _ in range(5):
        held.write(socket, bytes(1_000), can_wait=True)
    assert socket.writes == [bytes(5_000)]


@pytest.mark.parametrize("batching", [True, False])
async def test_only_a_client_that_allows_it_waits_for_a_rivals_progress(live, batching):
    async with connect(live.address, "Mover") as mover, connect(live.address, "Rival", batching=batching) as rival:
        await rival.join((await mover.create(JOSEPHINE, countdown=0)).code)
        for client in (mover, rival):
            await client.ready()
        await live.advance(1_000)
        await mover.until(lambda: mover.board)
        mover.move("d")
        await mover.until(lambda: mover.progress[mover.me.player].moves)
        await eventually(lambda: bool(live.app._held_output._held) == batching)
        if batching:
            assert rival.progress[mover.me.player].moves == 0
            await live.advance(limits.BATCHING_MS)
        await rival.until(lambda: rival.progress[mover.me.player].moves)


async def test_a_crowd_that_falls_due_at_once_is_written_to_in_slices():
    time, crowd = FakeTime(), [Socket() for _ in range(1_000)]
    held = HeldOutput(time.clock())
    for socket in crowd:
        held.write(socket, b"a", can_wait=True)
    time.advance(limits.BATCHING_MS)
    held.write_due()
    assert 0 < sum(len(socket.writes) for socket in crowd) <= 100
    await eventually(lambda: all(socket.writes == [b"a"] for socket in crowd))
