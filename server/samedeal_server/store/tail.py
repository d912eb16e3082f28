"""The journal's tail: the newest events of all races, in one row for each commit.

A row for each race would dirty a page for each. So a commit appends one row, which maps each race to the number of its
first new event and those events. Compaction later moves them into `journal`, under their races. It runs now and then,
and always before a race is replayed.

A damaged row is searched for the entries that are still whole. A race whose entry is lost has a gap in its numbers
if it went on afterwards, which `journal.in_order` reports. If it did not, it resumes from the commit before.
"""

import contextlib
import re
from collections import defaultdict
from typing import Annotated, Final

import msgpack
import msgspec
from sqlalchemy import Connection, and_, bindparam, delete, insert, inspect, select, text, update

from samedeal_server.store.damage import Damage, as_bytes, keep_copy
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import journal_tail, server

NO_NODE: Final = 0  # Owns the tail of a server that holds no lease.

_Entry = tuple[Annotated[int, msgspec.Meta(ge=1, lt=2**31)], list[msgspec.Raw]]
_unpack_row = msgspec.msgpack.Decoder(dict[str, _Entry]).decode
_unpack_entry = msgspec.msgpack.Decoder(_Entry).decode
_UNREADABLE: Final = (ValueError, RecursionError, msgspec.DecodeError, msgpack.UnpackException)
_PACKED_RACE_ID: Final = re.compile(rb"\xb8([0-9a-z]{24})")

_APPEND: Final = FrequentStatement(insert(journal_tail))
# A compaction that was cut short has left rows that begin with the same event, and hold no more than these.
_FILE_IF_UNFINISHED: Final = """
INSERT INTO journal (race, number, events) SELECT * FROM ({chunks}) AS chunk
WHERE EXISTS (SELECT 1 FROM journal WHERE journal.race = chunk.race AND journal.number = 0)
ON CONFLICT (race, number) DO UPDATE SET events = excluded.events
"""
_FILE_ONE: Final = FrequentStatement(text(_FILE_IF_UNFINISHED.format(chunks="SELECT :race AS race, :number, :events")))
# PostgreSQL gets all in one statement. A packet for each can overflow its socket, and TCP then stalls for 200 ms.
_FILE_ALL: Final = text(
    _FILE_IF_UNFINISHED.format(
        chunks="SELECT unnest(CAST(:race AS text[])) AS race,"
        " unnest(CAST(:number AS integer[])), unnest(CAST(:events AS bytea[]))"
    )
)
_ROWS: Final = select(journal_tail.c.node, journal_tail.c.number, as_bytes(journal_tail.c.events)).order_by(
    journal_tail.c.node, journal_tail.c.number
)
_UNREAD: Final = FrequentStatement(
    _ROWS.where(journal_tail.c.node == bindparam("node"), journal_tail.c.number > bindparam("after")).limit(
        bindparam("most")
    )
)


def append(connection: Connection, node: int, commit_number: int, events_by_race: bytes) -> None:
    _APPEND.run(connection, {"node": node, "number": commit_number, "events": events_by_race})


def compact_all(connection: Connection, node: int) -> None:
    """Empties the tail of a server that has stopped."""
    if node == NO_NODE:
        connection.execute(update(server).values(commits=0))  # The next single server numbers its commits from 1.
    compaction = Compaction(node, rows_per_step=1_000)
    while not compaction.is_done:
        compaction.step(connection)


class MergedRows:
    """Rows of the tail, sorted out by race. Entries whose numbers follow on are joined."""

    def __init__(self) -> None:
        self.by_race: defaultdict[str, list[_Entry]] = defaultdict(list)
        self.read_through = 0  # The number of the last row that `read_on` has added.

    def read_on(self, connection: Connection, node: int, most_rows: int) -> tuple[bool, list[Damage]]:
        """Adds the next rows of a node's tail. Returns whether there may be more, and what was damaged."""
        rows = _UNREAD.rows(connection, {"node": node, "after": self.read_through, "most": most_rows})
        self.read_through = max((number for _, number, _ in rows), default=self.read_through)
        return len(rows) == most_rows, [damage for row in rows if (damage := self.add(*row))]

    def add(self, node: int, number: int, packed: bytes) -> Damage | None:
        damage = None
        try:
            entries = _unpack_row(packed)
        except _UNREADABLE:
            entries, cause = _salvage(packed)
            this_row = and_(journal_tail.c.node == node, journal_tail.c.number == number)
            damage = Damage(journal_tail, this_row, f"commit {number} of node {node}", cause)
        for race, (first, events) in entries.items():
            earlier = self.by_race[race]
            if earlier and earlier[-1][0] + len(earlier[-1][1]) == first:
                earlier[-1][1].extend(events)
            else:
                earlier.append((first, events))
        return damage

    def take(self, race: str) -> dict[int, bytes]:
        """The race's events as the journal holds them: in chunks, each under the number of its first."""
        return {first: msgspec.msgpack.encode(events) for first, events in self.by_race.pop(race, [])}


def examine(connection: Connection) -> tuple[MergedRows, list[Damage]]:
    """Reads the tails of all nodes, and changes nothing."""
    merged = MergedRows()
    rows = connection.execute(_ROWS).all() if inspect(connection).has_table(journal_tail.name) else []
    return merged, [damage for row in rows if (damage := merged.add(*row))]


class Compaction:
    """Reads a node's tail, writes it under its races, then deletes what it read; in steps, to hold up no commit.

    It may be given up after any step, and must be if a step was rolled back.
    """

    def __init__(self, node: int, rows_per_step: int) -> None:
        self.is_done = False
        self._node, self._rows_per_step = node, rows_per_step
        self._merged = MergedRows()
        self._unwritten: list[str] | None = None  # Known once all is read.

    def step(self, connection: Connection) -> None:
        if self._unwritten is None:
            self._read(connection)
        elif self._unwritten:
            self._write(connection, self._unwritten[-self._rows_per_step :])
            del self._unwritten[-self._rows_per_step :]
        else:
            read = journal_tail.c.node == self._node, journal_tail.c.number <= self._merged.read_through
            connection.execute(delete(journal_tail).where(*read))
            self.is_done = True

    def _read(self, connection: Connection) -> None:
        is_more, damaged = self._merged.read_on(connection, self._node, self._rows_per_step)
        for damage in damaged:
            keep_copy(connection, damage)
        if not is_more:
            # Damage can put any character into an id, and PostgreSQL refuses some.
            self._unwritten = sorted(filter(str.isalnum, self._merged.by_race))

    def _write(self, connection: Connection, races: list[str]) -> None:
        rows = [
            {"race": race, "number": number, "events": events}
            for race in races
            for number, events in self._merged.take(race).items()
        ]
        if connection.dialect.name == "sqlite":
            _FILE_ONE.run_each(connection, rows)
        else:
            connection.execute(_FILE_ALL, {column: [row[column] for row in rows] for column in rows[0]})


def _salvage(packed: bytes) -> tuple[dict[str, _Entry], str]:
    """The entries of a damaged row that are whole, found by their race's id, and a sentence on what is lost."""
    _, *pieces = _PACKED_RACE_ID.split(packed)
    named = {race.decode(): rest for race, rest in zip(pieces[::2], pieces[1::2], strict=True)}
    whole = {}
    for race, rest in named.items():
        with contextlib.suppress(*_UNREADABLE):
            whole[race] = _unpack_entry(msgspec.msgpack.encode(_unpacker(rest).unpack()))
    lost = [f"race {race}" for race in named if race not in whole]
    count = None
    with contextlib.suppress(*_UNREADABLE):
        count = _unpacker(packed[:5]).read_map_header()
    if count != len(named):
        lost.append("any race that it no longer names")
    return whole, f"it has lost the events of {', '.join(lost) or 'no race'}; those of {len(whole)} are whole"


def _unpacker(packed: bytes) -> msgpack.Unpacker:
    """Unlike msgspec, it reads one value and ignores what follows."""
    unpacker = msgpack.Unpacker(max_buffer_size=len(packed) + 1)
    unpacker.feed(packed)
    return unpacker
