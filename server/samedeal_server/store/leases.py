"""Who owns what in a cluster. PostgreSQL's clock and row locks decide; the nodes never vote.

A node's number is its fencing number: it is never given out twice, and every commit first updates the node's row.
A node whose lease has run out is first fenced, by a mark in that row, after which nothing that it writes can land.
Then it is released: its tail is compacted, its leases are freed for adoption, and its row is deleted.

Only three functions here are PostgreSQL's own: `clock_timestamp`, `make_interval` and `pg_try_advisory_xact_lock`.
The simulation gives SQLite those, on its own clock, and so runs these same statements.
"""

import hashlib
from collections.abc import Collection, Sequence
from typing import Any, Final, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    bindparam,
    delete,
    func,
    insert,
    literal,
    select,
    tuple_,
    update,
)

from samedeal_protocol import limits
from samedeal_server.store import tail
from samedeal_server.store.database import StorageFault, insert_if_absent
from samedeal_server.store.deals import Kind, PooledDeal
from samedeal_server.store.journal import in_order, numbered_chunks
from samedeal_server.store.schema import ROOM_KEY_LENGTH, journal, leases, nodes, pool, runs, server

SERIES_AT_ONCE: Final = 200
FENCED: Final = 2**62  # As a node's count of commits, it is above the number of any that the node could still make.
_ROWS_PER_STEP: Final = 100
_LATE_MS: Final = 1_000  # A healthy node renews its lease four times in this.
_NEARLY_DEAD_MS: Final = 400  # Longer than the time between roll calls.


def _from_now(ms: int) -> ColumnElement[Any]:
    return func.clock_timestamp() + func.make_interval(0, 0, 0, 0, 0, 0, ms / 1000)  # From years to seconds.


_NEW_EXPIRY: Final = _from_now(limits.LEASE_MS)
_RENEW: Final = (
    update(nodes)
    .where(nodes.c.id == bindparam("node"), nodes.c.commits < bindparam("number"))
    .values(commits=bindparam("number"), clock_ms=bindparam("now_ms"), expires=_NEW_EXPIRY)
)
_IS_DEAD: Final = nodes.c.expires < func.clock_timestamp()
_IS_NEARLY_DEAD: Final = nodes.c.expires < _from_now(_NEARLY_DEAD_MS)
_IS_LATE: Final = nodes.c.expires < _from_now(limits.LEASE_MS - _LATE_MS)
_ROLL_CALL: Final = select(
    nodes.c.id,
    nodes.c.commits,
    _IS_DEAD.label("is_dead"),
    _IS_NEARLY_DEAD.label("is_nearly_dead"),
    _IS_LATE.label("is_late"),
    select(server.c.nodes).scalar_subquery(),
)
_UNOWNED: Final = (
    select(leases.c.name, leases.c.stopped_ms)
    .where(leases.c.node.is_(None))
    .limit(SERIES_AT_ONCE)
    .with_for_update(skip_locked=True)
)
_SPARE_DEALS: Final = (
    select(pool.c.seed)
    .where(pool.c.node.is_(None), tuple_(pool.c.rule_set, pool.c.difficulty).in_(bindparam("kinds", expanding=True)))
    .with_for_update(skip_locked=True)
)
_CODES_IN_USE: Final = select(leases.c.code).where(leases.c.code.in_(bindparam("among", expanding=True)))


class Fenced(StorageFault):
    """The node has lost its lease, so it may write nothing more."""


class GoingRun(NamedTuple):
    """A row of `runs`."""

    player: str
    race: str
    daily: str | None  # The game, if it is a daily.


class Lease(NamedTuple):
    """A lease that exists. It has no node while it is between one owner and the next."""

    node: int | None


class RollCall(NamedTuple):
    """The nodes, as one commit found them."""

    living: set[int]
    highest: int  # Any node with a higher number joined later.
    fenced: list[int]  # Just now. The caller is to release them.
    late: set[int]  # Of the living, those that may be about to die.
    is_death_near: bool  # A lease is about to run out, or a fenced node's races are about to be freed.


class JournalSize(NamedTuple):
    """Events are only ever added, and chunks keep their first event, so a journal of unchanged size is unchanged."""

    chunks: int
    bytes: int


def enlist(connection: Connection, *, alone: bool) -> int | None:
    """A new node's number; None while a node is alive that it could not talk to."""
    number = connection.execute(update(server).values(nodes=server.c.nodes + 1).returning(server.c.nodes)).scalar_one()
    _release_at_once(connection, _IS_DEAD)
    if any(alone or other_alone for other_alone in connection.scalars(select(nodes.c.alone))):
        return None
    row = {"id": number, "alone": alone, "clock_ms": 0, "commits": 0, "expires": _NEW_EXPIRY}
    connection.execute(insert(nodes).values(row))
    return int(number)


def renew(connection: Connection, clock_ms: int, number: int, *, node: int) -> bool:
    """False if this commit has landed already, and only the answer to it was lost."""
    if connection.execute(_RENEW, {"node": node, "number": number, "now_ms": clock_ms}).rowcount:
        return True
    if connection.scalar(select(nodes.c.commits).where(nodes.c.id == node)) in (None, FENCED):
        raise Fenced("this node's lease ran out, and its races have gone to other nodes")
    return False


def resign(connection: Connection, node: int) -> None:
    _release_at_once(connection, nodes.c.id == node)


def call_the_roll(connection: Connection, *, may_fence: bool) -> RollCall:
    """Fences the dead. If their release stops halfway, their rows expire again and the next caller takes it over."""
    listed, fenced = connection.execute(_ROLL_CALL).all(), []
    if may_fence and any(row.is_dead for row in listed):
        fenced = _fence(connection, _IS_DEAD)
    living = {row.id for row in listed if row.commits != FENCED and row.id not in fenced}
    late = {row.id for row in listed if row.is_late} & living
    is_death_near = any(row.is_nearly_dead or row.commits == FENCED for row in listed)
    return RollCall(living, max((highest for *_, highest in listed), default=0), fenced, late, is_death_near)


class Release:
    """Frees what a fenced node held, in steps, since a busy node's whole tail would hold up a commit."""

    def __init__(self, node: int) -> None:
        self._node, self._compaction, self._last_step = node, tail.Compaction(node, _ROWS_PER_STEP), 0

    def step(self, connection: Connection, number: int) -> bool:
        """Returns whether nothing is left to do. A step that comes with the same number again was rolled back."""
        if number == self._last_step:
            self._compaction = tail.Compaction(self._node, _ROWS_PER_STEP)
        self._last_step = number
        if not _fence(connection, nodes.c.id == self._node):
            return True  # Someone else is doing it.
        self._compaction.step(connection)
        if self._compaction.is_done:
            _free_and_delete(connection, self._node)
        return self._compaction.is_done


def adopt_series(connection: Connection, node: int) -> dict[str, int]:
    """Takes leases that have no owner. Each comes with the play clock at which its last owner stopped."""
    stopped_ms: dict[str, int] = {name: ms or 0 for name, ms in connection.execute(_UNOWNED)}
    if stopped_ms:
        connection.execute(update(leases).where(leases.c.name.in_(stopped_ms)).values(node=node))
    return stopped_ms


def adopt_deals(connection: Connection, node: int, kinds: Collection[Kind]) -> list[PooledDeal]:
    if not kinds or not (seeds := connection.scalars(_SPARE_DEALS, {"kinds": list(kinds)}).all()):
        return []
    taken = update(pool).where(pool.c.seed.in_(seeds)).values(node=node).returning(*pool.c)
    return [PooledDeal(*row) for row in connection.execute(taken)]


def series_of(connection: Connection, node: int) -> list[str]:
    return list(connection.scalars(select(leases.c.name).where(leases.c.node == node)))


def journal_sizes(connection: Connection, series: Collection[str]) -> dict[str, JournalSize]:
    """For each unfinished race of these series."""
    sizes = select(journal.c.race, func.count(), func.sum(func.length(journal.c.events))).group_by(journal.c.race)
    return {race: JournalSize(*size) for race, *size in connection.execute(sizes.where(_is_in(series, journal.c.race)))}


def journals_of(connection: Connection, races: Collection[str], newest: tail.MergedRows) -> dict[str, list[bytes]]:
    """As they will be once the rows of the tail that `newest` holds are compacted."""
    stored = numbered_chunks(connection, journal.c.race.in_(races))
    return {race: in_order(chunks | newest.take(race)) for race, chunks in stored.items()}


def note_resumed(connection: Connection, series: Collection[str], going: Sequence[GoingRun]) -> None:
    """From this commit on, these series run on their new owner's clock, and have these runs and no other claims."""
    connection.execute(update(leases).where(leases.c.name.in_(series)).values(stopped_ms=None))
    stored = {GoingRun(*row) for row in connection.execute(select(runs).where(_is_in(series, runs.c.race)))}
    if stored != set(going):
        connection.execute(delete(runs).where(_is_in(series, runs.c.race)))
        _add_runs(connection, going)


def acquire(connection: Connection, name: str, node: int) -> bool:
    """`name` is the key of a series, or has a slash in it: then it dies with its node instead of being adopted."""
    return insert_if_absent(connection, leases, {"name": name, "node": node})


def find(connection: Connection, name: str) -> Lease | None:
    row = connection.execute(select(leases.c.node).where(leases.c.name == name)).first()
    return Lease(*row) if row else None


def give_up(connection: Connection, names: Collection[str], node: int) -> None:
    connection.execute(delete(leases).where(leases.c.name.in_(names), leases.c.node == node))


def open_series(connection: Connection, series: str, code: str | None, node: int) -> None:
    if not insert_if_absent(connection, leases, {"name": series, "node": node, "code": code}):
        connection.execute(update(leases).where(leases.c.name == series).values(code=code))


def series_on_code(connection: Connection, code: str) -> str | None:
    series: str | None = connection.scalar(select(leases.c.name).where(leases.c.code == code).limit(1))
    return series


def codes_in_use(connection: Connection, among: Collection[str]) -> set[str]:
    return set(connection.scalars(_CODES_IN_USE, {"among": list(among)}))


def claim_runs(connection: Connection, wanted: Sequence[GoingRun]) -> set[str] | None:
    """Adds all these runs of one race, or returns the players who have a run in another and adds none.

    None means that another node is claiming one of them at this moment. To wait for it could hold up this node's
    commit for seconds, or deadlock, so the caller asks again.
    """
    if not wanted:
        return set()
    race, players = wanted[0].race, [run.player for run in wanted]
    locks = select(*(func.pg_try_advisory_xact_lock(_lock_key(player)) for player in players))
    if not all(connection.execute(locks).one()):
        return None
    stored = connection.execute(select(runs.c.player, runs.c.race).where(runs.c.player.in_(players))).all()
    if busy := {player for player, theirs in stored if theirs != race}:
        return busy
    claimed = {player for player, _ in stored}
    _add_runs(connection, [run for run in wanted if run.player not in claimed])
    return set()


def end_runs(connection: Connection, players: Collection[str], race: str) -> None:
    connection.execute(delete(runs).where(runs.c.player.in_(players), runs.c.race == race))


def runs_of(connection: Connection, player: str) -> dict[str, str | None]:
    """The races where this player's run is going; a daily with its game."""
    return dict(connection.execute(select(runs.c.race, runs.c.daily).filter_by(player=player)).all())


def _fence(connection: Connection, which: ColumnElement[bool]) -> list[int]:
    """Passes over a row that another transaction has locked."""
    found = list(connection.scalars(select(nodes.c.id).where(which).with_for_update(skip_locked=True)))
    connection.execute(update(nodes).where(nodes.c.id.in_(found)).values(commits=FENCED, expires=_NEW_EXPIRY))
    return found


def _release_at_once(connection: Connection, which: ColumnElement[bool]) -> None:
    """This is for a node that is starting or stopping, and so has no players to keep waiting."""
    for node in _fence(connection, which):
        tail.compact_all(connection, node)
        _free_and_delete(connection, node)


def _free_and_delete(connection: Connection, node: int) -> None:
    clock_ms = connection.execute(delete(nodes).where(nodes.c.id == node).returning(nodes.c.clock_ms)).scalar_one()
    connection.execute(delete(leases).where(leases.c.node == node, leases.c.name.contains("/")))
    stopped_ms = func.coalesce(leases.c.stopped_ms, clock_ms)
    connection.execute(update(leases).where(leases.c.node == node).values(node=None, stopped_ms=stopped_ms))
    connection.execute(update(pool).where(pool.c.node == node).values(node=None))


def _add_runs(connection: Connection, going: Sequence[GoingRun]) -> None:
    if going:
        connection.execute(insert(runs), [run._asdict() for run in going])


def _is_in(series: Collection[str], race: ColumnElement[str]) -> ColumnElement[bool]:
    return func.substr(race, 1, ROOM_KEY_LENGTH).in_(series)


def _lock_key(player: str) -> ColumnElement[int]:
    return literal(int.from_bytes(hashlib.sha256(player.encode()).digest()[:8], signed=True), BigInteger)
