"""Tournaments: their rows, their lists, and which node directs each.

Races and entrants never write a tournament's own row, so nodes do not queue for it. Those who do write it, its
organiser and its director, name the `revision` that they decided on, and start again if it has moved on.
"""

import contextlib
from collections.abc import Collection
from typing import Any, Final, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, exists, func, insert, or_, select, update

from samedeal_protocol.messages import TournamentSetup
from samedeal_server.store.schema import entries, nodes, pairings, players, tournaments
from samedeal_server.tournament.model import Tournament

DELETED_NAME: Final = "Deleted player"
IS_LIVE: Final = tournaments.c.state.in_(("open", "running"))

_read_setup = msgspec.json.Decoder(TournamentSetup).decode
_WITH_ORGANISER: Final = select(tournaments, players.c.name).outerjoin(players, players.c.id == tournaments.c.organiser)
_ITS_ENTRIES: Final = entries.c.tournament == tournaments.c.id
_ENTRANTS: Final = select(func.count()).where(_ITS_ENTRIES, entries.c.status == "entered").scalar_subquery()
_VERSIONS: Final = select(
    tournaments.c.id,
    tournaments.c.revision,
    select(func.sum(entries.c.changes + 1)).where(_ITS_ENTRIES).scalar_subquery(),
    select(func.sum(pairings.c.stage + 1)).where(pairings.c.tournament == tournaments.c.id).scalar_subquery(),
).where(tournaments.c.id.in_(bindparam("ids")))
_BY_ID: Final = _WITH_ORGANISER.where(tournaments.c.id == bindparam("id"))

_DIRECTOR: Final = tournaments.c.node
_IS_LEADERLESS: Final = or_(
    _DIRECTOR.is_(None), (bindparam("asking_node") != _DIRECTOR) & _DIRECTOR.not_in(select(nodes.c.id))
)
_DUE: Final = select(tournaments.c.id, tournaments.c.starts_ms, IS_LIVE, _DIRECTOR, _IS_LEADERLESS).where(
    tournaments.c.due_ms <= bindparam("now_ms")
)
_NEXT_DUE: Final = select(func.min(tournaments.c.due_ms)).where(tournaments.c.due_ms > bindparam("now_ms"))


class Version(NamedTuple):
    """Three numbers, of which any change to a tournament raises one."""

    revision: int
    entries: int | None
    pairings: int | None


class Due(NamedTuple):
    """A tournament that its director has work in."""

    id: str
    starts_ms: int
    is_live: bool
    node: int | None  # None if it has no director, or that one has gone.


class Listed(NamedTuple):
    """A tournament in a list."""

    tournament: Tournament
    entrants: int
    entered: bool


def add(connection: Connection, tournament: Tournament, now_ms: int) -> None:
    row = {name: getattr(tournament, name) for name in ("id", "series", "organiser", "unattended", "revision")}
    connection.execute(insert(tournaments), row | _changeable(tournament) | {"created_ms": now_ms})


def change(connection: Connection, changed: Tournament, now_ms: int) -> bool:
    """Stores it and wakes its director, unless it has changed since it was read."""
    values = _changeable(changed) | {"revision": changed.revision + 1}
    if changed.is_over:
        values["ended_ms"] = func.coalesce(tournaments.c.ended_ms, now_ms)
    return _update(connection, changed, values)


def set_due(connection: Connection, seen: Tournament, due_ms: int | None) -> bool:
    """Says when its director next has work, unless it has changed since it was read. It then cannot, until commit."""
    return _update(connection, seen, {"due_ms": due_ms})


def note_unattended(connection: Connection, tournament: str, in_a_row: int) -> None:
    values = {"unattended": in_a_row, "revision": tournaments.c.revision + 1}
    connection.execute(update(tournaments).where(tournaments.c.id == tournament).values(values))


def get(connection: Connection, tournament: str) -> Tournament | None:
    row = connection.execute(_BY_ID, {"id": tournament}).first()
    return _tournament(row) if row else None


def versions(connection: Connection, ids: Collection[str]) -> dict[str, Version]:
    return {id_: Version(*counts) for id_, *counts in connection.execute(_VERSIONS, {"ids": list(ids)})}


def count_live(connection: Connection, organiser: str) -> tuple[int, int]:
    """How many are open or running: in all, and of this organiser."""
    counts = select(func.count(), func.count().filter(tournaments.c.organiser == organiser)).where(IS_LIVE)
    everyones, theirs = connection.execute(counts).one()
    return everyones, theirs


def due(connection: Connection, node: int, now_ms: int) -> tuple[list[Due], int | None]:
    """Those that are due now, and when the next one will be."""
    rows = connection.execute(_DUE, {"asking_node": node, "now_ms": now_ms})
    found = [
        Due(id_, starts_ms, is_live, None if is_leaderless else director)
        for id_, starts_ms, is_live, director, is_leaderless in rows
    ]
    return found, connection.scalar(_NEXT_DUE, {"now_ms": now_ms})


def take_over(connection: Connection, ids: Collection[str], node: int) -> list[str]:
    """Makes this node the director of those that still have none. A node that has gone can write nothing more."""
    free = select(tournaments.c.id).where(tournaments.c.id.in_(ids), _IS_LEADERLESS)
    taken = list(connection.scalars(free.with_for_update(skip_locked=True), {"asking_node": node}))
    connection.execute(update(tournaments).where(tournaments.c.id.in_(taken)).values(node=node))
    return taken


def listed(connection: Connection, state: str, player: str | None, most: int) -> list[Listed]:
    """Those in one state that are public, and those of a player. Finished ones come latest first."""
    own_entry = (entries.c.player == player) & (entries.c.status == "entered")
    order = tournaments.c.starts_ms.desc() if state == "finished" else tournaments.c.starts_ms.asc()
    of_player = select(entries.c.tournament).where(own_entry)

    def first(which: ColumnElement[bool]) -> Select[Any]:
        ids = select(tournaments.c.id).where(tournaments.c.state == state, which).order_by(order).limit(most)
        return _WITH_ORGANISER.where(tournaments.c.id.in_(ids.correlate(None)))

    queries = [first(tournaments.c.public == True)]  # noqa: E712 (SQLite uses its index only for a comparison.)
    if player:
        queries += first(tournaments.c.organiser == player), first(tournaments.c.id.in_(of_player))
    columns = _ENTRANTS.label("entrants"), exists().where(_ITS_ENTRIES, own_entry).label("entered")
    rows = {row.id: row for query in queries for row in connection.execute(query.add_columns(*columns))}
    in_order = sorted(rows.values(), key=lambda row: (row.starts_ms, row.id), reverse=state == "finished")
    found = []
    for row in in_order:
        with contextlib.suppress(ValueError):  # One that is damaged must not hide the others.
            found.append(Listed(_tournament(row), row.entrants, bool(row.entered)))
    return found


def _update(connection: Connection, seen: Tournament, values: dict[str, Any]) -> bool:
    unchanged = update(tournaments).where(tournaments.c.id == seen.id, tournaments.c.revision == seen.revision)
    return connection.execute(unchanged.values(values)).rowcount == 1


def _changeable(tournament: Tournament) -> dict[str, Any]:
    return {
        "setup": msgspec.json.encode(tournament.setup).decode(),
        "public": tournament.setup.public,
        "season": tournament.setup.season,
        "state": tournament.state,
        "starts_ms": tournament.starts_ms,
        "reason": tournament.reason,
        "next": tournament.next,
        "due_ms": 0,
    }


def _tournament(row: Row[Any]) -> Tournament:
    return Tournament(
        row.id,
        row.series,
        row.organiser,
        _read_setup(row.setup),
        row.starts_ms,
        row.state,
        row.name or DELETED_NAME,
        row.reason,
        row.next,
        row.unattended,
        row.revision,
    )
