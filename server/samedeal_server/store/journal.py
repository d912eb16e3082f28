"""The journal: the events of races that have not finished, and the heartbeat. The newest events are in `tail`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, insert, select, update

from samedeal_server.store import damage
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import attempts, journal, runs, server

GAP: Final = b""  # Stands among a race's chunks where events are missing. It does not decode.

_BEGIN: Final = FrequentStatement(insert(journal))
_FORGET: Final = FrequentStatement(delete(journal).where(journal.c.race == bindparam("id")))
_BEAT: Final = FrequentStatement(
    update(server)
    .where(server.c.commits != bindparam("number"))
    .values(clock_ms=bindparam("now_ms"), commits=bindparam("number"))
)
_split_chunk = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode


class ServerRow(NamedTuple):
    """What the database holds about the server itself."""

    secret: bytes
    clock_ms: int
    moderations: int


def server_row(connection: Connection) -> ServerRow:
    return ServerRow(*connection.execute(select(server.c.secret, server.c.clock_ms, server.c.moderations)).one())


def beat(connection: Connection, clock_ms: int, commit_number: int) -> bool:
    """Stores the play clock. Returns False if this commit has landed already, and only seemed to fail."""
    return _BEAT.run(connection, {"now_ms": clock_ms, "number": commit_number}) == 1


def begin(connection: Connection, openings: Sequence[tuple[str, bytes]]) -> None:
    """Stores the first event of each race, bypassing the tail. A race is unfinished for as long as that row stands."""
    _BEGIN.run_each(connection, [{"race": race, "number": 0, "events": events} for race, events in openings])


def unfinished(connection: Connection) -> dict[str, list[bytes]]:
    """Each race's chunks of events, in order. Compact the tail first."""
    return {race: in_order(chunks) for race, chunks in numbered_chunks(connection).items()}


def numbered_chunks(connection: Connection, *which: ColumnElement[bool]) -> dict[str, dict[int, bytes]]:
    chunks: dict[str, dict[int, bytes]] = defaultdict(dict)
    rows = select(journal.c.race, journal.c.number, damage.as_bytes(journal.c.events)).where(*which)
    for race, number, events in connection.execute(rows.order_by(journal.c.race)):
        chunks[race][number] = events
    return chunks


def in_order(chunks: Mapping[int, bytes]) -> list[bytes]:
    """Follows the numbers from 0. If they break off before every chunk is used, the list ends with `GAP`."""
    unused, ordered, number = dict(chunks), [], 0
    while number in unused:
        ordered.append(unused.pop(number))
        try:
            number += len(_split_chunk(ordered[-1]))
        except (msgspec.DecodeError, RecursionError):
            break
    return [*ordered, GAP] if unused else ordered


def holds(connection: Connection, race: str) -> bool:
    return bool(connection.scalar(select(exists().where(journal.c.race == race))))


def forget(connection: Connection, race: str) -> None:
    _FORGET.run(connection, {"id": race})


def damage_to(race: str, cause: str) -> damage.Damage:
    return damage.Damage(journal, journal.c.race == race, f"race {race}", cause)


def void(connection: Connection, race: str, cause: str) -> None:
    """Sets a damaged journal aside. Its runs end, and a daily attempt is given back."""
    damage.set_aside(connection, damage_to(race, cause))
    connection.execute(delete(runs).where(runs.c.race == race))
    connection.execute(delete(attempts).where(attempts.c.race == race))
