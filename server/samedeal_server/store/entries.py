"""Who has entered which tournament."""

from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, select, update

from samedeal_server.store.database import insert_if_absent
from samedeal_server.store.ratings import Rating
from samedeal_server.store.schema import entries, players, ratings, tournaments
from samedeal_server.store.tournaments import DELETED_NAME, IS_LIVE
from samedeal_server.tournament.model import Entry, Status, Tournament

_COUNTED: Final = {"changes": entries.c.changes + 1}
_IS_ENTERED: Final = entries.c.status == "entered"
_OF_LIVE: Final = (
    select(entries.c.tournament).join(tournaments, tournaments.c.id == entries.c.tournament).where(IS_LIVE)
)
_UNDER_WAY: Final = _OF_LIVE.where(
    entries.c.player == bindparam("player"), _IS_ENTERED, tournaments.c.starts_ms <= bindparam("now_ms")
)


class Counts(NamedTuple):
    """What the limits on entering look at."""

    entered: int
    ever_entered: int
    players_other_entries: int


def of_tournament(connection: Connection, tournament: Tournament) -> list[Entry]:
    in_its_game = (ratings.c.player == entries.c.player) & (ratings.c.game == tournament.setup.game)
    who = entries.c.player, players.c.name, players.c.bot, ratings.c.mu
    rows = (
        select(*who, entries.c.status, entries.c.entered_ms, entries.c.present_ms)
        .outerjoin(players, players.c.id == entries.c.player)
        .outerjoin(ratings, in_its_game)
        .where(entries.c.tournament == tournament.id)
    )
    return [
        Entry(player, name or DELETED_NAME, bool(bot), (Rating() if mu is None else Rating(mu)).points, *entry)
        for player, name, bot, mu, *entry in connection.execute(rows).all()
    ]


def status_of(connection: Connection, tournament: str, player: str) -> Status | None:
    status: Status | None = connection.scalar(select(entries.c.status).where(_is(tournament, player)))
    return status


def counts(connection: Connection, tournament: str, player: str) -> Counts:
    here = select(func.count().filter(_IS_ENTERED), func.count()).where(entries.c.tournament == tournament)
    elsewhere = connection.scalars(_OF_LIVE.where(entries.c.player == player, _IS_ENTERED)).all()
    return Counts(*connection.execute(here).one(), len(elsewhere))


def enter(connection: Connection, tournament: str, player: str, now_ms: int, *, checks_in: bool) -> None:
    values: dict[str, object] = {"status": "entered", "present_ms": now_ms if checks_in else None}
    row = {"tournament": tournament, "player": player, "entered_ms": now_ms, "changes": 0} | values
    if not insert_if_absent(connection, entries, row):
        allowed = update(entries).where(_is(tournament, player), entries.c.status != "removed")
        connection.execute(allowed.values(values | _COUNTED))


def withdraw(connection: Connection, tournament: str, player: str) -> None:
    entered = update(entries).where(_is(tournament, player), _IS_ENTERED)
    connection.execute(entered.values({"status": "withdrawn"} | _COUNTED))


def change_status(connection: Connection, tournament: str, player: str, status: Status) -> None:
    connection.execute(update(entries).where(_is(tournament, player)).values({"status": status} | _COUNTED))


def not_checked_in(connection: Connection, tournament: str) -> list[str]:
    missing = entries.c.tournament == tournament, _IS_ENTERED, entries.c.present_ms.is_(None)
    return list(connection.scalars(select(entries.c.player).where(*missing)))


def under_way(connection: Connection, player: str, now_ms: int) -> list[str]:
    """The tournaments that this player is entered in, whose time has come and which are not over."""
    return list(connection.scalars(_UNDER_WAY, {"player": player, "now_ms": now_ms}))


def check_in(connection: Connection, tournament: str, present: Collection[str], now_ms: int) -> None:
    """Passes over an entry that another node is writing, which can only be checking it in or taking it out."""
    theirs = entries.c.tournament == tournament
    free = select(entries.c.player).where(theirs, entries.c.player.in_(present)).with_for_update(skip_locked=True)
    those = update(entries).where(theirs, entries.c.player.in_(connection.scalars(free).all()))
    connection.execute(those.values({"present_ms": now_ms} | _COUNTED))


def forget_check_ins(connection: Connection, tournament: str) -> None:
    checked_in = update(entries).where(entries.c.tournament == tournament, entries.c.present_ms.is_not(None))
    connection.execute(checked_in.values({"present_ms": None} | _COUNTED))


def file_places(connection: Connection, tournament: str, final: Iterable[tuple[str, int, float]]) -> None:
    """Stores each player's place and points, in place of any that were stored before."""
    theirs = update(entries).where(entries.c.tournament == tournament)
    connection.execute(theirs.where(entries.c.place.is_not(None)).values(place=None, points=None))
    if rows := [{"who": player, "place": place, "points": points} for player, place, points in final]:
        connection.execute(theirs.where(entries.c.player == bindparam("who")), rows)


def _is(tournament: str, player: str) -> ColumnElement[bool]:
    return (entries.c.tournament == tournament) & (entries.c.player == player)
