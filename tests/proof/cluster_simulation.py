"""Races on three nodes that freeze, die and lose their leases, over a bus that loses, delays and repeats packets.

The nodes run the real router, relays, bus, leases and adoption. No client is helped along: each reconnects only when
its connection closes, so a relay that is left hanging fails the run.
"""

import itertools
import tempfile
from collections import Counter, deque
from pathlib import Path
from unittest import mock

import structlog

from samedeal_client.state import State
from samedeal_protocol import messages, requests
from samedeal_protocol.errors import ErrorCode
from samedeal_protocol.records import read_record
from samedeal_server.cluster.ownership import series_key
from samedeal_server.race import events
from samedeal_server.runtime import group_commit
from samedeal_server.runtime.sessions import Sponsor
from samedeal_server.store import deals, leases, schema
from tests.proof.audit import Audit
from tests.support.games import JOSEPHINE, WON
from tests.support.rig import TODAY
from tests.support.virtual_cluster import Link, VirtualCluster

FAULTS = {"freeze": 2, "kill": 1.5, "drain": 1, "lost lease": 1, "cut off": 1.5, "bus down": 1.5, "reconnect": 3}
ODDS = {"lost packet": 0.05, "late packet": 0.05, "repeated packet": 0.1, "slow query": 0.15, "lock": 0.1}
ODDS |= {"lost answer": 0.003, "failed commit": 0.003}
_STEPS = 220
EXPECTED_ERRORS = {"storage has failed; races are paused", "storage cannot be read"}


class Window:
    """A client that opens a new connection, to any node, whenever its last one has closed."""

    def __init__(self, world, name):
        self.world, self.name, self.state = world, name, State()
        self.link, self.token, self.attempt, self.unanswered, self.due_ms = None, None, 0, {}, 0
        self.resend_ms = None

    def step(self):
        cluster = self.world.cluster
        while self.link and self.link.down:
            self.read(self.link.down.popleft())
        if not (self.link and self.link.is_open) and cluster.now_ms >= self.due_ms:
            self.state.moves.hold()
            self.link, self.unanswered = Link(cluster.chance.choice(cluster.machines), on_delivery=self.inspect), {}
            self.attempt += 1
            self.greet()
        if self.resend_ms and cluster.now_ms >= self.resend_ms:
            self.resend_ms = None
            is_running = self.is_at_rest and self.state.race and self.state.race.state == "running"
            for move in self.state.moves.release() if is_running else ():
                self.link.send(move)

    def greet(self):
        self.ask(requests.Hello, "Player", self.token, client=self.name, attempt=self.attempt, features=["layouts"])

    def ask(self, kind, *arguments, **keys):
        ref = next(self.state.refs)
        self.unanswered[ref] = kind(*arguments, **keys, ref=ref)
        self.link.send(self.unanswered[ref])

    def read(self, message):
        for move in self.state.receive(message, 0):
            self.link.send(move)
        if isinstance(message, messages.Welcome):
            self.token = message.token
        if isinstance(message, messages.Error) and message.code == ErrorCode.TOO_FAST and message.n:
            self.resend_ms = self.world.cluster.now_ms + 500  # As both real clients do.
        if isinstance(message, messages.Done | messages.Error) and message.ref in self.unanswered:
            request = self.unanswered.pop(message.ref)
            if isinstance(message, messages.Done):
                self.done(request)
            elif message.code == ErrorCode.UNAVAILABLE:
                self.link.close()
                self.due_ms = self.world.cluster.now_ms + 500
            else:
                self.refused(request, message)

    @property
    def is_at_rest(self):
        return self.link and self.link.is_open and not self.link.down and not self.unanswered

    def inspect(self, message):
        pass

    def done(self, request):
        pass

    def refused(self, request, error):
        assert error.code != ErrorCode.SERVER_ERROR, error


class Racer(Window):
    """Types its script into the audited race."""

    script = ()

    def done(self, request):
        if isinstance(request, requests.Hello) and self.world.race:
            self.ask(requests.Join, self.world.race, resume=True)

    def refused(self, request, error):
        assert isinstance(request, requests.Stop), f"a client lost its race: {error}"

    def inspect(self, message):
        self.world.audit.note_heard(message)
        self.world.audit.check_for_leaks(self, message, self.world.owned_race)

    def type_a_move(self):
        if self.script and self.state.board and not self.state.board.ended:
            for move in self.state.moves.add(self.script.popleft()):
                self.link.send(move)


class Spectator(Racer):
    def greet(self):
        self.ask(requests.Watch, self.world.race)


class Tab(Window):
    """One of two windows in which a player tries to begin runs at the same moment."""

    def begin(self, way):
        if way == "practice":
            self.ask(requests.Create, JOSEPHINE, seats=1, countdown=0)
            self.ask(requests.Ready)
        elif way == "daily":
            self.ask(requests.Daily, JOSEPHINE)
        elif way == "match":
            self.ask(requests.Match, "spider-4")
        else:
            self.ask(requests.Leave)

    def done(self, request):
        if isinstance(request, requests.Hello) and self.state.welcome.race:
            self.ask(requests.Join, self.state.welcome.race)


class World:
    def __init__(self, folder, seed):
        self.cluster = VirtualCluster(folder, 3, seed, limits=seed % 2 == 1, on_commit=self.check_commit)
        self.chance, self.audit = self.cluster.chance, Audit(self.cluster.chance)
        self.race = self.owned_race = self.owner = None
        self.windows, self.half_open, self.going = [], [], {}

    def run(self):
        with self.cluster:
            self.set_up()
            self.cluster.odds = ODDS
            for _ in range(_STEPS):
                self.act()
                self.step(self.chance.choice([5, 20, 100, 250]))
            self.heal()
            self.check_the_end()
        return Counter(self.cluster.happened)

    def set_up(self):
        daily = deals.DailyDeal(JOSEPHINE, TODAY, WON[JOSEPHINE].seed, "easy", published=False)
        self.cluster.database.write(lambda db: deals.add_daily(db, daily))
        self.racers = [Racer(self, "window") for _ in range(self.chance.randint(1, 3))]
        self.pairs = [(Tab(self, "left"), Tab(self, "right")) for _ in range(2)]
        self.windows += [*self.racers, *(left for left, _ in self.pairs)]
        self.come_to_rest()
        for left, right in self.pairs:
            right.token = left.token
            self.windows.append(right)
        host, audit = self.racers[0], self.audit
        settings = {"seats": len(self.racers), "spectators": audit.mode, "seconds": 3600, "countdown": 1}
        host.ask(requests.Create, audit.game.name, deal=requests.ChosenDeal(audit.seed), **settings)
        self.come_to_rest()
        self.race = host.state.race.race
        for racer in self.racers:
            racer.script = deque(audit.write_script(racer.state.player))
            racer.ask(requests.Join, host.state.race.code)
            racer.ask(requests.Ready)
        self.spectator = Spectator(self, "spectator")
        self.windows.append(self.spectator)
        self.come_to_rest()

    def act(self):
        chance, cluster = self.chance, self.cluster
        weights = {"type": 120, "begin": 25, "notice": 3, "nothing": 130, **FAULTS}
        (action,) = chance.choices(list(weights), list(weights.values()))
        machine = self.owner if self.owner and chance.random() < 0.4 else chance.choice(cluster.machines)
        until_ms = cluster.now_ms + chance.randrange(300, 8_000)
        match action:
            case "type":
                racer = chance.choice(self.racers)
                for _ in range(chance.choice([1, 1, 1, 4])):
                    racer.type_a_move()
            case "begin":
                stops = chance.random() < 0.5
                for tab in chance.choice(self.pairs):
                    if tab.is_at_rest:
                        tab.begin("stop" if stops else chance.choice(["practice", "practice", "daily", "match"]))
            case "reconnect":  # The server still takes the old connection for open.
                window = chance.choice(self.windows)
                self.half_open += [window.link] if window.link else []
                window.link = None
            case "notice" if self.half_open:
                self.half_open.pop(0).close()
            case "freeze":
                machine.frozen_until_ms = until_ms
            case "kill":
                machine.kill()
                machine.down_until_ms = until_ms
            case "drain":
                machine.restart_node()
            case "lost lease" if machine.app:  # As if the database's clock had jumped, and another node had seen it.
                cluster.database.write(lambda db: leases.resign(db, machine.number))
            case "cut off":
                machine.cut_off_until_ms = until_ms
            case "bus down":
                cluster.bus_down_until_ms = until_ms
            case _:
                return
        cluster.happened.append(action)

    def step(self, ms):
        self.cluster.step(ms)
        self.check_owners()
        for window in self.windows:
            window.step()

    def run_until(self, condition, failure):
        for step_ms in itertools.chain([20] * 10, [100] * 10, [250] * 120):
            self.step(step_ms)
            if condition():
                return
        raise AssertionError(failure)

    def come_to_rest(self):
        self.run_until(lambda: all(window.is_at_rest for window in self.windows), "a request was never answered")

    def heal(self):
        cluster = self.cluster
        cluster.odds, cluster.bus_down_until_ms = {}, 0
        for machine in cluster.machines:
            machine.frozen_until_ms = machine.cut_off_until_ms = machine.down_until_ms = 0
        for link in self.half_open:
            link.close()

        def is_whole():
            members = cluster.members()
            is_healthy = not any(machine.app.health.fault for machine in members)
            return is_healthy and len(members) == len(cluster.rows(schema.nodes.c.id)) == len(cluster.machines)

        def all_is_played():
            for racer in self.racers:
                for _ in range(len(racer.script)):
                    racer.type_a_move()
            return not any(racer.script or racer.state.moves for racer in self.racers)

        def all_have_the_result():
            clients = [*self.racers, self.spectator]
            for racer in self.racers:
                if racer.is_at_rest and not racer.state.board.ended:
                    racer.ask(requests.Stop)
            return all(client.state.result for client in clients)

        def no_run_is_left():
            going = dict(cluster.rows(schema.runs.c.player, schema.runs.c.race))
            for tab in itertools.chain(*self.pairs):
                if tab.is_at_rest and (tab.state.player in going or tab.state.race):
                    if tab.state.player in going:
                        tab.ask(requests.Join, going[tab.state.player])
                    tab.ask(requests.Leave)
            return not going and not self.going

        self.run_until(is_whole, "the cluster never became whole again")
        self.run_until(all_is_played, "a move was never answered")
        self.run_until(lambda: self.spectator.state.boards, "the spectator was never shown a board")
        self.run_until(all_have_the_result, "a client never got the result")
        self.come_to_rest()
        self.run_until(no_run_is_left, "a player is kept from racing by a run that nobody can stop")

    def check_commit(self, machine):
        """Follows what has just been saved."""
        group = machine.app and machine.app.commits._sealed
        if not group or not group.events or getattr(group, "is_checked", False):
            return
        group.is_checked = True
        holders = dict(self.cluster.rows(schema.leases.c.name, schema.leases.c.node))
        begun = []
        for race, (_, happened) in group.events.items():
            if holders.get(series_key(race)) != machine.number:
                self.cluster.failures.append("a race was written by a node that does not own it")
            for event in happened:
                if isinstance(event, events.Dealt):
                    begun += [((race, run.seat), run.entrant.player) for run in machine.app.rooms.get(race).race.runs]
        self.going |= begun
        for race, (_, happened) in group.events.items():
            for event in happened:
                if isinstance(event, events.RunEnded):
                    self.going.pop((race, event.seat), None)
        if len(set(self.going.values())) < len(self.going):
            self.cluster.failures.append("a player has two runs at once")

    def check_owners(self):
        held = [(room.race, machine) for machine in self.cluster.members() for room in machine.app.rooms]
        unfinished = [race.id for race, _ in held if race.state != "finished"]
        assert len(set(unfinished)) == len(unfinished), "a race has two owners"
        self.owned_race, self.owner = next((pair for pair in held if pair[0].id == self.race), (None, None))
        if self.owned_race:
            self.audit.check_nothing_is_lost(self.owned_race)

    def check_the_end(self):
        cluster, machine = self.cluster, self.cluster.machines[0]
        record = read_record(bytes(cluster.run_on(machine, machine.app.replays.record(Sponsor(""), self.race))))
        self.audit.check_the_end(record, [*self.racers, self.spectator])
        known = cluster.rows(schema.results.c.race) + cluster.rows(schema.journal.c.race)
        assert set(cluster.rows(schema.attempts.c.race)) <= set(known), "a daily attempt was used up without a run"


def simulate_cluster(seed):
    """Returns how often each thing happened. A failure names the command that replays it."""
    # A run has too few commits for the tail to be compacted at the real pace.
    eager = mock.patch.multiple(group_commit, _COMMITS_PER_COMPACTION=32, _ROWS_COMPACTED_PER_COMMIT=3)
    with tempfile.TemporaryDirectory() as folder, eager, structlog.testing.capture_logs() as logged:
        try:
            happened = World(Path(folder), seed).run()
            errors = [entry for entry in logged if entry["log_level"] == "error"]
            assert {entry["event"] for entry in errors} <= EXPECTED_ERRORS, errors
        except Exception as error:
            error.add_note(f"replay it with: python -m tests.proof.simulation --only cluster --first {seed} --runs 1")
            raise
    return happened
