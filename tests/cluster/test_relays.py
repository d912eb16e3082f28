import asyncio

import pytest

from samedeal_protocol import limits, messages, requests
from samedeal_server.cluster import relay_client
from samedeal_server.cluster.bus import Bus
from tests.support.games import JOSEPHINE, WON, winning_line
from tests.support.virtual_cluster import Visitor

LINE = winning_line()


def race_across(cluster, **settings):
    """A running race that the first node owns, with one player on each node."""
    near, far = (machine.player() for machine in cluster.machines)
    near.do(requests.Create, JOSEPHINE, countdown=0, deal=requests.ChosenDeal(WON[JOSEPHINE].seed), **settings)
    far.do(requests.Join, near.state.race.code).do(requests.Ready)
    near.do(requests.Ready)
    cluster.run_until(lambda: far.state.board)
    return near, far


@pytest.fixture
def backlogs(monkeypatch):
    """How much was waiting on a line, after each message that any node put on it."""
    seen, send = [], Bus.send

    def send_and_note(bus, node, message):
        send(bus, node, message)
        seen.append(bus.backlog_bytes(node))

    monkeypatch.setattr(Bus, "send", send_and_note)
    return seen


@pytest.mark.parametrize("wait", ["behind other moves", "for a lost packet", "in a slow packet"])
def test_a_relayed_move_is_timed_as_it_arrived_at_its_own_node(virtual, wait):
    near, far = race_across(virtual)
    virtual.run_for(1_000, step_ms=5)
    if wait == "for a lost packet":
        virtual.bus_down_until_ms = virtual.now_ms + 1_500
    else:
        virtual.bus_delay_ms = 900
    moves = LINE[: 50 if wait == "behind other moves" else 1]
    for n, move in enumerate(moves, 1):
        for racer in (near, far):
            racer.send(requests.Move(n, move))
        virtual.step(10)
    virtual.run_for(500)
    assert (near.state.board.n, far.state.board.n) == (len(moves), 0)
    virtual.run_until(lambda: far.state.board.n == len(moves))
    local, relayed = virtual.machines[0].app.rooms.get(near.state.race.race).race.runs
    assert [play.ms for play in relayed.plays] == [play.ms for play in local.plays]


def test_moves_do_not_wait_for_each_other_and_nothing_overtakes_their_answers(virtual):
    _, far = race_across(virtual)
    virtual.run_for(500)
    virtual.bus_delay_ms, heard = 200, len(far.state and far.heard)
    for n, move in enumerate(LINE[:3], 1):
        far.send(requests.Move(n, move))
        virtual.run_for(50, step_ms=5)
    far.send(requests.Move(9, "d"))
    answered_here = far.begin(requests.GetGames)
    virtual.run_until(lambda: far.state.board.n == 3, step_ms=5, within_ms=450)
    virtual.run_until(answered_here)
    answers = [type(each) for each in far.heard[heard:] if not isinstance(each, messages.Progress)]
    assert answers == [*[messages.Moved] * 3, messages.Error, messages.Games, messages.Done]


@pytest.mark.parametrize("has_earlier_message", [False, True])
def test_the_owners_answer_waits_at_the_players_node_only_behind_their_earlier_messages(virtual, has_earlier_message):
    _, far = race_across(virtual)
    virtual.run_for(500)
    edge, heard, virtual.bus_delay_ms = virtual.machines[1], len(far.state and far.heard), 100
    far.send(requests.Move(1, LINE[0]))
    virtual.run_for(50, step_ms=5)
    may_commit, write = asyncio.Event(), edge.app.commits._storage.write

    async def write_when_let(change):
        await may_commit.wait()
        return await write(change)

    edge.app.commits._storage.write = write_when_let
    edge.app.commits.heartbeat()
    if has_earlier_message:
        edge.app._outbox.broadcast(edge.app.sessions, messages.Notice("clear", "First"))
    virtual.run_for(500, step_ms=5)
    assert far.state.board.n == (0 if has_earlier_message else 1)
    edge.loop.call_soon(may_commit.set)
    virtual.run_until(lambda: far.state.board.n == 1)
    answers = [type(each) for each in far.heard[heard:] if not isinstance(each, messages.Progress)]
    assert answers == [messages.Notice] * has_earlier_message + [messages.Moved]


@pytest.mark.parametrize("virtual", ["limited"], indirect=True)
def test_one_address_has_only_its_share_of_the_bus_and_others_go_on(virtual, backlogs):
    near, far = race_across(virtual)
    crowd = [virtual.machines[1].player(address="192.0.2.66") for _ in range(60)]
    for visitor in crowd:
        visitor.do(requests.Watch, near.state.race.race)
    virtual.run_for(500)
    virtual.bus_delay_ms = 400
    for visitor in crowd:
        for n in range(1, 101):
            visitor.send(requests.Move(n, "x" * 4_000))
    virtual.run_for(1_000)
    far.send(requests.Move(1, LINE[0]))
    virtual.run_until(lambda: far.state.board.n == 1, within_ms=900)
    virtual.run_for(1_000)
    share = relay_client.FREE_FLOW_BYTES + 2 * relay_client.REQUESTS_PER_ADDRESS * limits.FRAME_BYTES
    assert share / 2 < max(backlogs) < share, "of the 24 MB that they sent"


def test_a_bus_that_backs_up_sheds_spectators_and_costs_no_node_its_lease(virtual, backlogs, monkeypatch):
    near, far = race_across(virtual)
    fans = [Visitor(virtual.machines[1]).do(requests.Watch, near.state.race.race) for _ in range(5)]
    virtual.run_for(500)
    backlogs.clear()
    monkeypatch.setattr(limits, "BUS_BYTES", 12_000)
    virtual.bus_down_until_ms = virtual.now_ms + 2_000
    for n, move in enumerate(LINE[:80], 1):
        near.send(requests.Move(n, move))
        virtual.step(10)
    virtual.run_until(lambda: not any(fan.is_open for fan in fans))
    far.send(requests.Move(1, LINE[0]))
    virtual.run_until(lambda: far.state.board.n == 1)
    assert limits.BUS_BYTES / 4 < max(backlogs) < limits.BUS_BYTES
    assert sorted(machine.number for machine in virtual.members()) == [1, 2]


def test_news_does_not_pile_up_while_the_bus_is_down(virtual, backlogs, monkeypatch):
    monkeypatch.setattr(limits, "BUS_BYTES", 2_000)
    virtual.bus_down_until_ms = virtual.now_ms + 10**9
    virtual.run_for(30_000, step_ms=500)
    assert limits.BUS_BYTES / 8 < max(backlogs) < limits.BUS_BYTES / 4


def test_a_relay_that_is_broken_just_after_it_is_let_in_is_not_left_hanging(virtual):
    near, _ = race_across(virtual)
    owner, other = virtual.machines
    fan = Visitor(other)
    virtual.bus_delay_ms = 50
    fan.begin(requests.Watch, near.state.race.race)
    room = owner.app.rooms.get(near.state.race.race)
    virtual.run_until(lambda: room.spectators, step_ms=5)
    other.frozen_until_ms = virtual.now_ms + 200  # So that it reads the answer and the order together.
    virtual.step(20)
    owner.loop.call_soon(next(iter(room.spectators)).peer.request_reconnect)
    virtual.run_until(lambda: not fan.is_open, within_ms=1_000)
