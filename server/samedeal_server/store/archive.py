"""Finished races: their events, results and analyses."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, insert, select, update

from samedeal_protocol.messages import Analysis
from samedeal_server.store import careers, checks, eligibility, journal, leaderboard_rows, mentions, quits, ratings
from samedeal_server.store.damage import Damage, as_bytes, keep_copy, set_aside
from samedeal_server.store.database import FrequentStatement, insert_if_absent
from samedeal_server.store.finished_race import FinishedRace
from samedeal_server.store.schema import analyses, players, races, results

SET_ASIDE = b"set aside"  # In place of a race's events. It does not decode.
_PIECE_BYTES = 2**20
_ADD_RACE, _ADD_RESULT = FrequentStatement(insert(races)), FrequentStatement(insert(results))
_SIZE = FrequentStatement(select(func.length(races.c.events)).where(races.c.id == bindparam("race")))
# Two nodes that write one player's rating and leaderboard rows take turns.
_LOCK_PLAYERS = select(players.c.id).where(players.c.id.in_(bindparam("ids"))).order_by(players.c.id).with_for_update()


def finish(connection: Connection, race: FinishedRace) -> None:
    """Moves a race from the journal to the archive. Its id is a primary key, so this can happen only once."""
    _ADD_RACE.run(connection, {"id": race.id, "code": race.code, "finished": race.finished, "events": race.events})
    journal.forget(connection, race.id)
    mentions.note_race(connection, race)
    if race.ranked:
        connection.execute(_LOCK_PLAYERS, {"ids": [row.player for row in race.standings]})
    verdicts = eligibility.judge(connection, race)
    rated = [player for player, verdict in verdicts.items() if verdict.rated]
    place_of = {row.player: row.place for row in race.standings}
    changes = ratings.rate(connection, race.game, place_of, only=rated) if rated else {}
    shared = {"race": race.id, "game": race.game, "kind": race.kind, "day": race.day, "finished": race.finished}
    shared_by_all = shared | {"racers": race.racers, "for_bots": race.for_bots}
    rows = [
        {
            "player": row.player,
            "place": row.place,
            "score": row.score,
            "ms": row.ms,
            "won": row.score == race.cards,
            "turned_up": row.turned_up,
            "mu_change": changes.get(row.player),
            "mu_refunded": None,
            "ranked": verdicts[row.player].ranked,
            "reason": verdicts[row.player].reason,
            "against_new": verdicts[row.player].against_new,
        }
        for row in race.standings
    ]
    if rows:
        _ADD_RESULT.run_each(connection, [shared_by_all | row for row in rows])
        careers.add_race(connection, race.id)
    if race.ranked:
        for row in race.standings:
            leaderboard_rows.refresh(connection, row.player, race.game, only_day=race.day or "")
            if verdicts[row.player].ranked and not race.for_bots and row.moves >= checks.FEWEST_MOVES:
                checks.add(connection, checks.Check(race.id, row.player, due=race.finished))
    for player in race.quitters:
        quits.add(connection, player, race.id, race.finished)


def events_of(connection: Connection, race: str) -> bytes | None:
    return connection.scalar(select(as_bytes(races.c.events)).where(races.c.id == race))


def copy_events(connection: Connection, race: str, path: Path) -> None:
    """Writes a race's events to a file, with only a piece of them in memory at a time."""
    events, size = as_bytes(races.c.events), None
    with path.open("wb") as file:
        while size is None or file.tell() < size:
            wanted = select(func.length(events), func.substr(events, file.tell() + 1, _PIECE_BYTES))
            size_now, piece = connection.execute(wanted.where(races.c.id == race)).first() or (0, b"")
            if size in (None, size_now):
                file.write(piece or b"")
            else:  # A player has been renamed meanwhile.
                file.seek(0)
                file.truncate()
            size = size_now


def events_for_rewriting(connection: Connection, race: str) -> bytes:
    """Two nodes that rewrite one race take turns, so that neither undoes the other's change."""
    return connection.scalar(select(as_bytes(races.c.events)).where(races.c.id == race).with_for_update()) or b""


def replace_events(connection: Connection, race: str, events: bytes) -> None:
    connection.execute(update(races).where(races.c.id == race).values(events=events))


def every_race(connection: Connection) -> Iterator[tuple[str, bytes]]:
    """Each id with its events, unless those have been set aside."""
    rows = connection.execute(select(races.c.id, as_bytes(races.c.events)).execution_options(yield_per=20))
    return ((race, events) for race, events in rows if events != SET_ASIDE)


def damage_to(race: str, cause: str) -> Damage:
    return Damage(races, races.c.id == race, f"race {race}", cause)


def set_events_aside(connection: Connection, damage: Damage) -> None:
    """The row itself stays, since results and daily attempts refer to it."""
    keep_copy(connection, damage)
    connection.execute(update(races).where(damage.rows).values(events=SET_ASIDE))


def size_of(connection: Connection, race: str) -> int | None:
    """Returns how many bytes a race's events take, or None if the archive has no such race."""
    return next((size for (size,) in _SIZE.rows(connection, {"race": race})), None)


def holds(connection: Connection, race: str) -> bool:
    return bool(connection.scalar(select(exists().where(races.c.id == race))))


def finished_at(connection: Connection, race: str) -> str:
    return str(connection.execute(select(races.c.finished).where(races.c.id == race)).scalar_one())


def latest_on_code(connection: Connection, code: str, finished_after: str) -> str | None:
    on_code = select(races.c.id).where(races.c.code == code, races.c.finished > finished_after)
    race: str | None = connection.scalar(on_code.order_by(races.c.finished.desc()).limit(1))
    return race


def analysis(connection: Connection, race: str, seat: int) -> bytes | None:
    """A damaged one counts as missing, so that it is made again."""
    message = connection.scalar(select(as_bytes(analyses.c.message)).filter_by(race=race, seat=seat))
    return message if message and _is_analysis(message) else None


def save_analysis(connection: Connection, race: str, seat: int, message: bytes) -> None:
    for damage in damaged_analyses(connection, analyses.c.race == race):
        set_aside(connection, damage)
    if not insert_if_absent(connection, analyses, {"race": race, "seat": seat, "message": message}):
        connection.execute(update(analyses).filter_by(race=race, seat=seat).values(message=message))


def damaged_analyses(connection: Connection, *which: ColumnElement[bool]) -> list[Damage]:
    stored = select(analyses.c.race, analyses.c.seat, as_bytes(analyses.c.message)).where(*which)
    return [
        Damage(analyses, (analyses.c.race == race) & (analyses.c.seat == seat), f"race {race}", "it is unreadable")
        for race, seat, message in connection.execute(stored.execution_options(yield_per=20))
        if not _is_analysis(message)
    ]


def _is_analysis(message: bytes) -> bool:
    try:
        msgspec.msgpack.decode(message, type=Analysis)
    except (ValueError, RecursionError, msgspec.DecodeError):
        return False
    return True
