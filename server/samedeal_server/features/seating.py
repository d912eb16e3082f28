"""Entering and leaving races, and what happens to the place of a player who has dropped out."""

import asyncio
from collections.abc import Awaitable, Collection

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import BadInput, ErrorCode, Refused
from samedeal_protocol.messages import Left
from samedeal_server.engine.deal import parse_seed
from samedeal_server.engine.games import game_named
from samedeal_server.engine.pysol import parse_pysol_number
from samedeal_server.race import commands
from samedeal_server.race.events import Deal, Settings
from samedeal_server.race.formats import in_format
from samedeal_server.race.run import Run
from samedeal_server.rooms.deal_pool import FINDING_A_DEAL, DealPool
from samedeal_server.rooms.finder import RaceFinder
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import REPLACED, Room
from samedeal_server.rooms.spectators import SpectatorOptions
from samedeal_server.runtime import ids
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.scheduler import Sweep
from samedeal_server.runtime.sessions import Arrival, Session


def require_no_other_run(active: Collection[object], apart_from: object = None) -> None:
    """Refuses if a player has `active` races, and the one that they ask for is not among them."""
    if active and apart_from not in active:
        raise Refused(ErrorCode.NOT_ALLOWED, "your run in another race is still going; finish or stop it first")


class Seating:
    """Handles the requests that open, enter, play and leave a race."""

    def __init__(self, rooms: RoomRegistry, finder: RaceFinder, pool: DealPool, outbox: Outbox) -> None:
        self._rooms, self._finder, self._pool, self._outbox = rooms, finder, pool, outbox
        # When each player was first missed: from a seat in a lobby or the host's role, and from a run.
        self._away_since_ms: dict[tuple[Room, str], int] = {}
        self._gone_since_ms: dict[Run, int] = {}

    # Requests

    def create(self, session: Session, request: requests.Create) -> Awaitable[None] | None:
        game = game_named(request.game, request.options)
        settings = Settings(
            game=game.name,
            options=game.changed_options,
            seats=request.seats,
            target=request.target,
            seconds=request.seconds,
            countdown=request.countdown,
            spectators=request.spectators,
            difficulty=request.difficulty,
            deal=chosen_deal(request.deal) if request.deal else None,
            public=request.public,
            night=request.night,
        )
        settings = in_format(settings, request.format)
        if request.find_deal and not request.deal and self._pool.is_worth_a_search(game, request.difficulty):
            return self._open_after_search(
                self._pool.demand(game, request.difficulty), session, settings, request.sit_out
            )
        self._open_as_host(session, settings, request.sit_out)
        return None

    def join(self, session: Session, request: requests.Join) -> Awaitable[None] | None:
        room = self._finder.find_open(request.race, session.address)
        if room and room.may_have_opened:
            return self._join_earlier(session, request, None)
        if room and (self._belongs(session, room) or room.race.state == "lobby" or room.race.settings.night):
            self._join(session, room, request.resume)
            return None
        return self._join_earlier(session, request, room)

    def ready(self, session: Session, request: requests.Ready) -> None:
        room = self._own_seat(session)
        if not room.apply(commands.Ready(session.me.player, request.ready)):  # Nothing changed, but it needs an answer.
            room.announce_race(only_to=session)

    def move(self, session: Session, request: requests.Move, arrival: Arrival) -> None:
        room = self._rooms.require_room(session)
        if request.race is not None and request.race != room.race.id:
            raise Refused(ErrorCode.NOT_PLAYING, "that move was for another race")
        room.play(session, request, arrival)

    def stop(self, session: Session, _request: requests.Stop) -> None:
        self._own_seat(session).apply(commands.Stop(session.me.player))

    def leave(self, session: Session) -> None:
        if room := self._rooms.room_of(session):
            self.vacate(session)
            self._outbox.send(session, Left(room.race.id))
        session.intent = None

    # For other features

    def require_free(self, session: Session, apart_from: Room | None = None) -> None:
        """Refuses a player whose run in another race has not ended."""
        require_no_other_run(self._rooms.active(session.player_id), apart_from)

    def open_for(self, session: Session, settings: Settings) -> Room:
        self.require_free(session)
        self._rooms.require_capacity(session)
        return self._rooms.open(settings)

    def enter(self, session: Session, room: Room, *, ready: bool = False, invited: bool = False) -> None:
        """Takes a seat, or takes back one's place. If that is refused, the session stays where it was."""
        me, race = session.me, room.race
        self.require_free(session, apart_from=room)
        if not self._belongs(session, room):
            race.require_seat_for(me.player, invited=invited)
        self.vacate(session, apart_from=room)
        self._restore_owner(session, room)
        if me.player in race.sitting_out:
            room.admit(session, room.spectators.options.get(session, SpectatorOptions()))
            return
        if me.player not in race.entrants:
            if self._rooms.room_of(session) is room:
                room.release(session)
            room.apply(commands.Join(me, invited=invited))
        elif race.host is None and race.policy.has_host and race.state != "finished":
            room.apply(commands.Host(me.player))
        room.seat(session)
        if (ready or race.keeps_seats) and race.state == "lobby":
            room.apply(commands.Ready(me.player, True))

    def vacate(self, session: Session, apart_from: Room | None = None) -> None:
        """Leaves on purpose: a seat in a lobby is given up, a run is stopped, and the host's role passes on."""
        session.intent = None
        room = self._rooms.room_of(session)
        if room is None or room is apart_from:
            return
        held_seat = room.holds_seat(session)
        room.release(session)
        if session.player and (held_seat or room.race.host_sits_out):
            self._give_up_place(room, session.player.player, give_up_seat=held_seat)

    def free_abandoned_places(self, now_ms: int) -> Sweep:
        """Frees the lobby seats, and passes on the host's role, of players who have had no connection for a while."""
        earlier, self._away_since_ms = self._away_since_ms, {}

        def visit(room: Room) -> None:
            race = room.race
            if (
                race.state == "finished"
                or race.night_over
                or (race.is_live and (race.host is None or race.host in room.seated))
            ):
                return
            holders = [
                player for player, who in race.entrants.items() if not who.is_server_played and race.state == "lobby"
            ]
            for player in dict.fromkeys([*holders, *filter(None, [race.host])]):
                if not room.attends(player):
                    since_ms = self._away_since_ms[room, player] = earlier.get((room, player), now_ms)
                    # While nobody else is seated, an absent player keeps their place, since it is in no one's way.
                    racing_elsewhere = race.state == "lobby" and self._rooms.is_racing(player)
                    if racing_elsewhere or (now_ms - since_ms >= limits.AWAY_MS and room.seated):
                        self._give_up_place(room, player, give_up_seat=race.state == "lobby")

        return self._rooms.sweep(visit)

    def end_abandoned_runs(self, now_ms: int) -> Sweep:
        """Ends the runs of players who have been gone for a while, once they are all that the others wait for."""
        earlier, self._gone_since_ms = self._gone_since_ms, {}

        def visit(room: Room) -> None:
            race = room.race
            if race.state != "running" or len(room.seated) == len(race.runs):
                return
            awaited = [run for run in race.active if not run.entrant.is_server_played]
            gone = {run: earlier.get(run, now_ms) for run in awaited if run.entrant.player not in room.seated}
            self._gone_since_ms |= gone
            given_up = all(now_ms - gone.get(run, now_ms) >= limits.GONE_MS for run in awaited)
            if given_up and race.someone_waits and room.audience:
                for run in awaited:
                    room.apply(commands.Leave(run.entrant.player, "idle"))

        return self._rooms.sweep(visit)

    def _restore_owner(self, session: Session, room: Room) -> None:
        """Makes the room's owner its host again, if this is them coming back."""
        race = room.race
        if session.me.player == race.owner != race.host and race.state != "finished":
            room.apply(commands.Host(race.owner, race.owner_sits_out))

    def _open_as_host(self, session: Session, settings: Settings, sits_out: bool) -> None:
        room = self.open_for(session, settings)
        if sits_out:
            room.apply(commands.Host(session.me.player, sits_out=True))
        self.enter(session, room)

    async def _open_after_search(
        self, search: asyncio.Task[None], session: Session, settings: Settings, sits_out: bool
    ) -> None:
        self._outbox.send(session, FINDING_A_DEAL)
        await asyncio.wait([search], timeout=limits.FIND_DEAL_MS / 1000)
        self._open_as_host(session, settings, sits_out)

    def _give_up_place(self, room: Room, player: str, *, give_up_seat: bool) -> None:
        race = room.race
        if race.state != "finished" and race.host == player and not room.attends(player):
            room.apply(commands.Host(next(iter(room.seated), None)))
        if give_up_seat:
            room.apply(commands.Leave(player))

    def _belongs(self, session: Session, room: Room) -> bool:
        """Does this player already have a place here: a seat, or that of a host who sits out?"""
        race, player = room.race, session.me.player
        return (player in race.entrants and player not in race.barred) or player in race.sitting_out

    def _own_seat(self, session: Session) -> Room:
        if not (room := self._rooms.require_room(session)).holds_seat(session):
            raise Refused(ErrorCode.NOT_PLAYING, "you are watching this race, not racing in it")
        return room

    def _join(self, session: Session, room: Room, resume: bool) -> None:
        race, latest = room.race, self._current_round(session, room, resume)
        holder = latest.seated.get(session.me.player)
        if resume and holder and not session.succeeds(holder):
            raise Refused(ErrorCode.REPLACED, REPLACED)
        if latest is not room:
            # The result that was missed comes first.
            if self._belongs(session, room) and not self._rooms.is_racing(session.player_id):
                self.enter(session, room)
            self._join(session, latest, resume)
        elif self._waits_for_a_seat(session, room, resume):
            self.require_free(session)
            race.require_welcome(session.me.player)
            self.vacate(session, apart_from=room)
            self._restore_owner(session, room)
            room.admit(session, SpectatorOptions(wants_seat=True))
        else:
            self.enter(session, room)

    def _current_round(self, session: Session, room: Room, resume: bool) -> Room:
        """Returns the room that this player would be in by now, had they stayed connected to `room`."""
        latest = self._rooms.latest_round(room)
        holder = latest.seated.get(session.me.player)
        # A window that was left on a result does not follow the player's other window into the rematch.
        in_rematch = resume and self._belongs(session, latest) and (holder is None or session.succeeds(holder))
        return latest if room.race.settings.night or in_rematch else room

    def _waits_for_a_seat(self, session: Session, room: Room, resume: bool) -> bool:
        """Is this someone whom the room lets in, though it has no seat for them now?"""
        race = room.race
        if self._belongs(session, room) or race.has_free_seat:
            return False
        if race.state == "finished":
            return race.settings.night and self._rooms.on_code(race.code or "") is room
        if session.me.player == race.owner:
            return True
        return race.settings.night and (race.is_live or race.night_over or resume)

    async def _join_earlier(self, session: Session, request: requests.Join, current: Room | None) -> None:
        """Joins a race that may be in the archive. A code also leads a player back to their last result on it."""
        text, earlier = request.race, None
        if current is None or ids.as_code(text):
            earlier = await self._finder.find_finished(text, session.address)
        room = earlier if earlier and (current is None or self._belongs(session, earlier)) else current
        if room is None:
            raise self._finder.missing(text, session.address)
        self._join(session, room, request.resume)


def chosen_deal(deal: requests.ChosenDeal) -> Deal:
    if deal.seed is not None and deal.pysol_number is None:
        return Deal("chosen", seed=parse_seed(deal.seed))
    if deal.pysol_number is not None and deal.seed is None:
        return Deal("chosen", pysol_number=parse_pysol_number(deal.pysol_number))
    raise BadInput("a deal is either a seed or a pysol_number")
