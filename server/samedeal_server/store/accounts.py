"""Accounts: the handle, password and role of each player who has registered."""

from collections.abc import Collection
from typing import Any, Final, NamedTuple

from sqlalchemy import Connection, Row, bindparam, or_, select, update
from sqlalchemy.exc import IntegrityError

from samedeal_server.store.database import FrequentStatement, insert_if_absent, savepoint
from samedeal_server.store.players import Player, hashed
from samedeal_server.store.schema import accounts, claims, players, tokens

GUEST: Final = "guest"  # The role of a player who has no account.


class Handle(NamedTuple):
    """A handle and its two keys. No two accounts share either key."""

    text: str
    spelling: str  # Without case, spacing or punctuation.
    likeness: str  # The same for all that look alike.


class Login(NamedTuple):
    """An account with the hash of its password."""

    player: str
    password: str

    def __repr__(self) -> str:
        return f"Login({self.player})"  # The hash must not reach a log.


class Identity(NamedTuple):
    """A player, with what their account says if they have one."""

    player: Player
    handle: str | None = None
    role: str = GUEST
    device: tuple[str | None, str | None] = None, None  # If found by a token: its label, and the day of its last use.


_WITH_ACCOUNTS: Final = players.outerjoin(accounts, accounts.c.player == players.c.id)
_IDENTITIES: Final = select(players, accounts.c.handle, accounts.c.role).select_from(_WITH_ACCOUNTS)
_BY_TOKEN: Final = (
    _IDENTITIES.add_columns(tokens.c.label, tokens.c.seen_day.label("used_day"))
    .join(tokens, tokens.c.player == players.c.id)
    .where(tokens.c.hash == bindparam("hash"))
)
_BY_IDS: Final = _IDENTITIES.where(players.c.id.in_(bindparam("ids")))
_LOGINS: Final = select(accounts.c.player, accounts.c.password)
_ONE: Final = select(accounts.c.player).limit(1)
_ANY: Final = FrequentStatement(_ONE)
_OF_PLAYER: Final = FrequentStatement(_ONE.filter_by(player=bindparam("player")))
_ALIKE: Final = FrequentStatement(
    _ONE.where(
        or_(accounts.c.spelling == bindparam("spelling"), accounts.c.likeness == bindparam("likeness")),
        accounts.c.player != bindparam("apart_from"),
    )
)


def by_token(connection: Connection, token: str) -> Identity | None:
    row = connection.execute(_BY_TOKEN, {"hash": hashed(token)}).first()
    return _identity(row)._replace(device=(row.label, row.used_day)) if row else None


def by_ids(connection: Connection, ids: Collection[str]) -> list[Identity]:
    return [_identity(row) for row in connection.execute(_BY_IDS, {"ids": list(ids)})]


def any_exist(connection: Connection) -> bool:
    return bool(_ANY.rows(connection, {}))


def exists(connection: Connection, player: str) -> bool:
    return bool(_OF_PLAYER.rows(connection, {"player": player}))


def handle_and_date(connection: Connection, player: str) -> tuple[str | None, str | None]:
    row = connection.execute(select(accounts.c.handle, accounts.c.created).filter_by(player=player)).first()
    return (row.handle, row.created) if row else (None, None)


def is_taken(connection: Connection, handle: Handle, apart_from: str = "") -> bool:
    keys = {"spelling": handle.spelling, "likeness": handle.likeness, "apart_from": apart_from}
    return bool(_ALIKE.rows(connection, keys))


def add(connection: Connection, login: Login, handle: Handle, now: str) -> bool:
    """Returns whether the handle was free. The unique indexes decide that, even between nodes."""
    return insert_if_absent(connection, accounts, login._asdict() | _columns(handle) | {"created": now})


def replace_handle(connection: Connection, player: str, handle: Handle) -> bool:
    """Returns whether the handle was free."""
    try:
        with savepoint(connection):
            connection.execute(update(accounts).filter_by(player=player).values(_columns(handle)))
    except IntegrityError:
        return False
    return True


def login_of(connection: Connection, player: str) -> Login | None:
    return _login(connection.execute(_LOGINS.filter_by(player=player)).first())


def login_by_spelling(connection: Connection, spelling: str) -> Login | None:
    return _login(connection.execute(_LOGINS.filter_by(spelling=spelling)).first())


def login_by_recovery_code(connection: Connection, code: str) -> Login | None:
    owner = select(claims.c.player).where(claims.c.hash == hashed(code), claims.c.expires.is_(None))
    return _login(connection.execute(_LOGINS.where(accounts.c.player == owner.scalar_subquery())).first())


def is_current(connection: Connection, login: Login) -> bool:
    """Is this still the password? If so, it cannot change until the transaction ends."""
    return connection.execute(_LOGINS.filter_by(**login._asdict()).with_for_update()).first() is not None


def replace_password(connection: Connection, old: Login, password: str) -> bool:
    """Does nothing, and says so, if the password has changed since `old` was read."""
    return connection.execute(update(accounts).filter_by(**old._asdict()).values(password=password)).rowcount == 1


def _columns(handle: Handle) -> dict[str, str]:
    return {"handle": handle.text, "spelling": handle.spelling, "likeness": handle.likeness}


def _login(row: Row[Any, Any] | None) -> Login | None:
    return Login(*row) if row else None


def _identity(row: Row[Any]) -> Identity:
    return Identity(Player(*row[: len(Player._fields)]), row.handle, row.role or GUEST)
