"""Every race in memory: opening, finding, starting, archiving and retiring them."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Final, get_args

import structlog

from samedeal_protocol import limits
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Left
from samedeal_protocol.text import quoted
from samedeal_server.lobby.base import ids
from samedeal_server.lobby.base.clock import timestamp
from samedeal_server.lobby.base.services import Services
from samedeal_server.lobby.base.session import Session
from samedeal_server.lobby.hall.archiving import for_archive, from_archive, latest_on_code
from samedeal_server.lobby.hall.pool import Pool
from samedeal_server.lobby.hall.table import Table
from samedeal_server.race import commands, events
from samedeal_server.race.events import Entrant, Event, Settings, Tally, unpack_events
from samedeal_server.race.race import NEVER_MS, Race
from samedeal_server.race.state import State
from samedeal_server.store import archive, journal

RUN_BEGAN_ELSEWHERE: Final = "your own run has begun in another window"
_STATES: Final = get_args(State)

log = structlog.get_logger()


class Tables:
    def __init__(self, services: Services, pool: Pool) -> None:
        self._services, self._pool = services, pool
        self._by_id: dict[str, Table] = {}
        self._by_code: dict[str, Table] = {}  # The latest round on each code.
        self._going: dict[str, list[Table]] = {}
        self._next_due_ms = NEVER_MS  # No race has a deadline before this. A move can only put one off.
        self.with_news: dict[Table, None] = {}
        self.spare_codes: list[str] = []  # In a cluster: codes that no other node is using.
        self.observers: list[Callable[[Table, list[Event]], None]] = []  # Of all events but lone moves.
        self.on_closed: list[Callable[[Table], None]] = []
        self.on_dealt: list[Callable[[Table], None]] = []
        self.on_finished: list[Callable[[Table], None]] = []

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._by_id.values()))

    def get(self, race: str) -> Table | None:
        return self._by_id.get(race)

    def latest_round(self, table: Table) -> Table:
        latest = self._by_code.get(table.race.code or "")
        return latest if latest and latest.race.room == table.race.room else table

    def going(self, player: str | None) -> list[Table]:
        """Where this player has a run going."""
        return self._going.get(player or "", [])

    def is_racing(self, player: str | None) -> bool:
        return player in self._going

    # Opening and finding

    def require_room(self, session: Session) -> None:
        if self._services.allowances.enabled and len(self._by_id) >= limits.OPEN_RACES:
            raise Refused(ErrorCode.TOO_MANY, f"the server already holds {limits.OPEN_RACES} races; try again soon")
        self._services.allowances.new_races.spend(session.address)

    def open(self, settings: Settings, *, after: Race | None = None, tallies: tuple[Tally, ...] = ()) -> Table:
        race = ids.new_race_id(self._services.entropy, after.room if after else "")
        code = after.code if after else None
        taken_by_others = code in self._by_code and after and self._by_code[code].race.room != after.room
        if settings.kind != "daily" and (code is None or taken_by_others):
            code = self._unused_code()
        if after:
            opened = events.Opened(
                race, settings, after.room, code, after.round + 1, tallies, tuple(sorted(after.barred))
            )
        else:
            opened = events.Opened(race, settings, race, code)
        self._services.journal.begin(opened)
        table = self._add(Table(self._services, self, [opened]))
        self.note(table, [opened])
        return table

    def find_open(self, text: str, address: str) -> Table | None:
        """By id or code, among the races in memory."""
        if (code := ids.as_code(text)) is None:
            return self._by_id.get(ids.as_id(text))
        # Checked before looking, or a guesser past the limit would still learn which codes are right.
        self._services.allowances.wrong_guesses.require(address)
        return self._by_code.get(code)

    async def find_finished(self, text: str, address: str) -> Table | None:
        """By id, or the latest race to have finished on a code."""
        race: str | None = ids.as_id(text)
        if code := ids.as_code(text):
            self._services.allowances.wrong_guesses.require(address)
            race = await self._services.journal.read(partial(latest_on_code, code=code, now=self._services.clock.utc()))
        if race is not None and race not in self._by_id:
            self._services.allowances.replays.spend(address)
            loaded = await self._services.journal.read(partial(from_archive, race=race))
            if loaded and race not in self._by_id:
                self._by_id[race] = Table(self._services, self, *loaded)
        table = self._by_id.get(race or "")
        return table if table and table.race.state == "finished" else None

    def missing(self, text: str, address: str) -> Refused:
        self._services.allowances.wrong_guesses.spend(address)
        return Refused(ErrorCode.NO_SUCH_RACE, f"there is no race {quoted(text)}; check the code, or ask for a new one")

    async def find(self, text: str, address: str) -> Table:
        if table := self.find_open(text, address) or await self.find_finished(text, address):
            return table
        raise self.missing(text, address)

    # What tables report

    def expect(self, table: Table) -> None:
        """Its deadline may have come closer."""
        self._next_due_ms = min(self._next_due_ms, table.due_ms)

    def note(self, table: Table, happened: list[Event]) -> None:
        """Called before anyone is told of these events."""
        self.expect(table)
        for observer in self.observers:
            observer(table, happened)
        for event in happened:
            match event:
                case events.Dealt():
                    self._note_going(table)
                case events.RunEnded(seat):
                    self._forget_going(table, table.race.runs[seat].entrant.player)
                case events.Finished():
                    self._archive(table)

    def follow_up(self, table: Table, happened: list[Event]) -> None:
        kinds = set(map(type, happened))
        if table.race.everyone_is_ready:
            self.begin(table)
        for kind, listeners in ((events.Dealt, self.on_dealt), (events.Finished, self.on_finished)):
            for listener in listeners if kind in kinds else ():
                listener(table)

    def begin(self, table: Table) -> None:
        """A player who has since begun a run elsewhere loses their seat instead, and the lobby waits."""
        if busy := [who.player for who in table.race.entrants.values() if self._is_busy(who)]:
            for player in busy:
                if session := table.seated.get(player):
                    table.release(session)
                    self._services.journal.send(session, Left(table.race.id, RUN_BEGAN_ELSEWHERE))
                table.do(commands.Leave(player))
            return
        settings = table.race.settings
        table.do(commands.Begin(settings.deal or self._pool.deal_for(table.race.game, settings.difficulty)))
        table.do(commands.Tick())  # A countdown of zero is already over.

    def abort(self, table: Table) -> None:
        """Ends a race that a bug has left in doubt, from its journaled events alone. It counts for nothing."""
        if self._by_id.get(table.race.id) is not table:
            return
        self.close(table, "a fault in the server has ended this race")
        with contextlib.suppress(Exception):  # The same bug may well strike again, and it has been logged.
            race = Race(table.history)
            if ending := race.handle(commands.Abort(), self._services.clock.play_ms()):
                self._archive(Table(self._services, self, table.history + ending, race))

    # Time

    def recover(self, journaled: dict[str, list[bytes]], stopped_ms: int) -> None:
        for race, chunks in journaled.items():
            try:
                table = self._add(Table(self._services, self, unpack_events(chunks)))
            except Exception:
                log.exception("a race could not be recovered; its journal is kept", race=race)
                continue
            if table.race.state == "finished":
                self._archive(table)
            elif table.race.is_live:
                self._note_going(table)
                self.resume([table], stopped_ms)
                for listener in self.on_dealt:
                    listener(table)

    def resume(self, tables: Iterable[Table], since_ms: int) -> None:
        for table in tables:
            with contextlib.suppress(Refused):
                table.do(commands.Resume(since_ms))

    def tick(self, now_ms: int) -> None:
        if now_ms < self._next_due_ms:
            return
        for table in [table for table in self._by_id.values() if now_ms >= table.due_ms]:
            with contextlib.suppress(Refused):  # A bug has ended that race; `do` has logged it.
                if table.is_due(now_ms):
                    table.do(commands.Tick())
        self._next_due_ms = min((table.due_ms for table in self._by_id.values()), default=NEVER_MS)

    def send_news(self) -> None:
        """Called before each commit too, so that progress mostly leaves in the same write as an answer."""
        now_ms = self._services.clock.play_ms()
        for table in [table for table in self.with_news if now_ms >= table.next_news_ms]:
            del self.with_news[table]
            table.next_news_ms = now_ms + limits.TICK_MS
            try:
                table.send_news()
            except Exception:
                log.exception("a bug ended a race", race=table.race.id)
                self.abort(table)

    @property
    def any_going(self) -> bool:
        return bool(self._going)

    def retire_unused(self, now_ms: int) -> None:
        for table in self:
            if table.race.is_live:
                continue
            unattended_ms = limits.EMPTY_LOBBY_MS if table.race.state == "lobby" else limits.FINISHED_MS
            if now_ms - table.active_ms > (limits.QUIET_LOBBY_MS if table.audience else unattended_ms):
                self.close(table, "the room has closed, because nothing happened in it for a long time")
        counts = Counter(table.race.state for table in self._by_id.values())
        for state in _STATES:
            self._services.metrics.races.labels(state).set(counts[state])

    def close(self, table: Table, why: str) -> None:
        race = table.race
        self._services.journal.tell(table.audience, Left(race.id, why))
        for session in table.audience:
            table.release(session)
        for player in race.run_of:
            self._forget_going(table, player)
        for listener in self.on_closed:
            listener(table)
        del self._by_id[race.id]
        if race.code and self._by_code.get(race.code) is table:
            del self._by_code[race.code]
        if race.state == "lobby":
            self._services.journal.change(partial(journal.forget, race=race.id))

    def _is_busy(self, entrant: Entrant) -> bool:
        return self.is_racing(entrant.player) and not entrant.is_house

    def _unused_code(self) -> str:
        code = self.spare_codes.pop() if self.spare_codes else None
        while code is None or code in self._by_code:
            code = ids.new_code(self._services.entropy)
        return code

    def _add(self, table: Table) -> Table:
        self._by_id[table.race.id] = table
        if table.race.code:
            self._by_code[table.race.code] = table
        return table

    def _note_going(self, table: Table) -> None:
        for run in table.race.going:
            self._going.setdefault(run.entrant.player, []).append(table)
            self._reconsider(run.entrant.player, apart_from=table)

    def _forget_going(self, table: Table, player: str) -> None:
        if table in self.going(player):
            self._going[player].remove(table)
            if not self._going[player]:
                del self._going[player]
                self._reconsider(player, apart_from=table)

    def _reconsider(self, player: str, apart_from: Table) -> None:
        for session in self._services.sessions.of(player):
            if session.table and session.table is not apart_from:
                session.table.reconsider(session)

    def _archive(self, table: Table) -> None:
        finished = for_archive(table.race, table.history, timestamp(self._services.clock.utc()))
        self._services.journal.change(partial(archive.finish, race=finished))
        log.info("race finished", race=finished.id, game=finished.game, kind=finished.kind, racers=finished.racers)
