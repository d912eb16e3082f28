"""What an organiser can do. They own a tournament whether they are connected or not."""

from collections.abc import Callable
from typing import Final, Literal, NamedTuple, TypeVar

from msgspec.structs import replace
from sqlalchemy import Connection

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.messages import EntryStatus, TournamentInfo
from samedeal_server.features.sanctions import Sanctions
from samedeal_server.features.seasons import SeasonTables
from samedeal_server.features.tournaments.director import Director
from samedeal_server.features.tournaments.entering import Entering
from samedeal_server.features.tournaments.ledger import Ledger
from samedeal_server.runtime import ids
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.ids import Secrets
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.sessions import Session
from samedeal_server.runtime.topics import Topics
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import entries, pairings, tournaments
from samedeal_server.tournament import outcomes, views
from samedeal_server.tournament.model import Tournament
from samedeal_server.tournament.setup import edited_setup, new_setup
from samedeal_server.tournament.standings import Standings

C = TypeVar("C", bound=requests.TournamentChoices)
Organisers = Literal["anyone", "accounts", "moderators", "nobody"]

_ROLES: Final[dict[Organisers, tuple[str, ...]]] = {
    "anyone": ("guest", "player", "moderator"),
    "accounts": ("player", "moderator"),
    "moderators": ("moderator",),
    "nobody": (),
}
_WHY_NOT: Final[dict[Organisers, str]] = {
    "accounts": "on this server, organising a tournament takes an account",
    "moderators": "on this server, only moderators organise tournaments",
    "nobody": "this server's operator has turned new tournaments off",
}
_TRIES: Final = 4  # A change is decided again whenever the director has taken a step meanwhile.


class _Change(NamedTuple):
    tournament: Tournament
    also: Callable[[Connection], object] | None = None


class Organising:
    """Handles the organiser's requests. A moderator may do to any tournament what its organiser can."""

    def __init__(
        self,
        ledger: Ledger,
        director: Director,
        entering: Entering,
        topics: Topics,
        db: Transactions,
        clock: Clock,
        rate_limits: RateLimits,
        secrets: Secrets,
        seasons: SeasonTables,
        sanctions: Sanctions,
        organisers: Organisers,
    ) -> None:
        self._ledger, self._director, self._entering, self._topics = ledger, director, entering, topics
        self._db, self._clock, self._rate_limits, self._secrets = db, clock, rate_limits, secrets
        self._seasons, self._sanctions, self._organisers = seasons, sanctions, organisers

    def may_create(self, role: str) -> bool:
        return role in _ROLES[self._organisers]

    async def create(self, session: Session, request: requests.CreateTournament) -> TournamentInfo:
        if not self.may_create(session.role):
            raise Refused(ErrorCode.NOT_ALLOWED, _WHY_NOT[self._organisers])
        self._sanctions.require_voice(session.me.player)
        setup, me, now_ms = new_setup(await self._with_season(session, request)), session.me, self._clock.wall_ms()
        self._rate_limits.new_tournaments.spend(session.address)
        id_ = ids.new_tournament_id(self._secrets.entropy)
        tournament = Tournament(id_, id_, me.player, setup, now_ms + round(request.starts_in * 1000), "open", me.name)

        def store(db: Connection) -> Refused | None:
            everyones, theirs = tournaments.count_live(db, me.player) if self._rate_limits.enabled else (0, 0)
            if theirs >= limits.TOURNAMENTS_PER_ORGANISER:
                return Refused(ErrorCode.TOO_MANY, f"you have {theirs} tournaments open or running; cancel one first")
            if everyones >= limits.TOURNAMENTS:
                return Refused(ErrorCode.TOO_MANY, f"this server already has {limits.TOURNAMENTS} tournaments to run")
            tournaments.add(db, tournament, now_ms)
            return None

        if refusal := await self._db.write_and_wait(store, then=lambda _: self._director.wake()):
            raise refusal
        return views.outline(Standings(tournament, [], []), now_ms)

    async def edit(self, session: Session, request: requests.EditTournament) -> TournamentInfo:
        if request.title or request.description or request.public:
            self._sanctions.require_voice(session.me.player)
        request = await self._with_season(session, request)

        def decide(standings: Standings) -> _Change:
            old = _not_over(standings.tournament)
            new = replace(old, setup=edited_setup(old.setup, request, has_started=old.state != "open"))
            if new.setup.format == "swiss" and (new.setup.rounds or 0) < standings.round:
                raise Refused(ErrorCode.NOT_ALLOWED, f"round {standings.round} has been paired already")
            if request.starts_in is None:
                return _Change(new)
            new = replace(new, starts_ms=self._clock.wall_ms() + round(request.starts_in * 1000))
            return _Change(new, lambda db: entries.forget_check_ins(db, old.id))

        return self._answer(session, await self._change(session, request.tournament, decide))

    async def cancel(self, session: Session, request: requests.CancelTournament) -> TournamentInfo:
        def decide(standings: Standings) -> _Change:
            by = "its organiser" if standings.tournament.organiser == session.me.player else "a moderator"
            return _Change(replace(_not_over(standings.tournament), state="cancelled", reason=f"{by} called it off"))

        standings = await self._change(session, request.tournament, decide)
        self._entering.tell_of_cancelling(standings, standings.tournament.reason or "")
        return self._answer(session, standings)

    async def remove(self, session: Session, request: requests.RemoveEntrant) -> TournamentInfo:
        player = ids.as_id(request.player)

        def decide(standings: Standings) -> _Change:
            id_, row = standings.tournament.id, standings.row_of.get(player)
            if row is None or (request.undo and row.status != "removed"):
                what = "been removed from" if request.undo else "entered"
                raise Refused(ErrorCode.NO_SUCH_PLAYER, f"that player has not {what} this tournament")
            if request.undo:
                return _Change(standings.tournament, lambda db: entries.change_status(db, id_, player, "withdrawn"))
            return _Change(standings.tournament, lambda db: entries.change_status(db, id_, player, "removed"))

        standings = await self._change(session, request.tournament, decide)
        if not request.undo:
            news = f"The organiser has removed you from {standings.tournament.setup.title}."
            self._topics.send_to([player], EntryStatus(standings.tournament.id, "removed", news))
        return self._answer(session, standings)

    async def correct(self, session: Session, request: requests.CorrectResult) -> TournamentInfo:
        def decide(standings: Standings) -> _Change:
            winner = None if request.winner is None else ids.as_id(request.winner)
            pairing = outcomes.corrected(standings, ids.as_id(request.race), winner)
            return _Change(standings.tournament, lambda db: pairings.correct(db, pairing))

        return self._answer(session, await self._change(session, request.tournament, decide))

    async def _with_season(self, session: Session, request: C) -> C:
        """A season takes only its own organiser's tournaments."""
        if not request.season:
            return request
        return replace(request, season=await self._seasons.require_own(session, request.season))

    async def _change(self, session: Session, text: str, decide: Callable[[Standings], _Change]) -> Standings:
        """Stores a change on condition that the tournament is as it was decided on, and returns how it then stands."""
        for _ in range(_TRIES):
            standings = await self._ledger.get(session, text, exact=True)
            if session.me.player != standings.tournament.organiser and session.role != "moderator":
                raise Refused(ErrorCode.NOT_ALLOWED, "only the organiser can do that")
            self._rate_limits.tournament_changes.spend(session.address)
            if await self._store(decide(standings)):
                return await self._ledger.get(session, text, exact=True)
        raise Refused(ErrorCode.UNAVAILABLE, "the tournament kept moving on meanwhile; try again")

    async def _store(self, change: _Change) -> bool:
        now_ms = self._clock.wall_ms()

        def store(db: Connection) -> bool:
            holds = tournaments.change(db, change.tournament, now_ms)
            if holds and change.also:
                change.also(db)
            return holds

        return await self._db.write_and_wait(store, then=lambda _: self._director.wake())

    def _answer(self, session: Session, standings: Standings) -> TournamentInfo:
        first_page = requests.GetTournament(standings.tournament.id)
        return views.page(standings, first_page, session.player_id, self._clock.wall_ms())


def _not_over(tournament: Tournament) -> Tournament:
    if tournament.is_over:
        raise Refused(ErrorCode.NOT_ALLOWED, "that tournament is over")
    return tournament
