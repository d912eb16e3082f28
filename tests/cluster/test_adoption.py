import itertools
from functools import partial

import pytest

from samedeal_protocol import limits, messages, requests
from samedeal_server.cluster.adoption import EVENTS_PER_SLICE
from samedeal_server.cluster.ownership import series_key
from samedeal_server.race import events
from samedeal_server.race.state import RaceState
from samedeal_server.store import journal, leases, schema, tail
from samedeal_server.store.database import StorageFault
from tests.support.games import JOSEPHINE
from tests.support.orphans import leave_orphan, offer_orphans


@pytest.fixture
def adopter(virtual):
    virtual.machines.pop().kill()
    return virtual.machines[0]


def test_the_largest_race_is_adopted_in_slices_while_the_lease_and_other_players_go_on(virtual, adopter, monkeypatch):
    racer = adopter.player().do(requests.Create, JOSEPHINE, seats=1, countdown=0, seconds=3600).do(requests.Ready)
    number, most_moves = adopter.number, limits.MOVES_PER_RUN - 1
    large = leave_orphan(virtual.database, "a", limits.SEATS, most_moves)
    small = leave_orphan(virtual.database, "b", 2, 10)
    replayed_at_ms, note = [], RaceState.note
    monkeypatch.setattr(RaceState, "note", lambda *args: (replayed_at_ms.append(virtual.now_ms), note(*args)))
    offer_orphans(virtual.database, large, small)
    virtual.run_until(lambda: adopter.app.rooms.get(small))
    watching = adopter.player().begin(requests.Watch, large)

    virtual.run_for(limits.LEASE_MS + 1_000, step_ms=10)
    began_ms = virtual.now_ms
    back = adopter.player(racer.state.welcome.token).do(requests.Join, racer.state.race.race)
    back.send(requests.Move(1, "d"))
    virtual.run_until(lambda: back.state.board.n == 1, step_ms=5)
    assert virtual.now_ms - began_ms < 50
    assert not adopter.app.rooms.get(large)
    assert not watching(), "whoever asks for the race meanwhile is not told that it is missing"

    room = virtual.run_until(lambda: adopter.app.rooms.get(large), step_ms=5)
    assert {run.n for run in room.race.runs} == {most_moves}
    assert isinstance(virtual.run_until(watching), messages.Done)
    assert adopter.number == number
    assert all(a < b for a, b in zip(replayed_at_ms, replayed_at_ms[EVENTS_PER_SLICE + 30 :], strict=False))


@pytest.mark.parametrize("fate", ["dies", "comes back", "comes back for one move"])
def test_a_silent_nodes_races_are_replayed_while_its_lease_runs_out(virtual, monkeypatch, fate):
    silent, other = virtual.machines
    racer = silent.player().do(requests.Create, JOSEPHINE, seats=1, countdown=0, seconds=3600).do(requests.Ready)
    race = racer.state.race.race
    for n in range(1, 11):
        racer.send(requests.Move(n, "d"))
        virtual.run_until(lambda n=n: racer.state.board.n == n)
        if n == 8:
            virtual.database.write(lambda db: tail.compact_all(db, silent.number))
    replayed, note = [], RaceState.note
    monkeypatch.setattr(RaceState, "note", lambda *args: (replayed.append(args), note(*args)))

    silent.frozen_until_ms = virtual.now_ms + (10**9 if fate == "dies" else 2_000)
    virtual.run_for(limits.LEASE_MS - 1_000)
    assert len(replayed) == 10, "the last two are still in its tail"
    assert not other.app.rooms.get(race)
    if fate == "comes back":
        virtual.run_until(lambda: not other.app.node._adoption._rehearsed, step_ms=250, within_ms=60_000)
        assert silent.app.rooms.get(race)
    elif fate == "dies":
        monkeypatch.delattr(leases, "journals_of")  # What was rehearsed is not read again.
        room = virtual.run_until(lambda: other.app.rooms.get(race))
        assert (room.race.runs[0].n, len(replayed)) == (10, 10)
    else:
        racer.send(requests.Move(11, "d"))
        virtual.run_until(lambda: racer.state.board.n == 11)
        number = silent.number
        silent.frozen_until_ms = virtual.now_ms + 10**9
        virtual.database.write(partial(leases.resign, node=number))  # So there is no time to rehearse again.
        assert virtual.run_until(lambda: other.app.rooms.get(race)).race.runs[0].n == 11


def test_a_damaged_journal_costs_only_its_own_race(virtual, adopter, logs):
    def truncate(rows):
        rows[0]["events"] = rows[0]["events"][:-3]

    damaged, sound = leave_orphan(virtual.database, "a", 2, 10, truncate), leave_orphan(virtual.database, "b", 2, 10)
    virtual.database.write(lambda db: leases.claim_runs(db, [leases.GoingRun("a0", damaged, None)]))
    offer_orphans(virtual.database, damaged, sound)
    virtual.run_until(lambda: virtual.rows(schema.set_aside.c.key) == [(f"race {damaged}",)])
    assert adopter.app.rooms.get(sound)
    assert sorted(virtual.rows(schema.runs.c.player)) == [("b0",), ("b1",)]
    logs[:] = [entry for entry in logs if "set aside" not in entry["event"]]


def test_a_journal_that_the_database_cannot_read_holds_up_no_other(virtual, adopter, logs, monkeypatch):
    unreadable, sound = (leave_orphan(virtual.database, letter, 2, 10) for letter in "ab")
    journals_of = leases.journals_of

    def fail_on_one(db, races, newest):
        if unreadable in races:
            raise StorageFault("invalid page in block 7")
        return journals_of(db, races, newest)

    with monkeypatch.context() as patch:
        patch.setattr(leases, "journals_of", fail_on_one)
        offer_orphans(virtual.database, unreadable, sound)
        virtual.run_until(lambda: adopter.app.rooms.get(sound))
    virtual.run_until(lambda: adopter.app.rooms.get(unreadable))
    assert {entry["cause"] for entry in logs if entry["log_level"] == "error"} == {"invalid page in block 7"}
    logs.clear()


@pytest.mark.parametrize("rolled_back", range(1, 7))
def test_a_long_tail_is_released_in_steps_and_survives_the_failure_of_any(virtual, rolled_back):
    database, race = virtual.database, leave_orphan(virtual.database, "a", 1, 0)
    dead = database.write(partial(leases.enlist, alone=False))
    database.write(partial(leases.open_series, series=series_key(race), code=None, node=dead))
    for n in range(350):
        row = events.pack_events({race: (4 + n, [events.Held(n, n)])})
        database.write(partial(tail.append, node=dead, commit_number=n + 1, events_by_race=row))
    release = leases.Release(dead)

    def step_and_fail(db):
        release.step(db, rolled_back)
        raise StorageFault("the connection broke")

    for number in itertools.count(1):
        if number == rolled_back:
            with pytest.raises(StorageFault):
                database.write(step_and_fail)
        if database.write(partial(release.step, number=number)):
            break
        with pytest.raises(leases.Fenced):
            database.write(lambda db: leases.renew(db, 0, 351, node=dead))
        assert database.write(partial(leases.adopt_series, node=1)) == {}, "its events are not all in the journal yet"
    assert number >= 6
    assert len(events.unpack_events(database.read(journal.unfinished)[race])) == 354
    assert list(database.write(partial(leases.adopt_series, node=1))) == [series_key(race)]


def test_the_first_node_to_reach_the_database_after_an_outage_gives_the_others_time_to(virtual, logs):
    virtual.run_for(1_000)
    for later_ms, machine in zip((0, 2_000), virtual.machines, strict=True):
        machine.cut_off_until_ms = virtual.now_ms + 2 * limits.LEASE_MS + later_ms
    virtual.run_for(4 * limits.LEASE_MS)
    assert {machine.number for machine in virtual.members()} == {1, 2}
    logs[:] = [entry for entry in logs if entry.get("cause") != "connection refused"]
