"""Which archived races name a player, and the queue of players whose races still hold an older name."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, func, insert, select, union, update

from samedeal_server.store.database import insert_if_absent
from samedeal_server.store.finished_race import FinishedRace
from samedeal_server.store.schema import entries, mentions, players, renamed, results, tournaments

_NAMES = select(players.c.id, players.c.name).where(players.c.id.in_(bindparam("ids")))


def note_race(connection: Connection, race: FinishedRace) -> None:
    """A name may have changed while the race was going."""
    current = names(connection, {player for player, _ in race.named})
    if unlisted := current.keys() - {row.player for row in race.standings}:
        connection.execute(insert(mentions), [{"player": player, "race": race.id} for player in sorted(unlisted)])
    for player in sorted({player for player, name in race.named if current.get(player, name) != name}):
        note_renamed(connection, player)


def names(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    found = connection.execute(_NAMES, {"ids": list(ids)})
    return {row.id: row.name for row in found}


def races_naming(connection: Connection, player: str, after: str, most: int) -> list[str]:
    """Returns the next few ids in order."""
    each = (select(table.c.race).where(table.c.player == player, table.c.race > after) for table in (results, mentions))
    return list(connection.scalars(union(*each).order_by("race").limit(most)))


def note_renamed(connection: Connection, player: str) -> None:
    """Has all the player's races gone through, from the first. Whoever changes a name calls this."""
    if not connection.execute(update(renamed).filter_by(player=player).values(done_to="")).rowcount:
        insert_if_absent(connection, renamed, {"player": player, "done_to": "", "turn": _next_turn(connection)})


def any_renamed(connection: Connection) -> bool:
    return connection.execute(select(renamed.c.player).limit(1)).first() is not None


def next_renamed(connection: Connection) -> tuple[str, str] | None:
    """Returns a player whom no other node is working on, and the last of their races that has been done."""
    waiting = select(renamed.c.player, renamed.c.done_to).order_by(renamed.c.turn, renamed.c.player)
    row = connection.execute(waiting.limit(1).with_for_update(skip_locked=True)).first()
    return (row.player, row.done_to) if row else None


def refresh_tournaments(connection: Connection, player: str) -> None:
    """Has every node read the player's tournaments again, since it keeps them in memory with their names."""
    connection.execute(update(entries).filter_by(player=player).values(changes=entries.c.changes + 1))
    connection.execute(update(tournaments).filter_by(organiser=player).values(revision=tournaments.c.revision + 1))


def note_progress(connection: Connection, player: str, race: str) -> None:
    connection.execute(update(renamed).filter_by(player=player).values(done_to=race, turn=_next_turn(connection)))


def note_finished(connection: Connection, player: str) -> None:
    connection.execute(delete(renamed).filter_by(player=player))


def _next_turn(connection: Connection) -> int:
    return (connection.scalar(select(func.max(renamed.c.turn))) or 0) + 1
