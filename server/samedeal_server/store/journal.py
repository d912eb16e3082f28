"""The journal of unfinished races, and the heartbeat that is stored with it. Its newest events are in `tail`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, insert, select, update

from samedeal_server.store.database import Frequent
from samedeal_server.store.schema import journal, server

_BEAT = Frequent(update(server).values(clock_ms=bindparam("now_ms")))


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
    connection.execute(insert(journal), [{"race": race, "number": 0, "events": events} for race, events in openings])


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
