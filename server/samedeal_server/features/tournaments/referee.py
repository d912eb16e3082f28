"""The races of tournaments: opening them, calling their players, and reporting how they ended."""

import asyncio
import contextlib
from functools import partial
from typing import Final

import structlog
from msgspec.structs import replace
from sqlalchemy import Connection

from samedeal_protocol.errors import Refused
from samedeal_protocol.messages import EntryStatus, Paired
from samedeal_server.engine.games import game_named
from samedeal_server.features.tournaments.ledger import Ledger
from samedeal_server.race import commands
from samedeal_server.race.events import TournamentRace
from samedeal_server.rooms.deal_pool import DealPool
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import Room
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.topics import Topics
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import pairings
from samedeal_server.tournament.model import Tournament
from samedeal_server.tournament.outcomes import no_contest, outcome_by_marks, outcome_of
from samedeal_server.tournament.setup import race_settings
from samedeal_server.tournament.standings import Standings

ENFORCE_MS: Final = 1_000
_RACES_PER_TURN: Final = 16
_ENFORCED_AT_ONCE: Final = 50
_FORFEITED: Final = "You did not join your race in time, and lost it."
_COME_BACK: Final = " Enter again when you are ready for the next."

log = structlog.get_logger()


class Referee:
    """Looks after the tournament races on this node, whichever node directs their tournament."""

    def __init__(
        self,
        rooms: RoomRegistry,
        ledger: Ledger,
        pool: DealPool,
        topics: Topics,
        db: Transactions,
        clock: Clock,
        rate_limits: RateLimits,
    ) -> None:
        self._rooms, self._ledger, self._pool, self._topics = rooms, ledger, pool, topics
        self._db, self._clock, self._rate_limits = db, clock, rate_limits
        self._going: dict[str, dict[Room, None]] = {}  # By tournament.
        self._opening = asyncio.Lock()
        self._is_enforcing = False

    @property
    def has_races(self) -> bool:
        return bool(self._going)

    async def open_races(self, tournament: Tournament) -> None:
        """Opens one in each commit, which also marks it as opened. Only a tournament's director may call this.

        With the joining and dealing that follow, each takes the event loop over a millisecond.
        """
        is_more = True
        while is_more:
            async with self._opening:  # Tournaments take turns.
                waiting = await self._db.read(
                    partial(pairings.unopened, tournament=tournament.id, most=_RACES_PER_TURN)
                )
                try:
                    self._rate_limits.tournament_races.spend(tournament.id, len(waiting))
                except Refused:
                    return
                for pairing in waiting:
                    self._db.write(partial(pairings.note_opened, race=pairing.race))
                    self._open(tournament, pairing)
                    await self._db.wait_committed()
            is_more = len(waiting) == _RACES_PER_TURN

    async def decide_lost_races(self, tournament: str) -> None:
        """A race that a bug or damage has ended reports nothing. It counts as it stood, or else as a draw."""
        lost = await self._db.read(partial(pairings.left_undecided, tournament=tournament))
        now_ms = self._clock.wall_ms()

        def decide(db: Connection) -> None:
            for race, marks in lost.items():
                pairings.decide(db, race, outcome_by_marks(marks, now_ms) if marks else no_contest(now_ms))

        if lost:
            log.warning("races of a tournament ended without a result", tournament=tournament, races=len(lost))
            await self._db.write_and_wait(decide)

    def note_going(self, room: Room) -> None:
        if (part := room.race.settings.tournament) and self._is_going(room):
            self._going.setdefault(part.id, {})[room] = None

    def call_players(self, room: Room) -> None:
        race, part = room.race, room.race.settings.tournament
        assert part
        self.note_going(room)
        for player, opponent in zip(race.entrants, reversed(race.entrants.values()), strict=True):
            call = Paired(part.id, race.id, part.title, part.round, opponent.name, part.wait)
            self._topics.send_to([player], call)

    def report(self, room: Room) -> None:
        """The outcome is saved in the commit that archives the race."""
        race, part = room.race, room.race.settings.tournament
        if part is None:
            return
        self._db.write(partial(pairings.decide, race=race.id, outcome=outcome_of(race.runs, self._clock.wall_ms())))
        is_dismissed = room not in self._going.get(part.id, ())
        for run in race.runs:
            if run.ended == "forfeit" and not is_dismissed:
                why = _FORFEITED if part.is_knockout else _FORFEITED + _COME_BACK
                self._topics.send_to([run.entrant.player], EntryStatus(part.id, "absent", why))

    async def enforce(self) -> None:
        """Ends the races of players who have withdrawn or been removed, and the lobbies of what was cancelled."""
        if self._is_enforcing:
            return
        self._going = {
            tournament: going
            for tournament, rooms in self._going.items()
            if (going := {room: None for room in rooms if self._is_going(room)})
        }
        self._is_enforcing = True
        try:
            current = await self._ledger.get_all(self._going, at_least_ms=ENFORCE_MS // 2)
            races = [(room, standings) for standings in current.values() for room in self._in_question(standings)]
            for number, (room, standings) in enumerate(races, 1):
                with contextlib.suppress(Refused):  # A bug has ended that race; `apply` has logged it.
                    self._enforce_in(room, standings)
                if not number % _ENFORCED_AT_ONCE:
                    await asyncio.sleep(0)
        finally:
            self._is_enforcing = False

    def _in_question(self, standings: Standings) -> list[Room]:
        going = self._going[standings.tournament.id]
        if standings.tournament.is_over:
            return list(going)
        gone = {row.entry.player for row in standings.rows if row.entry.status != "entered"}
        return [room for room in going if not gone.isdisjoint(room.race.entrants)] if gone else []

    def _enforce_in(self, room: Room, standings: Standings) -> None:
        race, rows = room.race, [standings.row_of.get(player) for player in room.race.entrants]
        # A copy from before this pairing could have a player as withdrawn who has come back since.
        if not self._is_going(room) or not all(row and row.undecided and row.undecided.race == race.id for row in rows):
            return
        status_of = {row.entry.player: row.entry.status for row in rows if row}
        gone = tuple(player for player, status in status_of.items() if status != "entered")
        if race.state == "lobby" and (gone or standings.tournament.is_over):
            del self._going[standings.tournament.id][room]
            room.apply(commands.Forfeit(gone))
        for player in gone:
            if status_of[player] == "removed" and race.is_active(player):
                room.apply(commands.Leave(player, "removed"))

    def _is_going(self, room: Room) -> bool:
        return room.race.state != "finished" and self._rooms.get(room.race.id) is room

    def _open(self, tournament: Tournament, pairing: pairings.Unopened) -> None:
        if self._rooms.get(pairing.race):
            return
        setup, settings = tournament.setup, race_settings(tournament.setup)
        part = TournamentRace(
            tournament.id,
            setup.title,
            pairing.round,
            setup.wait,
            pairing.is_shared,
            setup.rated,
            setup.format == "knockout",
        )
        deal = pairing.deal or self._pool.deal_for(game_named(settings.game, settings.options), settings.difficulty)
        room = self._rooms.open(replace(settings, kind="tournament", deal=deal, tournament=part), race=pairing.race)
        room.apply(commands.Call(tuple(pairing.entrants), setup.wait * 1000))
