"""What one client asks for comes out of its own share."""

import asyncio
import threading
from typing import get_args

import pytest

from samedeal_client import connect
from samedeal_protocol import limits, messages, requests
from samedeal_protocol.requests import AnyRequest
from samedeal_server.rooms import archive_jobs
from samedeal_server.runtime.sessions import Sponsor
from samedeal_server.runtime.workers import Priority
from samedeal_server.solver import api as solver
from samedeal_server.store import leaderboards
from tests.bench.neighbour_kinds import BY_REQUEST
from tests.support.games import JOSEPHINE
from tests.support.large_races import PYSOL_NUMBER, archive_large_race, endless_moves, journal_large_night
from tests.support.rig import Rig, Wire, of_kind
from tests.support.serving import eventually, http

ELSEWHERE = "192.0.2.2"


@pytest.fixture
async def rig(tmp_path, logs):
    rig = Rig(tmp_path, limits=True)
    yield rig
    await rig.crash()


def count_calls(monkeypatch, module, name):
    calls, original = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args, **keys: calls.append(args) or original(*args, **keys))
    return calls


def test_every_request_has_a_route_and_a_place_in_the_benchmark(rig):
    assert set(rig.app.dispatcher.routes) == set(get_args(AnyRequest))
    assert {request.__struct_config__.tag for request in get_args(AnyRequest)} == set(BY_REQUEST)


async def test_a_connection_past_its_budget_is_refused_and_can_still_move(rig):
    (a,) = await rig.race(1)
    for _ in range(150):
        a.send("day", game=JOSEPHINE, date="2031-01-01")
    await rig.settle()
    assert {error.code for error in a.all(messages.Error)} == {"too-many"}
    assert 90 < len(a.all(messages.Day)) <= 100
    await a.play("d")


async def test_an_address_past_its_budget_refuses_only_its_heavy_users(tmp_path, logs, monkeypatch):
    monkeypatch.setattr(limits, "WORK_PER_ADDRESS", (300, 0.001))
    rig = Rig(tmp_path, limits=True)
    (racer,), hog = await rig.race(1), Wire(rig)
    for _ in range(100):
        hog.send("races")
    await rig.settle()
    assert hog.last(messages.Error).code == "too-many"
    await Wire(rig).do("races")
    assert (await rig.again(racer, racer.race.race)).board.n == 0
    await rig.crash()


async def test_a_move_is_answered_while_others_requests_still_wait(rig):
    (racer,), browsers = await rig.race(1), [Wire(rig) for _ in range(50)]
    for browser in browsers:
        browser.send("races")
    racer.send("move", n=1, move="d")
    await rig.app.commits.flush()
    assert (racer.board.n, all(browser.heard for browser in browsers)) == (1, False)
    await rig.settle()


async def test_a_racer_comes_back_while_browsing_is_stuck(live, monkeypatch):
    entered, unstuck, page = threading.Event(), threading.Event(), leaderboards.page

    def stuck_page(*args):
        entered.set()
        unstuck.wait()
        return page(*args)

    monkeypatch.setattr(leaderboards, "page", stuck_page)
    async with connect(live.address, "Racer") as first:
        token = first.me.token
    browsing = [asyncio.create_task(http(live.port, "/api/leaderboards/josephine/daily")) for _ in range(5)]
    try:
        await eventually(entered.is_set)
        async with connect(live.address, "Racer", token=token) as again:
            assert again.me.token == token
    finally:
        unstuck.set()
    assert [status for status, _ in await asyncio.gather(*browsing)] == [200] * 5


async def test_quick_changes_in_a_full_room_are_merged_and_the_last_is_never_lost(tmp_path, logs):
    rig = Rig(tmp_path)
    night = journal_large_night(rig.storage.database, "night")
    await rig.restart()
    members = [await rig.player() for _ in range(40)]
    for member in members:
        await member.do("join", race=night)
    await rig.advance(2_000)
    toggler, bystander = members[:2]
    bystander.heard.clear()
    for ready in [True, False] * 20 + [True]:
        toggler.send("ready", ready=ready)
    await rig.settle()
    assert toggler.race.players[0].ready
    await rig.advance(1_000)
    assert len(bystander.all(messages.RaceInfo)) < 6
    assert bystander.race.players[0].ready
    await rig.crash()


async def test_one_member_cannot_use_up_the_changes_of_the_others(rig, monkeypatch):
    monkeypatch.setattr(limits, "CHANGES_PER_RACE", 20)
    monkeypatch.setattr(limits, "CHANGES_PER_PLAYER", 5)
    host, hog = await rig.lobby(2, seats=3)
    for ready in [True, False] * 15:
        await hog.ask("ready", ready=ready)
    assert hog.last(messages.Error).code == "too-many"
    await host.do("ready")
    await (await rig.player()).do("join", race=host.race.code)


async def test_a_reader_whose_queue_overflows_is_asked_to_reconnect(rig, monkeypatch):
    (a,), asked = await rig.race(1), []
    monkeypatch.setattr(limits, "QUEUED_MESSAGES", 5)
    a.request_reconnect = lambda: asked.append(a.board.n)
    for n in range(1, 20):
        a.send("move", n=n, move="d")
    assert len(rig.app.commits.open_group().messages[a]) == 6
    await rig.settle()
    assert asked == [0]


async def test_bots_left_in_lobbies_cannot_be_started_past_an_addresss_share(rig, monkeypatch):
    monkeypatch.setattr(limits, "BOTS_PER_ADDRESS", 3)
    monkeypatch.setattr("samedeal_server.rooms.bot_runner.solver.plan", lambda *_: ["d"])
    first, second = [(await rig.lobby(1, seats=3))[0] for _ in range(2)]
    for host in (first, first, second, second):
        await host.do("add_bot")
    await first.do("start")
    assert [await second.refusal("start"), await second.refusal("ready")] == ["too-many", "too-many"]
    stranger = await rig.player(address=ELSEWHERE)
    await stranger.do("create", game=JOSEPHINE)
    await stranger.do("add_bot")
    await first.do("end_round")
    await second.do("start")
    assert second.race.state == "running"


async def test_a_replay_is_built_once_however_many_ask(rig, monkeypatch):
    race = archive_large_race(rig.storage.database, "large", seats=3, moves_each=1_000)
    built, fans = count_calls(monkeypatch, archive_jobs, "encoded_replay"), [Wire(rig) for _ in range(10)]
    for fan in fans[1:]:
        fan.send("replay", race=race)
    await rig.settle()
    await fans[0].do("replay", race=race)
    assert [len(fan.last(messages.Replay).steps) for fan in fans] == [1_000] * 10
    assert len(built) == 1


async def test_a_large_finished_race_is_watched_and_raced_without_its_moves_in_memory(rig):
    race = archive_large_race(rig.storage.database, "large", seats=3, moves_each=1_000, spectators="guarded")
    fan = await rig.player()
    await fan.do("watch", race=race)
    assert [board.n for board in fan.boards.values()] == [1_000] * 3
    assert not any(run.plays for run in rig.app.rooms.get(race).race.runs)
    await fan.do("ghost", race=race, seat=1)
    (ghost,) = [who for who in rig.app.rooms.get(fan.race.race).race.entrants.values() if who.ghost]
    assert [move for move, _ in ghost.ghost] == endless_moves(1_000)


async def test_guarded_boards_that_are_far_behind_catch_up_in_steps(tmp_path, logs):
    rig = Rig(tmp_path)
    (racer,) = await rig.race(1, spectators="guarded", deal={"pysol_number": PYSOL_NUMBER})
    await racer.play(*endless_moves(1_000))
    fan = Wire(rig)
    (view,) = of_kind(await fan.do("watch", race=racer.race.race), messages.View)
    await rig.advance(200, step_ms=limits.TICK_MS)
    assert (view.n < 1_000, fan.boards[racer.id].n) == (True, 1_000)
    await rig.crash()


async def test_an_address_is_shown_a_bounded_number_of_boards(rig, monkeypatch):
    monkeypatch.setattr(limits, "BOARDS_PER_ADDRESS", 3)
    racer, _ = await rig.race()
    fans = [Wire(rig), Wire(rig), Wire(rig, ELSEWHERE)]
    for fan in fans:
        await fan.do("watch", race=racer.race.race)
    assert [(len(fan.boards), len(fan.all(messages.Notice))) for fan in fans] == [(2, 0), (1, 1), (2, 0)]
    fans[0].drop()
    assert len(of_kind(await fans[1].do("watch", race=racer.race.race), messages.View)) == 2


async def test_analyses_are_shared_out_and_given_up_when_nobody_waits(rig, monkeypatch):
    race = archive_large_race(rig.storage.database, "large", seats=5, moves_each=2)
    hog, housemate = await rig.player(), await rig.player()
    run, cancelled = rig.app.replays._workers.run, []

    async def never_done(priority, job, *args):
        if job is not archive_jobs.analysis_step:
            return await run(priority, job, *args)
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.append(args[1])

    async def answer(wire, seat):
        wire.heard.clear()
        wire.send("analyse", race=race, seat=seat)
        while not wire.heard:
            await asyncio.gather(rig.app.commits.flush(), asyncio.sleep(0.001))
        return type(wire.heard[0])

    monkeypatch.setattr(rig.app.replays._workers, "run", never_done)
    assert [await answer(hog, seat) for seat in range(3)] == [messages.Analysing] * 2 + [messages.Error]
    assert await answer(housemate, 3) is messages.Analysing
    hog.drop()
    await eventually(lambda: cancelled == [0])
    housemate.drop()
    await rig.settle()
    assert 1 not in cancelled


async def test_an_office_gets_back_to_its_races_without_waiting_for_its_own_browsing(tmp_path, logs, monkeypatch):
    monkeypatch.setattr(limits, "URGENT_WORK_PER_ADDRESS", (1, 0.001))
    rig = Rig(tmp_path, limits=True)
    (racer,) = await rig.race(1)
    browsers, back = [Wire(rig) for _ in range(100)], Wire(rig)
    for browser in browsers:
        browser.send("day", game=JOSEPHINE, date="2031-01-01")
    back.send("hello", name="Racer", token=racer.token)
    back.send("join", race=racer.race.race)
    while not back.board:
        await asyncio.gather(rig.app.commits.flush(), asyncio.sleep(0))
    assert sum(bool(browser.heard) for browser in browsers) < 50
    await rig.crash()


async def test_a_spectator_who_says_hello_again_is_not_sent_every_board_again(rig):
    racer, _ = await rig.race()
    fan = await rig.player()
    await fan.do("watch", race=racer.race.race)
    assert not of_kind(await fan.do("hello", name="Another name", token=fan.token), messages.View)


async def test_a_rematch_with_a_long_ghost_counts_as_many_races_as_the_first_try(tmp_path, logs, monkeypatch):
    monkeypatch.setattr(limits, "NEW_RACES", (5, 0.001))
    rig = Rig(tmp_path, limits=True)
    fan = await rig.player()
    await fan.do("ghost", race=archive_large_race(rig.storage.database, "large", seats=1, moves_each=1_000))
    for kind in ("ready", "end_round"):
        await fan.do(kind)
    assert await fan.refusal("rematch") == "too-many"
    await rig.crash()


async def test_a_long_ghost_counts_when_its_race_is_read_back_from_the_archive(rig):
    fan = await rig.player()
    await fan.do("ghost", race=archive_large_race(rig.storage.database, "large", seats=1, moves_each=5_000))
    for kind in ("ready", "end_round"):
        await fan.do(kind)
    await rig.restart()
    await Wire(rig).do("watch", race=fan.race.race)
    allowance = rig.app.replays._rate_limits.old_races.bucket("192.0.2.1")
    assert limits.REPLAYS[0] - allowance.left(rig.clock.steady_ms()) == 11


async def test_bots_whose_race_has_ended_do_not_think(rig, monkeypatch):
    plans = count_calls(monkeypatch, solver, "plan")
    (host,) = await rig.lobby(1, seats=3)
    for _ in range(2):
        await host.do("add_bot")
    async with rig.app.replays._workers.turn(Sponsor(ELSEWHERE), Priority.PLAY):
        for kind in ("start", "end_round"):
            host.send(kind)
        while not host.result:
            await asyncio.gather(rig.app.commits.flush(), asyncio.sleep(0))
    await rig.settle()
    assert not plans


async def test_the_requests_that_an_address_has_waiting_are_bounded_and_only_its_hoarders_are_closed(rig, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_PER_ADDRESS", 100)

    def sends(count, address="192.0.2.1"):
        wire = Wire(rig, address)
        for _ in range(count):
            if wire.session:
                wire.send("games")
        return wire

    wires = [sends(60), sends(60), sends(45), sends(10), sends(60, ELSEWHERE)]
    assert [bool(wire.session) for wire in wires] == [True, False, False, True, True]
    await rig.settle()
    assert sends(100).session
    await rig.settle()


async def test_a_commit_carries_the_changes_of_one_queued_request(rig):
    wires = [await rig.player() for _ in range(5)]
    for wire in wires:
        wire.send("rename", name="Another")
    carried = []
    while not all(wire.state.welcome.name == "Another" for wire in wires):
        await asyncio.sleep(0)
        carried.append(rig.app.commits.changes_waiting)
        if len(carried) % 1_000 == 0:
            await rig.app.commits.flush()
    assert max(carried) == 1


async def test_only_the_first_few_requests_of_a_connection_go_ahead_as_a_racers(rig):
    wire, admission = await rig.player(), rig.app.dispatcher._admission
    hello, stop = (rig.app.dispatcher.routes[kind] for kind in (requests.Hello, requests.Stop))
    assert not hello.cost_for(wire.session).is_racing
    turns = [admission.charge(wire.session, stop.cost) for _ in range(4)]
    assert [turn is None or turn.is_racing for turn in turns] == [True, True, True, False]


async def test_coming_back_does_not_wait_behind_the_filing_of_results(rig):
    admission, served = rig.app.dispatcher._admission, []

    async def take_turn(request, address):
        async with admission.turn(Sponsor(address), rig.app.dispatcher.routes[request].cost):
            rig.app.db.write(lambda _: None)
            served.append(request)

    asked = [(requests.Stop, ELSEWHERE), (requests.Stop, ELSEWHERE), (requests.Join, "192.0.2.1")]
    turns = [asyncio.create_task(take_turn(*each)) for each in asked]
    await asyncio.sleep(0)
    assert served == [requests.Stop, requests.Join]
    await rig.settle()
    await asyncio.gather(*turns)


async def test_a_large_room_is_dealt_only_so_often(tmp_path, logs, monkeypatch):
    monkeypatch.setattr(limits, "SEATS_DEALT", (4, 1.0))
    rig = Rig(tmp_path, limits=True)
    host, *_ = await rig.lobby(3, seats=8, night=True)
    for kind in ("start", "end_round"):
        await host.do(kind)
    assert await host.refusal("start") == "too-many"
    await rig.advance(2_000)
    await host.do("start")
    assert host.race.state == "running"
    await rig.crash()


async def test_ghosts_that_are_fast_forwarded_share_the_moves_of_a_tick_and_all_go_on(rig):
    recorded, runs = archive_large_race(rig.storage.database, "large", seats=1, moves_each=500), []
    for _ in range(8):
        fan = await rig.player()
        await fan.do("ghost", race=recorded)
        await fan.do("ready")
        await rig.advance(5_000)
        runs.append((fan, rig.app.rooms.get(fan.race.race).race.runs))
    for fan, _ in runs:
        await fan.do("stop")
    before = [sum(run.n for run in both) for _, both in runs]
    await rig.advance(16 * limits.TICK_MS, step_ms=limits.TICK_MS)
    made = [sum(run.n for run in both) - earlier for (_, both), earlier in zip(runs, before, strict=True)]
    assert min(made) >= 20
    assert sum(made) <= 16 * 30
