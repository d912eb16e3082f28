"""Looking at tournaments: the list, a page of standings that stays current, and the field on a round's deal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Final, TypeVar

import msgspec
from sqlalchemy import Connection

from samedeal_protocol import limits, requests
from samedeal_protocol.messages import RoundResults, TournamentInfo, TournamentListing, Tournaments, TournamentStanding
from samedeal_server.features.tournaments.ledger import Ledger
from samedeal_server.features.tournaments.organising import Organising
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.rate_limits import Bucket, RateLimit
from samedeal_server.runtime.sessions import Asker, Session
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import tournaments
from samedeal_server.tournament import views
from samedeal_server.tournament.standings import Standings

T = TypeVar("T")

_LISTED: Final = {"open": 50, "running": 30, "finished": 20}  # Of the public ones, and as many again of one's own.


@dataclass(slots=True)
class _Follower:
    asked: requests.GetTournament  # Without its `ref`, so that it is equal for all who follow one page.
    shown: Standings


class TournamentBrowsing:
    """Handles `tournaments`, `tournament` and `round_results`, and keeps followers up to date.

    However many follow, a node sends only so many pages a second, to whoever has waited longest. A crowd therefore
    slows its own updates, and nothing else.
    """

    def __init__(
        self,
        ledger: Ledger,
        organising: Organising,
        outbox: Outbox,
        db: Transactions,
        clock: Clock,
        downloads: RateLimit,
    ) -> None:
        self._ledger, self._organising, self._outbox, self._db, self._clock = ledger, organising, outbox, db, clock
        self._downloads = downloads
        self._followers: dict[Session, _Follower] = {}
        self._latest: dict[str, Standings] = {}
        self._behind: dict[Session, None] = {}
        self._pushes = Bucket(*limits.STANDINGS_PUSHES, clock.steady_ms())
        self._is_reading = False

    @property
    def is_followed(self) -> bool:
        return bool(self._followers)

    async def listing(self, asker: Asker, role: str = "guest") -> Tournaments:
        def read(db: Connection, state: str) -> list[TournamentListing]:
            found, now_ms = tournaments.listed(db, state, asker.player_id, _LISTED[state]), self._clock.wall_ms()
            return [views.listing(one.tournament, one.entrants, now_ms, entered=one.entered) for one in found]

        open_, running, finished = await self._db.browse(asker, lambda db: [read(db, state) for state in _LISTED])
        return Tournaments(open_, running, finished, self._organising.may_create(role))

    async def own_listing(self, session: Session, _request: requests.GetTournaments) -> Tournaments:
        return await self.listing(session, session.role)

    async def page(self, session: Session, request: requests.GetTournament) -> TournamentInfo:
        standings = await self._ledger.get(session, request.tournament)
        if request.live:
            self.unfollow(session)
            self._followers[session] = _Follower(msgspec.structs.replace(request, ref=None), standings)
        return views.page(standings, request, session.player_id, self._clock.wall_ms())

    async def table(self, asker: Asker, text: str) -> tuple[str, list[TournamentStanding]]:
        """The id, and every player. There can be many, so anything made from them belongs off the event loop."""
        standings = await self._download(asker, text)
        return standings.tournament.id, await self._db.in_pieces(asker, partial(views.table, standings), standings.rows)

    async def whole_as_json(self, asker: Asker, text: str) -> msgspec.Raw:
        standings = await self._download(asker, text)

        async def encoded(tell: Callable[[Standings, Sequence[T]], Iterable[object]], every: Sequence[T]) -> object:
            return await self._db.in_pieces(asker, lambda piece: map(_as_json, tell(standings, piece)), every)

        lists = {
            "standings": await encoded(views.table, standings.rows),
            "pairings": await encoded(views.races, standings.pairings),
            "bracket": await encoded(views.bracket, [*chain(*standings.bracket.rounds)]),
        }
        return _as_json(msgspec.structs.replace(views.outline(standings, self._clock.wall_ms()), **lists))

    async def round_results(self, asker: Asker, request: requests.GetRoundResults) -> RoundResults:
        standings = await self._ledger.get(asker, request.tournament)
        return await self._db.browse(asker, lambda _: views.round_results(standings, request, asker.player_id))

    def unfollow(self, session: Session, _request: object = None) -> None:
        self._followers.pop(session, None)
        self._behind.pop(session, None)

    async def look_for_changes(self) -> None:
        if self._is_reading:
            return
        self._is_reading = True
        try:
            followers = list(self._followers.items())
            followed = {follower.shown.tournament.id for _, follower in followers}
            self._latest = await self._ledger.get_all(followed, at_least_ms=0)
        finally:
            self._is_reading = False
        for session, follower in followers:
            is_current = self._latest.get(follower.shown.tournament.id, follower.shown) is follower.shown
            if not is_current and self._followers.get(session) is follower:
                self._behind[session] = None

    def push_changes(self) -> None:
        due: dict[tuple[Standings, requests.GetTournament], list[Session]] = defaultdict(list)
        while self._behind and self._pushes.take(self._clock.steady_ms()):
            del self._behind[session := next(iter(self._behind))]
            follower = self._followers[session]
            follower.shown = self._latest.get(follower.shown.tournament.id, follower.shown)
            due[follower.shown, follower.asked].append(session)
        for (standings, asked), sessions in due.items():
            pages = views.pages(standings, asked, [session.player_id for session in sessions], self._clock.wall_ms())
            for session, page in zip(sessions, pages, strict=True):
                self._outbox.send(session, page)

    async def _download(self, asker: Asker, text: str) -> Standings:
        standings = await self._ledger.get(asker, text)
        if thousands := (len(standings.rows) + len(standings.pairings)) // 1_000:
            self._downloads.spend(asker.address, thousands)
        return standings


def _as_json(part: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.json.encode(part))
