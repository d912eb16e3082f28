"""Quick match: pairs players of similar rating in a game that both seek. The allowed gap widens as they wait."""

import contextlib
import itertools
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from random import Random
from typing import Final
from weakref import WeakKeyDictionary

from msgspec import Struct
from sqlalchemy import Connection

from samedeal_protocol import limits, requests
from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.formats import clock_text
from samedeal_protocol.messages import GhostOffer, Notice, SearchEnded, Searching, Seeker
from samedeal_server.engine.game import Game
from samedeal_server.engine.games import GAMES, game_named
from samedeal_server.features.seating import Seating
from samedeal_server.race import commands
from samedeal_server.race.events import Deal, Entrant, Settings
from samedeal_server.rooms.deal_pool import FINDING_A_DEAL, DealPool
from samedeal_server.rooms.registry import RoomRegistry
from samedeal_server.rooms.room import Room
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.outbox import Outbox
from samedeal_server.runtime.sessions import Intent, RelayId, Session, Sessions
from samedeal_server.runtime.tasks import Tasks
from samedeal_server.runtime.topics import News, Topics
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import contacts, ghosts, quits
from samedeal_server.store.ratings import rating_of

_FIRST_SPREAD: Final = 100
_SPREAD_PER_SECOND: Final = 50
_BOT_OFFER_MS: Final = 5_000
_GHOST_SEARCH_MS: Final = 3_000  # Most searches end before this, and then no ghost is looked for.
_DAILY_CLOSES: Final = timedelta(hours=2)  # After midnight. By then its last attempt is over.
_NEIGHBOURS: Final = 8  # How many of the next lower ratings are tried, when blocks rule some out.
_BOT_LEVEL_FROM: Final = {3: 1750, 2: 1550, 1: 0}
_COUNTDOWN_SECONDS: Final = 5  # Nobody has pressed ready, so they get a little longer.
_ORDER_WAIT_MS: Final = 3_000  # For another node to take a pair. After that, their match starts here.
_SOUGHT_ELSEWHERE: Final = SearchEnded("you are now looking for a match in another window")
CANCELLED: Final = Notice("match", "Your opponent left before the start, so nothing is rated. Looking for another.")
_QUITTING: Final = "You have left several matches unplayed, so your search starts in {}."


class BlockChanged(News, frozen=True, tag="block"):
    player: str
    other: str
    blocked: bool


class OrderedSeat(Struct, frozen=True):
    """A player of an ordered match."""

    entrant: Entrant
    games: list[str]  # That they sought.
    relay: RelayId | None  # None for a connection to the matchmaker's own node.


class MatchOrdered(News, frozen=True, tag="match-ordered"):
    """The node `host` is to open this match. `cluster/match_hosting.py` does that."""

    matchmaker: int
    host: int
    game: str
    rating: int
    seats: list[OrderedSeat]


class MatchDeclined(News, frozen=True, tag="match-declined"):
    """The node that was to open these players' match has no deal for it."""

    players: list[str]


@dataclass
class _Seeker:
    session: Session
    ratings: dict[Game, int]  # In each game that is sought, in the order asked for.
    since_ms: int  # When the search begins. For a habitual quitter that is still to come.
    blocked: set[str]  # The players whom this one has blocked.
    ghost: GhostOffer | None = None
    ghost_was_sought: bool = False
    deal_awaited_ms: int | None = None  # Since when an opponent has been found, but no deal.
    ordered_until_ms: int | None = None  # How long another node has to take them. Only one is ever asked.

    def waited_ms(self, now_ms: int) -> int:
        return max(now_ms - self.since_ms, 0)

    def as_listed(self) -> Seeker:
        me = self.session.me
        return Seeker(me.player, me.name, [game.name for game in self.ratings], next(iter(self.ratings.values())))

    def spread(self, now_ms: int) -> int:
        return _FIRST_SPREAD + _SPREAD_PER_SECOND * (self.waited_ms(now_ms) // 1000)


class Matchmaker:
    """Handles `match`, and opens a race for each pair."""

    def __init__(
        self,
        rooms: RoomRegistry,
        seating: Seating,
        pool: DealPool,
        sessions: Sessions,
        outbox: Outbox,
        db: Transactions,
        clock: Clock,
        tasks: Tasks,
        entropy: Random,
        topics: Topics,
        node: int | None,
    ) -> None:
        self._rooms, self._seating, self._pool, self._sessions, self._outbox = rooms, seating, pool, sessions, outbox
        self._db, self._clock, self._tasks, self._entropy = db, clock, tasks, entropy
        self._topics, self._node = topics, node
        self._last_host = node
        self._seekers: dict[Session, _Seeker] = {}
        self._paired: WeakKeyDictionary[Room, tuple[_Seeker, ...]] = WeakKeyDictionary()

    async def seek(self, session: Session, request: requests.Match) -> None:
        games, me = dict.fromkeys(map(game_named, [request.game, *request.games])), session.me
        if me.bot:
            raise Refused(ErrorCode.NOT_ALLOWED, "quick match is between people; a bot can join any race by its code")
        now = self._clock.utc()

        def look_up(db: Connection) -> tuple[dict[Game, int], int, set[str]]:
            ratings = {game: rating_of(db, me.player, game.name).points for game in games}
            return ratings, quits.wait_ms(db, me.player, now), contacts.blocked_by(db, me.player)

        ratings, wait_ms, blocked = await self._db.read(look_up)
        self._seating.require_free(session)
        self._seating.leave(session)
        now_ms = self._clock.play_ms()
        if wait_ms:
            self._outbox.send(session, Notice("quitting", _QUITTING.format(clock_text(wait_ms + 999))))
        self._enqueue(_Seeker(session, ratings, now_ms + wait_ms, blocked))
        self._pair_all(games, now_ms)

    def widen(self, now_ms: int) -> None:
        self._pair_all({game for seeker in self._seekers.values() for game in seeker.ratings}, now_ms)
        for seeker in self._seekers.values():
            self._report(seeker, now_ms)
            if not seeker.ghost_was_sought and abs(now_ms - seeker.since_ms) >= _GHOST_SEARCH_MS:
                seeker.ghost_was_sought = True
                self._tasks.spawn(self._find_ghost(seeker))

    def seekers(self, most: int) -> list[Seeker]:
        """Returns those who can be paired now, in the order in which they came."""
        now_ms = self._clock.play_ms()
        waiting = (s for s in self._seekers.values() if s.session.intent is Intent.MATCH and now_ms >= s.since_ms)
        return [seeker.as_listed() for seeker in itertools.islice(waiting, most)]

    def note_block(self, news: BlockChanged) -> None:
        for session in self._sessions.of(news.player):
            if seeker := self._seekers.get(session):
                (seeker.blocked.add if news.blocked else seeker.blocked.discard)(news.other)

    def note_decline(self, news: MatchDeclined) -> None:
        now_ms, games = self._clock.play_ms(), set[Game]()
        for session in itertools.chain.from_iterable(map(self._sessions.of, news.players)):
            if (seeker := self._seekers.get(session)) and seeker.ordered_until_ms:
                seeker.ordered_until_ms = now_ms
                games.update(seeker.ratings)
        self._pair_all(games, now_ms)

    def seek_again_if_cancelled(self, room: Room) -> None:
        """Has whoever stayed in a cancelled match search again. They keep their seat, so any client follows on."""
        seeker_of = {seeker.session.player_id: seeker for seeker in self._paired.pop(room, ())}
        for session in who_stayed(room) if seeker_of else ():
            self._outbox.send(session, CANCELLED)
            self._enqueue(replace(seeker_of[session.player_id], session=session, deal_awaited_ms=None))

    async def _find_ghost(self, seeker: _Seeker) -> None:
        game, rating = next(iter(seeker.ratings.items()))
        closed_before = (self._clock.utc() - _DAILY_CLOSES).date().isoformat()
        with contextlib.suppress(Refused):  # There is still a bot to offer.
            player = seeker.session.me.player
            finding = partial(ghosts.near, player=player, game=game.name, rating=rating, closed_before=closed_before)
            if offers := await self._db.browse(seeker.session, finding):
                seeker.ghost = self._entropy.choice(offers)

    def _enqueue(self, seeker: _Seeker) -> None:
        # An earlier connection may be dead without the server knowing, and must not be the one that is matched.
        for earlier in self._sessions.of(seeker.session.me.player):
            if earlier.intent is Intent.MATCH:
                earlier.intent = None
                self._outbox.send(earlier, _SOUGHT_ELSEWHERE)
        seeker.session.intent = Intent.MATCH
        self._seekers[seeker.session] = seeker
        self._report(seeker, self._clock.play_ms())

    def _pair_all(self, games: Collection[Game], now_ms: int) -> None:
        """Pairs seekers game by game, in the menus' order. A pair with no deal in one may start in a later one."""
        self._seekers = {session: seeker for session, seeker in self._seekers.items() if session.intent is Intent.MATCH}
        in_order = [game for game in map(game_named, GAMES) if game in games]
        without_deal = [(game, seeker) for game in in_order for seeker in self._pair(game, now_ms)]
        for game, seeker in without_deal:
            if seeker.session in self._seekers:
                self._pool.demand(game)
                if seeker.deal_awaited_ms is None:
                    seeker.deal_awaited_ms = now_ms
                    self._outbox.send(seeker.session, FINDING_A_DEAL)

    def _pair(self, game: Game, now_ms: int) -> list[_Seeker]:
        """Starts every race that it can, and returns those who have an opponent but no deal."""
        without_deal: list[_Seeker] = []
        unpaired: list[_Seeker] = []
        for seeker in sorted((s for s in self._seekers.values() if game in s.ratings), key=lambda s: s.ratings[game]):
            if now_ms < max(seeker.since_ms, seeker.ordered_until_ms or 0) or self._rooms.is_racing(
                seeker.session.player_id
            ):
                continue
            nearest = reversed(unpaired[-_NEIGHBOURS:])
            earlier = next((other for other in nearest if not _shun_each_other(other, seeker)), None)
            if earlier is None or not _suit_each_other(game, earlier, seeker, now_ms):
                unpaired.append(seeker)
                continue
            if self._node and (host := self._choose_host(self._node, earlier, seeker)) != self._node:
                self._order(self._node, host, game, earlier, seeker)
            elif self._should_wait_for_a_deal(game, earlier, now_ms):
                without_deal += earlier, seeker
            else:
                self._start(game, earlier, seeker)
            unpaired.clear()
        return without_deal

    def _choose_host(self, own: int, *pair: _Seeker) -> int:
        """Returns the node of one of the two. Where there is a choice, the nodes take turns."""
        if any(seeker.ordered_until_ms for seeker in pair):
            return own
        one, other = (seeker.session.relay.node if seeker.session.relay else own for seeker in pair)
        self._last_host = other if one == self._last_host else one
        return self._last_host

    def _order(self, matchmaker: int, host: int, game: Game, *pair: _Seeker) -> None:
        """They stay in the queue until their connections have gone to that node."""
        seats = [OrderedSeat(each.session.me, each.as_listed().games, each.session.relay) for each in pair]
        self._topics.announce(MatchOrdered(matchmaker, host, game.name, _mean_rating(game, pair), seats))
        for seeker in pair:
            seeker.ordered_until_ms = self._clock.play_ms() + _ORDER_WAIT_MS

    def _should_wait_for_a_deal(self, game: Game, seeker: _Seeker, now_ms: int) -> bool:
        waited_ms = 0 if seeker.deal_awaited_ms is None else now_ms - seeker.deal_awaited_ms
        is_patient = game.rules.proof == "required" or waited_ms < limits.FIND_DEAL_MS
        return is_patient and self._pool.is_worth_a_search(game, None)

    def _start(self, game: Game, *pair: _Seeker) -> None:
        room = self._rooms.open(match_settings(game, self._pool.deal_for(game, None)))
        room.rating, self._paired[room] = _mean_rating(game, pair), pair
        for seeker in pair:
            room.apply(commands.Join(seeker.session.me, ready=True))
        for seeker in pair:
            self._seating.enter(seeker.session, room)
            del self._seekers[seeker.session]

    def _report(self, seeker: _Seeker, now_ms: int) -> None:
        waited_ms, starts_in_ms = seeker.waited_ms(now_ms), max(seeker.since_ms - now_ms, 0)
        offers_bot = (waited_ms >= _BOT_OFFER_MS or starts_in_ms) and seeker.deal_awaited_ms is None
        first, rating = next(iter(seeker.ratings.items()))
        level = next((level for level, least in _BOT_LEVEL_FROM.items() if rating >= least), 1)
        games = [game.name for game in seeker.ratings] if len(seeker.ratings) > 1 else []
        searching = Searching(
            first.name,
            waited_ms,
            rating,
            seeker.spread(now_ms),
            level if offers_bot else None,
            games,
            starts_in_ms,
            seeker.ghost if offers_bot else None,
        )
        self._outbox.send(seeker.session, searching)
        if not any(map(self._pool.is_demanded, seeker.ratings)):
            seeker.deal_awaited_ms = None


def match_settings(game: Game, deal: Deal) -> Settings:
    return Settings(game.name, countdown=_COUNTDOWN_SECONDS, spectators="guarded", kind="matched", deal=deal)


def who_stayed(room: Room) -> list[Session]:
    """Returns the players who are still in this match, if it was called off."""
    return [session for player, session in room.seated.items() if room.race.run_of[player].ended == "cancelled"]


def _mean_rating(game: Game, pair: Collection[_Seeker]) -> int:
    return sum(seeker.ratings[game] for seeker in pair) // len(pair)


def _shun_each_other(one: _Seeker, other: _Seeker) -> bool:
    return other.session.player_id in one.blocked or one.session.player_id in other.blocked


def _suit_each_other(game: Game, lower: _Seeker, higher: _Seeker, now_ms: int) -> bool:
    return higher.ratings[game] - lower.ratings[game] <= max(lower.spread(now_ms), higher.spread(now_ms))
