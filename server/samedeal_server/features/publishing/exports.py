"""The files under /api: standings and league tables as CSV, and tournaments as calendars."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Final, NamedTuple

from samedeal_protocol.errors import ErrorCode, Refused
from samedeal_protocol.text import quoted
from samedeal_server.features.publishing.calendar import as_calendar
from samedeal_server.features.publishing.spreadsheet import as_csv, as_lines
from samedeal_server.features.seasons import SeasonTables, season_with_fixtures
from samedeal_server.features.tournaments.browsing import TournamentBrowsing
from samedeal_server.runtime import ids
from samedeal_server.runtime.clock import Clock
from samedeal_server.runtime.sessions import Asker
from samedeal_server.runtime.transactions import Transactions
from samedeal_server.runtime.workers import Priority, Workers
from samedeal_server.store import schedule
from samedeal_server.store.schedule import Fixture

_CSV: Final = "text/csv; charset=utf-8; header=present"
_CALENDAR: Final = "text/calendar; charset=utf-8"
_PAST_MS: Final = 30 * 86_400_000  # How far back the public calendar goes.
_COLUMNS: Final = (
    "place",
    "player",
    "name",
    "points",
    "wins",
    "draws",
    "losses",
    "buchholz",
    "cards",
    "ms",
    "rating",
    "status",
)
_SEASON_COLUMNS: Final = ("place", "player", "name", "points", "played", "wins", "best_place")


class Download(NamedTuple):
    """A file to be saved."""

    name: str
    content_type: str
    content: bytes


class Exports:
    """Builds each file away from the event loop."""

    def __init__(
        self, tournaments: TournamentBrowsing, seasons: SeasonTables, db: Transactions, workers: Workers, clock: Clock
    ) -> None:
        self._tournaments, self._db, self._workers, self._clock = tournaments, db, workers, clock
        self._seasons = seasons

    async def file(self, asker: Asker, path: list[str], site: str) -> Download | None:
        """`path` is what follows /api. Links in a calendar start with `site`."""
        stem, _, extension = "/".join(path).rpartition(".")
        match (*stem.split("/"), extension):
            case ["tournaments", "ics"]:
                since_ms = self._clock.wall_ms() - _PAST_MS
                fixtures = await self._db.browse(asker, lambda db: schedule.public(db, since_ms))
                return await self._calendar(asker, "tournaments", "samedeal tournaments", fixtures, site)
            case ["tournaments", tournament, "ics"]:
                fixtures = await self._db.browse(asker, lambda db: schedule.with_repeats(db, ids.as_id(tournament)))
                if not fixtures:
                    raise Refused(ErrorCode.NO_SUCH_TOURNAMENT, f"there is no tournament {quoted(tournament)}")
                return await self._calendar(asker, ids.as_id(tournament), fixtures[0].setup.title, fixtures, site)
            case ["tournaments", tournament, "csv"]:
                id_, standings = await self._tournaments.table(asker, tournament)
                return await self._table(asker, id_, _COLUMNS, standings)
            case ["seasons", season, "ics"]:
                found, fixtures = await self._db.browse(asker, lambda db: season_with_fixtures(db, season, None))
                return await self._calendar(asker, found.season, found.title, fixtures, site)
            case ["seasons", season, "csv"]:
                id_, rows = await self._seasons.whole(asker, season)
                return await self._table(asker, id_, _SEASON_COLUMNS, rows)
        return None

    async def _calendar(self, asker: Asker, stem: str, title: str, fixtures: list[Fixture], site: str) -> Download:
        async with self._workers.turn(asker, Priority.ARCHIVE):
            content = await self._workers.run(Priority.ARCHIVE, as_calendar, title, fixtures, site, self._clock.utc())
        return Download(f"samedeal-{stem}.ics", _CALENDAR, content)

    async def _table(self, asker: Asker, stem: str, columns: Sequence[str], rows: Sequence[object]) -> Download:
        cells = attrgetter(*columns)
        lines = await self._db.in_pieces(asker, lambda piece: [as_lines(map(cells, piece))], rows)
        return Download(f"samedeal-{stem}.csv", _CSV, as_csv(columns, lines))
