"""What only a race's host can do."""

from msgspec.structs import replace

from samedeal_protocol import requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import Left
from samedeal_server.engine.games import game_named
from samedeal_server.race import commands
from samedeal_server.race.events import Entrant
from samedeal_server.race.formats import for_game, in_format
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.spectators import SpectatorOptions
from samedeal_server.runtime import ids
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.rate_limits import RateLimit
from samedeal_server.runtime.sessions import Session
from samedeal_server.solver.bots import LEVELS


class Hosting:
    """Handles the host's requests. The race checks that the sender is its host."""

    def __init__(self, rooms: RoomRegistry, outbox: Outbox, secrets: Secrets, seats_dealt: RateLimit) -> None:
        self._rooms, self._outbox, self._secrets, self._seats_dealt = rooms, outbox, secrets, seats_dealt

    def start(self, session: Session, _request: requests.Start) -> None:
        room = self._rooms.require_room(session)
        room.race.require_startable(session.me.player)
        self._seats_dealt.spend(room.race.series, len(room.race.entrants))
        self._rooms.begin(room)

    def end_round(self, session: Session, _request: requests.EndRound) -> None:
        self._rooms.require_room(session).apply(commands.EndRound(session.me.player))

    def end_night(self, session: Session, _request: requests.EndNight) -> None:
        room, host = self._rooms.require_room(session), session.me.player
        if room.race.settings.night and room.race.is_live:
            room.apply(commands.EndRound(host))  # This opens the next lobby, where the night then ends.
        self._rooms.latest_round(room).apply(commands.EndNight(host))

    def hand_over(self, session: Session, request: requests.HandOver) -> None:
        self._rooms.require_room(session).apply(commands.HandOver(session.me.player, request.player))

    def configure(self, session: Session, request: requests.Configure) -> None:
        room = self._rooms.require_room(session)
        settings = room.race.settings
        if request.game is not None or request.options is not None:
            game = game_named(request.game or settings.game, request.options)
            if game.name != settings.game or request.options is not None:
                settings = for_game(settings, game)
        named = {key: getattr(request, key) for key in ("target", "seconds", "spectators", "difficulty", "locked")}
        changes = {key: None if value == "any" else value for key, value in named.items() if value is not None}
        room.apply(commands.Configure(session.me.player, in_format(replace(settings, **changes), request.format)))

    def add_bot(self, session: Session, request: requests.AddBot) -> None:
        room = self._rooms.require_room(session)
        self._rooms.require_bots_fit(room, more=1)
        bot = Entrant(ids.new_player_id(self._secrets.entropy), LEVELS[request.level].name, True, request.level)
        room.apply(commands.AddBot(session.me.player, bot))

    def sit_out(self, session: Session, request: requests.SitOut) -> None:
        room, me = self._rooms.require_room(session), session.me
        holder = room.seated.get(me.player)
        room.apply(commands.SitOut(me, request.out))
        if not request.out:
            room.seat(session)
            return
        if holder:
            room.release(holder)
            if holder is not session:
                self._outbox.send(holder, Left(room.race.id, "you gave up this seat in another window"))
        room.admit(session, SpectatorOptions())

    def remove(self, session: Session, request: requests.Remove) -> None:
        room, player = self._rooms.require_room(session), request.player
        room.race.require_removable(session.me.player, player)
        if player not in room.race.entrants and not room.attends(player):
            raise Refused(ErrorCode.NO_SUCH_PLAYER, "that player is not in this room")
        for removed in [attendee for attendee in room.audience if attendee.player_id == player]:
            room.release(removed)
            self._outbox.send(removed, Left(room.race.id, "the host has removed you from this room"))
        room.apply(commands.Remove(session.me.player, player))
