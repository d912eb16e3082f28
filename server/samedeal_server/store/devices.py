"""A player's devices. Each is a token, and is known by the start of that token's hash."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, select, update

from samedeal_protocol.messages import Device
from samedeal_server.store.players import hashed
from samedeal_server.store.schema import claims, tokens

_ID_BYTES = 6
_OF_PLAYERS = select(tokens.c.hash).where(tokens.c.player.in_(bindparam("ids")))


def id_of(token: str) -> str:
    return hashed(token)[:_ID_BYTES].hex()


def listed(connection: Connection, player: str, token: str) -> list[Device]:
    own = hashed(token)
    found = [
        Device(row.hash[:_ID_BYTES].hex(), row.label, row.added_day, row.seen_day, current=row.hash == own)
        for row in connection.execute(select(tokens).filter_by(player=player))
    ]
    return sorted(found, key=lambda device: (device.current, device.seen or "", device.device), reverse=True)


def note_use(connection: Connection, token: str, label: str | None, today: str) -> None:
    connection.execute(update(tokens).filter_by(hash=hashed(token)).values(label=label, seen_day=today))


def revoked(connection: Connection, players: Collection[str], among: Collection[str]) -> set[str]:
    """Returns those of these players' tokens that no longer work."""
    working = set(connection.scalars(_OF_PLAYERS, {"ids": list(players)}))
    return {token for token in among if hashed(token) not in working}


def revoke(connection: Connection, player: str, device: str) -> bool:
    """Returns whether the player had that device."""
    for found in connection.scalars(select(tokens.c.hash).filter_by(player=player)).all():
        if found[:_ID_BYTES].hex() == device:
            connection.execute(delete(tokens).filter_by(hash=found))
            _cancel_transfer(connection, player)
            return True
    return False


def revoke_others(connection: Connection, player: str, token: str) -> None:
    connection.execute(delete(tokens).where(tokens.c.player == player, tokens.c.hash != hashed(token)))
    _cancel_transfer(connection, player)


def _cancel_transfer(connection: Connection, player: str) -> None:
    """A device that is signed out could otherwise come back with a code that it had made."""
    connection.execute(delete(claims).where(claims.c.player == player, claims.c.expires.is_not(None)))
