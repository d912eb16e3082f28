"""The next race on a code: a rematch, or the next round of a race night."""

from msgspec.structs import replace

from samedeal_protocol import requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.lobby.base.session import Session
from samedeal_server.lobby.desks.seating import Seating
from samedeal_server.lobby.hall.gallery import Ticket
from samedeal_server.lobby.hall.table import Table
from samedeal_server.lobby.hall.tables import Tables
from samedeal_server.race import commands
from samedeal_server.race.standings import tallies


class Rounds:
    def __init__(self, tables: Tables, seating: Seating) -> None:
        self._tables, self._seating = tables, seating
        tables.on_finished.append(self._move_night_on)
        tables.on_dealt.append(self._bring_spectators)

    def rematch(self, session: Session, _request: requests.Rematch) -> None:
        table, player = session.seat_table, session.me.player
        race = table.race
        if race.round > 1 and race.state != "finished" and table.holds_seat(session) and not race.has_started:
            # Asked twice, or a race night has already moved everyone on.
            self._seating.enter(session, table, ready=True)
            return
        if race.settings.kind == "daily":
            raise Refused(ErrorCode.NOT_ALLOWED, "a daily has one attempt; the next deal comes at midnight UTC")
        if race.state != "finished" or player in race.barred or (player not in race.entrants and player != race.host):
            raise Refused(ErrorCode.NOT_ALLOWED, "a rematch is for the players of a race that has finished")
        self._seating.require_free(session)
        latest = self._tables.latest_round(table)
        if latest.race.state == "finished":
            latest.race.require_welcome(player, invited=True)
            self._tables.require_room(session)
            latest = self._open_next(latest, host=latest.race.host if latest.attends(latest.race.host) else player)
        self._seating.enter(session, latest, ready=True, invited=True)
        table.rematching.add(player)
        table.announce_race()

    def _open_next(self, table: Table, host: str | None) -> Table:
        race = table.race
        stayers = [entrant for player, entrant in race.entrants.items() if player not in race.barred]
        same_deal = any(entrant.ghost is not None for entrant in stayers)
        settings = replace(
            race.settings,
            kind="private",
            seats=race.settings.seats if race.settings.night else max(len(stayers), 1),
            deal=race.settings.deal if same_deal else None,
            date=None,
        )
        following = self._tables.open(settings, after=race, tallies=tallies(race))
        following.do(commands.Host(host, sits_out=host == race.host and race.host_sits_out))
        for entrant in stayers:
            if entrant.is_house:
                following.do(commands.Join(entrant, invited=True))
        return following

    def _move_night_on(self, table: Table) -> None:
        if not table.race.settings.night or not any(not entrant.is_house for entrant in table.race.entrants.values()):
            return
        try:
            for session in table.audience[:1]:
                self._tables.require_room(session)
        except Refused:
            return  # The night goes on with the next `rematch` that is allowed.
        latecomers = [session for session, ticket in table.gallery.tickets.items() if ticket.wants_seat]
        following = self._open_next(table, table.race.host)
        race = following.race
        # All are seated before any is told, so that each gets one `race` message and not one for every seat.
        comers = []
        for session in [*table.seated.values(), *latecomers]:
            if session.me.player not in race.entrants and len(race.entrants) < race.settings.seats:
                following.do(commands.Join(session.me, invited=True))
                comers.append(session)
        for session in comers:
            table.release(session)
            following.seat(session)
        self._move_spectators(table, following)

    def _bring_spectators(self, table: Table) -> None:
        if table.race.round > 1:
            for earlier in self._tables:
                if earlier.race.room == table.race.room and earlier.race.round < table.race.round:
                    self._move_spectators(earlier, table)

    def _move_spectators(self, table: Table, following: Table) -> None:
        for session, ticket in list(table.gallery.tickets.items()):
            if not table.holds_seat(session) and session.intent != "follow":
                table.release(session)
                following.admit(session, Ticket(secret=ticket.secret, wants_seat=ticket.wants_seat))
