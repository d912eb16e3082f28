"""Players and their tokens. A token is stored only as a hash."""

import hashlib
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, exists, insert, or_, select, update

from samedeal_protocol import limits
from samedeal_server.store import mentions
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import (
    accounts,
    actions,
    attempts,
    claims,
    entries,
    players,
    results,
    tokens,
    tournaments,
)

_HAS_ACCOUNT = exists().where(accounts.c.player == players.c.id)
_ADD, _ADD_TOKEN = FrequentStatement(insert(players)), FrequentStatement(insert(tokens))
_THIS = players.c.id == bindparam("player")
_NOTE_VISIT = FrequentStatement(
    update(players).where(_THIS).values(seen_day=bindparam("today"), bot=bindparam("is_bot"))
)
_MAY_RENAME = FrequentStatement(select(players.c.id).where(_THIS, ~players.c.name_locked, ~_HAS_ACCOUNT))
_RENAME = FrequentStatement(update(players).where(_THIS, ~players.c.deleted).values(name=bindparam("new_name")))


class Player(NamedTuple):
    """A row of the table `players`."""

    id: str
    name: str
    bot: bool
    banned: bool
    name_locked: bool
    seen_day: str
    deleted: bool = False


def add(connection: Connection, player: Player, token: str, label: str | None = None) -> None:
    _ADD.run(connection, player._asdict())
    _add_token(connection, player.id, token, player.seen_day, label)


def add_device(connection: Connection, player: str, token: str, today: str) -> None:
    """If the player has too many, those that were used longest ago make room."""
    own = select(tokens.c.hash).filter_by(player=player).order_by(tokens.c.seen_day.desc().nulls_last())
    if oldest := connection.scalars(own.offset(limits.DEVICES - 1)).all():
        connection.execute(delete(tokens).where(tokens.c.hash.in_(oldest)))
    _add_token(connection, player, token, today)


def lock(connection: Connection, player: str) -> None:
    """Makes other nodes' changes to this player wait for the end of the transaction."""
    connection.execute(select(players.c.id).filter_by(id=player).with_for_update())


def rename(connection: Connection, player: str, name: str) -> None:
    """Every change of a name comes here, so that the archive follows it."""
    _RENAME.run(connection, {"player": player, "new_name": name})
    mentions.note_renamed(connection, player)


def set_claim(connection: Connection, player: str, code: str, expires: str | None) -> None:
    same_kind = claims.c.expires.is_(None) if expires is None else claims.c.expires.is_not(None)
    connection.execute(delete(claims).where(claims.c.player == player, same_kind))
    connection.execute(insert(claims), {"hash": hashed(code), "player": player, "expires": expires})


def redeem_claim(connection: Connection, code: str, now: str, token: str) -> bool:
    """Makes `token` one of the code's player, if the code is good. One transaction, so a one-time code works once."""
    this_claim = claims.c.hash == hashed(code)
    good = or_(claims.c.expires.is_(None), claims.c.expires > now)
    if player := connection.scalar(select(claims.c.player).where(this_claim, good).with_for_update()):
        add_device(connection, player, token, today=now[:10])
        connection.execute(delete(claims).where(this_claim, claims.c.expires.is_not(None)))
    return player is not None


def by_token(connection: Connection, token: str) -> Player | None:
    owner = select(tokens.c.player).where(tokens.c.hash == hashed(token)).scalar_subquery()
    row = connection.execute(select(players).where(players.c.id == owner)).first()
    return Player(*row) if row else None


def by_ids(connection: Connection, ids: Collection[str]) -> list[Player]:
    return [Player(*row) for row in connection.execute(select(players).where(players.c.id.in_(ids)))]


def note_visit(connection: Connection, player: Player, *, is_renamed: bool) -> None:
    _NOTE_VISIT.run(connection, {"player": player.id, "today": player.seen_day, "is_bot": player.bot})
    # The name may have been locked, or have become a handle, since it was read.
    if is_renamed and _MAY_RENAME.rows(connection, {"player": player.id}):
        rename(connection, player.id, player.name)


def idle_guests(connection: Connection, seen_before_day: str, most: int) -> list[str]:
    """Players who were last seen before that day, and have nothing to come back to."""
    query = select(players.c.id).where(
        players.c.seen_day < seen_before_day,
        ~players.c.banned,
        ~_HAS_ACCOUNT,
        ~exists().where(actions.c.player == players.c.id),
        ~exists().where(results.c.player == players.c.id),
        ~exists().where(attempts.c.player == players.c.id),
        ~exists().where(entries.c.player == players.c.id),
        ~exists().where(tournaments.c.organiser == players.c.id),
    )
    return list(connection.scalars(query.limit(most)))


def _add_token(connection: Connection, player: str, token: str, today: str, label: str | None = None) -> None:
    row = {"hash": hashed(token), "player": player, "label": label, "added_day": today, "seen_day": today}
    _ADD_TOKEN.run(connection, row)


def hashed(token: str) -> bytes:
    # Tokens and codes are random, not chosen by people, so a slow or salted hash would add nothing.
    return hashlib.sha256(token.encode()).digest()
