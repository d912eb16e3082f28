"""The next race on a code: a rematch, or the next round of a race night."""

import contextlib

from msgspec.structs import replace

from samedeal_protocol import requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_server.features.seating import Seating
from samedeal_server.race import commands
from samedeal_server.race.events import Entrant
from samedeal_server.race.standings import tallies
from samedeal_server.race.state import RaceState
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import Room
from samedeal_server.rooms.spectators import SpectatorOptions
from samedeal_server.runtime.scheduler import Sweep
from samedeal_server.runtime.sessions import Intent, Session


class Rematches:
    """Handles `rematch`, and moves a race night and its spectators on to the next round."""

    def __init__(self, rooms: RoomRegistry, seating: Seating) -> None:
        self._rooms, self._seating = rooms, seating

    def rematch(self, session: Session, _request: requests.Rematch) -> None:
        room, player = self._rooms.require_room(session), session.me.player
        race = room.race
        has_a_place = room.holds_seat(session) or player in race.sitting_out
        if race.round > 1 and race.state != "finished" and has_a_place and not race.has_started:
            # Asked twice, or a race night has already moved everyone on.
            self._seating.enter(session, room, ready=True)
            return
        if race.policy.in_tournament:
            raise Refused(ErrorCode.NOT_ALLOWED, "a tournament's race has no rematch; you are called to the next one")
        if not race.policy.has_code:
            raise Refused(ErrorCode.NOT_ALLOWED, "a daily has one attempt; the next deal comes at midnight UTC")
        took_part = player in race.entrants or player in (race.host, race.owner)
        if race.state != "finished" or player in race.barred or not took_part:
            raise Refused(ErrorCode.NOT_ALLOWED, "a rematch is for the players of a race that has finished")
        self._seating.require_free(session)
        latest = self._rooms.latest_round(room)
        if latest.race.state == "finished":
            latest.race.require_welcome(player, invited=True)
            self._rooms.require_capacity(session, latest.race.ghost_moves)
            host = latest.race.host if latest.attends(latest.race.host) else player
            latest = self._open_next(latest, host, _server_played(latest.race))
        self._seating.enter(session, latest, ready=True, invited=True)
        room.rematching = self._waiting_after(room)
        room.announce_race()

    def move_night_on(self, room: Room) -> None:
        """Opens the lobby that follows a night's round, and takes everyone there."""
        race = room.race
        if not race.settings.night:
            return
        people = {session.me.player: session for session in [*_latecomers(room), *room.seated.values()]}
        # People come before bots.
        bots = _server_played(race)[: max(race.settings.seats - len(people), 0)]
        only_bots_raced = all(entrant.is_server_played for entrant in race.entrants.values())
        if only_bots_raced and (not room.audience or len(bots) == race.settings.seats):
            return  # Nobody would see the next round, or it would start by itself for ever.
        try:
            for session in room.audience[:1]:
                self._rooms.require_capacity(session)
        except Refused:
            return  # The night goes on with the next `rematch` that is allowed.
        following = self._open_next(room, race.host, bots)
        self._seat_all([*room.seated.values(), *_latecomers(room)], room, following)
        self._move_spectators(room, following)

    def bring_spectators(self, room: Room) -> None:
        """Moves the spectators of a series' earlier races to the one that has just been dealt."""
        if room.race.round > 1:
            for earlier in self._rooms:
                if earlier.race.series == room.race.series and earlier.race.round < room.race.round:
                    self._move_spectators(earlier, room)

    def keep_series_current(self) -> Sweep:
        """Seats latecomers as soon as there is a place, and keeps each result's offers of a rematch true."""

        def visit(room: Room) -> None:
            race = room.race
            if race.has_free_seat:
                with contextlib.suppress(Refused):  # A lobby that has had too many changes takes no more.
                    self._seat_all(_latecomers(room), room, room)
            elif race.state != "finished":
                return
            elif _latecomers(room) and self._rooms.latest_round(room) is room:
                self.move_night_on(room)
            elif room.rematching != (waiting := self._waiting_after(room)):
                room.rematching = waiting
                room.announce_race()

        return self._rooms.sweep(visit)

    def _waiting_after(self, room: Room) -> set[str]:
        """Returns the players who are in the lobby of this race's rematch."""
        latest = self._rooms.latest_round(room)
        return set(latest.seated) if latest.race.state == "lobby" and not latest.race.settings.night else set()

    def _open_next(self, room: Room, host: str | None, bots: list[Entrant]) -> Room:
        race = room.race
        welcome = [entrant for player, entrant in race.entrants.items() if player not in race.barred]
        same_deal = any(entrant.ghost is not None for entrant in welcome)
        settings = replace(
            race.settings,
            kind="private",
            seats=race.settings.seats if race.settings.night else max(len(welcome), 1),
            deal=race.settings.deal if same_deal else None,
            date=None,
        )
        following = self._rooms.open(settings, after=race, tallies=tallies(race))
        for player in dict.fromkeys([race.owner, host]):
            if player != following.race.host:
                following.apply(commands.Host(player, sits_out=player in race.sitting_out))
        for bot in bots:
            following.apply(commands.Join(bot, invited=True))
        return following

    def _seat_all(self, sessions: list[Session], room: Room, lobby: Room) -> None:
        """Seats as many as fit. None is told before all are seated, so each gets one `race` message."""
        seated = []
        for session in sessions:
            player, race = session.me.player, lobby.race
            if race.has_free_seat and player not in race.entrants and player not in race.sitting_out:
                lobby.apply(commands.Join(session.me, invited=True))
                seated.append(session)
        for session in seated:
            room.release(session)
        lobby.seat(*seated)

    def _move_spectators(self, room: Room, following: Room) -> None:
        moving = {}
        for session, options in list(room.spectators.options.items()):
            if not room.holds_seat(session) and session.intent is not Intent.FOLLOW:
                room.release(session)
                # The next round may have other players, so only the choice of no boards at all carries over.
                picks = None if options.picks else options.picks
                moving[session] = SpectatorOptions(picks, options.secret, wants_seat=options.wants_seat)
        following.admit_all(moving)


def _server_played(race: RaceState) -> list[Entrant]:
    return [who for player, who in race.entrants.items() if who.is_server_played and player not in race.barred]


def _latecomers(room: Room) -> list[Session]:
    return [session for session, options in room.spectators.options.items() if options.wants_seat]
