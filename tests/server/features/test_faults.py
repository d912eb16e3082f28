import asyncio
import sqlite3

import pytest

from samedeal_protocol import limits, messages
from samedeal_server.engine.position import Position
from samedeal_server.runtime import group_commit
from samedeal_server.store import archive, schema
from tests.support.games import JOSEPHINE, line_to, winning_line
from tests.support.rig import Wire, on_both_databases

pytestmark = on_both_databases


def take_errors(logs):
    errors = [entry["event"] for entry in logs if entry["log_level"] == "error"]
    logs.clear()
    return errors


def rows(rig, table):
    return len(rig.storage.database.read(lambda db: db.execute(table.select()).all()))


async def test_nobody_hears_of_a_move_before_it_is_committed(rig):
    a, b = await rig.race()
    fan = Wire(rig)
    await fan.do("watch", race=a.race.code)
    heard = [len(wire.heard) for wire in (a, b, fan)]
    a.send("move", n=1, move="d")
    fan.send("watch", race=a.race.code)
    rig.app.tick()
    assert [len(wire.heard) for wire in (a, b, fan)] == heard
    await rig.restart()
    back = await rig.again(a, a.race.race)
    await rig.advance(limits.RESUME_COUNTDOWN_MS)
    assert back.board.n == 0


async def test_a_race_resumes_with_a_countdown_and_the_time_down_is_charged_to_no_one(rig):
    a, b = await rig.race(seconds=100)
    await a.play(*line_to(2))
    await rig.advance(10_000)
    await rig.restart(down_ms=3_600_000)
    await rig.restart(down_ms=5000)
    quick = await rig.again(a, a.race.race)
    assert (quick.race.state, quick.race.resuming, quick.board) == ("countdown", True, None)
    assert await quick.refusal("move", n=a.board.n + 1, move="d") == "not-playing"
    await rig.advance(limits.RESUME_COUNTDOWN_MS - 1000)
    slow = await rig.again(b, b.race.race)
    await rig.advance(1000)
    assert [wire.last(messages.View).ms_left for wire in (quick, slow)] == [90_000] * 2
    assert quick.board == a.board


async def test_a_lobby_survives_a_crash(rig):
    a, b = await rig.lobby()
    await a.do("ready")
    await rig.restart()
    a, b = await rig.again(a, a.race.code), await rig.again(b, a.race.code)
    await b.do("ready")
    assert (a.race.host, a.race.state) == (a.id, "running")


async def test_while_nothing_can_be_saved_nothing_is_acknowledged_and_no_time_passes(rig, logs):
    a, b = await rig.race(seconds=10)
    await rig.advance(4000)
    rig.storage.failing = True
    assert [type(message) for message in await a.ask("move", n=1, move="d")] == [messages.Notice]
    assert await b.refusal("move", n=1, move="d") == "unavailable"
    await rig.advance(60_000)
    rig.storage.failing = False
    await rig.settle()
    assert (a.board.n, a.race.state, a.last(messages.Notice).about) == (1, "countdown", "clear")
    await rig.advance(limits.RESUME_COUNTDOWN_MS)
    assert b.last(messages.View).ms_left == 6000
    await b.play("d")
    assert take_errors(logs) == ["storage has failed; races are paused"] * 2  # At once, and after a minute.


async def test_a_bug_ends_one_race_unranked_and_leaves_the_others_alone(rig, logs, monkeypatch):
    rig.set_daily()
    a, (other, _) = await rig.player(), await rig.race()
    await a.do("daily", game=JOSEPHINE)
    await a.play(*line_to(1))
    race = a.race.race
    with monkeypatch.context() as patch:
        patch.setattr(Position, "play", lambda *_: 1 / 0)
        assert await a.refusal("move", n=a.board.n + 1, move="d") == "server-error"
    assert take_errors(logs) == ["a bug ended a race"]
    await other.play("d")
    await a.do("join", race=race)
    assert [(row.score, row.ended) for row in a.result.standings] == [(1, "error")]
    await a.do("leaderboard", board="daily", game=JOSEPHINE)
    assert not a.last(messages.Leaderboard).rows


async def test_a_full_disk_that_the_driver_itself_reports_inside_a_change_is_no_bug(rig, logs):
    tries = []

    def change(_):
        tries.append(None)
        if len(tries) == 1:
            raise sqlite3.OperationalError("database or disk is full")

    rig.app.db.write(change)
    assert [await rig.app.commits.flush() for _ in range(2)] == [False, True]
    assert len(tries) == 2
    assert take_errors(logs) == ["storage has failed; races are paused"]


async def test_a_result_that_a_bug_kept_from_the_archive_is_stored_at_the_next_start(rig, logs, monkeypatch):
    (a,), (other, _) = await rig.race(1), await rig.race()
    with monkeypatch.context() as patch:
        patch.setattr(archive, "finish", lambda *_, **__: 1 / 0)
        await a.do("stop")
    await other.play("d")
    assert take_errors(logs) == ["a change could not be stored"]
    await rig.restart()
    assert (await rig.record(a.race.race)).race == a.race.race


async def test_a_journal_that_cannot_be_read_holds_up_no_other_race(rig, logs):
    (broken,), (a,) = await rig.race(1), await rig.race(1)
    spoil = schema.journal.update().filter_by(race=broken.race.race).values(events=b"\xc1")
    rig.storage.database.write(lambda db: db.execute(spoil))
    await rig.restart()
    assert [room.race.id for room in rig.app.rooms] == [a.race.race]
    assert take_errors(logs) == ["damaged rows were set aside; see `samedeal-server check`"]


@pytest.mark.parametrize("secret", ["token", "seed"])
async def test_logs_hold_no_secret(rig, logs, secret):
    (a,) = await rig.race(1)
    await a.do("stop")
    assert logs
    assert (a.token if secret == "token" else a.result.seed) not in repr(logs) + repr(next(iter(rig.app.rooms)).history)


async def test_a_commit_that_stalls_across_the_deadline_does_not_end_the_race(rig, logs, monkeypatch):
    a, _ = await rig.race(seconds=10)
    await rig.advance(8500)
    write, unblocked = rig.storage.write, asyncio.Event()

    async def stalled(change):
        await unblocked.wait()
        return await write(change)

    monkeypatch.setattr(rig.storage, "write", stalled)
    a.send("move", n=1, move="d")
    flushing = asyncio.create_task(rig.app.commits.flush())
    await asyncio.sleep(0)
    for _ in range(10):
        rig.time.advance(500)
        rig.app.tick()
    unblocked.set()
    await flushing
    await rig.settle()
    assert (a.race.state, a.race.ms_left) == ("countdown", 1500)
    assert take_errors(logs) == ["storage has failed; races are paused"]


@pytest.mark.parametrize("fault", ["crash", "failed commit"])
async def test_no_move_is_lost_or_doubled_wherever_a_fault_cuts_a_filing_short(rig, logs, monkeypatch, fault):
    monkeypatch.setattr(group_commit, "_COMMITS_PER_COMPACTION", 2)
    monkeypatch.setattr(group_commit, "_ROWS_COMPACTED_PER_COMMIT", 2)
    wires, (quitter,) = [(await rig.race(1))[0] for _ in range(3)], await rig.race(1)
    await quitter.play("d")
    await quitter.do("stop")

    async def come_back():
        await rig.restart()
        backs = [await rig.again(wire, wire.race.race) for wire in wires]
        await rig.advance(limits.RESUME_COUNTDOWN_MS)
        assert [back.board for back in backs] == [wire.board for wire in wires]
        return backs

    for commits in range(1, 15):
        for turn in range(commits):
            wire = wires[turn % 3]
            rig.storage.failing = fault == "failed commit" and turn == commits - 1
            await wire.ask("move", n=wire.board.n + 1, move=winning_line()[wire.board.n])
        rig.storage.failing = False
        for _ in range(0 if fault == "crash" else 20):
            rig.app.commits.heartbeat()
            await rig.settle()
        wires = await come_back()
    assert sum(wire.board.n for wire in wires) == sum(range(15))
    assert set(take_errors(logs)) <= {"storage has failed; races are paused"}
    for wire in wires:
        await wire.do("stop")
    for _ in range(20):
        rig.app.commits.heartbeat()
        await rig.settle()
    assert (rows(rig, schema.journal), rows(rig, schema.journal_tail)) == (0, 0)


async def test_a_commit_writes_one_row_however_many_races_moved(rig):
    wires = [(await rig.race(1))[0] for _ in range(5)]
    before = rows(rig, schema.journal) + rows(rig, schema.journal_tail)
    for wire in wires:
        wire.send("move", n=1, move="d")
    await rig.settle()
    assert [wire.board.n for wire in wires] == [1] * 5
    assert rows(rig, schema.journal) + rows(rig, schema.journal_tail) == before + 1
