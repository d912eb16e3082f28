"""Quick matches that players walked out of, and the wait that a habit of it earns."""

from datetime import datetime, timedelta
from typing import Final

from sqlalchemy import Connection, bindparam, delete, insert, select

from samedeal_protocol import limits
from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import quits, results

_REMEMBERED: Final = timedelta(hours=limits.QUIT_HOURS)
_NEWEST: Final = FrequentStatement(
    select(quits.c.finished)
    .filter_by(player=bindparam("player"))
    .order_by(quits.c.finished.desc())
    .limit(limits.QUIT_MATCHES)
)


def add(connection: Connection, player: str, race: str, finished: str) -> None:
    connection.execute(insert(quits), {"player": player, "race": race, "finished": finished})


def wait_ms(connection: Connection, player: str, now: datetime) -> int:
    """Returns how long this player must still wait for a match. Matches played since a quit make up for it."""
    times = [datetime.fromisoformat(text) for (text,) in _NEWEST.rows(connection, {"player": player})]
    times = [time for time in times if now - time < _REMEMBERED]
    if len(times) <= limits.FREE_QUITS:
        return 0
    matches = select(results.c.finished).filter_by(player=player, kind="matched").order_by(results.c.finished.desc())
    if forgiven_until := connection.scalar(matches.offset(limits.QUIT_MATCHES).limit(1)):
        times = [time for time in times if time > datetime.fromisoformat(forgiven_until)]
    if len(times) <= limits.FREE_QUITS:
        return 0
    first_ms, longest_ms = limits.QUIT_WAIT_MS
    whole_ms: int = min(first_ms * 2 ** (len(times) - limits.FREE_QUITS - 1), longest_ms)
    waited_ms = max(now - times[0], timedelta()) // timedelta(milliseconds=1)
    return max(whole_ms - waited_ms, 0)


def forget_before(connection: Connection, moment: str) -> None:
    connection.execute(delete(quits).where(quits.c.finished < moment))
