"""What only a race's host can do."""

from msgspec.structs import replace

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Left
from samedeal_server.engine.games import game_named
from samedeal_server.lobby.base import ids
from samedeal_server.lobby.base.services import Services
from samedeal_server.lobby.base.session import Session
from samedeal_server.lobby.hall.gallery import Ticket
from samedeal_server.lobby.hall.tables import Tables
from samedeal_server.race import commands
from samedeal_server.race.events import Entrant
from samedeal_server.solver.bots import LEVELS


class Hosting:
    def __init__(self, services: Services, tables: Tables) -> None:
        self._services, self._tables = services, tables

    def start(self, session: Session, _request: requests.Start) -> None:
        session.seat_table.race.require_startable(session.me.player)
        self._tables.begin(session.seat_table)

    def end_round(self, session: Session, _request: requests.EndRound) -> None:
        session.seat_table.do(commands.EndRound(session.me.player))

    def configure(self, session: Session, request: requests.Configure) -> None:
        table = session.seat_table
        settings = table.race.settings
        if request.game is not None or request.options is not None:
            game = game_named(request.game or settings.game, request.options)
            if game.name != settings.game or request.options is not None:
                settings = replace(settings, game=game.name, options=game.changed_options)
        named = {key: getattr(request, key) for key in ("target", "seconds", "spectators", "difficulty", "locked")}
        changes = {key: None if value == "any" else value for key, value in named.items() if value is not None}
        table.do(commands.Configure(session.me.player, replace(settings, **changes)))

    def add_bot(self, session: Session, request: requests.AddBot) -> None:
        in_use = [table.race for table in self._tables if table.race.is_live or table.audience]
        bots = sum(
            who.level is not None for race in in_use if race.state != "finished" for who in race.entrants.values()
        )
        if self._services.allowances.enabled and bots >= limits.BOTS:
            raise Refused(ErrorCode.TOO_MANY, f"all {limits.BOTS} of this server's bots are busy; try again soon")
        bot = Entrant(ids.new_player_id(self._services.entropy), LEVELS[request.level].name, True, request.level)
        session.seat_table.do(commands.AddBot(session.me.player, bot))

    def sit_out(self, session: Session, request: requests.SitOut) -> None:
        table, me = session.seat_table, session.me
        holder = table.seated.get(me.player)
        table.do(commands.SitOut(me, request.out))
        if not request.out:
            table.seat(session)
            return
        if holder:
            table.release(holder)
            if holder is not session:
                self._services.journal.send(holder, Left(table.race.id, "you gave up this seat in another window"))
        table.admit(session, Ticket())

    def remove(self, session: Session, request: requests.Remove) -> None:
        table, player = session.seat_table, request.player
        table.race.require_removable(session.me.player, player)
        if player not in table.race.entrants and not table.attends(player):
            raise Refused(ErrorCode.NO_SUCH_PLAYER, "that player is not in this room")
        for removed in [attendee for attendee in table.audience if attendee.player_id == player]:
            table.release(removed)
            self._services.journal.send(removed, Left(table.race.id, "the host has removed you from this room"))
        table.do(commands.Remove(session.me.player, player))
