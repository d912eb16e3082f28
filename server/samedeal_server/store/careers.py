"""Running totals of each player's races in each game, so that their page never has to add up their history."""

from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, func, select, text

from samedeal_server.store.database import FrequentStatement
from samedeal_server.store.schema import careers

# Private races have rows of their own, since only the player is shown them. A result that was struck, or too
# fast, counts for nothing. The SQL is written out because SQLAlchemy has no portable form of ON CONFLICT.
_ADD: Final = """
INSERT INTO careers (player, game, private, races, contests, wins, cleared, best_score, total_score)
SELECT player, game, kind = 'private', count(*),
    sum(CASE WHEN racers > 1 THEN 1 ELSE 0 END),
    sum(CASE WHEN racers > 1 AND place = 1 AND NOT EXISTS (
        SELECT 1 FROM results AS theirs
        WHERE theirs.race = results.race AND theirs.place = 1 AND theirs.player <> results.player
    ) THEN 1 ELSE 0 END),
    sum(CASE WHEN won THEN 1 ELSE 0 END), max(score), sum(score)
FROM results WHERE {which} AND (ranked OR kind = 'private' OR reason = 'guest')
GROUP BY 1, 2, 3 ORDER BY 1
ON CONFLICT (player, game, private) DO UPDATE SET
    races = careers.races + excluded.races,
    contests = careers.contests + excluded.contests,
    wins = careers.wins + excluded.wins,
    cleared = careers.cleared + excluded.cleared,
    best_score = CASE WHEN excluded.best_score > careers.best_score
        THEN excluded.best_score ELSE careers.best_score END,
    total_score = careers.total_score + excluded.total_score
"""
_ADD_RACE: Final = FrequentStatement(text(_ADD.format(which="race = :race")))
_ADD_HISTORY: Final = text(_ADD.format(which="player = :player AND game = :game"))


class Totals(NamedTuple):
    """One player's races in one game. `messages.Career` explains the fields."""

    races: int = 0
    contests: int = 0
    wins: int = 0
    cleared: int = 0
    best_score: int | None = None
    total_score: int = 0


def add_race(connection: Connection, race: str) -> None:
    """Counts the results of a race that has just been archived."""
    _ADD_RACE.run(connection, {"race": race})


def recount(connection: Connection, player: str, game: str) -> None:
    """For when a result stops counting, or counts again."""
    connection.execute(delete(careers).filter_by(player=player, game=game))
    connection.execute(_ADD_HISTORY, {"player": player, "game": game})


def totals_by_game(connection: Connection, player: str, *, with_private: bool) -> dict[str, Totals]:
    columns = [(func.max if name == "best_score" else func.sum)(careers.c[name]) for name in Totals._fields]
    query = select(careers.c.game, *columns).filter_by(player=player).group_by(careers.c.game)
    rows = connection.execute(query if with_private else query.where(~careers.c.private))
    return {game: Totals._make(map(int, totals)) for game, *totals in rows}
