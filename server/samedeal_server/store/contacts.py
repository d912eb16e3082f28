"""Whom each player follows, has muted and has blocked, and finding a player by name."""

from collections.abc import Collection
from typing import Final, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, update

from samedeal_protocol import limits
from samedeal_server.store.database import FrequentStatement, insert_if_absent
from samedeal_server.store.players import Player
from samedeal_server.store.schema import contacts, players

_NAMESAKES: Final = 200
_BLOCKED: Final = FrequentStatement(
    select(contacts.c.other).where(contacts.c.player == bindparam("player"), contacts.c.blocked)
)


class StoredContact(NamedTuple):
    """A row of `contacts`, with the other player's name."""

    player: str
    name: str
    followed: bool
    muted: bool
    blocked: bool


def of(connection: Connection, player: str) -> list[StoredContact]:
    query = select(players.c.id, players.c.name, contacts.c.followed, contacts.c.muted, contacts.c.blocked)
    query = query.join_from(contacts, players, players.c.id == contacts.c.other).where(contacts.c.player == player)
    return [StoredContact(*row) for row in connection.execute(query)]


def mark(connection: Connection, player: str, other: str, marks: dict[str, bool]) -> bool:
    """Sets some of `followed`, `muted` and `blocked`. Returns False, and changes nothing, if the list is full."""
    unmarked = dict.fromkeys(("followed", "muted", "blocked"), False)
    this = {"player": player, "other": other}
    if insert_if_absent(connection, contacts, {**this, **unmarked}):
        count = connection.execute(select(func.count()).where(contacts.c.player == player)).scalar_one()
        if count > limits.CONTACTS:
            connection.execute(delete(contacts).filter_by(**this))
            return not any(marks.values())
    connection.execute(update(contacts).filter_by(**this).values(marks))
    connection.execute(delete(contacts).filter_by(**this, **unmarked))
    if marks.get("blocked"):  # Whoever is blocked stops following too.
        theirs = {"player": other, "other": player}
        connection.execute(update(contacts).filter_by(**theirs).values(followed=False))
        connection.execute(delete(contacts).filter_by(**theirs, **unmarked))
    return True


def blocked_by(connection: Connection, player: str) -> set[str]:
    return {other for (other,) in _BLOCKED.rows(connection, {"player": player})}


def has_blocked(connection: Connection, player: str, other: str) -> bool:
    return bool(connection.scalar(select(contacts.c.blocked).filter_by(player=player, other=other)))


def unheard(connection: Connection, readers: Collection[str], authors: Collection[str]) -> dict[str, set[str]]:
    """Returns, for each of these readers who has muted or blocked any of these authors, which ones."""
    query = select(contacts.c.player, contacts.c.other).where(
        contacts.c.other.in_(authors), contacts.c.player.in_(readers), contacts.c.muted | contacts.c.blocked
    )
    found: dict[str, set[str]] = {}
    for reader, author in connection.execute(query):
        found.setdefault(reader, set()).add(author)
    return found


def named(connection: Connection, name: str, id_start: str = "") -> list[Player]:
    """Returns the players with this name or handle, in any letter case. Those seen last come first."""
    query = select(players).where(func.lower(players.c.name).in_([func.lower(name), func.lower(f"@{name}")]))
    query = query.where(~players.c.banned, ~players.c.deleted, players.c.id.startswith(id_start, autoescape=True))
    return [Player(*row) for row in connection.execute(query.order_by(players.c.seen_day.desc()).limit(_NAMESAKES))]
