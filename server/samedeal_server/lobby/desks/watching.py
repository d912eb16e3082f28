"""Spectating: one race, the list of public ones, or whichever is best."""

from collections.abc import Callable
from typing import Final

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Listing, Races
from samedeal_server.lobby.base.services import Services
from samedeal_server.lobby.base.session import Session
from samedeal_server.lobby.desks.dailies import Dailies
from samedeal_server.lobby.desks.seating import Seating
from samedeal_server.lobby.hall.gallery import Ticket
from samedeal_server.lobby.hall.table import Table
from samedeal_server.lobby.hall.tables import Tables
from samedeal_server.race import reports
from samedeal_server.race.sight import Sight

RESULT_SHOWN_MS: Final = 6_000  # How long a follower stays with a result before moving on.


class Watching:
    def __init__(self, services: Services, tables: Tables, seating: Seating, dailies: Dailies) -> None:
        self._services, self._tables, self._seating, self._dailies = services, tables, seating, dailies
        self._followers: dict[Session, int] = {}  # With the time at which their race was last seen running.
        self.all_races: Callable[[], Races] = lambda: self.own_races()[0]

    async def watch(self, session: Session, request: requests.Watch) -> None:
        picks = None if request.players is None else frozenset(request.players)
        if request.race is None and session.intent == "follow" and session.table:
            session.table.admit(session, Ticket(picks))
            return
        if request.race is None:
            self._seating.require_free(session)
            self._seating.leave(session)
            session.intent, self._followers[session] = "follow", -RESULT_SHOWN_MS
            self.move_followers_on(self._services.clock.play_ms())
            return
        table = await self._tables.find(request.race, session.address)
        ticket = Ticket(picks, request.secret)
        if earlier := table.gallery.tickets.get(session):
            ticket.secret, ticket.wants_seat = ticket.secret or earlier.secret, earlier.wants_seat
        if table.race.settings.kind == "daily":
            ticket.played_daily = await self._dailies.has_seen(session.player_id, table)
        self._require_sight(session, table, ticket)
        self._seating.vacate(session, apart_from=table)
        table.admit(session, ticket)

    def own_races(self) -> tuple[Races, list[tuple[int, int, int]]]:
        """The public races on this node, and how much each running one is worth watching."""
        public = [table for table in self._tables if _is_listed(table)]
        joinable = [table for table in public if _has_room(table)][: limits.PAGE_ROWS]
        running = sorted(filter(_is_watchable, public), key=_interest, reverse=True)[: limits.PAGE_ROWS]
        return Races([*map(_listing, joinable)], [*map(_listing, running)]), [*map(_interest, running)]

    def move_followers_on(self, now_ms: int) -> None:
        self._followers = {
            session: seen_ms for session, seen_ms in self._followers.items() if session.intent == "follow"
        }
        if not self._followers:
            return
        best = max(
            (table for table in self._tables if _is_listed(table) and _is_watchable(table)), key=_interest, default=None
        )
        for session, seen_ms in self._followers.items():
            if session.table and session.table.race.is_live:
                self._followers[session] = now_ms
            elif best and now_ms - seen_ms >= RESULT_SHOWN_MS:
                if self._tables.is_racing(session.player_id) or session.player_id in best.race.barred:
                    continue
                if session.table:
                    session.table.release(session)
                best.admit(session, Ticket())
                self._followers[session] = now_ms

    def _require_sight(self, session: Session, table: Table, ticket: Ticket) -> None:
        race = table.race
        if self._tables.get(race.id) is not table:
            raise Refused(ErrorCode.NO_SUCH_RACE, "that race has just closed")
        if ticket.secret and not table.is_commentator(ticket):
            self._services.allowances.wrong_guesses.spend(session.address)
            why = "that commentary link is wrong, or its host no longer sits out"
        elif session.player_id in race.barred:
            why = "the host has removed you from this room"
        elif self._tables.is_racing(session.player_id) or (
            race.state == "lobby" and session.player_id in race.entrants
        ):
            why = "you cannot watch while your own run is going or about to"
        elif table.sight_of(session, ticket) is not Sight.SCORES:
            return
        else:
            why = "play that day's daily first" if race.settings.kind == "daily" else "this race allows no spectators"
        raise Refused(ErrorCode.NOT_ALLOWED, why)


def _is_listed(table: Table) -> bool:
    return table.race.settings.public or table.race.settings.kind == "matched"


def _is_watchable(table: Table) -> bool:
    return table.race.is_live and table.race.settings.spectators != "none"


def _has_room(table: Table) -> bool:
    race = table.race
    free_seat = race.state == "lobby" and len(race.entrants) < race.settings.seats
    return free_seat and not race.settings.locked and table.attends(race.host)


def _interest(table: Table) -> tuple[int, int, int]:
    return table.rating, len(table.seated), len(table.gallery)


def _listing(table: Table) -> Listing:
    race, settings = table.race, table.race.settings
    return Listing(
        race.id,
        race.game.name,
        settings.target,
        settings.seconds,
        settings.seats,
        settings.kind,
        reports.seats(race)[: limits.LISTED_PLAYERS],
        len(table.gallery),
        race.code,
        max(len(race.entrants) - limits.LISTED_PLAYERS, 0),
    )
