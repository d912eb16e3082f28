"""This node's copies of the tournaments that are in use. The database has the truth, whichever node wrote it."""

from collections.abc import Collection
from functools import partial
from typing import Final, NamedTuple

import structlog
from sqlalchemy import Connection

from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.text import quoted
from samedeal_server.runtime import ids
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.sessions import Asker, Sponsor
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.store import entries, pairings, tournaments
from samedeal_server.store.tournaments import DELETED_NAME, Version
from samedeal_server.tournament.model import Entry
from samedeal_server.tournament.standings import Standings

SERVER: Final = Sponsor("tournaments")  # The server's own reading takes its turns among those who browse.
_SMALL_ROWS: Final = 1_000
_ROWS_PER_MS: Final = 6  # Waiting this long between readings keeps a tournament to about a fiftieth of a core.
_ROWS_KEPT: Final = 200_000
_UNUSED_MS: Final = 60_000

log = structlog.get_logger()


class _Copy(NamedTuple):
    standings: Standings
    version: Version
    checked_ms: int  # When it was last known to be current, on the steady clock.


def no_such_tournament(text: str) -> Refused:
    return Refused(ErrorCode.NO_SUCH_TOURNAMENT, f"there is no tournament {quoted(text)}; check the link")


def rest_ms(standings: Standings) -> int:
    """How long to go without reading a tournament again. A small one costs so little that it need not wait."""
    return rows // _ROWS_PER_MS if (rows := _rows(standings)) > _SMALL_ROWS else 0


class Ledger:
    """Reads tournaments and adds them up, in the browsing thread. Only that thread changes the copies."""

    def __init__(self, db: Transactions, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._copies: dict[str, _Copy] = {}  # The one that was checked longest ago comes first.

    async def get(self, asker: Asker, text: str, *, exact: bool = False) -> Standings:
        """Unless it must be `exact`, a large tournament may be as old as twice its `rest_ms`."""
        id_ = ids.as_id(text)
        if not exact and (copy := self._rested(id_, 0)):
            return copy.standings
        if found := await self._db.browse(asker, partial(self._read, wanted=[id_], at_least_ms=None if exact else 0)):
            return found[id_]
        raise no_such_tournament(text)

    async def get_all(self, wanted: Collection[str], *, at_least_ms: int | None) -> dict[str, Standings]:
        """Each may be as old as `at_least_ms` or twice its `rest_ms`. With None, they are exact."""
        if not wanted:
            return {}
        return await self._db.browse(SERVER, partial(self._read, wanted=list(wanted), at_least_ms=at_least_ms))

    def _rested(self, id_: str, at_least_ms: int) -> _Copy | None:
        """A director reads after each rest. Others wait twice as long, so that on its node they never have to."""
        copy = self._copies.get(id_)
        is_young = copy and self._clock.steady_ms() - copy.checked_ms < max(2 * rest_ms(copy.standings), at_least_ms)
        return copy if is_young else None

    def _read(self, db: Connection, wanted: list[str], at_least_ms: int | None) -> dict[str, Standings]:
        young = {} if at_least_ms is None else {id_: self._rested(id_, at_least_ms) for id_ in wanted}
        found = {id_: copy.standings for id_, copy in young.items() if copy}
        stale, now_ms = [id_ for id_ in wanted if id_ not in found], self._clock.steady_ms()
        # The version is read first, so a change that lands between the two readings is only read twice.
        for id_, version in (tournaments.versions(db, stale) if stale else {}).items():
            old = self._copies.get(id_)
            try:
                found[id_] = old.standings if old and old.version == version else _load(db, id_, version, old)
            except (ValueError, LookupError):  # Its rows are damaged. The other tournaments must not wait for it.
                log.error("a tournament cannot be read", tournament=id_)
                continue
            self._copies.pop(id_, None)
            self._copies[id_] = _Copy(found[id_], version, now_ms)
        self._forget_unused(now_ms)
        return found

    def _forget_unused(self, now_ms: int) -> None:
        rows = sum(_rows(copy.standings) for copy in self._copies.values())
        for id_, copy in list(self._copies.items()):
            if rows <= _ROWS_KEPT and now_ms - copy.checked_ms < _UNUSED_MS:
                return
            rows -= _rows(self._copies.pop(id_).standings)


def _rows(standings: Standings) -> int:
    """What it costs to read, counted in pairings."""
    return len(standings.pairings) + 4 * len(standings.row_of)


def _load(db: Connection, id_: str, version: Version, old: _Copy | None) -> Standings:
    """A decided pairing changes only with the revision, so until then only the others are read again."""
    tournament = tournaments.get(db, id_)
    assert tournament
    if old and not old.version.revision == version.revision == tournament.revision:
        old = None
    earlier = old.standings if old else None
    # The new ones are read first, so that no player is seen in a new race before their last one is seen to end.
    news = pairings.from_number(db, id_, len(earlier.pairings) if earlier else 0)
    if earlier:
        news = pairings.changed_among(db, id_, earlier.undecided) + news
    rows = earlier.row_of.values() if earlier else ()
    paired = {player for pairing in news for player in pairing.players}
    if old and old.version.entries == version.entries and not tournament.setup.rated:  # A rated result moves ratings.
        entered = [row.entry for row in rows]
    else:
        entered = entries.of_tournament(db, tournament)
        paired.update(row.entry.player for row in rows if row.pairings)
    deleted = paired.difference(one.player for one in entered)
    entered += [Entry(player, DELETED_NAME, False, 0, "withdrawn", 0, None) for player in deleted]
    return Standings(tournament, entered, news, earlier)
