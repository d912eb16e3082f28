"""The journal of unfinished races, and the heartbeat that is stored with it.

A commit adds one row to the tail, however many races it touches: a row for each would dirty a page for each. Now and
then, and before anyone replays a race, the tail is filed under its races.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, insert, select, update

from samedeal_server.store.database import Frequent, StorageFault
from samedeal_server.store.schema import journal, journal_tail, server

NO_NODE: Final = 0  # Owns the tail of a server that holds no lease.

_RACES_AT_ONCE: Final = 1_000  # A statement takes only so many parameters.
_FILE = insert(journal)
_APPEND = Frequent(insert(journal_tail))
_BEAT = Frequent(update(server).values(clock_ms=bindparam("now_ms")))
_unpack_row = msgspec.msgpack.Decoder(dict[str, tuple[int, list[msgspec.Raw]]]).decode


class ServerRow(NamedTuple):
    secret: bytes
    clock_ms: int
    moderations: int


def server_row(connection: Connection) -> ServerRow:
    return ServerRow(*connection.execute(select(server.c.secret, server.c.clock_ms, server.c.moderations)).one())


def beat(connection: Connection, clock_ms: int, _commit_number: int) -> bool:
    _BEAT.run(connection, {"now_ms": clock_ms})
    return True


def begin(connection: Connection, openings: Sequence[tuple[str, bytes]]) -> None:
    """A race's first event is filed at once. The race is unfinished for as long as that row stands."""
    connection.execute(_FILE, [{"race": race, "number": 0, "events": events} for race, events in openings])


def append(connection: Connection, node: int, commit_number: int, events: bytes) -> None:
    _APPEND.run(connection, {"node": node, "number": commit_number, "events": events})


def file_tail(connection: Connection, node: int) -> None:
    """Events of races that have been forgotten since are dropped."""
    own = journal_tail.c.node == node
    merged: dict[str, tuple[int, list[msgspec.Raw]]] = {}
    for row in connection.scalars(select(journal_tail.c.events).where(own).order_by(journal_tail.c.number)):
        try:
            by_race = _unpack_row(row)
        except msgspec.DecodeError:
            raise StorageFault("the journal is damaged; restore the database from a backup") from None
        for race, chunk in by_race.items():
            if earlier := merged.get(race):
                earlier[1].extend(chunk[1])
            else:
                merged[race] = chunk
    rows = [
        {"race": race, "number": merged[race][0], "events": msgspec.msgpack.encode(merged[race][1])}
        for race in _still_unfinished(connection, sorted(merged))
    ]
    if rows:
        connection.execute(_FILE, rows)
    connection.execute(delete(journal_tail).where(own))


def unfinished(connection: Connection, *which: ColumnElement[bool]) -> dict[str, list[bytes]]:
    """Only what has been filed."""
    chunks = defaultdict(list)
    in_order = select(journal.c.race, journal.c.events).where(*which).order_by(journal.c.race, journal.c.number)
    for race, events in connection.execute(in_order):
        chunks[race].append(events)
    return chunks


def holds(connection: Connection, race: str) -> bool:
    return bool(connection.scalar(select(exists().where(journal.c.race == race))))


def forget(connection: Connection, race: str) -> None:
    connection.execute(delete(journal).where(journal.c.race == race))


def _still_unfinished(connection: Connection, races: Sequence[str]) -> Iterator[str]:
    for start in range(0, len(races), _RACES_AT_ONCE):
        among = journal.c.race.in_(races[start : start + _RACES_AT_ONCE])
        yield from connection.scalars(select(journal.c.race).where(among, journal.c.number == 0)).all()
