"""What is built on a finished race: its record, replays and ghosts."""

from collections.abc import Callable, Hashable
from functools import partial
from sys import intern
from typing import Final

import msgspec

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import BadInput, ErrorCode, Refused
from samedeal_server.features.daily import Dailies
from samedeal_server.features.seating import Seating
from samedeal_server.race import commands, names
from samedeal_server.race.events import Deal, Entrant, Settings
from samedeal_server.race.standings import standings
from samedeal_server.rooms import archive_jobs
from samedeal_server.rooms.archive_worker import run_on_events
from samedeal_server.rooms.finder import RaceFinder
from samedeal_server.rooms.room import Room
from samedeal_server.runtime import ids
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.sessions import Asker, OutgoingMessage, Session
from samedeal_server.runtime.shared_work import SharedWork
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.runtime.workers import Workers
from samedeal_server.store import archive, journal

_MOST_KEPT: Final = 100
_BYTES_KEPT: Final = 8 * 2**20


class Replays:
    """Handles `replay` and `ghost`, for races whose deal is no longer secret."""

    def __init__(
        self,
        finder: RaceFinder,
        seating: Seating,
        dailies: Dailies,
        outbox: Outbox,
        db: Transactions,
        workers: Workers,
        tasks: Tasks,
        rate_limits: RateLimits,
        secrets: Secrets,
    ) -> None:
        self._finder, self._seating, self._dailies, self._outbox, self._db = finder, seating, dailies, outbox, db
        self._workers, self._rate_limits, self._secrets = workers, rate_limits, secrets
        self._building: SharedWork[OutgoingMessage] = SharedWork(tasks)
        self._built: dict[Hashable, OutgoingMessage] = {}  # The most recently used comes last.

    async def record(self, asker: Asker, text: str) -> msgspec.Raw:
        """Returns a race's record as JSON."""
        return content(await self.build(asker, await self.published(asker, text), archive_jobs.record_json))

    async def replay(self, session: Session, request: requests.GetReplay) -> None:
        secret = await self._secret_daily(session, request.race) if session.role == "moderator" else None
        room = secret or await self.published(session, request.race)
        job = archive_jobs.encoded_replay_without_seed if secret else archive_jobs.encoded_replay
        own = room.race.run_of.get(session.player_id or "")
        seat = own.seat if own and request.seat is None else seat_in(room, request.seat)
        self._outbox.forward(session, [await self.build(session, room, job, seat, session.encoding)])

    async def ghost(self, session: Session, request: requests.Ghost) -> None:
        room = await self.published(session, request.race)
        race = room.race
        run = race.runs[seat_in(room, request.seat)] if request.player is None else race.run_of.get(request.player)
        if run is None:
            raise Refused(ErrorCode.NO_SUCH_PLAYER, "that player was not in that race")
        self._rate_limits.new_races.spend(session.address, run.recorded_moves // limits.GHOST_MOVES_PER_RACE)
        packed = content(await self.build(session, room, archive_jobs.ghost_line, run.seat))
        assert race.deal
        deal = Deal("chosen", race.deal.seed, race.deal.pysol_number, race.deal.difficulty)
        settings = Settings(
            race.game.name, race.settings.options, 2, race.settings.target, race.settings.seconds, deal=deal
        )
        moves, times_ms = msgspec.msgpack.decode(packed)
        line = tuple(zip(map(intern, moves), times_ms, strict=True))
        ghost = Entrant(
            ids.new_player_id(self._secrets.entropy),
            run.entrant.name,
            run.entrant.bot,
            ghost=line,
            to_beat=run.ranked_by,
            ghost_of=run.entrant.ghost_of or run.entrant.player,
        )
        challenge = self._seating.open_for(session, settings)
        challenge.apply(commands.Join(ghost))
        self._seating.enter(session, challenge)

    async def published(self, asker: Asker, text: str) -> Room:
        """Returns a finished race whose deal is public. All that would give a deal away must get its race here."""
        address = asker.address
        room = await self._finder.find_finished(text, address)
        if room is None:
            in_journal = await self._db.read(partial(journal.holds, race=ids.as_id(text)))
            if in_journal or self._finder.find_open(text, address):
                raise Refused(ErrorCode.NOT_ALLOWED, "that race has not finished; its deal is secret until it has")
            raise self._finder.missing(text, address)
        if room.race.policy.shares_deal and not room.deal_is_public:
            raise Refused(ErrorCode.NOT_ALLOWED, "that deal is secret until the last race of its round has ended")
        if not await self._dailies.is_public(room):
            raise Refused(
                ErrorCode.NOT_ALLOWED, "a daily's deal is secret until its day, and its last attempt, are over"
            )
        return room

    async def _secret_daily(self, session: Session, text: str) -> Room | None:
        """A moderator must be able to judge today's daily. Once they have played it, they could have watched it too."""
        room = await self._finder.find_finished(text, session.address)
        if room is None or await self._dailies.is_public(room):
            return None
        if not await self._dailies.has_seen(session.player_id, room):
            raise Refused(
                ErrorCode.NOT_ALLOWED, "this daily is still secret; finish it yourself, or wait for its day to end"
            )
        return room

    async def build(self, asker: Asker, room: Room, job: Callable[..., bytes], *args: Hashable) -> OutgoingMessage:
        """Returns what a job of `archive_jobs` makes of a race. It runs once, and its result is kept for a while."""
        race, current = room.race.id, names.shown_in(room.race)
        size = await self._db.read(partial(archive.size_of, race=race)) or 0
        self._rate_limits.replays.spend(asker.address, 1 + size // limits.REPLAY_BYTES)

        async def run_job() -> OutgoingMessage:
            finished = await self._db.read(partial(archive.finished_at, race=race))
            packed = await run_on_events(self._db, self._workers, asker, race, current, job, finished, *args)
            return OutgoingMessage(msgspec.Raw(packed))

        key = race, job, args, tuple(current.values())
        built = self._built.pop(key) if key in self._built else await self._building.result(key, run_job)
        self._built[key] = built
        while len(self._built) > _MOST_KEPT or sum(len(content(kept)) for kept in self._built.values()) > _BYTES_KEPT:
            del self._built[next(iter(self._built))]
        return built


def content(built: OutgoingMessage) -> msgspec.Raw:
    assert isinstance(built.message, msgspec.Raw)
    return built.message


def seat_in(room: Room, seat: int | None) -> int:
    if seat is not None and seat >= len(room.race.runs):
        raise BadInput(f"there is no seat {seat}; the race has seats 0 to {len(room.race.runs) - 1}")
    return standings(room.race)[0].seat if seat is None else seat
