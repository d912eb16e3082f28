"""Every race in memory: opening, starting, archiving and retiring them."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Final, Protocol, get_args

import structlog
from msgspec.structs import replace

from samedeal_protocol import limits
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Error, Left
from samedeal_server.race import commands, events
from samedeal_server.race.events import Entrant, Event, Settings, Tally
from samedeal_server.race.policy import policy_of
from samedeal_server.race.race import Race
from samedeal_server.race.state import State
from samedeal_server.rooms.archive import for_archive
from samedeal_server.rooms.cluster_port import Cluster
from samedeal_server.rooms.deal_pool import DealPool
from samedeal_server.rooms.recovery import Recovered, recover
from samedeal_server.rooms.room import Room
from samedeal_server.runtime import ids
from samedeal_server.runtime.clock import Clock, timestamp
from samedeal_server.runtime.health import StorageHealth
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.journal import Journal
from samedeal_server.runtime.metrics import Metrics
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.scheduler import Sweep
from samedeal_server.runtime.sessions import Session, Sessions
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import archive, journal

RUN_BEGAN_ELSEWHERE: Final = "your own run has begun in another window"
_SOON_MS: Final = 1_000
_STATES: Final = get_args(State)

log = structlog.get_logger()


class RaceListener(Protocol):
    """What the rest of the server does when a race begins or ends."""

    def race_called(self, room: Room) -> None:
        """Is called when a race begins to wait for the players chosen for it, and when it has been recovered."""

    def race_dealt(self, room: Room) -> None:
        """Is called when a race is dealt, and when one that was under way has been recovered."""

    def race_finished(self, room: Room) -> None: ...

    def racing_changed(self, player: str) -> None:
        """Is called when one of a player's runs has begun or ended, in any way."""


class RoomRegistry:
    """Every room on this node, by id, by code, by session and by racing player."""

    def __init__(
        self,
        pool: DealPool,
        cluster: Cluster,
        listener: RaceListener,
        sessions: Sessions,
        journal: Journal,
        outbox: Outbox,
        db: Transactions,
        health: StorageHealth,
        clock: Clock,
        rate_limits: RateLimits,
        secrets: Secrets,
        metrics: Metrics,
        *,
        ranks_guests: bool,
    ) -> None:
        self._ranks_guests = ranks_guests
        self._pool, self._cluster, self._listener, self._sessions = pool, cluster, listener, sessions
        self._journal, self._outbox, self._db, self._clock, self._rate_limits = journal, outbox, db, clock, rate_limits
        self._secrets, self._metrics = secrets, metrics
        self._new_room = partial(Room, journal, outbox, health, clock, secrets, self)
        self.locations: dict[Session, Room] = {}
        self._by_id: dict[str, Room] = {}
        self._by_code: dict[str, Room] = {}  # The latest round on each code.
        self._active: dict[str, list[Room]] = {}
        self._due_soon: dict[Room, None] = {}  # All that have a deadline before the horizon. Moves only put those off.
        self._horizon_ms = 0
        self._with_bots: list[Room] = []
        self.with_progress: dict[Room, None] = {}

    def __iter__(self) -> Iterator[Room]:
        return iter(list(self._by_id.values()))

    def sweep(self, visit: Callable[[Room], None]) -> Sweep:
        """Passes over the rooms that are opened or closed while it is interrupted."""
        for room in self:
            if self._by_id.get(room.race.id) is room:
                visit(room)
                yield

    def get(self, race: str) -> Room | None:
        return self._by_id.get(race)

    def on_code(self, code: str) -> Room | None:
        return self._by_code.get(code)

    def room_of(self, session: Session) -> Room | None:
        return self.locations.get(session)

    def require_room(self, session: Session) -> Room:
        if session not in self.locations:
            raise Refused(ErrorCode.NOT_PLAYING, "you are not in a race")
        return self.locations[session]

    def latest_round(self, room: Room) -> Room:
        """Returns the newest race of this room's series that is in memory."""
        latest = self._by_code.get(room.race.code or "")
        return latest if latest and latest.race.series == room.race.series else room

    def active(self, player: str | None) -> list[Room]:
        """Returns the rooms in which this player's run has not ended."""
        return self._active.get(player or "", [])

    def is_racing(self, player: str | None) -> bool:
        return player in self._active

    def restore(self, race: Race) -> Room:
        """Holds a race from the archive in memory, unless it is there already."""
        return self._by_id.setdefault(race.id, self._new_room([], race))

    # Opening

    def require_capacity(self, session: Session, ghost_moves: int = 0) -> None:
        if self._rate_limits.enabled and len(self._by_id) >= limits.OPEN_RACES:
            raise Refused(ErrorCode.TOO_MANY, f"the server already holds {limits.OPEN_RACES} races; try again soon")
        self._rate_limits.new_races.spend(session.address, 1 + ghost_moves // limits.GHOST_MOVES_PER_RACE)

    def require_bots_fit(self, room: Room, more: int = 0) -> None:
        """Refuses if this room's bots would exceed a limit. Bots count from the deal, when they start to think."""
        if not (wanted := _bots_in(room) + more) or not self._rate_limits.enabled:
            return
        self._with_bots = [other for other in self._with_bots if other.race.is_live and self.get(other.race.id)]
        at_address = [other for other in self._with_bots if other.sponsor.address == room.sponsor.address]
        if wanted + sum(map(_bots_in, self._with_bots)) > limits.BOTS:
            raise Refused(ErrorCode.TOO_MANY, f"all {limits.BOTS} of this server's bots are busy; try again soon")
        if wanted + sum(map(_bots_in, at_address)) > limits.BOTS_PER_ADDRESS:
            raise Refused(ErrorCode.TOO_MANY, f"your address is racing {limits.BOTS_PER_ADDRESS} bots; try again soon")

    def open(
        self, settings: Settings, *, after: Race | None = None, tallies: tuple[Tally, ...] = (), race: str | None = None
    ) -> Room:
        race = race or ids.new_race_id(self._secrets.entropy, after.series if after else "")
        settings = replace(settings, speed_rule=self._rate_limits.enabled and policy_of(settings).ranked)
        code = after.code if after else None
        taken_by_others = code in self._by_code and after and self._by_code[code].race.series != after.series
        if policy_of(settings).has_code and (code is None or taken_by_others):
            code = self._unused_code()
        if after:
            opened = events.Opened(
                race, settings, after.series, code, after.round + 1, tallies, tuple(sorted(after.barred)), after.id
            )
        else:
            opened = events.Opened(race, settings, race, code)
        self._journal.begin(opened)
        room = self._add(self._new_room([opened]))
        self.before_announcing(room, [opened])
        return room

    # What rooms report

    def note_deadline(self, room: Room) -> None:
        if room.due_ms < self._horizon_ms:
            self._due_soon[room] = None

    def before_announcing(self, room: Room, happened: list[Event]) -> None:
        self.note_deadline(room)
        self._cluster.note_events(room.race, happened)
        for event in happened:
            match event:
                case events.Dealt():
                    self._note_active(room)
                case events.RunEnded(seat):
                    self._forget_active(room, room.race.runs[seat].entrant.player)
                case events.Finished():
                    self._archive(room)

    def after_announcing(self, room: Room, happened: list[Event]) -> None:
        kinds = set(map(type, happened))
        if room.race.everyone_is_ready:
            self._claim_and_deal(room)
        if events.Called in kinds:
            self._listener.race_called(room)
        if events.Dealt in kinds:
            self._listener.race_dealt(room)
        if events.Finished in kinds:
            self._listener.race_finished(room)

    def begin(self, room: Room) -> None:
        """Deals the race: at once on a single server, and in a cluster as soon as its players' runs are claimed."""
        self.require_bots_fit(room)
        self._claim_and_deal(room)

    def _claim_and_deal(self, room: Room) -> None:
        self._cluster.claim_runs(room.race, partial(self._deal, room, by_host=not room.race.everyone_is_ready))

    def _deal(self, room: Room, busy_elsewhere: Collection[str], *, by_host: bool) -> None:
        """If a player has begun a run elsewhere, they lose their seat instead and the lobby waits."""
        race = room.race
        if self.get(race.id) is not room or race.state != "lobby":
            return
        busy = [player for player, who in race.entrants.items() if player in busy_elsewhere or self._is_busy(who)]
        can_wait = race.policy.has_host or race.policy.in_tournament
        if not can_wait and (busy or not race.everyone_is_ready):  # Nobody else can take that seat.
            self.close(room, "the race was not dealt, because a player has left it or begun another")
            return
        if not race.entrants or not (by_host or race.everyone_is_ready):
            return
        if busy:
            for player in busy:
                if session := room.seated.get(player):
                    room.release(session)
                    self._outbox.send(session, Left(room.race.id, RUN_BEGAN_ELSEWHERE))
                room.apply(commands.Leave(player))
            return
        try:
            self.require_bots_fit(room)
        except Refused as refusal:  # The lobby waits, and its host can start it later.
            self._outbox.broadcast(room.audience, Error(refusal.code, refusal.message))
            return
        settings = room.race.settings
        room.apply(commands.Begin(settings.deal or self._pool.deal_for(room.race.game, settings.difficulty)))
        room.apply(commands.Tick())  # A countdown of zero is already over.

    def abort(self, room: Room) -> None:
        """Ends a race that a bug has left in doubt, from its journaled events alone. It counts for nothing."""
        if self._by_id.get(room.race.id) is not room:
            return
        self.close(room, "a fault in the server has ended this race")
        with contextlib.suppress(Exception):  # The same bug may well strike again, and it has been logged.
            race = Race(room.history)
            if ending := race.handle(commands.Abort(), self._clock.play_ms()):
                self._archive(self._new_room(room.history + ending, race))

    # Time

    def recover(self, journaled: dict[str, list[bytes]], stopped_ms: int) -> None:
        for race_id, chunks in journaled.items():
            self.add_recovered(race_id, recover(race_id, chunks), stopped_ms)

    def add_recovered(self, race_id: str, recovered: Recovered, stopped_ms: int) -> None:
        """Takes up a race from its journal. If that is damaged, the race ends unranked at its last sound event."""
        race, history, damage = recovered
        if damage or not race:
            self._db.write(partial(journal.void, race=race_id, cause=damage or ""))
            if race and (ending := race.handle(commands.Abort(), self._clock.play_ms())):
                self._archive(self._new_room(history + ending, race))
            return
        room = self._add(self._new_room(history, race))
        if race.state == "finished":
            self._archive(room)
        elif race.is_live:
            self._note_active(room)
            self.resume([room], stopped_ms)
            self._listener.race_dealt(room)
        else:
            self.resume([room], stopped_ms)

    def resume(self, rooms: Iterable[Room], since_ms: int) -> None:
        for room in rooms:
            with contextlib.suppress(Refused):
                room.apply(commands.Resume(since_ms))

    def tick(self, now_ms: int) -> None:
        if now_ms >= self._horizon_ms:
            horizon_ms = self._horizon_ms = now_ms + _SOON_MS
            self._due_soon = {room: None for room in self._by_id.values() if room.due_ms < horizon_ms}
        for room in [room for room in self._due_soon if now_ms >= room.due_ms]:
            with contextlib.suppress(Refused):  # A bug has ended that race; `apply` has logged it.
                if room.is_due(now_ms) and self.get(room.race.id) is room:
                    room.apply(commands.Tick())

    def flush_progress(self) -> None:
        """Sends the progress that is due. It runs before each commit too, so that progress mostly joins an answer."""
        now_ms = self._clock.play_ms()
        for room in [room for room in self.with_progress if now_ms >= room.next_progress_ms]:
            del self.with_progress[room]
            room.next_progress_ms = now_ms + limits.TICK_MS
            try:
                room.flush_progress()
            except Exception:
                log.exception("a bug ended a race", race=room.race.id)
                self.abort(room)

    @property
    def any_active(self) -> bool:
        return bool(self._active)

    def retire_unused(self, now_ms: int) -> Sweep:
        counts: Counter[str] = Counter()

        def visit(room: Room) -> None:
            unattended_ms = limits.EMPTY_LOBBY_MS if room.race.state == "lobby" else limits.FINISHED_MS
            if room.race.is_live or now_ms - room.active_ms <= (
                limits.QUIET_LOBBY_MS if room.audience else unattended_ms
            ):
                counts[room.race.state] += 1
            else:
                self.close(room, "the room has closed, because nothing happened in it for a long time")

        yield from self.sweep(visit)
        for state in _STATES:
            self._metrics.races.labels(state).set(counts[state])

    def close(self, room: Room, why: str) -> None:
        race = room.race
        self._outbox.broadcast(room.audience, Left(race.id, why))
        for session in room.audience:
            room.release(session)
        for player in race.run_of:
            self._forget_active(room, player)
        self._cluster.note_closed(race)
        del self._by_id[race.id]
        if race.code and self._by_code.get(race.code) is room:
            del self._by_code[race.code]
        if race.state == "lobby":
            self._db.write(partial(journal.forget, race=race.id))

    def _is_busy(self, entrant: Entrant) -> bool:
        return self.is_racing(entrant.player) and not entrant.is_server_played

    def _unused_code(self) -> str:
        code = self._cluster.spare_code()
        while code is None or code in self._by_code:
            code = ids.new_code(self._secrets.entropy)
        return code

    def _add(self, room: Room) -> Room:
        self._by_id[room.race.id] = room
        self.note_deadline(room)
        if room.race.code:
            self._by_code[room.race.code] = room
        return room

    def _note_active(self, room: Room) -> None:
        if _bots_in(room) and self._rate_limits.enabled:
            self._with_bots.append(room)
        for run in room.race.active:
            self._active.setdefault(run.entrant.player, []).append(room)
            self._listener.racing_changed(run.entrant.player)
            self._refresh_visibility(run.entrant.player, apart_from=room)

    def _forget_active(self, room: Room, player: str) -> None:
        if room in self.active(player):
            self._active[player].remove(room)
            if not self._active[player]:
                del self._active[player]
                self._refresh_visibility(player, apart_from=room)
            self._listener.racing_changed(player)

    def _refresh_visibility(self, player: str, apart_from: Room) -> None:
        for session in self._sessions.of(player):
            if (room := self.room_of(session)) and room is not apart_from:
                room.refresh_visibility(session)

    def _archive(self, room: Room) -> None:
        finished = for_archive(room.race, room.history, timestamp(self._clock.utc()), ranks_guests=self._ranks_guests)
        self._db.write(partial(archive.finish, race=finished))
        log.info("race finished", race=finished.id, game=finished.game, kind=finished.kind, racers=finished.racers)


def _bots_in(room: Room) -> int:
    return sum(entrant.level is not None for entrant in room.race.entrants.values())
